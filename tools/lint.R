# Runs lintr on all R code, or on the files given. lmvet must be installed, so that lintr can see
# which functions exist.
#
#   Rscript tools/lint.R [FILE...]

files <- commandArgs(TRUE)
if (!length(files)) {
  folders <- c("R", "tests", "tools", "inst", "data-raw", "vignettes")
  files <- list.files(folders, "\\.(R|Rmd)$", recursive = TRUE, full.names = TRUE)
}

# Tests see testthat and their helpers, and benchmarks see theirs.
source("inst/bench/shared.R")
library(testthat)
helpers <- new.env(parent = asNamespace("lmvet"))
invisible(source_test_helpers("tests/testthat", helpers))
invisible(list2env(as.list(helpers), globalenv()))

# lintr does not read cli's templates, and so takes a variable used only in one for unused.
used_in_template <- function(lint) {
  name <- sub("^local variable .(.*). assigned but may not be used.*", "\\1", lint$message)
  later <- utils::tail(readLines(lint$filename), -lint$line_number)
  in_braces <- paste0("^[^#]*\"[^\"]*\\{[^\"]*\\b\\Q", name, "\\E\\b[^\"]*\\}")
  name != lint$message && any(grepl(in_braces, utils::head(later, 30L), perl = TRUE))
}

describe_lints <- function(file) {
  vapply(Filter(Negate(used_in_template), unclass(lintr::lint(file))), function(lint) {
    sprintf("%s:%d: [%s] %s", file, lint$line_number, lint$linter, lint$message)
  }, "")
}

# R lets a later file replace an earlier one's function without a word.
names_defined_twice <- function() {
  defined <- unlist(lapply(list.files("R", full.names = TRUE), function(file) {
    assignments <- Filter(function(code) rlang::is_call(code, "<-"), as.list(parse(file)))
    vapply(assignments, function(code) deparse1(code[[2L]]), "")
  }))
  sprintf("R/: %s is defined more than once.", unique(defined[duplicated(defined)]))
}

# A worker's error comes back as text, and so counts as a lint.
invisible(loadNamespace("lintr"))
lints <- unlist(parallel::mclapply(files, describe_lints, mc.cores = parallel::detectCores()))
lints <- c(lints, names_defined_twice())
writeLines(c(lints, paste(length(lints), "lints in", length(files), "files")))
quit(status = as.integer(length(lints) > 0L))
