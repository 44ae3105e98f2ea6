# The model frame of `fit_ols()`: that of `lm()`, but with no copy of data that lose no rows.

fit_formula <- function(formula, caller) {
  if (rlang::is_string(formula) || rlang::is_call(formula, "~")) {
    formula <- with_bad_input(
      stats::as.formula(formula, env = caller), "{.arg formula} cannot be read as a formula."
    )
  }
  if (!rlang::is_formula(formula, lhs = TRUE)) {
    abort_argument(formula, "formula", "a formula with a response, such as `y ~ x`")
  }
  if (is.null(environment(formula))) environment(formula) <- caller
  formula
}

fit_data <- function(data) {
  refuse_partitioned(data, "`fit_ols()`")
  if (is.data.frame(data)) return(data)
  if (stats::is.ts(data) || is.table(data)) data <- as.data.frame(data)
  if (!is.null(data) && !is.list(data) && !is.environment(data)) {
    abort_argument(data, "data", "a data frame")
  }
  data
}

# Before any transformation, which would work on the raw bits.
without_integer64 <- function(data) {
  if (!is.list(data)) return(data)
  for (j in which(vapply(unclass(data), inherits, NA, "integer64"))) {
    data[[j]] <- clean_variable(data[[j]], names(data)[j], "predictor")
  }
  data
}

# The value of `weights`, `subset` or `offset`. `home` is the formula's environment.
evaluate_extra <- function(quosure, name, data, home) {
  expr <- rlang::quo_get_expr(quosure)
  env <- rlang::quo_get_env(quosure)
  unknown <- setdiff(all.vars(expr), names(data))
  if (!all(vapply(unknown, function(x) !is.function(get0(x, env, ifnotfound = c)), NA))) {
    env <- with_objects(env, local_objects(portable_environment(home, unknown)))
  }
  mask <- if (is.environment(data)) as.list(data) else data
  with_bad_input(eval(expr, mask, env), "Can't evaluate {.arg {name}}.")
}

# list(frame, unsure) and, for `columns_on_rows()`, list(data, rows, total). `unsure` marks the
# columns that are anything but plain finite numbers.
fit_frame <- function(formula, data, extras, action) {
  frame <- whole_frame(formula, data)
  terms <- attr(frame, "terms")
  total <- .row_names_info(frame, 2L)
  columns <- c(frame, extra_columns(extras[c("weights", "offset")], total))
  unsure <- !cpp_all_finite(columns, thread_count()) | vapply(columns, is.object, NA)
  if (any(unsure)) {
    roles <- column_roles(names(columns), terms)
    columns[unsure] <- Map(clean_variable, columns[unsure], names(columns)[unsure], roles[unsure])
  }
  attr(terms, "dataClasses") <- vapply(columns, stats::.MFclass, "") # nolint: object_name.

  # Rows are chosen on a frame of their places, so that the data are copied once at most.
  places <- new_frame(list(place = seq_len(total)), .row_names_info(frame, 0L))
  if (!is.null(extras$subset)) places <- chosen_places(places, extras$subset)
  places <- complete_places(places, columns, unsure, terms, action)
  rows <- places$place
  if (length(rows) == 0L) abort_no_rows(columns, total, !is.null(extras$subset))
  if (anyNA(rows) || !is.null(attr(places, "columns"))) unsure[] <- TRUE
  columns <- attr(places, "columns") %||% columns_in_rows(columns, rows)
  for (j in which(unsure)) columns[[j]] <- used_levels(columns[[j]], names(columns)[j])
  frame <- new_frame(
    columns, .row_names_info(places, 0L), terms = terms, na.action = attr(places, "na.action")
  )
  list(frame = frame, unsure = unsure, data = data, rows = rows, total = total)
}

