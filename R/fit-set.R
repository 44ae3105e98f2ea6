# Stored fits become a model set. A fit is judged on the model frame that it stores.

# `fits` is a list named by label. Whether they are comparable is for `guard_comparable()`.
fit_set <- function(fits, data = NULL) {
  sets <- Map(stored_fit_set, fits, names(fits), MoreArgs = list(data = data), USE.NAMES = FALSE)
  combine_sets(sets)
}

# The set behind one fit, the end of a stepwise path, or the rows that a comparison still has.
as_model_set <- function(x, data = NULL, label = "model") {
  if (inherits(x, "lmvet_stepwise")) {
    refuse_partitioned(x, "Taking the model at the end of a stepwise path")
    set <- new_model_set(x$set$pool, stats::setNames(x$set$models, label))
    return(if (is.null(data)) set else complete_raw_data(set, data))
  }
  if (!inherits(x, "lmvet_comparison")) return(stored_fit_set(x, label, data))
  set <- comparison_state(x)$set
  labels <- unique(x[["model"]])
  if (length(labels) == 0L || !all(labels %in% names(set$models))) {
    abort_bad_input(c(
      "The {.field model} column of this comparison no longer names its models.",
      i = "Use the table as {.fn compare_models} returned it, or some of its rows."
    ))
  }
  set <- realign_to_first(select_models(set, labels))
  if (is.null(data)) set else complete_raw_data(set, data)
}

stored_fit_set <- function(fit, label, data) {
  check_least_squares(fit, label)
  fit <- unclass(fit)
  frame <- if (has_whole_frame(fit)) fit[["model"]] else rebuild_frame(fit, label, data)
  own <- fit[["lmvet"]]
  places <- own$places %||% stored_places(fit, frame)
  set <- frame_set(frame, fit[["contrasts"]], fit[["call"]], places, label)
  set$models[[1L]]$tol <- own$tol %||% fit[["qr"]]$tol
  set$models[[1L]]$extra_parameters <- fit[["extra_parameters"]]
  set <- add_raw_data(with_sized_predvars(set, 1L), 1L, own$raw)
  set <- complete_raw_data(drop_zero_weights(set), data, environment(fit[["terms"]]))
  model <- set$models[[1L]]
  environment(set$models[[1L]]$terms) <- terms_environment(model$terms, names(model$raw))
  set
}

# People cut fits down before they save them.
has_whole_frame <- function(fit) {
  frame <- fit[["model"]]
  rows <- length(fit[["residuals"]])
  !is.null(attr(frame, "terms")) && (rows == 0L || rows == .row_names_info(frame, 2L))
}

check_least_squares <- function(fit, label) {
  kind <- paste(oldClass(fit), collapse = " ")
  if (is.list(fit) && kind %in% c("lm", "aov lm", "lmvet_fit lm")) return(invisible())
  advice <- "lmvet takes {.fn lm}, {.fn aov}, {.fn fit_ols} and Gaussian {.fn glm} fits."
  if (!is_model_object(fit)) {
    problem <- "{.val {label}} must be a fitted model, not {.obj_type_friendly {fit}}."
    abort_bad_input(c(problem, i = advice))
  }
  problem <- if (kind == "glm lm") {
    if (fit$family$family == "gaussian" && fit$family$link == "identity") return(invisible())
    "{.val {label}} is a {.fn glm} of the {fit$family$family} family with the {fit$family$link}
     link, not a least-squares fit."
  } else if (inherits(fit, "mlm")) {
    advice <- "Fit and compare one response at a time."
    "{.val {label}} has several responses."
  } else {
    "{.val {label}} has class {.cls {class(fit)}}, which is not known to be plain least squares."
  }
  abort_unsupported(c(problem, i = advice))
}

is_model_object <- function(x) {
  not_models <- c("data.frame", "summary.lm", "condition", "lmvet_partitions")
  isS4(x) || (is.object(x) && is.list(x) && !inherits(x, not_models))
}

# Where the frame's rows stood in the data, which a fit with `subset` does not record.
stored_places <- function(fit, frame) {
  if (!is.null(fit[["call"]]$subset)) return(list(index = NULL, total = NA_integer_))
  omitted <- fit[["na.action"]]
  total <- .row_names_info(frame, 2L) + length(omitted)
  list(index = if (length(omitted)) seq_len(total)[-omitted] else seq_len(total), total = total)
}

# The set of one model, from its model frame. `places` is list(index, total).
frame_set <- function(frame, contrasts, call, places, label) {
  terms <- attr(frame, "terms")
  variables <- .subset(frame, seq_len(length(attr(terms, "variables")) - 1L))
  for (j in seq_along(variables)) {
    name <- names(variables)[j]
    variables[[j]] <- stored_variable(variables[[j]], name, contrasts[[name]])
  }
  if (is.factor(variables[[1L]])) {
    abort_bad_input("The response of {.val {label}}, {.field {names(frame)[1L]}}, is not numeric.")
  }
  if (!is.null(dim(variables[[1L]]))) variables[[1L]] <- as.vector(variables[[1L]])
  single_set(variables, frame, call, places, label)
}

