# The right answers for an awkward input, from `lm.wfit()`.

# On the rows complete in all of `formulas`, less any named in `without`. Columns are first brought
# near 1, since stats overflows on the rest. A value is NA where rounding error decides it.
awkward_reference <- function(formula, input, formulas = list(formula), without = NULL) {
  # poly() sees every row that has an x, as in lm().
  uses_x <- "x" %in% unlist(lapply(formulas, all.vars))
  data <- input$data[!(uses_x & is.na(input$data$x)), ]
  frames <- lapply(c(formula, formulas), stats::model.frame, data, na.action = NULL)
  weights <- if (is.null(input$weights)) rep(1, nrow(data)) else data$w
  used <- Reduce(`&`, lapply(frames, stats::complete.cases)) & weights > 0
  used[row.names(data) %in% without] <- FALSE
  frame <- frames[[1L]]
  unit <- function(values) max(abs(values), 1e-305)
  x <- stats::model.matrix(attr(frame, "terms"), frame)[used, , drop = FALSE]
  y <- (frame$y - (stats::model.offset(frame) %||% 0))[used]
  weights <- weights[used] / unit(weights[used])
  fit <- stats::lm.wfit(sweep(x, 2L, apply(x, 2L, unit), "/"), y / unit(y), weights)
  rss <- sum(weights * fit$residuals^2)
  n <- sum(used)
  deviance <- n * (log(2 * pi * rss / n) + 1 + 2 * log(unit(y))) - sum(log(weights))
  if (rss <= 1e-14) deviance <- NA
  hat <- if (fit$rank > 0L) stats::hat(fit$qr) else numeric(n)
  press <- sum(weights * (fit$residuals / (1 - hat))^2)
  has_loo <- !is.na(deviance) && max(hat) < 1 - 1e-6
  list(
    n = n, p = fit$rank, AIC = deviance + 2 * (fit$rank + 1),
    BIC = deviance + log(n) * (fit$rank + 1),
    log_loo = if (has_loo) log(press / sum(weights)) / 2 + log(unit(y)) else NA,
    hat = hat, residuals = fit$residuals, unit = unit(y)
  )
}

# Beside one huge value, the columns of poly() are mostly rounding error, and differ with the route
# taken. partitions() takes that of `predict()`, so the reference does too. Any `coefs` give the
# same span.
with_partition_poly <- function(formula, model) {
  is_poly <- function(variable) rlang::is_call(variable, "poly")
  coefs <- Find(is_poly, as.list(attr(model$terms, "predvars")))$coefs
  fixed <- function(x, degree) stats::poly(x, degree, coefs = eval(coefs))
  environment(formula) <- list2env(list(poly = fixed), parent = globalenv())
  formula
}

# `...` are our values, named as in `reference`.
awkward_agree <- function(reference, ...) {
  ours <- list(...)
  for (name in names(ours)) {
    right <- reference[[name]]
    if (anyNA(right)) next
    gaps <- if (length(ours[[name]]) == length(right)) abs(ours[[name]] - right) else Inf
    if (!isTRUE(max(gaps) < 1e-4)) {
      stop("wrong answer: ", name, " is ", ours[[name]][1L], " for ", right[1L])
    }
  }
}

awkward_check_table <- function(cmp, input, formulas, all_formulas = formulas) {
  for (i in seq_len(nrow(cmp))) {
    awkward_agree(
      awkward_reference(formulas[[i]], input, all_formulas),
      n = cmp$n[i], p = cmp$p[i], AIC = cmp$AIC[i], BIC = cmp$BIC[i],
      log_loo = log(cmp$loo_rmse[i])
    )
  }
  cmp
}

awkward_check_fit <- function(fit, reference) {
  residuals <- fit$residuals[(fit$weights %||% 1) > 0]
  awkward_agree(
    reference, n = stats::nobs(fit), p = sum(!is.na(stats::coef(fit))), AIC = stats::AIC(fit),
    hat = stats::hatvalues(fit), residuals = residuals / reference$unit
  )
  fit
}

# The search's first model must be the best of all subsets of the terms of `whole`.
awkward_check_search <- function(cmp, input, whole) {
  force(cmp)
  subsets <- list("1")
  for (term in labels(stats::terms(whole))) subsets <- c(subsets, lapply(subsets, c, term))
  scores <- vapply(subsets, function(terms) {
    as.double(awkward_reference(stats::reformulate(terms, "y"), input, list(whole))$AIC)
  }, 0)
  awkward_agree(list(lowest_AIC = min(scores)), lowest_AIC = cmp$AIC[1L])
  awkward_check_table(cmp, input, lapply(cmp$formula, stats::as.formula), list(whole))
}

# Refits without the first row, and without the one that does most for the winner's lead.
awkward_check_deletion <- function(result, input) {
  for (k in unique(c(1L, which.min(result$lead)))) {
    for (i in seq_along(input$formulas)) {
      reference <- awkward_reference(input$formulas[[i]], input, input$formulas, result$row[k])
      awkward_agree(reference, AIC = result$AIC[k, i])
    }
  }
  result
}
