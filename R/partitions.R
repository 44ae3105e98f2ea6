#' Data that do not fit in memory
#'
#' `partitions()` stands in for `data` in [compare_models()], [best_subsets()] and [stepwise()].
#' The rows are read one partition at a time, on the workers of the current [future::plan()] or,
#' with no plan, in this session. The scores are those of all the rows together.
#'
#' @section What comes from where:
#' Every numeric column of the table, leave-one-out error included, comes from all the rows, and
#' equals the result for the partitions bound into one data frame, to rounding. So do the most
#' extreme rows: the printout names the worst with their partition, and
#' `attr(x, "lmvet")$extra$extremes` lists, for each model, the five largest studentized residuals
#' and Cook's distances.
#'
#' The patterns in `flags`, and the plots, come from a sample of `sample_size` rows, named
#' `partition:row`. It is drawn evenly and without random numbers, in short runs so that serial
#' patterns survive. Another split of the data gives another sample.
#'
#' Whatever needs every row at once is refused: [get_model()], [suggest_revisions()],
#' [deletion_sensitivity()], [selection_stability()] and [fit_ols()].
#'
#' @section Terms:
#' A term must give each row a value that depends on that row alone. These do:
#'
#' * arithmetic, comparisons, and mathematical functions such as `log()`, `pmin()` and `ifelse()`;
#' * `factor()`, `relevel()`, `interaction()`, `%in%`, and `cut()` with its breaks given;
#' * `poly()`, `scale()`, `ns()` and `bs()`, whose coefficients, centres and knots are first worked
#'   out from all the rows, exactly as in memory;
#' * your own functions, if they consist of one expression made of the above.
#'
#' One basis can differ. With a value so remote that its powers are collinear to rounding (1e8 among
#' values near 2), `poly()` in memory gives a basis that depends on the order of the rows. Here it
#' remains the polynomial.
#'
#' Any other term, such as `I(x - mean(x))` or `rank(x)`, is refused by name. Compute such a column
#' in `read`, with constants that are the same for every partition. The same holds for `weights`
#' and `subset`.
#'
#' @section Passes:
#' The first partition is read once for its column names, and then every partition twice. There is
#' one more pass with `poly()`, `scale()` or a spline, another for knots at quantiles, another over
#' the partitions that lack a factor level, and up to three for a nearly exact or nearly collinear
#' fit. A partition that fails to load, has other columns or changes between passes is an error.
#'
#' @param sources A vector or list with one element for each partition, such as file paths or keys
#'   of a database table. Its names, or else its values, label the partitions.
#' @param read A function that turns one element of `sources` into a data frame. It must give the
#'   same rows each time. On workers it must open its own database connections.
#' @param sample_size A whole number from 100 to 10,000,000: the most rows kept for the residual
#'   checks and plots. Near the upper limit the sample takes gigabytes, and R may not answer an
#'   interrupt for a few seconds while it names the rows.
#' @return An object of class `lmvet_partitions`. Nothing is read until it is used.
#' @seealso `vignette("partitions")`
#' @examples
#' files <- file.path(tempdir(), paste0("cars-", 1:3, ".rds"))
#' invisible(Map(saveRDS, split(mtcars, mtcars$cyl), files))
#'
#' compare_models(
#'   list(line = mpg ~ wt, curve = mpg ~ poly(wt, 2), engine = mpg ~ wt + factor(cyl)),
#'   data = partitions(files, readRDS)
#' )
#' unlink(files)
#' @export
partitions <- function(sources, read, sample_size = 50000) {
  if (missing(sources) || missing(read)) {
    abort_bad_input("Give both {.arg sources} and a function to {.arg read} one of them.")
  }
  if (is.data.frame(sources) || !(is.atomic(sources) || is.list(sources))) {
    abort_argument(sources, "sources", "a vector or list with an element for each partition")
  }
  if (length(sources) == 0L) {
    abort_bad_input(c("{.arg sources} is empty.", i = "If it lists files, check their folder."))
  }
  if (!is.function(read)) abort_argument(read, "read", "a function")
  structure(
    list(
      sources = sources, read = read, labels = partition_labels(sources),
      sample_size = check_number(sample_size, 100, 1e7, whole = TRUE)
    ),
    class = "lmvet_partitions"
  )
}

#' @export
print.lmvet_partitions <- function(x, ...) {
  count <- count_of(length(x$labels), "partition")
  print_paragraph(paste0(count, ", read when needed: ", list_words(x$labels), "."))
  invisible(x)
}

partition_labels <- function(sources) {
  labels <- vapply(seq_along(sources), function(i) {
    source <- sources[[i]]
    if (is.atomic(source) && length(source) == 1L) paste(source) else as.character(i)
  }, "")
  named <- nzchar(rlang::names2(sources))
  labels[named] <- names(sources)[named]
  make.unique(labels, sep = " #")
}

is_partitioned <- function(x) {
  isTRUE(attr(x, "lmvet", exact = TRUE)$extra$partitioned)
}

# A comparison made from partitions keeps only a sample of the rows, which must not pass for all
# of them. `what` is plain text that starts a sentence, such as "`get_model()`".
refuse_partitioned <- function(x, what) {
  if (!inherits(x, "lmvet_partitions") && !is_partitioned(x)) return(invisible(x))
  abort_bad_input(c(
    "{what} does not work on partitions, because it needs every row in memory.",
    i = "Use it on a data frame that fits in memory, such as one partition or a sample."
  ))
}
