# Checks on the scalar arguments of exported functions. Each returns its argument.

check_flag <- function(x, name = deparse1(substitute(x))) {
  if (!is.logical(x) || length(x) != 1L || is.na(x)) abort_argument(x, name, "TRUE or FALSE")
  x
}

check_number <- function(x, lower = -Inf, upper = Inf, whole = FALSE,
                         name = deparse1(substitute(x))) {
  is_number <- is.numeric(x) && length(x) == 1L && is.finite(x)
  if (!is_number || any(x < lower, x > upper, whole && x != round(x))) {
    range <- if (upper < Inf) paste("from", lower, "to", upper) else paste("of at least", lower)
    abort_argument(x, name, paste(if (whole) "a whole number" else "a number", range))
  }
  x
}

# Letter case is ignored; the choice is returned as `choices` spells it.
check_choice <- function(x, choices, name = deparse1(substitute(x))) {
  position <- if (rlang::is_string(x)) match(tolower(x), tolower(choices)) else NA
  if (is.na(position)) abort_argument(x, name, paste("one of", toString(dQuote(choices, FALSE))))
  choices[position]
}

check_dots_empty <- function(...) {
  if (...length() == 0L) return(invisible())
  given <- as.list(substitute(list(...)))[-1L]
  labels <- ifelse(nzchar(rlang::names2(given)), names(given), as.character(given))
  abort_bad_input(c(
    "{cli::qty(length(labels))}Unknown argument{?s}: {.arg {labels}}.",
    i = "Check the spelling, and name each argument that follows {.code ...} in full."
  ))
}

abort_argument <- function(x, name, wanted) {
  shown <- if (is.atomic(x) && length(x) == 1L) "{.val {x}}" else "{.obj_type_friendly {x}}"
  abort_bad_input(paste0("{.arg {name}} must be {wanted}, not ", shown, "."))
}
