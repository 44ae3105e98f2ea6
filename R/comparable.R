# Models are comparable when they have the same response values on the same observations.

# Returns the set with each model's `alignment`, or says why the models cannot be ranked. With
# `scale = "original"` the responses need only order the rows alike.
guard_comparable <- function(set, scale = "same") {
  groups <- row_groups(set)
  alignments <- vector("list", length(set$models))
  views <- if (length(groups) > 1L) lapply(groups, row_view, set = set)
  for (later in seq_along(views)[-1L]) {
    alignments[groups[[later]]] <- list(align_rows(views[[1L]], views[[later]], scale))
    # The first model may hold nothing that tells two others apart.
    for (earlier in seq_len(min(later - 1L, most_witnesses))[-1L]) {
      align_rows(views[[earlier]], views[[later]], scale)
    }
  }
  with_alignments(set, alignments)
}

# Each group is checked against this many others at most, which keeps the guard linear.
most_witnesses <- 10L

with_alignments <- function(set, alignments) {
  before <- lapply(set$models, `[[`, "alignment")
  for (i in which(lengths(before) + lengths(alignments) > 0L)) {
    set$models[[i]]["alignment"] <- list(if (is.unsorted(alignments[[i]])) alignments[[i]])
  }
  set
}

# After `select_models()` the first model may be another one.
realign_to_first <- function(set) {
  first <- set$models[[1L]]$alignment
  if (is.null(first)) return(set)
  back <- order(first)
  with_alignments(set, lapply(set$models, function(model) model$alignment[back] %||% back))
}

# Models whose places in the pool already show that they share response, rows and row order.
row_groups <- function(set) {
  models <- unname(set$models)
  marks <- lapply(models, function(model) {
    c(
      `(response)` = model$variables[[1L]], `(names)` = model$rows$names,
      `(index)` = model$rows$index, model$variables[-1L], model$raw
    )
  })
  consistent <- function(x) all(x == x[match(names(x), names(x))])
  if (consistent(unlist(marks))) return(list(seq_along(models)))

  group <- integer(length(models))
  known <- list()
  for (i in seq_along(models)) {
    joins <- function(others) consistent(c(others, marks[[i]]))
    group[i] <- Position(joins, utils::head(known, most_witnesses), nomatch = length(known) + 1L)
    merged <- c(known[group[i]][[1L]], marks[[i]])
    known[[group[i]]] <- merged[!duplicated(names(merged))]
  }
  unname(split(seq_along(models), group))
}

# What a group of models stores about its observations.
row_view <- function(members, set) {
  first <- members[[1L]]
  model <- set$models[[first]]
  response <- model$terms[[2L]]
  sources <- all.vars(response)
  witnesses <- lapply(unname(set$models[members]), witness_columns)
  behind <- unlist(lapply(unname(set$models[members]), columns_behind), recursive = FALSE)
  positions <- unlist(witnesses)
  owners <- rep(names(set$models)[members], lengths(witnesses))
  usable <- !duplicated(names(positions)) & !vapply(set$pool[positions], is_basis, NA)
  columns <- lapply(pooled_list(set, positions[usable]), function(x) {
    if (is.matrix(x)) x[, 1L] else x
  })
  raw_response <- intersect(sources, names(model$raw))
  list(
    label = names(set$models)[first],
    response = names(model$variables)[1L],
    sources = sources,
    y = as.double(model_response(set, first)),
    raw_y = if (length(raw_response) == 1L) pooled(set, model$raw[[raw_response]]),
    subject = code_text(if (rlang::is_call(response, "$")) response[[3L]] else response),
    columns = columns,
    behind = behind,
    owners = stats::setNames(owners, names(positions))[usable],
    weights = model_weights(set, first),
    names = pooled(set, model$rows$names),
    index = pooled(set, model$rows$index),
    total = model$rows$total
  )
}

