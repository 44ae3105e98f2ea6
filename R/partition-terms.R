# Proves that an expression is row-wise, by reading it: trying it on some rows could not show that.
#
# A "node" is list(expr, constant, open, columns, coded). `expr` needs nothing but the data's
# columns and base R. It is `open` when it makes a factor whose levels depend on the rows at hand.
# `columns` are the data columns that it may return as they are, and `coded` those whose factor
# codes it may use. A scope is list(env, nodes, prototype, label, depth).

# How each known function treats its arguments:
#   values  every argument gives one value for each row, or one for all
#   labels  the same, and of a factor it sees only the labels
#   first   only the first argument is data; the others are settings of any length
row_wise_functions <- list(
  base = list(
    values = c(
      "(", "I", "+", "-", "*", "/", "^", "%%", "%/%", "<", ">", "<=", ">=", "!", "&", "|", "xor",
      "abs", "sign", "sqrt", "exp", "expm1", "log", "log2", "log10", "log1p", "floor", "ceiling",
      "round", "signif", "trunc", "sin", "cos", "tan", "sinpi", "cospi", "asin", "acos", "atan",
      "atan2", "sinh", "cosh", "tanh", "asinh", "acosh", "atanh", "gamma", "lgamma", "pmin",
      "pmax", "ifelse", "is.finite", "as.numeric", "as.integer", "cbind"
    ),
    labels = c(
      "==", "!=", "is.na", "as.character", "as.logical", "interaction", "tolower", "toupper",
      "trimws", "substr", "nchar", "startsWith", "endsWith", "months", "weekdays", "quarters"
    ),
    first = c(
      "%in%", "cut", "findInterval", "factor", "ordered", "as.factor", "as.ordered", "droplevels",
      "scale"
    )
  ),
  stats = list(
    values = c("offset", "plogis", "qlogis", "pnorm", "qnorm"),
    first = c("relevel", "C", "poly")
  ),
  splines = list(first = c("ns", "bs"))
)

# NULL for an expression that is NULL, as absent weights are.
row_wise <- function(expr, env, prototype) {
  columns <- intersect(all.vars(expr), names(prototype))
  nodes <- lapply(rlang::set_names(columns), function(name) new_node(as.name(name), columns = name))
  scope <- list(env = env, nodes = nodes, prototype = prototype, label = deparse1(expr), depth = 0L)
  node <- read_node(expr, scope)
  if (is.null(node$expr)) return(NULL)
  if (node$constant) refuse_term(scope, "it uses no column of the partitions")
  node
}

new_node <- function(expr, constant = FALSE, open = FALSE, columns = NULL, coded = NULL) {
  list(expr = expr, constant = constant, open = open, columns = columns, coded = coded)
}

node_field <- function(nodes, field) {
  unlist(lapply(nodes, `[[`, field), use.names = FALSE)
}

refuse_term <- function(scope, reason) {
  abort_bad_input(c(
    "{.code {scope$label}} cannot be computed one partition at a time: {reason}.",
    i = "Make it a column in {.arg read}, with the same constants for every partition.",
    i = "{.code ?partitions} lists the functions that terms may use."
  ))
}

read_node <- function(expr, scope) {
  if (!any(all.vars(expr) %in% names(scope$nodes))) return(read_constant(expr, scope))
  if (is.name(expr)) return(scope$nodes[[as.character(expr)]])
  fun <- with_bad_input(
    find_function(expr[[1L]], scope$env), "Can't compute {.code {scope$label}}."
  )
  known <- identify_function(fun)
  if (is.null(known)) return(read_own_function(expr, fun, scope))
  if (known$kind == "first") expr <- name_arguments(expr, fun, known$name)
  read_known_call(known, lapply(as.list(expr)[-1L], read_node, scope), scope)
}

read_constant <- function(expr, scope) {
  value <- tryCatch(eval(expr, scope$env), error = identity)
  if (inherits(value, "error")) {
    abort_unevaluated(expr, scope$label, scope$prototype, scope$env, value)
  }
  if (is.function(value) && scope$label == deparse1(expr)) {
    abort_no_column(scope$label, scope$prototype)
  }
  new_node(value, constant = TRUE)
}

find_function <- function(head, env) {
  if (is.name(head)) get(as.character(head), env, mode = "function") else eval(head, env)
}

# By the function itself, since its name may be masked.
identify_function <- function(fun) {
  for (package in names(row_wise_functions)) {
    for (kind in names(row_wise_functions[[package]])) {
      is_it <- function(name) identical(fun, getExportedValue(package, name))
      name <- Find(is_it, row_wise_functions[[package]][[kind]])
      if (is.null(name)) next
      head <- if (package == "base") as.name(name) else call("::", as.name(package), as.name(name))
      return(list(name = name, kind = kind, head = head))
    }
  }
}

