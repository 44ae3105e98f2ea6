# The call of a revision is the original call with another formula or other weights.

revised_call <- function(base, proposal) {
  call <- base$model$call
  call$formula <- as.call(as.list(proposal$formula))
  weights <- proposal$weights$expr
  if (!is.null(weights)) {
    call$weights <- if (is.null(call$weights)) weights else call("*", call$weights, weights)
  }
  # The parser supplies the brackets and signs that building by hand left implicit.
  str2lang(code_text(call))
}

# The model's call in a form that the user can run. `lapply()`, `do.call()` and pipes leave calls
# such as `FUN(formula = X[[i]], data = ..1)`. `data_expr` is what the user gave as `data`.
runnable_call <- function(set, i, data_expr) {
  call <- set$models[[i]]$call
  if (!rlang::is_call(call, c("lm", "aov", "glm", "fit_ols"))) {
    call[[1L]] <- quote(lm)
    call$family <- NULL
  }
  call$formula <- as.call(as.list(model_formula(set, i)))
  if (!is.null(call$data) || !is.null(data_expr)) call$data <- data_for_call(set, i, data_expr)
  arguments <- as.list(call)[-1L]
  as.call(c(call[[1L]], unname(arguments["formula"]), arguments[names(arguments) != "formula"]))
}

# The first expression that gives the model's data where the user is; failing that, the original.
data_for_call <- function(set, i, data_expr) {
  model <- set$models[[i]]
  written <- model$call$data
  if (is.call(written) && is.null(data_expr)) return(written)
  env <- user_environment()
  gives_model <- function(expr) {
    data <- if (is.language(expr) && only_selects_data(expr)) attempt(eval(expr, env))
    found <- if (is.list(data)) attempt(locate_model(set, i, data, environment(model$terms)))
    !is.null(found) && !isFALSE(found$total == model$rows$total)
  }
  Find(gives_model, list(data_expr, written)) %||%
    Find(gives_model, lapply(ls(env), as.symbol)) %||%
    if (is.language(written)) written else data_expr %||% quote(data)
}
