#' What leaving rows out would do to the ranking
#'
#' For every row, or for one group of rows, finds the candidate that would have the lowest AIC
#' without it, and how far the scores and coefficients move. It shows how much a conclusion rests
#' on a few observations. It is never a reason to delete them.
#'
#' @details
#' Single rows are left out by closed-form updates, at a cost linear in the rows for each model.
#' The results equal those of refitting with `subset`, so the knots of a spline stay where they
#' are. Without a row of leverage 1, a model has one coefficient fewer. Fits that are saturated, or
#' exact on all rows, take no part; one that becomes exact has an AIC of `-Inf`. Ties go to the
#' smaller model. A comparison made with `scale = "original"` stays on that scale.
#'
#' [compare_models()] makes the same check whenever it diagnoses, and its printout names a row
#' whose absence both changes the winner and moves the gap in AIC by more than 4.
#'
#' The result may hold at most 200 million numbers: rows times the sum of candidates and
#' coefficients. A group has no such limit.
#'
#' @param x A comparison from [compare_models()], or one fit (`lm` or [fit_ols()]).
#' @param rows `NULL` to leave out each row in turn, or a group to leave out together: a character
#'   vector of row names, or a logical vector or positive numbers that pick rows of the data as
#'   `data[rows, ]` would.
#' @param model A string: the candidate whose coefficients are followed. By default, the one with
#'   the lowest AIC.
#'
#' @return A data frame of class `lmvet_sensitivity`, with a line for each row or one for the group:
#'
#' | Column | Meaning |
#' |---|---|
#' | `row` | the row's name, or the group's names |
#' | `best` | the candidate with the lowest AIC without it |
#' | `changes_best` | whether that differs from the winner on all rows |
#' | `lead` | AIC of the nearest rival minus that of the winner on all rows; negative if it loses |
#' | `term` | the coefficient that moves most |
#' | `estimate`, `without` | that coefficient with all rows, and without these |
#' | `shift` | its move in standard errors; `NA` when it can no longer be estimated |
#' | `AIC` | a matrix with a column for each candidate |
#' | `coefficients` | a matrix with a column for each coefficient |
#'
#' @seealso [autoplot.lmvet_sensitivity()], [residual_patterns()], [suggest_revisions()]
#' @examples
#' cmp <- compare_models(list(line = mpg ~ wt, both = mpg ~ wt + hp), data = mtcars)
#' deletion_sensitivity(cmp)
#' deletion_sensitivity(cmp, rows = c("Maserati Bora", "Ford Pantera L"))
#' @export
deletion_sensitivity <- function(x, rows = NULL, model = NULL) {
  check_models_given(x, "`deletion_sensitivity()`")
  set <- as_model_set(x, label = fit_label(substitute(x)))
  table <- ranking_table(x, set)
  race <- deletion_race(set, table)
  if (is.null(race)) {
    abort_bad_input("No model has any residual left, so there is no ranking to test.")
  }
  followed <- if (is.null(model)) race$winner else match_models(model, table$model, single = TRUE)
  group <- if (!is.null(rows)) group_positions(rows, set)
  if (is.null(group)) check_result_size(table, followed)

  standings <- rank_without(set, race, group, keep_scores = TRUE)
  row_names <- common_row_names(set, group)
  result <- data.frame(
    row = if (is.null(group)) row_names else toString(row_names),
    best = table$model[standings$best],
    changes_best = standings$best != race$winner,
    lead = standings$lead
  )
  moves <- coefficient_moves(set, followed, group)
  result[names(moves$largest)] <- moves$largest
  result$AIC <- structure(standings$scores, dimnames = list(NULL, table$model))
  result$coefficients <- moves$without
  structure(result, class = c("lmvet_sensitivity", "data.frame"), lmvet = list(
    format = 1L, n = table$n[1L], AIC = stats::setNames(race$AIC, table$model),
    winner = table$model[race$winner], lead = race$lead, followed = table$model[followed],
    estimates = moves$estimates, errors = moves$errors, group = if (!is.null(group)) row_names
  ))
}

fit_label <- function(expr) {
  name <- symbol_name(expr)
  if (nzchar(name)) name else "model"
}

# The table as it was built, for the models of `set`.
ranking_table <- function(x, set) {
  if (!inherits(x, "lmvet_comparison")) x <- new_comparison(set, diagnose = FALSE)
  table <- comparison_state(x)$table
  table[match(names(set$models), table$model), ]
}

match_models <- function(wanted, labels, single = FALSE, name = deparse1(substitute(wanted))) {
  is_valid <- is.character(wanted) && length(wanted) > 0L && all(wanted %in% labels)
  if (!is_valid || (single && length(wanted) > 1L)) {
    abort_argument(wanted, name, paste(
      if (single) "one of" else "among", list_words(dQuote(labels, FALSE), conjunction = "or")
    ))
  }
  match(unique(wanted), labels)
}

