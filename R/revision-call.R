# The call of a revision is the original call with another formula or other weights.

revised_call <- function(base, proposal) {
  call <- base$model$call
  call[[2L]] <- as.call(as.list(proposal$formula))
  weights <- proposal$weights$expr
  if (!is.null(weights)) {
    call$weights <- if (is.null(call$weights)) weights else call("*", call$weights, weights)
  }
  # The parser supplies the brackets and signs that building by hand left implicit.
  str2lang(code_text(call))
}

# The `call` of model `i` in a form that the user can run, formula first, and the `data` that it
# names if they can be found. `lapply()`, `do.call()` and pipes leave calls such as
# `FUN(formula = X[[i]], data = ..1)`. `given` is the `expr` and `data` of the user's argument.
runnable_call <- function(set, i, given) {
  call <- set$models[[i]]$call
  if (!rlang::is_call(call, c("lm", "aov", "glm", "fit_ols"))) {
    call[[1L]] <- quote(lm)
    call$family <- NULL
  }
  source <- if (is.null(call$data) && is.null(given)) list() else data_for_call(set, i, given)
  call$data <- source$expr
  call$formula <- NULL
  call <- as.call(c(call[[1L]], as.call(as.list(model_formula(set, i))), as.list(call)[-1L]))
  list(call = on_same_rows(call, set, i, source$data), data = source$data)
}

# The first expression that gives the model's data where the user is; failing that, the original.
data_for_call <- function(set, i, given) {
  model <- set$models[[i]]
  written <- model$call$data
  env <- user_environment()
  look_up <- function(expr) {
    list(expr = expr, data = if (is.language(expr) && only_selects_data(expr)) attempt(eval(expr, env)))
  }
  gives_model <- function(source) {
    home <- environment(model$terms)
    found <- if (is.list(source$data)) attempt(locate_model(set, i, source$data, home))
    !is.null(found) && !isFALSE(found$total == model$rows$total)
  }
  named <- Find(gives_model, list(if (is.language(given$expr)) given, look_up(written)))
  if (!is.null(named) || is.call(written)) return(named %||% list(expr = written))
  frames <- Filter(function(source) is.data.frame(source$data), lapply(rlang::syms(ls(env)), look_up))
  Find(gives_model, frames) %||% list(expr = if (is.language(written)) written else quote(data))
}

# Formulas are fitted to the rows complete in all the candidates, which one call alone would not do.
on_same_rows <- function(call, set, i, data) {
  n <- length(model_response(set, i))
  if (!rlang::is_call(call, "fit_ols") || isTRUE(set$models[[i]]$rows$total == n)) return(call)
  gives_rows <- function(subset) {
    framing <- call[c(1L, 2L, match(c("weights", "offset"), names(call), 0L))]
    framing[[1L]] <- quote(stats::model.frame)
    framing[c("data", "subset")] <- list(data, subset)
    frame <- attempt(eval(framing, user_environment()))
    !is.null(frame) && sum(stats::model.weights(frame) %||% rep(1, nrow(frame)) > 0) == n
  }
  if (gives_rows(call$subset)) return(call)
  columns <- unlist(lapply(set$models, function(model) names(model$raw)))
  gaps <- Filter(function(name) anyNA(data[[name]]), setdiff(columns, all.vars(call[[2L]])))
  complete <- as.call(c(quote(complete.cases), rlang::syms(gaps)))
  if (!is.null(call$subset)) complete <- call("&", call$subset, complete)
  call$subset <- if (gives_rows(complete)) complete else subset_argument(select_models(set, i))
  call
}
