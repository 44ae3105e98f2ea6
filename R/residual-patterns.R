#' Look for patterns in the residuals
#'
#' Checks each model for seven patterns and flags those that are causes. A curve in sorted data
#' also makes runs and a skew: the curve is flagged, and the notes on the others say that it
#' explains them. [compare_models()] runs the same checks with the default floors.
#'
#' A flag needs both evidence (`p_value` at most `alpha`) and an `effect` that reaches its floor,
#' so a large sample is not flagged for a departure that is too small to matter.
#'
#' | `pattern` | `statistic` | `effect` | Floor |
#' |---|---|---|---|
#' | `curvature` | F | share of the residual variance that a curve explains | `min_share` |
#' | `interaction` | F | the same, for a product of two predictors | `min_share` |
#' | `funnel` | likelihood ratio | wide over narrow standard deviation | `min_spread_ratio` |
#' | `serial` | Durbin-Watson | correlation of neighbouring residuals | `min_correlation` |
#' | `outliers` | F | standard deviations from the fit to the other rows | `min_distance` |
#' | `influence` | Cook's distance | standard errors by which rows move the fit | `min_shift` |
#' | `nonnormal` | Shapiro-Wilk W | 1 - W | `min_misfit` |
#'
#' Each row reports the strongest case of its pattern, with the other flagged patterns allowed
#' for. `influence` shares the p-value of `outliers`, so leverage alone raises no flag; a row of
#' leverage 1 is a fact of the design and has no p-value. `vignette("methods", package = "lmvet")`
#' gives the tests, their measured error rates and what they cannot see.
#'
#' @param x A fit from [lm()], [aov()], a Gaussian [glm()] or [fit_ols()], or a comparison from
#'   [compare_models()] or [best_subsets()].
#' @param ... Must be empty.
#' @param alpha A number from 0 to 1: the most chance that a correct model gets any flag.
#' @param order_by The order in which the rows were observed, for the `serial` check: a numeric,
#'   date or factor column of the data (quoted or not), or an expression with a value for each of
#'   its rows. Tied rows keep their order. `NULL` means row order.
#' @param data A data frame: the data of the fit, if it can no longer be found from the fit's
#'   call. It supplies `order_by` and the columns behind terms such as `ns(hp, 3)`, and is used only
#'   if it reproduces what the fit stores.
#' @param min_share A number: the least share of the residual variance that a curve or a product
#'   must explain.
#' @param min_spread_ratio A number: the least ratio of standard deviations, between the 90th and
#'   10th percentiles of the rows or between the widest and narrowest groups.
#' @param min_correlation A number: the least size of the correlation of neighbouring residuals.
#' @param min_distance A number: outliers this many standard deviations away are flagged however
#'   many rows there are. Nearer ones must each hold `min_share` of the residual variance, or move
#'   the fit by `min_shift`.
#' @param min_shift A number: the least movement of a fitted value or contrast, in standard errors.
#' @param min_misfit A number: the least share of the residual variance that lies off the line of a
#'   normal quantile plot.
#' @return A data frame of class `lmvet_patterns`, with a row for each model and pattern, and more
#'   when a pattern is flagged in several variables:
#'
#'   * `model`, `pattern`, `statistic`, `effect` and `flagged`;
#'   * `variable`: the predictor as the formula has it, `"a:b"`, `"fitted values"`, `"row order"`
#'     or `NA`;
#'   * `p_value`: adjusted for all the checks on that model;
#'   * `rows` and `positions`: lists of the rows concerned, by name and by place among those fitted;
#'   * `note` and `headline`: the finding in plain sentences, and in a few words;
#'   * `checked`: `FALSE` when the check could not run, and then `note` says why;
#'   * `variables`: a list of the data columns concerned.
#' @seealso [autoplot()] to see the patterns, and [suggest_revisions()] to act on them.
#' @examples
#' residual_patterns(lm(weight ~ height, data = women))
#'
#' checks <- residual_patterns(lm(count ~ spray, data = InsectSprays))
#' checks[checks$flagged, c("pattern", "variable", "effect")]
#'
#' # Runs show only in the order of observation.
#' lake <- data.frame(level = c(LakeHuron), year = 1875:1972)[order(sin(1:98 * 1:98)), ]
#' residual_patterns(lm(level ~ year, data = lake), order_by = year)
#' @export
residual_patterns <- function(x, ..., alpha = 0.05, order_by = NULL, data = NULL,
                              min_share = 0.015, min_spread_ratio = 1.3, min_correlation = 0.15,
                              min_distance = 8, min_shift = 2, min_misfit = 0.01) {
  check_dots_empty(...)
  check_number(alpha, 0, 1)
  set <- as_model_set(x, data, label = fit_label(substitute(x)))
  order_by <- rlang::enquo(order_by)
  patterns <- diagnose_models(
    set, alpha,
    min_share = min_share, min_spread_ratio = min_spread_ratio, min_correlation = min_correlation,
    min_distance = min_distance, min_shift = min_shift, min_misfit = min_misfit,
    order_by = if (!rlang::quo_is_null(order_by)) order_by, data = data,
    home = if (!inherits(x, "lmvet_comparison")) environment(x[["terms"]])
  )
  mark_sampled(patterns, if (inherits(x, "lmvet_comparison")) comparison_state(x))
}
