cmp <- study_comparison()

test_that("a memo defends the sweet spot against the highest R-squared", {
  expect_snapshot(model_memo(cmp, "m2", reasons = c(prior_gpa = "it confounds study")))
})

test_that("a memo says when the choice is poor, or larger than needed", {
  expect_snapshot(model_memo(cmp, "m1"))
  expect_match(model_memo(cmp, "m3"), "larger than the scores require")
  expect_no_match(model_memo(cmp, "m3"), "poor")
  expect_match(model_memo(study_comparison(keep = "attend"), "m2"), "poor choice. It does not")
  exact <- compare_models(list(a = mpg ~ wt, b = mpg ~ I(2 * mpg)), data = mtcars)
  expect_match(model_memo(exact, "b"), "poor choice. `b` fits the data exactly")
})

test_that("the lowest AIC is a poor choice when its residuals curve", {
  curved <- compare_models(list(a = mpg ~ hp, b = mpg ~ disp), data = mtcars)
  expect_snapshot(model_memo(curved, "b"))
})

test_that("a reason can carry a choice that the scores do not", {
  formulas <- list(a = mpg ~ wt + hp, b = mpg ~ wt + hp + factor(carb))
  carb <- compare_models(formulas, data = mtcars, diagnose = FALSE)
  expect_match(model_memo(carb, "b"), "poor choice")
  memo <- model_memo(carb, "b", reasons = c("factor(carb)" = "The design fixed it."))
  expect_no_match(memo, "poor choice")
  expect_match(memo, "rests on the reasons")
  cost <- diff(vapply(formulas, function(formula) AIC(lm(formula, mtcars)), 0))
  expect_match(memo, sprintf("raises AIC by %.1f", cost))
})

test_that("a memo claims no more than was done", {
  formulas <- list(a = Ozone ~ Temp, b = Ozone ~ Temp + Solar.R)
  air <- suppressMessages(
    compare_models(formulas, data = airquality, diagnose = FALSE, keep = "Temp")
  )
  memo <- model_memo(air, "a")
  expect_match(memo, "the same 111 rows (of 153 in the data)", fixed = TRUE)
  expect_match(memo, "residuals were not checked")
  expect_match(memo, "no reason is recorded")
})

test_that("a row number counts in the table as sorted", {
  expect_identical(model_memo(cmp[3:1, ], 1), model_memo(cmp, "m3"))
})

test_that("names and reasons stay text", {
  memo <- model_memo(awkward_name_comparison(), "<b>c</b>", reasons = c(wt = "*{a}* <i>|`b`"))
  text <- paste(markdown_to(memo, "plain"), collapse = " ")
  for (piece in c(awkward_labels, "*{a}* <i>|`b`")) expect_match(text, piece, fixed = TRUE)
  expect_false(any(grepl("<[bi]>", markdown_to(memo, "html"))))
})

test_that("bad requests are refused by name", {
  expect_snapshot(error = TRUE, {
    model_memo(cmp)
    model_memo(cmp, "{m4}")
    model_memo(cmp[1:2, ], "m2")
    model_memo(mtcars, 1)
    model_memo(cmp, "m2", reasons = "unnamed")
    model_memo(cmp, "m2", reasons = c(attend = "it matters"))
  })
})

test_that("a model that clearly beats the sweet spot is not called too large", {
  cmp <- compare_models(list(kept = mpg ~ am, big = mpg ~ wt * hp), data = mtcars, keep = "am")
  expect_false(grepl("larger than the scores require", model_memo(cmp, "big")))
})
