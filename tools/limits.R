# Tries each stated limit, and each long call, in a process of its own under a cap on memory and
# time. It needs Linux, and lmvet installed.
#
#   Rscript tools/limits.R [PATTERN]
#
# Input past a limit must be refused within two seconds ("quick"), and a call must look for an
# interrupt at least once a second ("interrupt").

most_gigabytes <- 6
most_seconds <- 600

numbers <- function(rows, columns) {
  data <- as.data.frame(replicate(columns, runif(rows, 1, 5), simplify = FALSE))
  names(data) <- paste0("x", seq_len(columns))
  data$y <- data$x1^2 + data$x2 * (1 + rexp(rows))
  data
}

groups <- function(levels, each) {
  data.frame(g = gl(levels, each), y = rnorm(levels * each))
}

# `size` is in standard errors. Near 1.4, the margin of being worth keeping, a search is hard.
effects <- function(rows, columns, size) {
  x <- matrix(rnorm(rows * columns), rows)
  data.frame(y = rowSums(x) * size / sqrt(rows) + rnorm(rows), x)
}

scored <- function(d, ...) compare_models(..., data = d, diagnose = FALSE)
in_parts <- function(d, count, ...) partitions(seq_len(count), function(i) d, ...)

# A case is its input, `d`, and a call on it. `promises` are those of the two above that it keeps.
case <- function(input, call, outcome = "answered",
                 promises = c("interrupt", if (outcome == "refused") "quick")) {
  list(input = substitute(input), call = substitute(call), outcome = outcome, promises = promises)
}

cases <- list(
  `5,000 columns` = case(groups(5000, 3), compare_models(y ~ g, data = d)),
  `5,001 columns` = case(groups(5001, 3), compare_models(y ~ g, data = d), "refused"),
  `an identifier as a factor` = case(groups(1e6, 1), fit_ols(y ~ g, d), "refused"),
  `a huge interaction` = case(
    transform(groups(3000, 10), h = sample(g), k = sample(g)), fit_ols(y ~ g * h * k, d), "refused"
  ),
  `128 terms` = case(effects(1000, 128, size = 20), best_subsets(y ~ ., d)),
  `129 terms` = case(numbers(1000, 129), best_subsets(y ~ ., d), "refused"),
  `max_nodes` = case(effects(300, 120, 1.4), best_subsets(y ~ ., d), "refused", "interrupt"),
  `a search without bounds` = case(numbers(20, 60), best_subsets(y ~ ., d), "refused"),
  `top 10,000` = case(numbers(200, 16), best_subsets(y ~ ., d, top = 1e4)),
  `a million resamples` = case(
    stepwise(y ~ ., numbers(100, 5)), confint(selection_stability(d, times = 1e6))
  ),
  `200 million deletions` = case(
    scored(numbers(5e6, 19), rep(list(y ~ .), 20)), deletion_sensitivity(d)
  ),
  `more deletions` = case(
    scored(numbers(5e6, 19), rep(list(y ~ .), 21)), deletion_sensitivity(d), "refused"
  ),
  `a large sample of partitions` = case(
    in_parts(numbers(1e6, 3), 12, sample_size = 1e6), compare_models(y ~ x1, y ~ ., data = d)
  ),
  # R itself pauses for seconds over ten million row names, as ?partitions says.
  `the largest sample of partitions` = case(
    in_parts(numbers(1e6, 3), 12, sample_size = 1e7), compare_models(y ~ x1, y ~ ., data = d),
    promises = NULL
  ),
  `a tall fit` = case(numbers(1e7, 10), summary(fit_ols(y ~ ., d))),
  `tall checks` = case(numbers(1e7, 5), compare_models(y ~ x1, y ~ ., data = d)),
  `tall checks in a given order` = case(
    fit_ols(y ~ ., numbers(1e7, 3)), residual_patterns(d, order_by = x3)
  ),
  `wide checks` = case(numbers(6000, 1500), compare_models(y ~ ., data = d)),
  `tall revisions` = case(scored(numbers(2e6, 3), y ~ .), suggest_revisions(d)),
  `a tall search` = case(numbers(3e6, 12), best_subsets(y ~ ., d, top = 2)),
  `a wide stepwise search` = case(numbers(3000, 700), stepwise(y ~ ., d)),
  `tall stability` = case(
    stepwise(y ~ ., numbers(3e6, 8)), confint(selection_stability(d, times = 50))
  ),
  `tall panels` = case(compare_models(y ~ ., data = numbers(1e7, 3)), plot(d))
)

# R calls this hook whenever it looks for an interrupt.
watch_code <- "
  #include <R_ext/eventloop.h>
  #include <chrono>
  #include <utility>
  using Clock = std::chrono::steady_clock;
  static Clock::time_point last;
  static double longest = 0;
  static void note() {
    longest = std::max(longest, std::chrono::duration<double>(Clock::now() - last).count());
    last = Clock::now();
  }"

watch_function <- "double longest_wait() {
  R_PolledEvents = note;
  note();
  return std::exchange(longest, 0);
}"

# In the capped process.
try_case <- function(name, cache) {
  library(lmvet)
  longest_wait <- Rcpp::cppFunction(
    watch_function, includes = watch_code, plugins = "cpp17", cacheDir = cache
  )
  grDevices::pdf(NULL)
  set.seed(1)
  case <- cases[[name]]
  d <- eval(case$input, globalenv())
  gc()
  longest_wait()
  seconds <- system.time(gcFirst = FALSE, outcome <- tryCatch(
    {
      suppressMessages(eval(case$call, list(d = d), globalenv()))
      "answered"
    },
    lmvet_error = function(e) "refused"
  ))[["elapsed"]]
  wait <- longest_wait()
  peak <- gsub("\\D", "", grep("^VmHWM", readLines("/proc/self/status"), value = TRUE))
  cat(sprintf("%s: %s in %.1f s and %.1f GB; longest wait for an interrupt %.2f s\n",
              name, outcome, seconds, as.numeric(peak) / 2^20, wait))
  stopifnot(outcome == case$outcome, c(quick = seconds < 2, interrupt = wait < 1)[case$promises])
}

run_capped <- function(name) {
  script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
  command <- shQuote(c(file.path(R.home("bin"), "Rscript"), script, "--case", name, tempdir()))
  caps <- paste("ulimit -v", most_gigabytes * 2^20, "; exec timeout", most_seconds)
  status <- system(paste(c(caps, command), collapse = " "))
  if (status != 0L) cat("FAILED:", name, "\n")
  status == 0L
}

arguments <- commandArgs(trailingOnly = TRUE)
if (identical(arguments[1L], "--case")) {
  try_case(arguments[2L], arguments[3L])
} else {
  passed <- vapply(grep(c(arguments, "")[1L], names(cases), value = TRUE), run_capped, NA)
  cat(sum(passed), "passed,", sum(!passed), "failed\n")
  quit(status = as.integer(!all(passed)))
}
