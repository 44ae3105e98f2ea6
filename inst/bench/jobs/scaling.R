# Peak memory, and how time and memory grow with the rows. Memory is read from Linux's /proc.

rows_of_data <- function(rows, columns) {
  data <- as.data.frame(replicate(columns, rnorm(rows), simplify = FALSE))
  names(data) <- paste0("x", seq_len(columns))
  data$y <- data$x1 + data$x2 + rnorm(rows)
  data
}

nested_formulas <- function(data) {
  sizes <- (ncol(data) - 1) * (1:5) / 5
  lapply(sizes, function(size) reformulate(names(data)[seq_len(size)], "y"))
}

# Megabytes above the data, in a fresh process whose heap has nothing to reuse.
peak_memory <- function(run, inputs) {
  worker <- parallel::makePSOCKcluster(1)
  on.exit(parallel::stopCluster(worker))
  measure <- function(run, inputs) {
    status <- function(field) {
      line <- grep(field, readLines("/proc/self/status"), value = TRUE)
      as.numeric(gsub("\\D", "", line)) / 1024
    }
    loadNamespace("lmvet")
    data <- rows_of_data(inputs$rows, inputs$columns)
    gc()
    writeLines("5", "/proc/self/clear_refs")
    before <- status("^VmRSS")
    run(data)
    status("^VmHWM") - before
  }
  parallel::clusterCall(worker, measure, run, inputs)[[1]]
}

elapsed_time <- function(run, inputs) {
  data <- rows_of_data(inputs$rows, inputs$columns)
  min(replicate(3, system.time(run(data))[["elapsed"]]))
}

comparing <- function(diagnose) {
  function(data) lmvet::compare_models(nested_formulas(data), data = data, diagnose = diagnose)
}

# The peer is twelve times the cost of a tenth of the rows, so a ratio of 1 meets the goal.
growth_job <- function(measure, unit, run) {
  list(
    goal = 1, unit = unit, setup = function() list(rows = 1e7, columns = 5), ours = run,
    peers = list(`12 times a tenth` = "tenth"),
    measure = function(which, inputs) {
      if (is.function(which)) return(measure(run, inputs))
      12 * measure(run, replace(inputs, "rows", inputs$rows / 10))
    }
  )
}

memory_job <- function(diagnose) {
  list(
    goal = 5, unit = "MB", measure = peak_memory, ours = comparing(diagnose),
    setup = function() list(rows = 1e6, columns = 25),
    peers = list(lm = function(data) lapply(nested_formulas(data), lm, data))
  )
}

list(
  "memory, 5 formulas, 1,000,000 by 25" = memory_job(FALSE),
  "memory, the same with detectors" = memory_job(TRUE),
  "time of criteria at 10,000,000 rows" = growth_job(elapsed_time, "s", comparing(FALSE)),
  "time with detectors at 10,000,000 rows" = growth_job(elapsed_time, "s", comparing(TRUE)),
  "memory with detectors at 10,000,000 rows" = growth_job(peak_memory, "MB", comparing(TRUE))
)
