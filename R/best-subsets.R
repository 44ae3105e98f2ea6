#' Find the best subsets of a model's terms
#'
#' Finds the exact `top` submodels of `formula` by branch and bound, and returns them as a
#' comparison, with flags. The search works on terms: a factor or a `poly()` enters whole, and an
#' interaction needs those of its margins that `formula` has. The intercept, or its absence, and
#' any offset belong to every model. All models are fitted to the rows complete in `formula`.
#'
#' The winner of a search fits this sample better than it will fit another, and its usual p-values
#' and intervals are overconfident. [selection_stability()] shows by how much.
#'
#' @section Limits:
#' The answer is exact or it is an error, of class `lmvet_bad_input`; it is never partial.
#' * `formula` may have at most 128 terms.
#' * The search stops after `max_nodes` nodes. Its cost depends on the data: many terms near the
#'   margin of being worth keeping are hard, and clear effects are easy. Whether it finishes does
#'   not depend on the clock or on the number of threads.
#' * When the full model has as many coefficients as there are rows, no bound rules anything out,
#'   and more than a million submodels are refused at once.
#'
#' Models with no residual degrees of freedom are left out. Models that tie, as aliased terms make
#' them do, are listed with the fewest terms first.
#'
#' @param formula A formula: the full model.
#' @param data A data frame, or [partitions()].
#' @param ... Must be empty; name the arguments that follow.
#' @param criterion A string: `"AIC"`, `"AICc"`, `"BIC"` or `"adj_r_squared"`.
#' @param keep A character vector of terms, or a one-sided formula: what every model must contain.
#'   Keeping an interaction keeps its margins.
#' @param top A whole number from 1 to 10,000: how many models to return.
#' @param weights,subset A numeric vector of weights, and a logical, integer or character vector of
#'   rows. As in [lm()], they may name columns of `data`.
#' @param max_nodes A number: the most work to spend, in nodes of the search tree. Large nodes
#'   count as several.
#' @inheritParams compare_models
#'
#' @return A comparison, as from [compare_models()], with the best model first. The models are
#'   labelled `subset1`, `subset2` and so on.
#' @seealso [stepwise()], [selection_stability()], [get_model()]
#' @examples
#' best_subsets(mpg ~ ., data = mtcars, top = 5)
#'
#' best_subsets(
#'   final ~ study * format + prior_gpa + attend + works,
#'   data = studyhabits, criterion = "BIC", keep = "prior_gpa", top = 3
#' )
#' @export
best_subsets <- function(formula, data, ..., criterion = "AIC", keep = NULL, top = 10,
                         diagnose = TRUE, weights = NULL, subset = NULL, max_nodes = 2e7) {
  check_dots_empty(...)
  criterion <- check_criterion(criterion)
  check_number(top, 1, 10000, whole = TRUE)
  check_flag(diagnose)
  check_number(max_nodes, 1)
  weights <- rlang::enquo(weights)
  subset <- rlang::enquo(subset)
  source <- search_source(
    if (!missing(formula)) formula, if (!missing(data)) data, weights, subset,
    fitting_call(if (!missing(data)) substitute(data), weights, subset)
  )
  check_term_count(source$set$models[[1L]])
  search <- new_search(source$set, criterion, keep, max_nodes = as.double(max_nodes))
  codings <- coding_set(search, source$set$pool)
  input <- engine_input(codings)
  count <- count_models(search, input)
  choices <- find_subsets(search, input, source$triangle(codings), top, count)
  names(choices) <- paste0("subset", seq_along(choices))
  search$choices <- choices
  note <- subsets_note(length(choices), count, criterion, inherits(data, "lmvet_partitions"))
  source$compare(
    submodel_set(search, source$set$pool, choices),
    keep = keep, diagnose = diagnose, notes = note, extra = list(search = search)
  )
}

# The width of the C++ core's sets of terms.
most_subset_terms <- 128L

check_term_count <- function(full) {
  terms <- length(attr(full$terms, "term.labels"))
  if (terms <= most_subset_terms) return(invisible())
  abort_bad_input(c(
    "{.arg formula} has {terms} terms, more than the limit of {most_subset_terms} for an exact
     search.",
    i = "Offer fewer terms, or use {.fn stepwise}."
  ))
}

find_subsets <- function(search, input, triangle, top, count) {
  is_wide <- count > 1e6 && ncol(triangle$r) > triangle$rows
  if (is_wide && cpp_search_rank(input, triangle, thread_count()) >= triangle$rows) {
    abort_bad_input(c(
      "An exact search of {format_model_count(count)} models on {triangle$rows} rows is too large.",
      x = "The full model fits every row exactly, so no bound can rule a model out.",
      i = "Offer fewer terms, or use {.code stepwise(direction = \"forward\")}."
    ))
  }
  found <- cpp_best_subsets(input, search, triangle, top, thread_count())
  if (!found$finished) {
    abort_bad_input(c(
      "The search of {format_model_count(count)} models was stopped at the limit of
       {format_count(search$max_nodes)} nodes.",
      x = "The best models met so far may not be the best, so none is returned.",
      i = "Offer fewer terms, fix some with {.arg keep}, lower {.arg top}, raise {.arg max_nodes},
           or use {.fn stepwise}."
    ))
  }
  if (!length(found$models)) {
    advice <- "Keep fewer terms, or add rows."
    abort_too_few_rows("Every model", triangle$rows, search$criterion, advice)
  }
  found$models
}

format_model_count <- function(count) {
  if (count < 1e15) format_count(count) else paste("about", format(count, digits = 2L))
}

subsets_note <- function(shown, count, criterion, partitioned) {
  if (count == 1) return("The search covered 1 model: the formula leaves no term to choose.")
  paste0(
    "The search covered ", format_model_count(count), " models; ",
    if (shown == 1L) "this is the best" else paste("these are the best", format_count(shown)),
    " by ", criterion_words(criterion), ". A search flatters its winner",
    if (partitioned) "." else ": selection_stability() shows how firm the choice is."
  )
}
