# A response's transformation as a function of one value, and its verified derivative.

# `source` holds the `variable` and its `values`. The result's `formula` is in terms of `.y`, and
# its `apply()` gives NA wherever the transformation fails.
as_transformation <- function(response, source, env) {
  evaluate <- function(expr, y = source$values) attempt(eval(expr, list(.y = y), env))
  formula <- freeze_summaries(replace_parts(response, c(source$variable), c(quote(.y))), evaluate)
  list(formula = formula, env = env, apply = function(y) {
    value <- evaluate(formula, y)
    if (is.numeric(value) && length(value) == length(y)) as.double(value) else y + NA
  })
}

# Summaries of the data, as in y / sd(y) or scale(y), become constants.
freeze_summaries <- function(expr, evaluate) {
  expr <- unwrapped(expr)
  value <- evaluate(expr)
  if (is.numeric(value) && length(value) == 1L) return(as.vector(value))
  if (!is.call(expr) || !(".y" %in% all.vars(expr))) return(expr)
  parts <- as.list(expr)
  given <- which(!vapply(parts, rlang::is_missing, NA))[-1L]
  parts[given] <- lapply(parts[given], freeze_summaries, evaluate)
  stats::makepredictcall(value, as.call(parts))
}

# The derivative at each `y`. Unless the transformation is smooth, one-to-one and gives `stored`,
# it calls `refuse()` with the reason.
verified_slopes <- function(transformation, y, stored, refuse) {
  if (!nearly_equal(transformation$apply(y), stored)) {
    refuse("Applying it to the data does not give the response that the model was fitted to.")
  }
  sorted <- order(y)
  lower <- sorted[seq_len(length(y) %/% 2L)]
  if (!nearly_equal(transformation$apply(y[lower]), stored[lower])) {
    refuse("Its value for one row depends on the other rows.")
  }
  steps <- diff(stored[sorted])
  if (any(steps > 0) && any(steps < 0)) refuse("It is not one-to-one over the range of the data.")
  slopes <- symbolic_slopes(transformation, y) %||% numeric_slopes(transformation$apply, y)
  singular <- which(!is.finite(slopes) | slopes == 0)
  if (length(singular)) {
    refuse(
      paste0("It has no finite, non-zero slope at the value ", format(y[singular[1L]]),
             ", so the likelihood there is undefined."),
      "Use a smooth transformation, shifted if need be, as in sqrt(y + 0.5)."
    )
  }
  if (any(slopes > 0) && any(slopes < 0)) refuse("It is not one-to-one over the range of the data.")
  slopes
}

# NULL unless the formula uses only functions that `D()` knows, with their usual meanings.
symbolic_slopes <- function(transformation, y) {
  formula <- transformation$formula
  is_standard <- function(name) {
    identical(get0(name, transformation$env, mode = "function"), get0(name, baseenv()))
  }
  if (!all(vapply(setdiff(all.names(formula), ".y"), is_standard, NA))) return(NULL)
  derivative <- tryCatch(stats::D(formula, ".y"), error = function(e) NULL)
  if (!is.null(derivative)) rep_len(eval(derivative, list(.y = y), baseenv()), length(y))
}

# Central differences at ever smaller steps, extrapolated once two steps agree. NA where they
# never do, or where the slopes to the left and right stay apart.
numeric_slopes <- function(f, y) {
  slopes <- previous <- rep(NA_real_, length(y))
  centre <- f(y)
  step <- pmax(abs(y), diff(range(y))) / 7
  open <- seq_along(y)
  for (attempt in seq_len(100L)) {
    above <- f(y[open] + step[open])
    below <- f(y[open] - step[open])
    slope <- (above - below) / ((y[open] + step[open]) - (y[open] - step[open]))
    settled <- abs(slope - previous[open]) <= 1e-6 * abs(slope) &
      abs(above + below - 2 * centre[open]) <= 1e-2 * abs(above - below)
    settled <- settled & is.finite(slope) & !is.na(settled)
    slopes[open[settled]] <- (slope + (slope - previous[open]) / 8)[settled]
    previous[open] <- slope
    # Steps near the last digits of y measure only rounding.
    open <- open[!settled & step[open] > 1e-11 * abs(y[open])]
    if (!length(open)) break
    step <- step / 3
  }
  slopes
}
