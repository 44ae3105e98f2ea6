# Subset search, stepwise selection and its stability.

# Neighbouring predictors correlate at 0.5, and the effects are about two standard errors each.
weak_effects <- function(rows, predictors, seed = 3) {
  set.seed(seed)
  correlation <- 0.5^abs(outer(seq_len(predictors), seq_len(predictors), "-"))
  x <- matrix(rnorm(rows * predictors), rows) %*% chol(correlation)
  data.frame(y = drop(x %*% rnorm(predictors, sd = 2 / sqrt(rows))) + rnorm(rows), x)
}

# The peers check no residuals. leaps needs a minute at 40 predictors.
subsets_job <- function(predictors, diagnose = FALSE) {
  peers <- list(
    lmSelect = function(d) lmSubsets::lmSelect(y ~ ., d, penalty = "AIC", nbest = 10),
    leaps = function(d) leaps::regsubsets(y ~ ., d, nbest = 10, nvmax = NULL, really.big = TRUE)
  )
  list(
    goal = 2,
    setup = function() weak_effects(1000, predictors),
    ours = function(d) lmvet::best_subsets(y ~ ., d, diagnose = diagnose),
    peers = if (predictors <= 30) peers else peers["lmSelect"]
  )
}

checked_subsets_job <- subsets_job(30, diagnose = TRUE)
checked_subsets_job$peers <- list(`lmSelect, car, lmtest` = function(d) {
  found <- lmSubsets::lmSelect(y ~ ., d, penalty = "AIC", nbest = 10)
  lapply(1:10, function(k) usual_battery(do.call(lm, list(formula(found, best = k), d))))
})

by_step <- function(d) step(lm(y ~ ., d), direction = "both", trace = 0)

# Both sides are linear in the resamples, and 1,000 calls of step() take many minutes. So the peer
# does 10 where lmvet does 1,000, and 200 times faster for each resample is twice as fast here.
stability_job <- list(
  goal = 2,
  setup = function() weak_effects(10000, 25),
  ours = function(d) lmvet::selection_stability(lmvet::stepwise(y ~ ., d), times = 1000),
  peers = list(`10 calls of step()` = function(d) {
    lapply(1:10, function(i) formula(by_step(d[sample(nrow(d), 5013), ])))
  })
)

list(
  `best 10 subsets of 30` = subsets_job(30),
  `the same, checking the residuals of all 10` = subsets_job(30, diagnose = TRUE),
  `the same, with the peer checking them too` = checked_subsets_job,
  `best 10 subsets of 40` = subsets_job(40),
  `best 10 subsets of 50` = subsets_job(50),
  `best 10 subsets of 60` = subsets_job(60),
  `stepwise, 10,000 x 25` = list(
    goal = 100,
    setup = function() weak_effects(10000, 25),
    ours = function(d) lmvet::stepwise(y ~ ., d),
    peers = list(step = by_step)
  ),
  `stability, 1,000 resamples against the peer's 10` = stability_job
)
