wavy <- function() {
  set.seed(2)
  d <- data.frame(x = runif(80, 1, 7), u = rnorm(80))
  d$y <- 3 * sin(d$x) + d$x + rnorm(80, sd = 0.4)
  d
}

expect_calls_refit <- function(revisions, env = parent.frame()) {
  refitted <- which(!is.na(revisions$revision))
  testthat::expect_gt(length(refitted), 0L)
  for (k in refitted) {
    refit <- eval(str2lang(revisions$call[k]), env)
    testthat::expect_equal(unname(fitted(refit)), unname(fitted(revisions$fit[[k]])))
  }
}

test_that("degrees from a loop are read from the fits, not from the loop's variable", {
  d <- wavy()
  fits <- list()
  for (k in 1:5) fits[[k]] <- lm(y ~ poly(x, k) + u, d)
  cmp <- compare_models(fits)
  expect_identical(cmp$formula, sprintf("y ~ poly(x, %d) + u", 1:5))
  expect_equal(predict(get_model(cmp, 2), d), fitted(fits[[2]]))
  revisions <- suggest_revisions(cmp, models = c("model1", "model2"))
  expect_setequal(revisions$variable, "x")
  expect_calls_refit(revisions)
})

test_that("a polynomial in two variables keeps its second variable", {
  expect_identical(compare_models(y ~ poly(x, u), data = wavy())$formula, "y ~ poly(x, u)")
})

test_that("calls run after the function that made the fit has returned", {
  d <- wavy()
  spline <- function(size) lm(y ~ splines::ns(x, df = size), d)
  expect_calls_refit(suggest_revisions(spline(2)))
  power <- function(exponent) lm(y ~ x + I(u^exponent), d)
  expect_calls_refit(suggest_revisions(power(2)))
  weighted <- function() {
    w <- 1 / d$x
    lm(y ~ x, d, weights = w)
  }
  fit <- weighted()
  w <- d$x
  expect_calls_refit(suggest_revisions(fit))
  cmp <- compare_models(fit, lm(y ~ u, d))
  expect_calls_refit(suggest_revisions(cmp, models = "fit"))
})

test_that("calls leave out what the formula took away, and keep to a search's rows", {
  d <- wavy()
  expect_false(any(grepl("\\bu\\b", suggest_revisions(lm(y ~ . - u, d))$call)))
  d$u[c(3, 9)] <- NA
  path <- suppressMessages(stepwise(y ~ x + u, d, criterion = "BIC", keep = "x"))
  expect_identical(all.vars(formula(path)), c("y", "x"))
  expect_calls_refit(suggest_revisions(path))
  expect_equal(nobs(update(get_model(path))), 78)
})
