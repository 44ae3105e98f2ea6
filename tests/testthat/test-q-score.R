test_that("Q is extractAIC() of a fit with those summaries", {
  fit <- lm(mpg ~ wt + hp, mtcars)
  expect_equal(q_score(32, deviance(fit), 3), extractAIC(fit)[2])
  expect_equal(q_score(20, c(a = 80, b = NA), 2:3), c(a = 31.725887, b = NA), tolerance = 1e-7)
  expect_equal(q_score(20, numeric(), 2), numeric())
})

test_that("impossible summaries are refused", {
  expect_error(q_score(20, -1, 2), "`rss`", class = "lmvet_bad_input")
  expect_error(q_score("20", 1, 2), "`n`", class = "lmvet_bad_input")
  expect_error(q_score(20, 2, 80), "order", class = "lmvet_bad_input")
  expect_error(q_score(20, 1:3, 1:2), "lengths", class = "lmvet_bad_input")
  expect_error(q_score(20, 1), "needed", class = "lmvet_bad_input")
})
