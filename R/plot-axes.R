# What a residual panel is drawn from. Every panel has the residuals on its y axis, so panels
# differ only in their x axis: a list with `kind`, and `variable` and `by` for predictors.

# One model's values for each row, with the findings that were flagged.
residual_source <- function(set, i, patterns, standardise = FALSE) {
  fit <- solve_model(set, i)
  residuals <- if (fit$exact) numeric(length(fit$residuals)) else fit$residuals
  weights <- model_weights(set, i)
  # Weights with a geometric mean of 1 keep the response's units and the order of the likelihoods.
  if (!is.null(weights)) residuals <- residuals * exp((log(weights) - mean(log(weights))) / 2)
  if (standardise && !fit$exact) {
    residuals <- residuals / sqrt(sum(residuals^2) / (fit$n - fit$rank))
  }
  label <- names(set$models)[i]
  checks <- plotted_checks(patterns, label)
  findings <- flagged_checks(checks)
  marked <- findings$positions[findings$pattern %in% c("outliers", "influence")]
  list(
    set = set, i = i, label = label, residuals = residuals, fitted = fit$fitted,
    leverages = fit$leverages, exact = as.logical(fit$exact), weighted = !is.null(weights),
    checks = checks, findings = findings, marked = as.integer(unique(unlist(marked))),
    order = attr(patterns, "lmvet")$order[[label]]
  )
}

plotted_checks <- function(patterns, label) {
  if (is.null(patterns)) return(data.frame(flagged = logical(), checked = logical()))
  plain_table(patterns)[patterns$model == label, ]
}

# The largest effect of each kind comes first.
flagged_checks <- function(checks) {
  findings <- checks[checks$flagged, ]
  findings[order(match(findings$pattern, pattern_names), -as.numeric(findings$effect)), ]
}

new_axis <- function(kind, variable = NULL, by = NULL) {
  list(kind = kind, variable = variable, by = by)
}

# The axis on which each of a model's findings shows.
finding_axes <- function(set, i, findings) {
  if (nrow(findings) == 0L) return(list())
  predictors <- model_predictors(set, i)
  unname(Map(function(pattern, variable) {
    switch(pattern,
      serial = new_axis("order"),
      nonnormal = new_axis("normal"),
      outliers = ,
      influence = new_axis("leverage"),
      interaction = interaction_axis(variable, predictors),
      variable_axis(variable, predictors)
    )
  }, findings$pattern, findings$variable))
}

variable_axis <- function(variable, predictors) {
  if (variable %in% names(predictors)) return(new_axis("predictor", variable))
  new_axis(if (identical(variable, "row order")) "order" else "fitted")
}

# Names may hold colons themselves, so each colon is tried. The finer variable goes on the axis.
interaction_axis <- function(variable, predictors) {
  colons <- gregexpr(":", variable, fixed = TRUE)[[1L]]
  splits <- lapply(colons, function(at) substring(variable, c(1L, at + 1L), c(at - 1L, 1e6L)))
  pair <- Find(function(pair) all(pair %in% names(predictors)), splits)
  if (is.null(pair)) return(new_axis("fitted"))
  fineness <- vapply(predictors[pair], function(x) if (is.factor(x)) nlevels(x) else Inf, 0)
  pair <- pair[order(-fineness)]
  new_axis("predictor", pair[1L], by = pair[2L])
}

# Each row's place along an axis (a number or a factor), and the axis's title.
axis_values <- function(source, axis) {
  switch(axis$kind,
    fitted = list(x = source$fitted, title = "Fitted value"),
    leverage = list(x = source$leverages, title = "Leverage"),
    normal = list(x = normal_quantiles(source$residuals), title = "Normal quantile"),
    order = list(x = row_places(source), title = order_title(source)),
    predictor = list(
      x = model_predictors(source$set, source$i)[[axis$variable]], title = axis$variable
    )
  )
}

normal_quantiles <- function(values) {
  replace(values, order(values), stats::qnorm(stats::ppoints(length(values))))
}

order_title <- function(source) {
  if (is.null(source$order)) "Row order" else "Position when sorted"
}

row_places <- function(source) {
  places <- seq_along(source$residuals)
  if (is.null(source$order)) places else replace(places, source$order, places)
}
