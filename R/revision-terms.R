# Proposals that change the right-hand side: for a curve, and for an omitted interaction.

curve_proposals <- function(base, predictor) {
  if (is.factor(predictor$values) || !length(predictor$carriers)) return(NULL)
  distinct <- length(unique(predictor$values))
  if (distinct < 3L) return(NULL)
  c(
    power_proposals(base, predictor, distinct),
    log_proposals(base, predictor),
    untransformed_proposals(base, predictor),
    lapply(spline_sizes(predictor$values, distinct), spline_proposal, base, predictor)
  )
}

power_proposals <- function(base, predictor, distinct) {
  x <- predictor$values
  basis <- Find(function(carrier) rlang::is_call(carrier, "poly"), predictor$carriers)
  if (!is.null(basis)) {
    degree <- NCOL(base$known_values[[match(list(basis), base$known)]]) + 1
    if (degree >= distinct) return(NULL)
    higher <- call("poly", predictor$number, degree)
    return(list(replacement_proposal(base, predictor, "power", higher, "Raise the degree in")))
  }
  # Far from zero, the powers of x are too alike to tell apart.
  is_remote <- abs(mean(x)) > 50 * stats::sd(x)
  centre <- if (is_remote) round(mean(x), -floor(log10(stats::sd(x)))) else 0
  powers <- lapply(c(2, 3, 4), function(k) call("I", call("^", plus(predictor$number, -centre), k)))
  degree <- match(FALSE, lapply(powers, code_text) %in% lapply(base$expressions, code_text))
  if (is.na(degree)) return(NULL)
  list(term_proposal(base, c("curve", "power", predictor$name), powers[[degree]], paste(
    "Add the", c("square", "cube", "fourth power")[degree], "of", predictor$name
  )))
}

log_proposals <- function(base, predictor) {
  x <- predictor$values
  if (rlang::is_call(predictor$expr, c("log", "log2", "log10", "log1p"))) return(NULL)
  propose <- function(shift, ...) {
    replacement_proposal(base, predictor, "log", call("log", plus(predictor$number, shift)), ...)
  }
  shifted <- shifted_proposal(base, x, function(shift) {
    propose(shift, "Take a shifted log of", estimated = 1L, fuss = 2)
  })
  c(if (min(x) > 0) list(propose(0, "Take the log of")), list(shifted))
}

# The curve may be the work of a transformation that the predictor never needed.
untransformed_proposals <- function(base, predictor) {
  column <- source_column(predictor$expr, model_raw_data(base$set, 1L))
  if (is_reference(predictor$expr) || is.na(column)) return(NULL)
  list(replacement_proposal(base, predictor, "plain", as.symbol(column), "Undo the transformation"))
}

# The degrees of freedom for which the knots are distinct, with a few rows between them.
spline_sizes <- function(x, distinct) {
  sizes <- c(3L, 4L, 6L, 9L)
  knots_differ <- function(df) !anyDuplicated(stats::quantile(x, 0:df / df, names = FALSE))
  Filter(knots_differ, sizes[sizes < distinct & 4L * sizes <= length(x)])
}

# `ns()` places its knots before rows are dropped, so then they are spelt out.
spline_proposal <- function(df, base, predictor) {
  x <- predictor$values
  arguments <- list(df = as.double(df))
  if (!base$uses_all_rows) {
    knots <- stats::quantile(x, 0:df / df, names = FALSE)
    knots <- round(knots, 1L - floor(log10(min(diff(knots)))))
    arguments <- list(knots = knots[2:df], Boundary.knots = knots[c(1L, df + 1L)])
    arguments <- lapply(arguments, function(values) as.call(c(quote(c), as.list(values))))
  }
  term <- str2lang(code_text(as.call(c(quote(splines::ns), predictor$number, arguments))))
  proposal <- replacement_proposal(base, predictor, "spline", term, "Use a spline in", fuss = 2)
  proposal$label <- paste0(base$label, ", ns(", predictor$name, ", ", df, ")")
  proposal
}

interaction_proposals <- function(base, pair) {
  cells <- prod(vapply(pair, function(predictor) max(1, nlevels(predictor$values)), 0))
  if (cells + length(base$fit$coefficients) > max_columns()) return(NULL)
  sides <- lapply(pair, function(predictor) {
    if (list(predictor$expr) %in% predictor$carriers) return(predictor$expr)
    c(predictor$carriers, predictor$expr)[[1L]]
  })
  groups_last <- order(vapply(pair, function(predictor) is.factor(predictor$values), NA))
  names <- vapply(pair[groups_last], `[[`, "", "name")
  list(term_proposal(
    base, c("interaction", sort(names)), call(":", sides[[1L]], sides[[2L]]),
    paste("Let the effect of", names[1L], "depend on", names[2L])
  ))
}

term_proposal <- function(base, kind, term, summary) {
  formula <- base$formula
  formula[[3L]] <- call("+", formula[[3L]], term)
  new_proposal(base, kind, paste(base$label, "+", code_text(term)), summary, formula)
}

replacement_proposal <- function(base, predictor, kind, term, action, ...) {
  new_proposal(
    base, c("curve", kind, predictor$name), paste0(base$label, ", ", code_text(term)),
    paste(action, predictor$name),
    replace_predictor(base$formula, predictor, term), ...
  )
}

# `term` takes the place of every carrier, in interactions too. Offsets stay as they are.
replace_predictor <- function(formula, predictor, term) {
  replace_in <- function(expr) {
    for (carrier in predictor$carriers) if (identical(carrier, expr)) return(term)
    if (!rlang::is_call(expr, c("+", "-", "*", ":", "/", "^", "(", "%in%"))) return(expr)
    as.call(c(expr[[1L]], lapply(as.list(expr)[-1L], replace_in)))
  }
  formula[[3L]] <- replace_in(formula[[3L]])
  if (length(predictor$carriers) > 1L) stats::update(formula, . ~ .) else formula
}
