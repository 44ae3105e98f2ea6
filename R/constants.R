# Models made in a loop or a function name their constants, as `poly(x, k)` does. By the time that
# the user reads the formula or runs a call, `k` is gone or holds another value.

basis_functions <- c("poly", "ns", "bs")

# `expr` with the degree of a polynomial, or the size of a spline, read from its stored `values`.
with_basis_size <- function(expr, values) {
  if (!rlang::is_call(expr, basis_functions)) return(expr)
  # A polynomial in several variables names its columns otherwise.
  if (!identical(colnames(values), as.character(seq_len(NCOL(values))))) return(expr)
  names <- rlang::names2(expr)
  size <- c(which(names %in% c("degree"[rlang::is_call(expr, "poly")], "df")),
            which(names == "")[3L])[1L]
  if (!is.na(size) && is.language(expr[[size]])) expr[[size]] <- as.double(ncol(values))
  expr
}

sized_variables <- function(set, i, fixed = FALSE) {
  Map(with_basis_size, variable_expressions(set, i, fixed), model_variables(set, i))
}

# The formula of model `i` as a bare call, with `variables` in place of its own.
rewritten_formula <- function(set, i, variables = sized_variables(set, i)) {
  formula <- set$models[[i]]$terms
  attributes(formula) <- NULL
  if (missing(variables) && !any(basis_functions %in% all.names(formula))) return(formula)
  replace_parts(formula, variable_expressions(set, i), variables)
}

# Model `i` with its basis sizes, and the numbers that were local to its maker, written out.
with_literal_constants <- function(set, i) {
  model <- set$models[[i]]
  home <- environment(model$terms)
  numbers <- Filter(function(x) is.numeric(x) && length(x) == 1L, kept_objects(home))
  raw <- model_raw_data(set, i)
  write_out <- function(expr, values) {
    literal <- replace_parts(expr, rlang::syms(names(numbers)), lapply(numbers, as.vector))
    if (identical(literal, expr)) return(expr)
    if (same_column(attempt(eval(literal, raw, home)), values)) literal else expr
  }
  variables <- Map(write_out, sized_variables(set, i), model_variables(set, i))
  changed <- !mapply(identical, variables, variable_expressions(set, i))
  if (!any(changed) || anyDuplicated(variables)) return(set)
  terms <- stats::terms(stats::as.formula(rewritten_formula(set, i, variables), home))
  names(model$variables)[changed] <- vapply(variables[changed], deparse1, "")
  classes <- attr(model$terms, "dataClasses")
  if (!is.null(classes)) names(classes)[which(changed)] <- names(model$variables)[changed]
  model$terms <- structure(terms, predvars = attr(model$terms, "predvars"), dataClasses = classes)
  set$models[[i]] <- model
  set
}

# Predictions, and the check of today's data against the stored basis, need the degree as it was.
with_sized_predvars <- function(set, i) {
  terms <- set$models[[i]]$terms
  if (!"poly" %in% all.names(attr(terms, "predvars"))) return(set)
  attr(terms, "predvars") <- as.call(c(quote(list), sized_variables(set, i, fixed = TRUE)))
  set$models[[i]]$terms <- terms
  set
}
