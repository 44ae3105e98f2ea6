# The predictors of a model as the user wrote them: `log(x)` is one, and so is the `x` behind
# `poly(x, 2)` or `x + I(x^2)`.

# A named list with a numeric vector or a factor for each predictor.
model_predictors <- function(set, i) {
  model <- set$models[[i]]
  used <- which(in_terms(model)[-1L]) + 1L
  values <- pooled_list(set, model$variables[used])
  expressions <- variable_expressions(set, i)[used]
  is_plain <- vapply(expressions, is.symbol, NA) & !vapply(values, is.matrix, NA)
  if (all(is_plain)) return(values)

  raw <- model_raw_data(set, i)
  sources <- vapply(expressions, source_column, "", raw)
  sources[vapply(values, is.factor, NA)] <- NA
  is_shared <- !is.na(sources) & sources %in% sources[duplicated(sources)]
  predictors <- lapply(seq_along(values), function(k) {
    is_basis <- NCOL(values[[k]]) > 1L || rlang::is_call(expressions[[k]], basis_functions)
    if (!is.na(sources[k]) && (is_basis || is_shared[k])) {
      lapply(raw[sources[k]], plain_numbers)
    } else if (is.matrix(values[[k]])) {
      matrix_predictors(values[[k]], names(values)[k], expressions[[k]])
    } else {
      values[k]
    }
  })
  predictors <- unlist(predictors, recursive = FALSE)
  as.list(predictors)[!duplicated(names(predictors))]
}

# The one numeric data column that `expr` is a function of, or NA.
source_column <- function(expr, raw) {
  name <- intersect(column_names(expr), names(raw))
  if (length(name) != 1L) return(NA_character_)
  column <- raw[[name]]
  is_number <- !is.factor(column) && is.numeric(unclass(column)) && is.null(dim(column))
  if (is_number && all(is.finite(column))) name else NA_character_
}

plain_numbers <- function(x) {
  if (is.null(attributes(x))) x else as.double(unclass(x))
}

# Without the data behind it, a polynomial is known by its linear columns and a spline by none.
matrix_predictors <- function(x, name, expr) {
  if (ncol(x) == 1L) return(stats::setNames(list(as.double(x)), name))
  columns <- seq_len(ncol(x))
  if (rlang::is_call(expr, c("ns", "bs"))) return(NULL)
  if (rlang::is_call(expr, c("poly", "polym"))) {
    columns <- which((attr(x, "degree") %||% columns) == 1L)
  }
  labels <- if (length(columns) == 1L) name else paste0(name, (colnames(x) %||% columns)[columns])
  stats::setNames(lapply(columns, function(j) as.double(x[, j])), labels)
}

# The data columns behind some of a model's predictors.
predictor_columns <- function(set, i, predictors) {
  model <- set$models[[i]]
  if (!anyNA(model$raw[predictors])) return(predictors)
  behind <- function(name) {
    position <- match(name, names(model$variables))
    if (is.na(position) || !is.na(model$raw[name])) return(name)
    columns <- intersect(column_names(variable_expressions(set, i)[[position]]), names(model$raw))
    if (length(columns)) columns else name
  }
  unique(unlist(lapply(predictors, behind)))
}
