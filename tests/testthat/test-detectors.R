# Each detector of src/patterns against a calculation that shares no code with it.

test_that("curvature is the F test for the added square, with and without weights", {
  for (n in c(80, 3000)) {
    data <- transform(plain_data(1, n), y = y + 0.9 * x^2, w = w^0.2)
    for (weights in list(NULL, data$w)) {
      fit <- lm(y ~ x + z, data, weights = weights)
      curved <- update(fit, . ~ . + I(x^2))
      found <- check_of(fit, "curvature")
      expect_identical(found[c("variable", "flagged")], list(variable = "x", flagged = TRUE))
      expect_equal(found$statistic, anova(fit, curved)$F[2])
      expect_equal(found$effect, 1 - (sigma(curved) / sigma(fit))^2)
      expect_gte(found$p_value, anova(fit, curved)$`Pr(>F)`[2])
    }
  }
})

test_that("a wave is the F test for a cubic spline on quantile knots", {
  data <- transform(plain_data(2, 400), y = y + sin(9 * x))
  fit <- lm(y ~ x + z, data)
  spline <- update(fit, . ~ . + splines::bs(x, knots = quantile(x, 1:14 / 15)))
  expect_equal(check_of(fit, "curvature")$statistic, anova(fit, spline)$F[2])
})

test_that("curves are found beyond a polynomial or a spline", {
  data <- transform(plain_data(3, 200), y = y + 2 * sin(5 * x))
  for (formula in c(y ~ poly(x, 3) + z, y ~ splines::ns(x, 3) + z, y ~ x + I(x^2) + z)) {
    checks <- residual_patterns(lm(formula, data))
    expect_identical(checks$headline[checks$flagged], "curve in x")
  }
})

test_that("an interaction is the F test for the product, of numbers or of factors", {
  data <- transform(plain_data(4, 120), h = gl(2, 1, 120))
  signals <- with(data, list(`x:z` = x * z, `x:g` = 2 * x * (g == "b"),
                             `g:h` = 4 * (g == "c") * (h == 2)))
  for (name in names(signals)) {
    data$response <- data$y + signals[[name]]
    fit <- lm(response ~ x + z + g + h, data)
    found <- check_of(fit, "interaction")
    expect_identical(found[c("variable", "flagged")], list(variable = name, flagged = TRUE))
    expect_equal(found$statistic, anova(fit, update(fit, paste(". ~ . +", name)))$F[2])
  }
})

test_that("a product with a large factor is found, and never overstated", {
  data <- transform(plain_data(5, 900), site = gl(60, 15))
  data$y <- data$y + sin(as.integer(data$site)) * data$x
  fit <- lm(y ~ x + site, transform(data, y = y - z))
  found <- check_of(fit, "interaction")
  expect_true(found$flagged)
  exact <- anova(fit, update(fit, . ~ . + x:site))$F[2]
  expect_lte(found$statistic, exact)
  expect_gt(found$statistic, 0.9 * exact)
})

test_that("screening finds one curve and one product among many predictors", {
  withr::local_seed(6)
  data <- data.frame(matrix(rnorm(1500 * 40), 1500))
  data$y <- with(data, X1 + 0.4 * X7 * X30 + 0.3 * X12^2 + rnorm(1500))
  checks <- residual_patterns(lm(y ~ ., data))
  expect_identical(checks$variable[checks$flagged], c("X12", "X7:X30"))
})

test_that("unequal spread among groups is close to Bartlett's test", {
  data <- transform(plain_data(7, 300), y = e * c(1, 1.8, 1.2)[g])
  found <- check_of(lm(y ~ g, data), "funnel")
  expect_equal(found$statistic, unname(bartlett.test(y ~ g, data)$statistic), tolerance = 1e-3)
  spreads <- tapply(data$y, data$g, sd)
  expect_equal(found$effect, max(spreads) / min(spreads), tolerance = 0.01)
  expect_match(found$note, "as wide for b as for a")
})

test_that("a funnel is the restricted likelihood ratio for a log-linear spread", {
  data <- transform(plain_data(8, 100), y = x + exp(0.6 * x) * e)
  share <- (rank(data$x) - 0.5) / 100
  score <- sqrt(12) * (share - 0.5) + qnorm(share)
  deviance_at <- function(slope) {
    -2 * c(logLik(lm(y ~ x, data, weights = exp(-slope * score)), REML = TRUE))
  }
  ratio <- deviance_at(0) - optimize(deviance_at, c(-3, 3))$objective
  found <- check_of(lm(y ~ x, data), "funnel")
  expect_equal(found$statistic, ratio / (1 + 1 / 98), tolerance = 1e-3)
  expect_match(found$note, "grows with x")
})

