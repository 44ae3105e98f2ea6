#' Print a comparison
#'
#' Prints the scores and, under them, a verdict in three statements: which of these candidates
#' has the lowest AIC, and whether the other criteria agree; which is the sweet spot, and what a
#' bigger model buys; what is still wrong, and the next call to make. In R Markdown and Quarto
#' the same appears as a table followed by paragraphs.
#'
#' The printout fits 80 columns, and uses ASCII alone where the console lacks UTF-8. Each score
#' gets as many digits as it takes to tell the models apart. Weights keep three decimals, since
#' they only restate the AIC differences. Models that you did not name are listed with their
#' formulas.
#'
#' | Heading | Column of the table |
#' |---|---|
#' | `dAIC`, or a Greek delta and `AIC` | `delta_AIC` |
#' | `R2`, `adj.R2` | `r_squared`, `adj_r_squared` |
#' | `LOO` | `loo_rmse` |
#' | `*` after a name | `sweet_spot` |
#'
#' @param x A comparison from [compare_models()] or [best_subsets()].
#' @param ... Ignored.
#' @param n A whole number, or `Inf`: the most models to show. Those with the lowest AIC are
#'   shown, and the sweet spot.
#' @return `x`, invisibly.
#' @seealso [summary.lmvet_comparison()] for F tests and the findings in full,
#'   [comparison-verbs] for subsetting, and [model_memo()] to write up a choice.
#' @examples
#' cmp <- compare_models(list(line = mpg ~ hp, curve = mpg ~ poly(hp, 2)), data = mtcars)
#' cmp
#' @export
print.lmvet_comparison <- function(x, ..., n = 20) {
  if (is.null(comparison_rows(x))) {
    print(plain_table(x), ...)
    return(invisible(x))
  }
  print_display(console_display(x, check_most_models(n)))
  invisible(x)
}

console_display <- function(x, most) {
  display_comparison(x, most, plain_markup(), cli::is_utf8_output())
}

print_display <- function(display) {
  print_paragraph(display$title)
  writeLines("")
  print_scores(display)
  for (statement in display$statements) {
    writeLines("")
    print_paragraph(statement)
  }
}

check_most_models <- function(n) {
  if (identical(n, Inf)) n else check_number(n, lower = 1, whole = TRUE)
}

# Flags go beside the scores when there is room to read them, and otherwise below.
print_scores <- function(display) {
  labels <- paste0(display$labels, ifelse(display$starred, " *", ""))
  columns <- c(list(model = labels), display$scores)
  flagged <- nzchar(display$flags)
  used <- sum(2L + mapply(function(...) max(text_width(c(...))), names(columns), columns))
  beside <- line_width() - used >= min(max(text_width(c("flags", display$flags))), 24L)
  print_table(c(columns, if (any(flagged) && beside) list(flags = display$flags)))
  if (length(display$key)) print_paragraph(sentences(display$key))
  below <- c(
    if (!is.null(display$formulas)) list(formula = display$formulas),
    if (any(flagged) && !beside) list(flags = display$flags)
  )
  if (length(below)) {
    writeLines("")
    listed <- flagged | !is.null(display$formulas)
    print_table(lapply(c(list(model = display$labels), below), `[`, listed))
  }
}

#' @exportS3Method knitr::knit_print
knit_print.lmvet_comparison <- function(x, ..., n = 20) { # nolint: object_name_linter.
  if (is.null(comparison_rows(x))) return(knitr::knit_print(plain_table(x), ...))
  # pdflatex has no Greek letters outside mathematics.
  display <- display_comparison(x, check_most_models(n), markdown_markup(), knitr::is_html_output())
  labels <- paste0(escape_markdown(display$labels), ifelse(display$starred, " \\*", ""))
  flags <- if (any(nzchar(display$flags))) list(flags = display$flags)
  columns <- c(list(model = labels), lapply(c(display$scores, flags), escape_markdown))
  right <- c(FALSE, vapply(c(display$scores, flags), holds_numbers, NA))
  formulas <- lapply(list(model = display$labels, formula = display$formulas), escape_markdown)
  knit_markdown(c(
    paste0(display$title, ":"), markdown_table(columns, right), sentences(display$key),
    if (!is.null(display$formulas)) markdown_table(formulas, c(FALSE, FALSE), Inf),
    display$statements
  ))
}

knit_markdown <- function(paragraphs) {
  knitr::asis_output(paste0("\n\n", paste0(paragraphs[nzchar(paragraphs)], "\n\n", collapse = "")))
}

# A pipe table. Pandoc shares the page among the columns by the lengths of their rules, so long
# text gets a short rule and wraps instead of squeezing the numbers.
markdown_table <- function(columns, right, longest_rule = 14L) {
  cells <- Map(c, escape_markdown(names(columns)), columns)
  widths <- vapply(cells, function(column) max(text_width(column)), 0)
  dashes <- strrep("-", pmin(widths, longest_rule) + 1L)
  rules <- ifelse(right, paste0(dashes, ":"), paste0(":", dashes))
  lines <- do.call(paste, c(unname(Map(pad, cells, widths, right)), sep = " | "))
  rows <- c(lines[1L], paste(rules, collapse = " | "), lines[-1L])
  paste0("| ", rows, " |", collapse = "\n")
}
