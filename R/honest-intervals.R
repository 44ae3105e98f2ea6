# Simultaneous intervals for every coefficient of every model on offer (Berk and others, 2013).
# A model family is what they need to know of those models: the `rank`, `df` and `sigma` of their
# union, `cosines` (see src/search/simultaneous.h), and the `share` of the error rate it may spend.

search_family <- function(search, input) {
  count <- count_models(search, input)
  family <- cpp_model_family(input, search, count, thread_count())
  # Adding terms reorders them. With aliasing or recoding, each order has other coefficients.
  recoded <- any(lengths(lapply(search$terms, `[[`, "dummies")) > 1L)
  reordered <- isTRUE(search$direction != "backward") && (recoded || family$rank < family$columns)
  if (reordered) family$cosines <- 1
  complete_family(family, count, share = 1)
}

# Models with another response or other weights have other errors, so each such group is a family
# of its own, and the groups split the error rate.
candidate_family <- function(set, chosen, field) {
  set <- select_models(set, union(names(set$models)[field], chosen))
  groups <- vapply(set$models, function(x) paste(x$variables[[1L]], x$weights), "")
  own <- select_models(set, groups == groups[[chosen]])
  family <- cpp_model_family(engine_input(own), NULL, length(own$models), thread_count())
  complete_family(family, length(own$models), share = 1 / length(unique(groups)))
}

# Where the cosines were too many to simulate, a union bound on their tail stands in for them: the
# squared cosine with any one direction has a beta distribution.
complete_family <- function(family, count, share) {
  if (family$rank <= 1) family$cosines <- 1
  if (!length(family$cosines)) {
    tails <- seq(0, 0.999, by = 0.001) / (count * family$rank)
    family$cosines <- sqrt(stats::qbeta(tails, 1 / 2, (family$rank - 1) / 2, lower.tail = FALSE))
  }
  c(family, list(count = count, share = share))
}

# How many standard errors the intervals reach on each side. It lies between the t quantile and
# Scheffe's constant.
honest_multiplier <- function(family, level) {
  alpha <- (1 - level) * family$share
  rank <- max(family$rank, 1)
  excess <- function(k) {
    mean(stats::pf((k / family$cosines)^2 / rank, rank, family$df, lower.tail = FALSE)) - alpha
  }
  scheffe <- sqrt(rank * stats::qf(alpha, rank, family$df, lower.tail = FALSE))
  root <- stats::uniroot(excess, c(0, 1.01 * scheffe), tol = 1e-9)$root
  max(root, stats::qt(alpha / 2, family$df, lower.tail = FALSE))
}

# `spread` is each standard error over sigma.
naive_estimates <- function(set, chosen) {
  solution <- solve_model(set, chosen)
  df <- solution$n - solution$rank
  spread <- replace(solution$coefficients, TRUE, NA_real_)
  spread[solution$kept] <- vapply(seq_len(solution$rank), function(j) {
    norm(solution$r_inverse[j, , drop = FALSE], "F")
  }, 0)
  list(
    coefficients = solution$coefficients, spread = spread, sigma = sqrt(solution$rss / df),
    df = df, exact = as.logical(solution$exact)
  )
}

interval_matrix <- function(estimates, reach, level) {
  half_widths <- reach * estimates$spread
  tails <- 100 * c(1 - level, 1 + level) / 2
  labels <- paste(format(tails, trim = TRUE, scientific = FALSE, digits = 3L), "%")
  matrix(
    estimates$coefficients + c(-half_widths, half_widths),
    ncol = 2L, dimnames = list(names(estimates$coefficients), labels)
  )
}

naive_intervals <- function(x, level) {
  reach <- stats::qt((1 + level) / 2, x$estimates$df) * x$estimates$sigma
  interval_matrix(x$estimates, reach, level)
}

#' @rdname selection_stability
#' @param object A result of `selection_stability()`.
#' @param parm A character or integer vector: the coefficients wanted. The default is all.
#' @param level A number between 0 and 1: the chance that all the intervals cover together.
#' @export
confint.lmvet_stability <- function(object, parm, level = 0.95, ...) {
  check_dots_empty(...)
  check_number(level, 1e-6, 1 - 1e-9)
  family <- object$family
  if (length(family$searched)) abort_bad_input("{unrepeated_search(family)}")
  if (family$df < 1) {
    abort_bad_input(c(
      "Intervals that allow for the selection need an estimate of the error variance.",
      x = "Together, the models on offer fit all {object$n} rows exactly.",
      i = "Offer fewer terms, or add rows."
    ))
  }
  reach <- honest_multiplier(family, level) * family$sigma
  intervals <- interval_matrix(object$estimates, reach, level)
  if (missing(parm)) return(intervals)
  with_bad_input(
    intervals[parm, , drop = FALSE],
    "{.arg parm} must pick from the coefficients {.var {rownames(intervals)}}."
  )
}
