test_that("predictions reuse the basis, read offsets again and have lm()'s intervals", {
  d <- crop_data()
  formula <- crop ~ poly(rain, 3) + soil + offset(2 * sun)
  fit <- fit_ols(formula, d, weights = w)
  reference <- lm(formula, d, weights = w)
  new <- data.frame(rain = c(2, 4, NA), soil = "sand", sun = c(0, 100, 1))
  options <- list(
    list(new), list(new, interval = "confidence", level = 0.9), list(new, se.fit = TRUE),
    list(new, interval = "prediction", weights = 2), list(new, type = "terms", se.fit = TRUE),
    list(interval = "confidence"), list(NULL, se.fit = TRUE)
  )
  for (given in options) {
    expect_equal(do.call(predict, c(list(fit), given)), do.call(predict, c(list(reference), given)))
  }
  expect_error(predict(fit, transform(new, soil = "peat")), "peat", class = "lmvet_bad_input")
})

test_that("methods that need the whole decomposition get lm()'s", {
  d <- crop_data()
  d$twice <- 2 * d$rain
  d$w[3] <- 0
  formula <- crop ~ rain + twice + soil + sun
  fit <- fit_ols(formula, d, weights = w)
  reference <- lm(formula, d, weights = w)
  methods <- list(
    effects = function(x) effects(x)[1:5], influence = influence, dfbetas = dfbetas,
    dffits = dffits, covratio = covratio, drop1 = function(x) drop1(x, test = "F"),
    add1 = function(x) add1(x, ~ . + clay), alias = function(x) alias(x)$Complete,
    labels = labels, variables = variable.names, dummy = dummy.coef,
    reml = function(x) logLik(x, REML = TRUE), pivot = function(x) x[["qr"]]$pivot,
    partial = function(x) residuals(x, "partial"), abbreviated = function(x) x$coef,
    predicted = function(x) suppressWarnings(predict(x, d[1:3, ], se.fit = TRUE))
  )
  expect_equal(lapply(methods, do.call, list(fit)), lapply(methods, do.call, list(reference)))
  expect_equal(qr(fit_ols(crop ~ rain, d))$qr, qr(lm(crop ~ rain, d))$qr)
  stored <- unclass(fit_ols(crop ~ rain, d, x = TRUE, y = TRUE, qr = TRUE))
  parts <- c("x", "y", "qr", "effects")
  expect_equal(stored[parts], lm(crop ~ rain, d, x = TRUE, y = TRUE)[parts])
})

test_that("the printouts are those of lm()", {
  d <- crop_data()
  d$rain[4] <- NA
  shown <- function(x) sub("fit_ols", "lm", capture.output(x, summary(x)), fixed = TRUE)
  expect_identical(shown(fit_ols(crop ~ rain + soil, d)), shown(lm(crop ~ rain + soil, d)))
})

test_that("anova() and AIC() take several fits, of either kind", {
  small <- lm(mpg ~ wt, mtcars)
  large <- lm(mpg ~ wt + hp, mtcars)
  fit <- fit_ols(mpg ~ wt + hp, mtcars)
  expect_equal(anova(fit_ols(mpg ~ wt, mtcars), fit), anova(small, large))
  expect_equal(anova(small, fit, test = "Chisq"), anova(small, large, test = "Chisq"))
  expect_equal(AIC(small, fit)$AIC, AIC(small, large)$AIC)
})

test_that("parameters estimated outside the fit are counted", {
  fit <- fit_ols(mpg ~ wt, mtcars)
  fit$extra_parameters <- 1
  expect_equal(AIC(fit), AIC(lm(mpg ~ wt, mtcars)) + 2)
  expect_equal(AIC(fit_from_set(as_model_set(fit), 1L)), AIC(fit))
})

test_that("MASS takes a fit for an lm", {
  skip_if_not_installed("MASS")
  fit <- fit_ols(mpg ~ wt + hp, mtcars)
  reference <- lm(mpg ~ wt + hp, mtcars)
  expect_equal(MASS::boxcox(fit, plotit = FALSE), MASS::boxcox(reference, plotit = FALSE))
  expect_equal(MASS::studres(fit), MASS::studres(reference))
})

test_that("excluded rows and rows of weight zero leave the others' influence in place", {
  d <- crop_data()
  d$sun[c(5, 20)] <- NA
  d$w[c(2, 11)] <- 0
  fit <- fit_ols(crop ~ sun, d, weights = w, na.action = na.exclude)
  reference <- lm(crop ~ sun, d[-c(2, 5, 11, 20), ], weights = w)
  for (measure in list(hatvalues, rstandard, rstudent, cooks.distance)) {
    expect_length(measure(fit), 38)
    expect_equal(measure(fit)[-c(4, 18)], measure(reference))
  }
})

test_that("new data are read as the fit's data were", {
  d <- crop_data()
  d$seed <- c("old", "old ", " new", "new")
  d$wait <- as.difftime(d$rain, units = "hours")
  fit <- fit_ols(crop ~ seed + wait, d)
  expected <- fitted(lm(crop ~ trimws(seed) + rain, d))
  units(d$wait) <- "mins"
  d$seed[1] <- ""
  expect_equal(predict(fit, d), replace(expected, 1, NA))
  expect_error(predict(fit, transform(d, seed = "wild")), "wild", class = "lmvet_bad_input")
  expect_error(fit_ols(d$corp ~ d$rain), "corp", class = "lmvet_bad_input")
})

test_that("anova() gives a classed error where a row of weight zero overflows its sums", {
  d <- transform(mtcars, mpg = replace(mpg, 1, 1e300), w = c(0, rep(1, 31)))
  expect_error(anova(fit_ols(mpg ~ wt, d, weights = w)), class = "lmvet_bad_input")
})
