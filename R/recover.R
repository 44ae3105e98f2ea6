# Columns that a model frame lacks (`hp` behind `ns(hp, 3)`) are taken from today's data only when
# those data reproduce every variable that the model stores.

# The values of `expr` (a call, a symbol, a quosure or a column's name) on the rows of model `i`,
# or NULL when they are unavailable. A set does not keep the environment that its fits were made
# in, so their data are also looked for in `home` and where the user is calling from.
recover_variable <- function(set, i, expr, data = NULL, home = NULL) {
  model <- set$models[[i]]
  quoted <- rlang::is_quosure(expr) && !rlang::is_string(rlang::quo_get_expr(expr))
  env <- if (quoted) rlang::quo_get_env(expr) else environment(model$terms)
  homes <- unique(c(home, environment(model$terms), env, user_environment()))
  if (rlang::is_quosure(expr)) expr <- rlang::quo_get_expr(expr)
  if (rlang::is_string(expr)) expr <- as.symbol(expr)
  values <- from_raw_data(set, i, expr, env)
  if (!is.null(values)) return(values)
  for (home in homes) {
    found <- verified_data(set, i, data, home)
    if (!is.null(found)) return(column_on_rows(expr, found, if (quoted) env else home))
  }
  NULL
}

from_raw_data <- function(set, i, expr, env) {
  stored <- model_raw_data(set, i)
  needed <- column_names(expr)
  if (length(needed) == 0L || !all(needed %in% names(stored))) return(NULL)
  values <- attempt(eval(expr, stored, env))
  if (NROW(values) == length(model_response(set, i))) values
}

user_environment <- function() {
  entry <- user_call()
  position <- Position(function(frame) identical(frame, entry), sys.frames())
  sys.frame(sys.parents()[position])
}

# Fills in each model's `raw` as far as it can. `env` is where a stored fit's call was made.
complete_raw_data <- function(set, data, env = NULL) {
  for (i in seq_along(set$models)) {
    model <- set$models[[i]]
    if (all(model$variables %in% model$raw)) next
    absent <- absent_columns(model)
    if (length(absent) == 0L) next
    home <- env %||% environment(model$terms)
    found <- verified_data(set, i, data, home)
    if (is.null(found)) next
    set <- add_raw_data(set, i, columns_on_rows(absent, found, home))
  }
  set
}

absent_columns <- function(model) {
  expressions <- as.vector(attr(model$terms, "variables"), "list")[-1L]
  computed <- expressions[!names(model$variables) %in% names(model$raw)]
  behind <- unique(unlist(lapply(computed, column_names)))
  behind[!behind %in% names(model$raw)]
}

add_raw_data <- function(set, i, columns) {
  if (length(columns) == 0L) return(set)
  positions <- length(set$pool) + seq_along(columns)
  names(positions) <- names(columns)
  set$pool[positions] <- columns
  set$models[[i]]$raw <- c(set$models[[i]]$raw, positions)
  set
}

# As `all.vars()`, but `d$x` and `pkg::x` name no column.
column_names <- function(expr) {
  if (!is.call(expr)) return(all.vars(expr))
  if (rlang::is_call(expr, c("$", "@", "::", "[["))) return(character())
  unique(as.character(unlist(lapply(as.list(expr)[-1L], column_names))))
}

# Those of `names` that are columns, as opposed to constants such as `k` in `poly(x, k)`.
columns_on_rows <- function(names, found, env) {
  columns <- lapply(names, function(name) column_on_rows(as.symbol(name), found, env))
  names(columns) <- names
  columns[lengths(columns) > 0L]
}

column_on_rows <- function(expr, found, env) {
  values <- if (is.symbol(expr)) .subset2(found$data, as.character(expr))
  if (is.null(values)) values <- attempt(eval(expr, found$data, env))
  if (is.atomic(values) && NROW(values) == found$total) rows_of(values, found$rows)
}

