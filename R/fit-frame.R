# The model frame of `fit_ols()`: that of `lm()`, but with no copy of data that lose no rows.

fit_formula <- function(formula, caller) {
  if (!is.object(formula) && (rlang::is_string(formula) || rlang::is_call(formula, "~"))) {
    formula <- with_bad_input(
      stats::as.formula(formula, env = caller), "{.arg formula} cannot be read as a formula."
    )
  }
  if (!inherits(formula, "formula") || length(formula) != 3L) {
    abort_argument(formula, "formula", "a formula with a response, such as `y ~ x`")
  }
  if (is.null(environment(formula))) environment(formula) <- caller
  formula
}

fit_data <- function(data) {
  if (inherits(data, "data.frame")) return(data)
  refuse_partitioned(data, "`fit_ols()`")
  if (stats::is.ts(data) || is.table(data)) data <- as.data.frame(data)
  if (!is.null(data) && !is.list(data) && !is.environment(data)) {
    abort_argument(data, "data", "a data frame")
  }
  data
}

without_integer64 <- function(data) {
  if (is.list(data)) `oldClass<-`(data_columns(data), oldClass(data)) else data
}

# The value of `weights`, `subset` or `offset`. `home` is the formula's environment.
evaluate_extra <- function(quosure, name, data, home) {
  expr <- rlang::quo_get_expr(quosure)
  if (is.symbol(expr) && !is.null(.subset2(data, as.character(expr)))) {
    return(.subset2(data, as.character(expr)))
  }
  env <- rlang::quo_get_env(quosure)
  unknown <- setdiff(all.vars(expr), names(data))
  if (!all(vapply(unknown, function(x) !is.function(get0(x, env, ifnotfound = c)), NA))) {
    env <- with_objects(env, local_objects(home, expr, names(data)))
  }
  evaluate_argument(rlang::quo_set_env(quosure, env), name, as.list(data))
}

# list(frame, roles, unsure) and, for `columns_on_rows()`, list(data, rows, total). `unsure` marks
# the columns that are anything but plain finite numbers. `extras` are those that were given.
fit_frame <- function(formula, data, extras, action) {
  whole <- whole_frame(formula, data)
  terms <- whole$terms
  total <- whole$total
  columns <- whole$columns
  roles <- variable_roles(list(terms), list(seq_along(columns)), length(columns))
  for (name in names(extras)[names(extras) != "subset"]) {
    columns[[paste0("(", name, ")")]] <- check_length(extras[[name]], name, total)
    roles <- c(roles, name)
  }
  unsure <- !cpp_all_finite(columns, thread_count()) | lengths(lapply(columns, attributes)) > 0L
  classes <- rep.int("numeric", length(columns))
  for (j in seq_along(columns)[unsure]) {
    columns[[j]] <- clean_variable(columns[[j]], names(columns)[j], roles[j])
    classes[j] <- stats::.MFclass(columns[[j]])
  }
  attr(terms, "dataClasses") <- `names<-`(classes, names(columns)) # nolint: object_name.

  # Rows are chosen by their places, so that the data are copied once at most.
  places <- list(rows = seq_len(total), names = whole$row_names)
  if (!is.null(extras$subset)) places <- chosen_places(places, extras$subset)
  places <- complete_places(places, columns, unsure, terms, action)
  rows <- places$rows
  if (length(rows) == 0L) abort_no_rows(columns, total, !is.null(extras$subset))
  if (anyNA(rows) || !is.null(places$columns)) unsure[] <- TRUE
  columns <- places$columns %||% columns_in_rows(columns, rows)
  for (j in seq_along(columns)[unsure]) columns[[j]] <- used_levels(columns[[j]], names(columns)[j])
  frame <- new_frame(columns, places$names, terms = terms, na.action = places$omitted)
  list(frame = frame, roles = roles, unsure = unsure, data = data, rows = rows, total = total)
}

columns_in_rows <- function(columns, rows) {
  if (is_every_row(rows, columns[[1L]])) columns else lapply(columns, take_rows, rows)
}

# The parts of the frame on every row. `model.frame()` would take a third of a small fit's time.
whole_frame <- function(formula, data) {
  terms <- with_bad_input(stats::terms(formula, data = data), "Can't read the formula.")
  variables <- attr(terms, "variables")
  predvars <- attr(terms, "predvars") %||% variables
  names <- all.vars(variables)
  check_unambiguous(names, data)
  columns <- if (is.list(data)) .subset(data, names)
  if (!identical(names(columns), names) || !identical(as.character(variables)[-1L], names)) {
    names <- variable_names(as.vector(variables, "list")[-1L])
    columns <- evaluate_columns(predvars, names, data, environment(formula))
    for (j in if (is.null(attr(terms, "predvars"))) which(!vapply(columns, is.vector, NA))) {
      predvars[[j + 1L]] <- stats::makepredictcall(columns[[j]], variables[[j + 1L]])
    }
  }
  attr(terms, "predvars") <- predvars
  total <- NROW(columns[[1L]])
  if (is.null(columns[[1L]])) abort_bad_input("The response, {.var {names[1L]}}, does not exist.")
  for (j in seq_along(columns)[lengths(columns) != total]) {
    check_length(columns[[j]], names[j], total)
  }
  row_names <- frame_row_names(data, columns[[1L]], total)
  list(columns = columns, terms = terms, total = total, row_names = row_names)
}

# As `model.frame()` names them.
variable_names <- function(expressions) {
  vapply(expressions, function(x) {
    if (is.symbol(x)) as.character(x) else deparse1(x, backtick = TRUE)
  }, "")
}

