# A comparison and a search as one thing, a selection that can be repeated:
#
#   set       the models that the user was shown
#   winner    the label of the best of them on all rows
#   rank      that of the largest model that a resample must fit
#   words     the selection, for a printout
#   run       function(plan, seeds): the winner of each resample
#   tally     function(winners, chosen): the `models` and `terms` tables
#   family    function(chosen): the model family (honest-intervals.R) it was picked from
as_selection <- function(x, criterion) {
  refuse_partitioned(x, "`selection_stability()`")
  if (inherits(x, "lmvet_stepwise")) return(search_selection(x$search, x$set, criterion))
  if (!inherits(x, "lmvet_comparison") || is.null(comparison_state(x))) {
    abort_argument(x, "x", "a result of compare_models(), best_subsets() or stepwise()")
  }
  state <- comparison_state(x)
  if (is.null(state$extra$search)) return(candidate_selection(as_model_set(x), state, criterion))
  search_selection(state$extra$search, as_model_set(x), criterion)
}

search_selection <- function(search, set, criterion) {
  if (!is.null(criterion) && criterion != search$criterion) {
    abort_bad_input(c(
      "This search used {search$criterion}, so it cannot be repeated with {criterion}.",
      i = "Give {.arg criterion} to the search itself."
    ))
  }
  input <- engine_input(coding_set(search, set$pool))
  choices <- search$choices[names(search$choices) %in% names(set$models)]
  family <- search_family(search, input)
  list(
    set = set, winner = names(choices)[1L],
    # A search that cannot fit the full model never tries to.
    rank = if (family$df > 0) family$rank else score_models(set)$p[1L],
    words = if (is.null(search$direction)) {
      paste("the subset search by", criterion_words(search$criterion))
    } else {
      paste0("stepwise selection (", search_words(search), ")")
    },
    run = function(plan, seeds) {
      check_searches_ended(cpp_resample_search(input, search, plan, seeds, thread_count()), search)
    },
    tally = function(winners, chosen) tally_search(winners, chosen, choices, search),
    family = function(chosen) family
  )
}

check_searches_ended <- function(winners, search) {
  if (!any(vapply(winners, is.null, NA))) return(winners)
  abort_bad_input(c(
    "The search of a resample did not finish within {format_count(search$max_nodes)} nodes.",
    i = "Offer fewer terms, or raise {.arg max_nodes} in {.fn best_subsets}."
  ))
}

tally_search <- function(winners, chosen, choices, search) {
  known <- unique(c(unname(lapply(choices, sort)), winners))
  keys <- function(models) vapply(models, paste, "", collapse = " ")
  frequency <- tabulate(match(keys(winners), keys(known)), length(known)) / length(winners)
  calls <- submodel_calls(search, c(unname(choices), known[-seq_along(choices)]))
  one_line <- function(calls) vapply(calls, deparse1, "", collapse = "", backtick = TRUE)
  sides <- gsub(" {4,}", " ", one_line(lapply(calls, `[[`, 3L)))
  models <- list2DF(list(
    model = replace(sides, seq_along(choices), names(choices)), frequency = frequency,
    formula = paste(one_line(list(calls[[1L]][[2L]])), "~", sides),
    change = vapply(known, term_changes, "", choices[[chosen]], search$labels)
  ))[order(-frequency), ]
  row.names(models) <- NULL
  terms <- list2DF(list(
    term = as.character(search$labels),
    frequency = tabulate(unlist(winners), length(search$terms)) / length(winners),
    chosen = seq_along(search$terms) %in% choices[[chosen]]
  ))
  list(models = models, terms = terms)
}

term_changes <- function(model, selected, labels) {
  moves <- c(
    sprintf("- %s", labels[setdiff(selected, model)]),
    sprintf("+ %s", labels[setdiff(model, selected)])
  )
  paste(moves, collapse = " ")
}

candidate_selection <- function(set, state, criterion) {
  criterion <- criterion %||% "AIC"
  rows <- match(names(set$models), state$table$model)
  scores <- lapply(state$scores, `[`, rows)
  field <- which(state$eligible[rows] & scores$exact == 0 & !is.na(scores[[criterion]]))
  if (!length(field)) {
    abort_bad_input(c(
      "No candidate can win by {criterion_words(criterion)}.",
      i = "A winner needs a score, the {.arg keep} terms and a residual that is not zero."
    ))
  }
  if (criterion == "adj_r_squared") check_r_squared_comparable(set)
  # A resample must draw the same observations for every model.
  set <- in_first_row_order(set)
  input <- engine_input(select_models(set, field))
  slopes <- if (anyNA(scores$rss)) lapply(response_scales(set), `[[`, "log_slopes")[field]
  best <- intersect(order_by_criterion(scores, criterion), field)[1L]
  list(
    set = set, winner = names(set$models)[best], rank = max(scores$p[field]),
    words = paste0(
      "the comparison by ", criterion_words(criterion),
      if (!all(state$eligible[rows])) paste(" among the candidates with", list_words(state$keep))
    ),
    run = function(plan, seeds) {
      winners <- cpp_resample_candidates(
        input, slopes %||% vector("list", length(field)), criterion, plan, seeds, thread_count()
      )
      c(NA, field)[winners + 1L]
    },
    tally = function(winners, chosen) tally_candidates(winners, chosen, set),
    family = function(chosen) offered_family(state, chosen)
  )
}

# Models that were dropped from the table were on offer too. So were all those behind a `searched`
# candidate, but they are not known here.
offered_family <- function(state, chosen) {
  offered <- which(state$eligible & state$scores$exact == 0)
  family <- candidate_family(in_first_row_order(state$set), chosen, offered)
  c(family, list(searched = searched_models(state$set)))
}

# R-squared has another baseline without an intercept, with other weights or with another offset.
check_r_squared_comparable <- function(set) {
  baselines <- lapply(set$models, function(x) c(attr(x$terms, "intercept"), x$offset > 0L))
  offsets <- lapply(seq_along(set$models), function(i) sort(model_offset(set, i)))
  if (length(unique(baselines)) + length(unique(offsets)) == 2L && weights_are_shared(set)) {
    return(invisible())
  }
  abort_bad_input(c(
    "Adjusted R-squared cannot rank models whose intercepts, offsets or weights differ.",
    i = "Use {.code criterion = \"AIC\"}."
  ))
}

# A resample that every candidate fits exactly has no winner, and does not count.
tally_candidates <- function(winners, chosen, set) {
  if (all(is.na(winners))) abort_bad_input("No resample left any candidate a residual to score.")
  frequency <- tabulate(winners, length(set$models)) / sum(!is.na(winners))
  keys <- lapply(set$models, term_keys)
  all <- unlist(unname(keys))
  distinct <- all[!duplicated(all)]
  share <- function(key) sum(frequency[vapply(keys, function(own) key %in% own, NA)])
  list(
    models = list2DF(list(
      model = names(set$models), frequency = frequency, formula = formula_text(set)
    )),
    terms = list2DF(list(
      term = as.character(names(distinct)), frequency = pmin(1, vapply(unname(distinct), share, 0)),
      chosen = distinct %in% keys[[chosen]]
    ))
  )
}

# Named by label. `a:b` and `b:a` have one key.
term_keys <- function(model) {
  holds <- term_incidence(model)
  key <- function(j) paste(sort(names(model$variables)[holds[, j]]), collapse = ":")
  stats::setNames(vapply(seq_len(ncol(holds)), key, ""), colnames(holds))
}
