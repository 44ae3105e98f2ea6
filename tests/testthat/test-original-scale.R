# AIC from the density of y itself: that of f(y), times |f'(y)|.
direct_aic <- function(fit, slopes) {
  sd <- sqrt(mean(residuals(fit)^2))
  -2 * sum(log(dnorm(residuals(fit), 0, sd) * abs(slopes))) + 2 * (fit$rank + 1)
}

on_original_scale <- function(...) compare_models(..., scale = "original", diagnose = FALSE)

plain <- lm(mpg ~ wt, mtcars)

test_that("a log response has the lognormal likelihood", {
  logged <- lm(log(mpg) ~ wt, mtcars)
  deviance <- -2 * sum(dlnorm(mtcars$mpg, fitted(logged), sqrt(mean(residuals(logged)^2)), TRUE))
  table <- on_original_scale(plain, logged)
  expect_equal(table$AIC, c(AIC(plain), deviance + 6))
  expect_equal(table$BIC, c(BIC(plain), deviance + 3 * log(32)))
  expect_equal(table$AICc, table$AIC + 24 / 28)
  for (column in c("Q", "rss", "r_squared", "adj_r_squared", "loo_rmse")) {
    expect_equal(table[[column]], c(NA_real_, NA_real_))
  }
  expect_match(comparison_state(table)$notes, "Jacobian of log(mpg)", fixed = TRUE)
})

test_that("any smooth one-to-one function gets its Jacobian", {
  y <- mtcars$mpg
  k <- 0.3
  box_cox <- function(u, lambda) if (any(u <= 0)) stop("not positive") else (u^lambda - 1) / lambda
  cases <- list(
    list(sqrt(mpg) ~ wt, 0.5 / sqrt(y)),
    list(I(1 / mpg) ~ wt, 1 / y^2),
    list(mpg^k ~ wt, k * y^(k - 1)),
    list(I(-100 * mpg) ~ wt, 100),
    list(log10(mpg) ~ wt, 1 / (y * log(10))),
    list(log(mpg, 3) ~ wt, 1 / (y * log(3))),
    list(log(mpg - 10.399, base = 2) ~ wt, 1 / ((y - 10.399) * log(2))),
    list(qlogis(mpg / 40) ~ wt, 1 / y + 1 / (40 - y)),
    list(asinh(mpg) ~ wt, 1 / sqrt(1 + y^2)),
    list(box_cox(mpg, -0.5) ~ wt, y^-1.5),
    list(scale(mpg) ~ wt, 1 / sd(y)),
    list(scale(log(mpg))[, 1] ~ wt, 1 / (y * sd(log(y)))),
    list(I(mpg / mean(mpg)) ~ wt, 1 / mean(y)),
    list(log(mtcars$mpg) ~ wt, 1 / y)
  )
  for (case in cases) {
    fit <- lm(case[[1L]], mtcars)
    expect_equal(on_original_scale(plain, fit)$AIC[2L], direct_aic(fit, case[[2L]]),
                 tolerance = 1e-9, label = deparse1(case[[1L]]))
  }
})

test_that("a function is differentiated as the user defined it", {
  sqrt <- function(x) x^(1 / 3)
  fit <- lm(sqrt(mpg) ~ wt, mtcars)
  expect_equal(on_original_scale(plain, fit)$AIC[2L], direct_aic(fit, mtcars$mpg^(-2 / 3) / 3))
})

test_that("formulas, back-ticks, dropped rows and other row orders agree", {
  d <- data.frame(`miles per gallon` = mtcars$mpg, wt = replace(mtcars$wt, 3, NA),
                  check.names = FALSE)
  fit <- lm(log(`miles per gallon`) ~ wt, d)
  expected <- direct_aic(fit, 1 / mtcars$mpg[-3])
  formulas <- list(`miles per gallon` ~ wt, formula(fit))
  expect_equal(suppressMessages(on_original_scale(formulas, data = d))$AIC[2L], expected)
  shuffled <- lm(log(`miles per gallon`) ~ wt, d[32:1, ])
  expect_equal(on_original_scale(lm(formulas[[1L]], d), shuffled)$AIC[2L], expected)
})

test_that("another model can supply the original values", {
  d <- mtcars
  fits <- list(lm(mpg ~ wt, d), lm(log(mpg) ~ wt, d))
  d$mpg <- rev(d$mpg)
  expect_equal(on_original_scale(fits)$AIC[2L], direct_aic(fits[[2L]], 1 / mtcars$mpg))
})

test_that("what cannot be verified is refused", {
  centre <- function(u) u / mean(u)
  d <- transform(mtcars, log_mpg = log(mpg))
  refused <- list(
    I((mpg - 20)^2) ~ wt, rank(mpg) ~ wt, round(mpg) ~ wt, pmin(mpg, 30) ~ wt, I(mpg / hp) ~ wt,
    sqrt(mpg - 10.4) ~ wt, centre(mpg) ~ wt, log_mpg ~ wt, log(hp) ~ wt, cumsum(mpg) ~ wt,
    I((mpg - 21)^3) ~ wt, I(mpg + abs(mpg - 21) / 2) ~ wt, as.numeric(mpg > 20) ~ wt
  )
  for (formula in refused) {
    expect_error(on_original_scale(list(mpg ~ wt, formula), data = d),
                 class = "lmvet_incomparable", label = deparse1(formula))
  }
})

test_that("untransformed responses keep every column", {
  other <- lm(mpg ~ hp, mtcars)
  expect_equal(on_original_scale(plain, other)$rss, c(deviance(plain), deviance(other)))
})

test_that("a ratio is the original scale of its own transformations", {
  ratio <- lm(I(mpg / hp) ~ wt, mtcars)
  logged <- lm(log(I(mpg / hp)) ~ wt, mtcars)
  expect_equal(on_original_scale(logged, ratio)$AIC,
               c(direct_aic(logged, mtcars$hp / mtcars$mpg), AIC(ratio)))
})
