#' @export
print.lmvet_stability <- function(x, ...) {
  drawn <- if (x$scheme == "bootstrap") {
    paste(count_of(x$times, "bootstrap sample"), "of the")
  } else {
    paste(count_of(x$times, "subsample"), "of", format_count(x$size), "of the")
  }
  print_paragraph(paste0(
    "Stability of ", x$selection, ", repeated on ", drawn, " ", count_of(x$n, "row"), "."
  ))
  writeLines("")
  print_winners(x)
  if (nrow(x$terms)) {
    writeLines("")
    print_term_shares(x$terms)
  }
  if (length(x$estimates$coefficients)) {
    writeLines("")
    print_intervals(x)
  }
  invisible(x)
}

# Nothing but 0 and 1 shows as 0% and 100%.
format_frequency <- function(share) {
  text <- sprintf("%.0f%%", 100 * share)
  text[share > 0 & share < 0.01] <- "<1%"
  text[share < 1 & share > 0.99] <- ">99%"
  text
}

# The most frequent winners, and the selected model wherever it stands.
frequent_winners <- function(x, most) {
  models <- x$models[order(-x$models$frequency), ]
  is_chosen <- models$model == x$chosen
  models[is_chosen | (seq_along(is_chosen) <= most & models$frequency > 0), ]
}

# A comparison's winners are known by their labels, and a search's by their terms or, when those
# are many, by how they differ from the selected model.
winner_names <- function(models) {
  if (is.null(models$change)) return(models$model)
  sides <- sub("^.*? ~ ", "", models$formula, perl = TRUE)
  if (max(text_width(sides)) <= 56L) sides else trimws(paste("selected", models$change))
}

stability_sentence <- function(x) {
  winners <- sum(x$models$frequency > 0)
  paste0(
    "The selected model won ", format_frequency(x$models$frequency[x$models$model == x$chosen]),
    " of the resamples",
    if (winners > 1L) paste0("; ", format_count(winners), " different models won at least one"), "."
  )
}

print_winners <- function(x) {
  shown <- frequent_winners(x, 5L)
  print_table(list2DF(list(
    model = winner_names(shown), won = format_frequency(shown$frequency),
    ` ` = ifelse(shown$model == x$chosen, "selected", "")
  )))
  print_paragraph(stability_sentence(x))
}

print_term_shares <- function(terms, most = 30L) {
  shown <- utils::head(terms[order(-terms$frequency), ], most)
  print_table(list2DF(list(
    term = shown$term, chosen = format_frequency(shown$frequency),
    ` ` = ifelse(shown$chosen, "selected", "")
  )))
  if (nrow(terms) > most) {
    print_paragraph(paste("...and", count_of(nrow(terms) - most, "more term"), "in $terms."))
  }
}

unrepeated_search <- function(family) {
  paste0(
    "There are no intervals that allow for the selection: the search that picked ",
    list_words(family$searched, 3L), " was not repeated. Give the result of the search itself to ",
    "selection_stability()."
  )
}

print_intervals <- function(x, level = 0.95) {
  if (length(x$family$searched)) return(print_paragraph(unrepeated_search(x$family)))
  if (x$family$df < 1) {
    return(print_paragraph(paste(
      "There are no intervals that allow for the selection: together, the models on offer fit",
      "every row exactly, which leaves no estimate of the error variance."
    )))
  }
  if (x$estimates$exact) {
    return(print_paragraph("The selected model fits exactly, so its intervals have no width."))
  }
  estimates <- x$estimates$coefficients
  numbers <- cbind(estimates, naive_intervals(x, level), stats::confint(x, level = level))
  text <- t(apply(numbers, 1L, format_interval_row))
  limit <- function(j) pad(text[, j], max(text_width(text[, j])), right = TRUE)
  span <- function(j) ifelse(is.na(estimates), "aliased", paste(limit(j), "to", limit(j + 1L)))
  print_table(list2DF(list(
    coefficient = names(estimates), estimate = text[, 1L], `naive 95%` = span(2L),
    `honest 95%` = span(4L)
  )))
  print_paragraph(paste0(
    "Naive intervals treat the model as fixed in advance, and hold one at a time. Honest ",
    "intervals, from confint(), allow for the selection and hold together: they reach ",
    sprintf("%.2f", honest_multiplier(x$family, level)), " standard errors to each side, not ",
    sprintf("%.2f", stats::qt((1 + level) / 2, x$estimates$df)), "."
  ))
}

# An estimate and its limits, to the third significant digit of the naive interval's width.
format_interval_row <- function(values) {
  largest <- max(abs(values))
  if (!is.finite(largest) || largest == 0) return(paste(values))
  place <- floor(log10(max(values[3L] - values[2L], 1e-7 * largest))) - 2
  if (place >= -7 && largest < 1e9) return(sprintf("%.*f", max(0, -place), values))
  sprintf("%.*e", max(2, floor(log10(largest)) - place), values)
}
