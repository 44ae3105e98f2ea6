# Times compare_models() on partitions against biglm, and measures each process's peak memory.
#
#     Rscript inst/bench/partitions.R [rows = 1e8] [rows in a partition = 1e6] [files = 10]
#
# The data have a response and nine predictors, in uncompressed RDS files. The partitions cycle
# through `files` distinct files, which spares the disk and changes no one's work: every partition
# is read and decoded anew, from the page cache. Each contender runs once, in a fresh process, and
# the clock includes reading and lmvet's residual checks, but not starting processes or loading
# packages. biglm reads each partition once and updates every candidate from it.
# Needs biglm and future; peak memory needs Linux.

candidates <- list(
  small = y ~ x1 + x2 + x3,
  medium = y ~ x1 + x2 + x3 + x4 + x5 + x6,
  full = y ~ x1 + x2 + x3 + x4 + x5 + x6 + x7 + x8 + x9
)

write_partition <- function(path, rows) {
  x <- matrix(rnorm(9 * rows), rows, dimnames = list(NULL, paste0("x", 1:9)))
  y <- drop(x[, 1:6] %*% (6:1)) + rnorm(rows, sd = 5)
  saveRDS(data.frame(y, x), path, compress = FALSE)
}

peak_megabytes <- function(pid) {
  status <- file.path("/proc", pid, "status")
  if (!file.exists(status)) return(NA_real_)
  as.numeric(gsub("\\D", "", grep("^VmHWM", readLines(status), value = TRUE))) * 1024 / 1e6
}

# Each contender prepares itself, and returns its processes and a function that gives the RSS.
with_lmvet <- function(workers) {
  options(lmvet.threads = 1L)
  loadNamespace("lmvet")
  pids <- Sys.getpid()
  if (workers > 1L) {
    cluster <- future::makeClusterPSOCK(workers)
    future::plan(future::cluster, workers = cluster)
    parallel::clusterCall(cluster, requireNamespace, "lmvet")
    pids <- c(pids, unlist(parallel::clusterCall(cluster, Sys.getpid)))
  }
  list(pids = pids, run = function(files) {
    lmvet::compare_models(candidates, data = lmvet::partitions(files, readRDS))$rss
  })
}

with_biglm <- function() {
  loadNamespace("biglm")
  list(pids = Sys.getpid(), run = function(files) {
    fits <- lapply(candidates, biglm::biglm, data = readRDS(files[[1L]]))
    for (file in files[-1L]) fits <- lapply(fits, update, moredata = readRDS(file))
    unname(vapply(fits, deviance, 0))
  })
}

measure <- function(prepare, files) {
  process <- parallel::makePSOCKcluster(1L)
  on.exit(parallel::stopCluster(process))
  parallel::clusterExport(process, c("candidates", "with_lmvet", "with_biglm", "peak_megabytes"))
  parallel::clusterCall(process, function(prepare, files) {
    contender <- eval(prepare)
    seconds <- system.time(rss <- contender$run(files))[["elapsed"]]
    list(seconds = seconds, megabytes = max(sapply(contender$pids, peak_megabytes)), rss = rss)
  }, prepare, files)[[1L]]
}

given <- as.numeric(commandArgs(trailingOnly = TRUE))
sizes <- replace(c(rows = 1e8, each = 1e6, files = 10), seq_along(given), given)
count <- ceiling(sizes[["rows"]] / sizes[["each"]])
distinct <- file.path(tempdir(), paste0(seq_len(min(count, sizes[["files"]])), ".rds"))
set.seed(1)
for (path in distinct) write_partition(path, sizes[["each"]])
cat(sprintf(
  "%s rows by 10 columns, in %d partitions from %d files; %d candidates\n",
  format(count * sizes[["each"]], big.mark = ",", scientific = FALSE), count, length(distinct),
  length(candidates)
))

contenders <- alist(
  "lmvet, one thread" = with_lmvet(1L), "lmvet, two workers" = with_lmvet(2L), biglm = with_biglm()
)
results <- list()
for (name in names(contenders)) {
  results[[name]] <- result <- measure(contenders[[name]], rep_len(distinct, count))
  stopifnot(all.equal(result$rss, results[[1L]]$rss, tolerance = 1e-9))
  cat(sprintf("%-20s %7.1f s %6.0f MB per process\n", name, result$seconds, result$megabytes))
}
seconds <- vapply(results, `[[`, 0, "seconds")
cat(sprintf("One thread against biglm: %.2fx (goal 2)\n", seconds[[3L]] / seconds[[1L]]))
cat(sprintf("Two workers against one thread: %.2fx (goal 1.6)\n", seconds[[1L]] / seconds[[2L]]))