# A failure is gone through again variable by variable, to get past it or name its cause.
evaluate_columns <- function(variables, names, data, env) {
  columns <- tryCatch(eval(variables, data, env), error = function(cause) NULL)
  if (is.null(columns) || any(vapply(columns, is.function, NA))) {
    if (is.environment(data)) env <- data
    listed <- if (is.list(data)) unclass(data) else list()
    expressions <- as.list(variables)[-1L]
    response <- attempt(eval(expressions[[1L]], listed, env))
    total <- NROW(if (is.atomic(response) && length(response)) response else data)
    columns <- Map(evaluate_variable, expressions, names, list(listed), list(env), total)
  }
  `names<-`(columns, names)
}

# Those of the data, or else the names of the response.
frame_row_names <- function(data, response, total) {
  if (.row_names_info(data, 2L) == total) return(.row_names_info(data, 0L))
  names <- if (is.null(attr(data, "row.names"))) {
    if (is.matrix(response)) rownames(response) else names(response)
  }
  names %||% .set_row_names(total)
}

new_frame <- function(columns, row_names, ...) {
  attributes(columns) <- list(
    names = names(columns), class = "data.frame", row.names = row_names, ...
  )
  columns
}

chosen_places <- function(places, subset) {
  usable <- if (is.logical(subset)) {
    length(subset) > 0L && length(places$rows) %% length(subset) == 0L
  } else {
    is.numeric(subset) || is.character(subset)
  }
  if (!usable) {
    abort_bad_input("{.arg subset} must be TRUE or FALSE for each row, or row numbers or names.")
  }
  # A data frame's own indexing names repeated rows as `lm()` does.
  frame <- new_frame(places["rows"], places$names)
  frame <- with_bad_input(frame[subset, , drop = FALSE], "Can't select rows with {.arg subset}.")
  list(rows = frame$rows, names = attr(frame, "row.names"))
}

# Applies the `na.action`, and adds the rows `omitted`. One of the user's own sees the whole frame
# and may alter it, in which case the result carries those `columns`.
complete_places <- function(places, columns, unsure, terms, action) {
  if (is.null(action)) return(places)
  if (identical(action, "na.omit")) return(without_gaps(places, columns[unsure], "omit"))
  if (rlang::is_string(action)) action <- get0(action, mode = "function")
  if (!is.function(action)) abort_bad_input("{.arg na.action} must be a function or its name.")
  kind <- c("omit", "exclude")[vapply(c(stats::na.omit, stats::na.exclude), identical, NA, action)]
  if (length(kind)) return(without_gaps(places, columns[unsure], kind))
  frame <- new_frame(columns_in_rows(columns, places$rows), places$names, terms = terms)
  frame <- with_bad_input(action(frame), "{.arg na.action} failed.")
  names <- attr(frame, "row.names")
  list(
    rows = places$rows[match(names, place_names(places))], names = names,
    omitted = attr(frame, "na.action"), columns = .subset(frame, names(columns))
  )
}

# What `na.omit()` and `na.exclude()` do, at a fraction of the cost of indexing a data frame.
without_gaps <- function(places, columns, kind) {
  rows <- places$rows
  gaps <- if (anyNA(rows)) is.na(rows) else FALSE
  for (x in columns) if (anyNA(unclass(x))) gaps <- gaps | !stats::complete.cases(x)[rows]
  if (!any(gaps)) return(places)
  omitted <- which(gaps)
  names <- place_names(places)
  attributes(omitted) <- list(names = as.character(names[omitted]), class = kind)
  list(rows = rows[!gaps], names = names[!gaps], omitted = omitted)
}

# `places$names` may be in R's compact form.
place_names <- function(places) {
  attr(new_frame(places["rows"], places$names), "row.names")
}

abort_no_rows <- function(columns, total, subsetted) {
  gappy <- names(Filter(anyNA, columns))
  abort_bad_input(c(
    if (total == 0L) "The data have no rows." else "No complete rows are left to fit.",
    i = if (length(gappy)) "Values are missing in {.field {gappy}}.",
    i = if (subsetted) "Check which rows {.arg subset} selects."
  ))
}

# As in `lm()`, a factor that loses a level loses the contrasts that were made for it.
used_levels <- function(x, name) {
  if (!is.factor(x) || all(tabulate(x, nlevels(x)) > 0L)) return(x)
  if (!is.null(attr(x, "contrasts"))) {
    inform_user("{.field {name}} has levels with no rows, so it gets the default contrasts.")
  }
  x[, drop = TRUE]
}

# The model's variables as a pool holds them, once every column of the frame has been checked.
coded_variables <- function(found, contrasts) {
  columns <- c(unclass(found$frame))
  roles <- found$roles
  for (j in seq_along(roles)[found$unsure | roles != "predictor"]) {
    columns[[j]] <- check_variable(columns[[j]], names(columns)[j], roles[j])
  }
  if (!is.null(contrasts)) columns <- with_contrasts(columns, contrasts)
  columns[seq_len(length(attr(attr(found$frame, "terms"), "variables")) - 1L)]
}

with_contrasts <- function(columns, contrasts) {
  if (!is.list(contrasts) || !rlang::is_named(contrasts)) {
    abort_argument(contrasts, "contrasts", "a named list")
  }
  for (name in names(contrasts)) {
    if (!is.factor(columns[[name]])) {
      abort_bad_input("{.arg contrasts} names {.field {name}}, which is no factor of this model.")
    }
    coding <- contrasts[[name]]
    with_bad_input({
      stats::contrasts(columns[[name]], if (is.matrix(coding)) ncol(coding)) <- coding
      stats::contrasts(columns[[name]])
    }, "Can't use the contrasts given for {.field {name}}.")
  }
  columns
}
