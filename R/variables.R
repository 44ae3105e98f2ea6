# One evaluated variable on its way into a model set. `role` is "response", "predictor", "weights",
# "offset" or, for the `z` of `. - z`, "unused".

# Before incomplete rows are dropped: makes missing values NA, and refuses what is not a variable.
clean_variable <- function(x, name, role) {
  if (inherits(x, "integer64")) return(cpp_from_integer64(x))
  if (inherits(x, "POSIXlt")) return(as.POSIXct(x))
  if (!is_variable(x)) {
    abort_bad_input("{.var {name}} must hold numbers or categories, not {.obj_type_friendly {x}}.")
  }
  if (length(dim(x)) == 1L) dim(x) <- NULL
  if (is.logical(x)) check_not_random_effect(x, name)
  if (role == "unused" || !(is.character(x) || is.factor(x))) return(x)
  if (role != "predictor") abort_not_numbers(x, name, role)
  clean_categories(x, name)
}

# Here `(1 | g)` is a logical "or", which is never FALSE.
check_not_random_effect <- function(x, name) {
  if (grepl("^[^(]+ [|]{1,2} ", name) && all(x, na.rm = TRUE)) {
    abort_unsupported(c(
      "{.code {name}} is a term of a mixed model, which is not a least-squares fit.",
      i = "For a fixed effect of each group, add the grouping column as a factor."
    ))
  }
}

is_variable <- function(x) {
  switch(typeof(x),
    double = ,
    integer = length(dim(x)) <= 2L,
    logical = ,
    character = NCOL(x) == 1L,
    FALSE
  )
}

# On the rows used: returns the variable as a pool holds it.
check_variable <- function(x, name, role) {
  is_labels <- is.character(x) || is.logical(x)
  if (role == "unused") return(if (is.character(x)) factor(x) else x)
  if (role == "predictor" && (is_labels || is.factor(x))) return(as_coded_factor(x, name))
  check_numbers(x, name, role)
}

check_numbers <- function(x, name, role) {
  if (is.factor(x) || is.character(x)) abort_not_numbers(x, name, role)
  if (!is.logical(x) && !cpp_all_finite(list(x), 1L)) {
    bad <- unique(unclass(x)[!is.finite(x)])
    abort_bad_input(c(
      "{.var {name}} has {sum(!is.finite(x))} value{?s} that {?is/are} not finite: {.val {bad}}.",
      i = "A logarithm of zero or a division by zero is the usual cause."
    ))
  }
  if (role == "predictor") x else as_plain_numbers(x, name, role)
}

as_plain_numbers <- function(x, name, role) {
  if (NCOL(x) > 1L) {
    abort <- if (role == "response") abort_unsupported else abort_bad_input
    abort("The {role} {.var {name}} has {NCOL(x)} columns, where one is needed.")
  }
  x <- as.double(x)
  if (role == "weights" && any(x < 0)) {
    abort_bad_input("Weights must be zero or more, but {sum(x < 0)} {?is/are} negative.")
  }
  if (role == "weights" && !any(x > 0)) abort_bad_input("Every weight is zero, so no row is left.")
  x
}

# As in lm(), unused levels go, except that a logical always has both.
as_coded_factor <- function(x, name) {
  if (is.logical(x)) {
    x <- structure(as.vector(x) + 1L, levels = c("FALSE", "TRUE"), class = "factor")
  } else if (is.character(x) || any(tabulate(x, nlevels(x)) == 0L)) {
    x <- factor(x, exclude = NULL)
  }
  if (nlevels(x) < 2L) {
    abort_bad_input(c(
      "{.var {name}} has only one level, {.val {levels(x)}}, in the rows used.",
      i = "It can explain nothing: take it out of the formula."
    ))
  }
  if (nlevels(x) > max_columns()) abort_too_wide(name, nlevels(x))
  if (is.null(attr(x, "contrasts"))) {
    attr(x, "contrasts") <- getOption("contrasts")[[1L + is.ordered(x)]]
  }
  x
}
