# What the verdict and the memo say about residuals.

# The checks made on the models at positions `i`, as a plain data frame; NULL if none were made.
model_checks <- function(state, i) {
  if (is.null(state$patterns)) return(NULL)
  checks <- plain_table(state$patterns)
  checks[checks$model %in% state$table$model[i], , drop = FALSE]
}

model_findings <- function(state, i) {
  checks <- model_checks(state, i)
  checks[checks$flagged %in% TRUE, , drop = FALSE]
}

has_findings <- function(state) {
  state$table$model %in% model_findings(state, TRUE)$model
}

has_wrong_mean <- function(state, i) {
  any(model_findings(state, i)$pattern %in% c("curvature", "interaction"))
}

describe_flags <- function(state, i, markup) {
  paste(markup$text(model_findings(state, i)$headline), collapse = "; ")
}

state_remaining <- function(state, markup) {
  ranked <- ranked_models(state)
  if (length(ranked) == 0L) return(NULL)
  if (is.null(state$patterns)) return(describe_undiagnosed(state, markup))
  leaders <- unique(c(which(state$table$sweet_spot), ranked[1L]))
  flagged <- leaders[has_findings(state)[leaders]]
  sentences(
    if (length(flagged)) {
      c(describe_faults(state, flagged, markup), describe_alternatives(state, leaders, markup))
    },
    describe_calm(state, setdiff(leaders, flagged), markup),
    describe_next_call(state, flagged, markup, if (all(leaders %in% flagged)) "it" else "the flag")
  )
}

describe_undiagnosed <- function(state, markup) {
  sprintf("The residuals were not checked, so even the lowest AIC may belong to a poor model. %s",
          paste0("Next: ", markup$code("residual_patterns()"), "."))
}

describe_faults <- function(state, flagged, markup) {
  faults <- vapply(flagged, function(i) {
    sprintf("%s is %s (%s)", name_models(state, i, markup),
            if (has_wrong_mean(state, i)) "inadequate" else "flagged",
            describe_flags(state, i, markup))
  }, "")
  paste0("Still wrong: ", paste(faults, collapse = ", and "), ".")
}

describe_alternatives <- function(state, leaders, markup) {
  ranked <- ranked_models(state)
  calm <- ranked[!has_findings(state)[ranked]]
  if (length(ranked) == 1L || any(leaders %in% calm)) return(NULL)
  if (length(calm) == 0L) return("No candidate is adequate as it stands: each is flagged.")
  sprintf("Nothing was flagged in %s, whose AIC is higher.", name_models(state, calm[1L], markup))
}

# Finding nothing is never proof, and the fewer the rows the less it is worth.
describe_calm <- function(state, i, markup) {
  if (length(i) == 0L) return(NULL)
  checks <- model_checks(state, i)
  names <- list_words(markup$label(state$table$model)[i], conjunction = "or")
  rows <- count_of(state$table$n[1L], "row")
  if (!any(checks$checked)) {
    return(sprintf("With %s, the residuals of %s could not be checked.", rows, names))
  }
  few <- state$table$n[1L] - max(state$table$p[i]) < few_rows_to_check
  sampled <- NROW(model_response(state$set, 1L)) < state$table$n[1L]
  sentences(
    sprintf("No pattern was found in %sthe residuals of %s, but %s.",
            if (sampled) "a sample of " else "", names,
            if (few) paste(rows, "can reveal only a strong one") else "that proves no model right"),
    describe_unchecked(checks)
  )
}

# A check with nothing to look at, such as for an interaction with one predictor, is no gap.
describe_unchecked <- function(checks) {
  idle <- checks$note == unchecked_notes(rep("no_candidate", nrow(checks)), checks$pattern)
  skipped <- unique(checks$pattern[!checks$checked & !idle])
  if (length(skipped)) paste0("Could not be checked: ", toString(skipped), ".")
}

describe_next_call <- function(state, flagged, markup, what) {
  if (length(flagged) == 0L) {
    return(sprintf("Next: %s to see for yourself.", markup$code("autoplot()")))
  }
  about_rows <- all(model_findings(state, flagged)$pattern %in% c("outliers", "influence"))
  then <- if (about_rows) "deletion_sensitivity()" else "suggest_revisions()"
  # Both of those need every row in memory.
  if (isTRUE(state$extra$partitioned)) then <- "residual_patterns()"
  sprintf("Next: %s to see %s, then %s.", markup$code("autoplot()"), what, markup$code(then))
}
