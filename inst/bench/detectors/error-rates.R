# Measures the detectors' error rates, as vignette("methods") reports them.
#
#   Rscript inst/bench/detectors/error-rates.R [SAMPLES]
#
# It needs MASS and carData, and takes a few minutes with the default of 1000 samples.

here <- dirname(sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE)))
samples <- as.integer(c(commandArgs(trailingOnly = TRUE), 1000)[1])

# What scenarios.R is written in. `generate()` returns a fit; "a|b" means either pattern.
scenario <- function(kind, generate, required = character(), allowed = character(), rep_share = 1) {
  list(kind = kind, generate = generate, required = required, allowed = allowed, share = rep_share)
}
clean <- function(generate) scenario("correct", generate)
negligible <- function(generate) scenario("negligible", generate, rep_share = 0.05)
faulty <- function(required, generate, ...) scenario("faulty", generate, required, ...)

fit_lm <- function(formula, weights = NULL) {
  data <- as.data.frame(mget(all.vars(formula), environment(formula)))
  do.call("lm", list(formula, data = data, weights = weights))
}
rgroup <- function(n, levels) factor(sample(rep_len(letters[seq_len(levels)], n)))
rcorrelated <- function(x, rho) rho * x + sqrt(1 - rho^2) * rnorm(length(x))
rautoreg <- function(n, phi) as.numeric(arima.sim(list(ar = phi), n, n.start = 100))

flags_of <- function(fit) {
  checks <- lmvet::residual_patterns(fit)
  unique(checks$pattern[checks$flagged])
}

alternatives <- function(patterns) strsplit(patterns, "|", fixed = TRUE)

names_all <- function(flags, required) {
  all(vapply(alternatives(required), function(either) any(either %in% flags), NA))
}

# Exactly right means that every real fault is named and nothing else is.
exactly_right <- function(case) {
  flags <- flags_of(case$generate())
  names_all(flags, case$required) &&
    all(flags %in% c(unlist(alternatives(case$required)), case$allowed))
}

scenarios <- source(file.path(here, "scenarios.R"))$value
rates <- data.frame(
  kind = vapply(scenarios, `[[`, "", "kind"),
  right = vapply(seq_along(scenarios), function(k) {
    set.seed(k)
    100 * mean(replicate(ceiling(samples * scenarios[[k]]$share), exactly_right(scenarios[[k]])))
  }, 0)
)
print(rates, digits = 3)
for (kind in unique(rates$kind)) {
  right <- rates$right[rates$kind == kind]
  cat(sprintf(
    "%d %s scenarios: exactly right %.1f%%, worst %.1f%%\n", length(right), kind, mean(right),
    min(right)
  ))
}

data_sets <- source(file.path(here, "real-data.R"))$value
agrees <- vapply(data_sets, function(case) {
  flags <- flags_of(eval(case$fit))
  names_all(flags, case$required) && !any(flags %in% case$forbidden)
}, NA)
cat(sprintf(
  "%d of %d published data sets get their diagnosis; missed: %s\n", sum(agrees), length(agrees),
  toString(names(agrees)[!agrees])
))
