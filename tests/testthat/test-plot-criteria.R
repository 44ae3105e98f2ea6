reaction_fits <- function() {
  degrees <- c(line = 1, quadratic = 2, cubic = 3, wiggly = 8)
  lapply(degrees, function(degree) eval(bquote(lm(yield ~ poly(temp, .(degree)), reaction))))
}

test_that("each criterion is plotted against the number of coefficients", {
  fits <- reaction_fits()
  points <- autoplot(compare_models(fits), type = "criteria")$data
  expected <- list(
    r_squared = function(fit) summary(fit)$r.squared,
    adj_r_squared = function(fit) summary(fit)$adj.r.squared,
    loo_rmse = function(fit) sqrt(mean((residuals(fit) / (1 - hatvalues(fit)))^2)),
    AIC = AIC, BIC = BIC
  )
  expect_setequal(points$criterion, names(expected))
  for (criterion in names(expected)) {
    part <- points[points$criterion == criterion, ]
    expect_equal(part$y, unname(vapply(fits[part$model], expected[[criterion]], 0)))
    expect_equal(part$x, unname(vapply(fits[part$model], function(fit) fit$rank, 0)))
  }
})

test_that("the sweet spot is marked in every panel, and each panel names its best", {
  figure <- autoplot(compare_models(reaction_fits()), type = "criteria")
  marked <- plotted(figure, "GeomVline")
  expect_identical(marked$model, rep("quadratic", 5L))
  expect_equal(marked$x, rep(3, 5L))
  expect_identical(unique(figure$data$model[figure$data$flagged]), "line")
  expect_no_warning(text <- drawn_text(figure))
  expect_true(all(c("highest: wiggly", "lowest: quadratic", "line", "cubic") %in% text))
  expect_match(ggplot2::get_alt_text(figure), "BIC, lowest: quadratic")
})

test_that("the line joins the best model of each size", {
  cmp <- compare_models(list(a = mpg ~ qsec, b = mpg ~ wt, c = mpg ~ wt + hp), data = mtcars)
  expect_setequal(plotted(autoplot(cmp, type = "criteria"), "GeomLine")$model, c("b", "c"))
})

test_that("exact fits are left out, and said to be", {
  data <- transform(simulated_line(30), y = 2 * x + z)
  cmp <- compare_models(list(part = y ~ x, whole = y ~ x + z), data = data)
  figure <- autoplot(cmp, type = "criteria")
  expect_identical(unique(figure$data$model), "part")
  expect_match(plotted_caption(figure), "Exact fits are left out: whole")
  expect_silent(drawn_text(figure))
  expect_error(autoplot(cmp[2L, ], type = "criteria"), class = "lmvet_bad_input")
})
