test_that("a comparison gets the checks of each of its models", {
  a <- lm(mpg ~ hp, mtcars)
  b <- lm(mpg ~ log(hp) + wt, mtcars)
  checks <- residual_patterns(compare_models(a, b))
  expect_identical(checks$model, rep(c("a", "b"), each = 7))
  expect_identical(checks$pattern, rep(pattern_names, 2))
  expect_equal(checks$p_value, c(residual_patterns(a)$p_value, residual_patterns(b)$p_value))
})

test_that("rows are named as in the data, past missing values and zero weights", {
  data <- plain_data(1)
  row.names(data) <- paste0("{plot} ", 1:80)
  data$x[2] <- NA
  data$w[3] <- 0
  data$y[10] <- 40
  found <- check_of(lm(y ~ x + z, data, weights = w), "outliers")
  expect_identical(found[c("rows", "positions")], list(rows = "{plot} 10", positions = 8L))
})

test_that("order_by finds the runs that shuffling hid, and keeps the rows' names", {
  data <- transform(plain_data(2, 100), day = as.Date("2020-01-01") + 1:100)
  data$y <- data$x + autoregressive(data$e, 0.7) + 15 * (1:100 == 30)
  expected <- residual_patterns(lm(y ~ poly(x, 2) + g, data))
  shuffled <- data[order(data$w), ]
  fit <- lm(y ~ poly(x, 2) + g, shuffled)
  expect_false("serial" %in% flags_of(fit))
  for (checks in list(
    residual_patterns(fit, order_by = day), residual_patterns(fit, order_by = "day"),
    residual_patterns(fit, order_by = shuffled$day)
  )) {
    expect_equal(checks$p_value, expected$p_value)
    expect_identical(checks$rows[checks$pattern == "outliers"], list("30"))
    expect_true(checks$flagged[checks$pattern == "serial"])
  }
  expect_identical(attr(checks, "lmvet")$order$fit, order(shuffled$day))
})

test_that("order_by is taken from `data` once the fit's own data are gone", {
  data <- transform(plain_data(3), day = 80:1)
  kept <- data
  fit <- lm(y ~ x, data)
  data$y <- rev(data$y)
  expect_error(residual_patterns(fit, order_by = day), "day", class = "lmvet_bad_input")
  checks <- residual_patterns(fit, order_by = day, data = kept)
  expect_identical(attr(checks, "lmvet")$order$fit, 80:1)
})

test_that("bad arguments are refused by name", {
  data <- transform(plain_data(4), gappy = replace(w, 3, NA), text = as.character(w))
  fit <- lm(y ~ x, data)
  refused <- function(cause, ...) {
    expect_error(residual_patterns(fit, ...), cause, class = "lmvet_bad_input")
  }
  refused("alpha", alpha = 2)
  refused("min_share", min_share = -1)
  refused("aplha", aplha = 0.1)
  refused("missing in 1 row", order_by = gappy)
  refused("text", order_by = text)
  refused("one value for each row", order_by = 1:3)
  expect_error(residual_patterns(glm(am ~ wt, binomial, mtcars)), class = "lmvet_unsupported")
})

test_that("the printout gives each check, then the findings, and survives subsetting", {
  checks <- residual_patterns(lm(weight ~ height, women))
  expect_snapshot(checks)
  expect_output(print(checks[checks$flagged, ]), "make a U against height")
  expect_output(print(checks[c("pattern", "flagged")]), "curvature +TRUE")
  expect_no_match(capture_output(print(checks[!checks$flagged, ])), "Nothing is flagged")
  expect_output(print(residual_patterns(lm(y1 ~ x1, anscombe))), "Nothing is flagged, but 11 rows")
})
