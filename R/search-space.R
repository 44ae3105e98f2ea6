# What best_subsets() and stepwise() share: where the rows come from, which models may be chosen,
# and how a choice of terms becomes a model of a set.

search_criteria <- c("AIC", "AICc", "BIC", "adj_r_squared")

check_criterion <- function(criterion) {
  aliases <- c("adjR2", "adj_r2", "adj.r.squared")
  if (rlang::is_string(criterion) && tolower(criterion) %in% tolower(aliases)) {
    return("adj_r_squared")
  }
  check_choice(criterion, search_criteria)
}

criterion_words <- function(criterion) {
  if (criterion == "adj_r_squared") "adjusted R-squared" else criterion
}

# Positions from best to worst. Scores that differ by rounding alone keep their order.
order_by_criterion <- function(scores, criterion) {
  values <- scores[[criterion]]
  order(if (criterion == "adj_r_squared") -round(values, 13L) else round(values, 8L))
}

# The full model's `set`, and functions that give the `triangle` or the comparison of any set on
# its pool. `call` is the `fitting_call()`.
search_source <- function(formula, data, weights, subset, call) {
  if (inherits(formula, "lm")) {
    abort_bad_input(c(
      "{.arg formula} must be a formula, not a fitted model.",
      i = "Give {.code formula(fit)}, with the fit's data and any weights."
    ))
  }
  if (!inherits(formula, "formula")) abort_argument(formula, "formula", "a formula")
  if (inherits(data, "lmvet_partitions")) return(partition_source(formula, data, weights, subset))
  list(
    set = formula_set(list(`full model` = formula), data, weights, subset, call, shared = TRUE),
    triangle = function(set) cpp_search_triangle(engine_input(set), thread_count()),
    compare = new_comparison
  )
}

# All that is needed to repeat a search on the pool of `set`, which holds the full model alone.
# `...` is the stepwise `direction`, or the subset search's `max_nodes`.
new_search <- function(set, criterion, keep, ...) {
  full <- set$models[[1L]]
  holds <- term_incidence(full)
  degree <- colSums(holds)
  is_margin <- crossprod(holds) == degree & outer(degree, degree, "<")
  named <- named_terms(set, holds, keep_terms(keep))
  kept <- named | rowSums(is_margin[, named, drop = FALSE]) > 0
  is_factor <- vapply(model_variables(set, 1L), is.factor, NA, USE.NAMES = FALSE)
  rows <- seq_along(is_factor)
  terms <- lapply(seq_along(degree), function(j) {
    variables <- rows[holds[, j]]
    list(
      variables = variables, factors = variables[is_factor[variables]],
      margins = seq_along(degree)[is_margin[, j]], keep = kept[[j]], dummies = list(integer())
    )
  })
  for (j in which(colSums(holds & is_factor) > 0)) {
    terms[[j]]$dummies <- possible_dummies(terms, j, holds, full)
  }
  list(full = full, labels = colnames(holds), terms = terms, criterion = criterion, ...)
}

# Variables by terms. As in lm(), the response is no term of its own.
term_incidence <- function(model) {
  holds <- matrix(attr(model$terms, "factors") > 0L, nrow = length(model$variables))
  colnames(holds) <- attr(model$terms, "term.labels")
  holds[, colSums(holds[-1L, , drop = FALSE]) > 0, drop = FALSE]
}

# Each element of `keep` means the term of that name or else, as `x` does `poly(x, 2)`, the terms
# of lowest degree that contain it.
named_terms <- function(set, holds, keep) {
  if (is.null(keep)) return(logical(ncol(holds)))
  has_keep_terms(set, keep)
  full <- set$models[[1L]]
  columns <- lapply(as.list(attr(full$terms, "variables"))[-1L], all.vars)
  degree <- colSums(holds)
  named <- logical(length(degree))
  for (parts in lapply(keep, term_parts)) {
    wanted <- if (parts$name %in% predictor_names(full)) parts$name else parts$variables
    as_written <- names(full$variables) %in% wanted & in_terms(full)
    within <- vapply(columns, function(x) any(x %in% wanted), NA)
    count <- colSums(holds[if (any(as_written)) as_written else within, , drop = FALSE])
    contains <- count >= length(wanted)
    named <- named | (contains & degree == min(degree[contains], Inf))
  }
  unname(named)
}

