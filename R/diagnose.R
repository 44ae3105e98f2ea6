# Runs the detectors on a model set and lays their findings out as a table.

pattern_names <- c(
  "curvature", "interaction", "funnel", "serial", "outliers", "influence", "nonnormal"
)

# `...` holds any of the floors of `residual_patterns()`. `order_by` is a column's name or a
# quosure; `data` and `home` say where to look for it.
diagnose_models <- function(set, alpha = 0.05, ..., order_by = NULL, data = NULL, home = NULL) {
  floors <- pattern_floors(...)
  predictors <- lapply(seq_along(set$models), model_predictors, set = set)
  if (is.null(order_by)) {
    orders <- NULL
    input <- engine_input(set)
    found <- cpp_diagnose_models(input, predictors, alpha, floors, FALSE, thread_count())
  } else {
    keys <- lapply(seq_along(set$models), order_key, set = set, order_by, data, home)
    orders <- stats::setNames(lapply(keys, order, method = "radix"), names(set$models))
    found <- diagnose_in_order(set, orders, keys, alpha, floors)
  }
  # Residuals that overflow look to the core like none at all; scoring refuses them by name.
  if (any(finding_statuses[found$status] == "exact_fit")) score_models(set)
  structure(
    pattern_table(found, set, predictors, order_label(order_by)),
    class = c("lmvet_patterns", "data.frame"), row.names = c(NA, -length(found$model)),
    lmvet = list(format = 1L, set = set, order = orders, alpha = alpha, floors = floors)
  )
}

# In the order of `Floors` in src/patterns/problem.h. The defaults stand in one place, the help
# page's usage.
pattern_floors <- function(...) {
  defaults <- formals(residual_patterns)
  floors <- unlist(defaults[startsWith(names(defaults), "min_")])
  given <- list(...)
  known <- rlang::names2(given) %in% names(floors)
  if (!all(known)) do.call(check_dots_empty, given[!known])
  for (name in names(given)) floors[[name]] <- check_number(given[[name]], 0, name = name)
  floors
}

order_key <- function(i, set, order_by, data, home) {
  key <- recover_variable(set, i, order_by, data, home)
  shown <- order_label(order_by) # nolint: object_usage_linter.
  if (is.null(key) || NCOL(key) != 1L || is.complex(key) || is.raw(key)) {
    abort_bad_input(c(
      "Can't find {.val {shown}}, the {.arg order_by}, for {.val {names(set$models)[i]}}.",
      i = "It must give one value for each row of the data, such as a time or a run number.",
      i = "Pass the data that the model was fitted to as {.arg data}."
    ))
  }
  if (anyNA(key)) {
    abort_bad_input("{.val {shown}}, the {.arg order_by}, is missing in {sum(is.na(key))} row{?s}.")
  }
  if (is.character(key)) {
    abort_bad_input(c(
      "{.val {shown}}, the {.arg order_by}, is text, and the alphabet may not be the order meant.",
      i = "Convert it with {.fn as.Date} or {.fn as.numeric}, or to a factor with levels in order."
    ))
  }
  key
}

order_label <- function(order_by) {
  if (rlang::is_quosure(order_by)) order_by <- rlang::quo_get_expr(order_by)
  if (is.null(order_by) || rlang::is_string(order_by)) order_by else rlang::as_label(order_by)
}

# The detectors know only row order, so each model's rows are put in order first.
diagnose_in_order <- function(set, orders, keys, alpha, floors) {
  by_model <- lapply(seq_along(orders), function(i) {
    one <- select_models(set, i)
    used <- setdiff(unlist(one$models[[1L]][c("variables", "raw", "weights", "offset")]), 0L)
    one$pool[used] <- lapply(one$pool[used], take_rows, orders[[i]])
    found <- cpp_diagnose_models(
      engine_input(one), list(model_predictors(one, 1L)), alpha, floors,
      ordered = !anyDuplicated(keys[[i]]), thread_count()
    )
    found$model[] <- i
    found$positions <- lapply(found$positions, function(rows) orders[[i]][rows])
    found
  })
  do.call(Map, c(list(c), by_model))
}

pattern_table <- function(found, set, predictors, order_name) {
  found <- name_findings(found, set, predictors)
  words <- describe_findings(found, set, predictors, order_name)
  list(
    model = names(set$models)[found$model], pattern = found$pattern, variable = found$variable,
    statistic = found$statistic, p_value = found$p_value, effect = found$effect,
    flagged = found$status == "flagged", rows = found$rows, note = words$note,
    headline = words$headline, checked = found$checked, variables = found$variables,
    positions = found$positions
  )
}

# Turns the core's positions and codes into names.
name_findings <- function(found, set, predictors) {
  found$checked <- found$status <= match("explained", finding_statuses)
  found$pattern <- pattern_names[found$pattern]
  found$status <- finding_statuses[found$status]
  found$form <- finding_forms[found$form]

  counts <- lengths(predictors)
  axes <- unlist(lapply(predictors, function(x) c(names(x), "fitted values")))
  before <- cumsum(c(0L, counts + 1L))[found$model]
  found$first <- axes[before + found$axis]
  found$second <- axes[before + found$partner]
  found$on_fitted <- !is.na(found$axis) & found$axis > counts[found$model]
  found$variable <- found$first
  pairs <- !is.na(found$second)
  found$variable[pairs] <- paste0(found$first[pairs], ":", found$second[pairs])
  found$variable[found$pattern == "serial"] <- "row order"

  found$variables <- found$rows <- rep(list(character()), length(before))
  for (k in which(!is.na(found$axis) & !found$on_fitted)) {
    concerned <- c(found$first[k], if (pairs[k]) found$second[k])
    found$variables[[k]] <- predictor_columns(set, found$model[k], concerned)
  }
  for (k in which(lengths(found$positions) > 0L)) {
    found$rows[[k]] <- model_row_names(set, found$model[k], found$positions[[k]])
  }
  found
}
