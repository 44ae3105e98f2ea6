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
#' By default each resample is a subsample without replacement.
#'
#' @section Intervals that allow for the selection:
#' These are the simultaneous intervals of Berk and others (2013).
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
#'   all others that won a resample, the most frequent first.
#' * `terms`, a data frame of `term`, `frequency` (the share of winners that have it) and `chosen`
#'   (whether the selected model has it).
#' * `chosen`, the selected model's label; `times`; and `size`, the rows in a resample.
#'
#' `confint()` returns a matrix like that of [confint.lm()].
#' @references Berk, R., Brown, L., Buja, A., Zhang, K. and Zhao, L. (2013). Valid post-selection
#'   inference. *The Annals of Statistics*, 41(2), 802-837.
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
  selection <- as_selection(x, if (!is.null(criterion)) check_criterion(criterion))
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
        selection = selection$words, searched = selection$searched,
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
