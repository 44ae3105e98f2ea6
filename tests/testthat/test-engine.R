test_that("scores agree with stats on random formulas and data", {
  for (seed in 1:60) {
    set.seed(seed)
    d <- random_model_data(sample(c(40, 75, 300), 1))
    d$w[sample(nrow(d), seed %% 3)] <- 0
    if (seed %% 2 == 0) d$w <- 1
    d$y[sample(nrow(d), seed %% 4)] <- NA
    formulas <- replicate(4, random_model_formula())
    fits <- lapply(formulas, function(f) do.call(lm, list(f, quote(d), weights = quote(w))))
    table <- suppressMessages(score_formulas(formulas, data = d, weights = w))
    expect_equal(table$AIC, vapply(fits, AIC, 0), tolerance = 1e-9, info = seed)
    expect_equal(table$BIC, vapply(fits, BIC, 0), tolerance = 1e-9, info = seed)
    expect_equal(table$p, vapply(fits, function(m) m$rank, 0), info = seed)
    expect_equal(table$n, vapply(fits, nobs, 0), info = seed)
    plain <- vapply(fits, function(m) is.null(m$offset), NA)
    summaries <- lapply(fits[plain], summary)
    expect_equal(table$r_squared[plain], vapply(summaries, `[[`, 0, "r.squared"))
    expect_equal(table$adj_r_squared[plain], vapply(summaries, `[[`, 0, "adj.r.squared"))
  }
})

test_that("columns are laid out and aliased as lm() does it", {
  for (seed in 1:60) {
    set.seed(seed)
    d <- random_model_data(60)
    formula <- random_model_formula()
    solution <- solve_model(formula_set(list(m = formula), d), 1)
    expected <- coef(lm(formula, d))
    expect_equal(names(solution$coefficients), names(expected), info = seed)
    expect_equal(unname(solution$coefficients / expected), unname(expected * 0 + 1), info = seed)
  }
})

test_that("leave-one-out error equals refitting, weighted only by shared weights", {
  weighted <- lm(mpg ~ wt + offset(hp / 50), mtcars, weights = qsec)
  other <- lm(mpg ~ wt, mtcars, weights = drat)
  errors <- refitted_loo_errors(weighted)
  expect_equal(
    compare_models(weighted, diagnose = FALSE)$loo_rmse,
    sqrt(weighted.mean(errors^2, mtcars$qsec))
  )
  mixed <- compare_models(weighted, other, diagnose = FALSE)
  expect_equal(mixed$loo_rmse[1], sqrt(mean(errors^2)))
  expect_equal(mixed$Q, c(NA_real_, NA_real_))
  expect_equal(mixed$AIC, AIC(weighted, other)$AIC)
})

test_that("tall and wide designs give lm()'s answer at every thread count", {
  set.seed(1)
  d <- data.frame(x = rnorm(20011), g = factor(sample(70, 20011, TRUE)), w = runif(20011))
  d$y <- d$x + rnorm(20011)
  formulas <- list(y ~ x, y ~ g + x, y ~ poly(x, 3))
  tables <- lapply(1:2, function(threads) {
    withr::local_options(lmvet.threads = threads)
    as.data.frame(score_formulas(formulas, data = d, weights = w))
  })
  expect_identical(tables[[1]], tables[[2]])
  fit <- lm(y ~ g + x, d, weights = w)
  expect_equal(tables[[1]]$AIC[2], AIC(fit))
  errors <- residuals(fit) / (1 - hatvalues(fit))
  expect_equal(tables[[1]]$loo_rmse[2], sqrt(weighted.mean(errors^2, d$w)))
})

test_that("candidates with little in common are scored in separate batches", {
  set.seed(2)
  d <- as.data.frame(matrix(rnorm(50 * 121), 50))
  formulas <- lapply(1:40, function(k) reformulate(names(d)[3 * k - 0:2], "V121"))
  expect_equal(score_formulas(formulas, data = d)$AIC, sapply(formulas, function(f) AIC(lm(f, d))))
})

