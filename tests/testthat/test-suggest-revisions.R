# Runs every call where the user would, and checks that it gives the stored fit.
checked_revisions <- function(x, ..., env = parent.frame()) {
  revisions <- eval(substitute(suggest_revisions(x, ...)), env)
  withr::local_pdf(NULL)
  for (k in seq_len(nrow(revisions))) {
    result <- suppressWarnings(suppressMessages(eval(str2lang(revisions$call[k]), env)))
    fit <- revisions$fit[[k]]
    testthat::expect_equal(is.null(fit), revisions$outcome[k] == "investigate")
    if (is.null(fit)) next
    used <- names(fitted(fit))
    testthat::expect_equal(fitted(result)[used], fitted(fit), tolerance = 1e-7,
                           label = revisions$call[k])
    testthat::expect_equal(nobs(result), nobs(fit))
    testthat::expect_equal(AIC(result) + 2 * (fit$extra_parameters %||% 0), AIC(fit),
                           tolerance = 1e-7)
  }
  revisions
}

simulated <- function(response, n = 120L, seed = 1L) {
  withr::local_seed(seed)
  d <- data.frame(x = runif(n, 1, 20), z = rnorm(n), g = gl(3L, 1L, n, letters[1:3]), e = rnorm(n))
  d$y <- eval(substitute(response), d)
  d
}

first_formula <- function(revisions) deparse1(formula(revisions$fit[[1L]]))

test_that("the first suggestion undoes a planted fault", {
  cases <- list(
    "y ~ x + z + g + I(x^2)" = simulated(0.1 * (x - 9)^2 + z + e),
    "y ~ log(x) + z + g" = simulated(8 * log(x) + z + e),
    "y ~ x + z + g + x:z" = simulated(x + 0.4 * x * z + e),
    "log(y) ~ x + z + g" = simulated(exp(0.15 * x + 0.3 * z + 0.3 * e))
  )
  for (expected in names(cases)) {
    d <- cases[[expected]]
    revisions <- checked_revisions(lm(y ~ x + z + g, d))
    expect_equal(first_formula(revisions), expected)
    expect_equal(revisions$outcome[1L], "resolved")
    expect_false(any(residual_patterns(revisions$fit[[1L]])$flagged))
  }
})

test_that("it reaches the textbook remedies", {
  skip_if_not_installed("MASS")
  skip_if_not_installed("carData")
  remedy <- function(fit) first_formula(checked_revisions(fit))
  expect_equal(remedy(lm(Volume ~ Girth + Height, trees)), "log(Volume) ~ log(Girth) + log(Height)")
  expect_equal(remedy(lm(Gas ~ Insul + Temp, MASS::whiteside)), "Gas ~ Insul + Temp + Insul:Temp")
  expect_equal(remedy(lm(prestige ~ education + income + women, carData::Prestige)),
               "prestige ~ education + log(income) + women")
  expect_equal(remedy(lm(cycles ~ len + amp + load, carData::Wool)),
               "log(cycles) ~ len + amp + load")
})

test_that("a transformed response is scored by the density of the original", {
  plane <- lm(Volume ~ Girth + Height, trees)
  revisions <- suggest_revisions(plane)
  logged <- lm(log(Volume) ~ log(Girth) + log(Height), trees)
  density <- dlnorm(trees$Volume, fitted(logged), sqrt(mean(residuals(logged)^2)))
  expect_equal(revisions$delta_AIC[1L], -2 * sum(log(density)) + 8 - AIC(plane))
  table <- compare_models(plane, revisions, scale = "original", diagnose = FALSE)
  expect_equal(table$AIC[match(revisions$revision, table$model)] - AIC(plane), revisions$delta_AIC)
})

test_that("a fitted shift and fitted weights count as parameters", {
  d <- transform(simulated(8 * log(x) + 0.5 * e), x = x - 5)
  fit <- lm(y ~ x, d)
  shifted <- checked_revisions(fit)
  expect_match(first_formula(shifted), "log(x + ", fixed = TRUE)
  expect_equal(shifted$delta_AIC[1L], AIC(eval(str2lang(shifted$call[1L]))) + 2 - AIC(fit))
  expect_equal(compare_models(fit, shifted$fit[[1L]], diagnose = FALSE)$df, c(3, 4))

  d <- simulated(2 * z + x * e, n = 300L)
  fit <- lm(y ~ x + z, d)
  weighted <- checked_revisions(fit)
  expect_match(weighted$call[1L], "weights = 1/x^", fixed = TRUE)
  expect_equal(weighted$delta_AIC[1L], AIC(eval(str2lang(weighted$call[1L]))) + 2 - AIC(fit))

  d <- simulated(z + c(1, 4, 1)[g] * e, n = 300L)
  grouped <- checked_revisions(lm(y ~ z + g, d))
  expect_equal(grouped$fit[[1L]]$extra_parameters, 2)
  expect_equal(grouped$outcome[1L], "resolved")
})

