# The set on the rows that all of its models share. If any went, its attribute "note" says so.
common_rows <- function(set) {
  groups <- row_groups(set)
  if (length(groups) == 1L) return(set)
  views <- lapply(groups, row_view, set = set)
  pairs <- c(list(seq_along(views[[1L]]$y)), lapply(views[-1L], require_pairs, a = views[[1L]]))
  shared <- Reduce(`&`, lapply(pairs, Negate(is.na)))
  counts <- vapply(views, function(view) length(view$y), 0L)
  if (all(counts == sum(shared))) return(set)
  if (!any(shared)) {
    abort_incomparable(c(
      "No row is in all of {.val {names(set$models)}}.",
      i = "Refit the models to the same data."
    ))
  }

  rows <- vector("list", length(set$models))
  for (g in seq_along(groups)) rows[groups[[g]]] <- list(sort(pairs[[g]][shared]))
  lost <- stats::setNames(rep(counts, lengths(groups)), names(set$models)[unlist(groups)])
  lost <- lost[lost > sum(shared)] - sum(shared)
  structure(
    combine_sets(lapply(seq_along(rows), function(i) model_on_rows(set, i, rows[[i]]))),
    note = sprintf(
      "Refitted on the %d rows that all the models share, which leaves out %s.",
      sum(shared), list_words(paste(lost, "from", names(lost)), 5L)
    )
  )
}

require_pairs <- function(a, b) {
  rows <- pair_rows(a, b)
  if (!is.null(rows)) return(rows)
  if (!any(a$sources %in% b$sources)) abort_other_response(a, b)
  if (length(a$y) == length(b$y) && is_rescaled(a, b)) return(seq_along(a$y))
  abort_unpaired(a, b)
}

# The set of model `i` alone, on some of its rows.
model_on_rows <- function(set, i, rows) {
  model <- set$models[[i]]
  dropped <- length(rows) < length(model_response(set, i))
  used <- setdiff(
    c(model$variables, model$raw, model$weights, model$offset, model$rows$names, model$rows$index),
    0L
  )
  model <- move_model(model, match(seq_along(set$pool), used, 0L))
  pool <- lapply(set$pool[used], function(x) without_empty_levels(rows_of(x, rows)))
  single <- new_model_set(pool, stats::setNames(list(model), names(set$models)[i]))
  if (dropped) single$models[[1L]]$call$subset <- subset_argument(single)
  single
}

# A coding given as a matrix fits only the levels that it was made for, so those stay.
without_empty_levels <- function(x) {
  if (!is.factor(x) || is.matrix(attr(x, "contrasts"))) return(x)
  present <- tabulate(x, nlevels(x)) > 0L
  if (all(present) || sum(present) < 2L) return(x)
  structure(x[, drop = TRUE], contrasts = attr(x, "contrasts"))
}

# What makes the model's call give these rows, so that `update()` stays on them.
subset_argument <- function(set) {
  rows <- set$models[[1L]]$rows
  if (rows$index == 0L) return(model_row_names(set, 1L))
  call("-", as.double(seq_len(rows$total)[-pooled(set, rows$index)]))
}
