spot_keeping <- function(keep) {
  formulas <- list(mpg ~ wt + hp, mpg ~ wt + hp + poly(drat, 2), mpg ~ wt + hp + gear * carb + vs)
  which(compare_models(formulas, data = mtcars, keep = keep, diagnose = FALSE)$sweet_spot)
}

test_that("the sweet spot contains the kept terms, however they are written", {
  expect_equal(spot_keeping(NULL), 1)
  expect_equal(spot_keeping("drat"), 2)
  expect_equal(spot_keeping("poly(drat,2)"), 2)
  expect_equal(spot_keeping("carb:gear"), 3)
  expect_equal(spot_keeping(~ wt + vs), 3)
})

test_that("terms that no model has are named", {
  expect_error(spot_keeping("qsec"), "`qsec`", class = "lmvet_bad_input")
  expect_error(spot_keeping("wt:hp"), "`wt:hp`", class = "lmvet_bad_input")
  expect_error(spot_keeping("mpg"), "`mpg`", class = "lmvet_bad_input")
  expect_error(spot_keeping(c("drat", "vs")), "all of", class = "lmvet_bad_input")
  expect_error(spot_keeping(3), "character vector", class = "lmvet_bad_input")
})
