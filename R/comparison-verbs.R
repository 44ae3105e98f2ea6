#' Subset, sort and edit a comparison
#'
#' A comparison is a data frame, and takes `[`, [subset()], [head()], [rbind()], assignment and
#' the verbs of dplyr. No value is recomputed. What is printed depends on what is left:
#'
#' | After | The result is | Its verdict |
#' |---|---|---|
#' | sorting, or adding columns | a comparison | is printed, since it still holds |
#' | dropping models | a comparison of those that remain | is left out |
#' | dropping or changing columns, adding or repeating rows | a plain data frame | is gone |
#'
#' After models are dropped, `delta_AIC`, `weight` and `sweet_spot` still refer to the whole
#' comparison. To rank the remaining models afresh, pass the subset to [compare_models()].
#'
#' @param x A comparison from [compare_models()] or [best_subsets()].
#' @param row.names,optional,... Passed to the method for data frames.
#' @return `as.data.frame()` gives the table at full precision, without the models behind it.
#' @examples
#' cmp <- compare_models(list(a = mpg ~ wt, b = mpg ~ wt + hp, c = mpg ~ hp), data = mtcars)
#' cmp[order(cmp$AIC), ]
#' subset(cmp, p == 2)
#' cmp[c("model", "AIC", "BIC")]
#' @name comparison-verbs
NULL

#' @rdname comparison-verbs
#' @export
as.data.frame.lmvet_comparison <- function(x, row.names = NULL, optional = FALSE, ...) { # nolint
  as.data.frame(plain_table(x), row.names = row.names, optional = optional, ...)
}

#' @export
`[.lmvet_comparison` <- function(x, ...) {
  restore_comparison(NextMethod(), x)
}

#' @export
`[<-.lmvet_comparison` <- function(x, ..., value) {
  restore_comparison(NextMethod(), x)
}

#' @export
`[[<-.lmvet_comparison` <- function(x, ..., value) {
  restore_comparison(NextMethod(), x)
}

#' @export
`$<-.lmvet_comparison` <- function(x, name, value) { # nolint: object_name_linter.
  restore_comparison(NextMethod(), x)
}

#' @export
`names<-.lmvet_comparison` <- function(x, value) {
  restore_comparison(NextMethod(), x)
}

# Rows from several comparisons may look alike and still stand for other models.
#' @export
rbind.lmvet_comparison <- function(...) {
  plain_table(rbind.data.frame(...))
}

#' @exportS3Method dplyr::dplyr_reconstruct
dplyr_reconstruct.lmvet_comparison <- function(data, template) { # nolint
  restore_comparison(data, template)
}

plain_table <- function(x) {
  attr(x, "lmvet") <- NULL
  class(x) <- "data.frame"
  x
}

restore_comparison <- function(result, original) {
  if (!is.data.frame(result)) return(result)
  attr(result, "lmvet") <- attr(original, "lmvet")
  if (is.null(comparison_rows(result))) return(plain_table(result))
  class(result) <- class(original)
  result
}

# Each row's position in the comparison as it was built, or NULL when `x` is no longer some of
# those rows, unchanged. Readers check this too, since not every edit goes through a method.
comparison_rows <- function(x) {
  built <- attr(x, "lmvet")$table
  columns <- unclass(x)
  rows <- match(columns[["model"]], built$model)
  if (length(rows) == 0L || anyNA(rows) || anyDuplicated(rows)) return(NULL)
  if (identical(columns[names(built)], lapply(built, `[`, rows))) rows
}

# As `comparison_rows()`, for callers that cannot do without.
require_comparison_rows <- function(x) {
  rows <- if (inherits(x, "lmvet_comparison")) comparison_rows(x)
  if (is.null(rows)) {
    abort_bad_input(c(
      "{.arg x} must be a comparison, not {.obj_type_friendly {x}}.",
      i = "Use the result of {.fn compare_models}, with its columns unchanged."
    ))
  }
  rows
}
