test_that("update() inside a function sees that function's objects, as they are now", {
  run <- function(fitter) {
    d <- crop_data()
    extra <- d$clay^2
    share <- d$w
    fit <- fitter(crop ~ rain, d, weights = share)
    wider <- update(fit, . ~ . + extra)
    d$new <- d$sun^3
    share <- rev(share)
    fits <- list(
      wider, update(fit, . ~ . + new), update(fit), update(fit, weights = NULL),
      update(fit, subset = rain > 3), update(fit, data = crop_data(2))
    )
    lapply(fits, coef)
  }
  expect_equal(run(fit_ols), run(lm))
})

test_that("a fit can be updated after the function that made it has returned", {
  make <- function(formula) {
    private <- crop_data(3)
    fit_ols(formula, private)
  }
  fit <- make(crop ~ rain)
  expect_equal(coef(update(fit, . ~ . + sun)), coef(lm(crop ~ rain + sun, crop_data(3))))
  expect_equal(coef(update(fit, data = crop_data(4))), coef(lm(crop ~ rain, crop_data(4))))
})

test_that("update() takes arguments through another function's dots", {
  refit <- function(fit, ...) update(fit, ...)
  fit <- refit(fit_ols(mpg ~ wt, mtcars), subset = cyl > 4)
  expect_equal(coef(fit), coef(lm(mpg ~ wt, mtcars, subset = cyl > 4)))
})

test_that("step() takes the path that it takes for lm()", {
  run <- function(fitter) {
    cars <- mtcars
    coef(step(fitter(mpg ~ drat, cars), ~ drat + wt + hp + qsec + am, trace = 0))
  }
  expect_equal(run(fit_ols), run(lm))
})

test_that("an offset that came through a wrapper's dots is read again from new data", {
  wrapper <- function(...) fit_ols(...)
  expect_equal(
    predict(wrapper(mpg ~ wt, mtcars, offset = hp / 10), mtcars[1:3, ]),
    predict(lm(mpg ~ wt, mtcars, offset = hp / 10), mtcars[1:3, ])
  )
})

test_that("fits made by lapply() do not each keep all the data", {
  formula <- stats::as.formula("crop ~ rain", env = globalenv())
  fits <- lapply(list(crop_data(), crop_data(n = 1e4)), fit_ols, formula = formula)
  expect_lt(length(serialize(fits[[1L]], NULL)), 2e4)
})
