# What tools/sanitize runs: the tests, and then each binding's first call again under gctorture(),
# where an R object left unprotected is freed at once.

filter <- commandArgs(TRUE)
namespace <- asNamespace("lmvet")
bindings <- mget(ls(namespace, pattern = "^cpp_"), namespace)
first_calls <- new.env()

recording <- function(name) {
  force(name)
  function(...) {
    result <- bindings[[name]](...)
    if (is.null(first_calls[[name]])) assign(name, list(...), first_calls)
    result
  }
}

with_torture <- function(binding, arguments) {
  gctorture(TRUE)
  on.exit(gctorture(FALSE))
  do.call(binding, arguments, quote = TRUE)
}

survives_torture <- function(name) {
  expected <- do.call(bindings[[name]], first_calls[[name]], quote = TRUE)
  same <- identical(with_torture(bindings[[name]], first_calls[[name]]), expected)
  cat(name, if (same) "is the same" else "DIFFERS", "under gctorture()\n")
  same
}

for (name in names(bindings)) utils::assignInNamespace(name, recording(name), namespace)
results <- as.data.frame(testthat::test_dir(
  "tests/testthat",
  filter = if (length(filter)) filter, reporter = "check", stop_on_failure = FALSE,
  package = "lmvet", load_package = "installed"
))

# Compiling R code under torture would take hours.
invisible(compiler::enableJIT(0))
survived <- vapply(sort(names(first_calls)), survives_torture, NA)
untested <- if (!length(filter)) setdiff(names(bindings), names(first_calls))
if (length(untested)) cat("No test calls", toString(untested), "\n")

quit(status = as.integer(any(results$failed > 0, results$error, !survived, length(untested) > 0)))
