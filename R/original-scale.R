# Puts models of f(y) on the scale of y. The density of y is that of f(y) times |f'(y)|, so the
# log-likelihood gains the sum of log |f'(y)|.

rescore_original <- function(set, scores) {
  scales <- response_scales(set)
  transformed <- !vapply(scales, function(scale) is.null(scale$log_slopes), NA)
  if (!any(transformed)) return(scores)
  log_jacobians <- vapply(scales, function(scale) sum(scale$log_slopes), 0, USE.NAMES = FALSE)
  for (score in c("AIC", "AICc", "BIC")) scores[[score]] <- scores[[score]] - 2 * log_jacobians
  scale_bound <- c("rss", "Q", "r_squared", "adj_r_squared", "loo_weighted", "loo_unweighted")
  scores[scale_bound] <- list(rep(NA_real_, length(scales)))
  structure(scores, note = paste0(
    "With scale = \"original\", AIC, AICc and BIC are those of ", code_text(scales[[1L]]$variable),
    " itself, through the Jacobian of ",
    list_words(unique(vapply(scales[transformed], `[[`, "", "response"))),
    ". Columns that depend on the response's scale are NA."
  ))
}

# Each model's `response_scale()`, once it is certain that all transform the same values.
response_scales <- function(set) {
  keys <- vapply(seq_along(set$models), function(i) {
    paste(set$models[[i]]$variables[[1L]], code_text(variable_expressions(set, i)[[1L]]))
  }, "")
  distinct <- which(!duplicated(keys))
  scales <- lapply(distinct, response_scale, set = set, root = compound_root(set, distinct))
  values <- Map(function(scale, i) in_common_order(scale$values, set, i), scales, distinct)
  other <- Position(function(y) !nearly_equal(y, values[[1L]]), values)
  if (!is.na(other)) {
    abort_incomparable(c(
      "Models {.val {names(set$models)[distinct[c(1L, other)]]}} have no original scale in common.",
      x = "{.code {scales[[1L]]$response}} and {.code {scales[[other]]$response}} are not
           functions of the same values.",
      i = "Write each transformation in its formula, as in {.code log(y) ~ x}, on the same data."
    ))
  }
  scales[match(keys, keys[distinct])]
}

# A response made of several columns, such as a ratio, is itself the original scale when each of
# the others is a function of it. NULL when there is none.
compound_root <- function(set, models) {
  responses <- lapply(models, function(i) variable_expressions(set, i)[[1L]])
  is_root <- function(response, i) {
    is_within <- function(other) !identical(replace_parts(other, list(response), list(0)), other)
    sum(column_names(response) %in% names(set$models[[i]]$raw)) > 1L &&
      all(vapply(responses, is_within, NA))
  }
  if (length(set$models) > 1L) responses[which(mapply(is_root, responses, models))[1L]][[1L]]
}

# The `variable` behind a model's `response`, its `values`, and each row's part of the log
# Jacobian, `log_slopes`, which is NULL for an untransformed response.
response_scale <- function(set, i, root = NULL) {
  written <- variable_expressions(set, i)[[1L]]
  response <- code_text(written)
  stored <- as.double(model_response(set, i))
  if (is_reference(unwrapped(written)) || identical(written, root)) {
    return(list(response = response, variable = unwrapped(written), values = stored))
  }
  refuse <- function(reason, advice = "Compare only models whose responses are the same.") {
    abort_incomparable(c(
      "Can't put {.code {response}}, in model {.val {names(set$models)[i]}}, on an original scale.",
      x = "{reason}", i = "{advice}"
    ))
  }
  env <- environment(set$models[[i]]$terms)
  source <- transformed_variable(set, i, c(root) %||% references_in(written), env, refuse)
  transformation <- as_transformation(variable_expressions(set, i, fixed = TRUE)[[1L]], source, env)
  slopes <- verified_slopes(transformation, source$values, stored, refuse)
  c(source, list(response = response, log_slopes = log(abs(slopes))))
}

transformed_variable <- function(set, i, references, env, refuse) {
  values <- lapply(references, stored_values, set = set, i = i)
  is_constant <- function(reference, value) {
    is.null(value) && isTRUE(tryCatch(length(eval(reference, env)) == 1L, error = function(e) NA))
  }
  varying <- which(!as.logical(Map(is_constant, references, values)))
  if (length(varying) != 1L) refuse("It is not a function of exactly one variable.")
  variable <- references[[varying]]
  y <- values[[varying]] %||%
    tryCatch(recover_variable(set, i, variable), lmvet_error = function(e) NULL)
  if (!is.numeric(y)) {
    refuse(paste("The numeric values of", code_text(variable), "are not available."),
           "Pass the data that the model was fitted to as `data`.")
  }
  list(variable = variable, values = as.double(y))
}

# What the set holds for `reference`, on the rows of model `i`; else NULL.
stored_values <- function(set, i, reference) {
  own <- model_raw_data(set, i)[[deparse1(reference)]]
  if (!is.null(own)) return(own)
  is_its_response <- function(j) identical(variable_expressions(set, j)[[1L]], reference)
  donor <- Find(is_its_response, seq_along(set$models))
  if (is.null(donor)) return(NULL)
  values <- in_common_order(model_response(set, donor), set, donor)
  alignment <- set$models[[i]]$alignment
  if (is.null(alignment)) values else replace(values, alignment, values)
}

in_common_order <- function(values, set, i) {
  alignment <- set$models[[i]]$alignment
  if (is.null(alignment)) values else values[alignment]
}

nearly_equal <- function(x, y) {
  identical(x, y) ||
    (length(x) == length(y) && isTRUE(all(abs(x - y) <= 1e-12 * (abs(y) + mean(abs(y))))))
}
