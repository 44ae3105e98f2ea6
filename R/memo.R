#' Write a memo that defends a choice of model
#'
#' Writes a few Markdown paragraphs from a comparison's numbers: what was compared on which rows,
#' how the chosen model stands, why the highest R-squared does not decide, which terms are kept
#' on substantive grounds, and what limits remain. The choice is yours, and the memo says so when
#' it is a poor one.
#'
#' A choice is called poor when the model fits exactly, lacks a term that was to be kept, has a
#' flagged curve or interaction, or is clearly beaten, by the thresholds of [compare_models()], by
#' a candidate that has all the kept terms.
#'
#' @param x A whole comparison from [compare_models()] or [best_subsets()]. It may be sorted, but
#'   a memo that left candidates out would mislead.
#' @param chosen A string or a whole number: the chosen model's name, or its row in `x`.
#' @param ... Must be empty.
#' @param reasons A named character vector, or `NULL`. Each name is a term or variable of the
#'   chosen model, and each value your reason to keep it whatever the scores say. Reasons are
#'   quoted as plain text.
#' @return A string of Markdown, of class `lmvet_memo`. It prints wrapped, appears as paragraphs
#'   when knitted, and can be saved with [writeLines()].
#' @examples
#' cmp <- compare_models(
#'   list(m1 = final ~ study, m2 = final ~ study + prior_gpa, m3 = final ~ .),
#'   data = studyhabits
#' )
#' model_memo(cmp, "m2", reasons = c(prior_gpa = "it confounds the effect of study"))
#' model_memo(cmp, "m1")
#' @export
model_memo <- function(x, chosen, ..., reasons = NULL) {
  check_dots_empty(...)
  rows <- require_comparison_rows(if (!missing(x)) x)
  state <- comparison_state(x)
  if (length(rows) < nrow(state$table)) {
    abort_bad_input(c(
      "{.arg x} holds only {length(rows)} of the {nrow(state$table)} models compared.",
      i = "A memo reports on every candidate: give it the whole comparison."
    ))
  }
  i <- rows[check_chosen(if (!missing(chosen)) chosen, x$model)]
  reasons <- check_reasons(reasons, state, i)
  markup <- markdown_markup()
  paragraphs <- c(
    "What was compared" = memo_candidates(state, i, markup),
    "The choice" = memo_choice(state, i, names(reasons), markup),
    "The highest R-squared" = memo_r_squared(state, i, markup),
    "Terms kept on substantive grounds" = memo_kept_terms(state, i, reasons, markup),
    "What limits remain" = memo_limits(state, i, markup)
  )
  text <- paste0("**", names(paragraphs), ".** ", paragraphs, collapse = "\n\n")
  structure(text, class = c("lmvet_memo", "character"))
}

check_chosen <- function(chosen, labels, name = "chosen") {
  by_number <- is.numeric(chosen) && length(chosen) == 1L
  row <- if (by_number) match(chosen, seq_along(labels)) else NA
  if (rlang::is_string(chosen)) row <- match(chosen, labels)
  if (is.na(row)) {
    abort_bad_input(c(
      "{.arg {name}} must be the name or the row number of one model.",
      i = "The comparison has {.val {labels}}."
    ))
  }
  row
}

check_reasons <- function(reasons, state, i) {
  if (length(reasons) == 0L) return(character())
  if (is.list(reasons) && all(lengths(reasons) == 1L)) reasons <- unlist(reasons)
  if (!is.character(reasons) || !rlang::is_dictionaryish(reasons) ||
        !all(grepl("[^[:space:]]", reasons))) {
    abort_bad_input(c(
      "{.arg reasons} must be a character vector with one named reason for each term.",
      i = "For example: {.code reasons = c(age = \"it is a known confounder\")}."
    ))
  }
  absent <- names(reasons)[!contains_terms(state, i, names(reasons))]
  if (length(absent)) {
    abort_bad_input(c(
      "{.arg reasons} names {.val {absent}}, which {.val {state$table$model[i]}} does not contain.",
      i = "Its formula is {.code {state$table$formula[i]}}."
    ))
  }
  reasons
}

term_labels <- function(state, i) {
  attr(state$set$models[[i]]$terms, "term.labels")
}

contains_terms <- function(state, i, terms) {
  vapply(terms, function(term) has_term(state$set$models[[i]], term_parts(term)), NA)
}

#' @export
print.lmvet_memo <- function(x, ...) {
  writeLines(strwrap(x, line_width() + 1L))
  invisible(x)
}

#' @exportS3Method knitr::knit_print
knit_print.lmvet_memo <- function(x, ...) { # nolint: object_name_linter.
  knit_markdown(as.character(x))
}
