# Seeded data with no fault in `y`, and shorthands for reading the checks.
plain_data <- function(seed, n = 80) {
  withr::local_seed(seed)
  data <- data.frame(
    x = runif(n, -2, 2), z = rnorm(n), g = factor(sample(rep_len(c("a", "b", "c"), n))),
    w = runif(n, 0.5, 2), e = rnorm(n)
  )
  data$y <- 1 + data$x + data$z + data$e
  data
}

flags_of <- function(fit, ...) {
  checks <- residual_patterns(fit, ...)
  checks$pattern[checks$flagged]
}

check_of <- function(fit, pattern, ...) {
  checks <- residual_patterns(fit, ...)
  lapply(as.list(checks[checks$pattern == pattern, ]), `[[`, 1L)
}

autoregressive <- function(shocks, phi) {
  as.numeric(stats::filter(shocks, phi, "recursive"))
}

# One response for each pattern, to be fitted by `y ~ x + z + g`.
faulty_responses <- function(data) {
  rows <- seq_len(nrow(data))
  mean <- data$x + data$z
  list(
    curvature = mean + sin(2 * data$x) * 2 + data$e,
    interaction = mean + data$x * (data$g == "b") * 2 + data$e,
    funnel = mean + exp(0.7 * data$x) * data$e,
    serial = mean + autoregressive(data$e, 0.7),
    outliers = mean + data$e + 14 * (rows == 9),
    nonnormal = mean + stats::qexp(stats::pnorm(data$e))
  )
}
