# The paragraphs of a memo about model `i`. Each gives one string, or NULL with nothing to say.

memo_candidates <- function(state, i, markup) {
  table <- state$table
  models <- seq_len(nrow(table))
  total <- state$set$models[[i]]$rows$total
  weighted <- vapply(state$set$models, function(model) model$weights > 0L, NA)
  listed <- paste(":", list_words(name_with_formula(state, utils::head(models, 8L), markup), 8L))
  sprintf(
    "The comparison covers %s of %s, fitted by %sleast squares to %s%s%s%s.",
    count_of(nrow(table), "linear model"), describe_response(state, models, markup),
    if (all(weighted)) "weighted " else if (any(weighted)) "ordinary or weighted " else "",
    if (nrow(table) > 1L) "the same " else "", count_of(table$n[i], "row"),
    if (isTRUE(total > table$n[i])) paste0(" (of ", format_count(total), " in the data)") else "",
    if (nrow(table) <= 8L) listed else ""
  )
}

name_with_formula <- function(state, i, markup) {
  sprintf("%s (%s)", markup$label(state$table$model[i]), markup$code(state$table$formula[i]))
}

memo_choice <- function(state, i, reasoned, markup) {
  opening <- sprintf("The chosen model is %s, with %s.", name_with_formula(state, i, markup),
                     count_of(state$table$p[i], "coefficient"))
  ranked <- ranked_models(state)
  if (!i %in% ranked) {
    return(sentences(opening, "This is a poor choice.", describe_exact(state, i, markup)))
  }
  better <- ranked[state$eligible[ranked] & clearly_beats(state, ranked, i)]
  has_terms <- vapply(better, function(j) all(contains_terms(state, j, reasoned)), NA)
  objections <- memo_objections(state, i, better[has_terms], markup)
  sentences(
    opening,
    if (length(objections)) c("This is a poor choice.", objections),
    memo_aic_standing(state, i, markup),
    if (length(better) == 0L) memo_parsimony(state, i, markup),
    if (length(better) && !any(has_terms)) {
      c(memo_beaten(state, i, better[1L], markup),
        "But it lacks a term kept here, so the choice rests on the reasons given below.")
    }
  )
}

clearly_beats <- function(state, rivals, i) {
  table <- state$table
  vapply(rivals, function(j) {
    pair <- c(i, j)
    !1L %in% cpp_unbeaten(table$df[pair], table$BIC[pair], table$loo_rmse[pair], state$bic_gap,
                          state$loo_gain)
  }, NA)
}

memo_objections <- function(state, i, better, markup) {
  c(
    if (!state$eligible[i]) {
      sprintf("It does not contain all that was to be kept (%s).",
              name_kept_terms(state, markup))
    },
    if (has_wrong_mean(state, i)) {
      sprintf("Its residuals show that it is inadequate (%s).", describe_flags(state, i, markup))
    },
    if (length(better)) memo_beaten(state, i, better[1L], markup)
  )
}

memo_beaten <- function(state, i, rival, markup) {
  sentences(
    sprintf("On the scores, %s clearly beats it.", name_models(state, rival, markup)),
    describe_trade(state, rival, i, markup),
    if (has_findings(state)[rival]) {
      sprintf("That model is itself flagged (%s).", describe_flags(state, rival, markup))
    }
  )
}

memo_aic_standing <- function(state, i, markup) {
  ranked <- ranked_models(state)
  if (length(ranked) == 1L) return(state_lowest_aic(state, markup))
  delta <- state$table$delta_AIC[i]
  sentences(
    describe_lead(state, markup, "Of these candidates, the lowest AIC belongs to"),
    if (delta > criterion_noise(state$table) && i != ranked[2L]) {
      sprintf("The AIC of %s is %s above the lowest.", name_models(state, i, markup),
              format_margin(delta, close_aic))
    },
    describe_dissent(state, markup)
  )
}

