#' Plot residuals and criteria
#'
#' `autoplot()` returns one ggplot, which takes `+ theme()`, `+ labs()` and [ggplot2::ggsave()].
#' `plot()` draws it.
#'
#' @section Residuals of several models:
#' Each model has a panel of residuals against fitted values, on a shared scale, headed by its
#' name, its distance from the lowest AIC and what [residual_patterns()] found. A clean model is
#' all grey. Beneath a flagged model it is shown in detail, on the axis where the pattern shows:
#'
#' | Finding | Axis | Drawn in |
#' |---|---|---|
#' | Curve | the predictor, or fitted values | a smooth curve |
#' | Interaction | one of the two predictors | the trend in two groups of the other |
#' | Funnel | the predictor, or fitted values | two standard deviations either side, dashed |
#' | Runs | row order | the longest run, or local means when the rows are many |
#' | Outliers, influence | leverage | triangles; up to four of them carry their row names |
#' | Non-normality | normal quantiles (a Q-Q plot) | the bend away from the straight line |
#'
#' The residuals are always the model's own. A finding that the checks see only after allowing for
#' a stronger one can therefore look faint.
#'
#' When the models do not all fit, the lowest AIC and the sweet spot are shown first, then the
#' others by AIC, and the caption says so.
#'
#' @section Residuals of one model:
#' A [fit_ols()] fit, the [residual_patterns()] of one model, or one model picked with `models`
#' gets the full set: residuals against fitted values, each predictor, row order, normal quantiles
#' and leverage.
#'
#' @section Criteria:
#' `type = "criteria"` plots R-squared, adjusted R-squared, leave-one-out error, AIC and BIC
#' against the number of coefficients, with the sweet spot ringed. R-squared climbs with every
#' added term; the others flatten or turn back.
#'
#' @section Scales and large data:
#' Residuals are in the units of the response. With weights, each is multiplied by the square root
#' of its weight, the weights being scaled to a geometric mean of 1. When the responses are on
#' different scales, each model's residuals are divided by their standard deviation.
#'
#' Above 2,000 rows, a panel draws one row from each occupied cell of a fine grid, darker where the
#' cell holds more. Isolated, extreme and flagged rows are always drawn, and shapes are fitted to
#' all the rows.
#'
#' @param object,x A comparison from [compare_models()], a result of [residual_patterns()], or a
#'   fit from [fit_ols()].
#' @param type A string: `"residuals"` or `"criteria"`.
#' @param which For a fit, numbers from 1 to 6: draws those panels of [stats::plot.lm()] instead.
#' @param ... For `plot()`, arguments of `autoplot()`. For `autoplot()`, must be empty.
#' @param models A character vector of model names, or a numeric vector of their positions: the
#'   models to show. `NULL` for all.
#' @param max_rows,max_columns Whole numbers: the most rows and columns of residual panels. The
#'   defaults suit a figure of 6 by 4 inches; at 12 by 8 there is room for 4 and 6.
#'
#' @return A ggplot with alt text (see [ggplot2::get_alt_text()]); `plot()` returns it invisibly.
#'   Its `data` has a row per point, with `panel`, `model`, `x`, `y` and `flagged`; residual
#'   figures add `axis`, `row` (the row's name) and `count` (the rows in its cell of the grid).
#'
#' @examples
#' cmp <- compare_models(
#'   list(line = yield ~ temp, quadratic = yield ~ poly(temp, 2), cubic = yield ~ poly(temp, 3)),
#'   data = reaction
#' )
#' autoplot(cmp)
#' autoplot(cmp, type = "criteria")
#' plot(residual_patterns(lm(mpg ~ hp, data = mtcars)))
#' @name autoplot.lmvet
NULL

#' @rdname autoplot.lmvet
#' @export
autoplot.lmvet_comparison <- function(object, type = "residuals", ..., models = NULL,
                                      max_rows = 2, max_columns = 4) {
  check_dots_empty(...)
  type <- check_choice(type, c("residuals", "criteria"))
  room <- panel_room(max_rows, max_columns)
  state <- comparison_state(object)
  shown <- match(pick_models(object[["model"]], models, state$table$model), state$table$model)
  if (type == "criteria") return(comparison_criteria(state, shown))
  words <- list(notes = state$extra$sample_note)
  if (length(models) == 1L) return(one_model_panels(state$set, shown, state$patterns, room, words))
  comparison_residuals(state, shown, room, words)
}