test_that("no flag, no suggestion", {
  revisions <- suggest_revisions(lm(y1 ~ x1, anscombe))
  expect_equal(nrow(revisions), 0L)
  expect_true(all(c("model", "pattern", "call", "delta_AIC", "outcome", "fit", "note") %in%
                    names(revisions)))
  expect_output(print(revisions), "No pattern was flagged in the 11 rows")
  expect_error(autoplot(revisions), class = "lmvet_bad_input")
  expect_equal(nrow(suggest_revisions(lm(y ~ x, data.frame(x = 1:9, y = 2 * 1:9)))), 0L)
})

test_that("odd rows and runs are for investigating, and nothing is deleted", {
  d <- simulated(x + e + 12 * (seq_along(x) == 7L))
  revisions <- checked_revisions(lm(y ~ x, d))
  expect_equal(unique(revisions$outcome), "investigate")
  expect_equal(revisions$rows[[1L]], "7")
  expect_true(all(is.na(revisions$delta_AIC)))
  expect_match(revisions$note[1L], "row 7. Was it recorded correctly")

  d <- simulated(x + c(stats::filter(e, 0.8, "recursive")))
  revisions <- checked_revisions(lm(y ~ x, d))
  expect_equal(revisions$pattern, "serial")
  expect_match(revisions$note, "corAR1")
})

test_that("calls run with back-ticked names, dropped rows, subsets, weights and offsets", {
  d <- simulated(20 + 4 * sin(x / 2.5) + z + 0.05 * x * e, n = 200L)
  names(d)[match(c("x", "y"), names(d))] <- c("dose (mg)", "a {b}")
  d$z[c(3L, 50L)] <- NA
  d$w <- rep(c(0, 1, 2, 1), 50L)
  fits <- list(
    lm(`a {b}` ~ `dose (mg)` + z, d),
    lm(`a {b}` ~ `dose (mg)` * g + offset(z), d, subset = e < 1.5, weights = w),
    glm(log(`a {b}`) ~ poly(`dose (mg)`, 2) + z, data = d, na.action = na.exclude),
    fit_ols(`a {b}` ~ . - e - w - g, d)
  )
  for (fit in fits) expect_match(checked_revisions(fit)$call, "`dose (mg)`", fixed = TRUE)
})

test_that("weights that follow the fitted values run with and without dropped rows", {
  d <- simulated((10 + x + 3 * z + 4 * as.integer(g)) * (1 + 0.1 * e), n = 600L)
  expect_match(checked_revisions(lm(y ~ x + z + g, d), most = 9L)$call, "fitted\\(", all = FALSE)
  d$x[5L] <- NA
  expect_match(checked_revisions(lm(y ~ x + z + g, d), most = 9L)$call, "predict\\(", all = FALSE)
})

test_that("calls run when the weights were local to a function and rows were lost", {
  d <- simulated(0.1 * (x - 9)^2 + e)
  d$x[c(4L, 70L)] <- NA
  row.names(d) <- paste0("unit", rev(seq_len(nrow(d))))
  make <- function(...) {
    precision <- rep(c(1, 2, 0, 4), 30L)
    list(
      lm(y ~ x, d, weights = precision),
      lm(y ~ x, d, weights = precision, subset = z < 1, na.action = na.exclude),
      compare_models(y ~ x, data = d, weights = precision)
    )
  }
  for (fit in suppressMessages(make())) {
    expect_match(checked_revisions(fit)$call, "match(row.names(d)", fixed = TRUE)
  }
})

test_that("a spline built in blocks is that of ns()", {
  x <- sin(1:20001) + (1:20001) / 5000
  expected <- splines::ns(x, df = 4)
  attr(expected, "knots") <- unname(attr(expected, "knots"))
  expect_equal(blockwise_ns(x, df = 4), expected)
})

test_that("calls run for fits from lapply() and do.call(), and for dates", {
  d <- transform(simulated(0.1 * (x - 9)^2 + e), day = as.Date("2024-01-01") + round(10 * x))
  looped <- lapply(list(y ~ x), lm, data = d)[[1L]]
  expect_equal(checked_revisions(looped)$call[1L], "lm(y ~ x + I(x^2), data = d)")
  built <- do.call(lm, list(y ~ x, d))
  expect_equal(checked_revisions(built)$call[1L], "lm(y ~ x + I(x^2), data = d)")
  expect_match(checked_revisions(lm(y ~ day, d))$call[1L], "as.numeric(day)", fixed = TRUE)
  expect_equal(checked_revisions(compare_models(y ~ day, data = d))$outcome[1L], "resolved")
  expect_equal(checked_revisions(lm(d$y ~ d$x))$outcome[1L], "resolved")
})

