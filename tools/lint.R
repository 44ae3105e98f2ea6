# Runs lintr on all R code, or on the files given. lmvet must be installed, so that lintr can see
# which functions exist.
#
#   Rscript tools/lint.R [FILE...]

files <- commandArgs(TRUE)
if (!length(files)) {
  folders <- c("R", "tests", "tools", "inst", "data-raw", "vignettes")
  files <- list.files(folders, "\\.(R|Rmd)$", recursive = TRUE, full.names = TRUE)
}

# Tests see testthat and their helpers.
library(testthat)
helpers <- new.env(parent = asNamespace("lmvet"))
invisible(source_test_helpers("tests/testthat", helpers))
invisible(list2env(as.list(helpers), globalenv()))

lints <- parallel::mclapply(files, lintr::lint, mc.cores = parallel::detectCores())
for (found in lints[lengths(lints) > 0L]) print(found)
cat(sum(lengths(lints)), "lints in", length(files), "files\n")
quit(status = as.integer(any(lengths(lints) > 0L)))
