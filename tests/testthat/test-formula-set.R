test_that("formulas share the rows complete in all, and the message names the columns", {
  d <- mtcars
  d$hp[1:2] <- NA
  d$qsec[5] <- NA
  expect_message(
    table <- compare_models(mpg ~ wt, mpg ~ hp, data = d),
    "Dropped 2 of 32 rows.*`hp` \\(2\\)"
  )
  expect_equal(table$AIC[1], AIC(lm(mpg ~ wt, d[-(1:2), ])))
  expect_equal(nobs(update(get_model(table, "model1"), . ~ . + am)), 30)
})

test_that("subset picks rows as it does in lm()", {
  for (rows in list(mtcars$cyl > 4, -(1:5), c(1:20, 3, 3), rownames(mtcars)[4:25])) {
    expect_equal(
      score_formulas(mpg ~ factor(cyl) + wt, data = mtcars, subset = rows)$AIC,
      AIC(lm(mpg ~ factor(cyl) + wt, mtcars[rows, ]))
    )
  }
  expect_equal(score_formulas(mpg ~ wt, data = mtcars, subset = am == 1)$n, 13)
})

test_that("one expression in different environments is different variables", {
  formulas <- lapply(1:3, function(degree) mpg ~ poly(hp, degree))
  expected <- vapply(formulas, function(f) AIC(lm(f, mtcars)), 0)
  expect_equal(score_formulas(formulas, data = mtcars)$AIC, expected)
})

test_that("a factor's coding follows each candidate's other terms and its own contrasts", {
  d <- transform(mtcars, cyl = factor(cyl), am = factor(am))
  contrasts(d$cyl, 1) <- contr.poly(3)
  formulas <- list(mpg ~ 0 + am, mpg ~ 0 + cyl + am, mpg ~ wt:cyl, mpg ~ wt + wt:cyl, mpg ~ cyl)
  expected <- vapply(formulas, function(f) AIC(lm(f, d)), 0)
  expect_equal(score_formulas(formulas, data = d)$AIC, expected)
})

test_that("empty rows give the clean result, even under poly()", {
  padded <- mtcars[c(1:10, NA, 11:32, NA), ]
  table <- suppressMessages(score_formulas(mpg ~ poly(hp, 2), data = padded))
  expect_equal(table$AIC, AIC(lm(mpg ~ poly(hp, 2), mtcars)))
})

test_that("a column taken out of the dot is not checked as a predictor", {
  d <- data.frame(mtcars[c("mpg", "wt")], id = paste0(1:32, ",5"), site = "one")
  expect_equal(score_formulas(mpg ~ . - id - site, data = d)$AIC, AIC(lm(mpg ~ wt, d)))
})

test_that("odd column names are only labels", {
  d <- setNames(mtcars[c("mpg", "wt", "hp")], c("miles {per} gallon", "2nd `wt`", "log(hp)"))
  formula <- `miles {per} gallon` ~ `2nd \`wt\`` + poly(`log(hp)`, 2L)
  expect_equal(coef(get_model(compare_models(formula, data = d), 1)), coef(lm(formula, d)))
})

test_that("bad data are refused by name", {
  refused <- function(pattern, ..., data = mtcars) {
    expect_error(score_formulas(..., data = data), pattern, class = "lmvet_bad_input")
  }
  refused("Did you mean `wt`", mpg ~ WT)
  refused("`weight` is not a column", mpg ~ log(weight))
  refused("`time` is not a column", mpg ~ time)
  refused("`log\\(am\\)` has 19 values that are not finite", mpg ~ log(am))
  refused("negative", mpg ~ wt, weights = hp - 100)
  refused("Every weight is zero", mpg ~ wt, weights = 0 * hp)
  refused("has 3 values", mpg ~ wt, weights = 1:3)
  refused("leaves no rows", mpg ~ wt, subset = hp < 0)
  refused("not in the data", mpg ~ wt, subset = 30:40)
  refused("only one level", mpg ~ factor(am), subset = am == 1)
  refused("needs a response", ~wt)
  refused("No row is complete", mpg ~ wt, data = transform(mtcars, wt = NA))
  refused("more than one column", mpg ~ wt, data = cbind(mtcars, wt = 1))
  refused("must be a data frame", mpg ~ wt, data = as.matrix(mtcars))
  refused("`sep`", mpg ~ wt, data = read.csv(text = "mpg;wt\n21;2.6"))
  refused("`skip`", mpg ~ wt, data = read.csv(text = "Report,\nmpg,wt\n21,2.6"))
  refused("no rows", mpg ~ wt, data = mtcars[0, ])
  refused("need data", mpg ~ wt, data = NULL)
  expect_error(score_formulas(cbind(mpg, hp) ~ wt, data = mtcars), class = "lmvet_unsupported")
})

test_that("a result does not carry its caller's workspace", {
  make <- function() {
    ballast <- sin(1:1e6)
    degree <- length(ballast[1:2])
    compare_models(list(mpg ~ poly(hp, degree), mpg ~ wt), data = mtcars)
  }
  saved <- serialize(make(), NULL)
  expect_lt(length(saved), 1e5)
  expect_equal(AIC(get_model(unserialize(saved), "model1")), AIC(lm(mpg ~ poly(hp, 2), mtcars)))
})
