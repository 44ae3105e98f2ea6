test_that("integer64 columns are read as the numbers that they hold", {
  as_integer64 <- function(x) {
    words <- as.vector(rbind(as.integer(x), 0L))
    bytes <- writeBin(words, raw(), endian = "little")
    structure(readBin(bytes, "double", length(x), endian = "little"), class = "integer64")
  }
  d <- mtcars
  d$hp <- as_integer64(mtcars$hp)
  expect_equal(
    score_formulas(mpg ~ hp + I(hp^2), data = d)$AIC, AIC(lm(mpg ~ hp + I(hp^2), mtcars))
  )
})

test_that("dates, durations and logical responses count as their numbers", {
  d <- transform(mtcars, day = as.Date("2024-01-01") + hp, wait = as.difftime(mpg, units = "days"))
  expect_equal(score_formulas(wait ~ day, data = d)$AIC, AIC(lm(mpg ~ hp, d)))
  expect_equal(score_formulas(am == 1 ~ wt, data = d)$AIC, AIC(lm(am ~ wt, d)))
})

test_that("a column that is neither numbers nor categories is refused", {
  d <- mtcars
  d$notes <- as.list(d$hp)
  expect_error(score_formulas(mpg ~ notes, data = d), "`notes` must", class = "lmvet_bad_input")
})

test_that("a random-effect term is refused, and a real 'or' is not", {
  expect_error(compare_models(mpg ~ wt + (1 | cyl), data = mtcars), class = "lmvet_unsupported")
  expect_error(fit_ols(mpg ~ wt | cyl, mtcars), class = "lmvet_unsupported")
  expect_equal(coef(fit_ols(mpg ~ (am | vs), mtcars)), coef(lm(mpg ~ (am | vs), mtcars)))
})
