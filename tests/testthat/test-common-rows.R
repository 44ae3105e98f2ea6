on_common_rows <- function(...) {
  guard_comparable(common_rows(fit_set(list(...))))
}

test_that("fits are refitted on the rows that they share, however those are labelled", {
  d <- crop_data()
  d$sun[c(2, 9)] <- NA
  d$clay[c(9, 21, 33)] <- NA
  shared <- d[-c(2, 9, 21, 33), ]
  expected <- c(AIC(lm(crop ~ rain + sun, shared, weights = w)), AIC(lm(crop ~ rain + clay, shared)))
  a <- lm(crop ~ rain + sun, d, weights = w)
  for (other in list(d, d[40:1, ], renumbered(d[!is.na(d$clay), ]), renumbered(d[40:1, ]))) {
    set <- on_common_rows(a = a, b = lm(crop ~ rain + clay, other))
    expect_equal(score_models(set)$AIC, expected)
  }
  expect_match(attr(set, "note"), "36 rows.*2 from a and 1 from b")
})

test_that("a refitted model drops empty levels, and its call keeps to the shared rows", {
  d <- crop_data()
  d$sun[d$soil == "chalk"] <- NA
  set <- on_common_rows(a = lm(crop ~ soil, d), b = lm(crop ~ sun, d))
  expected <- coef(lm(crop ~ soil, d[!is.na(d$sun), ]))
  expect_equal(coef(fit_from_set(set, 1L)), expected)
  expect_equal(coef(update(fit_from_set(set, 1L))), expected)
})

test_that("fits on the same rows are left alone", {
  set <- fit_set(list(a = lm(mpg ~ wt, mtcars), b = lm(mpg ~ hp, mtcars[32:1, ])))
  expect_identical(common_rows(set), set)
})

test_that("rows are shared across scales, which the guard then objects to", {
  d <- crop_data()
  set <- common_rows(fit_set(list(a = lm(crop ~ rain, d[-1, ]), b = lm(log(crop) ~ sun, d[-2, ]))))
  expect_identical(model_response(set, 2L), log(d$crop[-(1:2)]))
  expect_error(guard_comparable(set), "scales", class = "lmvet_incomparable")
})

test_that("rows that cannot be paired are refused, not guessed", {
  d <- crop_data()
  expect_error(
    on_common_rows(a = lm(crop ~ rain, d[1:20, ]), b = lm(crop ~ rain, d[21:40, ])),
    class = "lmvet_incomparable"
  )
  d$crop <- rep(1:4, 10)
  expect_error(
    on_common_rows(a = lm(crop ~ rain, d), b = lm(crop ~ sun, renumbered(d[-2, ]))),
    "Can't tell", class = "lmvet_incomparable"
  )
})
