# A model set is what formulas and stored fits both become, and all that the C++ core reads.
#
# `pool` holds each distinct variable once, on the rows used: a numeric vector or matrix, or a
# factor whose "contrasts" attribute is set. `models` is a list named by label, whose elements
# refer to the pool by position:
#
#   terms      the terms object, with an environment from `terms_environment()`
#   variables  one position per variable of `terms`, response first, named as in a model frame
#   weights    position of the weights, or 0
#   offset     position of the sum of all offsets, or 0
#   raw        positions of the data columns behind the terms (`hp` for `ns(hp, 3)`), named by
#              column; a column that could not be recovered is absent
#   rows       list(names, index, total): the position of the row names (integer or character),
#              that of the rows' places in the data (0 when unknown), and the data's row count
#   alignment  NULL, or for each row of the first model the same observation's row in this one
#   call       the call of a stored fit, or that of `fit_ols()` for a formula
#   tol        NULL, or the rank tolerance of a stored fit
#   extra_parameters  NULL, or how many more were estimated (a shift, the weights)
#   searched   NULL, or TRUE when a search chose its terms
#
# Only `fit_ols()` keeps rows of weight zero in a set.
new_model_set <- function(pool, models) {
  list(pool = pool, models = models)
}

# The set of some of the models, by position or label.
select_models <- function(set, which) {
  new_model_set(set$pool, set$models[which])
}

# One set with the models of all of `sets`. Variables are shared when their values are identical.
combine_sets <- function(sets) {
  if (length(sets) == 1L) return(sets[[1L]])
  pool <- models <- list()
  for (set in sets) {
    moved <- integer(length(set$pool))
    for (j in seq_along(moved)) {
      moved[j] <- cpp_pool_position(pool, set$pool[[j]])
      pool[[moved[j]]] <- set$pool[[j]]
    }
    models <- c(models, lapply(set$models, move_model, moved))
  }
  new_model_set(pool, models)
}

move_model <- function(model, moved) {
  moved <- c(0L, moved)
  for (field in c("variables", "weights", "offset", "raw")) {
    model[[field]][] <- moved[model[[field]] + 1L]
  }
  for (field in c("names", "index")) model$rows[[field]] <- moved[model$rows[[field]] + 1L]
  model
}

pooled <- function(set, position) {
  if (position > 0L) set$pool[[position]]
}

pooled_list <- function(set, positions) {
  `names<-`(set$pool[positions], names(positions))
}

model_response <- function(set, i) {
  set$pool[[set$models[[i]]$variables[[1L]]]]
}

model_weights <- function(set, i) {
  pooled(set, set$models[[i]]$weights)
}

model_offset <- function(set, i) {
  pooled(set, set$models[[i]]$offset)
}

# The variables as the formula wrote them (`log(y)`, `poly(x, 2)`), response first.
model_variables <- function(set, i) {
  pooled_list(set, set$models[[i]]$variables)
}

# The data columns behind the variables (`y`, `x`).
model_raw_data <- function(set, i) {
  pooled_list(set, set$models[[i]]$raw)
}

# Names are made only for the rows asked for: a million strings cost more than the fit.
model_row_names <- function(set, i, rows = NULL) {
  names <- set$pool[[set$models[[i]]$rows$names]]
  as.character(if (is.null(rows)) names else names[rows])
}

model_formula <- function(set, i) {
  stats::formula(set$models[[i]]$terms)
}

# Which of a model's variables its terms use: not the response, an offset or the `z` of `. - z`.
in_terms <- function(model) {
  factors <- attr(model$terms, "factors")
  if (!length(factors)) return(logical(length(model$variables)))
  .rowSums(factors, nrow(factors), ncol(factors)) > 0
}

# The frame that `model.frame()` would give, with terms that are ready for `predict()`.
model_frame <- function(set, i) {
  model <- set$models[[i]]
  terms <- model$terms
  frame <- model_variables(set, i)
  if (is.null(attr(terms, "predvars"))) {
    expressions <- as.list(attr(terms, "variables"))[-1L]
    calls <- unname(Map(stats::makepredictcall, frame, expressions))
    attr(terms, "predvars") <- as.call(c(quote(list), calls))
  }
  frame[["(weights)"]] <- model_weights(set, i)
  if (model$offset > 0L && is.null(attr(terms, "offset"))) {
    frame[["(offset)"]] <- model_offset(set, i)
  }
  classes <- attr(terms, "dataClasses") %||% vapply(frame, stats::.MFclass, "")
  terms <- structure(terms, dataClasses = classes)
  structure(frame, class = "data.frame", row.names = set$pool[[model$rows$names]], terms = terms)
}

# Keeps `rows` of a vector, factor or matrix, with the attributes that `predict()` needs.
take_rows <- function(x, rows) {
  taken <- if (is.matrix(x)) x[rows, , drop = FALSE] else x[rows]
  if (is.null(attributes(x))) return(taken)
  lost <- !names(attributes(x)) %in% c(names(attributes(taken)), "tsp", "class")
  if (any(lost)) attributes(taken) <- c(attributes(taken), attributes(x)[lost])
  if (is.matrix(x) && !stats::is.ts(x)) oldClass(taken) <- oldClass(x)
  taken
}

# The list of `compute(rows)` over blocks of rows. R cannot interrupt one long vector operation.
by_row_blocks <- function(count, compute, size = 10000L) {
  firsts <- seq.int(1L, count, by = size)
  lapply(firsts, function(first) compute(first:min(count, first + size - 1L)))
}