# The predictors and their data columns.
witness_columns <- function(model) {
  c(model$raw[!names(model$raw) %in% column_names(model$terms[[2L]])], model$variables[-1L])
}

# For each predictor that is computed, the data columns that it is computed from.
columns_behind <- function(model) {
  expressions <- as.list(attr(model$terms, "variables"))[-1L]
  names(expressions) <- names(model$variables)
  lapply(Filter(is.call, expressions[-1L]), column_names)
}

# A matrix from `poly()`, `ns()` or `scale()` changes with the rows that it was made on.
is_basis <- function(x) {
  is.matrix(x) && !all(names(attributes(x)) %in% c("dim", "dimnames"))
}

# For each row of `a`, the same observation's row in `b`.
align_rows <- function(a, b, scale) {
  if (length(a$y) == length(b$y)) {
    if (scale == "original" && identical(a$sources, b$sources)) b$subject <- a$subject
    for (keys in response_keys(a, b, scale)) {
      rows <- find_alignment(replace(a, "y", keys["a"]), replace(b, "y", keys["b"]), keys$ranked)
      if (!is.null(rows)) return(rows)
    }
  }
  explain_incomparable(a, b, scale)
}

# What must agree row by row. Across scales that is the column behind the responses, or failing
# that their ranks, in either direction.
response_keys <- function(a, b, scale) {
  key <- function(a, b, ranked = FALSE) list(list(a = a, b = b, ranked = ranked))
  if (scale == "same") return(key(a$y, b$y))
  ranks <- function(y) match(y, sort(unique(y)))
  c(
    if (is.numeric(a$raw_y) && is.numeric(b$raw_y)) key(a$raw_y, b$raw_y),
    key(a$y, b$y),
    key(ranks(a$y), ranks(b$y), TRUE),
    key(ranks(a$y), ranks(-b$y), TRUE)
  )
}

find_alignment <- function(a, b, ranked) {
  in_order <- seq_along(a$y)
  by_name <- if (identical(a$names, b$names)) in_order else match_names(a, b)
  if (!anyNA(by_name) && same_observations(a, b, by_name, named = has_real_names(a))) {
    return(by_name)
  }
  if (labels_show_other_rows(a, b)) return(NULL)
  if (same_observations(a, b, in_order)) return(in_order)
  if (may_be_sorted(a, b, ranked)) align_by_sorting(a, b)
}

# Any two sets of ranks can be sorted into agreement, as can two yes-or-no columns with as many
# yeses. They need a predictor that has moved with them.
may_be_sorted <- function(a, b, ranked) {
  renamed <- a$subject != b$subject
  if (renamed && predictors_in_place(a, b)) return(FALSE)
  needs_witness <- ranked || renamed || (has_real_names(a) && has_real_names(b))
  same_values(a$y, b$y) && (!needs_witness || length(reordered_columns(a, b)) > 0L)
}

same_values <- function(x, y) {
  !any(differs(sort_values(x), sort_values(y)))
}

reordered_columns <- function(a, b) {
  Filter(function(name) same_values(a$columns[[name]], b$columns[[name]]), shared_columns(a, b))
}

predictors_in_place <- function(a, b) {
  !any(vapply(shared_columns(a, b), function(x) any(differs(a$columns[[x]], b$columns[[x]])), NA))
}

same_observations <- function(a, b, rows, named = FALSE) {
  !any(differs(a$y, b$y[rows])) && (named || is.null(conflicting_column(a, b, rows)))
}

align_by_sorting <- function(a, b) {
  shared <- reordered_columns(a, b)
  weighted <- !is.null(a$weights) && !is.null(b$weights)
  sorted <- function(view) {
    keys <- c(list(view$y), unname(view$columns[shared]), if (weighted) list(view$weights))
    do.call(order, c(lapply(keys, plain_values), method = "radix"))
  }
  rows <- integer(length(a$y))
  rows[sorted(a)] <- sorted(b)
  if (is.null(conflicting_column(a, b, rows))) rows
}
