# The smallest candidate that no other beats both clearly and materially.

# Returns the `position` of the sweet spot, if any, and the label of one that it took over from.
find_sweet_spot <- function(table, set, eligible, patterns, bic_gap, loo_gain) {
  field <- which(eligible)
  unbeaten <- field[
    cpp_unbeaten(table$df[field], table$BIC[field], table$loo_rmse[field], bic_gap, loo_gain)
  ]
  if (!length(unbeaten)) return(list())
  first <- unbeaten[1L]
  heir <- Find(function(i) cures_mean(set, patterns, first, i), unbeaten[-1L])
  list(position = heir %||% first, yielded_from = if (!is.null(heir)) table$model[first])
}

# Whether model `other` has the variables in which the mean of `flagged` is wrong, without the flag.
cures_mean <- function(set, patterns, flagged, other) {
  labels <- names(set$models)
  of_mean <- patterns$flagged & patterns$pattern %in% c("curvature", "interaction")
  own <- which(of_mean & patterns$model == labels[flagged])
  if (!length(own)) return(FALSE)
  variables <- unlist(patterns$variables[own])
  # A curve in the fitted values concerns every predictor.
  if (any(lengths(patterns$variables[own]) == 0L)) {
    model <- set$models[[flagged]]
    variables <- all.vars(attr(model$terms, "variables")[c(TRUE, in_terms(model))])
  }
  remaining <- patterns$pattern[which(of_mean & patterns$model == labels[other])]
  all(variables %in% predictor_names(set$models[[other]])) &&
    !any(patterns$pattern[own] %in% remaining)
}
