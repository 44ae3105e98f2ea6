test_that("correct models are flagged about as often as alpha allows, and no more", {
  withr::local_seed(1)
  data <- plain_data(1, 40)
  responses <- matrix(rnorm(40 * 600), 40, dimnames = list(NULL, paste0("y", 1:600)))
  data <- cbind(data, responses / sqrt(data$w) + data$x)
  formulas <- lapply(paste(colnames(responses), "~ x + z + g"), as.formula)
  set <- formula_set(setNames(formulas, colnames(responses)), data, rlang::quo(w))
  for (alpha in c(0.05, 0.2)) {
    checks <- diagnose_models(set, alpha)
    flagged <- length(unique(checks$model[checks$flagged]))
    expect_lte(flagged, qbinom(0.99, 600, alpha))
    expect_gte(flagged, qbinom(0.01, 600, alpha / 2))
    expect_true(all(checks$p_value[checks$flagged] <= alpha))
  }
})

test_that("a side effect is not flagged, and its note names the cause", {
  checks <- residual_patterns(lm(weight ~ height, women))
  expect_identical(checks$pattern[checks$flagged], "curvature")
  expect_match(checks$note[checks$pattern == "serial"], "side effect of the curve in height")
})

test_that("two real faults are both flagged, as are curves in two variables", {
  data <- plain_data(2, 200)
  expect_identical(flags_of(lm(x^2 + exp(x / 2) * e ~ x, data)), c("curvature", "funnel"))
  data$y <- data$y + data$x^2 + data$z^2
  checks <- residual_patterns(lm(y ~ x + z, data))
  expect_setequal(checks$headline[checks$flagged], c("curve in x", "curve in z"))
})

test_that("an effect below its floor is reported but not flagged, and floors can be moved", {
  fit <- lm(y + 0.06 * x^2 ~ x + z, plain_data(3, 20000))
  found <- check_of(fit, "curvature")
  expect_lt(found$p_value, 1e-6)
  expect_false(found$flagged)
  expect_match(found$note, "too slight")
  expect_identical(flags_of(fit, min_share = 0.002), "curvature")
})

test_that("a gross error is named in a large sample, and among skewed errors", {
  data <- plain_data(4, 20000)
  data$y[321] <- data$y[321] + 12
  expect_identical(check_of(lm(y ~ x + z, data), "outliers")[c("flagged", "rows")],
                   list(flagged = TRUE, rows = "321"))
  data <- transform(plain_data(4, 300), y = x + qexp(pnorm(e)))
  data$y[21] <- 60
  fit <- lm(y ~ x, data)
  expect_identical(setdiff(flags_of(fit), "influence"), c("outliers", "nonnormal"))
  expect_identical(check_of(fit, "outliers")$rows, "21")
})

test_that("rows sorted by a predictor, a group or the response are not serial", {
  data <- plain_data(5, 120)
  for (key in list(order(data$x), order(data$g), order(data$y), order(data$g, -data$y))) {
    expect_length(flags_of(lm(y ~ x + z + g, data[key, ])), 0)
  }
  found <- check_of(lm(y ~ x, data[order(data$y), ]), "serial")
  expect_false(found$checked)
  expect_match(found$note, "sorted by the response")
  trend <- transform(data, time = 1:120, y = 10 * 1:120 + autoregressive(e, 0.7))
  expect_identical(flags_of(lm(y ~ time, trend)), "serial")
})

test_that("an exact fit raises no flag, nor does what an exact repair leaves", {
  data <- transform(plain_data(6), y = 1e6 + x / 3 + z / 7)
  checks <- residual_patterns(lm(y ~ x + z, data))
  expect_false(any(checks$flagged | checks$checked))
  expect_match(checks$note, "the fit is exact")
  sorted <- data[order(data$x), ]
  expect_identical(flags_of(lm(x^2 ~ x, sorted)), "curvature")
  expect_identical(flags_of(lm(exp(x) ~ x, sorted)), "curvature")
})

test_that("a check that cannot run says why, and a few rows are never called adequate", {
  checks <- residual_patterns(lm(weight ~ group, PlantGrowth))
  expect_identical(checks$pattern[!checks$checked], c("curvature", "interaction"))
  expect_match(checks$note[1], "no numeric predictor")
  expect_true(all(is.na(checks$p_value[!checks$checked])))
  expect_match(residual_patterns(lm(y ~ x + z, plain_data(7, 5)))$note, "too few rows")
  expect_match(check_of(lm(y1 ~ x1, anscombe), "curvature")$note, "11 rows reveal only a strong")
})

test_that("results depend on neither the threads nor the random numbers", {
  fit <- lm(y + x^2 ~ x + z + g, plain_data(8, 30000))
  withr::local_seed(1)
  before <- .Random.seed
  one <- withr::with_options(list(lmvet.threads = 1), residual_patterns(fit))
  expect_identical(withr::with_options(list(lmvet.threads = 2), residual_patterns(fit)), one)
  expect_identical(.Random.seed, before)
})

test_that("wide and tall fits get the same findings on any threads, and after a fork", {
  withr::local_seed(2)
  simulate <- function(rows, columns) {
    d <- as.data.frame(matrix(runif(rows * columns, 1, 5), rows))
    fit_ols(y ~ ., transform(d, y = V1^2 + V2 * rexp(rows)))
  }
  check <- function(fit, threads) {
    withr::with_options(list(lmvet.threads = threads), tidy(residual_patterns(fit)))
  }
  fits <- list(simulate(1500, 70), simulate(120000, 3))
  expected <- lapply(fits, check, threads = 1)
  for (found in expected) {
    flags <- paste(found$pattern, found$variable)[found$flagged]
    expect_true(all(c("curvature V1", "funnel V2") %in% flags))
  }
  expect_identical(lapply(fits, check, threads = 2), expected)
  skip_on_os("windows")
  expect_identical(parallel::mclapply(fits, check, threads = 2, mc.cores = 2), expected)
})

test_that("the size of the weights makes no difference", {
  data <- transform(plain_data(9), y = y + x^2)
  expected <- residual_patterns(lm(y ~ x + z, data, weights = w))$p_value
  for (size in c(1e-280, 1e280)) {
    expect_equal(residual_patterns(lm(y ~ x + z, data, weights = w * size))$p_value, expected)
  }
})
