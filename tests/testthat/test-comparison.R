test_that("exact and saturated fits are flagged and take no part in the ranking", {
  d <- data.frame(x = (1:9) / 7, z = sin(1:9), id = gl(9, 1))
  d$y <- 0.3 + d$x / 3
  table <- compare_models(y ~ x, y ~ z, y ~ id, y ~ 1, data = d)
  expect_equal(grepl("exact fit", table$flags), c(TRUE, FALSE, TRUE, FALSE))
  expect_equal(is.na(table$weight), c(TRUE, FALSE, TRUE, FALSE))
  expect_equal(sum(table$weight, na.rm = TRUE), 1)
  expect_false(any(table$sweet_spot[c(1, 3)]))
  expect_equal(table$AIC[3], -Inf)
  expect_equal(table$AICc[3], NA_real_)
})

test_that("a small residual on a large response is not an exact fit", {
  d <- data.frame(x = 1:30, noise = round(sin(1:30) * 64) / 65536)
  table <- score_formulas(I(2^30 + x + noise) ~ x, data = d)
  expect_equal(table$rss, deviance(lm(noise ~ x, d)))
  expect_equal(table$flags, NA_character_)
})

test_that("aliasing and leverage 1 are flagged without the detectors", {
  table <- score_formulas(mpg ~ wt + I(2 * wt), mpg ~ factor(carb), mpg ~ wt, data = mtcars)
  expect_equal(table$flags, c("aliased terms", "leverage 1", NA))
  expect_equal(is.na(table$loo_rmse), c(FALSE, TRUE, FALSE))
})

test_that("a long formula stays on one line", {
  formula <- reformulate(sprintf("I(wt + %d * hp^2 + 123456789)", 1:40), "mpg")
  expect_equal(str2lang(score_formulas(formula, data = mtcars)$formula)[[3]], formula[[3]])
  expect_false(grepl("\n", score_formulas(formula, data = mtcars)$formula))
})

test_that("two codings of the best model tie exactly, and the first is the sweet spot", {
  table <- score_formulas(mpg ~ hp + I(hp^2), mpg ~ poly(hp, 2), mpg ~ hp, data = mtcars)
  expect_identical(table$delta_AIC[1:2], c(0, 0))
  expect_equal(table$sweet_spot, c(TRUE, FALSE, FALSE))
})
