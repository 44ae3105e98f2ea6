# Fixes poly(), scale(), ns() and bs() from small summaries of each partition. As in memory, they
# see every row, before `subset` and other variables' missing values drop any.

# Inner bases first, as in poly(scale(x), 2).
fix_bases <- function(data, plan) {
  repeat {
    bases <- unique(do.call(c, lapply(plan$expressions, open_bases)))
    if (length(bases) == 0L) return(plan)
    needs <- lapply(bases, basis_needs)
    results <- collect_pass(data, plan, "Fixing bases", summarise_bases, needs = needs)
    summaries <- lapply(seq_along(bases), function(i) basis_results(results, i, bases[[i]]))
    quantiles <- exact_quantiles(data, plan, needs, summaries)
    for (i in seq_along(bases)) {
      fixed <- fix_basis(bases[[i]], summaries[[i]], quantiles[[i]])
      plan$expressions <- lapply(plan$expressions, replace_call, bases[[i]], fixed)
    }
  }
}

open_bases <- function(expr) {
  if (!is.call(expr)) return(list())
  inner <- do.call(c, lapply(unname(as.list(expr)), open_bases))
  if (length(inner) == 0L && is_open_basis(expr)) list(expr) else inner
}

is_open_basis <- function(expr) {
  is_estimated <- function(setting) is.null(setting) || isTRUE(setting)
  switch(rlang::call_name(expr) %||% "",
    poly = is.null(expr[["coefs"]]) && !isTRUE(as.logical(expr[["raw"]])),
    scale = is_estimated(expr[["center"]]) || is_estimated(expr[["scale"]]),
    ns = ,
    bs = is.null(expr[["Boundary.knots"]]) || has_quantile_knots(expr),
    FALSE
  )
}

has_quantile_knots <- function(spline) {
  !is.null(spline[["df"]]) && is.null(spline[["knots"]])
}

replace_call <- function(expr, old, new) {
  if (identical(expr, old)) return(new)
  if (is.call(expr)) as.call(lapply(expr, replace_call, old, new)) else expr
}

# `input` gives the basis's columns. A polynomial needs `nodes` quadrature nodes from each
# partition; a spline needs the quantiles at `probs` of the values `within` its boundary.
basis_needs <- function(basis) {
  name <- rlang::call_name(basis)
  if (name == "scale") return(list(input = basis[[2L]], nodes = 2L))
  if (name == "poly") {
    parts <- as.list(basis)[-1L][rlang::names2(basis)[-1L] %in% c("x", "")]
    is_data <- vapply(parts, is.language, NA)
    degree <- c(parts[!is_data], basis[["degree"]], 1L)[[1L]]
    check_number(degree, 1, 50, whole = TRUE)
    input <- as.call(c(quote(cbind), unname(parts[is_data])))
    return(list(input = input, nodes = degree + 1L, joint = TRUE))
  }
  within <- sort(basis[["Boundary.knots"]])
  count <- if (has_quantile_knots(basis)) count_knots(basis) else 0L
  list(input = basis[[2L]], within = within, probs = (0:(count + 1L)) / (count + 1L))
}

count_knots <- function(spline) {
  spline$Boundary.knots <- NULL
  length(attr(evaluate_spline(spline, c(0, 1)), "knots"))
}

evaluate_spline <- function(spline, x) {
  with_bad_input(
    suppressWarnings(eval(replace(spline, 2L, list(x)), baseenv())),
    "Can't compute {.code {deparse1(spline)}}."
  )
}

# On a worker: for each basis, a summary of each of its columns.
summarise_bases <- function(columns, plan, needs, ...) {
  lapply(needs, function(need) {
    lapply(basis_columns(columns, need), function(x) {
      if (length(x) == 0L) return(NULL)
      if (is.null(need$nodes)) sketch_order(x, need) else gauss_rule(x, need$nodes)
    })
  })
}

