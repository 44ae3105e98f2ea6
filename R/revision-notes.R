# The lines of a `suggest_revisions()` result, and the words in them.

revision_lines <- function(base, trial, flags, chosen, settings) {
  shown <- unique(chosen$proposal)
  set <- select_models(trial$set, c(1L, shown + 1L))
  labels <- vapply(trial$proposals[shown], `[[`, "", "label")
  names(set$models) <- make.unique(c(base$label, labels), " #")
  calls <- lapply(trial$proposals[shown], revised_call, base = base)
  for (k in seq_along(shown)) set$models[[k + 1L]]$call <- with_named_formula(calls[[k]])
  fits <- lapply(seq_along(shown) + 1L, fit_from_set, set = set)
  drivers <- lapply(shown, driving_row, trial = trial)

  refitted <- Map(function(flag, proposal, outcome) {
    k <- match(proposal, shown)
    revision_line(
      base, flags[[flag]], revision = names(set$models)[k + 1L],
      call = code_text(calls[[k]]), delta = trial$delta[proposal],
      outcome = outcome, fit = fits[[k]], driving_row = drivers[[k]]$row %||% NA_character_,
      note = revision_note(trial, proposal, flags, flag, drivers[[k]])
    )
  }, chosen$flag, chosen$proposal, chosen$outcome)
  clearers <- function(flag) {
    clears <- !vapply(trial$after[shown], is_among, NA, flags = list(flag))
    names(set$models)[-1L][clears]
  }
  unanswered <- lapply(flags[setdiff(seq_along(flags), chosen$flag)], function(flag) {
    revision_line(base, flag, call = investigation_call(base, flag, settings),
                  note = investigation_note(flag, clearers(flag)))
  })
  list(set = set, lines = c(refitted, unanswered))
}

revision_line <- function(base, flag, call, note, revision = NA_character_, delta = NA_real_,
                          outcome = "investigate", fit = NULL, driving_row = NA_character_) {
  list(
    model = base$label, pattern = flag$pattern, variable = flag$variable, finding = flag$headline,
    revision = revision, call = call, delta_AIC = delta, outcome = outcome, fit = fit,
    rows = as.character(flag$rows), driving_row = driving_row, note = note
  )
}

# The row without which most of the gain in AIC is gone, with the `gain` that is left; or NULL.
driving_row <- function(proposal, trial) {
  if (trial$exact[proposal]) return(NULL)
  pair <- c(1L, proposal + 1L)
  set <- select_models(trial$set, pair)
  estimated <- c(0, trial$proposals[[proposal]]$estimated)
  race <- new_race(set, c(0, trial$delta[proposal]), 0:1, estimated, trial$log_slopes[pair])
  leads <- rank_without(set, race)$lead
  row <- which.min(leads)
  if (isTRUE(race$lead - leads[row] > fragile_swing && leads[row] < max(2, race$lead / 3))) {
    list(row = common_row_names(set, row), gain = leads[row])
  }
}

revision_note <- function(trial, proposal, flags, flag, driver) {
  proposed <- trial$proposals[[proposal]]
  paste(collapse = " ", c(
    paste0(proposed$summary, "."),
    if (trial$exact[proposal]) "The fit is then exact.",
    if (!trial$exact[proposal]) recheck_sentences(flags, flag, trial$after[[proposal]]),
    if (proposed$estimated > 0L) {
      paste0("AIC counts ", count_of(proposed$estimated, "parameter"), " fitted for the ",
             if (is.null(proposed$weights)) "shift." else "weights.")
    },
    if (!is.null(driver)) {
      paste0("Row ", driver$row, " drives the gain: without it, AIC ",
             if (driver$gain > 0) paste("falls by only", format_gap(driver$gain)) else "rises", ".")
    }
  ))
}

recheck_sentences <- function(flags, flag, after) {
  sentence <- function(opening, flags) {
    if (length(flags)) paste0(opening, ": ", list_words(vapply(flags, `[[`, "", "headline")), ".")
  }
  others <- flags[-flag]
  is_old <- is_among(after, flags)
  c(
    sentence("It also clears", others[!is_among(others, after)]),
    if (!length(after)) "The recheck finds no pattern.",
    sentence("Still flagged", after[is_old]),
    sentence("Newly flagged", after[!is_old])
  )
}

# A call that looks closer, and changes nothing.
investigation_call <- function(base, flag, settings) {
  original <- base$model$call
  code_text(if (flag$pattern %in% c("outliers", "influence") && length(flag$rows)) {
    call("deletion_sensitivity", original, rows = utils::head(as.character(flag$rows), 50L))
  } else {
    checks <- call("residual_patterns", original)
    checks$order_by <- settings$order_by
    call("plot", checks)
  })
}

investigation_note <- function(flag, clearers) {
  several <- length(flag$rows) > 1L
  advice <- switch(flag$pattern,
    outliers = ,
    influence = paste0(
      "Look into ", if (several) "rows " else "row ", list_words(flag$rows), ". ",
      if (several) "Were they" else "Was it", " recorded correctly? ",
      if (several) "Do they" else "Does it",
      " belong to the population of interest? Does a predictor that the model lacks explain ",
      if (several) "them" else "it", "? Do the conclusions hold either way?"
    ),
    serial = paste(
      "Neighbouring rows have related errors, so the standard errors and AIC cannot be trusted.",
      "Ask what changes along the order of the rows. A model that allows for it is",
      "nlme::gls() with correlation = nlme::corAR1(), or arima() with xreg."
    ),
    nonnormal = paste(
      "No transformation of the response fits better. Ask whether the rows mix groups that the",
      "model does not tell apart, or whether a glm() family suits the response."
    ),
    "No simple revision fits better. Look at the plot, and ask what the model leaves out."
  )
  if (!length(clearers)) return(advice)
  paste(advice, "The flag is gone in the revision", paste0(dQuote(clearers[1L], FALSE), "."))
}
