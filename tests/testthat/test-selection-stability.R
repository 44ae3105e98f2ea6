test_that("a search is repeated in full, even when a resample lacks a level", {
  d <- transform(mtcars, carb = factor(carb))
  full <- mpg ~ wt + hp + qsec + carb + am
  expect_jackknife_shares(stepwise(full, d), 32, function(i) {
    formula(step(do.call(lm, list(full, d[-i, ])), direction = "both", trace = 0))
  })
  subsets <- best_subsets(full, d, criterion = "BIC", diagnose = FALSE)
  expect_jackknife_shares(subsets, 32, function(i) {
    best_subsets(full, d[-i, ], criterion = "BIC", top = 1, diagnose = FALSE)$formula
  })
})

test_that("candidates see the same rows, whatever their order and weights", {
  fit_all <- function(d) {
    list(lm(mpg ~ wt + hp, d), lm(mpg ~ cyl + wt, d[order(d$qsec), ], weights = qsec^0.3))
  }
  expect_jackknife_shares(compare_models(fit_all(mtcars), diagnose = FALSE), 32, function(i) {
    fits <- fit_all(mtcars[-i, ])
    formula(fits[[which.min(vapply(fits, AIC, 0))]])
  })
})

test_that("a transformed response carries its Jacobian into each resample", {
  formulas <- list(log(mpg) ~ wt, mpg ~ wt + qsec + hp + am)
  compared <- compare_models(formulas, data = mtcars, scale = "original", diagnose = FALSE)
  expect_jackknife_shares(compared, 32, function(i) {
    scores <- vapply(formulas, function(f) AIC(lm(f, mtcars[-i, ])), 0)
    formulas[[which.min(scores + c(2 * sum(log(mtcars$mpg[-i])), 0))]]
  })
})

test_that("the bootstrap agrees with a loop over lm()", {
  formulas <- list(mpg ~ wt + hp, mpg ~ wt + hp + drat)
  compared <- compare_models(formulas, data = mtcars, diagnose = FALSE)
  x <- cbind(1, as.matrix(mtcars[c("wt", "hp", "drat")]))
  larger_wins <- withr::with_seed(2, replicate(4000, {
    rows <- sample(32, replace = TRUE)
    rss <- function(columns) sum(.lm.fit(x[rows, columns], mtcars$mpg[rows])$residuals^2)
    32 * log(rss(1:3) / rss(1:4)) > 2
  }))
  shares <- seeded_stability(compared, 4000, scheme = "bootstrap")$models$frequency
  expect_lt(abs(shares[2] - mean(larger_wins)), 0.035)
})

test_that("keep, criterion and chosen are respected", {
  formulas <- list(good = mpg ~ wt + hp, poor = mpg ~ drat, large = mpg ~ drat + vs + gear)
  kept <- seeded_stability(compare_models(formulas, data = mtcars, keep = "drat", diagnose = FALSE))
  expect_equal(kept$models$frequency[1], 0)
  expect_equal(kept$terms$frequency[kept$terms$term == "drat"], 1)
  compared <- compare_models(formulas[2:3], data = mtcars, diagnose = FALSE)
  by_bic <- seeded_stability(compared, 200, criterion = "BIC", chosen = "poor")
  expect_gt(by_bic$models$frequency[1], seeded_stability(compared, 200)$models$frequency[1])
  expect_equal(rownames(confint(by_bic)), c("(Intercept)", "drat"))
})

test_that("results follow the seed and not the threads", {
  path <- stepwise(mpg ~ ., mtcars)
  one <- withr::with_options(list(lmvet.threads = 1), seeded_stability(path, 400))
  expect_identical(withr::with_options(list(lmvet.threads = 3), seeded_stability(path, 400)), one)
  expect_false(identical(seeded_stability(path, 400, seed = 2)$terms, one$terms))
  expect_equal(sum(one$models$frequency), 1)
})

test_that("the printout and the plot show the shares and both kinds of interval", {
  stability <- seeded_stability(stepwise(mpg ~ ., mtcars), 200)
  lines <- capture.output(print(stability))
  expect_match(lines, "naive 95% +honest 95%", all = FALSE)
  expect_match(lines, "^wt +-3.92 +-5.37 to -2.46 ", all = FALSE)
  expect_lte(max(nchar(lines)), 80)
  bars <- ggplot2::layer_data(autoplot(stability))
  expect_equal(sort(bars$x[bars$PANEL == 2]), sort(stability$terms$frequency))
  empty <- seeded_stability(stepwise(mpg ~ 0, mtcars))
  expect_output(print(empty), "won 100%")
  expect_equal(ggplot2::layer_data(autoplot(empty))$x, 1)
})

test_that("bad input is refused", {
  refused <- function(call, pattern) expect_error(call, pattern, class = "lmvet_bad_input")
  path <- stepwise(mpg ~ wt + hp, mtcars)
  refused(selection_stability(lm(mpg ~ wt, mtcars)), "compare_models")
  refused(selection_stability(path, times = 0), "times")
  refused(selection_stability(path, criterion = "BIC"), "used AIC")
  refused(selection_stability(path, chosen = "other"), "chosen")
  refused(selection_stability(stepwise(mpg ~ wt + hp, mtcars[1:5, ])), "too few")
})

test_that("winners are written as formulas that run", {
  models <- seeded_stability(stepwise(mpg ~ (hp > 100) + (am == 1):wt + qsec, mtcars))$models
  expect_true("mpg ~ (hp > 100) + qsec + (am == 1):wt" %in% models$formula)
})

test_that("searches work on partitions, but their stability is refused", {
  parts <- partitions(1:3, function(i) mtcars[seq(i, 32, 3), ])
  formula <- mpg ~ 0 + factor(cyl) + factor(am) * wt + poly(hp, 2) + qsec
  subsets <- best_subsets(formula, parts, diagnose = FALSE)
  path <- stepwise(formula, parts)
  expect_equal(subsets$AIC, best_subsets(formula, mtcars, diagnose = FALSE)$AIC)
  expect_equal(path$path, stepwise(formula, mtcars)$path)
  expect_error(selection_stability(subsets), "partitions", class = "lmvet_bad_input")
  expect_error(selection_stability(path), "partitions", class = "lmvet_bad_input")
})

test_that("long winners are shown by how they differ from the selected model", {
  d <- stats::setNames(mtcars, c("mpg", paste0("the_long_name_of_", names(mtcars)[-1])))
  stability <- seeded_stability(stepwise(mpg ~ ., d))
  for (i in 2:4) {
    changed <- update(formula(stepwise(mpg ~ ., d)), paste("~ .", stability$models$change[i]))
    expect_equal(sorted_terms(changed), sorted_terms(stability$models$formula[i]))
  }
  expect_output(print(stability), "selected [-+] the_long_name")
})

test_that("dropping the losers from a table does not narrow the winner's intervals", {
  cmp <- compare_models(list(mpg ~ wt + hp, mpg ~ qsec + drat, mpg ~ disp), data = mtcars)
  expect_equal(confint(selection_stability(cmp[1, ], 5)), confint(selection_stability(cmp, 5)))
})

test_that("the printout says when keep terms narrow the field", {
  cmp <- compare_models(list(mpg ~ wt + hp, mpg ~ am), data = mtcars, keep = "am")
  expect_output(print(selection_stability(cmp, 5)), "among the candidates with am")
})
