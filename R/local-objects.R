# A result keeps copies of the local objects that its code uses, where an `lm` keeps its maker's
# whole workspace.

# A stand-in for the environment of `terms`. `except` are the names that the data supply.
terms_environment <- function(terms, except) {
  env <- environment(terms) %||% globalenv()
  variables <- attr(terms, "variables")
  used <- all.names(variables)
  only_columns <- length(used) == length(variables) && all(used[-1L] %in% except)
  if (only_columns) return(topenv(env))
  with_objects(topenv(env), local_objects(env, variables, except))
}

# Of two objects with one name, the first is kept.
with_objects <- function(top, objects) {
  if (length(objects) > 1L) objects <- objects[!duplicated(names(objects))]
  if (length(objects)) list2env(objects, parent = top) else top
}

# What `with_objects()` put in an environment.
kept_objects <- function(env) {
  if (identical(env, topenv(env))) list() else as.list(env, all.names = TRUE)
}

# The objects that `code` (an expression or a list of them) finds between `env` and its top level.
# `under_way` holds the objects whose own needs are being collected, with their copies.
local_objects <- function(env, code, except = NULL, under_way = list()) {
  top <- topenv(env)
  if (identical(env, top)) return(list())
  used <- names_used(code)
  values <- used$values[!used$values %in% except]
  functions <- used$functions
  found <- list()
  while (!identical(env, top) && !identical(env, emptyenv())) {
    here <- names(env)
    for (name in here[here %in% c(values, functions)]) {
      object <- attempt(mget(name, env))
      if (is.null(object) || !(name %in% values || is.function(object[[1L]]))) next
      found[name] <- lapply(object, without_workspace, under_way)
      values <- values[values != name]
      functions <- functions[functions != name]
    }
    env <- parent.env(env)
  }
  found
}

# The names that `code` looks up. Those of functions skip other objects, and the `x` of `d$x` or
# `function(x)` is not looked up at all.
names_used <- function(code) {
  values <- functions <- character()
  visit <- function(expr, bound) {
    if (is.symbol(expr)) {
      name <- as.character(expr)
      if (startsWith(name, "..")) name <- sub("^[.][.][0-9]+$", "...", name)
      if (!any(name == bound)) values <<- c(values, name)
    } else if (is.call(expr) && is.symbol(expr[[1L]])) {
      name <- as.character(expr[[1L]])
      if (!any(name == bound)) functions <<- c(functions, name)
      if (name == "function") bound <- c(bound, names(expr[[2L]]))
      parts <- as.vector(unclass(expr), "list")[-1L]
      lapply(switch(name, `$` = , `@` = parts[1L], `::` = NULL, parts), visit, bound)
    } else if (is.call(expr) || (is.list(expr) && !is.object(expr))) {
      lapply(as.vector(expr, "list"), visit, bound)
    }
  }
  visit(code, "")
  list(values = values, functions = functions)
}

# Functions, formulas, model frames and fits all refer to the workspace that they were made in.
without_workspace <- function(x, under_way) {
  if (inherits(x, "lm")) {
    for (part in intersect(c("terms", "formula", "model"), names(x))) {
      x[[part]] <- without_workspace(x[[part]], under_way)
    }
    x$call <- portable_call(x$call)
  } else if (is.data.frame(x) && !is.null(attr(x, "terms"))) {
    attr(x, "terms") <- without_workspace(attr(x, "terms"), under_way)
  } else if (is_enclosed(x)) {
    x <- with_own_objects(x, under_way)
  }
  x
}

# A function that reaches into environments may need more than its code shows.
is_enclosed <- function(x) {
  if (!inherits(x, "formula") && (typeof(x) != "closure" || is.object(x))) return(FALSE)
  reaching <- c("<<-", "do.call", "environment", "eval", "get", "get0", "match.fun", "UseMethod")
  home <- environment(x)
  !is.null(home) && !identical(home, topenv(home)) &&
    !(is.function(x) && any(reaching %in% all.names(body(x))))
}

with_own_objects <- function(x, under_way) {
  for (pair in under_way) if (identical(pair$original, x)) return(pair$copy)
  copy <- x
  environment(copy) <- new.env(parent = topenv(environment(x)))
  code <- if (is.function(x)) call("function", formals(x), body(x)) else x
  under_way <- c(under_way, list(list(original = x, copy = copy)))
  list2env(local_objects(environment(x), code, NULL, under_way), environment(copy))
  copy
}
