tests_of <- function(..., data = mtcars) {
  summary(compare_models(list(...), data = data, diagnose = FALSE))$tests
}

expect_anova <- function(test, smaller, larger) {
  expected <- stats::anova(smaller, larger)[2L, c("Df", "Res.Df", "Sum of Sq", "F", "Pr(>F)")]
  testthat::expect_equal(unlist(test[-(1:2)]), unlist(expected), ignore_attr = TRUE)
}

test_that("the summary adds formulas, F tests and findings", {
  formulas <- list(line = mpg ~ hp, square = mpg ~ poly(hp, 2), raw = mpg ~ hp + I(hp^2))
  expect_snapshot(summary(compare_models(formulas, data = mtcars)))
})

test_that("each model is tested against the next larger ones, as anova() does", {
  fits <- lapply(c(c = 3, a = 1, b = 2), function(degree) lm(mpg ~ poly(hp, degree), mtcars))
  tests <- do.call(tests_of, fits)
  expect_equal(paste(tests$smaller, tests$larger), c("b c", "a b"))
  expect_anova(tests[1, ], fits$b, fits$c)
  expect_anova(tests[2, ], fits$a, fits$b)
})

test_that("nesting is found whatever the names", {
  pairs <- list(
    c(mpg ~ cyl, mpg ~ factor(cyl)), c(mpg ~ I(wt + qsec), mpg ~ wt + qsec),
    c(mpg ~ 1, mpg ~ 0 + factor(am)), c(mpg ~ hp, mpg ~ splines::ns(hp, 3)),
    c(mpg ~ offset(wt), mpg ~ wt), c(mpg ~ wt, mpg ~ wt + qsec + offset(2 * qsec)),
    c(mpg ~ 0, mpg ~ 0 + wt), c(mpg ~ wt + I(2 * wt), mpg ~ wt + hp)
  )
  for (pair in pairs) {
    expect_anova(tests_of(pair[[1]], pair[[2]]), lm(pair[[1]], mtcars), lm(pair[[2]], mtcars))
  }
})

test_that("models that only look nested are not tested", {
  expect_equal(nrow(tests_of(mpg ~ log(hp), mpg ~ hp + wt)), 0)
  expect_equal(nrow(tests_of(mpg ~ wt + offset(drat), mpg ~ wt + hp)), 0)
  expect_equal(nrow(tests_of(mpg ~ wt, mpg ~ 0 + wt + hp + qsec)), 0)
  expect_equal(nrow(tests_of(mpg ~ splines::ns(hp, 2), mpg ~ splines::ns(hp, 3))), 0)
  expect_equal(nrow(tests_of(mpg ~ wt, mpg ~ wt + I(2 * mpg))), 0)
  expect_equal(nrow(tests_of(lm(mpg ~ wt, mtcars), lm(mpg ~ wt + hp, mtcars, weights = cyl))), 0)
  scales <- list(lm(mpg ~ wt, mtcars), lm(log(mpg) ~ wt + hp, mtcars))
  expect_equal(nrow(summary(compare_models(scales, scale = "original"))$tests), 0)
})

test_that("weighted fits with their rows in another order are tested", {
  smaller <- lm(mpg ~ wt, mtcars, weights = cyl)
  larger <- lm(mpg ~ wt + factor(gear), mtcars[order(mtcars$qsec), ], weights = cyl)
  expect_anova(tests_of(smaller, larger, data = NULL), smaller, larger)
})

test_that("a sample of partitioned data decides no nesting", {
  parts <- partitions(1:2, function(i) mtcars[1:16 + 16 * (i - 1), ])
  result <- summary(compare_models(list(mpg ~ wt, mpg ~ wt + hp), data = parts, diagnose = FALSE))
  expect_equal(nrow(result$tests), 0)
  expect_match(printed_text(result), "Nesting cannot be decided")
})

test_that("F tests are those of anova() on the original scale too", {
  small <- lm(log(mpg) ~ wt, mtcars)
  large <- lm(log(mpg) ~ wt + hp, mtcars)
  tests <- summary(compare_models(lm(mpg ~ wt, mtcars), small, large, scale = "original"))$tests
  expect_equal(tests$statistic, anova(small, large)$F[2])
})
