# Says why two views (`row_view()`) cannot be ranked together, and what to do.

explain_incomparable <- function(a, b, scale) {
  same_count <- length(a$y) == length(b$y)
  if (a$response != b$response && !any(a$sources %in% b$sources)) {
    if (!same_count || !is_rescaled(a, b)) abort_other_response(a, b)
  }
  if (scale == "same" && same_count && is_rescaled(a, b)) abort_other_scale(a, b)
  if (same_count) explain_equal_counts(a, b, scale)
  abort_other_rows(a, b, scale)
}

is_rescaled <- function(a, b) {
  by_name <- match_names(a, b)
  if (anyNA(by_name) && a$response == b$response) return(FALSE)
  y <- if (anyNA(by_name)) b$y else b$y[by_name]
  mean(differs(a$y, y)) > 0 && is_monotone(a$y, y) &&
    (a$response != b$response || mean(differs(a$y, y)) > 0.5)
}

# Rows that bear the same names need another explanation than that some were left out.
explain_equal_counts <- function(a, b, scale) {
  rows <- match_names(a, b)
  if (anyNA(rows)) return(invisible())
  changed <- which(differs(a$y, b$y[rows]))
  if (length(changed) == 0L) abort_other_predictor(a, b, conflicting_column(a, b, rows))
  if (a$response != b$response) {
    if (scale == "original" && identical(a$sources, b$sources)) abort_unpaired(a, b)
    abort_other_response(a, b)
  }
  abort_incomparable(c(
    "{.val {a$label}} and {.val {b$label}} were fitted to different values of
     {.field {a$response}}.",
    x = "Both use {length(a$y)} rows, but the response differs in
         {row_phrase(a$names[changed])}.",
    i = "If the data changed between the fits, refit both to the same data.",
    i = "If they are different selections from one data set, {.code rows = \"common\"} refits them
         on the rows that they share."
  ), models = c(a$label, b$label))
}

abort_other_response <- function(a, b) {
  abort_incomparable(c(
    "{.val {a$label}} and {.val {b$label}} have different responses.",
    x = "{.val {a$label}} models {.field {a$response}} and {.val {b$label}} models
         {.field {b$response}}, so their scores measure different things.",
    i = "Compare the models of each response separately."
  ), models = c(a$label, b$label))
}

abort_unpaired <- function(a, b) {
  abort_incomparable(c(
    "Can't tell which rows {.val {a$label}} and {.val {b$label}} share.",
    x = "Neither their row names nor their values pair them up.",
    i = "Pass the models as formulas, with one data frame as {.arg data}."
  ), models = c(a$label, b$label))
}

abort_other_scale <- function(a, b) {
  renamed <- a$response != b$response
  abort_incomparable(c(
    "{.val {a$label}} and {.val {b$label}} have their response on different scales.",
    x = if (renamed) {
      "{.val {a$label}} models {.field {a$response}} and {.val {b$label}} models
       {.field {b$response}}; AIC changes with the scale, whatever the fit."
    } else {
      "Both call it {.field {a$response}}, but it was rescaled or transformed between the fits."
    },
    i = if (!any(a$sources %in% b$sources) || !renamed) {
      "Refit them with any transformation written in the formula, as in {.code log(y) ~ x}."
    },
    i = "Use {.code scale = \"original\"} to compare them on the scale of the untransformed
         response."
  ), models = c(a$label, b$label))
}

abort_other_predictor <- function(a, b, conflict) {
  if (is.null(conflict)) return(invisible())
  labels <- c(a$owners[[conflict$name]], b$owners[[conflict$name]])
  abort_incomparable(c(
    "{.val {labels}} seem to have been fitted to different rows.",
    x = "Their responses agree, but {.field {conflict$name}} differs in
         {row_phrase(a$names[conflict$rows])}.",
    i = "Use {.code rows = \"common\"} to refit them on the rows that they share.",
    i = "If these are the same rows and you edited {.field {conflict$name}}, give the edited
         column a name of its own and refit."
  ), models = labels)
}

abort_other_rows <- function(a, b, scale) {
  rows <- pair_rows(a, b)
  only_a <- a$names[is.na(rows)]
  only_b <- if (!is.null(rows)) b$names[!seq_along(b$y) %in% rows]
  if (!is.null(rows) && length(only_a) + length(only_b) == 0L) {
    if (a$response != b$response) abort_other_scale(a, b)
    # Tied responses can be paired although the rows' labels say that they are other rows.
    only_a <- a$names[is.na(match_names(a, b))]
    only_b <- b$names[is.na(match_names(b, a))]
  }
  abort_incomparable(c(
    "{.val {a$label}} and {.val {b$label}} were fitted to different rows.",
    x = if (length(a$y) == length(b$y)) {
      "Both use {length(a$y)} rows, but not the same ones."
    } else {
      "{.val {a$label}} uses {length(a$y)} row{?s} and {.val {b$label}} uses {length(b$y)}."
    },
    x = if (length(only_a)) "Only {.val {a$label}} has {row_phrase(only_a)}.",
    x = if (length(only_b)) "Only {.val {b$label}} has {row_phrase(only_b)}.",
    i = "Missing values, {.arg subset} and weights of zero all leave rows out of a fit.",
    i = "Use {.code rows = \"common\"} to refit the models on the rows that they share.",
    i = if (scale == "same" && a$response != b$response) {
      "They also model {.field {a$response}} and {.field {b$response}}, which needs
       {.code scale = \"original\"}."
    }
  ), models = c(a$label, b$label))
}

# "row 4", "rows 4, 17 and 30", or the first few and a count.
row_phrase <- function(names) {
  paste(if (length(names) == 1L) "row" else "rows", list_words(names))
}
