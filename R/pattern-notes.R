# The words for each finding: a headline of a few, and a note in plain sentences.

# In the order of `Status` and `Form` in src/patterns/finding.h.
finding_statuses <- c(
  "flagged", "clear", "slight", "explained", "few_rows", "no_candidate", "sorted", "exact_fit"
)
finding_forms <- c(
  "plain", "upward", "downward", "wavy", "groups", "heavy_tails", "flat", "leverage_one"
)

# What each pattern's check looks for.
pattern_nouns <- c(
  curvature = "curve", interaction = "omitted interaction", funnel = "change in spread",
  serial = "serial correlation", outliers = "outlier", influence = "influential outlier",
  nonnormal = "non-normality"
)

missing_candidates <- c(
  curvature = "no numeric predictor is left that could show a curve",
  interaction = "there is no pair of predictors whose product the model lacks",
  funnel = "there is no predictor for the spread to change with",
  influence = "the model has no coefficient"
)

shape_words <- c(
  upward = "right skew", downward = "left skew", heavy_tails = "heavy tails",
  flat = "two modes or short tails"
)

# With fewer rows than this, finding nothing says little.
few_rows_to_check <- 50L

describe_findings <- function(found, set, predictors, order_name) {
  headline <- finding_headlines(found, order_name)
  nouns <- pattern_nouns[found$pattern]
  rows <- NROW(model_response(set, 1L))
  few <- if (rows < few_rows_to_check) sprintf(", but %d rows reveal only a strong case", rows)
  note <- paste0("No ", nouns, " found", few, ".")

  unchecked <- !found$checked
  if (any(unchecked)) {
    note[unchecked] <- unchecked_notes(found$status[unchecked], found$pattern[unchecked])
  }
  for (k in which(found$status %in% c("flagged", "slight"))) {
    note[k] <- paste(c(
      describe_pattern(lapply(found, `[[`, k), set, predictors, order_name),
      if (found$status[k] == "slight") "That is too slight to flag."
    ), collapse = " ")
  }
  is_cause <- found$status == "flagged" & found$pattern != "influence"
  for (k in which(found$status == "explained")) {
    note[k] <- explained_note(nouns[[k]], headline[is_cause & found$model == found$model[k]])
  }
  # Rows can move a fit a long way and still agree with it, which is worth knowing but no fault.
  is_harmless <- found$pattern == "influence" & found$status == "clear" & found$effect >= 2
  for (k in which(is_harmless & !found$model %in% found$model[is_cause])) {
    note[k] <- paste(
      describe_consequence(lapply(found, `[[`, k), set),
      "No deletion residual is significant, so this is not flagged."
    )
  }
  list(headline = headline, note = note)
}

finding_headlines <- function(found, order_name) {
  pattern <- found$pattern
  lead <- c(curvature = "curve in", interaction = "interaction", funnel = "funnel in")[pattern]
  lead[found$form == "groups"] <- "unequal spread by"
  headline <- paste(lead, found$variable)
  serial <- pattern == "serial"
  headline[serial] <- paste(
    c("runs", "alternation")[1L + (found$form[serial] == "downward")],
    if (is.null(order_name)) "in row order" else paste("along", order_name)
  )
  headline[pattern == "nonnormal"] <- shape_words[found$form[pattern == "nonnormal"]]
  for (k in which(lengths(found$rows) > 0L)) headline[k] <- rows_headline(found, k)
  nameless <- is.na(found$statistic) & lengths(found$rows) == 0L
  replace(headline, nameless, pattern[nameless])
}

rows_headline <- function(found, k) {
  rows <- found$rows[[k]]
  kind <- if (found$pattern[k] == "outliers") "outlying" else "influential"
  if (found$form[k] == "leverage_one") kind <- "leverage-1"
  if (length(rows) == 1L) paste(kind, "row", rows) else paste(length(rows), kind, "rows")
}

unchecked_notes <- function(status, pattern) {
  reasons <- c(
    few_rows = "too few rows are left once the model is fitted",
    sorted = "the rows are sorted by the response, which makes runs by itself",
    exact_fit = "the fit is exact, so its residuals are rounding error"
  )[status]
  reasons[status == "no_candidate"] <- missing_candidates[pattern[status == "no_candidate"]]
  paste0("Not checked: ", reasons, ".")
}

