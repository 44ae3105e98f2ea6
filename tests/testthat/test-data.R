# Expected figures are those that the course prints.

fit_each <- function(data, ...) lapply(list(...), stats::lm, data = data)

found_in <- function(fit) {
  patterns <- as.data.frame(residual_patterns(fit))
  patterns[patterns$flagged, ]
}

# `q` is rounded to `digits`, as in the course's tables.
expect_worked_example <- function(fits, n, p, rss, q, digits) {
  expect_equal(unname(vapply(fits, stats::deviance, 0)), rss, tolerance = 1e-6)
  table <- compare_models(fits, diagnose = FALSE)
  expect_equal(table$n, rep(n, length(fits)))
  expect_equal(table$p, p)
  expect_equal(table$rss, rss, tolerance = 1e-6)
  expect_equal(round(table$Q, digits), q)
}

study_fits <- fit_each(
  studyhabits,
  m1 = final ~ study,
  m2 = final ~ study + prior_gpa,
  m3 = final ~ study + prior_gpa + attend + format + works
)

test_that("the data sets are complete and their values lie in believable ranges", {
  expect_named(studyhabits, c("final", "study", "prior_gpa", "attend", "format", "works"))
  expect_equal(nrow(studyhabits), 200)
  expect_equal(c(nlevels(studyhabits$format), nlevels(studyhabits$works)), c(3, 2))
  expect_true(with(studyhabits, all(final <= 100, attend <= 100, prior_gpa <= 4)))
  expect_true(all(reaction$yield < 100))
  for (data in list(studyhabits, reaction, claims, repairs, field_plots)) {
    expect_false(anyNA(data))
    expect_true(all(Filter(is.numeric, data) > 0))
  }
})

test_that("studyhabits gives the course's R-squared, adjusted R-squared and gaps in AIC and BIC", {
  summaries <- unname(lapply(study_fits, summary))
  expect_equal(round(vapply(summaries, `[[`, 0, "r.squared"), 2), c(0.34, 0.51, 0.55))
  expect_equal(round(vapply(summaries, `[[`, 0, "adj.r.squared"), 3), c(0.337, 0.505, 0.539))
  expect_equal(round(diff(unname(vapply(study_fits, AIC, 0)))), c(-57, -10))
  expect_equal(round(BIC(study_fits$m3) - BIC(study_fits$m2)), 3)
})

test_that("in studyhabits m3 has the lowest AIC and m2 is the unflagged sweet spot", {
  table <- compare_models(study_fits)
  expect_equal(table$df, c(3, 4, 8))
  expect_equal(table$model[which.min(table$AIC)], "m3")
  expect_equal(table$model[table$sweet_spot], "m2")
  expect_equal(table$flags, c("", "", ""))
})

test_that("studyhabits has the confounder, the half-unit term and the group difference", {
  expect_lt(coef(study_fits$m2)[["study"]], 0.75 * coef(study_fits$m1)[["study"]])
  with_works <- lm(final ~ study + prior_gpa + works, studyhabits)
  expect_equal(round(AIC(with_works) - AIC(study_fits$m2), 1), 0.5)
  expect_lt(anova(lm(final ~ format, studyhabits))[["Pr(>F)"]][1], 0.01)
})

test_that("reaction's AIC falls sharply, then barely, then rises; degree 2 is the sweet spot", {
  fits <- fit_each(
    reaction,
    line = yield ~ temp, quadratic = yield ~ poly(temp, 2),
    cubic = yield ~ poly(temp, 3), eighth = yield ~ poly(temp, 8)
  )
  steps <- diff(vapply(fits, AIC, 0))
  expect_lt(steps[["quadratic"]], -30)
  expect_true(steps[["cubic"]] < 0 && steps[["cubic"]] > -2)
  expect_gt(steps[["eighth"]], 4)
  table <- compare_models(fits)
  expect_equal(table$model[table$sweet_spot], "quadratic")
  expect_equal(table$flags[-1], c("", "", ""))
  expect_equal(found_in(fits$line)$pattern, "curvature")
})

test_that("in claims the winner still carries the curve, and a square removes it", {
  fits <- fit_each(claims, A = cost ~ speed, B = cost ~ speed + value, C = cost ~ .)
  expect_worked_example(fits, 20, 2:4, c(80, 50, 40), c(31.725887, 24.325815, 21.862944), 6)
  expect_gt(cor(residuals(fits$B), scale(fitted(fits$B))^2)[1], 0.75)
  expect_equal(found_in(fits$B)$pattern, "curvature")
  expect_equal(found_in(fits$C)$pattern, "curvature")
  expect_equal(nrow(found_in(lm(cost ~ . + I(speed^2), claims))), 0)
})

test_that("in repairs the square removes the curve, and no one row drives its gain", {
  fits <- fit_each(repairs, A = cost ~ age, B = cost ~ age + hours, D = cost ~ age + I(age^2))
  expect_worked_example(fits, 40, c(2, 3, 3), c(120, 100, 70), c(47.944, 42.652, 28.385), 3)
  expect_equal(round(AIC(fits$A) - AIC(fits$D), 3), 19.560)
  expect_equal(found_in(fits$B)$pattern, "curvature")
  expect_equal(found_in(fits$B)$variable, "age")
  expect_equal(nrow(found_in(fits$D)), 0)
  gains <- vapply(seq_len(40), function(row) {
    AIC(lm(cost ~ age, repairs[-row, ])) - AIC(lm(cost ~ age + I(age^2), repairs[-row, ]))
  }, 0)
  expect_gt(min(gains), 15)
})

test_that("in field_plots one plot has high leverage and a large residual in both models", {
  fits <- fit_each(field_plots, A = yield ~ nitrogen, B = yield ~ nitrogen + moisture)
  expect_worked_example(fits, 30, 2:3, c(90, 70), c(36.958, 31.419), 3)
  for (fit in fits) {
    expect_gt(hatvalues(fit)[["P17"]], 3 * mean(hatvalues(fit)))
    expect_gt(abs(rstudent(fit)[["P17"]]), 5)
    found <- found_in(fit)
    expect_true("influence" %in% found$pattern)
    expect_equal(unique(unlist(found$rows)), "P17")
    expect_true(all(found$pattern %in% c("influence", "outliers")))
  }
})

test_that("every exercise has the course's Q", {
  q <- q_score(
    n = c(30, 25, 50, 50, 24, 24), rss = c(90, 52.5, 150, 120, 72, 48), p = c(2, 2, 3, 4, 2, 3)
  )
  expect_equal(round(q, 3), c(36.958, 22.548, 60.931, 51.773, 30.367, 22.636))
  expect_error(
    compare_models(lm(yield ~ nitrogen, field_plots), lm(yield ~ ., field_plots[1:28, ])),
    class = "lmvet_incomparable"
  )
})