# The same, once the frame's `variables` are as a pool holds them.
single_set <- function(variables, frame, call, places, label) {
  terms <- attr(frame, "terms")
  positions <- seq_along(variables)
  names(positions) <- names(variables)
  offset <- NULL
  for (x in .subset(frame, c(attr(terms, "offset"), match("(offset)", names(frame), 0L)))) {
    offset <- if (is.null(offset)) as.double(x) else offset + as.double(x)
  }
  others <- list(
    as.double(.subset2(frame, "(weights)")), offset, attr(frame, "row.names"), places$index
  )
  present <- lengths(others) > 0L
  at <- (length(variables) + cumsum(present)) * present
  models <- list(list(
    terms = terms,
    variables = positions,
    weights = at[1L],
    offset = at[2L],
    raw = positions[vapply(as.vector(attr(terms, "variables"), "list")[-1L], is.symbol, NA)],
    rows = list(names = at[3L], index = at[4L], total = places$total),
    alignment = NULL,
    call = portable_call(call)
  ))
  names(models) <- label
  new_model_set(c(variables, others[present], use.names = FALSE), models)
}

# `update()` and `do.call()` leave formula objects in a call, environment and all.
portable_call <- function(call) {
  if (is.object(call$formula) && is.call(call$formula)) attributes(call$formula) <- NULL
  if (is.function(call[[1L]])) call[[1L]] <- call_head(call[[1L]])
  call
}

call_head <- function(fitter) {
  known <- list(lm = stats::lm, aov = stats::aov, glm = stats::glm)
  as.symbol(Find(function(name) identical(known[[name]], fitter), names(known)) %||% "fit_ols")
}

# A column of a model frame as the pool holds it. `contrast` is its coding, if it has one.
stored_variable <- function(x, name, contrast) {
  if (is.null(attributes(x)) && is.numeric(x)) return(x)
  if (inherits(x, "integer64")) {
    abort_bad_input(c(
      "{.field {name}} is an {.cls integer64} column, which {.fn lm} misreads.",
      i = "Convert it with {.fn as.numeric} and refit, or use {.fn fit_ols}."
    ))
  }
  if (is.null(contrast)) return(stored_numbers(x))
  if (is.logical(x)) x <- factor(x, c(FALSE, TRUE))
  `attr<-`(as.factor(x), "contrasts", contrast)
}

# Text that was given no coding is in no term, unless `lm()` read it as a numeric response.
stored_numbers <- function(x) {
  if (is.factor(x) || (is.matrix(x) && is.numeric(x))) return(x)
  numbers <- suppressWarnings(as.double(unclass(x)))
  if (anyNA(numbers)) factor(x) else numbers
}

drop_zero_weights <- function(set) {
  weights <- model_weights(set, 1L)
  if (is.null(weights) || min(weights) > 0) return(set)
  if (max(weights) == 0) {
    abort_bad_input("Every row of {.val {names(set$models)}} has weight zero.")
  }
  set$pool <- lapply(set$pool, take_rows, which(weights > 0))
  set
}

# The frame of a fit made with `model = FALSE`, if today's data still give that fit.
rebuild_frame <- function(fit, label, data) {
  env <- environment(fit[["terms"]])
  for (source in data_sources(fit[["call"]], data, env)) {
    frame <- attempt({
      arguments <- c("subset", "weights", "offset", "na.action")
      call <- fit[["call"]][c(1L, match(arguments, names(fit[["call"]]), 0L))]
      call[[1L]] <- quote(stats::model.frame)
      call$formula <- fit[["terms"]]
      call$data <- source()
      call$drop.unused.levels <- TRUE
      frame <- eval(call, env)
      if (gives_same_fit(frame, fit)) frame
    })
    if (!is.null(frame)) return(frame)
  }
  abort_bad_input(c(
    "{.val {label}} stores no model frame, and the data it was fitted to have changed or gone.",
    i = "Pass the original data as {.arg data}, or refit it without {.code model = FALSE}."
  ))
}

gives_same_fit <- function(frame, fit) {
  response <- as.double(stats::model.response(frame))
  rounding <- 1e-14 * max(abs(response), abs(fit$fitted.values))
  agree <- function(a, b, slack) length(a) == length(b) && all(abs(a - b) <= slack)
  weights <- stats::model.weights(frame) %||% rep(1, length(response))
  design <- stats::model.matrix(fit$terms, frame, fit[["contrasts"]])
  refit <- stats::lm.wfit(
    design, response, weights, stats::model.offset(frame), tol = fit[["qr"]]$tol %||% 1e-7
  )
  all(
    weights == fit[["prior.weights"]] %||% fit[["weights"]] %||% 1,
    agree(response, fit$fitted.values + fit$residuals, rounding),
    agree(refit$fitted.values, fit$fitted.values, 1e-9 * diff(range(response)) + 100 * rounding),
    isTRUE(all.equal(refit$coefficients, fit$coefficients, tolerance = 1e-6))
  )
}
