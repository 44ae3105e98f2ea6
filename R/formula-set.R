# Formulas and a data frame become a model set, on the rows that are complete in all of them.
# `weights` and `subset` are quosures or NULL; `call` is the fit_ols() call, less its formula.
# `shared` says that some models will lack variables that cost rows, as a search's do.
formula_set <- function(formulas, data, weights = NULL, subset = NULL, call = quote(fit_ols()),
                        shared = length(formulas) > 1L) {
  total <- nrow(check_data(data))
  columns <- data_columns(data)
  terms <- formula_terms(formulas, data)
  found <- evaluate_variables(terms, columns, total)
  ids <- split(stats::setNames(found$ids, found$names[found$ids]), found$owner)
  roles <- variable_roles(terms, ids, length(found$values))
  in_models <- seq_along(roles)
  found <- add_raw_variables(found, columns, total)

  pool <- found$values
  names <- found$names
  roles <- c(roles, rep("unused", length(pool) - length(roles)))
  weights_id <- 0L
  weights <- evaluate_argument(weights, "weights", columns)
  if (!is.null(weights)) {
    weights_id <- length(pool) + 1L
    pool[[weights_id]] <- check_length(weights, "weights", total)
    names[weights_id] <- roles[weights_id] <- "weights"
  }
  pool <- c(pool, list(attr(data, "row.names"), seq_len(total)))
  rows <- list(names = length(pool) - 1L, index = length(pool), total = total)
  chosen <- subset_rows(evaluate_argument(subset, "subset", columns), pool[[rows$names]])
  if (!is.null(chosen)) pool <- lapply(pool, take_rows, chosen)
  if (anyDuplicated(chosen)) pool[[rows$names]] <- make.unique(as.character(pool[[rows$names]]))
  prepared <- prepare_pool(pool, names, roles, c(in_models, weights_id[weights_id > 0L]))
  pool <- prepared$pool
  gappy <- found$expressions[prepared$gappy[prepared$gappy %in% in_models]]
  if (length(gappy) && shared) {
    call$subset <- shared_subset(gappy, pool[[rows$index]], !is.null(chosen) || prepared$has_blanks)
  }

  call <- as.call(append(as.vector(call, "list"), list(formula = NULL), 1L))
  template <- list(weights = weights_id, offset = 0L, rows = rows)
  models <- Map(function(terms, ids) formula_model(terms, ids, found, template, call), terms, ids)
  add_offsets(new_model_set(pool, models))
}

# The `subset` that keeps update() of one candidate on the rows that all of them share.
shared_subset <- function(gappy, index, by_number) {
  if (by_number) index else as.call(c(quote(stats::complete.cases), gappy))
}

evaluate_argument <- function(quosure, name, columns) {
  if (is.null(quosure) || rlang::quo_is_null(quosure)) return(NULL)
  named <- columns[nzchar(names(columns)) & !duplicated(names(columns))]
  with_bad_input(rlang::eval_tidy(quosure, named), "Can't compute {.arg {name}}.")
}

# A variable that is any model's response is checked as one.
variable_roles <- function(terms, ids, count) {
  roles <- rep("unused", count)
  for (i in seq_along(terms)) {
    if (!any(roles[ids[[i]]] == "unused")) next
    roles[ids[[i]][in_terms(list(terms = terms[[i]], variables = ids[[i]]))]] <- "predictor"
    roles[ids[[i]][attr(terms[[i]], "offset")]] <- "offset"
    roles[ids[[i]][1L]] <- "response"
  }
  for (own in ids) roles[own[1L]] <- "response"
  roles
}

subset_rows <- function(subset, row_names) {
  if (is.null(subset)) return(NULL)
  if (is.logical(subset)) {
    rows <- which(check_length(subset, "subset", length(row_names)))
  } else {
    if (is.character(subset)) subset <- match(subset, row_names)
    rows <- with_bad_input(seq_along(row_names)[subset], "Can't pick the rows in {.arg subset}.")
    if (anyNA(rows)) abort_bad_input("{.arg subset} asks for rows that are not in the data.")
  }
  if (!length(rows)) abort_bad_input("{.arg subset} leaves no rows.")
  rows
}

# Cleans and checks the variables, and drops the rows where one of `required` is missing or the
# weight is zero. Plain finite predictors need none of it.
prepare_pool <- function(pool, names, roles, required) {
  variables <- seq_along(roles)
  is_bare <- function(x) is.numeric(x) && !is.object(x) && length(dim(x)) <= 2L
  is_plain <- vapply(pool[variables], is_bare, NA) & cpp_all_finite(pool[variables], thread_count())
  unsure <- required[!is_plain[required]]
  for (j in unsure) pool[[j]] <- clean_variable(pool[[j]], names[j], roles[j])
  gappy <- unsure[vapply(pool[unsure], function(x) anyNA(unclass(x)), NA)]
  has_blanks <- !all(vapply(pool[gappy], is.numeric, NA))
  if (length(gappy)) {
    pool <- lapply(pool, take_rows, complete_rows(stats::setNames(pool[gappy], names[gappy])))
  }

  for (j in which(!is_plain | roles != "predictor")) {
    pool[[j]] <- check_variable(pool[[j]], names[j], roles[j])
  }
  weights <- unlist(pool[which(roles == "weights")])
  if (any(weights == 0)) pool <- lapply(pool, take_rows, which(weights > 0))
  list(pool = pool, gappy = gappy, has_blanks = has_blanks)
}

complete_rows <- function(variables) {
  present <- lapply(variables, stats::complete.cases)
  complete <- Reduce(`&`, present)
  counts <- vapply(present, function(x) sum(!x), 0L)
  causes <- paste0("`", names(variables), "` (", counts, ")")
  if (!any(complete)) {
    abort_bad_input(c(
      "No row is complete in all the models.",
      x = "Of {length(complete)} row{?s}, values are missing in {causes}."
    ))
  }
  inform_text(c(
    sprintf("Dropped %d of %d rows from every model.", sum(!complete), length(complete)),
    paste0("Values are missing in ", paste(causes, collapse = ", "), ".")
  ))
  which(complete)
}

# Completes `model`. The first argument of `call` is a place for the formula.
formula_model <- function(terms, ids, found, model, call) {
  if (all(found$is_column[ids])) {
    raw <- ids
    home <- topenv(attr(terms, ".Environment"))
  } else {
    raw <- unlist(found$raw[ids])
    raw <- raw[!duplicated(names(raw))] %||% integer()
    home <- terms_environment(terms, found$columns)
  }
  environment(terms) <- home
  call[[2L]] <- `attributes<-`(terms, NULL)
  model[c("raw", "terms", "variables", "call")] <- list(raw, terms, ids, call)
  model
}

add_offsets <- function(set) {
  for (i in seq_along(set$models)) {
    offsets <- attr(set$models[[i]]$terms, "offset")
    if (is.null(offsets)) next
    total <- as.double(Reduce(`+`, set$pool[set$models[[i]]$variables[offsets]]))
    position <- cpp_pool_position(set$pool, total)
    set$pool[[position]] <- total
    set$models[[i]]$offset <- position
  }
  set
}
