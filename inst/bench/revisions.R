# How often the first suggestion resolves a planted fault, and how often a correct comparison is
# said to hang on one row.
#
#   Rscript inst/bench/revisions.R [samples, 200 by default] [a pattern to pick scenarios]
#
# `flagged` is the share of samples in which the model got any flag. `resolved` is the share of all
# samples whose first suggestion was refitted and resolved its pattern. `closer` also asks that the
# revision be nearer the true mean than the original, which does not rely on the detectors.

library(lmvet)

arguments <- commandArgs(trailingOnly = TRUE)
samples <- as.integer(c(arguments, 200)[1L])
pick <- c(arguments[-1L], "")[1L]

# Each gives the predictors, the true `centre` of the response and `y`.
with_error <- function(centre, ..., multiplies = 0) {
  error <- rnorm(length(centre))
  data.frame(..., centre, y = if (multiplies) centre * exp(multiplies * error) else centre + error)
}

scenarios <- list(
  square = function(x = runif(n, 0, 10), z = rnorm(n)) with_error(x + 0.2 * x^2 + z, x, z),
  square_about_zero = function(x = rnorm(n), z = rnorm(n)) with_error(x + x^2 + z, x, z),
  log = function(x = runif(n, 1, 50), z = rnorm(n)) with_error(4 * log(x) + z, x, z),
  log_skewed = function(x = rlnorm(n), z = rnorm(n)) with_error(10 + 3 * log(x) + z, x, z),
  log_shifted = function(x = runif(n, -5, 40), z = rnorm(n)) with_error(4 * log(x + 6) + z, x, z),
  interaction = function(x = rnorm(n), z = rnorm(n)) with_error(10 + x + z + x * z, x, z),
  interaction_group = function(x = runif(n, 0, 4), z = gl(2L, 1L, n)) {
    with_error(5 + x + 2 * x * (z == 2L), x, z)
  },
  multiplicative = function(x = runif(n, 0, 3), z = runif(n)) {
    with_error(exp(1 + x + z), x, z, multiplies = 0.3)
  },
  multiplicative_power = function(x = runif(n, 1, 10), z = runif(n, 1, 3)) {
    with_error(x^1.5 * z, x, z, multiplies = 0.2)
  },
  multiplicative_linear = function(x = runif(n, 1, 20), z = runif(n)) {
    with_error(2 + 3 * x + 2 * z, x, z, multiplies = 0.25)
  }
)

# Fitted values on the scale of y.
fitted_centre <- function(fit, y) {
  response <- model.frame(fit)[[1L]]
  if (isTRUE(all.equal(response, y))) fitted(fit) else approx(response, y, fitted(fit), rule = 2L)$y
}

first_suggestion <- function(scenario) {
  d <- scenario()
  fit <- lm(y ~ x + z, d)
  revisions <- suggest_revisions(fit)
  resolved <- identical(revisions$outcome[1L], "resolved")
  miss <- function(fit) mean(abs(fitted_centre(fit, d$y) - d$centre))
  c(flagged = nrow(revisions) > 0L, resolved = resolved,
    closer = resolved && miss(revisions$fit[[1L]]) < miss(fit))
}

said_fragile <- function(n) {
  d <- data.frame(x = rnorm(n), z = rnorm(n), u = rnorm(n))
  d$y <- d$x + 1.5 / sqrt(n) * (d$z + d$u) + rnorm(n)
  cmp <- compare_models(list(y ~ x, y ~ x + z, y ~ x + u, y ~ x + z + u), data = d)
  c(some_row_tips_it = any(deletion_sensitivity(cmp)$changes_best),
    said = !is.null(attr(cmp, "lmvet")$extra$fragile))
}

shares <- function(cases, trial) {
  t(sapply(cases, function(case) {
    set.seed(1L)
    rowMeans(replicate(samples, trial(case)))
  }))
}

n <- 100L
picked <- scenarios[grepl(pick, names(scenarios))]
if (length(picked)) print(shares(picked, first_suggestion), digits = 3L)
if (grepl(pick, "fragile")) print(shares(c(n20 = 20L, n50 = 50L, n200 = 200L), said_fragile))
