#' Summarise a comparison
#'
#' Adds to the printout each model's formula, F tests between nested models, and what the
#' residual checks found, in full.
#'
#' One model is nested in another when the larger can reproduce every mean that the smaller can,
#' with the same response and weights. That is decided from the columns' values, not their names:
#' `poly(x, 2)` is inside `poly(x, 3)`, a numeric dose is inside `factor(dose)`, and `offset(x)` is
#' inside `x`. Each model is tested against the next larger models that contain it, with the
#' larger one's error variance, as `anova(smaller, larger)` does. Exact fits are not tested,
#' nor are comparisons made from [partitions()].
#'
#' @param object A comparison from [compare_models()] or [best_subsets()].
#' @param ... Must be empty.
#' @param n A whole number, or `Inf`: the most models to cover, chosen as in
#'   [print.lmvet_comparison()].
#' @return A list of class `lmvet_comparison_summary`, with
#'   * `comparison`: `object`.
#'   * `tests`: a data frame with columns `smaller`, `larger`, `df`, `df_residual`,
#'     `sum_of_squares`, `statistic` (F) and `p_value`.
#'   * `equivalent`: a list with the names in each group of models that have the same column space.
#'   * `findings`: the flagged rows of [residual_patterns()], or `NULL` if no checks were made.
#' @examples
#' degrees <- list(d1 = dist ~ speed, d2 = dist ~ poly(speed, 2), d3 = dist ~ poly(speed, 3))
#' result <- summary(compare_models(degrees, data = cars))
#' result
#' result$tests
#' @export
summary.lmvet_comparison <- function(object, ..., n = 20) {
  check_dots_empty(...)
  if (is.null(comparison_rows(object))) return(summary(plain_table(object)))
  state <- comparison_state(object)
  rows <- comparison_rows(object)[leading_rows(object, check_most_models(n))]
  table <- state$table[rows, ]
  # Nested models share a response, so their own scale serves where the table shows none.
  if (anyNA(table$rss)) table$rss <- score_models(select_models(state$set, rows))$rss
  # A sample of the rows can make models look nested that are not.
  within <- if (is_partitioned(object)) {
    diag(length(rows)) == 1
  } else {
    nesting_matrix(select_models(state$set, rows))
  }
  structure(
    list(
      comparison = object, tests = nested_tests(table, within),
      equivalent = equivalent_models(table, within), findings = model_findings(state, rows),
      rows = rows
    ),
    class = "lmvet_comparison_summary"
  )
}

#' @export
print.lmvet_comparison_summary <- function(x, ...) {
  state <- comparison_state(x$comparison)
  display <- console_display(x$comparison, length(x$rows))
  display$formulas <- state$table$formula[x$rows]
  print_display(display)
  if (length(x$rows) > 1L) print_nested_tests(x)
  if (!is.null(x$findings)) print_findings(state, x$rows)
  invisible(x)
}

print_heading <- function(text) {
  writeLines(c("", text, strrep("-", nchar(text))))
}

print_nested_tests <- function(x) {
  print_heading("F tests of nested models")
  tests <- x$tests
  if (nrow(tests) > 0L) {
    print_table(list(
      smaller = tests$smaller, larger = tests$larger, df = tests$df,
      "residual df" = tests$df_residual, "F" = format_distinct(tests$statistic, 2L),
      p = format_p_value(tests$p_value)
    ))
    doubtful <- any(tests$larger %in% x$findings$model)
    print_paragraph(sentences(
      "A small p says that the extra terms explain more than chance would. It is too small if the",
      "models were picked by looking at these data.",
      if (doubtful) "It also assumes that the larger model is right, which its flags put in doubt."
    ))
  } else if (is_partitioned(x$comparison)) {
    print_paragraph("Nesting cannot be decided for partitioned data, so there is no F test.")
  } else {
    print_paragraph("No ranked model is a smaller case of another, so there is no F test.")
  }
  for (labels in x$equivalent) {
    print_paragraph(paste(list_words(plain_markup()$label(labels)),
                          "are the same model, written differently."))
  }
}

print_findings <- function(state, rows) {
  print_heading("Residual checks")
  markup <- plain_markup()
  for (i in rows) {
    findings <- model_findings(state, i)
    print_paragraph(paste0(state$table$model[i], ":"), exdent = 4L)
    lines <- if (state$scores$exact[i] == 1) {
      describe_exact(state, i, markup)
    } else if (nrow(findings) == 0L) {
      describe_calm(state, i, markup)
    } else {
      c(findings$note, describe_unchecked(model_checks(state, i)))
    }
    print_paragraph(paste("-", lines), indent = 2L, exdent = 4L)
  }
}