explained_note <- function(noun, causes) {
  if (length(causes) == 0L) return(sprintf("The apparent %s does not survive a second look.", noun))
  sprintf("The apparent %s is a side effect of the %s.", noun, list_words(causes))
}

# `finding` is one element of each of the core's columns.
describe_pattern <- function(finding, set, predictors, order_name) {
  switch(finding$pattern,
    curvature = sprintf(
      "The residuals %s against %s; a curve would explain %s of their variance.",
      switch(finding$form, upward = "make a U", downward = "make an arch", "bend back and forth"),
      axis_words(finding), format_share(finding$effect)
    ),
    interaction = sprintf(
      "The effect of %s depends on %s; their product would explain %s of the residual variance.",
      finding$first, finding$second, format_share(finding$effect)
    ),
    funnel = describe_funnel(finding, predictors[[finding$model]]),
    serial = sprintf(
      "Neighbours in %s have residuals of %s sign too often; their correlation is %.2f.",
      order_name %||% "row order", if (finding$form == "upward") "the same" else "opposite",
      finding$effect
    ),
    outliers = describe_outliers(finding),
    influence = describe_influence(finding, set),
    nonnormal = sprintf(
      "The residuals have %s; %s of their variance lies off the line of a normal quantile plot.",
      sub("^(right|left)", "a \\1", shape_words[[finding$form]]), format_share(finding$effect)
    )
  )
}

axis_words <- function(finding) {
  if (finding$on_fitted) "the fitted values" else finding$variable
}

describe_funnel <- function(finding, predictors) {
  ratio <- format_size(finding$effect)
  if (finding$form != "groups") {
    verb <- switch(finding$form, upward = "grows", downward = "shrinks", "changes")
    return(sprintf("The spread %s with %s, by a factor of %s.", verb, axis_words(finding), ratio))
  }
  groups <- c("the lower value", "the higher value")
  if (!finding$on_fitted) {
    x <- predictors[[finding$axis]]
    groups <- if (is.factor(x)) levels(x) else as.character(signif(range(x), 6L))
  }
  sprintf(
    "The spread differs by %s: it is %s times as wide for %s as for %s.",
    axis_words(finding), ratio, groups[finding$widest], groups[finding$narrowest]
  )
}

describe_outliers <- function(finding) {
  one <- length(finding$rows) == 1L
  sprintf(
    "%s %s %s %s standard deviations from the fit to the other rows.",
    if (one) "Row" else "Rows", list_words(finding$rows), if (one) "lies" else "lie up to",
    format_size(finding$effect)
  )
}

describe_influence <- function(finding, set) {
  if (finding$form != "leverage_one") return(describe_consequence(finding, set))
  sprintf(
    "The fit passes through %s whatever the response there (leverage 1), so nothing can check it.",
    row_words(finding$rows)
  )
}

describe_consequence <- function(finding, set) {
  name <- coefficient_names(set, finding$model)[finding$coefficient]
  kind <- if (name %in% names(set$models[[finding$model]]$variables)) "slope" else "coefficient"
  term <- if (name == "(Intercept)") "intercept" else paste(name, kind)
  values <- c(finding$with_rows, finding$without_rows)
  size <- max(abs(values))
  values <- format_distinct(values, decimals = if (size >= 0.1 && size < 1) 2)
  sprintf(
    "Without %s the %s goes from %s to %s.", row_words(finding$rows), term, values[1L], values[2L]
  )
}

# "rows 3 and 7", but "minister and conductor".
row_words <- function(rows) {
  noun <- if (length(rows) == 1L) "row" else "rows"
  paste(c(if (grepl("^[0-9]", rows[1L])) noun, list_words(rows)), collapse = " ")
}

format_share <- function(share) {
  sprintf(c("%.0f%%", "%.1f%%")[1L + (share < 0.1 | share > 0.99)], 100 * share)
}

# Past a point the size is lost in rounding error.
format_size <- function(size) {
  ifelse(size > 1e5, "over 100,000", sprintf(c("%.0f", "%.1f")[1L + (size < 10)], size))
}
