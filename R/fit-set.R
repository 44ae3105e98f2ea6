# Stored fits become a model set. A fit is judged on the model frame that it stores.

# `fits` is a list named by label. Whether they are comparable is for `guard_comparable()`.
fit_set <- function(fits, data = NULL) {
  sets <- Map(stored_fit_set, fits, names(fits), MoreArgs = list(data = data), USE.NAMES = FALSE)
  if (length(sets) == 1L) sets[[1L]] else combine_sets(sets)
}

# The set behind one fit, or behind the rows that a comparison still has.
as_model_set <- function(x, data = NULL, label = "model") {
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
  frame <- fit[["model"]] %||% rebuild_frame(fit, label, data)
  own <- fit[["lmvet"]]
  places <- own$places %||% stored_places(fit, frame)
  set <- frame_set(frame, fit[["contrasts"]], fit[["call"]], places, label)
  set$models[[1L]]$tol <- own$tol %||% fit[["qr"]]$tol
  set$models[[1L]]$extra_parameters <- fit[["extra_parameters"]]
  set <- add_raw_data(set, 1L, own$raw)
  complete_raw_data(drop_zero_weights(set), data, environment(fit[["terms"]]))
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
  expressions <- as.list(attr(terms, "variables"))[-1L]
  positions <- seq_along(expressions)
  names(positions) <- names(frame)[positions]
  raw <- positions[vapply(expressions, is.symbol, NA)]
  environment(terms) <- terms_environment(terms, except = names(raw))

  pool <- vector("list", length(positions))
  for (j in positions) {
    name <- names(positions)[j]
    pool[[j]] <- stored_variable(.subset2(frame, j), name, contrasts[[name]])
  }
  if (is.factor(pool[[1L]])) {
    abort_bad_input("The response of {.val {label}}, {.field {names(frame)[1L]}}, is not numeric.")
  }
  if (!is.null(dim(pool[[1L]]))) pool[[1L]] <- as.vector(pool[[1L]])
  add <- function(values) {
    if (is.null(values)) return(0L)
    pool[[length(pool) + 1L]] <<- values
    length(pool)
  }
  weights <- .subset2(frame, "(weights)")
  offset <- stats::model.offset(frame)
  model <- list(
    terms = terms,
    variables = positions,
    weights = add(if (!is.null(weights)) as.double(weights)),
    offset = add(if (!is.null(offset)) as.double(offset)),
    raw = raw,
    rows = list(
      names = add(attr(frame, "row.names")), index = add(places$index), total = places$total
    ),
    alignment = NULL,
    call = portable_call(call)
  )
  new_model_set(pool, `names<-`(list(model), label))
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

terms_environment <- function(terms, except) {
  env <- environment(terms) %||% globalenv()
  if (identical(env, globalenv())) return(env)
  used <- all.names(attr(terms, "variables"))
  portable_environment(env, used[!used %in% except])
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
  size <- max(abs(response), abs(fit$fitted.values))
  agree <- function(a, b, slack) length(a) == length(b) && all(abs(a - b) <= slack * size)
  weights <- stats::model.weights(frame) %||% rep(1, length(response))
  design <- stats::model.matrix(fit$terms, frame, fit[["contrasts"]])
  refit <- stats::lm.wfit(
    design, response, weights, stats::model.offset(frame), tol = fit[["qr"]]$tol %||% 1e-7
  )
  all(
    weights == fit[["prior.weights"]] %||% fit[["weights"]] %||% 1,
    agree(response, fit$fitted.values + fit$residuals, 1e-14),
    agree(refit$fitted.values, fit$fitted.values, 1e-9),
    isTRUE(all.equal(refit$coefficients, fit$coefficients, tolerance = 1e-6))
  )
}