whole_frame <- function(formula, data) {
  terms <- with_bad_input(stats::terms(formula, data = data), "Can't read the formula.")
  variables <- attr(terms, "variables")
  used <- all.vars(variables)
  check_unambiguous(used, data)
  if (is.data.frame(data) && identical(used, as.character(variables)[-1L])) {
    columns <- .subset(data, used)
    # Plain columns need no evaluating, and `model.frame()` is a third of a small fit's time.
    if (all(lengths(columns) == .row_names_info(data, 2L)) && identical(names(columns), used)) {
      attr(terms, "predvars") <- variables
      return(new_frame(columns, .row_names_info(data, 0L), terms = terms))
    }
  }
  withCallingHandlers(stats::model.frame(terms, data, na.action = NULL), error = function(cause) {
    name <- code_text(formula)
    if (is.list(data)) abort_unevaluated(variables, name, data, environment(formula), cause)
    abort_bad_input("Can't compute {.var {name}}.", parent = cause)
  })
}

new_frame <- function(columns, row_names, ...) {
  attributes(columns) <- list(
    names = names(columns), class = "data.frame", row.names = row_names, ...
  )
  columns
}

columns_in_rows <- function(columns, rows) {
  whole <- length(rows) == NROW(columns[[1L]]) && isFALSE(is.unsorted(rows, strictly = TRUE))
  if (whole) columns else lapply(columns, take_rows, rows)
}

extra_columns <- function(extras, total) {
  extras <- extras[!vapply(extras, is.null, NA)]
  if (length(extras) == 0L) return(NULL)
  for (name in names(extras)) {
    if (!is.atomic(extras[[name]]) || length(extras[[name]]) != total) {
      abort_bad_input(
        "{.arg {name}} must be a vector with a value for each of the {total} row{?s}."
      )
    }
  }
  stats::setNames(extras, sprintf("(%s)", names(extras)))
}

column_roles <- function(names, terms) {
  roles <- rep("unused", length(names))
  roles[which(in_terms(list(terms = terms)))] <- "predictor"
  roles[1L] <- "response"
  roles[c(attr(terms, "offset"), which(names == "(offset)"))] <- "offset"
  roles[names == "(weights)"] <- "weights"
  roles
}

chosen_places <- function(places, subset) {
  usable <- if (is.logical(subset)) {
    length(subset) > 0L && nrow(places) %% length(subset) == 0L
  } else {
    is.numeric(subset) || is.character(subset)
  }
  if (!usable) {
    abort_bad_input("{.arg subset} must be TRUE or FALSE for each row, or row numbers or names.")
  }
  with_bad_input(places[subset, , drop = FALSE], "Can't select rows with {.arg subset}.")
}

# Applies the `na.action`. One of the user's own sees the whole frame and may alter it, in which
# case the result carries those columns.
complete_places <- function(places, columns, unsure, terms, action) {
  if (is.null(action)) return(places)
  if (rlang::is_string(action)) action <- get0(action, mode = "function")
  if (!is.function(action)) abort_bad_input("{.arg na.action} must be a function or its name.")
  if (identical(action, stats::na.omit) || identical(action, stats::na.exclude)) {
    gappy <- columns[unsure][vapply(columns[unsure], anyNA, NA)]
    if (length(gappy)) {
      places$place[!do.call(stats::complete.cases, unname(gappy))[places$place]] <- NA
    }
    return(if (anyNA(places$place)) action(places) else places)
  }
  frame <- new_frame(columns_in_rows(columns, places$place), .row_names_info(places, 0L))
  attr(frame, "terms") <- terms
  frame <- with_bad_input(action(frame), "{.arg na.action} failed.")
  kept <- match(attr(frame, "row.names"), attr(places, "row.names"))
  structure(
    places[kept, , drop = FALSE], columns = .subset(frame, names(columns)),
    na.action = attr(frame, "na.action")
  )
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

# The frame with every column checked, and each factor's coding set.
coded_frame <- function(frame, unsure, contrasts) {
  columns <- c(frame)
  roles <- column_roles(names(frame), attr(frame, "terms"))
  for (j in which(unsure | roles != "predictor")) {
    columns[[j]] <- check_variable(columns[[j]], names(columns)[j], roles[j])
  }
  if (!is.null(contrasts) && (!is.list(contrasts) || !rlang::is_named(contrasts))) {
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
  new_frame(columns, .row_names_info(frame, 0L), terms = attr(frame, "terms"))
}

factor_codings <- function(columns) {
  codings <- lapply(columns, attr, "contrasts")
  codings[lengths(codings) > 0L]
}
