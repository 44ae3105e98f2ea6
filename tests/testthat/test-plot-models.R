fitted_points <- function(figure, model) {
  figure$data[figure$data$model == model & figure$data$axis == "Fitted value", ]
}

test_that("each model's residuals are plotted against its fitted values, on one scale", {
  fits <- curved_fits()
  figure <- autoplot(compare_models(fits))
  for (model in names(fits)) {
    points <- fitted_points(figure, model)
    expect_setequal(points$row, names(residuals(fits[[model]])))
    expect_equal(points$x, unname(fitted(fits[[model]])[points$row]))
    expect_equal(points$y, unname(residuals(fits[[model]])[points$row]))
  }
  built <- ggplot2::ggplot_build(figure)$layout
  expect_length(unique(lapply(built$panel_params, `[[`, "y.range")), 1L)
  expect_length(unique(lapply(built$panel_params[built$layout$ROW == 1L], `[[`, "x.range")), 1L)
})

test_that("headings give the name, delta AIC and finding, as does the alt text", {
  fits <- curved_fits()
  figure <- autoplot(compare_models(fits))
  headings <- levels(figure$data$panel)
  delta <- AIC(fits$straight) - AIC(fits$curved)
  expect_identical(headings[1L], sprintf("straight, delta AIC %.1f\ncurve in x", delta))
  expect_identical(headings[3L], "curved, delta AIC 0.0\nno pattern found")
  expect_match(ggplot2::get_alt_text(figure), "straight .* against x\\): curve in x")
})

test_that("a flagged model is shown on its guilty predictor, and a clean one has no colour", {
  fits <- curved_fits()
  figure <- autoplot(compare_models(fits))
  layout <- plotted_layout(figure)
  expect_equal(c(layout$ROW, layout$COL), c(1, 2, 1, 1, 1, 2))
  closer <- figure$data[figure$data$axis == "x", ]
  expect_identical(unique(closer$model), "straight")
  expect_equal(closer$x, fits$straight$model[closer$row, "x"])
  lines <- plotted(figure, "GeomPath")
  curve <- lines[lines$colour == flag_colour, ]
  expect_identical(unique(curve$panel), unique(closer$panel))
  expect_gt(cor(curve$y, (curve$x - 5)^2), 0.95)
  expect_false(any(figure$data$colour == flag_colour))
})

test_that("of many models the leading ones are shown, and the caption says so", {
  data <- transform(simulated_line(200), y = x + noise)
  formulas <- lapply(30:1, function(k) eval(bquote(y ~ x + I(sin(.(k) * z)))))
  cmp <- compare_models(stats::setNames(formulas, paste0("m", 1:30)), data = data, diagnose = FALSE)
  figure <- autoplot(cmp)
  expect_identical(unique(figure$data$model), cmp$model[order(cmp$AIC)[1:8]])
  expect_match(plotted_caption(figure), "8 leading models of 30")
  expect_match(levels(figure$data$panel), "not checked")
  expect_length(unique(autoplot(cmp, max_rows = 5, max_columns = 6)$data$model), 30L)
})

test_that("panels never share a place, and a detail is right under its model", {
  for (code in 0:255) {
    wanted <- 1L + as.integer(intToBits(code))[1:8]
    layout <- arrange_models(wanted, 1:8, c(2L, 4L))
    first <- cumsum(layout$sizes) - layout$sizes + 1L
    pairs <- first[layout$sizes == 2L]
    places <- layout$places
    sound <- c(
      !anyDuplicated(places), places$row <= 2L, places$column <= 4L, length(layout$models) >= 4L,
      layout$sizes == wanted[layout$models], places$column[pairs] == places$column[pairs + 1L]
    )
    if (!all(sound)) break
  }
  expect_true(all(sound), label = toString(wanted))
})

test_that("weighted residuals do not depend on the weights' units", {
  data <- transform(simulated_line(50), y = x + noise, w = exp(z))
  fit <- lm(y ~ x, data, weights = w)
  figure <- autoplot(compare_models(list(a = fit, b = lm(y ~ x, data, weights = 1000 * w))))
  expected <- weighted.residuals(fit) / sqrt(exp(mean(data$z)))
  for (model in c("a", "b")) {
    points <- fitted_points(figure, model)
    expect_equal(points$y, unname(expected[points$row]))
  }
  expect_identical(figure$labels$y, "Weighted residual")
})

test_that("residuals of different response scales are standardised", {
  fits <- list(raw = lm(dist ~ speed, cars), logged = lm(log(dist) ~ speed, cars))
  figure <- autoplot(compare_models(fits, scale = "original"))
  for (model in names(fits)) {
    points <- fitted_points(figure, model)
    expect_equal(points$y, unname(residuals(fits[[model]])[points$row]) / sigma(fits[[model]]))
  }
  expect_match(plotted_caption(figure), "different scales")
})

test_that("an exact fit shows no rounding noise", {
  data <- transform(simulated_line(30), y = 2 * x + z)
  figure <- autoplot(compare_models(list(whole = y ~ x + z), data = data))
  expect_true(all(figure$data$y == 0))
  expect_identical(levels(figure$data$panel), "whole\nexact fit: no residuals")
})

test_that("many findings are cut down to a short heading", {
  findings <- data.frame(
    pattern = c("curvature", "curvature", "funnel", "serial", "nonnormal"),
    headline = c("curve in a", "curve in b", "funnel in b", "runs in row order", "right skew")
  )
  expect_identical(brief_findings(findings[c(1L, 3L), ]), "curve in a; funnel in b")
  expect_identical(brief_findings(findings[2:3, ]), "curve and funnel in b")
  expect_identical(brief_findings(findings[1:3, ]), "2 curves; funnel in b")
  expect_identical(brief_findings(findings), "2 curves; funnel in b; 2 other kinds")
})
