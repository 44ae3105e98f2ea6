crop_data <- function(seed = 1, n = 40) {
  withr::local_seed(seed)
  data <- data.frame(
    rain = stats::runif(n, 1, 9), sun = stats::rnorm(n), clay = stats::rnorm(n),
    soil = factor(rep_len(c("loam", "sand", "chalk"), n)), w = stats::runif(n, 0.5, 2)
  )
  data$crop <- 20 + 1.5 * data$rain + data$sun + stats::rnorm(n)
  data
}

renumbered <- function(data) {
  `rownames<-`(data, NULL)
}

guard_fits <- function(..., scale = "same") {
  fits <- list(...)
  guard_comparable(fit_set(stats::setNames(fits, letters[seq_along(fits)])), scale)
}

# A covariance that is zero but for rounding is judged against its two variances.
in_own_units <- function(covariance) {
  errors <- sqrt(diag(covariance))
  list(log(errors), 2 + covariance / outer(errors, errors))
}

# Each method's whole answer, names and attributes included.
expect_same_as_lm <- function(fit, reference, tolerance = 1e-7, info = NULL) {
  methods <- list(
    coef = coef, vcov = function(x) in_own_units(vcov(x)), confint = confint,
    residuals = residuals, fitted = fitted,
    hatvalues = hatvalues, rstandard = rstandard, rstudent = rstudent, cooks = cooks.distance,
    logLik = logLik, AIC = AIC, BIC = BIC, nobs = nobs, anova = anova, deviance = deviance,
    df.residual = df.residual, sigma = sigma, weights = weights, extractAIC = extractAIC,
    model.matrix = model.matrix, predict = predict,
    summary = function(x) {
      parts <- unclass(summary(x))
      parts$cov.unscaled <- in_own_units(parts$cov.unscaled)
      parts[setdiff(names(parts), c("call", "terms"))]
    }
  )
  answers <- function(x) lapply(methods, function(method) suppressWarnings(method(x)))
  testthat::expect_equal(answers(fit), answers(reference), tolerance = tolerance, info = info)
}
