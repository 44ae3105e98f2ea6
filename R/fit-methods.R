# A fit is an `lm` without the n-by-p QR decomposition, and R's own methods do the work. The common
# ones are handed the little of it that they read. For all others, `fit$qr` computes it.

#' @export
`$.lmvet_fit` <- function(x, name) {
  .subset2(x, name, exact = FALSE) %||% computed_component(x, name)
}

#' @export
`[[.lmvet_fit` <- function(x, i, ...) {
  NextMethod() %||% if (rlang::is_string(i)) computed_component(x, i)
}

computed_component <- function(fit, name) {
  switch(name, qr = full_qr(fit), effects = full_effects(fit))
}

# The kept columns, then the aliased ones, as `lm()` orders them.
pivot_order <- function(fit) {
  kept <- fit$lmvet$kept
  as.integer(c(kept, setdiff(seq_along(fit$coefficients), kept)))
}

# Scales the rows by the roots of the weights, and drops those of weight zero.
weighted_rows <- function(x, weights) {
  if (is.null(weights)) x else rows_of(x * sqrt(weights), which(weights > 0))
}

# The rank is already decided, so LINPACK is given the columns in order and no tolerance.
full_qr <- function(fit) {
  if (length(fit$coefficients) == 0L) return(NULL)
  pivot <- pivot_order(fit)
  design <- stats::model.matrix(fit)
  if (is.unsorted(pivot)) design[] <- design[, pivot]
  colnames(design) <- colnames(design)[pivot]
  parts <- qr(weighted_rows(design, fit$weights), tol = 0)
  structure(
    list(qr = parts$qr, qraux = parts$qraux, pivot = pivot, tol = fit$lmvet$tol, rank = fit$rank),
    class = "qr"
  )
}

full_effects <- function(fit) {
  decomposition <- fit$qr
  if (is.null(decomposition)) return(NULL)
  response <- as.double(fit$model[[1L]]) - (fit$offset %||% 0)
  effects <- qr.qty(decomposition, weighted_rows(response, fit$weights))
  names(effects) <- c(names(fit$coefficients)[fit$lmvet$kept], rep("", length(effects) - fit$rank))
  effects
}

# An `lm` whose decomposition is only the triangle R, for methods that never read Q.
triangle_lm <- function(fit) {
  columns <- length(fit$coefficients)
  triangle <- matrix(0, columns, columns)
  triangle[seq_len(fit$rank), seq_len(fit$rank)] <- fit$lmvet$r
  pivot <- pivot_order(fit)
  fit <- plain_lm(fit)
  fit$qr <- structure(
    list(qr = triangle, pivot = pivot, tol = fit$lmvet$tol, rank = fit$rank), class = "qr"
  )
  fit$effects <- fit$lmvet$effects
  fit
}

plain_lm <- function(fit) {
  `oldClass<-`(fit, "lm")
}

# `summary.lm()` counts the observations by the rows of the decomposition, so it is given a
# triangle that reports as many.
#' @export
dim.lmvet_triangle <- function(x) {
  c(attr(x, "rows"), ncol(unclass(x)))
}

#' @export
summary.lmvet_fit <- function(object, ...) {
  fit <- triangle_lm(object)
  fit$qr$qr <- structure(fit$qr$qr, rows = fit$df.residual + fit$rank, class = "lmvet_triangle")
  # `summary.lm()` copies the fitted values, which would make a string of every row number.
  fit$fitted.values <- unname(fit$fitted.values)
  summary(fit, ...)
}

#' @export
#' @importFrom stats vcov
vcov.lmvet_fit <- function(object, complete = TRUE, ...) {
  stats::vcov(summary(object, ...), complete = complete)
}

#' @export
#' @importFrom stats anova
anova.lmvet_fit <- function(object, ...) {
  with_bad_input(stats::anova(triangle_lm(object), ...), "Can't compute the analysis of variance.")
}

