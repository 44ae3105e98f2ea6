# Correlated numbers, unbalanced factors, weights, and columns aliased with others.
search_data <- function(seed, n = 70) {
  withr::local_seed(seed)
  common <- rnorm(n)
  d <- as.data.frame(replicate(4, rnorm(n) + common))
  names(d) <- c("x", "z", "u", "v")
  d$a <- factor(sample(rep_len(c("p", "q", "r", "r"), n)))
  d$b <- factor(sample(rep_len(c("s", "t"), n)))
  d$o <- ordered(sample(rep_len(1:4, n)))
  d$w <- rexp(n) + 0.1
  d$sum <- d$x + d$z
  d$is_r <- d$a == "r"
  d$constant <- 3
  signal <- model.matrix(~ x * a + z * b + u + a:b + o, d)
  effects <- rnorm(ncol(signal), sd = 0.5) * rbinom(ncol(signal), 1, 0.5)
  d$y <- drop(signal %*% effects) + rnorm(n)
  d
}

search_formulas <- list(
  plain = y ~ x + z + u + v + a + o,
  interactions = y ~ x * a + z * b + a:b,
  three_way = y ~ a * b * x + poly(u, 2),
  aliased = y ~ x + z + sum + a + is_r + constant + u,
  no_intercept = y ~ 0 + x + a + b + o + a:b,
  no_margins = y ~ x:z + x:a + x:b + u + b + a:b,
  neither = y ~ 0 + x:a + x:b + o + z + z:o,
  offset = y ~ x * z + a + log(w) + offset(v / 2)
)

# "a:b" and "b:a" alike, as a sorted vector.
sorted_terms <- function(formula) {
  labels <- attr(terms(as.formula(formula)), "term.labels")
  sort(vapply(strsplit(labels, ":"), function(x) paste(sort(x), collapse = ":"), ""))
}

# Every submodel that respects marginality, as a formula.
all_submodels <- function(formula, keep = NULL) {
  full <- terms(formula)
  labels <- attr(full, "term.labels")
  parts <- strsplit(labels, ":")
  margins <- lapply(parts, function(own) which(vapply(parts, function(x) all(x %in% own), NA)))
  grid <- as.matrix(expand.grid(rep(list(c(FALSE, TRUE)), length(labels))))
  is_valid <- function(has) all(has[unlist(margins[has])], keep %in% labels[has])
  offsets <- rownames(attr(full, "factors"))[attr(full, "offset")]
  lapply(which(apply(grid, 1, is_valid)), function(i) {
    reformulate(c(attr(full, "intercept"), labels[grid[i, ]], offsets), formula[[2]])
  })
}

# Lower is better.
score_by_lm <- function(formula, d, criterion, weights = NULL) {
  fit <- do.call(lm, list(formula, d, weights = weights))
  k <- fit$rank + 1
  switch(criterion,
    AIC = AIC(fit),
    BIC = BIC(fit),
    AICc = if (nrow(d) > k + 1) AIC(fit) + 2 * k * (k + 1) / (nrow(d) - k - 1) else NA,
    adj_r_squared = sigma(fit)
  )
}

expect_enumeration <- function(formula, d, criterion = "AIC", keep = NULL, weighted = FALSE,
                               top = 8) {
  given <- if (weighted) d$w
  found <- best_subsets(
    formula, d, criterion = criterion, keep = keep, top = top, weights = given, diagnose = FALSE
  )
  models <- all_submodels(formula, keep)
  score <- function(model) score_by_lm(as.formula(model), d, criterion, given)
  refitted <- unname(vapply(found$formula, score, 0))
  testthat::expect_equal(refitted, head(unname(sort(vapply(models, score, 0))), top))
  if (criterion != "adj_r_squared") testthat::expect_equal(found[[criterion]], refitted)
  terms <- lapply(found$formula, sorted_terms)
  testthat::expect_true(!anyDuplicated(terms) && all(terms %in% lapply(models, sorted_terms)))
  testthat::expect_match(comparison_state(found)$notes, paste("covered", length(models), "model"))
}

expect_step_path <- function(formula, d, direction, criterion = "AIC", keep = NULL,
                             weighted = FALSE) {
  given <- if (weighted) d$w
  found <- stepwise(
    formula, d, direction = direction, criterion = criterion, keep = keep, weights = given
  )
  lower <- all_submodels(formula, keep)[[1]]
  start <- do.call(lm, list(if (direction == "forward") lower else formula, d, weights = given))
  expected <- step(
    start, list(lower = lower, upper = formula), direction = direction, trace = 0,
    k = if (criterion == "AIC") 2 else log(nrow(d))
  )$anova
  moves <- as.character(expected$Step[-1])
  as_terms <- function(labels) lapply(labels, function(label) sorted_terms(paste("~", label)))
  testthat::expect_equal(found$path$move[-1] == "add", startsWith(moves, "+"))
  testthat::expect_equal(as_terms(found$path$term[-1]), as_terms(substring(moves, 3)))
  testthat::expect_equal(found$path$rss, expected[["Resid. Dev"]])
  testthat::expect_equal(diff(found$path[[criterion]]), diff(expected$AIC))
  testthat::expect_equal(
    score_by_lm(formula(found), d, criterion, given), tail(found$path[[criterion]], 1)
  )
}

seeded_stability <- function(x, times = 50, ..., seed = 1) {
  withr::with_seed(seed, selection_stability(x, times, ...))
}

# With one row left out of each subsample, every subsample can be fitted by brute force.
expect_jackknife_shares <- function(x, rows, winner_without, ...) {
  stability <- seeded_stability(x, 4000, fraction = 0.99, ...)
  testthat::expect_equal(stability$size, rows - 1)
  winners <- lapply(seq_len(rows), function(i) sorted_terms(winner_without(i)))
  share <- function(formula) mean(winners %in% list(sorted_terms(formula)))
  expected <- vapply(stability$models$formula, share, 0, USE.NAMES = FALSE)
  testthat::expect_gt(sum(expected > 0), 1)
  testthat::expect_equal(stability$models$frequency > 0, expected > 0)
  testthat::expect_lt(max(abs(stability$models$frequency - expected)), 0.03)
  has <- function(term) mean(vapply(winners, function(x) sorted_terms(paste("~", term)) %in% x, NA))
  terms <- stability$terms
  testthat::expect_lt(max(abs(terms$frequency - vapply(terms$term, has, 0))), 0.03)
}
