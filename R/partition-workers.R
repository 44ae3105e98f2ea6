# Runs one pass: reads partitions where the future plan says, and folds what they return.

# `task(frame, index, threads, ...)` sees one partition; `arguments(total)` gives its `...`.
# `fold(total, result, index)` takes the results in the order of `which`, so that the order of
# completion changes nothing, not even the rounding.
fold_partitions <- function(data, title, task, arguments, fold, total,
                            which = seq_along(data$labels)) {
  if (length(which) == 0L) return(total)
  bar <- cli::cli_progress_bar(title, total = length(which))
  take <- function(outcomes) {
    for (outcome in outcomes) {
      if (!is.null(outcome$failure)) abort_partition(data, outcome)
      total <<- fold(total, outcome$result, outcome$index)
      cli::cli_progress_update(id = bar)
    }
  }
  job <- function(indices, threads) {
    list(
      sources = lapply(indices, function(i) data$sources[[i]]), indices = indices, task = task,
      arguments = c(list(threads = threads), arguments(total))
    )
  }
  if (has_workers()) {
    run_on_workers(data, which, job, take)
  } else {
    for (index in which) take(run_job(job(index, thread_count()), data$read))
  }
  total
}

has_workers <- function() {
  rlang::is_installed("future") && !inherits(future::plan(), "sequential")
}

# Keeps one future running for each worker.
run_on_workers <- function(data, which, job, take) {
  workers <- min(future::nbrOfWorkers(), 500L)
  threads <- if (workers == 1L) thread_count() else 1L
  shipped <- future::getGlobalsAndPackages(quote(lmvet_read), list2env(
    list(lmvet_read = data$read), parent = baseenv()
  ))
  waiting <- group_partitions(which, workers)
  started <- list()
  while (length(waiting) + length(started) > 0L) {
    running <- sum(vapply(started, function(one) is.null(one$outcomes), NA))
    if (length(waiting) > 0L && running < workers && length(started) < 4L * workers) {
      started <- c(started, list(start_future(data, job(waiting[[1L]], threads), shipped)))
      waiting <- waiting[-1L]
    } else if (!is.null(started[[1L]]$outcomes)) {
      take(started[[1L]]$outcomes)
      started <- started[-1L]
    } else {
      started <- poll_futures(data, started)
    }
  }
}

# A future costs some hundredths of a second, so many partitions go in groups. These start small,
# while each partition still returns much of the sample, and end small, to even out the load.
group_partitions <- function(which, workers) {
  if (length(which) <= 8L * workers) return(as.list(which))
  groups <- list()
  while (length(which) > 0L) {
    share <- ceiling(length(which) / (2L * workers))
    taken <- seq_len(min(share, 3^(length(groups) %/% workers), 16L))
    groups[[length(groups) + 1L]] <- which[taken]
    which <- which[-taken]
  }
  groups
}

# The job travels inside the call, since each global costs a round trip to the worker.
start_future <- function(data, job, shipped) {
  future <- with_worker(data, job$indices, future::future(
    as.call(list(quote(asNamespace("lmvet")$run_job), job, data$read)),
    substitute = FALSE, envir = globalenv(), seed = NULL, packages = shipped$packages,
    globals = unclass(shipped$globals)[names(shipped$globals) != "lmvet_read"]
  ))
  list(future = future, indices = job$indices)
}

# Collects the first future that has finished, if any.
poll_futures <- function(data, started) {
  for (i in seq_along(started)) {
    one <- started[[i]]
    if (is.null(one$outcomes) && with_worker(data, one$indices, future::resolved(one$future))) {
      started[[i]] <- list(outcomes = with_worker(data, one$indices, future::value(one$future)))
      return(started)
    }
  }
  Sys.sleep(0.002)
  started
}

with_worker <- function(data, indices, expr) {
  labels <- data$labels[indices]
  tryCatch(expr, error = function(cause) {
    abort_bad_input(c(
      "The worker for {cli::qty(length(labels))}partition{?s} {.val {labels}} failed or was lost.",
      i = "Each worker needs lmvet, and memory for one partition.",
      i = "Set {.fn future::plan} again to replace a lost worker."
    ), parent = bare_error(cause), partition = labels)
  })
}

run_job <- function(job, read) {
  outcomes <- list()
  for (i in seq_along(job$indices)) {
    outcomes[[i]] <- visit_partition(job$sources[[i]], job$indices[[i]], read, job)
    if (!is.null(outcomes[[i]]$failure)) break
  }
  outcomes
}

visit_partition <- function(source, index, read, job) {
  failure <- "could not be read"
  tryCatch({
    frame <- read(source)
    if (!is.data.frame(frame)) {
      abort_bad_input("{.arg read} must return a data frame, not {.obj_type_friendly {frame}}.")
    }
    failure <- "cannot be used"
    list(index = index, result = rlang::inject(job$task(frame, index, !!!job$arguments)))
  }, error = function(cause) {
    unsupported <- inherits(cause, "lmvet_unsupported")
    list(index = index, failure = failure, cause = bare_error(cause), unsupported = unsupported)
  })
}

# Without the call and backtrace, which may hold a whole partition.
bare_error <- function(cause) {
  simpleError(conditionMessage(cause))
}

abort_partition <- function(data, outcome) {
  label <- data$labels[[outcome$index]]
  abort <- if (outcome$unsupported) abort_unsupported else abort_bad_input
  abort(
    "Partition {.val {label}} {outcome$failure}.",
    parent = outcome$cause, partition = label
  )
}
