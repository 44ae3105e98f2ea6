test_that("weights, zero weights and offsets are treated as lm() treats them", {
  d <- crop_data()
  fit <- fit_ols(crop ~ rain + soil, d, weights = w)
  expect_same_as_lm(fit, lm(crop ~ rain + soil, d, weights = w))
  d$w[c(1, 14, 15)] <- 0
  fit <- fit_ols(crop ~ rain + offset(sun), d, weights = w, offset = clay / 2)
  expect_same_as_lm(fit, lm(crop ~ rain + offset(sun), d, weights = w, offset = clay / 2))
  expect_identical(nobs(fit), 37L)
})

test_that("the later of two dependent columns is aliased, and tol decides", {
  d <- crop_data()
  d$total <- 10 * (d$rain + d$sun)
  formula <- crop ~ rain + sun + total + clay
  expect_same_as_lm(fit_ols(formula, d), lm(formula, d))
  d$near <- d$rain + 1e-9 * d$clay
  expect_true(is.na(coef(fit_ols(crop ~ rain + near, d))[["near"]]))
  expect_false(anyNA(coef(fit_ols(crop ~ rain + near, d, tol = 1e-12))))
})

test_that("a timestamp keeps its slope", {
  d <- crop_data()
  d$when <- as.POSIXct("2024-05-01", tz = "UTC") + 600 * seq_len(40)
  expect_same_as_lm(fit_ols(crop ~ when + rain, d), lm(crop ~ when + rain, d), 1e-6)
})

test_that("an ill-conditioned polynomial recovers its exact coefficients", {
  d <- data.frame(x = 0:20)
  d$y <- rowSums(outer(d$x, 0:5, `^`))
  expect_equal(unname(coef(fit_ols(y ~ poly(x, 5, raw = TRUE), d))), rep(1, 6), tolerance = 1e-12)
})

test_that("models with no intercept, no slope or no terms agree with lm()", {
  d <- crop_data()
  for (formula in c(crop ~ 0 + rain, crop ~ 0 + soil + rain, crop ~ 1)) {
    expect_same_as_lm(fit_ols(formula, d), lm(formula, d))
  }
  expect_equal(residuals(fit_ols(crop ~ 0, d)), residuals(lm(crop ~ 0, d)))
  expect_equal(AIC(fit_ols(crop ~ 0, d)), AIC(lm(crop ~ 0, d)))
})

test_that("a row of leverage 1 and a saturated fit agree with lm()", {
  d <- crop_data()
  d$farm <- factor(c("solo", rep(c("east", "west", "north"), 13)))
  fit <- fit_ols(crop ~ rain + farm, d)
  reference <- lm(crop ~ rain + farm, d)
  expect_equal(hatvalues(fit), hatvalues(reference))
  expect_equal(rstudent(fit), rstudent(reference))
  expect_equal(cooks.distance(fit), cooks.distance(reference))
  expect_equal(coef(fit_ols(crop ~ ., d[2:4, ])), coef(lm(crop ~ ., d[2:4, ])))
})

random_problem <- function() {
  n <- sample(c(45, 80, 300), 1)
  unit <- function() 10^sample(c(0, 0, -60, -8, 8, 60), 1)
  d <- data.frame(
    a = rnorm(n) * unit(), b = rexp(n) * unit(), c = runif(n, 1, 2), k = sample(20L, n, TRUE),
    f = factor(sample(rep_len(c("p", "q", "r"), n)), c("unused", "p", "q", "r")),
    o = ordered(sample(rep_len(1:3, n))), s = sample(rep_len(c("u", "v"), n)), l = runif(n) < 0.5
  )
  d$twin <- 2 * d$c - d$k
  d$y <- d$c + as.integer(d$f) + rnorm(n)
  d$w <- switch(sample(3, 1), rep(1, n), rexp(n) * unit(), replace(runif(n), sample(n, 3), 0))
  for (name in sample(names(d), sample(0:3, 1))) d[sample(n, 2), name] <- NA
  if (runif(1) < 0.3) rownames(d) <- paste0("case", sample(n))
  terms <- c(
    "a", "b", "c", "k", "f", "o", "s", "l", "twin", "log(b)", "c:f", "a:s", "s:l", "I(c^2)",
    "splines::ns(k, 3)", "offset(c)"
  )
  if (runif(1) < 0.3) d$y <- d$y * 1e8
  formula <- reformulate(sample(terms, sample(6, 1)), "y", intercept = runif(1) < 0.8)
  arguments <- list(weights = quote(w), subset = quote(k > 2), offset = quote(k / 10))
  arguments <- arguments[runif(3) < c(0.5, 0.25, 0.15)]
  # lm.influence() misplaces rows when it has both zero weights and na.exclude to pad.
  if (runif(1) < 0.4 && all(d$w > 0, na.rm = TRUE)) arguments$na.action <- quote(na.exclude)
  c(list(formula, d), arguments)
}

test_that("random formulas on random data agree with lm()", {
  for (seed in seq_len(as.integer(Sys.getenv("LMVET_RANDOM_FITS", "60")))) {
    arguments <- withr::with_seed(seed, random_problem())
    fit <- do.call(fit_ols, arguments)
    reference <- do.call(lm, arguments)
    if (reference$rank == 0L) next
    expect_same_as_lm(fit, reference, 1e-6, info = paste("seed", seed))
    # summary.lm() takes tiny weights for a perfect fit, and warns.
    errors_of <- function(x) sqrt(diag(suppressWarnings(vcov(x))))
    errors <- errors_of(reference)
    expect_lt(max(abs(coef(fit) - coef(reference)) / errors, na.rm = TRUE), 1e-7)
    expect_lt(max(abs(errors_of(fit) / errors - 1), na.rm = TRUE), 1e-7)
  }
})

test_that("a fit made in a function saves without that function's workspace", {
  make <- function(fitter) {
    ballast <- runif(1e5)
    d <- crop_data()
    degree <- 2
    update(fitter(crop ~ poly(rain, degree), d), . ~ . + sun)
  }
  environment(make) <- list2env(list(crop_data = crop_data), parent = asNamespace("lmvet"))
  bytes <- serialize(make(fit_ols), NULL)
  expect_lt(length(bytes), 2e5)
  new <- data.frame(rain = 1:3, sun = 0)
  expect_equal(predict(unserialize(bytes), new), predict(make(lm), new))
})

test_that("get_model() gives a candidate on the rows that it was compared on", {
  d <- crop_data()
  d$sun[c(2, 9)] <- NA
  d$wet <- d$clay > 0
  formulas <- list(small = crop ~ poly(rain, 2) + wet + soil, large = crop ~ rain + sun)
  comparison <- suppressMessages(compare_models(formulas, data = d, diagnose = FALSE))
  fit <- get_model(comparison, "small")
  reference <- lm(formulas$small, d, subset = !is.na(sun))
  expect_equal(coef(fit), coef(reference))
  expect_equal(residuals(fit), residuals(reference))
  expect_equal(
    predict(fit, d[1:3, ], interval = "prediction"),
    predict(reference, d[1:3, ], interval = "prediction")
  )
  expect_equal(AIC(update(fit, . ~ . + clay)), AIC(update(reference, . ~ . + clay)))
  expect_equal(coef(get_model(comparison[2:1, ], 1)), coef(lm(formulas$large, d)))
  expect_error(get_model(comparison, "tiny"), "small", class = "lmvet_bad_input")
  expect_error(get_model(comparison, 3), class = "lmvet_bad_input")
  expect_error(get_model(reference, "small"), class = "lmvet_bad_input")
})
