test_that("thinning keeps a row near every row, the extremes, and the cells' counts", {
  data <- simulated_line(20000)
  y <- replace(data$noise, 777L, 40)
  thinned <- cpp_thin_scatter(data$z, y, 30L)
  cell_along <- function(v) pmin(floor((v - min(v)) / diff(range(v)) * 30), 29)
  cells <- paste(cell_along(data$z), cell_along(y))
  expect_setequal(cells[thinned$rows], cells)
  expect_lte(length(thinned$rows), length(unique(cells)) + 4L)
  expect_identical(thinned$counts, as.vector(table(cells)[cells[thinned$rows]]))
  expect_true(all(c(777L, which.min(y), which.min(data$z), which.max(data$z)) %in% thinned$rows))
})

test_that("thinning copes with constant, huge and missing values", {
  expect_identical(cpp_thin_scatter(c(1, 1, NA), c(2, 2, 2), 10L)$counts[1L], 2L)
  expect_identical(cpp_thin_scatter(c(-1e308, 0, 1e308), c(0, 0, 0), 10L)$rows, 1:3)
  expect_length(cpp_thin_scatter(NA_real_, 1, 10L)$rows, 0L)
})

test_that("large data are thinned, but flagged and extreme rows are drawn and named", {
  data <- simulated_line(30000)
  data$y <- data$x + data$noise
  data$y[12345] <- 200
  fit <- lm(y ~ x, data)
  figure <- autoplot(compare_models(fit))
  points <- figure$data[figure$data$axis == "Fitted value", ]
  expect_lt(nrow(points), 3000L)
  expect_equal(range(points$y), range(residuals(fit)))
  expect_equal(range(points$x), range(fitted(fit)))
  expect_equal(points$y, unname(residuals(fit)[points$row]))
  expect_true("r12345" %in% points$row[points$flagged])
  expect_true("r12345" %in% plotted_labels(figure)$text)
  expect_match(plotted_caption(figure), "thinned")
})

test_that("a flagged row in the thick of the points survives thinning", {
  data <- simulated_line(5000)
  source <- residual_source(as_model_set(lm(noise ~ z, data)), 1L, NULL)
  source$marked <- order(abs(source$residuals) + abs(data$z))[1:20]
  points <- panel_points(source, data$z, 10L)
  expect_setequal(points$row[points$flagged], rownames(data)[source$marked])
})

test_that("the levels of a factor are named, and each row stays at its level", {
  figure <- autoplot(fit_ols(weight ~ group, PlantGrowth))
  points <- figure$data[figure$data$axis == "group", ]
  expect_equal(round(points$x), as.integer(PlantGrowth[points$row, "group"]))
  expect_true(all(levels(PlantGrowth$group) %in% drawn_text(figure)))
})