# The sets of a term's factors that may get a column for every level, the largest first. A factor
# has contrasts when an earlier term holds the rest of its term, and a margin always is earlier.
possible_dummies <- function(terms, j, holds, full) {
  term <- terms[[j]]
  degree <- colSums(holds)
  rivals <- setdiff(which(degree <= degree[j]), j)
  sets <- list(integer())
  for (factor in term$factors) {
    rest <- setdiff(term$variables, factor)
    holders <- which(colSums(holds[rest, , drop = FALSE]) == length(rest))
    if (!length(rest) || any(holders %in% term$margins)) next
    sets <- c(lapply(sets, c, factor), if (any(holders %in% rivals)) sets)
  }
  if (attr(full$terms, "intercept") == 1L) return(sets)
  follows_factor <- any(lengths(lapply(terms[term$margins], `[[`, "factors")) > 0L)
  if (follows_factor) sets else unique(c(list(term$factors), sets))
}

# One model with every coding of every term, in order. Its terms object is for the engine only.
coding_set <- function(search, pool) {
  model <- search$full
  codes <- lapply(search$terms, function(term) {
    lapply(term$dummies, function(dummies) {
      tabulate(c(term$variables, dummies), length(model$variables))
    })
  })
  attr(model$terms, "factors") <- matrix(as.integer(unlist(codes)), length(model$variables))
  new_model_set(pool, list(`full model` = model))
}

# The set of the models in `choices`, a named list of positions among the search's terms.
submodel_set <- function(search, pool, choices) {
  variables <- lapply(search$terms, `[[`, "variables")
  offsets <- attr(search$full$terms, "offset")
  used <- lapply(choices, function(chosen) unique(c(1L, unlist(variables[chosen]), offsets)))
  new_model_set(pool, Map(submodel, submodel_calls(search, choices), used, list(search$full)))
}

# Each choice's formula, as a bare call.
submodel_calls <- function(search, choices) {
  full <- search$full$terms
  written <- as.list(attr(full, "variables"))[-1L]
  parts <- lapply(search$terms, function(term) join_calls(written[term$variables], ":"))
  lapply(choices, function(chosen) {
    right <- c(parts[chosen], written[attr(full, "offset")])
    intercept <- if (attr(full, "intercept") == 0L) 0 else if (!length(right)) 1
    call("~", written[[1L]], join_calls(c(intercept, right), "+"))
  })
}

# `used` are the formula's variables among those of the full `model`, in order of appearance.
submodel <- function(formula, used, model) {
  full <- model$terms
  model$call$formula <- formula
  attributes(formula) <- list(class = "formula", .Environment = environment(full))
  model$terms <- stats::terms.formula(formula)
  attr(model$terms, "predvars") <- attr(full, "predvars")[c(1L, used + 1L)]
  attr(model$terms, "dataClasses") <- attr(full, "dataClasses")[used] # nolint: object_name_linter.
  model$variables <- model$variables[used]
  model$searched <- TRUE
  model$raw <- model$raw[names(model$raw) %in% c(names(model$variables), all.vars(formula))]
  model
}

join_calls <- function(parts, operator) {
  joined <- parts[[1L]]
  for (part in parts[-1L]) joined <- call(operator, joined, part)
  joined
}

count_models <- function(search, input) {
  if (length(search$terms) > most_subset_terms) return(2^length(search$terms))
  cpp_count_models(input, search)
}

abort_too_few_rows <- function(subject, rows, criterion, advice) {
  abort_bad_input(c(
    "{subject} has too many coefficients for its {criterion_words(criterion)} to be defined on
     {rows} row{?s}.",
    i = advice
  ))
}
