test_that("the columns behind transformations are recovered on the fit's rows", {
  d <- mtcars[order(mtcars$qsec), ]
  d$wt[3] <- NA
  knots <- 3
  fit <- lm(log(mpg) ~ splines::ns(hp, knots) + poly(disp, 2) + wt, d, subset = cyl > 4)
  used <- d[names(residuals(fit)), c("wt", "mpg", "hp", "disp")]
  expect_identical(model_raw_data(as_model_set(fit), 1L), as.list(used))
})

test_that("data that have changed are not trusted, but the originals are", {
  d <- crop_data()
  original <- d
  fit <- lm(crop ~ poly(rain, 2), d)
  own <- fit_ols(crop ~ poly(rain, 2), d)
  d$rain <- d$rain + 1
  set <- as_model_set(fit)
  expect_named(model_raw_data(set, 1L), "crop")
  expect_null(recover_variable(set, 1L, quote(clay)))
  expect_identical(recover_variable(set, 1L, quote(clay), original[40:1, ]), original$clay)
  expect_identical(model_raw_data(as_model_set(fit, original), 1L)$rain, original$rain)
  expect_identical(model_raw_data(as_model_set(own), 1L)$rain, original$rain)
})

test_that("another column comes by name, expression or quosure", {
  d <- crop_data()
  d$rain[5] <- NA
  set <- as_model_set(lm(crop ~ rain, d))
  shift <- 2
  expect_identical(recover_variable(set, 1L, "soil"), d$soil[-5])
  expect_identical(recover_variable(set, 1L, quote(-rain)), -d$rain[-5])
  expect_identical(recover_variable(set, 1L, rlang::quo(sun + shift)), d$sun[-5] + 2)
  expect_null(recover_variable(set, 1L, "absent"))
})

test_that("recovery neither fetches the data again nor moves the random numbers", {
  withr::local_seed(1)
  fetches <- 0
  fetch <- function() {
    fetches <<- fetches + 1
    mtcars
  }
  fits <- list(a = lm(mpg ~ log(wt), fetch()), b = lm(mpg ~ jitter(hp), mtcars))
  seed <- .Random.seed
  set <- fit_set(fits)
  expect_identical(fetches, 1)
  expect_identical(.Random.seed, seed)
  expect_named(model_raw_data(set, 2L), "mpg")
})
