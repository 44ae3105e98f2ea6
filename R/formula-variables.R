# Evaluates the variables of several formulas, each distinct one once.

check_data <- function(data) {
  if (is.null(data)) {
    abort_bad_input(c("Formulas need data.", i = "Add {.code data = your_data_frame}."))
  }
  if (!is.data.frame(data)) abort_argument(data, "data", "a data frame")
  if (nrow(data) == 0L) abort_bad_input("{.arg data} has no rows.")
  data
}

# The columns as a list for eval(). Arithmetic on integer64 bits would give nonsense.
data_columns <- function(data) {
  columns <- unclass(data)
  for (j in seq_along(columns)) {
    x <- columns[[j]]
    if (is.object(x) && inherits(x, "integer64")) columns[[j]] <- cpp_from_integer64(x)
  }
  columns
}

formula_terms <- function(formulas, data) {
  one_sided <- lengths(formulas) != 3L
  if (any(one_sided)) {
    abort_bad_input("{.val {names(formulas)[one_sided]}} need{?s/} a response, left of the ~.")
  }
  with_bad_input(lapply(formulas, stats::terms.formula, data = data), "Can't read a formula.")
}

# Returns the distinct `values` with their `names` and `expressions`, the `terms` that they
# came from, and `ids`: for each variable of each model in turn, which of them it is.
evaluate_variables <- function(terms, columns, rows) {
  listed <- lapply(terms, function(x) as.vector(attr(x, "variables"), "list")[-1L])
  expressions <- unlist(listed, recursive = FALSE, use.names = FALSE)
  owner <- rep.int(seq_along(terms), lengths(listed))
  is_symbol <- vapply(expressions, is.symbol, NA)
  names <- character(length(expressions))
  names[is_symbol] <- vapply(expressions[is_symbol], as.character, "")
  names[!is_symbol] <- vapply(expressions[!is_symbol], deparse1, "", backtick = TRUE)
  is_column <- is_symbol & names %in% names(columns)
  check_unambiguous(names[is_column], columns)

  # `poly(x, degree)` is another variable in each environment that has its own `degree`.
  keys <- names
  if (!all(is_column)) {
    homes <- vapply(terms, function(x) rlang::env_label(environment(x)), "")
    keys[!is_column] <- paste(names, homes[owner])[!is_column]
  }
  first <- which(!duplicated(keys))
  values <- unname(columns[names[first]])
  ids <- seq_along(first)
  for (id in which(!is_column[first])) {
    k <- first[id]
    home <- environment(terms[[owner[k]]])
    value <- evaluate_variable(expressions[[k]], names[k], columns, home, rows)
    twins <- which(names[first] == names[k])
    ids[id] <- c(twins, id)[cpp_pool_position(values[twins], value)]
    if (ids[id] == id) values[[id]] <- value
  }
  distinct <- unique(ids)
  source <- first[distinct]
  list(
    values = values[distinct], names = names[source], expressions = expressions[source],
    is_column = is_column[source], terms = terms[owner[source]],
    ids = match(ids, distinct)[match(keys, keys[first])], owner = owner, columns = names(columns)
  )
}

check_unambiguous <- function(used, columns) {
  if (!anyDuplicated(names(columns))) return(invisible())
  twice <- used[used %in% names(columns)[duplicated(names(columns))]]
  if (length(twice)) {
    abort_bad_input("{.arg data} has more than one column named {.var {unique(twice)}}.")
  }
}

evaluate_variable <- function(expression, name, columns, env, rows) {
  inputs <- columns[names(columns) %in% all.vars(expression)]
  check_unambiguous(names(inputs), columns)
  value <- tryCatch(eval(expression, inputs, env), error = identity)
  if (inherits(value, "error") && anyNA(inputs, recursive = TRUE)) {
    # poly() refuses missing values, but their rows will be dropped anyway.
    complete <- which(stats::complete.cases(inputs))
    inputs <- lapply(inputs, take_rows, complete)
    padded <- match(seq_len(rows), complete)
    value <- tryCatch(take_rows(eval(expression, inputs, env), padded), error = identity)
  }
  if (inherits(value, "error") || is.function(value)) {
    abort_unevaluated(expression, name, columns, env, if (!is.function(value)) value)
  }
  check_length(value, name, rows)
}

check_length <- function(value, name, rows) {
  if (NROW(value) != rows) {
    abort_bad_input("{.var {name}} has {NROW(value)} value{?s}, but the data have {rows} row{?s}.")
  }
  value
}

# Names the likeliest cause: a column that is absent, or one that was read as text.
abort_unevaluated <- function(expression, name, columns, env, cause = NULL) {
  for (symbol in column_names(expression)) {
    value <- columns[[symbol]] %||% get0(symbol, env)
    if (is.null(value) || (is.function(value) && is.null(cause))) {
      abort_no_column(symbol, columns)
    }
    if (is.character(value) || is.factor(value)) {
      values <- tidy_labels(as.character(unique(value)), symbol)
      if (mean(looks_numeric(values)) > 0.5) abort_not_numbers(values, symbol, "predictor")
    }
  }
  abort_bad_input("Can't compute {.var {name}}.", parent = cause)
}

abort_no_column <- function(name, columns) {
  available <- names(columns)
  distance <- utils::adist(make.names(name), make.names(available), ignore.case = TRUE)
  nearest <- available[distance == min(distance, Inf) & distance <= max(1, nchar(name) / 3)]
  in_cells <- vapply(columns, function(x) name %in% utils::head(x, 20L), NA)
  abort_bad_input(c(
    "{.var {name}} is not a column of the data.",
    i = if (length(nearest)) {
      "Did you mean {.var {nearest[1]}}?"
    } else if (any(in_cells)) {
      "It is a value in the first rows: read the file with {.arg skip}, to start at the header."
    } else if (length(available) == 1L) {
      "The only column is {.var {available}}: read the file with the right {.arg sep}."
    } else {
      "The columns are {.var {available}}."
    }
  ))
}

# Adds the data behind each variable that is a call, and `raw`: for each variable, their ids.
add_raw_variables <- function(found, columns, rows) {
  if (all(found$is_column)) return(found)
  found$raw <- lapply(seq_along(found$values), function(id) stats::setNames(id, found$names[id]))
  for (id in which(!vapply(found$expressions, is.symbol, NA))) {
    raw <- integer()
    for (symbol in column_names(found$expressions[[id]])) {
      value <- columns[[symbol]] %||% get0(symbol, environment(found$terms[[id]]))
      if (!is.atomic(value) || NROW(value) != rows) next
      twins <- which(found$names == symbol)
      raw[[symbol]] <- c(twins, length(found$values) + 1L)[
        cpp_pool_position(found$values[twins], value)
      ]
      found$values[[raw[[symbol]]]] <- value
      found$names[raw[[symbol]]] <- symbol
    }
    found$raw[[id]] <- raw
  }
  found
}
