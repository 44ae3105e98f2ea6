#' Turn each flagged pattern into a few focused revisions
#'
#' For each pattern that [residual_patterns()] flags, proposes a few changes to the model, refits
#' them on the same rows and checks their residuals again. With no flag there is no suggestion. It
#' advises: the choice, and the reason for it, are yours.
#'
#' @details
#' | Pattern | What is tried |
#' |---|---|
#' | `curvature` | the predictor's next power, log, spline or raw form; a new response scale |
#' | `interaction` | the product; a curve in either predictor; a new response scale |
#' | `funnel` | a new response scale; weights by a predictor, a group or the fitted values |
#' | `nonnormal` | a new response scale |
#' | `outliers`, `influence` | no refit: the rows, the questions to ask, and a sensitivity check |
#' | `serial` | no refit: a pointer to models that allow for it |
#'
#' The response scales are the log (also with logged predictors), the square root and the
#' reciprocal; none is tried when there is an offset. Their AIC is on the original scale, through
#' the Jacobian. A shift, as in `log(x + 2)`, and the parameters of weights are estimated from the
#' data, and each counts as a parameter: in `delta_AIC`, in `AIC()` of the fit and in
#' [compare_models()]. A fit made by running `call` does not know of them.
#'
#' A proposal is shown only if it lowers AIC. Those that resolve the pattern come first, then those
#' that leave the fewest flags, then those with the lowest BIC after a small handicap, of at most 6,
#' for being harder to explain. The most direct remedy (a curve, the product or weights) is also
#' shown if it works.
#'
#' One row *drives* a revision when leaving it out takes more than 4
#' off the gain in AIC and leaves less than a third of it, or less than 2.
#'
#' A revision is chosen by looking at the data, so its p-values and intervals are optimistic.
#' "Resolved" means that the recheck no longer flags the pattern; in few rows, a faint one may stay.
#'
#' @section How often it works:
#' In ten simulated scenarios (a missing square, log or interaction, or a multiplicative error),
#' with 200 samples of 100 rows each, the first suggestion resolved the fault in 97 to 100% of
#' samples. The script is `system.file("bench", "revisions.R", package = "lmvet")`.
#'
#' @param x A comparison from [compare_models()], or one fit (`lm` or [fit_ols()]).
#' @param models A character vector of the candidates to revise. By default, the one with the lowest
#'   AIC and the sweet spot.
#' @param ... Further arguments of [residual_patterns()] that set its floors.
#' @param data A data frame: the data that the models were fitted to. It is needed only when they
#'   cannot be found from the fit.
#' @param alpha A number: the chance that a correct model gets any flag. By default that of the
#'   comparison, or 0.05.
#' @param order_by A column's name: the order in which to look for runs, as in
#'   [residual_patterns()].
#' @param most A whole number: the most proposals for each flag.
#'
#' @return A data frame of class `lmvet_revisions`, with the best revision of each model first:
#'
#' | Column | Meaning |
#' |---|---|
#' | `model`, `pattern`, `variable`, `finding` | the model, and the flag that is answered |
#' | `revision` | a label; a revision that is the best answer to two flags appears for both |
#' | `call` | text that runs: it fits the revision, or looks closer at what is to be investigated |
#' | `delta_AIC` | revised minus original; `NA` with no refit |
#' | `outcome` | `"resolved"`, `"persists"`, `"new_pattern"` or `"investigate"` |
#' | `fit` | a list of [fit_ols()] fits, with `NULL` where there is no refit |
#' | `rows` | a list of the names of the rows concerned |
#' | `driving_row` | the row that drives the gain, or `NA` |
#' | `note` | what was changed and what the recheck found, in words |
#'
#' [compare_models()] accepts the result, or any element of `fit`, beside fits or the comparison
#' that was revised. It needs `scale = "original"` when a revision transforms the response.
#'
#' @seealso [autoplot.lmvet_revisions()], [deletion_sensitivity()]
#' @examples
#' plane <- lm(Volume ~ Girth + Height, data = trees)
#' revisions <- suggest_revisions(plane)
#' revisions
#' compare_models(plane, revisions, scale = "original")
#' @export
suggest_revisions <- function(x, models = NULL, ..., data = NULL, alpha = NULL, order_by = NULL,
                              most = 3L) {
  check_models_given(x, "`suggest_revisions()`")
  check_number(most, lower = 1, whole = TRUE)
  given <- list(
    expr = if (!is.null(data)) substitute(data), data = data,
    x = substitute(x), holds_models = !inherits(x, "lm")
  )
  set <- as_model_set(x, data, label = fit_label(substitute(x)))
  chosen <- if (is.null(models)) leading_models(x, set) else match_models(models, names(set$models))
  set <- Reduce(with_literal_constants, chosen, set)
  alpha <- alpha %||% attr(comparison_state(x)$patterns, "lmvet")$alpha %||% 0.05
  settings <- list(alpha = check_number(alpha, 0, 1), ...)
  if (!is.null(substitute(order_by))) {
    settings$order_by <- order_label(rlang::enquo(order_by))
    set <- with_order_key(set, chosen, rlang::enquo(order_by), data)
  }
  patterns <- diagnose_with(select_models(set, chosen), settings)
  flags <- flags_by_model(patterns)

  revised <- lapply(unname(which(lengths(flags) > 0L)), function(k) {
    revise_model(revision_base(set, chosen[k], given), flags[[k]], most, settings)
  })
  sets <- lapply(revised, `[[`, "set")
  structure(
    revision_table(unlist(lapply(revised, `[[`, "lines"), recursive = FALSE)),
    class = c("lmvet_revisions", "data.frame"),
    lmvet = list(
      format = 1L, set = if (length(sets)) combine_sets(sets), settings = settings,
      clear = names(flags)[lengths(flags) == 0L], n = NROW(model_response(set, 1L)),
      unchecked = setdiff(names(flags), patterns$model[patterns$checked])
    )
  )
}

