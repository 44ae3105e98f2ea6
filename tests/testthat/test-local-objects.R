# Runs `code` in a function that also holds `d` and a large `unrelated`.
made_in_function <- function(code, d = crop_data()) {
  workspace <- list2env(list(d = d, unrelated = stats::runif(1e5)), parent = topenv())
  suppressMessages(eval(substitute(code), workspace))
}

expect_small <- function(x) {
  testthat::expect_lt(length(serialize(x, NULL)), 4e5)
}

test_that("fits and comparisons leave their maker's workspace behind", {
  expect_small(made_in_function(fit_ols(crop ~ poly(rain, 2), d, weights = w)))
  expect_small(made_in_function(update(fit_ols(crop ~ rain, d), . ~ . + sun)))
  expect_small(made_in_function(compare_models(lm(crop ~ rain, d), glm(crop ~ sun, data = d))))
  expect_small(made_in_function(get_model(compare_models(crop ~ log(rain), data = d))))
})

test_that("a local function keeps what it uses and no more", {
  fit <- made_in_function({
    base <- 3
    power <- function(x, k) if (k == 0) 1 else x * power(x, k - 1)
    bend <- function(unrelated) power(unrelated, base)
    fit_ols(crop ~ bend(rain), d, na.action = function(frame) frame)
  })
  expect_small(fit)
  new <- data.frame(rain = 1:3)
  expect_equal(
    predict(unserialize(serialize(fit, NULL)), new), predict(lm(crop ~ I(rain^3), crop_data()), new)
  )
  expect_small(made_in_function({
    bend <- function(x) x^2
    compare_models(lm(crop ~ bend(rain), d))
  }))
})

test_that("objects that merely share a name with a column or a function are left", {
  expect_small(made_in_function({
    rain <- log <- unrelated
    list(fit_ols(d$crop ~ d$rain), compare_models(lm(crop ~ log(rain), d)))
  }))
  compare <- function(d, rain = stop("never needed")) compare_models(lm(crop ~ log(rain), d))
  expect_equal(compare(crop_data())$AIC, AIC(lm(crop ~ log(rain), crop_data())))
})

test_that("a fit or a model frame that the call names brings no workspace either", {
  fit <- made_in_function({
    first <- lm(crop ~ rain, d)
    frame <- model.frame(crop ~ rain + sun, d)
    fit_ols(crop ~ rain, frame, weights = 1 / fitted(first))
  })
  expect_small(fit)
  d <- crop_data()
  expect_equal(
    coef(update(fit, . ~ . + sun)),
    coef(lm(crop ~ rain + sun, d, weights = 1 / fitted(lm(crop ~ rain, d))))
  )
})

test_that("a function made by another function still works", {
  fit <- made_in_function({
    curve <- stats::splinefun(1:9, sqrt(1:9))
    each <- Vectorize(function(x) max(x, 3))
    fit_ols(crop ~ curve(rain) + each(rain), d)
  })
  expect_equal(predict(fit, crop_data()), fitted(fit))
})

test_that("a comparison of formulas keeps as little", {
  expect_small(made_in_function({
    bend <- function(x) x^2
    log <- unrelated
    rlang::inject(compare_models(
      crop ~ bend(rain), crop ~ log(rain), data = d, weights = 1 / !!rlang::quo(w)
    ))
  }))
})
