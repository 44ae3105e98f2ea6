test_that("bins hold the means of their rows", {
  data <- simulated_line(500)
  bins <- cpp_bin_scatter(data$x, data$noise, c(2, 5, 9))
  groups <- cut(data$x, c(-Inf, 2, 5, 9, Inf))
  means <- function(values) as.vector(tapply(values, groups, mean))
  expected <- cbind(tabulate(groups), means(data$x), means(data$noise), means(abs(data$noise)))
  expect_equal(bins, expected)
})

test_that("the curve follows the true bend at any sample size", {
  for (n in c(60, 20000)) {
    data <- simulated_line(n)
    lines <- curve_shape(data$x, 3 * cos(data$x / 1.6) + 0.3 * data$noise)$lines
    expect_lt(max(abs(lines$y - 3 * cos(lines$x / 1.6))), 0.6)
  }
})

test_that("the envelope lies two standard deviations out", {
  data <- simulated_line(20000)
  lines <- funnel_shape(data$x, data$noise * exp(data$x / 5))$lines
  expect_equal(abs(lines$y), 2 * exp(lines$x / 5), tolerance = 0.03)
  expect_equal(sum(lines$y), 0)

  group <- factor(data$z > 0)
  lines <- funnel_shape(group, data$noise * c(1, 3)[group])$lines
  expect_equal(abs(lines$y), c(2, 6)[round(lines$x)], tolerance = 0.03)
})

test_that("the envelope surrounds a curve in the same panel", {
  data <- simulated_line(5000)
  y <- (data$x - 5)^2 + data$noise * exp(data$x / 10)
  lines <- funnel_shape(data$x, y, curve_shape(data$x, y)$lines)$lines
  expect_equal(abs(lines$y - (lines$x - 5)^2), 2 * exp(lines$x / 10), tolerance = 0.1)
})

test_that("an interaction is drawn as the trends of the two groups that differ most", {
  data <- simulated_line(150)
  group <- factor(rep(c("flat", "up", "down"), 50))
  y <- (data$x - 5) * c(-1, 0, 1)[group] + data$noise
  shape <- interaction_shape(data$x, y, group, "g")
  expect_setequal(shape$labels$text, c("g = up", "g = down"))
  expect_setequal(shape$lines$style, c("solid", "dashed"))
  rising <- shape$lines[startsWith(shape$lines$piece, "g = up"), ]
  reference <- lm(y ~ x, data.frame(x = data$x, y = y)[group == "up", ])
  expect_equal(rising$y, unname(predict(reference, rising)))
})

test_that("the longest run is the one that rle() finds", {
  y <- as.numeric(stats::filter(simulated_line(120)$noise, 0.8, "recursive"))
  runs <- rle(y > 0)
  last <- cumsum(runs$lengths)[which.max(runs$lengths)]
  shape <- serial_shape(seq_along(y), y)
  run <- shape$lines[shape$lines$piece == "run", ]
  expect_equal(run$x, (last - max(runs$lengths) + 1):last)
  expect_equal(run$y, y[run$x])
  expect_identical(shape$labels$text, paste(max(runs$lengths), "in a row"))
  expect_identical(cpp_longest_run(c(1, 1, -1, 1, -1, -1), TRUE), c(2L, 5L))
})

test_that("many rows are shown by their drift, or else by a stretch around the run", {
  noise <- simulated_line(50000)$noise
  drift <- serial_shape(seq_along(noise), noise + 2 * sin(seq_along(noise) / 4000))$lines
  expect_equal(drift$y, 2 * sin(drift$x / 4000), tolerance = 0.05)

  shape <- serial_shape(seq_along(noise), as.numeric(stats::filter(noise, 0.5, "recursive")))
  expect_lt(diff(shape$window), 200)
  expect_equal(range(shape$lines$x), shape$window)
})

test_that("shapes survive constant and tied values", {
  expect_true(all(curve_shape(rep(1, 10), 1:10 - 5.5)$lines$y == 0))
  expect_true(all(funnel_shape(as.numeric(1:10), numeric(10))$lines$y == 0))
  expect_equal(range(curve_shape(rep(1:3, 4) * 1e150, rep(c(1, -2, 1), 4))$lines$y), c(-2, 1),
               tolerance = 0.01)
})
