test_that("the table has the contract's columns and AIC()'s figures", {
  m1 <- lm(mpg ~ wt, mtcars)
  m2 <- lm(mpg ~ wt + hp, mtcars)
  table <- compare_models(m1, m2)
  expect_named(table, c(
    "model", "df", "AIC", "delta_AIC", "weight", "AICc", "BIC", "Q", "n", "p", "rss", "r_squared",
    "adj_r_squared", "loo_rmse", "sweet_spot", "flags", "formula"
  ))
  expected <- AIC(m1, m2)
  expect_equal(table$df, expected$df)
  expect_equal(table$AIC, expected$AIC)
  expect_equal(table$AICc, expected$AIC + c(24 / 28, 40 / 27))
  expect_equal(table$Q, c(extractAIC(m1)[2], extractAIC(m2)[2]))
  expect_equal(table$weight[2], plogis(-diff(expected$AIC) / 2))
  expect_equal(table$formula, c("mpg ~ wt", "mpg ~ wt + hp"))
})

test_that("arguments are checked, and errors belong to the user's call", {
  fit <- lm(mpg ~ wt, mtcars)
  error <- expect_error(compare_models(fit, diagnose = "yes"), class = "lmvet_bad_input")
  expect_equal(rlang::call_name(error$call), "compare_models")
  expect_error(compare_models(fit, rows = "any"), "common", class = "lmvet_bad_input")
  expect_error(compare_models(fit, bic_gap = -1), "bic_gap", class = "lmvet_bad_input")
  expect_error(compare_models(fit, weights = hp), "formulas only", class = "lmvet_bad_input")
})

test_that("R's random numbers are left alone", {
  set.seed(1)
  before <- .Random.seed
  compare_models(mpg ~ wt, mpg ~ hp, data = mtcars)
  expect_identical(.Random.seed, before)
})
