# The statements under a comparison's table. Each takes the comparison's state and a markup from
# R/text.R; `i` and `j` are positions of models.

verdict <- function(state, markup) {
  c(
    state_lowest_aic(state, markup),
    state_sweet_spot(state, markup),
    state_remaining(state, markup),
    if (length(comparison_notes(state))) paste("Note:", markup$text(comparison_notes(state)))
  )
}

comparison_notes <- function(state) {
  searched <- if (is.null(state$extra$search)) searched_models(state$set)
  c(state$notes, state$extra$fragile$note, if (length(searched)) {
    paste0("A search on these rows picked ", list_words(searched, 3L), ", which flatters ",
           if (length(searched) == 1L) "its" else "their", " scores.")
  })
}

searched_models <- function(set) {
  names(Filter(function(model) isTRUE(model[["searched"]]), set$models))
}

# The models that take part in the ranking, from the lowest AIC up.
ranked_models <- function(state) {
  order(state$table$delta_AIC, na.last = NA)
}

name_models <- function(state, i, markup, most = 3L) {
  list_words(markup$label(state$table$model)[i], most)
}

state_lowest_aic <- function(state, markup) {
  ranked <- ranked_models(state)
  sentences(
    if (length(ranked) == 1L) {
      sprintf("%s is the only %s, so its AIC says nothing about how good it is.",
              name_models(state, ranked, markup),
              if (nrow(state$table) == 1L) "candidate" else "candidate that can be ranked")
    },
    if (length(ranked) > 1L) c(describe_lead(state, markup), describe_dissent(state, markup)),
    if (length(ranked) == 0L) "No candidate can be ranked.",
    describe_exact(state, which(state$scores$exact == 1), markup)
  )
}

describe_exact <- function(state, exact, markup) {
  if (length(exact) == 0L) return(NULL)
  sprintf("%s %s the data exactly, which leaves no residual to score or check.",
          name_models(state, exact, markup), if (length(exact) == 1L) "fits" else "fit")
}

# Models within this much of the lowest AIC have about the same support.
close_aic <- 2

describe_lead <- function(state, markup, opening = "Lowest AIC of these candidates:") {
  ranked <- ranked_models(state)
  delta <- state$table$delta_AIC[ranked]
  tied <- delta <= criterion_noise(state$table)
  opening <- paste(opening, name_models(state, sort(ranked[tied]), markup))
  if (sum(tied) > 1L) return(paste0(opening, ", in a tie."))
  close <- ranked[!tied & delta < close_aic]
  lead <- sprintf("%s, %s below %s", opening, format_margin(delta[2L], close_aic),
                  name_models(state, ranked[2L], markup))
  if (length(close) == 0L) return(paste0(lead, "."))
  if (length(close) == 1L) return(paste0(lead, ", which is too close to call."))
  sprintf("%s; %s are within %s of it, too close to call.", lead,
          count_of(length(close), "model"), close_aic)
}

# A gap, with the digits that show on which side of `threshold` it lies.
format_margin <- function(gap, threshold = NULL) {
  format_distinct(c(abs(gap), threshold), 1L)[1L]
}

# The ranked model with the lowest `values`, ties going to the lower AIC; NA if any is unknown.
lowest_by <- function(state, values, noise) {
  ranked <- ranked_models(state)
  ranked[match(TRUE, values[ranked] <= min(values[ranked], Inf) + noise)]
}

describe_dissent <- function(state, markup) {
  table <- state$table
  best <- ranked_models(state)[1L]
  winners <- c(
    BIC = lowest_by(state, table$BIC, criterion_noise(table)),
    "leave-one-out error" = lowest_by(state, table$loo_rmse, table$loo_rmse[best] * tie_tolerance)
  )
  others <- winners[!is.na(winners) & winners != best]
  if (length(others) == 0L) return(NULL)
  views <- if (anyDuplicated(others)) {
    paste(list_words(names(others)), "prefer", name_models(state, others[1L], markup))
  } else {
    paste(names(others), "prefers", markup$label(table$model)[others])
  }
  paste0("The criteria disagree: ", list_words(views), ".")
}

state_sweet_spot <- function(state, markup) {
  ranked <- ranked_models(state)
  sweet <- which(state$table$sweet_spot)
  if (length(ranked) < 2L) return(NULL)
  if (length(sweet) == 0L) {
    return(sprintf("There is no sweet spot: no ranked candidate contains %s.",
                   name_kept_terms(state, markup)))
  }
  rival <- sweet_spot_rival(state, sweet)
  by_size <- c(sweet, rival)[order(state$table$p[c(sweet, rival)])]
  sentences(
    describe_sweet_spot(state, sweet, markup),
    if (!is.na(rival)) describe_trade(state, by_size[2L], by_size[1L], markup),
    if (isFALSE(state$eligible[rival])) {
      sprintf("%s lacks a term that is to be kept.", name_models(state, rival, markup))
    }
  )
}

# The model that a reader would ask about: the lowest AIC, or else the best of the bigger ones,
# or else the runner-up.
sweet_spot_rival <- function(state, sweet) {
  table <- state$table
  rivals <- setdiff(ranked_models(state), c(sweet, match(state$yielded_from, table$model)))
  lower <- table$delta_AIC[rivals] < table$delta_AIC[sweet] - criterion_noise(table)
  c(rivals[lower], rivals[table$p[rivals] > table$p[sweet]], rivals)[1L]
}

name_kept_terms <- function(state, markup) {
  list_words(markup$code(state$keep))
}

describe_sweet_spot <- function(state, sweet, markup, opening = "Sweet spot:") {
  opening <- paste(opening, name_models(state, sweet, markup))
  if (!is.null(state$yielded_from)) {
    first <- match(state$yielded_from, state$table$model)
    return(sprintf("%s. The scores alone would settle for %s, but that is flagged (%s).", opening,
                   name_models(state, first, markup), describe_flags(state, first, markup)))
  }
  if (length(state$keep)) {
    return(sprintf("%s, the smallest model with %s that no other such model clearly beats.",
                   opening, name_kept_terms(state, markup)))
  }
  paste0(opening, ", the smallest model that no other clearly beats.")
}

# What model `i` costs and buys, set against model `j`.
describe_trade <- function(state, i, j, markup) {
  table <- state$table
  extra <- table$p[i] - table$p[j]
  size <- if (extra == 0) {
    "as many coefficients as"
  } else {
    paste(count_of(abs(extra), paste(if (extra > 0) "more" else "fewer", "coefficient")), "than")
  }
  r_squared <- format_r_squared(table$r_squared[c(j, i)])
  changes <- c(
    if (all(r_squared != "NA") && r_squared[1L] != r_squared[2L]) {
      verb <- if (table$r_squared[i] > table$r_squared[j]) "raises" else "lowers"
      paste(verb, markup$r_squared, "from", r_squared[1L], "to", r_squared[2L])
    },
    describe_change("leave-one-out error", 100 * (table$loo_rmse[i] / table$loo_rmse[j] - 1),
                    100 * tie_tolerance, 100 * state$loo_gain, "%"),
    describe_change("BIC", table$BIC[i] - table$BIC[j], criterion_noise(table), state$bic_gap)
  )
  sprintf("With %s %s, %s %s.", size, name_models(state, j, markup), name_models(state, i, markup),
          if (length(changes)) list_words(changes) else "scores the same")
}

describe_change <- function(what, change, noise, threshold, unit = "") {
  if (!is.finite(change) || abs(change) <= noise) return(NULL)
  verb <- if (change > 0) "raises" else "lowers"
  paste0(verb, " ", what, " by ", format_margin(change, threshold), unit)
}
