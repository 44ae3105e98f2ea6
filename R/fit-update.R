# A fit keeps a copy of the local objects that its call names, where an `lm` keeps its maker's
# whole workspace. These functions let it be refitted all the same.

# `env` (from `portable_environment()`) with the local objects that the arguments of `call` name,
# since `add1()` and `expand.model.frame()` evaluate a fit's call in its formula's environment.
# `homes` are the environments to look in; the formula's comes last.
call_environment <- function(env, call, homes, except) {
  names_in <- function(arguments) unlist(lapply(as.list(call)[arguments], all.names))
  names <- c(
    if (is.symbol(call$data)) as.character(call$data),
    names_in(c("na.action", "contrasts", "tol")),
    setdiff(names_in(c("weights", "subset", "offset")), except)
  )
  # Under `lapply()` the data are `X[[i]]`, and each fit would keep all of `X`.
  wanted <- rep(list(names), length(homes))
  wanted[[length(homes)]] <- c(names, names_in("data"))
  found <- lapply(Map(portable_environment, homes, wanted), local_objects)
  with_objects(topenv(env), c(local_objects(env), unlist(found, recursive = FALSE)))
}

local_objects <- function(portable) {
  if (identical(portable, topenv(portable))) list() else as.list(portable, all.names = TRUE)
}

# Of two objects with one name, the first is kept.
with_objects <- function(top, objects) {
  if (length(objects)) list2env(objects[!duplicated(names(objects))], parent = top) else top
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
  copies <- local_objects(own)
  asked <- unlist(lapply(changes, all.names))
  inherited <- c(list(fit$terms), as.list(fit$call)[c("weights", "subset", "offset")])
  were_global <- setdiff(
    unlist(lapply(inherited, all.names)), c(names(copies), asked, all.names(call$data))
  )
  names <- setdiff(all.names(call), were_global)
  live <- lapply(homes, function(home) local_objects(portable_environment(home, names)))
  superseded <- Filter(function(name) {
    !is.function(get0(name, topenv(own), ifnotfound = identity))
  }, intersect(asked, names(copies)))
  copies[superseded] <- NULL
  with_objects(topenv(own), c(unlist(live, recursive = FALSE), copies))
}
