# The terms that a user keeps on substantive grounds.

keep_terms <- function(keep) {
  if (inherits(keep, "formula") && length(keep) == 2L) {
    keep <- with_bad_input(attr(stats::terms(keep), "term.labels"), "Can't read {.arg keep}.")
  }
  if (!is.null(keep) && (!is.character(keep) || anyNA(keep))) {
    abort_argument(keep, "keep", "a character vector of terms or a one-sided formula")
  }
  if (length(keep)) keep
}

# Which models contain every term of `keep`.
has_keep_terms <- function(set, keep) {
  if (is.null(keep)) return(rep(TRUE, length(set$models)))
  found <- lapply(keep, function(term) vapply(set$models, has_term, NA, term_parts(term)))
  absent <- keep[!vapply(found, any, NA)]
  if (length(absent)) {
    terms <- unique(unlist(lapply(set$models, function(x) attr(x$terms, "term.labels"))))
    abort_bad_input(c(
      "No model contains {.var {absent}}, which {.arg keep} asks for.",
      i = "The models' terms are {.var {terms}}."
    ))
  }
  eligible <- unname(Reduce(`&`, found))
  if (!any(eligible)) abort_bad_input("No one model contains all of {.var {keep}}.")
  eligible
}

# The ways to read a term: as a column's name, or as the variables of a product in any order.
term_parts <- function(term) {
  parsed <- tryCatch(stats::terms(stats::reformulate(term)), error = function(e) NULL)
  list(name = term, variables = as.character(as.list(attr(parsed, "variables"))[-1L]))
}

# A column counts in any form, so `poly(x, 2)` contains `x`.
has_term <- function(model, parts) {
  if (parts$name %in% predictor_names(model)) return(TRUE)
  if (length(parts$variables) <= 1L) return(any(parts$variables %in% predictor_names(model)))
  rows <- match(parts$variables, names(model$variables))
  factors <- attr(model$terms, "factors")
  !anyNA(rows) && length(factors) > 0L && any(colSums(factors[rows, , drop = FALSE] == 0L) == 0L)
}

# A model's predictors, both as written and as the data columns behind them.
predictor_names <- function(model) {
  used <- in_terms(model)
  expressions <- attr(model$terms, "variables")[c(TRUE, used)]
  unique(c(names(model$variables)[used], all.vars(expressions)))
}
