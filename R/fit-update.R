# A fit keeps only the local objects that its call names. These functions let it be refitted.

# `env` (from `terms_environment()`) with the local objects that the arguments of `call` name,
# since `add1()` and `expand.model.frame()` evaluate a fit's call in its formula's environment.
# `homes` are the environments to look in; the formula's comes last.
call_environment <- function(env, call, homes, except) {
  arguments <- as.vector(call, "list")
  given <- names(arguments)
  on_rows <- arguments[given == "weights" | given == "subset" | given == "offset"]
  is_setting <- given == "na.action" | given == "contrasts" | given == "tol"
  found <- kept_objects(env)
  for (k in seq_along(homes)) {
    # Under `lapply()` the data are `X[[i]]`, and each fit would keep all of `X`.
    with_data <- is.symbol(call$data) || k == length(homes)
    others <- arguments[is_setting | (with_data & given == "data")]
    if (length(others)) found <- c(found, local_objects(homes[[k]], others))
    if (length(on_rows)) found <- c(found, local_objects(homes[[k]], on_rows, except))
  }
  with_objects(topenv(env), found)
}

#' @export
#' @importFrom stats update
update.lmvet_fit <- function(object, formula., ..., evaluate = TRUE) { # nolint: object_name.
  before <- stats::getCall(object)
  call <- before
  changes <- as.list(match.call(expand.dots = FALSE)$...)
  if (!all(nzchar(rlang::names2(changes)))) {
    abort_bad_input("Name each argument of {.fn update} that follows the formula.")
  }
  # Arguments that came through another function's dots have no expression in the caller.
  passed_on <- vapply(changes, function(x) any(grepl("^[.][.][0-9]+$", all.names(x))), NA)
  given <- rlang::enquos(..., .ignore_empty = "none")
  changes[passed_on] <- lapply(given[passed_on], rlang::quo_get_expr)
  for (name in names(changes)) {
    if (name %in% names(call) || !is.null(changes[[name]])) call[[name]] <- changes[[name]]
  }

  formula <- stats::formula(object)
  if (!missing(formula.)) {
    formula <- with_bad_input(stats::update(formula, formula.), "Can't update the formula.")
  } else if (rlang::is_call(before$formula, "~", n = 2L)) {
    formula[[3L]] <- before$formula[[3L]]
  }
  call$formula <- formula
  homes <- c(lapply(given[passed_on], rlang::quo_get_env), parent.frame())
  if (!missing(formula.)) homes <- c(homes, environment(formula.))
  env <- update_environment(object, call, changes, unname(homes))
  environment(call$formula) <- env
  if (evaluate) eval(call, list(fit_ols = fit_ols), env) else call
}

# The caller's local objects come first, so that a change to one counts as it does for an `lm`.
# Then come the fit's copies, ahead of global objects that merely share their names.
update_environment <- function(fit, call, changes, homes) {
  own <- environment(fit$terms)
  copies <- kept_objects(own)
  asked <- unlist(lapply(changes, all.names))
  inherited <- c(list(fit$terms), as.list(fit$call)[c("weights", "subset", "offset")])
  were_global <- setdiff(
    unlist(lapply(inherited, all.names)), c(names(copies), asked, all.names(call$data))
  )
  live <- unlist(lapply(homes, local_objects, call, were_global), recursive = FALSE)
  superseded <- Filter(function(name) {
    !is.function(get0(name, topenv(own), ifnotfound = identity))
  }, intersect(asked, names(copies)))
  copies[superseded] <- NULL
  with_objects(topenv(own), c(live[!names(live) %in% were_global], copies))
}
