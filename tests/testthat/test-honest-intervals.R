honest <- function(x, ...) withr::with_seed(1, selection_stability(x, times = 1, ...))

# The half-widths in standard errors, when those take sigma from the model `full`.
reach_of <- function(intervals, fit, full) {
  unname((intervals[, 2] - coef(fit)) / (sqrt(diag(vcov(fit))) * sigma(full) / sigma(fit)))
}

test_that("one coefficient with no selection has the t interval", {
  stability <- honest(compare_models(mpg ~ 1, data = mtcars, weights = wt, diagnose = FALSE))
  fit <- lm(mpg ~ 1, mtcars, weights = wt)
  expect_equal(confint(stability), confint(fit))
  expect_equal(confint(stability, level = 0.999), confint(fit, level = 0.999))
})

test_that("the multiplier is the quantile of the largest t statistic of all submodels", {
  formula <- mpg ~ wt + hp + disp + factor(cyl)
  path <- stepwise(formula, mtcars)
  full <- lm(formula, mtcars)
  errors <- withr::with_seed(1, matrix(rnorm(32 * 20000), 32))
  sigmas <- sqrt(colSums(qr.resid(full$qr, errors)^2) / full$df.residual)
  largest <- Reduce(pmax, lapply(all_submodels(formula), function(model) {
    x <- model.matrix(model, mtcars)
    statistics <- abs(qr.coef(qr(x), errors)) / sqrt(diag(solve(crossprod(x))))
    do.call(pmax, asplit(statistics, 1))
  }))
  fit <- lm(formula(path), mtcars)
  for (level in c(0.8, 0.95)) {
    reach <- reach_of(confint(honest(path), level = level), fit, full)
    expect_equal(reach, rep(unname(quantile(largest / sigmas, level)), fit$rank), tolerance = 0.015)
  }
})

test_that("a large search gets a multiplier between a known lower bound and Scheffe's", {
  d <- withr::with_seed(1, as.data.frame(matrix(rnorm(100 * 21), 100)))
  path <- stepwise(V1 ~ ., d)
  full <- lm(V1 ~ ., d)
  reach <- reach_of(confint(honest(path)), lm(formula(path), d), full)[1]
  expect_lt(reach, sqrt(21 * qf(0.95, 21, 79)))
  expect_gt(reach, qt(1 - 0.025 / 21, 79))
})

test_that("the bound is never below the simulated multiplier", {
  family <- honest(stepwise(mpg ~ ., mtcars))$family
  bounded <- complete_family(family[c("rank", "df")], family$count, 1)
  expect_gt(honest_multiplier(bounded, 0.95), honest_multiplier(family, 0.95))
})

test_that("the matrix is shaped like that of confint.lm()", {
  d <- transform(mtcars, twice = 2 * wt)
  stability <- honest(stepwise(mpg ~ wt + twice + hp, d, keep = c("wt", "twice")))
  naive <- confint(lm(mpg ~ wt + twice + hp, d), level = 0.9)
  intervals <- confint(stability, level = 0.9)
  expect_equal(is.na(intervals), is.na(naive))
  expect_equal(rowMeans(intervals), rowMeans(naive))
  expect_equal(naive_intervals(stability, 0.9), naive)
  expect_equal(confint(stability, "hp", 0.9), intervals[4, , drop = FALSE])
  expect_error(confint(stability, "qsec"), "parm", class = "lmvet_bad_input")
  expect_error(confint(stability, level = 95), "level", class = "lmvet_bad_input")
})

test_that("there are no intervals without an estimate of the error variance", {
  d <- withr::with_seed(1, as.data.frame(matrix(rnorm(20 * 26), 20)))
  stability <- honest(stepwise(V1 ~ ., d, direction = "forward", criterion = "AICc"))
  expect_error(confint(stability), "error variance", class = "lmvet_bad_input")
  expect_output(print(stability), "no intervals")
})
