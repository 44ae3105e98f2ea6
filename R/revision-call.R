# The call of a revision is the original call with another formula or other weights.

revised_call <- function(base, proposal) {
  call <- base$model$call
  call[[2L]] <- as.call(as.list(proposal$formula))
  weights <- proposal$weights$expr
  if (!is.null(weights)) {
    call$weights <- if (is.null(call$weights)) weights else call("*", call$weights, weights)
  }
  if (!base$uses_all_rows) call$subset <- revised_subset(base, proposal$formula)
  # The parser supplies the brackets and signs that building by hand left implicit.
  str2lang(code_text(call))
}

# Rows that were lost to the log of a negative number stay out when that log is replaced.
revised_subset <- function(base, formula) {
  subset <- base$model$call$subset
  evaluate <- function(expr) attempt(eval(expr, base$data, user_environment()))
  if (!is.null(subset) && !is.logical(evaluate(subset))) return(subset)
  kept <- as.list(attr(stats::terms(formula), "variables"))
  for (expr in base$expressions[!base$expressions %in% kept]) {
    values <- evaluate(expr)
    if (!is.double(values) || !any(is.nan(values))) next
    present <- call("complete.cases", expr)
    subset <- if (is.null(subset)) present else call("&", subset, present)
  }
  subset
}

# `update()` needs the formula named; people read it more easily without.
with_named_formula <- function(call) {
  names(call) <- replace(rlang::names2(call), 2L, "formula")
  call
}

# The `call` of model `i` in a form that the user can run, formula first, and the `data` that it
# names if they can be found. `lapply()`, `do.call()` and pipes leave calls such as
# `FUN(formula = X[[i]], data = ..1)`. `given` has the `expr` and `data` of the user's `data`
# argument, and the expression `x` of the fit, or of the result that `holds_models`.
runnable_call <- function(set, i, given) {
  call <- set$models[[i]]$call
  if (!rlang::is_call(call, c("lm", "aov", "glm", "fit_ols"))) {
    call[[1L]] <- quote(lm)
    call$family <- NULL
  }
  source <- data_for_call(set, i, given)
  call$data <- source$expr
  call$weights <- weights_for_call(set, i, source, given)
  named <- as.list(call)[!rlang::names2(call) %in% c("", "formula")]
  formula <- as.call(as.list(tidy_formula(set, i)))
  list(call = as.call(c(call[[1L]], formula, named)), data = source$data)
}

# R expands `y ~ . - z` to `y ~ (x + z) - z`. That `z` matters only if it cost rows.
tidy_formula <- function(set, i) {
  formula <- model_formula(set, i)
  model <- set$models[[i]]
  drops_terms <- sum(!in_terms(model)) > 1L + length(attr(model$terms, "offset"))
  if (drops_terms && uses_all_rows(set, i)) stats::update(formula, . ~ .) else formula
}

uses_all_rows <- function(set, i) {
  isTRUE(set$models[[i]]$rows$total == NROW(model_response(set, i)))
}

# Weights that were local to the function that made the fit are taken from the fit itself.
weights_for_call <- function(set, i, source, given) {
  model <- set$models[[i]]
  written <- model$call$weights
  if (!is.language(written) || !is.language(given$x)) return(written)
  rows <- attempt(locate_model(set, i, source$data, environment(model$terms)))$rows
  values <- attempt(as.double(eval(written, source$data, user_environment()))[rows %||% TRUE])
  if (same_column(values, model_weights(set, i))) return(written)
  fit <- if (given$holds_models) call("get_model", given$x) else given$x
  if (length(set$models) > 1L) fit$name <- names(set$models)[i]
  if (uses_all_rows(set, i)) return(call("weights", fit))
  if (is.null(rows) || is.null(source$expr)) return(written)
  bquote(weights(.(fit))[match(row.names(.(source$expr)), names(residuals(.(fit))))])
}

# The first expression that gives the model's data where the user is; failing that, the original.
data_for_call <- function(set, i, given) {
  model <- set$models[[i]]
  written <- model$call$data
  env <- user_environment()
  look_up <- function(expr) {
    can_run <- is.language(expr) && only_selects_data(expr)
    list(expr = expr, data = if (can_run) attempt(eval(expr, env)))
  }
  gives_model <- function(source) {
    if (!is.null(source$expr) && !is.list(source$data)) return(FALSE)
    home <- if (is.null(source$expr)) env else environment(model$terms)
    found <- attempt(locate_model(set, i, source$data, home))
    !is.null(found) && !isFALSE(found$total == model$rows$total)
  }
  named <- Find(gives_model, c(if (is.language(given$expr)) list(given), list(look_up(written))))
  if (!is.null(named) || is.call(written)) return(named %||% list(expr = written))
  objects <- lapply(rlang::syms(union(ls(env), ls(topenv(env)))), look_up)
  frames <- Filter(function(source) is.data.frame(source$data), objects)
  Find(gives_model, frames) %||% list(expr = if (is.list(written)) quote(data) else written)
}