check_models_given <- function(x, what) {
  if (missing(x) || !is.object(x) || inherits(x, c("formula", "lmvet_patterns"))) {
    abort_argument(if (!missing(x)) x, "x", "one fitted model or a result of compare_models()")
  }
  refuse_partitioned(x, what)
}

diagnose_with <- function(set, settings) {
  rlang::inject(diagnose_models(set, !!!settings))
}

# Kept among the data columns, the key serves every revision and plot without the data.
with_order_key <- function(set, models, order_by, data) {
  name <- order_label(order_by)
  for (i in models) {
    if (name %in% names(set$models[[i]]$raw)) next
    key <- order_key(i, set, order_by, data, NULL)
    set <- add_raw_data(set, i, stats::setNames(list(key), name))
  }
  set
}

leading_models <- function(x, set) {
  if (length(set$models) == 1L) return(1L)
  table <- ranking_table(x, set)
  lowest <- c(which.min(table$delta_AIC), 1L)[1L]
  unique(c(lowest, which(table$sweet_spot)))
}

revision_table <- function(lines) {
  column <- function(name, type = "") vapply(lines, `[[`, type, name)
  table <- data.frame(
    model = column("model"), pattern = column("pattern"), variable = column("variable"),
    finding = column("finding"), revision = column("revision"), call = column("call"),
    delta_AIC = column("delta_AIC", 0), outcome = column("outcome")
  )
  fits <- lapply(lines, `[[`, "fit")
  names(fits) <- replace(table$revision, is.na(table$revision), "")
  # Assigning a column to a data frame would drop the names of `fits`.
  columns <- c(table, list(
    fit = fits, rows = lapply(lines, `[[`, "rows"), driving_row = column("driving_row"),
    note = column("note")
  ))
  structure(columns, class = "data.frame", row.names = .set_row_names(length(lines)))
}
