# Times the installed lmvet beside its peers, in one run.
#
#   Rscript inst/bench/run.R [PATTERN] [CSV]
#
# PATTERN is a regular expression for the jobs to run, matched against "file: job name", and against
# "calls.R: shape" for the times of every exported function. With CSV, the jobs' table is written
# there, and the other beside it as calls.csv. A missing peer is reported and left out.

here <- dirname(sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE)[1]))
arguments <- commandArgs(trailingOnly = TRUE)
pattern <- c(arguments, "")[1]
source(file.path(here, "shared.R"))

elapsed <- function(run, inputs, times) {
  gc()
  start <- Sys.time()
  for (i in seq_len(times)) run(inputs)
  as.numeric(Sys.time() - start, units = "secs") / times
}

# The median of five rounds of at least 0.1 s each, after a first call that loads and warms up.
# Calls of over a second get one more round, and those of over five seconds none.
seconds_per_call <- function(run, inputs) {
  first <- elapsed(run, inputs, 1)
  if (first > 5) return(first)
  second <- elapsed(run, inputs, 1)
  if (second > 1) return(min(first, second))
  median(replicate(5, elapsed(run, inputs, ceiling(0.1 / second))))
}

# A machine's speed drifts, so short calls take turns. `rough` has the seconds that each needs.
time_in_turns <- function(runs, rough, inputs) {
  one_round <- function(k) elapsed(runs[[k]], inputs, ceiling(0.1 / rough[k]))
  apply(replicate(11, vapply(seq_along(runs), one_round, 0)), 1, median)
}

time_peer <- function(run, inputs) {
  tryCatch(seconds_per_call(run, inputs), packageNotFoundError = function(e) {
    message("Left out: ", conditionMessage(e))
    NA_real_
  })
}

# A job may bring its own `measure`, for memory or growth in place of time.
run_job <- function(name, job) {
  set.seed(1)
  inputs <- job$setup()
  timed <- is.null(job$measure)
  peers <- vapply(job$peers, if (timed) time_peer else job$measure, 0, inputs)
  ours <- if (timed) seconds_per_call(job$ours, inputs) else job$measure(job$ours, inputs)
  best <- order(peers)[1]
  if (timed && isTRUE(max(ours, peers[[best]]) < 0.5)) {
    both <- time_in_turns(list(job$ours, job$peers[[best]]), c(ours, peers[[best]]), inputs)
    ours <- both[1]
    peers[[best]] <- both[2]
  }
  data.frame(
    job = name, unit = if (is.null(job$unit)) "s" else job$unit, lmvet = signif(ours, 3),
    peer = names(peers)[best], peer_figure = signif(peers[[best]], 3),
    ratio = signif(peers[[best]] / ours, 3), goal = job$goal
  )
}

results <- NULL
for (file in list.files(file.path(here, "jobs"), full.names = TRUE)) {
  jobs <- source(file, local = new.env())$value
  for (name in names(jobs)[grepl(pattern, paste0(basename(file), ": ", names(jobs)))]) {
    result <- run_job(name, jobs[[name]])
    message(do.call(sprintf, c("%s (%s): %g against %s %g, %gx (goal %gx)", result)))
    results <- rbind(results, result)
  }
}

calls <- new.env()
sys.source(file.path(here, "calls.R"), calls)
shapes <- names(calls$shapes)[grepl(pattern, paste("calls.R:", names(calls$shapes)))]
times <- do.call(rbind, lapply(shapes, calls$time_calls, seconds_per_call))

report <- function(table, file) {
  if (is.null(table)) return(invisible())
  print(table, row.names = FALSE, width = 200)
  if (length(arguments) > 1) utils::write.csv(table, file, row.names = FALSE)
}
cat("\n", R.version.string, ", BLAS ", basename(extSoftVersion()[["BLAS"]]), "\n", sep = "")
report(results, arguments[2])
report(times, file.path(dirname(arguments[2]), "calls.csv"))
