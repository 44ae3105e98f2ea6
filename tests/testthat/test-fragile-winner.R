fragility <- function(formulas, data) {
  state <- comparison_state(compare_models(formulas, data = data, diagnose = FALSE))
  fragile_winner(state$set, state$table)
}

candidates <- list(line = y ~ x, curve = y ~ x + I(x^2))

test_that("a winner that hangs on one row is reported with its margin", {
  d <- data.frame(x = c(1:19, 40), y = c(1:19 + sin(1:19), 25))
  found <- fragility(candidates, d)
  expect_equal(found[c("row", "best")], list(row = "20", best = "line"))
  expect_equal(found$margin, AIC(lm(candidates$curve, d[-20L, ])) - AIC(lm(y ~ x, d[-20L, ])))
  expect_match(found$note, "without row 20, line wins by")
})

test_that("a clear winner is not, nor is a near tie that one row tips", {
  d <- data.frame(x = 1:40, y = sin(7 * 1:40))
  expect_null(fragility(candidates, transform(d, y = y + x^2 / 20)))
  gap <- function(size) {
    diff(vapply(candidates, function(f) AIC(lm(f, transform(d, y = y + size * x^2))), 0))
  }
  size <- uniroot(function(size) gap(size) + 0.05, c(0, 1), tol = 1e-9)$root
  tie <- transform(d, y = y + size * x^2)
  cmp <- compare_models(candidates, data = tie, diagnose = FALSE)
  expect_true(any(deletion_sensitivity(cmp)$changes_best))
  expect_null(fragility(candidates, tie))
})

test_that("one model, or only exact fits, have no fragile winner", {
  expect_null(fragility(list(mpg ~ wt), mtcars))
  expect_null(fragility(candidates, data.frame(x = 1:9, y = 3 * 1:9)))
})
