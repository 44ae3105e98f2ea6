partition_data <- function(n = 400) {
  withr::local_seed(9)
  data <- data.frame(
    x = rnorm(n, 10), z = runif(n), k = rpois(n, 2), w = rexp(n),
    g = sample(c("b", "c", "d"), n, replace = TRUE), flag = runif(n) > 0.3
  )
  data$g[n - 0:4] <- "a"
  data$y <- data$x + 3 * data$z^2 + (data$g == "c") + rnorm(n)
  data
}

# Consecutive pieces of the given sizes, and one more with the rest.
cut_rows <- function(data, sizes = c(0, 3, 1, 150, 0)) {
  sizes <- c(sizes, nrow(data) - sum(sizes))
  labels <- paste0("part", seq_along(sizes))
  split(data, factor(rep(labels, sizes), labels))
}

in_pieces <- function(data, ...) partitions(cut_rows(data, ...), identity)

numeric_columns <- function(comparison) {
  Filter(is.numeric, unclass(comparison)[names(comparison)])
}

# The scores of lm() fits, computed by stats alone.
expect_scores_of <- function(comparison, fits, tolerance = 1e-9) {
  each <- function(f) unname(vapply(fits, f, 0))
  loo <- function(fit) {
    w <- stats::weights(fit) %||% rep(1, nobs(fit))
    errors <- stats::weighted.residuals(fit) / (1 - stats::hatvalues(fit))
    sqrt(sum(errors^2) / sum(w))
  }
  testthat::expect_equal(comparison$n, each(stats::nobs))
  testthat::expect_equal(comparison$AIC, each(stats::AIC), tolerance = tolerance)
  testthat::expect_equal(comparison$rss, each(stats::deviance), tolerance = tolerance)
  testthat::expect_equal(comparison$loo_rmse, each(loo), tolerance = tolerance)
}

expect_like_lm <- function(formulas, data, parts = in_pieces(data)) {
  comparison <- compare_models(formulas, data = parts, diagnose = FALSE)
  expect_scores_of(comparison, lapply(formulas, stats::lm, data = data))
  invisible(comparison)
}
