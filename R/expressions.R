# Small tools for the expressions inside formulas.

# One line of code that parses back to `expr`.
code_text <- function(expr) {
  paste(trimws(deparse(expr, width.cutoff = 500L, backtick = TRUE)), collapse = " ")
}

# Whether `expr` names some data, as `y` and `d$y` do, and computes nothing.
is_reference <- function(expr) {
  is.symbol(expr) ||
    (rlang::is_call(expr, c("$", "[[", "[", "@")) && is_reference(expr[[2L]]))
}

# The distinct references in `expr`.
references_in <- function(expr) {
  if (is_reference(expr)) return(if (!rlang::is_missing(expr)) list(expr))
  if (is.call(expr)) unique(unlist(lapply(as.list(expr)[-1L], references_in)))
}

# Replaces each part of `expr` that is in the list `old` by its counterpart in the list `new`.
replace_parts <- function(expr, old, new) {
  position <- Position(function(part) identical(part, expr), old)
  if (!is.na(position)) return(new[[position]])
  if (!is.call(expr) || is_reference(expr)) return(expr)
  as.call(c(expr[[1L]], lapply(as.list(expr)[-1L], replace_parts, old, new)))
}

# `expr` without the `I()` or brackets around it.
unwrapped <- function(expr) {
  if (rlang::is_call(expr, c("I", "("), n = 1L)) unwrapped(expr[[2L]]) else expr
}

# `expr + amount`, written with a minus sign where that reads better.
plus <- function(expr, amount) {
  if (amount == 0) expr else call(if (amount > 0) "+" else "-", expr, abs(amount))
}

# A model's variables as expressions, response first. `fixed` spells out their knots and centres.
variable_expressions <- function(set, i, fixed = FALSE) {
  terms <- set$models[[i]]$terms
  as.list((if (fixed) attr(terms, "predvars")) %||% attr(terms, "variables"))[-1L]
}

# `rlang::quo_squash()`, whose walk is slow, only where a quosure may be nested.
quosure_code <- function(quosure) {
  expr <- rlang::quo_get_expr(quosure)
  if (any(all.names(expr) == "~")) rlang::quo_squash(quosure) else expr
}
