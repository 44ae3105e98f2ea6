# The arguments of compare_models() become one flat list of fits and formulas, named by label.

collect_candidates <- function(arguments, expressions) {
  given <- rlang::names2(arguments)
  groups <- lapply(seq_along(arguments), function(i) {
    unpack_candidates(arguments[[i]], expressions[[i]], given[i])
  })
  candidates <- unlist(groups, recursive = FALSE)
  if (!length(candidates)) {
    abort_bad_input(c(
      "There are no models to compare.",
      i = "Give fits or formulas, as in {.code compare_models(list(m1, m2))}."
    ))
  }
  labels <- rlang::names2(candidates)
  unnamed <- !nzchar(labels)
  labels[unnamed] <- paste0("model", which(unnamed))
  given_first <- c(which(!unnamed), which(unnamed))
  labels[given_first] <- make.unique(labels[given_first], sep = "_")
  stats::setNames(candidates, labels)
}

unpack_candidates <- function(x, expression, name) {
  if (inherits(x, "lmvet_revisions")) {
    fits <- Filter(Negate(is.null), x$fit)
    return(fits[!duplicated(names(fits))])
  }
  if (inherits(x, "lmvet_comparison")) return(comparison_candidates(x))
  if (!is.list(x) || (is.object(x) && !inherits(x, c("list", "AsIs")))) {
    return(stats::setNames(list(x), if (nzchar(name)) name else symbol_name(expression)))
  }
  labels <- rlang::names2(x)
  if (rlang::is_call(expression, c("list", "c"), n = length(x))) {
    symbols <- vapply(as.list(expression)[-1L], symbol_name, "")
    labels[!nzchar(labels)] <- symbols[!nzchar(labels)]
  }
  unpack_results(stats::setNames(unclass(x), labels))
}

unpack_results <- function(x) {
  holds_models <- vapply(x, inherits, NA, c("lmvet_comparison", "lmvet_revisions"))
  if (!any(holds_models)) return(x)
  unlist(recursive = FALSE, lapply(seq_along(x), function(i) {
    if (holds_models[i]) unpack_candidates(x[[i]], NULL, "") else x[i]
  }))
}

# Each model that is left in a comparison, in a set of its own.
comparison_candidates <- function(x) {
  refuse_partitioned(x, "Comparing these models again")
  set <- as_model_set(x)
  lapply(stats::setNames(nm = names(set$models)), function(label) {
    one <- select_models(set, label)
    one$models[[1L]]$alignment <- NULL
    structure(list(set = one), class = "lmvet_candidate")
  })
}

symbol_name <- function(expression) {
  name <- if (is.symbol(expression)) as.character(expression) else ""
  if (grepl("^\\.\\.[.0-9]", name)) "" else name
}

# R binds the first unnamed argument to `models`, wherever it stood among the named candidates.
place_first_argument <- function(call, caller, others) {
  given <- rlang::names2(match.call(function(...) NULL, call, envir = caller))[-1L]
  given <- given[!given %in% others]
  by_name <- which(nzchar(given) & startsWith("models", given))
  position <- c(by_name, which(!nzchar(given)))[1L]
  list(position = position, name = setdiff(given[position], "models"))
}

check_candidates <- function(candidates) {
  is_value <- function(x) is.null(x) || is.atomic(x) || is.data.frame(x) || !is.object(x)
  for (label in names(Filter(is_value, candidates))) {
    x <- candidates[[label]]
    abort_bad_input(c(
      "{.val {label}} is {.obj_type_friendly {x}}, not a fitted model or a formula.",
      i = if (is.data.frame(x)) "If it holds the data, pass it as {.code data = ...}.",
      i = if (is.character(x)) "Turn text into a formula with {.fn as.formula}.",
      i = if (!is.data.frame(x)) "If it is meant as an option, check the argument's spelling."
    ))
  }
}

# One set, in the order given. `from_formulas` turns a list of formulas into a set.
candidate_set <- function(candidates, is_formula, data, from_formulas) {
  if (all(is_formula)) return(from_formulas(candidates))
  check_candidates(candidates[!is_formula])
  is_path <- vapply(candidates, inherits, NA, c("lmvet_stepwise", "lmvet_candidate"))
  is_fit <- !is_formula & !is_path
  sets <- lapply(names(candidates)[is_path], function(label) {
    set <- candidates[[label]]$set
    refuse_partitioned(candidates[[label]], "Comparing a stepwise path with other models")
    new_model_set(set$pool, stats::setNames(set$models, label))
  })
  if (any(is_fit)) sets <- c(list(fit_set(candidates[is_fit], data)), sets)
  if (any(is_formula)) sets <- c(sets, list(from_formulas(candidates[is_formula])))
  select_models(combine_sets(sets), names(candidates))
}
