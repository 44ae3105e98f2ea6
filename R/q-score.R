#' The course's score from summary figures
#'
#' Computes `Q = n * log(rss / n) + 2 * p`, for exercises that give only summaries of their fits.
#' On the same rows and weights, Q and [AIC()] differ by a constant, so they rank models alike.
#' Scores for different `n` cannot be ranked, and no score shows that a model is adequate.
#'
#' @param n A numeric vector: the number of rows.
#' @param rss A numeric vector: the residual sum of squares.
#' @param p A numeric vector: the number of coefficients, the intercept included.
#'
#' @return A numeric vector. Arguments of length one are recycled, and `NA` gives `NA`.
#' @seealso [compare_models()], whose table has a column `Q`.
#' @examples
#' q_score(n = 20, rss = c(80, 50, 40), p = 2:4)
#' @export
q_score <- function(n, rss, p) {
  if (missing(n) || missing(rss) || missing(p)) {
    abort_bad_input("{.arg n}, {.arg rss} and {.arg p} are all needed.")
  }
  check_summaries(n, "n", "whole numbers above zero", function(x) x >= 1 & x == round(x))
  check_summaries(rss, "rss", "numbers above zero", function(x) x > 0)
  check_summaries(p, "p", "whole numbers from zero", function(x) x >= 0 & x == round(x))
  sizes <- lengths(list(n, rss, p))
  size <- c(sizes[sizes != 1L], 1L)[1L]
  if (!all(sizes %in% c(1L, size))) {
    abort_bad_input("{.arg n}, {.arg rss} and {.arg p} have lengths {sizes}, which do not match.")
  }
  if (any(p > n, na.rm = TRUE)) {
    abort_bad_input("{.arg p} can't exceed {.arg n}. The order is {.code q_score(n, rss, p)}.")
  }
  scores <- cpp_q_score(rep_len(n, size), rep_len(rss, size), rep_len(p, size))
  stats::setNames(scores, if (length(rss) == size) names(rss))
}

check_summaries <- function(x, name, wanted, is_valid) {
  if (!is.numeric(x) && !identical(x, NA)) abort_argument(x, name, wanted)
  bad <- x[!is.na(x) & !(is.finite(x) & is_valid(x))]
  if (length(bad)) abort_argument(bad[1L], name, wanted)
}
