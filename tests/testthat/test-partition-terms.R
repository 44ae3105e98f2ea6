test_that("row-wise terms give the in-memory fit", {
  data <- transform(partition_data(), f = factor(g, c("d", "c", "b", "a")))
  power <- 2
  hinge <- function(value, at = 10) {
    pmax(value - at, 0)
  }
  expect_like_lm(list(
    y ~ log(x) + I(z^power) + hinge(x) + hinge(z, 0.5) + ifelse(flag, x, 0),
    y ~ relevel(factor(g), "a") * z + cut(x, c(0, 9, 11, 20)) + I(g %in% c("a", "b")),
    y ~ interaction(g, flag) + ordered(pmin(k, 3)),
    y ~ as.numeric(f) + cbind(x, z),
    y ~ C(f, helmert, 2)
  ), data)
})

test_that("terms that depend on other rows are refused by name", {
  data <- transform(partition_data(), time = as.POSIXct("2020-01-01", "UTC") + k)
  outside <- data$x
  centre <- function(value) value - mean(value)
  sqrt <- function(value) cumsum(value)
  terms <- c(
    "I(x - mean(x))", "rank(x)", "cut(x, 3)", "centre(x)", "sqrt(x)", "I(x * c(1, 2))", "outside",
    "as.numeric(factor(g))", "factor(k, labels = 1:9)", "pmin(x, quantile(x, 0.9))",
    "I(x %in% z)", "ifelse(TRUE, x, z)", "as.numeric(time - time)", "poly(rank(x), 2)"
  )
  for (term in terms) {
    expect_error(
      compare_models(reformulate(term, "y"), data = in_pieces(data)), term,
      fixed = TRUE, class = "lmvet_bad_input"
    )
  }
  expect_error(compare_models(y ~ x, data = in_pieces(data), weights = w / sum(w)), "sum")
})

test_that("factor codes need the same levels everywhere", {
  parts <- partitions(cut_rows(partition_data()), function(piece) transform(piece, g = factor(g)))
  expect_error(compare_models(y ~ as.integer(g), data = parts), "codes", class = "lmvet_bad_input")
})
