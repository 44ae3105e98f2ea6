expect_same_criteria <- function(fit, reference = fit, data = NULL) {
  scores <- score_models(as_model_set(fit, data))
  testthat::expect_equal(
    c(scores$AIC, scores$n, scores$p, scores$rss),
    c(AIC(reference), nobs(reference), reference$rank, deviance(reference))
  )
}

test_that("lm, aov, Gaussian glm and fit_ols fits are scored as stats scores them", {
  d <- crop_data()
  formula <- crop ~ log(rain) * soil + I(clay > 0) + offset(sun)
  for (fitter in list(lm, aov, glm, fit_ols)) {
    expect_same_criteria(fitter(formula, data = d, weights = w, offset = clay))
  }
})

test_that("other kinds of model are unsupported, and other objects are bad input", {
  d <- crop_data()
  fit <- lm(crop ~ rain, d)
  others <- list(
    glm(round(crop) ~ rain, poisson, d), glm(crop ~ rain, gaussian("log"), d),
    lm(cbind(crop, clay) ~ rain, d), aov(crop ~ rain + Error(soil), d), loess(crop ~ rain, d),
    structure(fit, class = c("rlm", "lm"))
  )
  for (other in others) {
    expect_error(fit_set(list(a = fit, odd = other)), "odd", class = "lmvet_unsupported")
  }
  for (other in list(NULL, 3, d, summary(fit), try(stop("failed"), silent = TRUE))) {
    expect_error(fit_set(list(a = fit, odd = other)), "odd", class = "lmvet_bad_input")
  }
})

test_that("the stored contrasts and tolerance are used, not today's", {
  d <- crop_data()
  fit <- lm(crop ~ soil * rain, d, contrasts = list(soil = cbind(trend = -1:1)))
  expect_same_criteria(fit)
  fit <- withr::with_options(list(contrasts = c("contr.sum", "contr.poly")), lm(crop ~ soil, d))
  expect_equal(coef(fit_from_set(as_model_set(fit), 1L)), coef(fit))
  d$near <- d$rain + 1e-4 * d$clay
  expect_same_criteria(lm(crop ~ rain + near, d, tol = 1e-3))
})

test_that("rows of weight zero are dropped, and the others keep their names and places", {
  d <- crop_data()
  d$w[c(1, 14)] <- 0
  d$rain[3] <- NA
  fit <- lm(crop ~ rain, d, weights = w)
  expect_same_criteria(fit)
  set <- as_model_set(fit)
  expect_identical(model_row_names(set, 1L), rownames(d)[-c(1, 3, 14)])
  expect_identical(pooled(set, set$models[[1L]]$rows$index), seq_len(40)[-c(1, 3, 14)])
})

test_that("a fit is judged on its frame, whatever its data hold today", {
  d <- crop_data()
  fit <- lm(crop ~ log(rain), d)
  d <- crop_data(2)
  expect_same_criteria(fit)
})

test_that("model = FALSE is rebuilt only from data that give the same fit", {
  d <- crop_data()
  original <- d
  for (fitter in list(lm, glm)) {
    d <- original
    bare <- fitter(crop ~ rain + soil, data = d, weights = w, subset = sun < 1, model = FALSE)
    expect_same_criteria(bare)
    for (name in c("crop", "rain", "w")) {
      d <- original
      d[[name]] <- d[[name]] * 1.001
      expect_error(as_model_set(bare), "model = FALSE", class = "lmvet_bad_input")
    }
    expect_same_criteria(bare, data = original)
  }
})

test_that("a difftime response is scored by its numbers, and integer64 is refused", {
  d <- crop_data()
  d$wait <- as.difftime(d$crop, units = "days")
  expect_same_criteria(lm(wait ~ rain, d), lm(crop ~ rain, d))
  fit <- lm(crop ~ rain, d)
  class(fit$model$rain) <- "integer64"
  expect_error(as_model_set(fit), "integer64", class = "lmvet_bad_input")
})

test_that("a set holds nothing of the function that made its fit", {
  make <- function() {
    ballast <- runif(1e5)
    update(lm(mpg ~ wt, mtcars), . ~ . + log(hp))
  }
  expect_lt(length(serialize(as_model_set(make()), NULL)), 2e4)
})

test_that("some rows of a comparison give their models, aligned with the first of them", {
  d <- crop_data()
  fits <- list(
    a = lm(crop ~ rain, d), b = lm(crop ~ sun, d[order(d$sun), ]),
    c = lm(crop ~ clay, d[order(d$clay), ])
  )
  set <- as_model_set(compare_models(fits, diagnose = FALSE)[2:3, ])
  expect_named(set$models, c("b", "c"))
  expect_null(set$models$b$alignment)
  expect_identical(model_response(set, 2L)[set$models$c$alignment], model_response(set, 1L))
})

test_that("a fit with no frame is not rebuilt from edited data when the response is large", {
  d <- transform(crop_data(), crop = crop + 1e9)
  fit <- lm(crop ~ rain, d, model = FALSE)
  expect_equal(compare_models(fit)$AIC, AIC(fit), tolerance = 1e-6)
  d$rain[3] <- d$rain[3] + 0.4
  expect_error(compare_models(fit), "changed", class = "lmvet_bad_input")
})

test_that("a frame that was cut down is not mistaken for the fit's rows", {
  fit <- lm(mpg ~ wt, mtcars)
  fit$model <- fit$model[1:10, ]
  expect_equal(compare_models(fit)$AIC, AIC(fit))
})

test_that("a stepwise path stands for its last model", {
  path <- stepwise(mpg ~ wt + hp + drat + qsec, mtcars)
  reference <- lm(formula(path), mtcars)
  expect_equal(coef(get_model(path)), coef(reference))
  expect_equal(residual_patterns(path)$p_value, residual_patterns(reference)$p_value)
})
