# A proposal is a changed formula or changed weights. Here it becomes a model of the same set, on
# the same rows, that shares every variable it has in common with the original.

# What proposals need to know about model `i`.
revision_base <- function(set, i, given) {
  runnable <- runnable_call(set, i, given)
  set <- select_models(set, i)
  set$models[[1L]]$call <- runnable$call
  expressions <- variable_expressions(set, 1L)
  # A response that is no function of one variable can still be transformed as a whole.
  scale <- tryCatch(response_scale(set, 1L), lmvet_incomparable = function(cause) {
    list(variable = expressions[[1L]], values = as.double(model_response(set, 1L)))
  })
  values <- model_predictors(set, 1L)
  predictors <- Map(describe_predictor, names(values), values,
                    MoreArgs = list(set = set, data = runnable$data))
  raw <- model_raw_data(set, 1L)
  model <- set$models[[1L]]
  list(
    set = set, label = names(set$models), model = model, formula = tidy_formula(set, 1L),
    expressions = expressions, scale = scale, predictors = predictors, fit = solve_model(set, 1L),
    data = runnable$data, uses_all_rows = uses_all_rows(set, 1L),
    frame_terms = attr(model_frame(set, 1L), "terms"),
    known = c(expressions, lapply(names(raw), as.symbol), scale$variable),
    known_values = unname(c(model_variables(set, 1L), raw, list(scale$values)))
  )
}

# `expr` is the predictor as written, and `number` the same for use in arithmetic. `carriers` are
# the model's variables that are functions of it alone, such as x and I(x^2).
describe_predictor <- function(name, values, set, data) {
  model <- set$models[[1L]]
  expressions <- variable_expressions(set, 1L)[in_terms(model)]
  position <- match(name, names(model$variables)[in_terms(model)])
  expr <- if (!is.na(position)) expressions[[position]] else as.symbol(name)
  if (is.na(position) && !name %in% names(model$raw)) expr <- attempt(str2lang(name)) %||% expr
  is_carrier <- function(variable) {
    rest <- replace_parts(variable, list(expr), list(0))
    !identical(rest, variable) && !any(column_names(rest) %in% names(model$raw))
  }
  is_date <- identical(unname(attr(model$terms, "dataClasses")[name]), "other") ||
    inherits(data[[name]] %||% model_raw_data(set, 1L)[[name]], c("Date", "POSIXt", "difftime"))
  list(
    name = name, values = if (is.factor(values)) values else plain_numbers(values), expr = expr,
    carriers = Filter(is_carrier, expressions),
    number = if (is_date) call("as.numeric", expr) else expr
  )
}

# `kind` is a family ("curve") and its details; only the best of a kind is shown. `fuss` is what
# its complexity costs in the ranking, in units of BIC.
# `weights` is list(expr, values), to multiply any present.
new_proposal <- function(base, kind, label, summary, formula = base$formula, weights = NULL,
                         log_slopes = base$scale$log_slopes, estimated = 0L, fuss = 0) {
  list(
    kind = kind, label = label, summary = summary, formula = formula, weights = weights,
    log_slopes = log_slopes, estimated = estimated, fuss = fuss
  )
}

# `set`, which starts as `base$set`, with the proposal as its last model. NULL when a new variable
# cannot be computed on these rows.
add_revision <- function(set, base, proposal) {
  model <- base$model
  terms <- stats::terms(proposal$formula)
  environment(terms) <- environment(model$terms)
  expressions <- as.list(attr(terms, "variables"))[-1L]
  old <- match(expressions, base$expressions)
  positions <- model$variables[old]
  fixed <- as.list(attr(base$frame_terms, "predvars"))[-1L][old]
  classes <- attr(base$frame_terms, "dataClasses")[old]
  for (j in which(is.na(old))) {
    values <- revised_variable(base, expressions[[j]])
    if (is.null(values)) return(NULL)
    positions[j] <- length(set$pool) + 1L
    set$pool[[positions[j]]] <- if (is.matrix(values)) values else as.double(values)
    names(positions)[j] <- deparse1(expressions[[j]])
    fixed[[j]] <- stats::makepredictcall(values, expressions[[j]])
    classes[j] <- stats::.MFclass(values)
  }
  if (!is.null(proposal$weights)) {
    weights <- proposal$weights$values * (model_weights(base$set, 1L) %||% 1)
    if (!all(is.finite(log(weights)))) return(NULL)
    model$weights <- length(set$pool) + 1L
    set$pool[[model$weights]] <- weights
  }
  model$terms <- structure(terms, predvars = as.call(c(quote(list), fixed)),
                           dataClasses = stats::setNames(classes, names(positions)))
  model$variables <- positions
  model$extra_parameters <- (model$extra_parameters %||% 0L) + proposal$estimated
  set$models <- c(set$models, stats::setNames(list(model), proposal$label))
  set
}

# Stored values stand in for the parts of `expr` that the model already has.
revised_variable <- function(base, expr) {
  stand_ins <- paste0(".known", seq_along(base$known))
  code <- replace_parts(expr, base$known, lapply(stand_ins, as.symbol))
  if (rlang::is_call(code, "ns", ns = "splines")) code[[1L]] <- blockwise_ns
  values <- attempt(
    eval(code, stats::setNames(base$known_values, stand_ins), environment(base$model$terms))
  )
  is_usable <- is.numeric(values) && NROW(values) == length(base$scale$values)
  if (is_usable && isTRUE(max(abs(values)) < 1e100)) values
}

# `splines::ns()`, in steps short enough to interrupt.
blockwise_ns <- function(x, df, knots = stats::quantile(x, seq_len(df - 1) / df, names = FALSE),
                         Boundary.knots = range(x)) { # nolint: object_name.
  blocks <- by_row_blocks(length(x), function(rows) {
    splines::ns(x[rows], knots = knots, Boundary.knots = Boundary.knots)
  })
  basis <- do.call(rbind, blocks)
  attributes(basis) <- utils::modifyList(attributes(blocks[[1L]]), list(dim = dim(basis)))
  basis
}

# The proposal with the highest likelihood on the original scale. `propose(value, digits)` rounds
# its parameter, and gets as few digits as cost next to nothing, since people will read the call.
fitted_proposal <- function(base, propose, interval) {
  deviance <- function(value, digits = 8L) {
    proposal <- propose(value, digits)
    set <- add_revision(base$set, base, proposal)
    if (is.null(set)) return(.Machine$double.xmax)
    aic <- score_models(select_models(set, 2L), with_loo = FALSE)$AIC - 2 * sum(proposal$log_slopes)
    if (is.finite(aic)) aic else .Machine$double.xmax
  }
  best <- stats::optimize(deviance, interval, tol = diff(interval) / 2000)
  is_enough <- function(digits) deviance(best$minimum, digits) < best$objective + 0.2
  propose(best$minimum, Find(is_enough, 1:3) %||% 4L)
}

# The proposal for a fitted shift that leaves all `values` positive. The likelihood of a shifted
# response grows without bound as its least value nears zero, so the search keeps that value at
# least half as far from zero as from the next.
shifted_proposal <- function(base, values, propose) {
  least <- min(values)
  spread <- max(values) - least
  nearest <- min(values[values > least]) - least
  fitted_proposal(base, function(log_gap, digits) {
    gap <- exp(log_gap)
    propose(round(gap - least, digits - 1L - floor(log10(gap))))
  }, log(c(max(nearest / 2, spread * 1e-6), spread * 4)))
}
