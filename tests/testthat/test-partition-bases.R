# Without an intercept, or under another function, a wrong basis changes the fit.
test_that("polynomials and scaling are those of all the rows", {
  data <- transform(partition_data(), far = x + 1e6)
  expect_like_lm(list(
    y ~ 0 + poly(x, 5), y ~ 0 + poly(k, degree = 3), y ~ poly(far, 2):g, y ~ 0 + poly(z),
    y ~ 0 + poly(x, z, degree = 2), y ~ poly(x, 2, raw = TRUE), y ~ 0 + scale(cbind(x, z)),
    y ~ exp(scale(x)), y ~ exp(scale(x, center = FALSE)), y ~ exp(scale(x, 9)),
    y ~ exp(scale(x, scale = FALSE)), y ~ 0 + poly(exp(scale(x)), 2)
  ), data)
  expect_like_lm(list(scale(y) ~ x), data)
  expect_error(
    compare_models(y ~ poly(pmin(k, 2), 3), data = in_pieces(data)), "distinct",
    class = "lmvet_bad_input"
  )
})

test_that("a remote value leaves the polynomial intact", {
  data <- partition_data(30)
  data$x[1] <- 1e9
  found <- compare_models(y ~ poly(x, 2), data = in_pieces(data, 3), diagnose = FALSE)
  expect_equal(found$rss, deviance(lm(y ~ I(x * (1 - x / 1e9)), data[-1, ])), tolerance = 1e-5)
})

test_that("knots are at the exact quantiles of all the rows", {
  formulas <- list(
    y ~ splines::ns(x, 4), y ~ splines::bs(z, df = 6, degree = 2), y ~ splines::ns(k, 3),
    y ~ splines::ns(x, knots = 10), y ~ splines::ns(z, 3, Boundary.knots = c(0.2, 0.9))
  )
  expect_like_lm(formulas, partition_data())
  large <- partition_data(12000)
  expect_like_lm(formulas, large, in_pieces(large, c(3, 5000)))
  expect_like_lm(formulas, large, in_pieces(large[order(large$x), ], c(3, 5000)))
})

test_that("bases see the rows that they see in memory", {
  data <- partition_data()
  data$x[c(4, 20:60)] <- NA
  formulas <- list(y ~ 0 + poly(x, z, degree = 2), y ~ splines::ns(z, 3), y ~ splines::bs(x, 5))
  compare <- function(data) {
    suppressMessages(compare_models(formulas, data = data, subset = k > 0, diagnose = FALSE))
  }
  expect_equal(numeric_columns(compare(in_pieces(data))), numeric_columns(compare(data)))
})
