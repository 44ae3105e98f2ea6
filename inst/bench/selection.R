# The two simulations that ?selection_stability reports.
#
#   Rscript inst/bench/selection.R scheme [samples]     resampling schemes against fresh samples
#   Rscript inst/bench/selection.R coverage [samples]   honest against naive intervals

library(lmvet)

# Predictors are normal, and neighbours correlate at `rho`. Effects are in units of 1 / sqrt(rows).
population <- function(rows, effects, rho, criterion = "AIC") {
  root <- chol(rho^abs(outer(seq_along(effects), seq_along(effects), "-")))
  list(criterion = criterion, slopes = effects / sqrt(rows), draw = function() {
    x <- matrix(rnorm(rows * length(effects)), rows) %*% root
    mean <- drop(x %*% effects) / sqrt(rows)
    list(data = data.frame(y = mean + rnorm(rows), x), mean = mean)
  })
}

populations <- list(
  noise = population(100, rep(0, 8), 0),
  clear = population(200, c(8, 0, 0, 8, 0, 0, 8, 0), 0.5),
  graded = population(100, c(5, 4, 3, 2, 1, 0, 0, 0), 0.5),
  small = population(30, c(5, 0, 3, 0, 1, 0, 0, 0), 0.3),
  graded_bic = population(200, c(6, 0, 4, 0, 3, 0, 1, 0), 0.5, "BIC"),
  wide = population(200, c(5, 4, 3, 2, 1, rep(0, 15)), 0.5)
)

schemes <- list(
  bootstrap = list(scheme = "bootstrap"), `0.35` = list(fraction = 0.35),
  `0.5` = list(fraction = 0.5), `0.632` = list(fraction = 0.632)
)

select_on <- function(data, population) stepwise(y ~ ., data, criterion = population$criterion)

# One row per scheme: the errors of one sample's shares, against those among fresh samples.
scheme_errors <- function(population, fresh) {
  path <- select_on(population$draw()$data, population)
  t(vapply(schemes, function(scheme) {
    found <- do.call(selection_stability, c(list(path, times = 200), scheme))
    errors <- found$terms$frequency - rowMeans(fresh)
    won <- found$models$frequency[found$models$model == found$chosen]
    c(
      size_bias = sum(errors), term_error = mean(errors^2),
      winner_bias = won - mean(colSums(fresh != found$terms$chosen) == 0)
    )
  }, numeric(3)))
}

measure_schemes <- function(population, samples) {
  terms <- paste0("X", seq_along(population$slopes))
  fresh <- replicate(20 * samples, {
    terms %in% all.vars(formula(select_on(population$draw()$data, population)))
  })
  errors <- rowMeans(replicate(samples, scheme_errors(population, fresh)), dims = 2)
  errors[, "term_error"] <- sqrt(errors[, "term_error"])
  errors
}

# `own` is what the selected model's coefficients estimate; `full` is the population's slopes.
covers <- function(population) {
  sample <- population$draw()
  path <- select_on(sample$data, population)
  fit <- lm(formula(path), sample$data)
  own <- qr.coef(fit$qr, sample$mean)
  full <- c(0, population$slopes)[match(names(own), c("(Intercept)", names(sample$data)[-1]))]
  honest <- confint(selection_stability(path, times = 1))
  naive <- confint(fit)
  hold <- function(intervals, target) intervals[, 1] <= target & target <= intervals[, 2]
  c(
    honest = all(hold(honest, own)), honest_full = all(hold(honest, full)),
    naive = all(hold(naive, own)),
    naive_slopes_held = sum(hold(naive, own)[-1]), slopes = length(own) - 1,
    width = mean((honest %*% c(-1, 1)) / (naive %*% c(-1, 1)))
  )
}

measure_coverage <- function(population, samples) {
  means <- rowMeans(replicate(samples, covers(population)))
  naive_each <- means[["naive_slopes_held"]] / means[["slopes"]]
  c(means[c("honest", "honest_full", "naive")], naive_each = naive_each, means["width"])
}

arguments <- commandArgs(trailingOnly = TRUE)
set.seed(1)
if (identical(arguments[1], "coverage")) {
  samples <- as.integer(c(arguments[-1], 400)[1])
  print(round(t(vapply(populations, measure_coverage, numeric(5), samples)), 3))
} else {
  errors <- lapply(populations, measure_schemes, as.integer(c(arguments[-1], 60)[1]))
  print(lapply(c(errors, list(mean = Reduce(`+`, errors) / length(errors))), round, 3))
}