# For a model that no eligible candidate clearly beats.
memo_parsimony <- function(state, i, markup) {
  sweet <- which(state$table$sweet_spot)
  if (length(sweet) == 0L || length(ranked_models(state)) == 1L) return(NULL)
  rule <- sprintf(
    "To beat a model clearly, another must lower BIC by more than %s%s.", state$bic_gap,
    if (is.na(state$table$loo_rmse[i])) "" else
      sprintf(" and leave-one-out error by more than %s%%", 100 * state$loo_gain)
  )
  sentences(
    describe_sweet_spot(state, sweet, markup, "The sweet spot is"),
    rule,
    if (sweet != i) describe_trade(state, i, sweet, markup),
    if (state$table$p[i] > state$table$p[sweet] && !clearly_beats(state, i, sweet)) {
      "So the choice is larger than the scores require."
    }
  )
}

memo_r_squared <- function(state, i, markup) {
  table <- state$table
  if (nrow(table) == 1L || anyNA(table$r_squared)) return(NULL)
  top <- which.max(table$r_squared)
  shown <- format_r_squared(table$r_squared[c(top, i)])
  warning <- "R-squared never falls when a term is added, even one of pure noise"
  if (shown[1L] == shown[2L]) {
    return(sprintf("No candidate has a higher R-squared than %s (%s). That alone is no reason: %s.",
                   name_models(state, i, markup), shown[2L], warning))
  }
  sentences(
    sprintf("The highest R-squared belongs to %s: %s, against %s for %s.",
            name_models(state, top, markup), shown[1L], shown[2L], name_models(state, i, markup)),
    if (table$p[top] > table$p[i]) paste0(warning, ", so it cannot choose between sizes."),
    memo_r_squared_gain(state, i, top, markup)
  )
}

memo_r_squared_gain <- function(state, i, top, markup) {
  exact <- setdiff(c(top, i), ranked_models(state))
  if (length(exact)) return(describe_exact(state, exact, markup))
  if (clearly_beats(state, top, i)) {
    return(sprintf("Here %s is also clearly better on scores that charge for size.",
                   name_models(state, top, markup)))
  }
  sentences(describe_trade(state, top, i, markup),
            sprintf("That is not enough to beat %s clearly.", name_models(state, i, markup)))
}

memo_kept_terms <- function(state, i, reasons, markup) {
  unexplained <- if (state$eligible[i]) setdiff(state$keep, names(reasons))
  if (length(reasons) + length(unexplained) == 0L) return(NULL)
  sentences(
    unlist(Map(function(term, reason) {
      c(sprintf("%s is kept whatever the scores say. The reason given: %s", markup$code(term),
                markup$text(sub("([^.!?])$", "\\1.", trimws(reason)))),
        memo_term_cost(state, i, term, markup))
    }, names(reasons), reasons)),
    sprintf("%s was required in advance; no reason is recorded.", markup$code(unexplained))
  )
}

# What the term does to AIC, where a candidate differs from the chosen model by that term alone.
memo_term_cost <- function(state, i, term, markup) {
  ranked <- ranked_models(state)
  rest <- setdiff(term_labels(state, i), term)
  without <- Find(function(j) {
    setequal(term_labels(state, j), rest) && state$table$p[j] < state$table$p[i] &&
      nesting_matrix(select_models(state$set, c(j, i)))[1L, 2L]
  }, ranked)
  if (is.null(without) || !i %in% ranked) return(NULL)
  change <- describe_change("AIC", state$table$AIC[i] - state$table$AIC[without], 0, NULL) %||%
    "leaves AIC as it is"
  sprintf("Set against %s, which lacks it, the term %s.", name_models(state, without, markup),
          change)
}

memo_limits <- function(state, i, markup) {
  sentences(
    memo_residuals(state, i, markup),
    markup$text(comparison_notes(state)),
    if (nrow(state$table) > 1L) {
      c("The ranking covers only these candidates, and a model that was not tried may be better.",
        "The same rows chose the model and fitted it, so its usual p-values and intervals are",
        "too confident.")
    },
    "Nothing here shows that a predictor causes the response."
  )
}

memo_residuals <- function(state, i, markup) {
  if (is.null(state$patterns)) {
    return("The residuals were not checked, so nothing here shows that the model suits the data.")
  }
  ranked <- ranked_models(state)
  if (!i %in% ranked) return(NULL)
  if (!has_findings(state)[i]) return(describe_calm(state, i, markup))
  sentences(
    sprintf("The residual checks flag %s.", name_models(state, i, markup)),
    markup$text(model_findings(state, i)$note),
    describe_unchecked(model_checks(state, i)),
    if (all(has_findings(state)[ranked])) describe_alternatives(state, i, markup)
  )
}
