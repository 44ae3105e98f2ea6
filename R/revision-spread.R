# Proposals that change the response or the weights: for a funnel or skew, and for a curve that
# comes from the response's scale.

response_proposals <- function(base) {
  y <- base$scale$values
  # An offset is on the scale of the response, and would not survive a change of it.
  if (base$model$offset > 0L || length(unique(y)) < 3L) return(NULL)
  shifted <- function(kind, form, summary, fuss) {
    shifted_proposal(base, y, function(shift) {
      response_proposal(base, kind, call(form, plus(quote(.y), shift)), summary,
                        estimated = 1L, fuss = fuss)
    })
  }
  logs <- list(shifted("log", "log", "Take a shifted log of", 2))
  if (min(y) > 0) {
    logs <- c(list(response_proposal(base, "log", quote(log(.y)), "Take the log of")), logs)
    others <- list(
      response_proposal(base, "root", quote(sqrt(.y)), "Take the square root of", fuss = 1),
      response_proposal(base, "reciprocal", quote(1 / .y), "Take the reciprocal of", fuss = 2)
    )
  } else {
    others <- list(shifted("root", "sqrt", "Take a shifted square root of", 2))
  }
  if (!is.null(base$scale$log_slopes)) {
    others <- c(others, list(response_proposal(base, "plain", quote(.y), "Do not transform")))
  }
  c(logs, others, power_law_proposals(base, logs[[1L]]))
}

# `form` is the transformation, in terms of `.y`.
response_proposal <- function(base, kind, form, action, ...) {
  response <- replace_parts(form, list(quote(.y)), list(base$scale$variable))
  if (rlang::is_call(response, "/")) response <- call("I", response)
  formula <- base$formula
  formula[[2L]] <- response
  slopes <- symbolic_slopes(list(formula = form, env = baseenv()), base$scale$values)
  new_proposal(
    base, c("response", kind), paste0(base$label, ", ", code_text(response)),
    paste(action, deparse1(base$scale$variable)), formula, log_slopes = log(abs(slopes)), ...
  )
}

can_log <- function(predictor) {
  x <- predictor$values
  is.numeric(x) && is_reference(predictor$number) && min(x) > 0 && length(unique(x)) > 2L &&
    identical(predictor$carriers, list(predictor$expr))
}

# A product of powers is linear once the predictors are logged along with the response.
power_law_proposals <- function(base, logged, most = 6L) {
  loggable <- Filter(can_log, base$predictors)
  choices <- if (length(loggable) > 1L && length(loggable) <= most) lapply(loggable, list)
  lapply(c(if (length(loggable)) list(loggable), unname(choices)), function(chosen) {
    proposal <- logged
    for (predictor in chosen) {
      term <- call("log", predictor$expr)
      proposal$formula <- replace_predictor(proposal$formula, predictor, term)
    }
    names <- vapply(chosen, `[[`, "", "name")
    proposal$kind <- c("response", "power law")
    proposal$label <- paste0(base$label, ", log-log")
    proposal$summary <- paste(
      "Take the logs of", list_words(c(deparse1(base$scale$variable), names))
    )
    proposal$fuss <- logged$fuss + if (length(chosen) == length(loggable)) 2 else 4
    proposal
  })
}

# `guilty` is the predictor along which the spread changes, or NULL for the fitted values.
weight_proposals <- function(base, guilty) {
  suspects <- if (length(base$predictors) <= 2L) base$predictors
  if (!is.null(guilty)) suspects <- list(guilty)
  suspects <- c(unname(suspects), if (length(base$predictors) > 1L || !length(suspects)) {
    list(fitted_predictor(base))
  })
  proposals <- lapply(Filter(Negate(is.null), suspects), function(suspect) {
    if (is.factor(suspect$values)) group_weights(base, suspect) else smooth_weights(base, suspect)
  })
  unlist(proposals, recursive = FALSE)
}

# The fitted values, if a call can give one for each row of the data.
fitted_predictor <- function(base) {
  call <- base$model$call
  if (any(all.vars(call$data) %in% names(base$model$raw))) return(NULL)
  expr <- if (base$uses_all_rows) {
    call("fitted", call)
  } else if (predicts_every_row(base)) {
    call("predict", call, call$data)
  }
  if (!is.null(expr)) {
    list(name = "the fitted values", number = expr, values = base$fit$fitted, fuss = 1)
  }
}

# `predict()` fails on a level that only the dropped rows have.
predicts_every_row <- function(base) {
  !is.null(base$data) && !is.null(attempt(stats::predict(fit_from_set(base$set, 1L), base$data)))
}

# A variance that is a power, or an exponential, of the suspect.
smooth_weights <- function(base, suspect) {
  x <- suspect$values
  spread <- diff(range(x))
  if (!(spread > 1e-8 * max(abs(x)))) return(NULL)
  propose <- function(expr, values) {
    weight_proposal(base, suspect, expr, values, estimated = 1L, fuss = 2 + (suspect$fuss %||% 0))
  }
  centre <- if (abs(mean(x)) > 3 * spread) round(mean(x), -floor(log10(spread))) else 0
  exponential <- function(rate) {
    propose(call("exp", call("*", rate, plus(suspect$number, -centre))), exp(rate * (x - centre)))
  }
  power <- function(k) {
    raised <- if (abs(k) == 1) suspect$number else call("^", suspect$number, abs(k))
    propose(if (k < 0) call("/", 1, raised) else raised, x^k)
  }
  fitted_form <- function(form, limit) {
    fitted_proposal(base, function(value, digits) form(signif(value, digits)), c(-limit, limit))
  }
  c(
    if (min(x) > 0) list(fitted_form(power, max(4, min(8, 12 / log(max(x) / min(x)))))),
    list(fitted_form(exponential, 12 / spread))
  )
}

# One variance for each group, from the residuals of a few reweighted fits.
group_weights <- function(base, suspect, most_levels = 30L) {
  group <- droplevels(suspect$values)
  if (nlevels(group) > most_levels) return(NULL)
  codes <- as.integer(group)
  prior <- model_weights(base$set, 1L) %||% 1
  fit <- base$fit
  for (round in 1:3) {
    freedom <- rowsum(1 - fit$leverages, codes)[, 1L]
    variances <- unname(rowsum(prior * fit$residuals^2, codes)[, 1L] / freedom)
    if (!isTRUE(min(freedom) >= 1 && min(variances) > 1e-10 * max(variances))) return(NULL)
    by_level <- signif(min(variances) / variances, 2L)
    proposal <- weight_proposal(
      base, suspect, call("[", by_level, call("match", suspect$expr, levels(group))),
      by_level[codes], estimated = nlevels(group) - 1L, fuss = 2
    )
    fit <- solve_model(add_revision(base$set, base, proposal), 2L)
  }
  list(proposal)
}

weight_proposal <- function(base, suspect, expr, values, ...) {
  new_proposal(
    base, "weights", paste0(base$label, ", weighted"),
    paste("Weight the rows, letting the variance change with", suspect$name),
    weights = list(expr = expr, values = values), ...
  )
}
