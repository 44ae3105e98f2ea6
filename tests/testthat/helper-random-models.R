# Random data and formulas for the property tests of the engine.

random_model_data <- function(n) {
  scales <- 10^sample(-8:8, 3, replace = TRUE)
  d <- data.frame(
    u = rnorm(n) * scales[1], v = runif(n, 1, 9) * scales[2], k = sample(20L, n, replace = TRUE),
    f = factor(sample(rep_len(c("a", "b", "c"), n)), c("none", "a", "b", "c")),
    g = sample(rep_len(c("hi", "lo"), n)), o = ordered(sample(rep_len(1:3, n))), l = rnorm(n) > 0,
    w = runif(n, 0.1, 5)
  )
  d$twin <- 3 * d$u
  d$y <- (d$u / scales[1] + d$k / 10 + rnorm(n)) * scales[3]
  d$shift <- rnorm(n) * scales[3]
  d
}

random_model_formula <- function() {
  terms <- c(
    "u", "v", "k", "f", "g", "o", "l", "twin", "log(v)", "poly(k, 2)", "splines::ns(v, 2)", "u:f",
    "f:g", "u * g", "g:l:k", "f / k", "C(o, contr.sum)", "offset(shift)"
  )
  reformulate(sample(terms, sample(4, 1)), "y", intercept = runif(1) < 0.75, env = globalenv())
}

# Leave-one-out errors by refitting.
refitted_loo_errors <- function(fit) {
  x <- model.matrix(fit)
  y <- model.response(fit$model) - if (is.null(fit$offset)) 0 else fit$offset
  w <- if (is.null(fit$weights)) rep(1, length(y)) else fit$weights
  vapply(seq_along(y), function(i) {
    b <- lm.wfit(x[-i, , drop = FALSE], y[-i], w[-i])$coefficients
    y[i] - sum(x[i, ] * b, na.rm = TRUE)
  }, 0)
}

score_formulas <- function(..., data) {
  compare_models(..., data = data, diagnose = FALSE)
}
