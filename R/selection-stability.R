#' How a selection varies from sample to sample
#'
#' Repeats a whole selection on resamples of the rows, and counts how often each model wins and
#' each term is chosen. `confint()` on the result gives intervals for the selected model that stay
#' valid after the selection, and the printout sets them beside the naive ones.
#'
#' For a comparison, the winner of a resample is the candidate with the best `criterion` among
#' those that have the `keep` terms and do not fit exactly. For [best_subsets()] and [stepwise()]
#' the search itself is run again. Terms keep the bases that they have on all rows, such as a
#' spline's knots. A level missing from a resample costs its factor a coefficient there. Rows are
#' treated as independent.
#'
#' Results follow [set.seed()], whatever the number of threads. [partitions()] are refused.
#'
#' @section The resampling scheme:
#' A resample is drawn without replacement. It keeps one row for each coefficient of the largest
#' model, and half of the other rows. The bootstrap repeats rows, which makes noise look like signal
#' and favours large models (De Bin and others, 2016).
#'
#' The default was chosen by comparing each scheme's shares with those among fresh samples from six
#' known populations (30 to 200 rows, 8 or 20 predictors, from pure noise to clear effects;
#' [stepwise()] by AIC or BIC). Each had 1,200 fresh samples, and 60 samples resampled 200 times.
#'
#' | Scheme | Term error | Size bias | Winner bias |
#' |---|---|---|---|
#' | bootstrap | 0.23 | 0.2 to 2.6 | -0.02 to 0.10 |
#' | `fraction = 0.35` | 0.17 | -0.6 to 0.4 | -0.13 to 0.08 |
#' | `fraction = 0.5` | 0.19 | -0.5 to 0.2 | 0.01 to 0.15 |
#' | `fraction = 0.632` | 0.21 | -0.3 to 0.1 | 0.03 to 0.22 |
#'
#' The term error is the root mean square error of a term's share, averaged over the populations.
#' The biases, given as their range over the populations, are those of the number of terms chosen
#' and of the selected model's share.
#'
#' Smaller subsamples have less error but miss more real effects, and a half is the compromise. No
#' scheme is precise, because one sample cannot say how large its weak effects really are: read the
#' shares as rough, and the selected model's as somewhat high.
#'
#' @section Intervals that allow for the selection:
#' `confint()` gives the simultaneous intervals of Berk and others (2013). They widen the usual
#' multiplier until it covers every coefficient of every model on offer at once, so it no longer
#' matters how the model was picked. They do not depend on the resamples or the seed.
#' * They cover what the selected model's coefficients estimate: each effect adjusted for that
#'   model's other terms. This differs from the effect in the full model when a real predictor that
#'   is correlated with the others was left out.
#' * They assume independent normal errors of constant (weighted) variance, and estimate it from the
#'   union of the models on offer, which must leave a residual. Models that you tried and did not
#'   offer are not allowed for, so a comparison that holds the result of a search gets no intervals.
#' * The multiplier is simulated for up to about 16 terms. Beyond that an upper bound takes its
#'   place, and the intervals are wider than they need be. Scheffe's multiplier, the widest, is used
#'   when a path can add terms whose coefficients depend on their order (aliased or recoded ones).
#' * Candidates with other responses or weights form groups, which split the error rate equally.
#'
#' In 400 samples from each of the same populations, after [stepwise()], 95% intervals gave:
#'
#' | Measure | Pure noise | The other five |
#' |---|---|---|
#' | Honest intervals all cover | 97% | 96.5 to 100% |
#' | They all cover the full model's effects | 97% | 92 to 100% |
#' | Naive intervals all cover | 61% | 29 to 75% |
#' | A naive interval for a slope covers | 70% | 80 to 92% |
#' | Honest width over naive width | 1.6 | 1.6 to 2.7 |
#'
#' To repeat either table, run `system.file("bench", "selection.R", package = "lmvet")` with
#' `Rscript` and the argument `scheme` or `coverage`.
#'
#' @param x A result of [compare_models()], [best_subsets()] or [stepwise()]. For `autoplot()` and
#'   `plot()`, a result of `selection_stability()`.
#' @param times A whole number from 1 to 1,000,000: how many resamples to draw.
#' @param ... Must be empty; name the arguments that follow.
#' @param scheme A string: `"subsample"` draws rows without replacement, and `"bootstrap"` draws as
#'   many rows as there are, with replacement.
#' @param fraction A number between 0 and 1: the share of the largest model's residual degrees of
#'   freedom that a subsample keeps.
#' @param criterion A string, as in [best_subsets()], or `NULL` for that of the search, and AIC for
#'   a comparison. A search can only be repeated with its own.
#' @param chosen A string: the label of the model that gets the intervals. `NULL` means the winner
#'   on all rows. The intervals are valid however the model was picked from those on offer.
#'
#' @return An object of class `lmvet_stability`, a list that includes:
#' * `models`, a data frame of `model`, `frequency` (the share of resamples won) and `formula`. It
#'   has every candidate of a comparison, in order; for a search, the models that it returned and
#'   all others that won a resample, the most frequent first, with `change`: how each differs
#'   from the selected model.
#' * `terms`, a data frame of `term`, `frequency` (the share of winners that have it) and `chosen`
#'   (whether the selected model has it).
#' * `chosen`, the selected model's label; `times`; and `size`, the rows in a resample.
#'
#' `confint()` returns a matrix like that of [confint.lm()].
#' @references Berk, R., Brown, L., Buja, A., Zhang, K. and Zhao, L. (2013). Valid post-selection
#'   inference. *The Annals of Statistics*, 41(2), 802-837.
#'
#'   De Bin, R., Janitza, S., Sauerbrei, W. and Boulesteix, A.-L. (2016). Subsampling versus
#'   bootstrapping in resampling-based model selection for multivariable regression. *Biometrics*,
#'   272-280. \doi{10.1111/biom.12381}
#' @examples
#' set.seed(1)
#' stability <- selection_stability(stepwise(mpg ~ ., data = mtcars), times = 200)
#' stability
#' confint(stability)
#' plot(stability)
#' @export
selection_stability <- function(x, times = 1000, ..., scheme = "subsample", fraction = 0.5,
                                criterion = NULL, chosen = NULL) {
  check_dots_empty(...)
  check_number(times, 1, 1e6, whole = TRUE)
  scheme <- check_choice(scheme, c("subsample", "bootstrap"))
  check_number(fraction, 0.01, 0.99)
  if (!is.null(criterion)) criterion <- check_criterion(criterion)
  selection <- as_selection(if (!missing(x)) x, criterion)
  labels <- names(selection$set$models)
  chosen <- check_chosen_label(chosen %||% selection$winner, labels)
  rows <- NROW(model_response(selection$set, 1L))
  size <- if (scheme == "bootstrap") rows else subsample_size(rows, selection$rank, fraction)
  plan <- list(size = size, replace = scheme == "bootstrap")
  winners <- with_resamples(times, function(seeds) selection$run(plan, seeds))
  structure(
    c(
      selection$tally(winners, chosen),
      list(
        chosen = chosen, times = times, scheme = scheme, size = size, n = rows,
        selection = selection$words,
        estimates = naive_estimates(selection$set, chosen),
        family = selection$family(chosen)
      )
    ),
    class = "lmvet_stability"
  )
}

