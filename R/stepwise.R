#' Stepwise selection
#'
#' Adds or drops one term at a time for as long as that improves the criterion, along the same path
#' as [step()]. The rows are fixed at the start, as those complete in `formula`.
#'
#' Another sample may take another path, and the usual p-values and intervals of the end model
#' ignore the search, so none is printed. [selection_stability()] measures the first problem, and
#' its `confint()` method allows for the second. [best_subsets()] finds the best model, which a
#' path can miss.
#'
#' @section Agreement with `step()`:
#' `"both"` and `"backward"` start from the full formula, as `step(lm(formula), direction = )`
#' does; `"forward"` starts from the `keep` terms. As in `step()`, a term that adds nothing to the
#' rank is dropped first, and a move is judged with the other factors coded as they stand, which
#' matters only without an intercept or when an interaction lacks a margin. The differences are:
#' * The scores shown are those of [AIC()] and [compare_models()]. Those of `step()` differ by a
#'   constant.
#' * Rows of weight zero do not count as observations.
#' * Moves that tie go to the earlier term, and not to rounding error.
#' * When recoding the other factors makes a move a loss, the path ends before it. `step()` ends its
#'   printed path there too, but returns the worse model.
#' * No move leads to a model with no residual degrees of freedom.
#'
#' @inheritParams best_subsets
#' @param direction A string: `"both"`, `"backward"` or `"forward"`.
#' @param x A result of `stepwise()`.
#'
#' @return An object of class `lmvet_stepwise`. [formula()] gives its end model, and it may be a
#'   candidate in [compare_models()]. `$path`, which [as.data.frame()] also gives, has a row for
#'   each model visited: `step`, `move` (`"start"`, `"drop"` or `"add"`), `term`, `p` (the rank),
#'   `rss`, `AIC`, `AICc`, `BIC` and `adj_r_squared`.
#'
#'   [get_model()] gives the end model's fit, and `coef()`, `predict()`, `fitted()`, `residuals()`,
#'   `AIC()` and `plot()` use it. It has the search's own rows; with missing values,
#'   `lm(formula(x), data)` may use more.
#' @examples
#' path <- stepwise(mpg ~ ., data = mtcars)
#' path
#' formula(path)
#'
#' forward <- stepwise(mpg ~ ., data = mtcars, direction = "forward", keep = "wt")
#' compare_models(list(path, forward))
#' @export
stepwise <- function(formula, data, ..., direction = "both", criterion = "AIC", keep = NULL,
                     weights = NULL, subset = NULL) {
  check_dots_empty(...)
  direction <- check_choice(direction, c("both", "backward", "forward"))
  criterion <- check_criterion(criterion)
  weights <- rlang::enquo(weights)
  subset <- rlang::enquo(subset)
  source <- search_source(
    if (!missing(formula)) formula, if (!missing(data)) data, weights, subset,
    fitting_call(if (!missing(data)) substitute(data), weights, subset)
  )
  search <- new_search(source$set, criterion, keep, direction = direction)
  codings <- coding_set(search, source$set$pool)
  walk <- cpp_stepwise(engine_input(codings), search, source$triangle(codings), thread_count())
  check_start(walk$scores, search)
  check_in_range(lapply(walk$scores, utils::tail, 1L), "end model")
  search$choices <- list(stepwise = walk$models[[length(walk$models)]])
  structure(
    list(
      path = path_table(walk, search$labels), n = walk$scores$n[1L],
      exact = utils::tail(walk$scores$exact, 1L) == 1,
      set = submodel_set(search, source$set$pool, search$choices), search = search
    ),
    class = "lmvet_stepwise",
    lmvet = list(format = 1L, extra = list(partitioned = inherits(data, "lmvet_partitions")))
  )
}

check_start <- function(scores, search) {
  if (scores$p[1L] < scores$n[1L] && !is.na(scores[[search$criterion]][1L])) return(invisible())
  advice <- if (search$direction == "forward") {
    "Keep fewer terms, or add rows."
  } else {
    "Offer fewer terms, or use {.code direction = \"forward\"}."
  }
  abort_too_few_rows("The starting model", scores$n[1L], search$criterion, advice)
}

path_table <- function(walk, labels) {
  before <- walk$models[-length(walk$models)]
  after <- walk$models[-1L]
  moved <- Map(function(a, b) c(setdiff(a, b), setdiff(b, a)), before, after)
  list2DF(c(
    list(
      step = seq_along(walk$models) - 1L,
      move = c("start", ifelse(lengths(after) > lengths(before), "add", "drop")),
      term = c(NA_character_, labels[unlist(moved)])
    ),
    walk$scores[c("p", "rss", search_criteria)]
  ))
}

#' @rdname stepwise
#' @export
formula.lmvet_stepwise <- function(x, ...) {
  model_formula(x$set, 1L)
}

#' @export
as.data.frame.lmvet_stepwise <- function(x, ...) {
  x$path
}

#' @export
print.lmvet_stepwise <- function(x, ...) {
  search <- x$search
  kept <- search$labels[vapply(search$terms, `[[`, NA, "keep")]
  print_paragraph(paste0(
    "Stepwise selection ", search_words(search), ", among ", count_of(length(search$terms), "term"),
    " on ", count_of(x$n, "row"), if (length(kept)) paste(", keeping", list_words(kept)), "."
  ))
  writeLines("")
  print_table(printed_path(x$path, search))
  writeLines("")
  print_paragraph(paste("End model:", formula_text(x$set)), exdent = 2L)
  writeLines("")
  print_paragraph(c(
    if (x$exact) "The end model fits exactly, so its score reflects rounding error alone.",
    paste(
      "Another sample may take another path, and ordinary p-values and intervals ignore the",
      "search. Use",
      if (!is_partitioned(x)) "selection_stability() to see how firm the choice is,",
      if (is_partitioned(x)) "compare_models() with formula()" else "and compare_models()",
      "to check the end model's residuals."
    )
  ))
  invisible(x)
}

search_words <- function(search) {
  ways <- c(both = "in both directions", backward = "backward", forward = "forward")
  paste0("by ", criterion_words(search$criterion), ", ", ways[[search$direction]])
}

printed_path <- function(path, search) {
  scores <- path[[search$criterion]]
  decimals <- if (search$criterion == "adj_r_squared") 4L else 2L
  moves <- paste(ifelse(path$move == "add", "+", "-"), path$term)
  moves[1L] <- if (search$direction == "forward") "start" else "full model"
  changes <- round(diff(scores), 9L)
  shown <- list(
    path$step, moves, path$p, format_distinct(scores, decimals),
    c("", sprintf("%.*f", decimals, changes + 0))
  )
  list2DF(stats::setNames(shown, c("step", "move", "coefficients", search$criterion, "change")))
}
