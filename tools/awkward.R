# Runs seeded awkward inputs through every exported function of the installed package, and fails
# if any gives a wrong answer, a bare error or a bare warning. One input in 25 is also plotted.
#
#   Rscript tools/awkward.R [count = 10000] [first seed = 1]
#
# The inputs come from tests/testthat/helper-awkward.R: `awkward_input(seed)` rebuilds one.

arguments <- as.integer(commandArgs(trailingOnly = TRUE))
count <- c(arguments, 10000L)[1L]
seeds <- c(arguments[-1L], 1L)[1L] + seq_len(count) - 1L

library(lmvet)
helpers <- new.env(parent = asNamespace("lmvet"))
for (file in Sys.glob("tests/testthat/helper-awkward*.R")) sys.source(file, helpers)

outcomes <- do.call(rbind, lapply(seeds, function(seed) {
  if (seed %% 500L == 0L) message("seed ", seed)
  # A hang becomes an error, and so a fault.
  setTimeLimit(elapsed = 60)
  on.exit(setTimeLimit())
  helpers$run_awkward(seed, plot = seed %% 25L == 0L)
}))
print(table(outcomes$step, outcomes$outcome))

faults <- outcomes[outcomes$outcome == "fault", ]
kinds <- paste(faults$step, strtrim(gsub("[0-9][0-9.e+-]*", "#", faults$message), 60L))
for (kind in split(faults, kinds)) {
  cat(sprintf("\n%s, %d times: %s\n", kind$step[1L], nrow(kind), kind$message[1L]))
  cat(utils::head(sprintf("  seed %d (%s)\n", kind$seed, kind$quirks), 3L), sep = "")
}
cat(sprintf("\n%d faults in %d inputs\n", nrow(faults), count))
quit(status = as.integer(nrow(faults) > 0L))
