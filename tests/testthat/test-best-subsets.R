quiet_subsets <- function(...) best_subsets(..., diagnose = FALSE)

weak_effects <- function(p, n = 150, rho = 0.6, seed = 1) {
  withr::local_seed(seed)
  x <- matrix(rnorm(n * p), n) %*% chol(rho^abs(outer(1:p, 1:p, "-")))
  data.frame(y = drop(x %*% rnorm(p, sd = 2 / sqrt(n))) + rnorm(n), x)
}

test_that("the best subsets are those of exhaustive enumeration", {
  criteria <- c("AIC", "BIC", "AICc", "adj_r_squared")
  for (i in seq_along(search_formulas)) {
    expect_enumeration(search_formulas[[i]], search_data(i), criteria[i %% 4 + 1], weighted = i > 5)
  }
  expect_enumeration(search_formulas$interactions, search_data(9), keep = "x:a", top = 100)
  expect_enumeration(search_formulas$no_intercept, search_data(10), keep = "b", top = 1)
})

test_that("nearly collinear columns and a saturated full model are searched exactly", {
  d <- search_data(11)
  d$twin <- d$x + 1e-5 * d$v
  d$year <- 2000 + 5 * d$u
  expect_enumeration(y ~ x + twin + year + I(year^2) + z + b, d)
  found <- quiet_subsets(mpg ~ wt + hp + qsec + drat + disp, mtcars[c(1, 3:6), ], top = 100)
  expect_equal(nrow(found), sum(choose(5, 0:3)))
})

test_that("the bounds lose no model among 2^14", {
  d <- weak_effects(14, n = 40, rho = 0.8)
  x <- cbind(1, as.matrix(d[-1]))
  scores <- apply(as.matrix(expand.grid(rep(list(c(FALSE, TRUE)), 14))), 1, function(has) {
    40 * log(sum(.lm.fit(x[, c(TRUE, has), drop = FALSE], d$y)$residuals^2) / 40) + 2 * sum(has, 1)
  })
  expect_equal(quiet_subsets(y ~ ., d, top = 25)$Q, head(sort(scores), 25))
})

test_that("a search that is split among threads does not depend on their number", {
  d <- weak_effects(50, rho = 0.7)
  expect_error(quiet_subsets(y ~ ., d, max_nodes = 2e4), "stopped", class = "lmvet_bad_input")
  one <- withr::with_options(list(lmvet.threads = 1), quiet_subsets(y ~ ., d))
  expect_identical(withr::with_options(list(lmvet.threads = 3), quiet_subsets(y ~ ., d)), one)
  expect_equal(quiet_subsets(y ~ ., d[rev(names(d))])$AIC, one$AIC)
})

test_that("ties go to the model with fewer terms, and exact fits to the smallest", {
  d <- transform(mtcars, constant = 1, exact = 2 * wt - hp / 7)
  expect_equal(quiet_subsets(mpg ~ constant + wt, d, top = 2)$formula, c(
    "mpg ~ wt", "mpg ~ constant + wt"
  ))
  expect_equal(quiet_subsets(exact ~ qsec + wt + drat + hp, d)$formula[1], "exact ~ wt + hp")
})

test_that("keep takes terms in any order, columns behind terms, and formulas", {
  kept <- function(formula, keep) {
    found <- quiet_subsets(formula, mtcars, keep = keep, top = 99)
    Reduce(intersect, lapply(found$formula, sorted_terms))
  }
  expect_equal(kept(mpg ~ wt * hp + qsec, "hp:wt"), c("hp", "hp:wt", "wt"))
  expect_equal(kept(mpg ~ wt * hp + qsec, ~wt), "wt")
  expect_equal(kept(mpg ~ poly(hp, 2) * wt, "hp"), "poly(hp, 2)")
  expect_equal(kept(mpg ~ hp + I(hp^2), "hp"), "hp")
  expect_error(kept(mpg ~ wt, "hp"), "hp", class = "lmvet_bad_input")
})

test_that("the result is an ordinary comparison, with flags, on rows fixed once", {
  expect_message(found <- best_subsets(Ozone ~ Solar.R + Wind + Temp, airquality), "Dropped")
  expect_s3_class(found, "lmvet_comparison")
  expect_equal(unique(found$n), 111)
  expect_match(found$flags[1], "curvature|interaction")
  fit <- get_model(best_subsets(mpg ~ poly(hp, 2) + wt + drat, mtcars), "subset1")
  expect_equal(predict(fit, mtcars[1:3, ]), fitted(lm(formula(fit), mtcars))[1:3])
})

test_that("odd names, no terms and extreme units are ordinary", {
  d <- data.frame(`a {b}` = mtcars$wt * 1e150, `y|z` = mtcars$mpg, hp = mtcars$hp / 1e150,
                  check.names = FALSE)
  found <- quiet_subsets(`y|z` ~ ., d, keep = "a {b}")
  expect_equal(found$AIC, c(AIC(lm(mpg ~ wt + hp, mtcars)), AIC(lm(mpg ~ wt, mtcars))))
  expect_equal(quiet_subsets(mpg ~ 1, mtcars)$AIC, AIC(lm(mpg ~ 1, mtcars)))
})

test_that("bad input and searches past the limits are refused", {
  refused <- function(call, pattern) expect_error(call, pattern, class = "lmvet_bad_input")
  refused(best_subsets(y ~ ., weak_effects(129)), "128")
  refused(best_subsets(y ~ ., weak_effects(40, n = 30)), "too large")
  refused(best_subsets(mpg ~ wt, mtcars[1:2, ], criterion = "AICc"), "too many coefficients")
  refused(best_subsets(mpg ~ wt), "need data")
  refused(best_subsets("mpg ~ wt", mtcars), "formula")
  refused(best_subsets(mpg ~ wt, mtcars, top = 0), "top")
  refused(best_subsets(mpg ~ wt, mtcars, criterion = "Cp"), "criterion")
  refused(best_subsets(mpg ~ wt, mtcars, nbest = 3), "nbest")
})
