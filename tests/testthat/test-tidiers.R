test_that("tidy() and glance() describe a comparison", {
  cmp <- study_comparison()
  expect_identical(tidy(cmp), as.data.frame(cmp))
  expect_equal(
    glance(cmp),
    data.frame(models = 3, nobs = 200, lowest_AIC = "m3", lowest_BIC = "m2", sweet_spot = "m2",
               flagged = 0)
  )
  expect_equal(unlist(glance(cmp[1:2, ])[3:5], use.names = FALSE), c("m2", "m2", NA))
})

test_that("tidy() gives residual checks as a plain data frame", {
  patterns <- residual_patterns(lm(mpg ~ hp, mtcars))
  expect_identical(class(tidy(patterns)), "data.frame")
  expect_identical(tidy(patterns)$p_value, patterns$p_value)
})

test_that("augment() lines up every model's residuals with every model's columns", {
  a <- lm(mpg ~ wt, mtcars)
  b <- lm(mpg ~ hp, mtcars[32:1, ], weights = cyl)
  cmp <- compare_models(a, b, diagnose = FALSE)
  rows <- augment(cmp)
  expect_equal(rows$model, rep(c("a", "b"), each = 32))
  expect_equal(rows[c("wt", "hp")], mtcars[rows$.rownames, c("wt", "hp")], ignore_attr = TRUE)
  expected <- cbind(fitted(b), resid(b), hatvalues(b), cooks.distance(b), rstandard(b))
  rows <- augment(cmp, "b")
  expect_equal(as.matrix(rev(rev(rows)[1:5])), expected[rows$.rownames, ], ignore_attr = TRUE)
  expect_error(augment(cmp, "c"), class = "lmvet_bad_input")
})

test_that("a fit's coefficients and summary are those of lm()", {
  formula <- mpg ~ wt + I(2 * wt) + factor(cyl)
  fit <- fit_ols(formula, mtcars, weights = gear)
  reference <- lm(formula, mtcars, weights = gear)
  coefficients <- tidy(fit, conf.int = TRUE, conf.level = 0.9)
  expect_equal(coefficients$term, names(coef(reference)))
  expect_equal(as.matrix(coefficients[-3, 2:5]), coef(summary(reference)), ignore_attr = TRUE)
  expect_equal(as.matrix(coefficients[6:7]), confint(reference, level = 0.9), ignore_attr = TRUE)
  overall <- anova(update(reference, . ~ 1), reference)
  expect_equal(
    unlist(glance(fit)[c("r.squared", "sigma", "statistic", "p.value", "AIC", "nobs")]),
    c(summary(reference)$r.squared, sigma(reference), overall$F[2], overall$`Pr(>F)`[2],
      AIC(reference), 32),
    ignore_attr = TRUE
  )
  expect_equal(nrow(tidy(fit_ols(mpg ~ 0, mtcars), conf.int = TRUE)), 0)
  expect_true(is.na(glance(fit_ols(mpg ~ 1, mtcars))$statistic))
})

test_that("augment() matches a fit's values to the right rows", {
  data <- transform(airquality, w = replace(rep(1:3, 51), 2, 0))
  fit <- fit_ols(log(Ozone) ~ Temp, data, weights = w, na.action = na.exclude)
  used <- which(!is.na(data$Ozone) & data$w > 0)
  reference <- lm(log(Ozone) ~ Temp, data[used, ], weights = w)
  rows <- augment(fit, data)
  expect_equal(rows$Day, data$Day)
  expect_equal(is.na(rows$.fitted), is.na(data$Ozone))
  expect_equal(
    as.matrix(rows[used, c(".fitted", ".resid", ".hat", ".sigma", ".cooksd", ".std.resid")]),
    cbind(fitted(reference), resid(reference), hatvalues(reference), influence(reference)$sigma,
          cooks.distance(reference), rstandard(reference)),
    ignore_attr = TRUE
  )
  expect_equal(nrow(augment(fit)), sum(!is.na(data$Ozone)))
  expect_error(augment(fit, transform(data, Ozone = rev(Ozone))), class = "lmvet_bad_input")
})

test_that("augment() predicts for new data", {
  new <- data.frame(wt = c(2, NA, 4), mpg = 20)
  rows <- augment(fit_ols(mpg ~ wt, mtcars), newdata = new, se_fit = TRUE, interval = "prediction")
  expected <- predict(lm(mpg ~ wt, mtcars), new, se.fit = TRUE, interval = "prediction")
  expect_equal(
    as.matrix(rows[c(".fitted", ".lower", ".upper", ".se.fit", ".resid")]),
    cbind(expected$fit, expected$se.fit, 20 - expected$fit[, 1]),
    ignore_attr = TRUE
  )
})