test_that("serial correlation is the Durbin-Watson statistic, with a p-value near the exact one", {
  data <- transform(plain_data(9, 60), y = autoregressive(e, 0.55))
  fit <- lm(y ~ 1, data)
  found <- check_of(fit, "serial")
  e <- residuals(fit)
  expect_equal(found$statistic, sum(diff(e)^2) / sum(e^2))
  expect_equal(found$effect, acf(e, 1, plot = FALSE)$acf[2])

  # Imhof's integral, on the known eigenvalues for a model of the mean alone.
  lambda <- 2 - 2 * cos(pi * 1:59 / 60) - found$statistic
  integrand <- Vectorize(function(u) {
    sin(sum(atan(lambda * u)) / 2) / (u * prod(1 + (lambda * u)^2)^0.25)
  })
  exact <- 0.5 - integrate(integrand, 0, Inf, rel.tol = 1e-10)$value / pi
  expect_gt(found$p_value / exact, 1)
  expect_lt(found$p_value / exact, 6)
})

test_that("an outlier is the deletion residual, and its influence that of a refit", {
  for (n in c(50, 2500)) {
    data <- plain_data(10, n)
    data$x[7] <- 2.5
    data$y[7] <- 90
    fit <- lm(y ~ x + z, data)
    without <- lm(y ~ x + z, data[-7, ])
    outlier <- check_of(fit, "outliers")
    expect_identical(outlier$rows, "7")
    expect_equal(outlier$statistic, rstudent(fit)[[7]]^2)
    expect_equal(outlier$effect, (90 - predict(without, data[7, ])[[1]]) / sigma(without))
    influence <- check_of(fit, "influence")
    expect_true(influence$flagged)
    expect_equal(influence$statistic, cooks.distance(fit)[[7]])
    expect_equal(influence$effect, dffits(fit)[[7]])
    expect_match(influence$note, sprintf("x slope goes from %.2f to %.2f", coef(fit)[2],
                                         coef(without)[2]))
  }
})

test_that("rows that hide one another are named together, and not called a curve", {
  data <- plain_data(11, 60)
  clump <- c(4L, 18L, 33L, 50L)
  data$x[clump] <- 7 + data$e[clump] / 10
  data$y[clump] <- data$z[clump] + data$e[clump] - 2
  fit <- lm(y ~ x + z, data)
  expect_lt(max(abs(rstudent(fit))), 3)
  expect_identical(flags_of(fit), c("outliers", "influence"))
  found <- check_of(fit, "outliers")
  expect_setequal(found$positions, clump)
  expect_equal(found$statistic, anova(fit, update(fit, . ~ . + I(1:60 %in% clump)))$F[2])
})

test_that("leverage alone raises no flag, unless it is 1", {
  data <- plain_data(12, 40)
  data$x[1] <- 30
  data$y <- data$x + data$e
  expect_length(flags_of(lm(y ~ x, data)), 0)
  found <- check_of(lm(y4 ~ x4, anscombe), "influence")
  expect_identical(found[c("flagged", "rows", "p_value")],
                   list(flagged = TRUE, rows = "8", p_value = NA_real_))
})

test_that("Duncan's minister and conductor are stated as a consequence, but not flagged", {
  skip_if_not_installed("carData")
  found <- check_of(lm(prestige ~ income + education, carData::Duncan), "influence")
  expect_false(found$flagged)
  expect_match(found$note, "Without minister and conductor the income slope goes from 0.60 to 0.87")
})

test_that("non-normality is the Shapiro-Wilk statistic, and names the shape", {
  data <- plain_data(13, 300)
  skewed <- qexp(pnorm(data$e))
  errors <- list(
    "right skew" = skewed, "left skew" = -skewed, "heavy tails" = skewed * sign(data$z),
    "two modes or short tails" = data$e + 3 * sign(data$z)
  )
  for (shape in names(errors)) {
    fit <- lm(x + errors[[shape]] ~ x, data)
    found <- check_of(fit, "nonnormal")
    expect_identical(found[c("headline", "flagged")], list(headline = shape, flagged = TRUE))
    expect_equal(found$statistic, unname(shapiro.test(rstandard(fit))$statistic), tolerance = 1e-6)
  }
})

test_that("each fault is named alone, whatever the units, origins and row order", {
  for (n in c(150, 2400, 10500)) {
    data <- plain_data(14, n)
    responses <- faulty_responses(data)
    for (pattern in names(responses)) {
      data$y <- responses[[pattern]]
      checks <- residual_patterns(lm(y ~ x + z + g, data))
      expect_identical(setdiff(checks$pattern[checks$flagged], "influence"), pattern)

      columns <- c("variable", "statistic", "p_value", "effect", "flagged", "rows")
      same <- function(other, kept = TRUE) {
        again <- residual_patterns(lm(y ~ x + z + g, other))
        expect_equal(again[kept, columns], checks[kept, columns], tolerance = 1e-5,
                     ignore_attr = TRUE)
      }
      same(transform(data, y = 1e-9 * y + 1e-6, x = 3e7 * x + 1.7e9, z = z / 1e5 - 1))
      if (pattern != "serial") same(data[order(data$w), ], checks$pattern != "serial")
    }
  }
})
