#' Tidy a fit
#'
#' Methods for the generics of broom, with the columns that broom gives for an `lm`. All return
#' plain data frames.
#'
#' @param x A fit from [fit_ols()] or [get_model()].
#' @param conf.int `TRUE` or `FALSE`: whether to add `conf.low` and `conf.high`.
#' @param conf.level A number from 0 to 1: the level of the intervals.
#' @param data A data frame with the rows that the model was fitted to, to which the results are
#'   added. Rows that the fit left out are dropped, or get `NA` under [na.exclude()]. By default,
#'   the model frame.
#' @param newdata A data frame to predict for instead, or `NULL`.
#' @param se_fit `TRUE` or `FALSE`: whether to add `.se.fit`.
#' @param interval `"none"`, `"confidence"` or `"prediction"`: which `.lower` and `.upper` to add.
#' @param ... Ignored.
#' @return
#' * `tidy()`: a row for each coefficient, with `term`, `estimate`, `std.error`, `statistic` and
#'   `p.value`; `NA` where the coefficient is aliased.
#' * `glance()`: one row, with `r.squared`, `adj.r.squared`, `sigma`, the overall F test
#'   (`statistic`, `p.value`, `df`), `logLik`, `AIC`, `BIC`, `deviance`, `df.residual` and `nobs`.
#' * `augment()`: the data, with `.rownames` if it has row names, and `.fitted`, `.resid`, `.hat`,
#'   `.sigma`, `.cooksd` and `.std.resid`. With `newdata`, only `.fitted`, and `.resid` when the
#'   response is there.
#' @examples
#' fit <- fit_ols(mpg ~ wt + hp, mtcars)
#' tidy(fit, conf.int = TRUE)
#' glance(fit)
#' augment(fit, newdata = data.frame(wt = 3, hp = 120), interval = "prediction")
#' @export
tidy.lmvet_fit <- function(x, conf.int = FALSE, conf.level = 0.95, ...) { # nolint: object_name.
  estimates <- stats::coef(x)
  tests <- matrix(NA_real_, length(estimates), 3L)
  tests[!is.na(estimates), ] <- stats::coef(summary(x))[, 2:4]
  result <- data.frame(
    term = as.character(names(estimates)), estimate = unname(estimates), std.error = tests[, 1L],
    statistic = tests[, 2L], p.value = tests[, 3L]
  )
  if (check_flag(conf.int)) {
    check_number(conf.level, 0, 1)
    limits <- matrix(NaN, length(estimates), 2L)
    if (stats::df.residual(x) > 0L) limits[] <- stats::confint(x, level = conf.level)
    result[c("conf.low", "conf.high")] <- list(limits[, 1L], limits[, 2L])
  }
  result
}

#' @rdname tidy.lmvet_fit
#' @export
glance.lmvet_fit <- function(x, ...) {
  fit <- summary(x)
  test <- unname(fit$fstatistic %||% rep(NA_real_, 3L))
  data.frame(
    r.squared = fit$r.squared, adj.r.squared = fit$adj.r.squared, sigma = fit$sigma,
    statistic = test[1L], p.value = stats::pf(test[1L], test[2L], test[3L], lower.tail = FALSE),
    df = test[2L], logLik = as.numeric(stats::logLik(x)), AIC = stats::AIC(x), BIC = stats::BIC(x),
    deviance = stats::deviance(x), df.residual = stats::df.residual(x), nobs = stats::nobs(x)
  )
}

#' @rdname tidy.lmvet_fit
#' @export
augment.lmvet_fit <- function(x, data = NULL, newdata = NULL, se_fit = FALSE, interval = "none",
                              conf.level = 0.95, ...) { # nolint: object_name_linter.
  rows <- newdata %||% data %||% stats::model.frame(x)
  if (!is.data.frame(rows)) {
    abort_argument(rows, if (is.null(newdata)) "data" else "newdata", "a data frame")
  }
  added <- prediction_columns(
    x, newdata, check_flag(se_fit), check_choice(interval, c("none", "confidence", "prediction")),
    check_number(conf.level, 0, 1)
  )
  if (is.null(newdata)) {
    added <- c(added, influence_columns(x))
    rows <- rows_behind_fit(x, rows, names(stats::residuals(x)))
    added <- lapply(added, `[`, row.names(rows))
  } else {
    added$.resid <- new_residuals(x, newdata, added$.fitted)
  }
  named <- if (is.character(attr(rows, "row.names"))) list(.rownames = row.names(rows))
  kept <- as.list(rows)[!names(rows) %in% c(names(named), names(added))]
  bind_columns(c(named, kept, lapply(added, unname)), nrow(rows))
}

prediction_columns <- function(x, newdata, se_fit, interval, level) {
  predicted <- stats::predict(x, newdata, se.fit = se_fit, interval = interval, level = level)
  fit <- as.matrix(if (se_fit) predicted$fit else predicted)
  column <- function(values) stats::setNames(values, rownames(fit))
  c(
    list(.fitted = column(fit[, 1L])),
    if (interval != "none") list(.lower = column(fit[, 2L]), .upper = column(fit[, 3L])),
    if (se_fit) list(.se.fit = column(predicted$se.fit))
  )
}

influence_columns <- function(x) {
  # Rows are matched by name later. stats pads them wrongly when some also have weight zero.
  x$na.action <- NULL
  standardized <- stats::rstandard(x)
  df <- stats::df.residual(x)
  # A row of leverage 1 takes a coefficient with it, and leaves sigma as it was.
  shrinkage <- ifelse(is.nan(standardized), 1, pmax(df - standardized^2, 0) / (df - 1))
  list(
    .resid = stats::residuals(x), .hat = stats::hatvalues(x),
    .sigma = stats::sigma(x) * sqrt(shrinkage), .cooksd = stats::cooks.distance(x),
    .std.resid = standardized
  )
}

# Rows are matched by name, and the response shows whether the match is true.
rows_behind_fit <- function(x, data, fitted_names) {
  rows <- as.data.frame(data)[row.names(data) %in% fitted_names, , drop = FALSE]
  frame <- stats::model.frame(x)
  response <- response_in(x, rows)[match(row.names(frame), row.names(rows))]
  if (!all(row.names(frame) %in% row.names(rows)) ||
        !(is.null(response) || isTRUE(all.equal(response, as.double(frame[[1L]]))))) {
    abort_bad_input(c(
      "{.arg data} does not hold the rows that the model was fitted to.",
      i = "To predict for other rows, pass them as {.arg newdata}."
    ))
  }
  rows
}

new_residuals <- function(x, newdata, fitted) {
  response <- response_in(x, newdata)
  if (!is.null(response)) response - fitted
}

response_in <- function(x, data) {
  terms <- stats::terms(x)
  response <- attr(terms, "predvars")[[2L]] %||% terms[[2L]]
  if (!all(all.vars(response) %in% names(data))) return(NULL)
  with_bad_input(as.double(eval(response, data, environment(terms))),
                 "The response could not be computed from these data.")
}
