#' @rdname residual_patterns
#' @export
print.lmvet_patterns <- function(x, ...) {
  state <- attr(x, "lmvet", exact = TRUE)
  if (is.null(state) || !has_checks(x)) {
    print(plain_table(x), ...)
    return(invisible(x))
  }
  checks <- plain_table(x)
  rows <- count_of(NROW(model_response(state$set, 1L)), "row")
  for (label in unique(checks$model)) {
    print_paragraph(sprintf("Residual patterns in %s (%s)", label, rows))
    print_model_checks(checks[checks$model == label, ])
    writeLines("")
  }
  if (!is.null(state$sample_note)) print_paragraph(state$sample_note)
  print_paragraph(paste0(
    "A flag needs an effect above its floor and a p-value, adjusted for all the checks, ",
    "of at most ", state$alpha, ".", if (any(checks$flagged)) " Next: autoplot() to see it."
  ))
  invisible(x)
}

# Subsetting can leave too little for the usual printout.
has_checks <- function(x) {
  needed <- c("model", "pattern", "variable", "p_value", "effect", "flagged", "note", "checked")
  nrow(x) > 0L && all(needed %in% names(x)) && !anyNA(x$flagged)
}

print_model_checks <- function(checks) {
  results <- ifelse(checks$flagged, "FLAGGED", ifelse(checks$checked, "", "not checked"))
  results[startsWith(checks$note, "The apparent")] <- "side effect"
  results[endsWith(checks$note, "too slight to flag.")] <- "too slight"
  writeLines("")
  print_table(data.frame(
    pattern = checks$pattern,
    variable = ifelse(is.na(checks$variable), "", checks$variable),
    effect = effect_words(checks$pattern, checks$effect),
    p_value = ifelse(is.na(checks$p_value), "", format_p_value(checks$p_value)),
    result = ifelse(nzchar(results), results, "not found")
  ))
  is_quiet <- !checks$flagged & startsWith(checks$note, "No ")
  told <- c(which(checks$flagged), which(!checks$flagged & !is_quiet))
  # Checks that could not run often share their reason.
  lines <- vapply(unique(checks$note[told]), function(note) {
    paste0(toString(unique(checks$pattern[checks$note == note])), ": ", note)
  }, "")
  if (length(lines)) {
    writeLines("")
    print_paragraph(lines, exdent = 2L)
  }
  is_whole <- all(pattern_names %in% checks$pattern)
  if (is_whole && !any(checks$flagged) && any(is_quiet)) {
    writeLines("")
    caveat <- sub("^No .* found", "", checks$note[is_quiet][1L])
    print_paragraph(paste0("Nothing is flagged", caveat))
  }
}

effect_words <- function(pattern, effect) {
  known <- replace(effect, is.na(effect), 0)
  units <- c(funnel = "-fold spread", outliers = " SD away", influence = " SE shift")[pattern]
  words <- paste(format_share(known), "of variance")
  sized <- !is.na(units)
  words[sized] <- paste0(format_size(known[sized]), units[sized])
  words[pattern == "serial"] <- sprintf("%.2f correlation", known[pattern == "serial"])
  replace(words, is.na(effect), "")
}
