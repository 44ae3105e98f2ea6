test_that("the path is that of step()", {
  for (i in seq_along(search_formulas)) {
    for (direction in c("both", "backward", "forward")) {
      criterion <- if (i %% 3 == 0) "BIC" else "AIC"
      expect_step_path(search_formulas[[i]], search_data(i), direction, criterion, NULL, i > 5)
    }
  }
  expect_step_path(search_formulas$interactions, search_data(9), "both", keep = "x:a")
  expect_step_path(search_formulas$plain, search_data(10), "forward", keep = c("v", "o"))
})

test_that("a dropped term can come back", {
  adds <- function(seed) "add" %in% stepwise(search_formulas$aliased, search_data(seed))$path$move
  expect_step_path(search_formulas$aliased, search_data(Find(adds, 1:12)), "both")
})

test_that("no single move improves the end model's AICc or adjusted R-squared", {
  for (criterion in c("AICc", "adj_r_squared")) {
    end <- formula(stepwise(mpg ~ ., mtcars, criterion = criterion))
    moves <- paste("~ .", ifelse(names(mtcars) %in% all.vars(end), "-", "+"), names(mtcars))[-1]
    others <- vapply(moves, function(move) score_by_lm(update(end, move), mtcars, criterion), 0)
    expect_lt(score_by_lm(end, mtcars, criterion), min(others))
  }
})

test_that("rows are fixed at the start, without those of weight zero", {
  expect_message(path <- stepwise(Ozone ~ ., airquality), "Dropped")
  expected <- step(lm(Ozone ~ ., na.omit(airquality)), direction = "both", trace = 0)
  expect_equal(compare_models(path, diagnose = FALSE)$AIC, AIC(expected))
  expect_equal(
    stepwise(mpg ~ . - vs, mtcars, weights = vs)$path,
    stepwise(mpg ~ . - vs, mtcars, subset = vs == 1)$path
  )
})

test_that("the end model is a candidate like any other", {
  path <- stepwise(mpg ~ ., mtcars)
  expect_equal(deparse(formula(path)), "mpg ~ wt + qsec + am")
  line <- lm(mpg ~ wt, mtcars)
  compared <- compare_models(list(path, line), diagnose = FALSE)
  expect_equal(compared$AIC, c(AIC(lm(mpg ~ wt + qsec + am, mtcars)), AIC(line)))
  expect_identical(as.data.frame(path), path$path)
})

test_that("the printout shows the path and no p-values", {
  lines <- capture.output(print(stepwise(mpg ~ ., mtcars, keep = "hp")))
  expect_match(lines, "keeping hp", all = FALSE)
  expect_match(lines, "- cyl +10 +161.73 +-1.98", all = FALSE)
  expect_false(any(grepl("Pr(", lines, fixed = TRUE)))
  expect_lte(max(nchar(lines)), 80)
  expect_output(print(stepwise(mpg ~ 1, mtcars)), "End model: mpg ~ 1")
})

test_that("an exact response ends at its own terms", {
  path <- stepwise(exact ~ qsec + wt + drat + hp, transform(mtcars, exact = 2 * wt - hp / 7))
  expect_equal(sorted_terms(formula(path)), c("hp", "wt"))
  expect_output(print(path), "fits exactly")
})

test_that("only a forward search may have more coefficients than rows", {
  expect_error(stepwise(mpg ~ ., mtcars[1:8, ]), "forward", class = "lmvet_bad_input")
  expect_lt(max(stepwise(mpg ~ ., mtcars[1:8, ], direction = "forward")$path$p), 8)
  expect_error(stepwise(mpg ~ ., mtcars, direction = "up"), "direction", class = "lmvet_bad_input")
})
