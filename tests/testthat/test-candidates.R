small <- lm(mpg ~ wt, mtcars)
large <- lm(mpg ~ wt + hp, mtcars)
labels_of <- function(...) compare_models(..., diagnose = FALSE)$model

test_that("labels are names, else symbols, else numbered, in the order given", {
  expect_equal(compare_models(list(large, b = small, mpg ~ 1), data = mtcars)$model, c(
    "large", "b", "model3"
  ))
  expect_equal(compare_models(large, small)$model, c("large", "small"))
  expect_equal(compare_models(a = large, small, z = large)$model, c("a", "small", "z"))
  expect_equal(compare_models(a = large, m = small)$model, c("a", "m"))
  expect_equal(labels_of(a = large, b = small), c("a", "b"))
  expect_equal(labels_of(list(a = small, a = large)), c("a", "a_1"))
  expect_equal(labels_of(list(small, model1 = large)[1:2]), c("model1_1", "model1"))
})

test_that("fits and formulas can be mixed", {
  table <- compare_models(mpg ~ hp, large, mpg ~ 1, data = mtcars)
  expect_equal(table$AIC, AIC(lm(mpg ~ hp, mtcars), large, lm(mpg ~ 1, mtcars))$AIC)
})

test_that("what is not a model is named", {
  expect_error(compare_models(), "no models", class = "lmvet_bad_input")
  expect_error(compare_models(list()), "no models", class = "lmvet_bad_input")
  expect_error(compare_models(list(small, NULL)), "model2", class = "lmvet_bad_input")
  expect_error(compare_models(mpg ~ wt, mtcars), "data = ", class = "lmvet_bad_input")
  expect_error(compare_models(small, dignose = FALSE), "dignose", class = "lmvet_bad_input")
})

test_that("a comparison's models can be compared again, beside their revisions", {
  a <- lm(mpg ~ wt, mtcars)
  b <- lm(mpg ~ hp, mtcars[32:1, ])
  c <- lm(mpg ~ qsec, mtcars)
  cmp <- compare_models(a, b, c)
  expect_equal(compare_models(cmp[2:3, ])$delta_AIC, AIC(b, c)$AIC - AIC(b))
  revisions <- suggest_revisions(cmp, most = 1)
  again <- compare_models(cmp, revisions, scale = "original")
  expect_equal(again$AIC, c(AIC(a, b, c)$AIC, AIC(a) + unique(revisions$delta_AIC)))
  expect_equal(compare_models(list(cmp, revisions), scale = "original")$AIC, again$AIC)
})