test_that("a comparison's leading models are revised on the comparison's rows", {
  d <- simulated(0.1 * (x - 9)^2 + e)
  d$z[1:4] <- NA
  cmp <- suppressMessages(
    compare_models(list(flat = y ~ 1, line = y ~ x, both = y ~ x + z), data = d)
  )
  revisions <- checked_revisions(cmp)
  expect_setequal(revisions$model, cmp$model[cmp$delta_AIC == 0 | cmp$sweet_spot])
  line <- checked_revisions(cmp, models = "line")
  expect_equal(line$delta_AIC[1L], AIC(lm(y ~ x + I(x^2), d[-(1:4), ])) - cmp$AIC[2L])
  expect_error(suggest_revisions(cmp, models = "cubic"), class = "lmvet_bad_input")
  expect_error(suggest_revisions(cmp, mdels = "line"), class = "lmvet_bad_input")
  expect_error(suggest_revisions(d), class = "lmvet_bad_input")
})

test_that("a gain that rests on one row says so", {
  d <- data.frame(x = c(1:19, 40), y = c(1:19 + sin(1:19), 25))
  base <- revision_base(as_model_set(lm(y ~ x, d)), 1L, NULL)
  trial <- fit_proposals(base, power_proposals(base, base$predictors$x, 20L))
  gain <- AIC(lm(y ~ x, d[-20L, ])) - AIC(lm(y ~ x + I(x^2), d[-20L, ]))
  driver <- driving_row(1L, trial)
  expect_equal(driver, list(row = "20", gain = gain))
  expect_match(revision_note(trial, 1L, list(), 1L, driver), "Row 20 drives the gain")
  expect_true(is.na(suggest_revisions(lm(weight ~ height, women))$driving_row[1L]))
})

test_that("an outcome tells a fault that stays from one that is new", {
  flag <- function(pattern, ...) list(pattern = pattern, variables = c(...))
  before <- list(flag("curvature", "x"), flag("funnel", "x"))
  outcome <- function(...) revision_outcome(before[[1L]], before, list(...))
  expect_equal(outcome(), "resolved")
  expect_equal(outcome(flag("funnel")), "resolved")
  expect_equal(outcome(flag("curvature", "x")), "persists")
  expect_equal(outcome(flag("curvature")), "persists")
  expect_equal(outcome(flag("curvature", "z")), "new_pattern")
  expect_equal(outcome(flag("outliers")), "new_pattern")
})

test_that("the result prints, plots, predicts and survives saving", {
  plane <- lm(Volume ~ Girth + Height, trees)
  revisions <- unserialize(serialize(suggest_revisions(plane), NULL))
  printed <- capture.output(print(revisions))
  expect_match(printed, "lm(log(Volume) ~ log(Girth) + log(Height), data = trees)", fixed = TRUE,
               all = FALSE)
  expect_lte(max(nchar(printed)), 80L)
  expect_output(print(revisions[c("outcome", "fit")]), "resolved")
  expect_match(autoplot(revisions)$labels$alt, "Before: plane.*After: plane, log-log")
  expect_error(autoplot(revisions, revisions = 99), class = "lmvet_bad_input")
  new <- data.frame(Girth = 10, Height = 70)
  expect_equal(predict(revisions$fit[[1L]], new), predict(eval(str2lang(revisions$call[1L])), new))
})

test_that("runs are looked for in the order given", {
  d <- simulated(x + c(stats::filter(e, 0.8, "recursive")))
  d <- transform(d, time = seq_along(x))[order(d$z), ]
  expect_equal(nrow(suggest_revisions(lm(y ~ x, d))), 0L)
  expect_equal(checked_revisions(lm(y ~ x, d), order_by = time)$pattern, "serial")
  expect_equal(checked_revisions(lm(y ~ x, d), order_by = "time")$pattern, "serial")
})

test_that("a needless transformation is undone, on the same rows", {
  d <- simulated(x + e)
  expect_equal(first_formula(checked_revisions(lm(y ~ log(x), d))), "y ~ x")
  d$y[3L] <- -1
  logged <- suppressWarnings(lm(log(y) ~ x, d))
  expect_match(checked_revisions(logged)$call[1L], "^lm\\(y ~ x, .*subset")
})

test_that("a revision can be updated and revised again", {
  d <- simulated(0.2 * (x - 9)^2 + 3 * z^2 + e)
  first <- checked_revisions(with(d, lm(y ~ x + z)))$fit[[1L]]
  expect_equal(coef(update(first, . ~ x)), coef(lm(y ~ x, d)))
  second <- checked_revisions(first)$fit[[1L]]
  expect_setequal(labels(terms(second)), c("x", "z", "I(x^2)", "I(z^2)"))
})

test_that("what is neither a fit nor a comparison is refused by name", {
  for (f in c(suggest_revisions, deletion_sensitivity, selection_stability)) {
    expect_error(f(), "`x` must be", class = "lmvet_bad_input")
    expect_error(f(list(lm(mpg ~ wt, mtcars))), "`x` must be", class = "lmvet_bad_input")
  }
})
