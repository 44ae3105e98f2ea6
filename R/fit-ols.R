#' Fit a linear model
#'
#' A faster [lm()]. It takes the same formulas and gives the same coefficients, with `NA` for the
#' same aliased columns, and refines ill-conditioned fits in extended precision.
#'
#' @section Using the fit:
#' The fit inherits from `lm`. `summary()`, `predict()`, `anova()`, `confint()`, `hatvalues()`,
#' `AIC()`, `update()`, `step()` and the other methods for `lm` give what they give for [lm()], as
#' do functions of other packages that take an `lm`. `plot()` draws the flagged residual panel.
#'
#' @section Differences from `lm()`:
#' * The design matrix and its QR decomposition are not stored. `fit$qr` and `fit$effects` are
#'   computed each time they are asked for, at the speed of `lm()`; `qr = TRUE` stores them.
#' * Input that `lm()` would misread is converted (`integer64` columns, blank text as missing) or
#'   refused with an error of class `lmvet_bad_input` (numbers read as text, a factor response).
#' * `predict()` puts a `difftime` column of `newdata` in the units that it was fitted in.
#' * `weights`, `subset` and `offset` are looked for in `data`, then where `fit_ols()` is called,
#'   then in the formula's environment.
#' * A fit made inside a function keeps the objects that its call names, and nothing else of that
#'   function's workspace.
#' * With both `na.exclude` and weights of zero, `hatvalues()`, `rstandard()`, `rstudent()` and
#'   `cooks.distance()` keep the rows in order, where `lm()`'s pad the wrong ones.
#' * There is one response. Several give an error of class `lmvet_unsupported`.
#'
#' @param formula A two-sided formula, or a string that holds one.
#' @param data A data frame, list or environment. Variables that it lacks are taken from the
#'   formula's environment.
#' @param weights A numeric vector of weights, none negative. Rows of weight zero get a residual
#'   but take no part in the fit.
#' @param subset A logical, integer or character vector that selects rows.
#' @param na.action A function, or its name, that deals with missing values: [na.omit()] by
#'   default, or [na.exclude()] to pad residuals and fitted values to the length of the data.
#' @param offset A numeric vector: a term whose coefficient is fixed at 1.
#' @param ... Must be empty.
#' @param tol A number from 0 to 1. A column is aliased when the columns before it leave less than
#'   this share of its length.
#' @param contrasts A named list of codings for factors, as in [model.matrix()].
#' @param x,y,qr `TRUE` or `FALSE`: whether to store the design matrix, the response and the QR
#'   decomposition in the fit.
#' @param method A string: `"qr"` fits the model, and `"model.frame"` only returns its model frame.
#' @return A list of class `lmvet_fit` and `lm`, with the components that [lm()] documents.
#' @seealso [compare_models()], [get_model()]
#' @examples
#' fit <- fit_ols(mpg ~ wt + factor(cyl), mtcars)
#' summary(fit)
#' predict(fit, data.frame(wt = 3, cyl = 6), interval = "prediction")
#' anova(fit, update(fit, . ~ . + hp))
#' @export
fit_ols <- function(formula, data, weights, subset, na.action, offset, ..., # nolint: object_name.
                    tol = 1e-7, contrasts = NULL, x = FALSE, y = FALSE, qr = FALSE, method = "qr") {
  check_dots_empty(...)
  if (!missing(tol)) check_number(tol, 0, 1)
  if (!missing(method)) method <- check_choice(method, c("qr", "model.frame"))
  stored <- c(x = check_flag(x), y = check_flag(y), qr = check_flag(qr))
  call <- match.call()
  caller <- parent.frame()
  formula <- fit_formula(if (!missing(formula)) formula, caller)
  data <- without_integer64(fit_data(if (!missing(data)) data))
  quosures <- c(
    weights = if (!missing(weights)) rlang::enquo(weights),
    subset = if (!missing(subset)) rlang::enquo(subset),
    offset = if (!missing(offset)) rlang::enquo(offset)
  )
  extras <- list()
  for (name in names(quosures)) {
    call[[name]] <- quosure_code(quosures[[name]])
    extras[[name]] <- evaluate_extra(quosures[[name]], name, data, environment(formula))
  }
  action <- if (missing(na.action)) getOption("na.action") else na.action
  found <- fit_frame(formula, data, extras, action)
  if (method == "model.frame") return(found$frame)

  set <- found_set(found, contrasts, call, caller)
  set$models[[1L]]$tol <- tol
  store_components(new_fit(set, 1L, found$frame), stored)
}

# The set of the model whose frame `fit_frame()` found.
found_set <- function(found, contrasts, call, caller) {
  terms <- attr(found$frame, "terms")
  home <- environment(terms)
  places <- list(index = found$rows, total = found$total)
  set <- single_set(coded_variables(found, contrasts), found$frame, call, places, "model")
  model <- set$models[[1L]]
  if (length(model$raw) < length(model$variables)) {
    set <- add_raw_data(set, 1L, columns_on_rows(absent_columns(model), found, home))
  }
  if (!identical(caller, globalenv()) || !identical(home, caller)) {
    columns <- if (is.list(found$data)) names(found$data)
    homes <- if (identical(home, caller)) list(home) else list(caller, home)
    environment(set$models[[1L]]$terms) <- call_environment(
      terms_environment(terms, columns), call, homes, columns
    )
  }
  set
}