check_chosen_label <- function(chosen, labels) {
  if (rlang::is_string(chosen) && chosen %in% labels) return(chosen)
  abort_bad_input("{.arg chosen} must be the label of one model: {.or {.val {labels}}}.")
}

# Cutting the residual degrees of freedom, not the rows, leaves every model able to be fitted.
subsample_size <- function(rows, rank, fraction) {
  spare <- rows - rank
  if (spare < 4) {
    abort_bad_input(c(
      "{rows} row{?s} {?is/are} too few to resample a model of {rank} coefficient{?s}.",
      i = "The largest model needs at least 4 residual degrees of freedom."
    ))
  }
  rank + min(max(round(fraction * spare), 3), spare - 1)
}

# Calls `run` on batches of seeds, one seed per resample. The batches grow until they are long
# enough to keep the threads busy; their size has no bearing on the result.
with_resamples <- function(times, run) {
  halves <- matrix(floor(stats::runif(2 * times) * 2^26), nrow = 2L)
  seeds <- halves[1L, ] * 2^26 + halves[2L, ]
  cli::cli_progress_bar("Resampling", total = times)
  results <- list()
  done <- 0
  size <- thread_count()
  while (done < times) {
    started <- proc.time()[["elapsed"]]
    batch <- seeds[seq(done + 1, min(done + size, times))]
    results[[length(results) + 1L]] <- run(batch)
    done <- done + length(batch)
    if (proc.time()[["elapsed"]] - started < 0.15) size <- 4 * size
    cli::cli_progress_update(set = done)
  }
  do.call(c, results)
}
