# Simulated models with a known diagnosis, for error-rates.R. The file evaluates to a named list.
#
# Curves and products are sized so that a test told the variable and the shape has about 98% power
# at the 0.5% level. Faults named "gross" are blatant, and test that side effects are not flagged.

# `signal`, scaled to that power for errors of variance 1 / weights.
planted <- function(signal, ..., weights = 1) {
  design <- stats::model.matrix(~ ., data.frame(...)) * sqrt(weights)
  left <- stats::lm.fit(design, signal * sqrt(weights))$residuals
  signal * (qt(0.9975, nrow(design) - ncol(design) - 1) + qnorm(0.98)) / sqrt(sum(left^2))
}

spike <- function(n, rows) as.numeric(seq_len(n) %in% rows)

list(
  clean_n12 = clean(function(n = 12) {
    x <- rnorm(n)
    y <- x + rnorm(n)
    fit_lm(y ~ x)
  }),
  clean_mean_only = clean(function(n = 50) {
    y <- rnorm(n, 10)
    fit_lm(y ~ 1)
  }),
  clean_pairs = clean(function(n = 60) {
    subject <- factor(rep(seq_len(n / 2), each = 2))
    treated <- rep(0:1, n / 2)
    y <- rnorm(n / 2, sd = 2)[subject] + treated + rnorm(n)
    fit_lm(y ~ subject + treated)
  }),
  clean_small_groups = clean(function(n = 80) {
    g <- rgroup(n, 20)
    y <- rnorm(20)[g] + rnorm(n)
    fit_lm(y ~ g)
  }),
  clean_factorial = clean(function(n = 48) {
    a <- gl(2, 24)
    b <- gl(3, 8, n)
    dose <- rep(c(1, 2, 4, 8), 12)
    y <- as.integer(a) * as.integer(b) + dose / 4 + rnorm(n)
    fit_lm(y ~ a * b + dose)
  }),
  clean_wide = clean(function(n = 50) {
    x <- matrix(rnorm(n * 20), n)
    y <- x[, 1] + rnorm(n)
    lm(y ~ ., data.frame(x, y))
  }),
  clean_wild_weights = clean(function(n = 60) {
    x1 <- rnorm(n)
    x2 <- rexp(n)
    w <- rlnorm(n, sdlog = 2)
    y <- x1 + x2 + rnorm(n) / sqrt(w)
    fit_lm(y ~ x1 + x2, weights = w)
  }),
  clean_spline = clean(function(n = 150) {
    x <- runif(n, 0, 10)
    z <- rbinom(n, 1, 0.3)
    y <- drop(splines::ns(x, 4) %*% c(3, -2, 4, 1)) + z + rnorm(n)
    fit_lm(y ~ splines::ns(x, 4) + z)
  }),
  clean_sorted_by_response = clean(function(n = 80) {
    x <- rnorm(n)
    y <- x + rnorm(n)
    x <- x[order(y)]
    y <- sort(y)
    fit_lm(y ~ x)
  }),
  clean_remote_clump = clean(function(n = 50) {
    x <- c(rnorm(n - 4), rnorm(4, 8, 0.3))
    y <- x + rnorm(n)
    fit_lm(y ~ x)
  }),
  clean_n500 = clean(function(n = 500) {
    x1 <- rt(n, 3)
    x2 <- rpois(n, 2)
    g <- rgroup(n, 6)
    y <- x1 + x2 + as.integer(g) + rnorm(n)
    fit_lm(y ~ x1 + x2 + g)
  }),

  slight_product = negligible(function(n = 40000) {
    x1 <- rnorm(n)
    x2 <- rnorm(n)
    y <- x1 + x2 + 0.05 * x1 * x2 + rnorm(n)
    fit_lm(y ~ x1 + x2)
  }),
  slight_runs = negligible(function(n = 40000) {
    x <- rnorm(n)
    y <- x + rautoreg(n, 0.05)
    fit_lm(y ~ x)
  }),
  slight_skew = negligible(function(n = 40000) {
    x <- rnorm(n)
    y <- x + rgamma(n, 100) / 10
    fit_lm(y ~ x)
  }),
  slight_group_spread = negligible(function(n = 40000) {
    g <- rgroup(n, 4)
    y <- as.integer(g) + (1 + 0.1 * (g == "a")) * rnorm(n)
    fit_lm(y ~ g)
  }),

  exponential = faulty("curvature", function(n = 35) {
    x <- runif(n, 0, 3)
    y <- planted(exp(x), x) + rnorm(n)
    fit_lm(y ~ x)
  }),
  saturation = faulty("curvature", function(n = 60) {
    x <- rexp(n)
    g <- rgroup(n, 2)
    y <- planted(x / (0.5 + x), x, g) + (g == "a") + rnorm(n)
    fit_lm(y ~ x + g)
  }),
  dose_levels = faulty("curvature", function(n = 30) {
    dose <- rep(c(0, 1, 2, 4, 8), each = n / 5)
    y <- planted(sqrt(dose), dose) + rnorm(n)
    fit_lm(y ~ dose)
  }),
  bump = faulty("curvature", function(n = 120) {
    x <- runif(n, -3, 3)
    y <- x + planted(dnorm(x, 0.8, 0.6), x) + rnorm(n)
    fit_lm(y ~ x)
  }),
  wave = faulty("curvature", function(n = 150) {
    x <- runif(n, 0, 4 * pi)
    y <- x + planted(sin(x), x) + rnorm(n)
    fit_lm(y ~ x)
  }),
  beyond_square = faulty("curvature", function(n = 90) {
    x <- runif(n, -2, 2)
    z <- rnorm(n)
    y <- x^2 + z + planted(x^3, x, x^2, z) + rnorm(n)
    fit_lm(y ~ poly(x, 2) + z)
  }),
  weighted_curve = faulty("curvature", function(n = 70) {
    x <- runif(n, 1, 6)
    y <- x + planted(x^2, x, weights = 1 / x) + sqrt(x) * rnorm(n)
    fit_lm(y ~ x, weights = 1 / x)
  }),
  gross_reciprocal = faulty("curvature", function(n = 80) {
    x <- sort(runif(n, 0.5, 8))
    y <- 60 / x + rnorm(n)
    fit_lm(y ~ x)
  }),
  gross_two_curves = faulty("curvature", function(n = 300) {
    x1 <- rnorm(n)
    x2 <- rcorrelated(x1, 0.5)
    x3 <- runif(n)
    y <- x1^2 + 2 * abs(x2) + x3 + rnorm(n)
    fit_lm(y ~ x1 + x2 + x3)
  }),
  product_of_factors = faulty("interaction", function(n = 72) {
    a <- gl(3, 24)
    b <- gl(2, 12, n)
    y <- as.integer(a) + as.integer(b) + planted(a == 3 & b == 2, a, b) + rnorm(n)
    fit_lm(y ~ a + b)
  }),
  product_correlated = faulty("interaction", function(n = 150) {
    x1 <- runif(n)
    x2 <- rcorrelated(as.numeric(scale(x1)), 0.3)
    x3 <- rnorm(n)
    y <- 2 * x1 - x2 + x3 + planted(x1 * x2, x1, x2, x3) + rnorm(n)
    fit_lm(y ~ x1 + x2 + x3)
  }),
  gross_slopes_sorted = faulty("interaction", function(n = 90) {
    g <- gl(3, n / 3)
    x <- rep(seq(0, 10, length.out = n / 3), 3)
    y <- c(0.5, 1.5, 3)[g] * x + rnorm(n)
    fit_lm(y ~ x + g)
  }),

  spread_shrinks = faulty("funnel", function(n = 70) {
    x <- rnorm(n)
    y <- x + exp(-0.48 * x) * rnorm(n)
    fit_lm(y ~ x)
  }),
  spread_two_groups = faulty("funnel", function(n = 60) {
    g <- rgroup(n, 2)
    x <- runif(n)
    y <- x + (g == "b") + c(1, 2.6)[g] * rnorm(n)
    fit_lm(y ~ x + g)
  }),
  spread_bow_tie = faulty("funnel", function(n = 150) {
    x <- runif(n, -1, 1)
    y <- x + (1 + 2 * abs(x)) * rnorm(n)
    fit_lm(y ~ x)
  }),
  gross_proportional = faulty("funnel", function(n = 1000) {
    x1 <- runif(n, 1, 10)
    x2 <- rexp(n)
    y <- (x1 + 2 * x2) * (1 + 0.2 * rnorm(n))
    fit_lm(y ~ x1 + x2)
  }),

  moving_average = faulty("serial", function(n = 120) {
    x <- rnorm(n)
    shocks <- rnorm(n + 1)
    y <- x + shocks[-1] + 0.55 * shocks[-(n + 1)]
    fit_lm(y ~ x)
  }),
  short_series = faulty("serial", function(n = 45) {
    x <- rautoreg(n, 0.5)
    y <- x + rautoreg(n, 0.75)
    fit_lm(y ~ x)
  }),
  gross_random_walk = faulty("serial", function(n = 200) {
    time <- seq_len(n)
    x <- rnorm(n)
    y <- 0.05 * time + x + cumsum(rnorm(n))
    fit_lm(y ~ time + x)
  }),

  stray_in_groups = faulty("outliers", allowed = "influence", function(n = 48) {
    g <- rgroup(n, 4)
    y <- as.integer(g) + 6.5 * spike(n, 7) + rnorm(n)
    fit_lm(y ~ g)
  }),
  three_strays = faulty("outliers", allowed = "influence", function(n = 100) {
    x1 <- rnorm(n)
    x2 <- runif(n)
    y <- x1 + x2 + 6 * (spike(n, c(9, 40)) - spike(n, 77)) + rnorm(n)
    fit_lm(y ~ x1 + x2)
  }),
  remote_pair = faulty("outliers|influence", function(n = 40) {
    x <- runif(n, 0, 10) * (1 - spike(n, c(3, 30))) + 18 * spike(n, c(3, 30))
    y <- x - 9 * spike(n, c(3, 30)) + rnorm(n)
    fit_lm(y ~ x)
  }),
  gross_mistyped_predictor = faulty("outliers|influence", function(n = 70) {
    x1 <- rnorm(n, 10)
    x2 <- rnorm(n)
    y <- 2 * x1 + x2 + rnorm(n)
    x1[20] <- 10 * x1[20]
    fit_lm(y ~ x1 + x2)
  }),
  gross_error_n20000 = faulty("outliers", allowed = "influence", rep_share = 0.1,
                              function(n = 20000) {
    x <- rnorm(n)
    y <- x + 12 * spike(n, 555) + rnorm(n)
    fit_lm(y ~ x)
  }),

  left_skew = faulty("nonnormal", function(n = 60) {
    x <- runif(n)
    y <- 3 * x - rexp(n)
    fit_lm(y ~ x)
  }),
  two_modes = faulty("nonnormal", function(n = 120) {
    x <- rnorm(n)
    y <- x + 4.2 * rbinom(n, 1, 0.5) + rnorm(n)
    fit_lm(y ~ x)
  }),
  gross_lognormal = faulty("nonnormal", rep_share = 0.25, function(n = 6000) {
    x1 <- rnorm(n)
    x2 <- runif(n)
    y <- x1 + x2 + rlnorm(n, sdlog = 0.7)
    fit_lm(y ~ x1 + x2)
  }),

  product_and_runs = faulty(c("interaction", "serial"), function(n = 120) {
    x1 <- rnorm(n)
    x2 <- rnorm(n)
    y <- x1 + x2 + 1.1 * planted(x1 * x2, x1, x2) + rautoreg(n, 0.5)
    fit_lm(y ~ x1 + x2)
  }),
  funnel_and_error = faulty(c("funnel", "outliers"), allowed = "influence", function(n = 100) {
    x <- c(0.5, runif(n - 1))
    y <- 4 * x + exp(1.5 * (x - 0.5)) * rnorm(n) + 10 * spike(n, 1)
    fit_lm(y ~ x)
  }),
  curve_and_skew = faulty(c("curvature", "nonnormal"), function(n = 120) {
    x <- runif(n, -1, 1)
    y <- 2 * x + 1.2 * planted(x^2, x) + rexp(n)
    fit_lm(y ~ x)
  })
)
