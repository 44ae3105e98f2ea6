predictors_in <- function(formula, data = mtcars) {
  model_predictors(as_model_set(lm(formula, data), data), 1L)
}

test_that("predictors are named as written, and a basis by the column behind it", {
  expect_equal(predictors_in(mpg ~ log(hp) + wt), list(`log(hp)` = log(mtcars$hp), wt = mtcars$wt))
  for (formula in c(mpg ~ poly(hp, 2), mpg ~ splines::ns(hp, 3), mpg ~ I(hp^2) + hp)) {
    expect_equal(predictors_in(formula), list(hp = mtcars$hp))
  }
  expect_named(predictors_in(mpg ~ factor(cyl) * wt + offset(hp)), c("factor(cyl)", "wt"))
  expect_length(predictors_in(mpg ~ 1), 0)
})

test_that("each column of a plain matrix is a predictor", {
  x <- as.matrix(mtcars[c("hp", "wt")])
  expect_equal(predictors_in(mpg ~ x), list(xhp = mtcars$hp, xwt = mtcars$wt))
})

test_that("a finding lists the data columns behind its variable", {
  data <- transform(plain_data(1), u = exp(x), y = y + 2 * x^2)
  found <- check_of(lm(y ~ log(u) + z, data), "curvature")
  expect_identical(found[c("variable", "variables")], list(variable = "log(u)", variables = "u"))
})