#' @rdname autoplot.lmvet
#' @export
autoplot.lmvet_patterns <- function(object, ..., models = NULL, max_rows = 2, max_columns = 4) {
  check_dots_empty(...)
  room <- panel_room(max_rows, max_columns)
  set <- attr(object, "lmvet", exact = TRUE)$set
  needed <- c("pattern", "variable", "effect", "flagged", "headline", "checked", "positions")
  if (is.null(set) || !all(needed %in% names(object)) || anyNA(object$flagged)) {
    abort_bad_input(c(
      "Can't plot a table of patterns whose columns were dropped or changed.",
      i = "Plot the result of {.fn residual_patterns} as it was returned."
    ))
  }
  shown <- match(pick_models(object[["model"]], models, names(set$models)), names(set$models))
  words <- list(notes = attr(object, "lmvet")$sample_note)
  if (length(shown) == 1L) return(one_model_panels(set, shown, object, room, words))
  residual_panels(select_models(set, shown), object, room = room, words = words)
}

#' @rdname autoplot.lmvet
#' @export
autoplot.lmvet_fit <- function(object, ..., max_rows = 2, max_columns = 4) {
  check_dots_empty(...)
  set <- as_model_set(object)
  one_model_panels(set, 1L, diagnose_models(set), panel_room(max_rows, max_columns))
}

#' @rdname autoplot.lmvet
#' @export
plot.lmvet_comparison <- function(x, ...) draw_plot(x, ...)

#' @rdname autoplot.lmvet
#' @export
plot.lmvet_patterns <- function(x, ...) draw_plot(x, ...)

#' @rdname autoplot.lmvet
#' @export
plot.lmvet_fit <- function(x, which, ...) {
  if (missing(which)) draw_plot(x, ...) else NextMethod()
}

panel_room <- function(max_rows, max_columns) {
  c(check_number(max_rows, 1, 10, whole = TRUE), check_number(max_columns, 1, 10, whole = TRUE))
}

# The labels that `models` asks for, among those `present` in a table that may have been edited.
pick_models <- function(present, models, known) {
  present <- unique(as.character(present))
  if (length(present) == 0L || !all(present %in% known)) {
    abort_bad_input(c(
      "There is nothing to plot: the table has no rows, or its {.field model} column was changed.",
      i = "Plot the result as it was returned, and choose with {.arg models}."
    ))
  }
  if (is.null(models)) return(present)
  choices <- if (is.numeric(models)) seq_along(present) else present
  picked <- if (is.atomic(models)) match(models, choices)
  if (length(picked) == 0L || anyNA(picked)) {
    abort_bad_input(c(
      "{.arg models} must hold names or positions of models in the table.",
      i = "The models are {.val {present}}."
    ))
  }
  present[unique(picked)]
}

comparison_residuals <- function(state, shown, room, words) {
  table <- state$table
  deltas <- merge_ties(table$delta_AIC[shown], criterion_noise(table), 0)
  priority <- order(!deltas %in% 0, !table$sweet_spot[shown] %in% TRUE, deltas)
  leading <- utils::head(priority, prod(room))
  text <- replace(rep(NA, length(shown)), leading, format_distinct(deltas[leading], 1L))
  words$subtitle <- ranking_words(table, length(shown))
  residual_panels(
    select_models(state$set, shown), state$patterns, deltas = replace(text, is.na(deltas), NA),
    priority = priority, room = room, words = words
  )
}

comparison_criteria <- function(state, shown) {
  table <- state$table[shown, ]
  flagged <- table$model %in% state$patterns$model[state$patterns$flagged]
  sweet <- which(table$sweet_spot)
  title <- paste0(
    "Sweet spot: ", shorten(table$model[sweet], 28L),
    if (any(flagged[sweet])) ", but a pattern remains"
  )
  words <- list(
    title = if (length(sweet)) title else "Fit against model size",
    subtitle = if (!all(is.na(table$r_squared))) {
      "R\u00b2 rises with any added term. The other criteria charge for size."
    },
    notes = if (length(shown) < nrow(state$table)) ranking_words(state$table, length(shown))
  )
  criteria_panels(table, flagged, state$scores$exact[shown] > 0, words)
}

# The ranking is that of the whole comparison, also when only part of it is plotted.
ranking_words <- function(table, plotted) {
  if (nrow(table) == 1L) return(NULL)
  labels <- shorten(table$model, 26L)
  lowest <- labels[which(table$delta_AIC <= criterion_noise(table))]
  sweet <- labels[table$sweet_spot %in% TRUE]
  among <- if (plotted < nrow(table)) paste(" of all", format_count(nrow(table))) else ""
  if (length(sweet) && identical(lowest, sweet)) {
    return(paste0("Lowest AIC", among, ", and the sweet spot: ", sweet, "."))
  }
  paste(c(
    if (length(lowest)) paste0("Lowest AIC", among, ": ", list_words(lowest, 2L), "."),
    if (length(sweet)) paste0("Sweet spot: ", sweet, ".")
  ), collapse = " ")
}