basis_columns <- function(columns, need) {
  values <- as.matrix(unclass(evaluate_rows(without_coding(need$input), columns)))
  if (is.character(values) || any(is.infinite(values))) {
    abort_bad_input("{.code {deparse1(need$input)}} must hold finite numbers to make a basis.")
  }
  if (isTRUE(need$joint)) values <- values[stats::complete.cases(values), , drop = FALSE]
  within <- need$within %||% c(-Inf, Inf)
  lapply(seq_len(ncol(values)), function(j) {
    x <- as.double(values[, j])
    x[which(x >= within[[1L]] & x <= within[[2L]])]
  })
}

# One basis's summaries, by column and then by partition.
basis_results <- function(results, i, basis) {
  by_partition <- lapply(results, `[[`, i)
  lapply(seq_len(max(lengths(by_partition), 1L)), function(j) {
    found <- Filter(Negate(is.null), lapply(by_partition, function(columns) columns[j][[1L]]))
    if (length(found) == 0L) abort_bad_input("{.code {deparse1(basis)}} has no values to use.")
    found
  })
}

# A few weighted points with the same moments as `x`, up to degree 2 * nodes - 1: the Gauss rule,
# from the eigenvectors of the Jacobi matrix.
gauss_rule <- function(x, nodes) {
  origin <- x[[1L]]
  recurrence <- cpp_recurrence(x - origin, rep(1, length(x)), nodes)
  jacobi <- diag(recurrence$centres, length(recurrence$centres))
  jacobi[row(jacobi) == col(jacobi) + 1L] <- recurrence$spreads
  spectrum <- eigen(jacobi, symmetric = TRUE)
  list(origin = origin, points = spectrum$values, weights = length(x) * spectrum$vectors[1L, ]^2)
}

merge_gauss_rules <- function(rules, nodes) {
  origin <- rules[[1L]]$origin
  points <- unlist(lapply(rules, function(rule) rule$points + (rule$origin - origin)))
  weights <- unlist(lapply(rules, `[[`, "weights"))
  recurrence <- cpp_recurrence(points, weights, nodes)
  list(n = round(sum(weights)), centres = origin + recurrence$centres, spreads = recurrence$spreads)
}

fix_basis <- function(basis, summaries, quantiles) {
  if (!is.null(quantiles)) return(fix_spline(basis, quantiles))
  nodes <- basis_needs(basis)$nodes
  moments <- lapply(summaries, merge_gauss_rules, nodes)
  if (rlang::is_call(basis, "scale")) return(fix_scale(basis, moments))
  coefs <- lapply(moments, function(one) {
    if (length(one$centres) < nodes) {
      abort_bad_input("{.code {deparse1(basis)}} needs more distinct values than its degree.")
    }
    norm2 <- c(1, one$n * cumprod(c(1, one$spreads^2)))
    if (!all(is.finite(log(norm2)))) {
      abort_bad_input("{.code {deparse1(basis)}} has powers too large or too small to square.")
    }
    list(alpha = one$centres[-nodes], norm2 = norm2)
  })
  # poly() takes any matrix, even of one column, for several variables.
  if (length(coefs) == 1L) basis$x <- call("drop", basis$x)
  basis$coefs <- if (length(coefs) == 1L) coefs[[1L]] else coefs
  basis
}

fix_scale <- function(basis, moments) {
  n <- vapply(moments, `[[`, 0, "n")
  means <- vapply(moments, function(one) one$centres[[1L]], 0)
  variances <- vapply(moments, function(one) sum(one$spreads^2), 0)
  if (isTRUE(basis[["center"]] %||% TRUE)) basis$center <- means
  if (isTRUE(basis[["scale"]] %||% TRUE)) {
    basis$scale <- sqrt((variances + (means - basis$center)^2) * n / pmax(n - 1, 1))
  }
  basis
}

# The spline function places the knots itself, on a short vector with the same quantiles.
fix_spline <- function(basis, quantiles) {
  placed <- attributes(evaluate_spline(basis, rep(quantiles, each = 3L)))
  basis$df <- NULL
  basis$knots <- unname(placed$knots)
  basis$Boundary.knots <- placed$Boundary.knots
  basis
}
