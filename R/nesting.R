# Which models lie within which, and the F tests between them.

# The set with every model's rows in the order of the first model compared.
in_first_row_order <- function(set) {
  aligned <- vapply(set$models, function(model) !is.null(model$alignment), NA)
  if (!any(aligned)) return(set)
  combine_sets(lapply(seq_along(set$models), function(i) {
    one <- select_models(set, i)
    model <- one$models[[1L]]
    if (!aligned[i]) return(one)
    used <- unique(c(
      model$variables, model$raw, model$weights, model$offset, model$rows$names, model$rows$index
    ))
    one$pool[used] <- lapply(one$pool[used], take_rows, model$alignment)
    one$models[[1L]]$alignment <- NULL
    one
  }))
}

# Element (i, j) says whether model i is a special case of model j. That takes the same response
# and weights, and a column space within the other's.
nesting_matrix <- function(set) {
  set <- in_first_row_order(set)
  models <- seq_along(set$models)
  agree <- function(a, b) {
    identical(a, b) || isTRUE(all.equal(as.double(a), as.double(b), tolerance = tie_tolerance))
  }
  first_alike <- vapply(models, function(i) {
    Position(function(j) {
      agree(model_response(set, i), model_response(set, j)) &&
        agree(model_weights(set, i), model_weights(set, j))
    }, models)
  }, 0L)
  within <- matrix(FALSE, length(models), length(models))
  for (group in split(models, first_alike)) {
    for (i in group) set$models[[i]]$weights <- set$models[[group[1L]]]$weights
    within[group, group] <- cpp_nesting(engine_input(select_models(set, group)), thread_count())
  }
  within
}

# One test for each model and each next larger model that contains it, as `anova(small, large)`
# gives. `table` has a row per row of `within`. An exact fit leaves no error variance to test with.
nested_tests <- function(table, within) {
  usable <- !is.na(table$delta_AIC)
  smaller <- within & outer(table$p, table$p, "<") & outer(usable, usable, "&")
  pairs <- which(smaller & smaller %*% smaller == 0, arr.ind = TRUE)
  small <- table[pairs[, 1L], ]
  large <- table[pairs[, 2L], ]
  df <- large$p - small$p
  df_residual <- large$n - large$p
  statistic <- pmax(0, small$rss / large$rss - 1) * df_residual / df
  data.frame(
    smaller = small$model, larger = large$model, df = df, df_residual = df_residual,
    sum_of_squares = pmax(0, small$rss - large$rss), statistic = statistic,
    p_value = stats::pf(statistic, df, df_residual, lower.tail = FALSE)
  )
}

# The labels of each group of models that are one model written in several ways.
equivalent_models <- function(table, within) {
  groups <- split(table$model, max.col(within & t(within), "first"))
  unname(groups[lengths(groups) > 1L])
}
