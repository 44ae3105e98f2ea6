# Scores of all the rows: merged triangles give the solutions, and a last pass the rest.

compare_partitions <- function(formulas, data, weights, subset, ...) {
  survey <- survey_partitions(formulas, data, weights, subset)
  partition_comparison(survey, survey$set, survey$triangles, ...)
}

# What a search needs. The sets that it hands back must keep the pool of `set`.
partition_source <- function(formula, data, weights = NULL, subset = NULL) {
  survey <- survey_partitions(list(full = formula), data, weights, subset)
  list(
    set = survey$set,
    triangle = function(set) set_triangles(survey, set, TRUE)[[1L]],
    compare = function(set, ...) partition_comparison(survey, set, set_triangles(survey, set), ...)
  )
}

plan_for <- function(survey, set) {
  stopifnot(identical(set$pool, survey$set$pool))
  plan <- survey$plan
  plan$models <- lapply(set$models, function(model) {
    environment(model$terms) <- baseenv()
    model[c("terms", "variables", "weights", "offset")]
  })
  plan
}

# A submodel can have columns that the full model lacks, and only then are the data read again.
set_triangles <- function(survey, set, single_batch = FALSE) {
  plan <- plan_for(survey, set)
  joint <- new_model_set(set$pool, c(survey$set$models, set$models))
  projected <- cpp_project_triangle(
    survey$triangles[[1L]], engine_input(survey$set), engine_input(joint), engine_input(set),
    single_batch
  )
  if (length(projected)) return(projected)
  triangle_pass(survey$data, plan, single_batch, NULL, survey$usable)
}

triangle_pass <- function(data, plan, single_batch, triangles, which) {
  run_pass(
    data, plan, "Fitting", triangle_step, function(total) list(single_batch = single_batch),
    function(total, result, index) merge_triangles(total, result), triangles, which
  )
}

triangle_step <- function(columns, plan, index, threads, single_batch) {
  input <- partition_input(columns, plan)
  if (!is.null(input)) cpp_partition_triangles(input, single_batch, threads)
}

merge_triangles <- function(first, second) {
  if (is.null(first)) second else Map(cpp_merge_triangles, first, second)
}

partition_comparison <- function(survey, set, triangles, ..., diagnose = TRUE, alpha = 0.05,
                                 notes = character(), extra = list()) {
  plan <- plan_for(survey, set)
  input <- engine_input(set)
  solutions <- refine_solutions(survey, plan, cpp_partition_solve(input, triangles, thread_count()))
  rows <- triangles[[1L]]$rows
  reports <- run_pass(
    survey$data, plan, "Checking rows", row_step,
    function(total) list(solutions = solutions, rows = rows), add_row_reports, NULL, survey$usable
  )
  scores <- cpp_partition_scores(input, triangles, solutions, sapply(reports, `[[`, "sums"))
  check_in_range(scores, names(set$models))

  sampled <- length(model_response(set, 1L))
  extra$partitioned <- TRUE
  extra$extremes <- extreme_table(reports, names(set$models), survey$data$labels)
  extra$sample_note <- sample_caption(sampled, rows)
  patterns <- if (diagnose) {
    mark_sampled(diagnose_models(set, alpha), list(set = set, scores = scores, extra = extra))
  }
  comparison <- new_comparison(
    set, ...,
    diagnose = diagnose, alpha = alpha, scores = scores, patterns = patterns, extra = extra
  )
  state <- comparison_state(comparison)
  state$notes <- c(notes, source_note(state, sampled, survey$data), extremes_note(state))
  structure(comparison, lmvet = state)
}

# As `refine()` does in memory, with a pass for each step.
refine_solutions <- function(survey, plan, solutions) {
  add <- function(total, result, index) if (is.null(total)) result else Map(`+`, total, result)
  for (step in 1:3) {
    if (!any(vapply(solutions, `[[`, NA, "unsettled"))) break
    misfits <- run_pass(
      survey$data, plan, "Refining", misfit_step, function(total) list(solutions = solutions),
      add, NULL, survey$usable
    )
    solutions <- Map(cpp_partition_correct, solutions, misfits)
  }
  solutions
}

misfit_step <- function(columns, plan, index, threads, solutions) {
  input <- partition_input(columns, plan)
  if (!is.null(input)) cpp_partition_misfits(input, solutions, threads)
}

row_step <- function(columns, plan, index, threads, solutions, rows) {
  input <- partition_input(columns, plan)
  if (is.null(input)) return(NULL)
  locate <- function(found) {
    found[, "row"] <- input$rows[found[, "row"]]
    cbind(partition = rep(index, nrow(found)), found)
  }
  lapply(cpp_partition_rows(input, solutions, rows, extreme_count, threads), function(report) {
    report[names(extreme_measures)] <- lapply(report[names(extreme_measures)], locate)
    report
  })
}

add_row_reports <- function(total, reports, index) {
  if (is.null(total)) return(reports)
  Map(function(known, new) {
    known$sums <- known$sums + new$sums
    for (kind in names(extreme_measures)) {
      both <- rbind(known[[kind]], new[[kind]])
      leading <- utils::head(order(-abs(both[, extreme_measures[[kind]]])), extreme_count)
      known[[kind]] <- both[leading, , drop = FALSE]
    }
    known
  }, total, reports)
}
