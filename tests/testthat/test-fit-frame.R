test_that("na.exclude pads the results, and other actions are honoured", {
  d <- crop_data()
  d$sun[c(6, 7, 22)] <- NA
  fit <- fit_ols(crop ~ rain + sun, d, na.action = na.exclude)
  expect_same_as_lm(fit, lm(crop ~ rain + sun, d, na.action = na.exclude))
  expect_length(residuals(fit), 40)
  impute <- function(frame) replace(frame, is.na(frame), 0)
  fit <- fit_ols(crop ~ sun, d, na.action = impute)
  expect_same_as_lm(fit, lm(crop ~ sun, d, na.action = impute))
  expect_error(fit_ols(crop ~ sun, d, na.action = "na.fail"), class = "lmvet_bad_input")
  expect_error(fit_ols(crop ~ sun, d, na.action = na.pass), "sun", class = "lmvet_bad_input")
})

test_that("subset takes logicals, numbers with repeats, and names", {
  for (rows in list(mtcars$cyl > 4, c(1:20, 3, 3), -(1:4), rownames(mtcars)[32:9])) {
    expect_same_as_lm(
      fit_ols(mpg ~ poly(wt, 2) + factor(cyl), mtcars, subset = rows),
      lm(mpg ~ poly(wt, 2) + factor(cyl), mtcars, subset = rows)
    )
  }
})

test_that("unused levels go, and text and logical columns are coded", {
  d <- crop_data()
  d$soil <- factor(d$soil, c("peat", "chalk", "loam", "sand"))
  d$seed <- rep(c("old", "new", "mixed", "new", "old"), 8)
  d$wet <- d$clay > 0
  expect_same_as_lm(fit_ols(crop ~ soil + seed + wet, d), lm(crop ~ soil + seed + wet, d))
})

test_that("contrasts come from the argument, the factor or the option", {
  d <- crop_data()
  for (coding in list("contr.sum", contr.helmert, cbind(trend = -1:1))) {
    given <- list(soil = coding)
    fit <- fit_ols(crop ~ soil, d, contrasts = given)
    expect_same_as_lm(fit, lm(crop ~ soil, d, contrasts = given))
  }
  withr::with_options(list(contrasts = c("contr.sum", "contr.poly")), {
    fit <- fit_ols(crop ~ soil, d)
    reference <- lm(crop ~ soil, d)
  })
  expect_same_as_lm(fit, reference)
  contrasts(d$soil) <- contr.SAS(3)
  expect_same_as_lm(fit_ols(crop ~ soil, d), lm(crop ~ soil, d))
})

test_that("variables may be back-ticked, in a list or in no data at all", {
  d <- crop_data()
  expect_same_as_lm(fit_ols(d$crop ~ d$rain), lm(d$crop ~ d$rain))
  expect_same_as_lm(fit_ols("crop ~ rain", as.list(d)), lm(crop ~ rain, d))
  names(d)[c(1, 4)] <- c("rain (mm)", "{soil}")
  expect_same_as_lm(fit_ols(crop ~ ., d), lm(crop ~ ., d))
})

test_that("method = 'model.frame' gives lm()'s frame, which car asks for through update()", {
  frame <- function(fitter) update(fitter(mpg ~ log(wt), mtcars), ~hp, method = "model.frame")
  expect_equal(frame(fit_ols), frame(lm), ignore_formula_env = TRUE)
})

test_that("weights are found where fit_ols() is called", {
  formula <- mpg ~ wt
  wrapper <- function(mine) fit_ols(formula, mtcars, weights = mine)
  expect_equal(coef(wrapper(mtcars$hp)), coef(lm(mpg ~ wt, mtcars, weights = hp)))
})

test_that("bad input is refused by class, with its cause", {
  d <- crop_data()
  refuses <- function(code, cause) expect_error(code, cause, class = "lmvet_bad_input")
  refuses(fit_ols(crop ~ rian, d), "rian")
  refuses(fit_ols(~rain, d), "response")
  refuses(fit_ols(crop ~ rain, as.matrix(d)), "data frame")
  refuses(fit_ols(crop ~ rain, d, weights = -w), "egative")
  refuses(fit_ols(crop ~ rain, d, weights = 0 * w), "zero")
  refuses(fit_ols(crop ~ rain, d, weights = 1:3), "40 rows")
  refuses(fit_ols(crop ~ rain, d, subset = rain > 99), "subset")
  refuses(fit_ols(crop ~ rain, d, wieghts = w), "wieghts")
  refuses(fit_ols(crop ~ rain, d[0, ]), "no rows")
  refuses(fit_ols(crop ~ rain, transform(d, rain = NA_real_)), "rain")
  refuses(fit_ols(crop ~ rain, transform(d, rain = rain / 0)), "rain")
  refuses(fit_ols(crop ~ soil, d, subset = soil == "loam"), "soil")
  refuses(fit_ols(soil ~ rain, d), "soil")
  refuses(fit_ols(crop ~ rain, transform(d, rain = sub(".", ",", rain, fixed = TRUE))), "rain")
  refuses(fit_ols(crop ~ rain, d, contrasts = list(soil = "contr.sum")), "soil")
  expect_error(fit_ols(cbind(crop, clay) ~ rain, d), class = "lmvet_unsupported")
})

test_that("variables may be arrays, lags, or named vectors outside any data", {
  d <- crop_data()
  d$usual <- tapply(d$rain, d$soil, mean)[d$soil]
  expect_same_as_lm(fit_ols(crop ~ usual, d), lm(crop ~ usual, d))
  expect_same_as_lm(fit_ols(crop[-1] ~ crop[-40], d), lm(crop[-1] ~ crop[-40], d))
  named <- stats::setNames(d$crop, paste0("plot", 1:40))
  expect_same_as_lm(fit_ols(named ~ d$rain), lm(named ~ d$rain))
  expect_error(fit_ols(crop ~ rain[-1], d), "39 values", class = "lmvet_bad_input")
  expect_error(fit_ols(named ~ absent), "absent", class = "lmvet_bad_input")
})

test_that("a candidate with poly() of a column with gaps can be updated", {
  d <- crop_data()
  d$rain[3] <- NA
  fit <- get_model(suppressMessages(compare_models(crop ~ poly(rain, 2), data = d)))
  reference <- lm(crop ~ poly(rain, 2) + sun, d[-3, ])
  expect_equal(predict(update(fit, . ~ . + sun), d[1:2, ]), predict(reference, d[1:2, ]))
})