test_that("refinement recovers coefficients that plain QR loses", {
  # Sixth differences are orthogonal to quintics, so the exact coefficients are all 1.
  x <- rep(0:20, 300)
  noise <- 1e6 * rep((-1)^(0:6) * choose(6, 0:6), 900)
  d <- data.frame(x, y = rowSums(outer(x, 0:5, `^`)) + noise)
  set <- formula_set(list(m = y ~ poly(x, 5, raw = TRUE)), d)
  expect_lt(max(abs(solve_model(set, 1)$coefficients - 1)), 1e-12)
})

test_that("a predictor's units make no difference, however extreme", {
  expected <- AIC(lm(mpg ~ wt + hp, mtcars))
  for (unit in c(1e-300, 1e-160, 1e160, 1e300)) {
    table <- score_formulas(mpg ~ wt + hp, data = transform(mtcars, wt = wt * unit))
    expect_equal(table$AIC, expected)
  }
})

test_that("a response whose squares do not fit in a double is refused", {
  for (unit in c(1e-300, 1e300)) {
    d <- transform(mtcars, mpg = mpg * unit)
    expect_error(score_formulas(mpg ~ wt, data = d), "to square", class = "lmvet_bad_input")
  }
})

test_that("a design past the column limit is refused before it is laid out", {
  d <- data.frame(y = sin(1:2000), a = gl(2000, 1), b = gl(1000, 2), c = gl(500, 4))
  expect_error(score_formulas(y ~ a * b * c, data = d), "limit of 5,000", class = "lmvet_bad_input")
  withr::local_options(lmvet.max_columns = 3)
  expect_error(score_formulas(mpg ~ ., data = mtcars), "11 columns", class = "lmvet_bad_input")
})

test_that("a forked process works after threads have been used", {
  skip_on_os("windows")
  withr::local_options(lmvet.threads = 2)
  d <- data.frame(x = sin(1:1e5), z = cos(1:1e5), y = tan(1:1e5))
  score <- function(i) score_formulas(y ~ x * z, data = d)$AIC
  expected <- score(1)
  expect_identical(parallel::mclapply(1:2, score, mc.cores = 2), list(expected, expected))
})

test_that("a thread option that is not a count is named", {
  withr::local_options(lmvet.threads = "many")
  expect_error(score_formulas(mpg ~ wt, data = mtcars), "lmvet.threads", class = "lmvet_bad_input")
})

test_that("coefficients have model.matrix()'s names", {
  d <- crop_data()
  d$size <- ordered(rep(1:4, 10))
  d$pair <- cbind(d$rain, d$sun)
  d$usual <- tapply(d$rain, d$soil, mean)[d$soil]
  d[["a b"]] <- factor(rep(c("\u00e9", NA), each = 20), exclude = NULL)
  formulas <- list(
    crop ~ 0 + size * soil, crop ~ pair:soil + cbind(u = clay, w), crop ~ usual + scale(sun),
    crop ~ poly(rain, 1) + C(soil, sum) * `a b`, crop ~ soil / size / I(rain > 4), crop ~ 1
  )
  for (formula in formulas) {
    expect_identical(
      names(solve_model(formula_set(list(a = formula), d), 1L)$coefficients),
      colnames(model.matrix(formula, d))
    )
  }
})

test_that("a coefficient, a product or a weighted column out of range is refused", {
  d <- data.frame(y = mtcars$mpg, x = mtcars$wt, w = 1e-300)
  refuses <- function(expr) expect_error(expr, "too large or too small", class = "lmvet_bad_input")
  refuses(fit_ols(I(y * 1e-80) ~ I(x * 1e300), d))
  refuses(fit_ols(I(y * 1e-300) ~ x, d, weights = w))
  refuses(fit_ols(I(y * 1e150) ~ I(x * 1e-300), d, weights = w))
  refuses(fit_ols(I(y * 1e150) ~ 0 + I(x * 1e-300), d, weights = w))
  refuses(fit_ols(y ~ I(x * 1e200):I(x * 1e190), d))
  refuses(fit_ols(y ~ 0 + I(x * 1e200):I(x * 1e190), d))
  small_weights <- fit_ols(I(y * 1e150) ~ x, d, weights = w)
  expect_equal(coef(small_weights) / 1e150, coef(lm(y ~ x, d)))
})
