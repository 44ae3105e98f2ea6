# The comparison table as text, for the console and for Markdown.

# The scores of the models at `rows`, each column with the digits that tell them apart. A column
# with nothing in it is left out.
format_scores <- function(table, rows) {
  table <- table[rows, , drop = FALSE]
  noise <- criterion_noise(table)
  # What an exact fit leaves is rounding error, and not worth any digits.
  exact <- is.na(table$delta_AIC)
  loo <- table$loo_rmse * !exact
  table$AIC[exact] <- table$BIC[exact] <- -Inf
  list(
    df = format_distinct(table$df),
    AIC = format_distinct(merge_ties(table$AIC, noise), 1L),
    delta_AIC = format_distinct(merge_ties(table$delta_AIC, noise, 0), 1L),
    weight = format_weights(table$weight),
    BIC = format_distinct(merge_ties(table$BIC, noise), 1L),
    r_squared = format_r_squared(table$r_squared),
    adj_r_squared = format_r_squared(table$adj_r_squared),
    loo_rmse = format_distinct(merge_ties(loo, loo * tie_tolerance))
  )
}

# Two ways of writing one model give sums of squares that agree to about this relative error.
tie_tolerance <- 1e-10

criterion_noise <- function(table) {
  max(table$n) * tie_tolerance
}

# Gives values that differ only by rounding error one value, that of an anchor if there is one.
merge_ties <- function(x, tolerance, anchors = NULL) {
  known <- c(anchors, x)
  tolerance <- rep_len(tolerance, length(x))
  first <- vapply(seq_along(x), function(i) match(TRUE, abs(known - x[i]) <= tolerance[i]), 0L)
  ifelse(is.na(first), x, known[first])
}

format_r_squared <- function(x) {
  merged <- merge_ties(x, abs(1 - x) * tie_tolerance + 1e-14, c(0, 1))
  format_distinct(c(1, merged), 3L)[-1L]
}

# Weights past the third decimal say nothing that the AIC differences beside them do not.
format_weights <- function(weight) {
  text <- sprintf("%.3f", weight)
  text[which(weight < 0.001)] <- "<0.001"
  text[which(weight > 0.999 & sum(!is.na(weight)) > 1L)] <- ">0.999"
  text
}

score_headers <- function(unicode) {
  delta <- if (unicode) "\u0394AIC" else "dAIC"
  r_squared <- if (unicode) "R\u00b2" else "R2"
  c(df = "df", AIC = "AIC", delta_AIC = delta, weight = "weight", BIC = "BIC",
    r_squared = r_squared, adj_r_squared = paste0("adj.", r_squared), loo_rmse = "LOO")
}

# The rows of `x` to show, in its own order: all, or else the leaders by the criterion in use.
# The sweet spot and the lowest AIC are never cut.
leading_rows <- function(x, most) {
  if (nrow(x) <= most) return(seq_len(nrow(x)))
  named <- x$sweet_spot | x$delta_AIC %in% 0 & !duplicated(x$delta_AIC)
  sort(order(!named, x$delta_AIC)[seq_len(most)])
}

# What `print()` and `knit_print()` share: a title, the table's cells and the lines under it.
display_comparison <- function(x, most, markup, unicode) {
  state <- comparison_state(x)
  all_rows <- comparison_rows(x)
  shown <- leading_rows(x, most)
  rows <- all_rows[shown]
  whole <- length(all_rows) == nrow(state$table)
  scores <- Filter(function(column) any(column != "NA"), format_scores(state$table, rows))
  added <- plain_table(x)[shown, setdiff(names(x), names(state$table)), drop = FALSE]
  flags <- state$table$flags[rows]
  starred <- state$table$sweet_spot[rows] & whole & length(ranked_models(state)) > 1L
  list(
    title = describe_comparison(state, all_rows, markup),
    labels = state$table$model[rows],
    starred = starred,
    scores = c(stats::setNames(scores, score_headers(unicode)[names(scores)]),
               lapply(added, table_cells)),
    flags = replace(flags, is.na(flags), ""),
    # A label that the package made up says nothing without its formula.
    formulas = if (any(grepl("^(model|subset)[0-9]+$", x$model))) state$table$formula[rows],
    key = table_key(any(starred), names(scores), length(all_rows) - length(rows), markup),
    statements = if (whole) verdict(state, markup) else no_verdict(state, all_rows, markup)
  )
}

describe_comparison <- function(state, rows, markup) {
  paste(count_of(length(rows), "linear model"), "of", describe_response(state, rows, markup),
        "on", count_of(state$table$n[1L], "row"))
}

describe_response <- function(state, rows, markup) {
  responses <- vapply(state$set$models[rows], function(model) names(model$variables)[1L], "")
  list_words(markup$code(unique(responses)), 3L, "or")
}

table_key <- function(starred, columns, hidden, markup) {
  c(
    if (starred) paste(markup$text("*"), "sweet spot."),
    if ("loo_rmse" %in% columns) "LOO: leave-one-out prediction error (RMSE).",
    if (hidden > 0L) {
      sprintf("The leading models are shown; %s adds the other %s.",
              markup$code("print(x, n = Inf)"), format_count(hidden))
    }
  )
}

no_verdict <- function(state, rows, markup) {
  sprintf(
    paste("This is %s of the %s compared, so no verdict is given. AIC differences and weights",
          "refer to all of them. For a fresh ranking, pass this table to %s."),
    format_count(length(rows)), count_of(nrow(state$table), "model"),
    markup$code("compare_models()")
  )
}
