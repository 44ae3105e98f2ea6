test_that("one model gets every axis, with the values that stats gives", {
  fit <- lm(mpg ~ wt + qsec, mtcars)
  points <- autoplot(residual_patterns(fit))$data
  expected <- data.frame(
    "Fitted value" = fitted(fit), wt = mtcars$wt, qsec = mtcars$qsec, "Row order" = 1:32,
    "Normal quantile" = qqnorm(residuals(fit), plot.it = FALSE)$x, Leverage = hatvalues(fit),
    check.names = FALSE
  )
  expect_setequal(points$axis, names(expected))
  expect_equal(points$x, as.matrix(expected)[cbind(points$row, points$axis)])
  expect_equal(points$y, unname(residuals(fit)[points$row]))
  expect_equal(autoplot(fit_ols(mpg ~ wt + qsec, mtcars))$data$y, points$y)
})

test_that("each kind of finding is drawn on its own axis", {
  data <- simulated_line(300)
  flagged_axes <- function(y, formula = y ~ x + z) {
    data$y <- y
    lines <- plotted(autoplot(residual_patterns(lm(formula, data))), "GeomPath")
    unique(lines$axis[lines$colour == flag_colour])
  }
  expect_identical(flagged_axes(data$x + data$noise), character())
  expect_identical(flagged_axes(data$x + data$z^2 + data$noise), "z")
  expect_identical(flagged_axes(5 * data$z + data$noise * exp(data$x / 5)), "x")
  expect_identical(flagged_axes(as.numeric(filter(data$noise, 0.7, "recursive"))), "Row order")
  expect_identical(flagged_axes(data$x + qexp(pnorm(data$noise))), "Normal quantile")
  expect_true(flagged_axes((data$x - 5) * data$z + data$noise) %in% c("x", "z"))
})

test_that("an influential row is named, and differs in shape as well as colour", {
  data <- transform(simulated_line(40), y = x + noise)
  data["r7", c("x", "y")] <- c(25, 10)
  figure <- autoplot(residual_patterns(lm(y ~ x, data)))
  flagged <- figure$data[figure$data$colour == flag_colour, ]
  expect_identical(unique(flagged$row), "r7")
  expect_false(any(flagged$shape %in% figure$data$shape[!figure$data$flagged]))
  expect_true("r7" %in% drawn_text(figure))
})

test_that("the guilty predictor is shown when there is no room for all", {
  data <- withr::with_seed(2, as.data.frame(matrix(rnorm(200 * 11), 200)))
  data$V11 <- data$V11 + 3 * data$V1 + data$V10^2
  figure <- autoplot(fit_ols(V11 ~ ., data))
  expect_identical(nlevels(figure$data$panel), 8L)
  expect_true("V10" %in% figure$data$axis)
  expect_match(plotted_caption(figure), "No room for V4")
})

test_that("rows of zero weight are left out", {
  figure <- autoplot(fit_ols(mpg ~ wt, mtcars, weights = rep(0:1, c(2L, 30L))))
  expect_setequal(figure$data$row, rownames(mtcars)[-(1:2)])
})

test_that("a predictor's name may hold a colon", {
  predictors <- list("splines::ns(a)" = 1:3, b = factor(1:3))
  expect_identical(
    interaction_axis("b:splines::ns(a)", predictors), new_axis("predictor", "splines::ns(a)", "b")
  )
})

test_that("runs are drawn in the order that was checked", {
  data <- transform(simulated_line(100), y = z + sin(x) + 0.3 * noise)
  points <- autoplot(residual_patterns(lm(y ~ z, data), order_by = x, data = data))$data
  points <- points[points$axis == "Position when sorted", ]
  expect_identical(points$row[order(points$x)], rownames(data)[order(data$x)])
})
