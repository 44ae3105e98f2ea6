# What people try on the result of a search, from their habits with `step()`.

#' @rdname stepwise
#' @param object A result of `stepwise()`.
#' @export
coef.lmvet_stepwise <- function(object, ...) {
  stats::coef(get_model(object))
}

#' @export
predict.lmvet_stepwise <- function(object, ...) {
  stats::predict(get_model(object), ...)
}

#' @export
residuals.lmvet_stepwise <- function(object, ...) {
  stats::residuals(get_model(object), ...)
}

#' @export
fitted.lmvet_stepwise <- function(object, ...) {
  stats::fitted(get_model(object), ...)
}

#' @export
logLik.lmvet_stepwise <- function(object, ...) {
  stats::logLik(get_model(object), ...)
}

# The summary of the end model would be a table of naive p-values.
#' @export
summary.lmvet_stepwise <- function(object, ...) {
  object
}

#' @export
tidy.lmvet_stepwise <- function(x, ...) {
  x$path
}

#' @export
autoplot.lmvet_stepwise <- function(object, ...) {
  autoplot(get_model(object), ...)
}

#' @export
plot.lmvet_stepwise <- function(x, ...) {
  draw_plot(x, ...)
}

#' @export
confint.lmvet_stepwise <- function(object, ...) {
  abort_bad_input(c(
    "The usual intervals are too narrow for a model that was picked by looking at the data.",
    i = "{.code confint(selection_stability(x))} gives intervals that allow for the choice.",
    i = "For the usual ones, take the model out with {.fn get_model}."
  ))
}

#' @export
confint.lmvet_comparison <- function(object, ...) {
  confint.lmvet_stepwise(object)
}
