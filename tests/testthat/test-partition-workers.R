skip_if_not_installed("future")
# Workers load the installed package, not the sources under development.
skip_if_not(file.exists(system.file("Meta", "package.rds", package = "lmvet")))

local_plan <- function(..., envir = parent.frame()) {
  withr::local_options(cli.progress_show_after = Inf, .local_envir = envir)
  previous <- future::plan(...)
  withr::defer(future::plan(previous), envir)
}

local_files <- function(pieces, envir = parent.frame()) {
  files <- file.path(withr::local_tempdir(.local_envir = envir), paste0(names(pieces), ".rds"))
  Map(saveRDS, pieces, files)
  stats::setNames(files, names(pieces))
}

# As a user would write it at top level.
as_global <- function(fun) {
  environment(fun) <- globalenv()
  fun
}

test_that("multisession workers give the sequential result, in any order of completion", {
  data <- partition_data()
  files <- local_files(cut_rows(data, c(100, 0, 3, rep(20, 14))))
  formulas <- list(y ~ x + g, y ~ poly(z, 2) + x)
  sequential <- compare_models(formulas, data = partitions(files, readRDS, 100))

  local_plan(future::multisession, workers = 2)
  assign("lmvet_test_delay", 0.2, globalenv())
  withr::defer(rm("lmvet_test_delay", envir = globalenv()))
  read <- as_global(function(file) {
    if (basename(file) == "part1.rds") Sys.sleep(lmvet_test_delay)
    file.create(file.path(dirname(file), paste0("pid", Sys.getpid())))
    readRDS(file)
  })
  withr::local_seed(1)
  seed <- .Random.seed
  found <- compare_models(formulas, data = partitions(files, read, 100))
  expect_identical(.Random.seed, seed)
  expect_identical(numeric_columns(found), numeric_columns(sequential))
  expect_identical(comparison_state(found)$set$pool, comparison_state(sequential)$set$pool)
  expect_scores_of(found, lapply(formulas, lm, data))
  readers <- list.files(dirname(files[[1]]), "^pid")
  expect_length(setdiff(readers, paste0("pid", Sys.getpid())), 2L)
  expect_length(readers, 2L)
})

test_that("a cluster fits, and names the partition of a failed read or a killed worker", {
  data <- partition_data()
  files <- local_files(cut_rows(data, c(100, 100)))
  cluster <- future::makeClusterPSOCK(rep("localhost", 2L), rscript_libs = .libPaths())
  withr::defer(for (i in 1:2) try(parallel::stopCluster(cluster[i]), silent = TRUE))
  local_plan(future::cluster, workers = cluster)
  expect_like_lm(list(y ~ x * g), data, partitions(files, readRDS))

  failing <- as_global(function(file) if (grepl("part3", file)) stop("gone") else readRDS(file))
  expect_error(
    compare_models(y ~ x, data = partitions(files, failing)), "part3.*could not be read",
    class = "lmvet_bad_input"
  )
  dying <- as_global(function(file) {
    if (grepl("part2", file)) tools::pskill(Sys.getpid(), tools::SIGKILL)
    readRDS(file)
  })
  expect_error(
    compare_models(y ~ x, data = partitions(files, dying)), "part2.*lost",
    class = "lmvet_bad_input"
  )
})

test_that("a long pass shows progress", {
  withr::local_options(cli.progress_show_after = 0, cli.dynamic = TRUE)
  slow <- partitions(1:3, function(i) {
    Sys.sleep(0.1)
    mtcars
  })
  shown <- capture_messages(compare_models(mpg ~ wt, data = slow, diagnose = FALSE))
  expect_match(shown, "Fitting", all = FALSE)
})