#' @export
#' @importFrom stats predict
predict.lmvet_fit <- function(object, newdata, ...) {
  if (missing(newdata)) {
    return(if (...length() == 0L) stats::fitted(object) else NextMethod())
  }
  if (is.null(newdata)) return(NextMethod())
  # Judging what an aliased fit can predict takes the aliased columns' part of R too.
  fit <- if (anyNA(object$coefficients)) with_full_qr(object) else triangle_lm(object)
  with_bad_input(
    stats::predict(fit, as_when_fitted(newdata, object), ...),
    "Can't predict from {.arg newdata}."
  )
}

# New data are read as the fit's were: labels lose stray spaces, and durations get its units.
as_when_fitted <- function(data, fit) {
  if (!is.list(data)) return(data)
  data <- without_integer64(data)
  fitted <- c(fit$model, fit$lmvet$raw)
  for (name in intersect(names(data), names(fitted))) {
    data[[name]] <- as_fitted_column(data[[name]], fitted[[name]], fit$xlevels[[name]], name)
  }
  data
}

as_fitted_column <- function(x, fitted, levels, name) {
  if (inherits(x, "difftime") && inherits(fitted, "difftime")) return(`units<-`(x, units(fitted)))
  is_text <- is.character(x) || is.factor(x)
  if (!is_text || is.null(levels) || all(unique(x) %in% c(levels, NA))) return(x)
  labels <- tidy_labels(as.character(x), name)
  replace(labels, !nzchar(labels), NA)
}

with_full_qr <- function(fit) {
  decomposition <- fit$qr
  fit <- plain_lm(fit)
  fit$qr <- decomposition
  fit
}

# A revised fit may have estimated a shift or the form of its weights as well.
#' @export
#' @importFrom stats logLik
logLik.lmvet_fit <- function(object, ...) {
  value <- stats::logLik(triangle_lm(object), ...)
  attr(value, "df") <- attr(value, "df") + (object$extra_parameters %||% 0)
  value
}

#' @export
#' @importFrom stats hatvalues
hatvalues.lmvet_fit <- function(model, infl = row_influence(model), ...) {
  infl$hat
}

#' @export
#' @importFrom stats rstandard
rstandard.lmvet_fit <- function(model, infl = row_influence(model), ...) {
  stats::rstandard(plain_lm(model), infl, ...)
}

#' @export
#' @importFrom stats rstudent
rstudent.lmvet_fit <- function(model, infl = row_influence(model), ...) {
  stats::rstudent(plain_lm(model), infl, ...)
}

#' @export
#' @importFrom stats cooks.distance
cooks.distance.lmvet_fit <- function(model, infl = row_influence(model), ...) {
  stats::cooks.distance(plain_lm(model), infl, ...)
}

# What `lm.influence(do.coef = FALSE)` returns, from the stored leverages.
row_influence <- function(fit) {
  weights <- fit$weights
  if (fit$rank == 0L || fit$df.residual < 2L) return(stats::lm.influence(fit, do.coef = FALSE))
  residuals <- if (is.null(weights)) fit$residuals else fit$residuals * sqrt(weights)
  hat <- fit$lmvet$leverages
  weightless <- which(stats::naresid(fit$na.action, weights) == 0)
  residuals[hat == 1] <- 0
  rss <- sum(residuals^2)
  own_share <- replace(residuals^2 / (1 - hat), hat == 1, 0)
  padded <- function(values, filler) {
    values <- stats::naresid(fit$na.action, `names<-`(values, names(residuals)))
    if (inherits(fit$na.action, "exclude")) values[fit$na.action] <- filler
    if (length(weightless)) values[-weightless] else values
  }
  list(
    hat = padded(hat, 0),
    sigma = padded(sqrt(pmax(rss - own_share, 0) / (fit$df.residual - 1)),
                   sqrt(rss / fit$df.residual)),
    wt.res = padded(residuals, NA)
  )
}
