#' Compare linear models and vet the winner
#'
#' Ranks linear models as [AIC()] does and, in the same call, checks each one's residuals. A
#' criterion finds the best of the candidates offered; the `flags` say whether that one is any good.
#'
#' @section Comparable models:
#' Scores can be compared only when the models describe the same response values on the same
#' observations. [AIC()] does not notice other rows of equal count, or `log(y)` against `y`; here
#' both are errors. Row order and renumbered row names make no difference, and fits with different
#' positive weights are compared on the full likelihood.
#'
#' Formulas mean what they mean to [lm()]. All are fitted to the rows complete in every one of them,
#' and a message says which columns cost rows. A stored fit is judged on what it stores, not on
#' what its data hold today.
#'
#' @section The sweet spot:
#' Among the candidates with the `keep` terms, one *beats* another when its BIC is lower by more
#' than `bic_gap` and its leave-one-out error by more than `loo_gain` (BIC alone decides when that
#' error is `NA`). The sweet spot is the smallest unbeaten candidate; ties go to the lower BIC. If
#' it is flagged for curvature or an interaction, it yields to an unbeaten candidate that has the
#' flagged variables and not the flag. Otherwise it stays, and the printout calls it inadequate.
#'
#' @section Messy data:
#' With formulas, blank text is missing, labels that differ only by the spaces around them are one
#' level, and `integer64` columns become numbers. Numbers that were read as text (`"1,5"`, or a
#' stray `"n/a"`) are an error that quotes the values; wrap the column in [factor()] if they are
#' categories. Labels that differ only in letter case stay apart, with a message.
#'
#' @section Options and limits:
#' * `options(lmvet.threads = )` sets the number of threads. The default is the number of cores, at
#'   most 8 and at most `OMP_THREAD_LIMIT`. Results do not depend on it.
#' * `options(lmvet.max_columns = )` is the most coefficients a model may have, 5,000 by default. A
#'   wider model is refused before any memory is set aside for it. The design matrix is never
#'   stored, so the engine's memory grows with the square of the columns (about 1 GB at the limit)
#'   and not with the rows. The residual checks of a model with hundreds of columns cost tens of
#'   fits, and minutes near the limit; `diagnose = FALSE` skips them.
#' * Residual sums of squares must lie between 1e-290 and 1e290. A model is also refused when a
#'   coefficient, a product of predictors or a weighted column is beyond the range of a double.
#'
#' @section Another `compare_models()`:
#' The parameters package has a function of this name, which sets coefficients side by side. With
#' both packages attached, the later one wins: write `lmvet::compare_models()` for this one.
#'
#' @param models A list of fits ([lm()], [aov()], Gaussian-identity [glm()] or [fit_ols()]) or of
#'   formulas; or one fit or formula. Results of [stepwise()] and [suggest_revisions()] count too,
#'   and so do the models of an earlier comparison.
#' @param ... More fits or formulas, as in `compare_models(m1, m2, m3)`.
#' @param data A data frame, or [partitions()]. Formulas need it. For fits it is optional, and
#'   supplies columns that a fit does not store, such as the `hp` behind `ns(hp, 3)`.
#' @param keep A character vector of terms, or a one-sided formula: what the sweet spot must contain
#'   on substantive grounds.
#' @param diagnose `TRUE` or `FALSE`: whether to check the residuals with [residual_patterns()].
#' @param weights,subset For formulas, a numeric vector of weights and a logical, integer or
#'   character vector of rows. As in [lm()], they may name columns of `data`.
#' @param rows A string. `"same"` refuses fits made on different rows; `"common"` refits them on the
#'   rows that they share.
#' @param scale A string. `"same"` refuses different responses; `"original"` compares
#'   transformations of one variable, such as `log(y)` and `y`, on that variable's own scale.
#' @param bic_gap,loo_gain Numbers: the thresholds of the sweet spot, in BIC units and as a share of
#'   the leave-one-out error.
#' @param alpha A number: the chance that a correct model gets any flag.
#'
#' @return A data frame of class `lmvet_comparison`, with a row per model in the order given:
#'
#' | Column | Meaning |
#' |---|---|
#' | `model` | the list name, else the symbol, else `model1`, `model2`, ... |
#' | `df`, `AIC` | as [AIC()] gives them |
#' | `delta_AIC`, `weight` | distance from the lowest AIC, and the Akaike weight |
#' | `AICc`, `BIC` | `AICc` is `NA` when `n - df - 1` is not positive |
#' | `Q` | see [q_score()]; `NA` when the candidates' weights differ |
#' | `n`, `p`, `rss` | rows of positive weight, rank, weighted residual sum of squares |
#' | `r_squared`, `adj_r_squared` | as [summary.lm()]; with an offset, of `y - offset` |
#' | `loo_rmse` | root mean square of the exact leave-one-out errors; `NA` with leverage 1 |
#' | `sweet_spot` | `TRUE` for at most one model |
#' | `flags` | patterns and facts; `""` for none, `NA` when nothing was checked |
#' | `formula` | the model as text |
#'
#' The mean in `loo_rmse` is weighted when all candidates share their weights. A fit with no
#' residual left is flagged as an exact fit; its `delta_AIC` and `weight` are `NA` and it is never
#' the sweet spot, so rounding error never picks a winner. Its AIC and BIC print as `-Inf`.
#'
#' Errors have the class `lmvet_incomparable`, `lmvet_unsupported` or `lmvet_bad_input`.
#'
#' @examples
#' m1 <- lm(final ~ study, data = studyhabits)
#' m2 <- update(m1, . ~ . + prior_gpa)
#' m3 <- update(m2, . ~ . + attend + format + works)
#' compare_models(list(m1, m2, m3))
#'
#' compare_models(
#'   list(line = mpg ~ hp, curve = mpg ~ poly(hp, 2), both = mpg ~ poly(hp, 2) + wt),
#'   data = mtcars
#' )
#' @export
compare_models <- function(models, ..., data = NULL, keep = NULL, diagnose = TRUE, weights = NULL,
                           subset = NULL, rows = "same", scale = "same", bic_gap = 2,
                           loo_gain = 0.01, alpha = 0.05) {
  arguments <- list(...)
  expressions <- as.list(substitute(list(...)))[-1L]
  if (!missing(models)) {
    first <- list(position = 1L)
    if (!is.null(names(arguments))) {
      first <- place_first_argument(sys.call(), parent.frame(), names(formals())[-1L])
    }
    arguments <- append(arguments, stats::setNames(list(models), first$name), first$position - 1L)
    expressions <- append(expressions, list(substitute(models)), first$position - 1L)
  }
  candidates <- collect_candidates(arguments, expressions)
  is_formula <- vapply(candidates, inherits, NA, "formula")
  check_flag(diagnose)
  check_number(bic_gap, 0)
  check_number(loo_gain, 0, 1)
  check_number(alpha, 0, 1)
  rows <- check_choice(rows, c("same", "common"))
  scale <- check_choice(scale, c("same", "original"))
  weights <- rlang::enquo(weights)
  subset <- rlang::enquo(subset)
  check_formula_arguments(is_formula, data, weights, subset, scale)
  if (inherits(data, "lmvet_partitions")) {
    return(compare_partitions(
      candidates, data, weights, subset,
      keep = keep, diagnose = diagnose, bic_gap = bic_gap, loo_gain = loo_gain, alpha = alpha
    ))
  }

  call <- fitting_call(substitute(data), weights, subset)
  set <- candidate_set(candidates, is_formula, data, function(formulas) {
    formula_set(formulas, data, weights, subset, call)
  })
  notes <- character()
  if (rows == "common") {
    set <- common_rows(set)
    notes <- attr(set, "note")
  }
  set <- guard_comparable(set, scale)
  scores <- score_models(set)
  if (scale == "original") scores <- rescore_original(set, scores)
  new_comparison(
    set, keep, diagnose, scores, as.character(c(notes, attr(scores, "note"))), bic_gap, loo_gain,
    alpha = alpha
  )
}

check_formula_arguments <- function(is_formula, data, weights, subset, scale) {
  if (!all(is_formula) && !(rlang::quo_is_null(weights) && rlang::quo_is_null(subset))) {
    abort_bad_input(c(
      "{.arg weights} and {.arg subset} apply to formulas only.",
      i = "A fitted model keeps its own rows and weights: refit it, or give its formula."
    ))
  }
  if (inherits(data, "lmvet_partitions") && (!all(is_formula) || scale != "same")) {
    abort_bad_input("With {.fn partitions}, every model must be a formula for the same response.")
  }
}

# The call that would fit a candidate, less its formula. Values that were passed in place of an
# expression would be saved once for each model, so a name stands for them.
fitting_call <- function(data, weights, subset) {
  given <- list(data = data, weights = quosure_code(weights), subset = quosure_code(subset))
  given <- given[lengths(given) > 0L]
  for (name in names(given)) if (!is.language(given[[name]])) given[[name]] <- as.name(name)
  as.call(c(quote(fit_ols), given))
}