#' Take one model out of a comparison
#'
#' Gives a candidate as a fit, on the rows that it was compared on. Use it for the coefficients or
#' predictions of a model that came from a formula or a search.
#'
#' @param x A comparison, from [compare_models()] or [best_subsets()], or a path from [stepwise()].
#' @param name A string from the `model` column of `x`, or a row number of `x`. It can be left out
#'   for a path, which gives its last model, or a comparison of one model.
#' @return A fit as [fit_ols()] returns it. It leaves out rows of weight zero.
#' @examples
#' comparison <- compare_models(list(line = mpg ~ hp, curve = mpg ~ poly(hp, 2)), data = mtcars)
#' summary(get_model(comparison, "curve"))
#' @export
get_model <- function(x, name) {
  if (missing(x) || !inherits(x, c("lmvet_comparison", "lmvet_stepwise"))) {
    abort_argument(if (!missing(x)) x, "x", "a comparison from `compare_models()`")
  }
  refuse_partitioned(x, "`get_model()`")
  set <- as_model_set(x)
  labels <- if (inherits(x, "lmvet_comparison")) x[["model"]] else names(set$models)
  if (missing(name)) name <- if (length(labels) == 1L) labels
  if (is.numeric(name)) name <- labels[check_number(name, 1L, length(labels), whole = TRUE)]
  if (!rlang::is_string(name, labels)) {
    abort_argument(name, "name", list_words(dQuote(labels, FALSE), 10L, "or"))
  }
  i <- match(name, names(set$models))
  model <- set$models[[i]]
  environment(set$models[[i]]$terms) <- call_environment(
    environment(model$terms), model$call, list(parent.frame()), except = names(model$raw)
  )
  fit_from_set(set, i)
}

fit_from_set <- function(set, i) {
  frame <- model_frame(set, i)
  terms <- attr(frame, "terms")
  # The pool holds a logical as a factor, so new data are read as one too.
  for (j in seq_along(set$models[[i]]$variables)) {
    if (!identical(levels(frame[[j]]), c("FALSE", "TRUE"))) next
    variable <- attr(terms, "variables")[[j + 1L]]
    attr(terms, "predvars")[[j + 1L]] <- call("factor", variable, c("FALSE", "TRUE"))
    attr(terms, "dataClasses")[[j]] <- "factor" # nolint: object_name.
  }
  set$models[[i]]$terms <- terms
  if (!is.null(attr(terms, "offset")) && !is.null(set$models[[i]]$call$offset)) {
    frame[["(offset)"]] <- model_offset(set, i) - stats::model.offset(frame)
  }
  new_fit(set, i, frame)
}

# The components of an `lm`, but for `qr` and `effects`. `lmvet` holds what stands in for those,
# and what a model frame lacks.
new_fit <- function(set, i, frame) {
  model <- set$models[[i]]
  tol <- model$tol %||% 1e-7
  solution <- solve_model(set, i, tol)
  attr(frame, "terms") <- model$terms
  # R makes the strings of integer row names only when they are read.
  row_names <- model_row_names(set, i)
  contrasts <- list()
  xlevels <- `names<-`(list(), character())
  for (j in seq_along(model$variables)) {
    x <- set$pool[[model$variables[[j]]]]
    if (!is.object(x) || !is.factor(x)) next
    name <- names(model$variables)[j]
    contrasts[[name]] <- attr(x, "contrasts")
    if (!is.logical(.subset2(frame, j))) xlevels[[name]] <- levels(x)
  }
  fit <- list(
    coefficients = solution$coefficients,
    residuals = `names<-`(solution$residuals, row_names),
    fitted.values = `names<-`(solution$fitted, row_names),
    weights = model_weights(set, i),
    rank = as.integer(solution$rank),
    assign = as.integer(solution$assign),
    df.residual = as.integer(solution$n - solution$rank),
    na.action = attr(frame, "na.action"),
    offset = model_offset(set, i),
    contrasts = if (length(contrasts)) contrasts,
    xlevels = xlevels,
    call = model$call,
    terms = model$terms,
    model = frame,
    extra_parameters = model$extra_parameters,
    lmvet = c(solution[c("kept", "r", "effects", "leverages")], list(
      tol = tol,
      raw = pooled_list(set, model$raw[!names(model$raw) %in% names(model$variables)]),
      places = list(index = pooled(set, model$rows$index), total = model$rows$total)
    ))
  )
  optional <- c("weights", "na.action", "offset", "contrasts", "extra_parameters")
  fit[optional[lengths(fit[optional]) == 0L]] <- NULL
  `oldClass<-`(fit, c("lmvet_fit", "lm"))
}

store_components <- function(fit, wanted) {
  if (wanted[["x"]]) fit$x <- stats::model.matrix(fit)
  if (wanted[["y"]]) fit$y <- stats::model.response(fit$model, "numeric")
  if (wanted[["qr"]]) {
    fit$qr <- full_qr(fit)
    fit$effects <- full_effects(fit)
  }
  fit
}