check_result_size <- function(table, followed, limit = 2e8) {
  cells <- as.double(table$n[1L]) * (nrow(table) + table$p[followed])
  if (cells <= limit) return(invisible())
  abort_bad_input(c(
    "The result would hold {format_count(cells)} numbers; the limit is {format_count(limit)}.",
    i = "Keep fewer candidates, or name a group in {.arg rows}."
  ))
}

# Who wins on all rows, by how much, and what each AIC holds beyond least squares. NULL when every
# fit is exact.
deletion_race <- function(set, table) {
  aic <- replace(table$AIC, is.na(table$delta_AIC), NA)
  if (all(is.na(aic))) return(NULL)
  on_original_scale <- anyNA(table$rss)
  log_slopes <- vector("list", length(aic))
  if (on_original_scale) log_slopes <- lapply(response_scales(set), `[[`, "log_slopes")
  new_race(set, aic, table$df, table$df - table$p - 1, log_slopes)
}

new_race <- function(set, aic, parameters, extra_parameters, log_slopes) {
  tied <- which(aic <= min(aic, na.rm = TRUE) + 1e-7)
  winner <- tied[which.min(parameters[tied])]
  rivals <- aic[-winner]
  shift <- 2 * extra_parameters - 2 * vapply(log_slopes, sum, 0)
  list(
    AIC = aic, winner = winner, lead = rivals[which.min(rivals)][1L] - aic[winner],
    parameters = as.double(parameters), shift = replace(shift, is.na(aic), NA),
    log_slopes = log_slopes,
    alignments = lapply(set$models, function(model) {
      if (!is.null(model$alignment)) as.integer(model$alignment)
    })
  )
}

rank_without <- function(set, race, group = NULL, keep_scores = FALSE) {
  cpp_rank_without(
    engine_input(set), race, race$winner, as.integer(group), keep_scores, thread_count()
  )
}

common_row_names <- function(set, rows = NULL) {
  alignment <- set$models[[1L]]$alignment
  if (!is.null(alignment)) rows <- if (is.null(rows)) alignment else alignment[rows]
  model_row_names(set, 1L, rows)
}

# The places, among the rows in use, of those that the user named.
group_positions <- function(rows, set) {
  if (is.factor(rows)) rows <- as.character(rows)
  is_vector <- is.character(rows) || is.numeric(rows) || is.logical(rows)
  if (!is_vector || anyNA(rows)) abort_argument(rows, "rows", "row names or positions, without NA")
  known <- if (is.character(rows)) common_row_names(set) else data_positions(set)
  if (is.logical(rows)) rows <- chosen_positions(rows, known, set$models[[1L]]$rows$total)
  unknown <- as.character(setdiff(rows, known))
  if (length(unknown)) {
    abort_bad_input("{.arg rows} names {cli::qty(unknown)}{?a row/rows} that the models do not use:
                     {.val {unknown}}.")
  }
  positions <- unique(match(rows, known))
  if (length(positions) %in% c(0L, length(known))) {
    abort_bad_input("{.arg rows} must pick at least one row, and leave at least one.")
  }
  positions
}

# A fit with `subset` records no positions, but automatic row names are positions.
data_positions <- function(set) {
  rows <- set$models[[1L]]$rows
  names <- pooled(set, rows$names)
  places <- pooled(set, rows$index) %||% if (is.integer(names)) names else seq_along(names)
  in_common_order(places, set, 1L)
}

# A logical vector may run over the data, or over the rows in use as residuals do.
chosen_positions <- function(chosen, places, total) {
  if (isTRUE(length(chosen) == total)) return(intersect(which(chosen), places))
  if (length(chosen) == length(places)) return(places[chosen])
  abort_bad_input("A logical {.arg rows} needs one value for each row, not {length(chosen)}.")
}

coefficient_moves <- function(set, i, group) {
  fit <- solve_model(set, i)
  estimates <- fit$coefficients
  errors <- replace(estimates, !is.na(estimates), {
    sqrt(rowSums(fit$r_inverse^2) * fit$rss / (fit$n - fit$rank))
  })
  alignment <- set$models[[i]]$alignment
  own_group <- if (is.null(alignment)) group else alignment[group]
  without <- cpp_coefficients_without(
    engine_input(select_models(set, i)), as.integer(own_group), thread_count()
  )
  if (is.null(group) && !is.null(alignment)) without <- without[alignment, , drop = FALSE]
  colnames(without) <- names(estimates)
  list(
    estimates = estimates, errors = errors, without = without,
    largest = largest_moves(estimates, errors, without)
  )
}

largest_moves <- function(estimates, errors, without) {
  largest <- cpp_largest_moves(without, estimates, errors)
  largest[largest == 0L] <- NA
  moved <- without[cbind(seq_along(largest), largest)]
  estimate <- unname(estimates)[largest]
  list(
    term = as.character(names(estimates))[largest], estimate = estimate, without = moved,
    shift = (moved - estimate) / unname(errors)[largest]
  )
}
