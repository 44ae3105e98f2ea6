#' @rdname suggest_revisions
#' @export
print.lmvet_revisions <- function(x, ...) {
  state <- attr(x, "lmvet", exact = TRUE)
  if (!has_revision_columns(x)) {
    plain <- as.data.frame(x)
    print(plain[names(plain) != "fit"], ...)
    return(invisible(x))
  }
  topics <- paste0(x$model, ": ", x$finding)[seq_len(nrow(x))]
  for (k in seq_len(nrow(x))) {
    if (k == 1L || topics[k] != topics[k - 1L]) print_paragraph(topics[k])
    print_revision(x, k)
    writeLines("")
  }
  closing <- c(unflagged_sentences(state), revisions_advice(x, state))
  if (nrow(x) == 0L) closing <- closing %||% "No revisions."
  if (length(closing)) print_paragraph(paste(closing, collapse = " "))
  invisible(x)
}

has_revision_columns <- function(x) {
  needed <- c("model", "finding", "revision", "call", "delta_AIC", "outcome", "note")
  !is.null(attr(x, "lmvet", exact = TRUE)) && all(needed %in% names(x))
}

print_revision <- function(x, k) {
  number <- paste0(k, ".")
  indent <- nchar(number) + 3L
  verdict <- c(
    resolved = "Resolved", persists = "Persists", new_pattern = "New pattern",
    investigate = "Investigate"
  )[x$outcome[k]]
  if (!is.na(x$delta_AIC[k])) verdict <- paste0(verdict, ", ", aic_gain(x$delta_AIC[k]))
  before <- seq_len(k - 1L)
  is_repeat <- x$call[before] == x$call[k] & x$model[before] == x$model[k] &
    (!is.na(x$revision[k]) | x$note[before] == x$note[k])
  earlier <- which(is_repeat)[1L]
  note <- if (is.na(earlier)) x$note[k] else paste0("The same as ", earlier, ".")
  print_paragraph(paste0(number, " ", verdict, ". ", note), indent = 2L, exdent = indent)
  if (is.na(earlier)) writeLines(paste0(strrep(" ", indent), code_lines(x$call[k], indent)))
}

aic_gain <- function(delta) {
  paste("AIC lower by", format_gap(-delta))
}

# R's deparser breaks lines only where the code still runs.
code_lines <- function(text, indent) {
  room <- line_width() - indent
  if (text_width(text) <= room) return(text)
  for (cutoff in seq(room, 20L, by = -5L)) {
    lines <- trimws(deparse(str2lang(text), width.cutoff = cutoff))
    lines[-1L] <- paste0("  ", lines[-1L])
    if (max(text_width(lines)) <= room) break
  }
  lines
}

unflagged_sentences <- function(state) {
  checked <- setdiff(state$clear, state$unchecked)
  c(
    if (length(checked)) {
      paste0("No pattern was flagged in the ", count_of(state$n, "row"), " of ",
             list_words(checked), ", so there is nothing to suggest",
             if (!is.null(state$set)) " there", ".")
    },
    if (length(state$unchecked)) {
      paste0("The residuals of ", list_words(state$unchecked), " could not be checked.")
    }
  )
}

revisions_advice <- function(x, state) {
  refitted <- !is.na(x$revision)
  if (!any(refitted)) {
    return(if (any(lengths(x$rows) > 0L)) "A flagged row is one to check, not one to delete.")
  }
  response_of <- function(label) variable_expressions(state$set, label)[[1L]]
  rescaled <- !identical(lapply(x$model[refitted], response_of),
                         lapply(x$revision[refitted], response_of))
  c(
    if (all(is.na(x$driving_row))) "No single row drives any of these gains.",
    "Choose a revision that makes sense for the subject. autoplot() shows before and after, and",
    if (rescaled) "compare_models(scale = \"original\")" else "compare_models()",
    "takes this result beside other models."
  )
}

#' Plot a model before and after its revision
#'
#' Draws the flagged residual panels of each revised model beside those of its revisions.
#'
#' @param object,x A result of [suggest_revisions()].
#' @param revisions An integer vector: the lines of the result to show. By default, the first
#'   refitted line of each model.
#' @param ... Not used by `autoplot()`; `plot()` passes it on.
#' @return A ggplot. `plot()` draws it and returns it invisibly.
#' @examples
#' autoplot(suggest_revisions(lm(Volume ~ Girth + Height, data = trees)))
#' @export
autoplot.lmvet_revisions <- function(object, revisions = NULL, ...) {
  check_dots_empty(...)
  state <- attr(object, "lmvet", exact = TRUE)
  if (!has_revision_columns(object) || nrow(object) == 0L) {
    abort_bad_input(c(
      "There is no revision to plot.",
      i = "To see the residuals, use {.code autoplot(residual_patterns(fit))}."
    ))
  }
  shown <- object[plotted_lines(object, revisions), ]
  labels <- unique(stats::na.omit(c(rbind(shown$model, shown$revision))))
  set <- select_models(state$set, labels)
  patterns <- diagnose_with(set, state$settings)
  titles <- paste(ifelse(labels %in% shown$model, "Before:", "After:"), labels)
  refitted <- shown[!is.na(shown$revision) & !duplicated(shown$revision), ]
  words <- if (nrow(refitted)) {
    list(title = "Before and after revision", subtitle = paste0(
      refitted$revision, ": ", sub("_", " ", refitted$outcome), ", ",
      aic_gain(refitted$delta_AIC), ".", collapse = " "
    ))
  }
  residual_panels(set, patterns, titles, words = as.list(words))
}

#' @rdname autoplot.lmvet_revisions
#' @export
plot.lmvet_revisions <- function(x, ...) {
  draw_plot(x, ...)
}

plotted_lines <- function(x, revisions) {
  if (is.null(revisions)) {
    refitted_first <- order(is.na(x$revision))
    return(sort(refitted_first[!duplicated(x$model[refitted_first])]))
  }
  if (!is.numeric(revisions) || !length(revisions) || !all(revisions %in% seq_len(nrow(x)))) {
    abort_argument(revisions, "revisions", paste("line numbers from 1 to", nrow(x)))
  }
  revisions
}