name_arguments <- function(expr, fun, name) {
  fun <- switch(name, cut = cut.default, ordered = factor, fun)
  expr <- with_bad_input(match.call(fun, expr), "Can't compute {.code {deparse1(expr)}}.")
  short <- c("poly", "helmert", "sum", "treatment", "SAS")
  if (name == "C" && is.name(expr$contr) && deparse1(expr$contr) %in% short) {
    expr$contr <- paste0("contr.", expr$contr)
  }
  expr
}

read_known_call <- function(known, arguments, scope) {
  name <- known$name
  check_call_arguments(known, arguments, scope)
  expr <- as.call(c(known$head, lapply(arguments, `[[`, "expr")))
  check_call_settings(name, expr, scope)
  open <- any(node_field(arguments, "open"))
  columns <- node_field(arguments, "columns")
  coded <- node_field(arguments, "coded")
  if (name %in% c("(", "I")) return(new_node(expr, open = open, columns = columns, coded = coded))

  makers <- c(
    "factor", "ordered", "as.factor", "as.ordered", "droplevels", "interaction", "relevel", "C"
  )
  if (known$kind != "labels" && !name %in% c(makers, "%in%")) {
    if (open) refuse_term(scope, "it uses a factor's codes, which depend on the levels present")
    coded <- c(coded, columns)
  }
  new_node(expr, open = name %in% makers && is.null(arguments[["levels"]]), coded = coded)
}

check_call_arguments <- function(known, arguments, scope) {
  constant <- node_field(arguments, "constant")
  labels <- rlang::names2(arguments)
  settings <- labels %in% c("na.rm", "lower.tail", "log.p", "sep", "drop", "lex.order")
  if (known$kind == "first") {
    settings <- seq_along(arguments) > 1L & !(known$name == "poly" & !nzchar(labels))
  } else if (any(constant & lengths(lapply(arguments, `[[`, "expr")) != 1L)) {
    refuse_term(scope, "it uses a vector that is not a column of the partitions")
  }
  # These take their length from one argument, and would use only the start of the others.
  leading <- switch(known$name, ifelse = "test", substr = "x")
  if (!is.null(leading)) settings <- settings | constant[[match(leading, labels, 1L)]]
  if (any(settings & !constant)) {
    refuse_term(scope, paste0("a column stands where ", known$name, "() takes a setting"))
  }
}

check_call_settings <- function(name, expr, scope) {
  is_time <- function(part) {
    inherits(tryCatch(eval(part, scope$prototype, baseenv()), error = identity), "POSIXt")
  }
  reason <- switch(name,
    cut = if (length(expr$breaks) < 2L) "its breaks depend on the range of the rows at hand",
    factor = ,
    ordered = if (is.null(expr$levels) && !is.null(expr$labels)) "it has labels but no levels",
    "-" = if (length(expr) == 3L && is_time(expr[[2L]]) && is_time(expr[[3L]])) {
      "the unit of a difference of times depends on the rows at hand"
    }
  )
  if (!is.null(reason)) refuse_term(scope, reason)
}

# A user's function of one expression is read like a term, with its arguments put in place.
read_own_function <- function(expr, fun, scope) {
  is_own <- rlang::is_closure(fun) && !isNamespace(environment(fun))
  if (!is_own || "..." %in% names(formals(fun)) || scope$depth > 10L) {
    refuse_term(scope, paste0(deparse1(expr[[1L]]), "() is not known to work row by row"))
  }
  body <- body(fun)
  while (rlang::is_call(body, c("{", "return"), n = 1L)) body <- body[[2L]]
  read_node(body, function_scope(expr, fun, scope))
}

function_scope <- function(expr, fun, scope) {
  given <- lapply(as.list(name_arguments(expr, fun, ""))[-1L], read_node, scope)
  constant <- as.logical(node_field(given, "constant"))
  scope$env <- list2env(lapply(given[constant], `[[`, "expr"), parent = environment(fun))
  scope$nodes <- given[!constant]
  scope$depth <- scope$depth + 1L
  for (name in setdiff(names(formals(fun)), names(given))) {
    default <- formals(fun)[name]
    if (rlang::is_missing(default[[1L]])) next
    node <- read_node(default[[1L]], scope)
    if (node$constant) assign(name, node$expr, scope$env) else scope$nodes[[name]] <- node
  }
  scope
}

# The expression for a factor's labels alone, without the steps that need every level present.
without_coding <- function(expr) {
  if (rlang::is_call(expr, c("relevel", "C"))) return(without_coding(expr[[2L]]))
  if (is.call(expr) && !rlang::is_call(expr, "::")) {
    is_nested <- vapply(expr, is.call, NA)
    expr[is_nested] <- lapply(expr[is_nested], without_coding)
  }
  expr
}
