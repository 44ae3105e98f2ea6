# The R side of the least-squares engine.

thread_count <- function() {
  threads <- getOption("lmvet.threads")
  if (is.null(threads)) return(default_threads())
  as.integer(check_number(threads, 1, 1024, whole = TRUE, name = "options(lmvet.threads)"))
}

default_threads <- function() {
  most <- if (nzchar(Sys.getenv("_R_CHECK_LIMIT_CORES_"))) 2L else 8L
  max(1L, min(cpp_core_count(), most, strtoi(Sys.getenv("OMP_THREAD_LIMIT")), na.rm = TRUE))
}

max_columns <- function() {
  most <- getOption("lmvet.max_columns")
  if (is.null(most)) 5000 else check_number(most, 1, name = "options(lmvet.max_columns)")
}

abort_too_wide <- function(subject, columns) {
  abort_bad_input(c(
    paste(
      "{.val {subject}} needs {format(columns, big.mark = ',', scientific = FALSE)} columns,",
      "more than the limit of {format(max_columns(), big.mark = ',', scientific = FALSE)}."
    ),
    i = "Look for an identifier or free text used as a factor, or for a very large interaction.",
    i = "If the model is meant to be this wide, raise {.code options(lmvet.max_columns)}."
  ))
}

# What `read_batches()` reads: the set, and the coding of each factor in use.
engine_input <- function(set) {
  contrasts <- vector("list", length(set$pool))
  used <- logical(length(set$pool))
  for (model in set$models) used[model$variables] <- TRUE
  for (position in seq_along(used)[used]) {
    x <- set$pool[[position]]
    if (is.object(x) && is.factor(x)) contrasts[position] <- list(factor_coding(x))
  }
  input <- list(pool = set$pool, contrasts = contrasts, models = set$models)
  columns <- cpp_count_columns(input)
  if (max(columns) > max_columns()) {
    abort_too_wide(names(set$models)[which.max(columns)], max(columns))
  }
  input
}

# The contrast matrix; NULL for a factor that no term uses. TRUE stands for treatment contrasts,
# whose matrix would be as large as the fit's triangle.
factor_coding <- function(x) {
  if (is.null(attr(x, "contrasts"))) return(NULL)
  if (identical(unname(attr(x, "contrasts")), "contr.treatment")) return(TRUE)
  contrasts <- with_bad_input(as.matrix(stats::contrasts(x)), "Can't build a factor's contrasts.")
  if (nrow(contrasts) != nlevels(x) || !all(is.finite(contrasts))) {
    abort_bad_input("Contrasts must have one row of finite numbers for each level of their factor.")
  }
  storage.mode(contrasts) <- "double"
  contrasts
}

score_models <- function(set, with_loo = TRUE) {
  check_in_range(cpp_score_models(engine_input(set), with_loo, thread_count()), names(set$models))
}

solve_model <- function(set, i, tol = set$models[[i]]$tol) {
  force(tol)
  set <- select_models(set, i)
  set$models[[1L]]$tol <- tol
  input <- engine_input(set)
  solution <- cpp_solve_model(input, thread_count())
  names(solution$coefficients) <- cpp_coefficient_names(input)
  check_in_range(solution, names(set$models))
}

coefficient_names <- function(set, i) {
  cpp_coefficient_names(engine_input(select_models(set, i)))
}

# Sums of squares must fit in a double, whatever the units.
check_in_range <- function(scores, labels) {
  lost <- !is.finite(scores$rss) | (scores$rss < 1e-290 & !scores$exact) | scores$rss > 1e290
  if (any(lost)) {
    abort_bad_input(c(
      "The values in {.val {labels[lost]}} are too large or too small to square.",
      i = "Change the units of the response, the weights or the most extreme predictor."
    ))
  }
  scores
}
