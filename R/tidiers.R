#' @importFrom generics tidy
#' @export
generics::tidy

#' @importFrom generics glance
#' @export
generics::glance

#' @importFrom generics augment
#' @export
generics::augment

#' Tidy a comparison or its residual checks
#'
#' Methods for the generics of broom, which work without it. All return plain data frames.
#'
#' @param x A comparison from [compare_models()] or [best_subsets()]; for `tidy()`, also the
#'   result of [residual_patterns()].
#' @param model A character vector of model names, or `NULL` for all of them.
#' @param ... Ignored.
#' @return
#' * `tidy()`: a row for each model, or for each check, with the same columns as `x`. For one
#'   model's coefficients, use `tidy(get_model(x, name))`.
#' * `glance()`: one row, with `models` (their number), `nobs`, `lowest_AIC`, `lowest_BIC` and
#'   `sweet_spot` (names of models), and `flagged` (how many models have a residual pattern; `NA`
#'   if none were checked). After models are dropped it describes those that remain, and
#'   `sweet_spot` is `NA`.
#' * `augment()`: a row for each model and observation, with `model`, `.rownames`, the data
#'   columns that any of the models uses, `.fitted`, `.resid`, `.hat`, `.cooksd` and `.std.resid`.
#'   So one model's residuals can be plotted against another's predictors.
#' @seealso [tidy.lmvet_fit()] for a single fit.
#' @examples
#' cmp <- compare_models(list(a = mpg ~ wt, b = mpg ~ wt + hp), data = mtcars)
#' tidy(cmp)
#' glance(cmp)
#' head(augment(cmp))
#' @export
tidy.lmvet_comparison <- function(x, ...) {
  without_row_names(plain_table(x))
}

#' @rdname tidy.lmvet_comparison
#' @export
tidy.lmvet_patterns <- function(x, ...) {
  without_row_names(plain_table(x))
}

#' @rdname tidy.lmvet_comparison
#' @export
glance.lmvet_comparison <- function(x, ...) {
  rows <- require_comparison_rows(x)
  state <- comparison_state(x)
  flagged <- if (is.null(state$patterns)) NA_integer_ else sum(has_findings(state)[rows])
  whole <- length(rows) == nrow(state$table)
  table <- state$table <- state$table[sort(rows), ]
  data.frame(
    models = length(rows), nobs = table$n[1L],
    lowest_AIC = table$model[ranked_models(state)[1L]],
    lowest_BIC = table$model[lowest_by(state, table$BIC, criterion_noise(table))],
    sweet_spot = table$model[match(TRUE, whole & table$sweet_spot)], flagged = flagged
  )
}

#' @rdname tidy.lmvet_comparison
#' @export
augment.lmvet_comparison <- function(x, model = NULL, ...) {
  rows <- require_comparison_rows(x)
  refuse_partitioned(x, "`augment()`")
  set <- in_first_row_order(select_models(comparison_state(x)$set, rows))
  wanted <- vapply(model %||% x$model, check_chosen, 0L, x$model, "model", USE.NAMES = FALSE)
  columns <- unlist(lapply(seq_along(rows), model_raw_data, set = set), recursive = FALSE)
  columns <- columns[!duplicated(names(columns))]
  row_names <- model_row_names(set, 1L)
  each_model <- rep(seq_along(row_names), length(wanted))
  measures <- do.call(Map, c(c, lapply(wanted, row_measures, set = set)))
  stacked <- c(
    list(model = rep(x$model[wanted], each = length(row_names)), .rownames = row_names[each_model]),
    measures, lapply(columns, take_rows, each_model)
  )
  # A data column that has one of the added names gets a suffix.
  names(stacked) <- make.unique(names(stacked))
  bind_columns(stacked[order(names(stacked) %in% names(measures))], length(each_model))
}

row_measures <- function(set, i) {
  fit <- solve_model(set, i)
  scaled <- fit$residuals * sqrt(model_weights(set, i) %||% 1) / sqrt(fit$rss / (fit$n - fit$rank))
  standardized <- replace(scaled / sqrt(abs(1 - fit$leverages)), !is.finite(fit$cooks), NaN)
  list(.fitted = fit$fitted, .resid = fit$residuals, .hat = fit$leverages, .cooksd = fit$cooks,
       .std.resid = standardized)
}

# Unlike `data.frame()`, this keeps matrix columns whole and names as they are.
bind_columns <- function(columns, rows) {
  structure(columns, row.names = .set_row_names(rows), class = "data.frame")
}

without_row_names <- function(df) {
  row.names(df) <- NULL
  df
}