rows_of <- function(x, rows) {
  if (is_every_row(rows, x)) x else take_rows(x, rows)
}

is_every_row <- function(rows, x) {
  length(rows) == NROW(x) && !anyNA(rows) && !is.unsorted(rows, strictly = TRUE)
}

# list(data, rows, total) for the first source whose `rows` reproduce model `i`, or NULL.
verified_data <- function(set, i, data, env) {
  for (source in data_sources(set$models[[i]]$call, data, env)) {
    found <- attempt(locate_model(set, i, source(), env))
    if (!is.null(found)) return(found)
  }
  NULL
}

locate_model <- function(set, i, data, env) {
  model <- set$models[[i]]
  data <- without_integer64(data)
  fresh <- eval(attr(attr(model_frame(set, i), "terms"), "predvars"), data, env)
  stored <- model_variables(set, i)
  total <- NROW(fresh[[1L]])
  reproduces <- function(rows) {
    length(rows) == length(stored[[1L]]) && !anyNA(rows) && max(rows) <= total &&
      all(mapply(function(now, then) same_column(rows_of(now, rows), then), fresh, stored))
  }
  names <- pooled(set, model$rows$names)
  offered <- if (is.data.frame(data)) attr(data, "row.names") else names(fresh[[1L]])
  numbered <- is.null(offered) || identical(offered, seq_len(total))
  by_name <- if (numbered && is.integer(names)) names else match(names, offered)
  rows <- Find(reproduces, list(by_name, pooled(set, model$rows$index), seq_len(total)))
  if (!is.null(rows)) list(data = data, rows = rows, total = total)
}

# `poly()` rebuilds its basis by another route than it first took, so matrices get some slack.
same_column <- function(now, then) {
  if (is.factor(then)) {
    # Formulas' labels have lost the spaces around them.
    same_labels <- function(labels) identical(match(labels, levels(then)), as.integer(then))
    return(same_labels(now) || same_labels(trimws(now)))
  }
  now <- as.double(unclass(now))
  then <- as.double(unclass(then))
  if (identical(now, then)) return(TRUE)
  length(now) == length(then) && isTRUE(max(abs(now - then)) <= 1e-9 * (max(then) - min(then)))
}

# Functions that each fetch the data from one place: the user's `data`, then the fit's call.
data_sources <- function(call, data, env) {
  c(
    if (!is.null(data)) function() data,
    if (only_selects_data(call$data)) function() eval(call$data, env)
  )
}

# A call's `data` is evaluated again only if that cannot read a file, run a query or the like.
only_selects_data <- function(expr) {
  if (!is.call(expr) || rlang::is_call(expr, "::")) return(TRUE)
  harmless <- c(
    "$", "[", "[[", "(", ":", "!", "&", "|", "==", "!=", "<", ">", "<=", ">=", "%in%", "+", "-",
    "*", "/", "^", "abs", "arrange", "as.data.frame", "as.numeric", "as_tibble", "c", "cbind",
    "complete.cases", "data.frame", "drop_na", "droplevels", "exp", "factor", "filter", "head",
    "is.na", "list", "log", "mean", "mutate", "na.omit", "nrow", "order", "rbind", "rev", "select",
    "seq", "seq_len", "sqrt", "subset", "tail", "transform", "which"
  )
  rlang::is_call(expr, harmless) && all(vapply(as.list(expr)[-1L], only_selects_data, NA))
}

# The value of users' code that they did not ask to have run again, or NULL if it fails. It says
# nothing, and leaves the random numbers where they were (a formula may hold `jitter(x)`).
attempt <- function(expr) {
  home <- globalenv()
  seed <- home[[".Random.seed"]]
  on.exit(if (!identical(seed, home[[".Random.seed"]])) {
    if (is.null(seed)) rm(".Random.seed", envir = home) else home[[".Random.seed"]] <- seed
  })
  tryCatch(suppressMessages(suppressWarnings(expr)), error = function(cause) NULL)
}
