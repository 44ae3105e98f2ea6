test_that("the unbeaten candidates are those that the pairwise rule leaves", {
  set.seed(1)
  for (trial in 1:200) {
    size <- sample(4, 7, replace = TRUE)
    bic <- round(runif(7, 0, 8))
    loo <- replace(runif(7, 1, 1.04), sample(7, trial %% 3), NA)
    material <- outer(loo, 0.99 * loo, `<`)
    beats <- outer(bic, bic - 2, `<`) & (is.na(material) | material)
    left <- which(colSums(beats) == 0)
    expect_equal(cpp_unbeaten(size, bic, loo, 2, 0.01), left[order(size[left], bic[left])])
  }
})

test_that("a clear but immaterial gain does not move the sweet spot", {
  set.seed(2)
  d <- data.frame(x = rnorm(20000), z = rnorm(20000))
  d$y <- d$x + 0.06 * d$z + rnorm(20000)
  expect_equal(score_formulas(y ~ x, y ~ x + z, data = d)$sweet_spot, c(TRUE, FALSE))
  expect_equal(score_formulas(y ~ x, y ~ x + z, data = d, loo_gain = 0)$sweet_spot, c(FALSE, TRUE))
})

test_that("a curved sweet spot yields to a cure, never to a model without the variable", {
  set.seed(3)
  d <- data.frame(x = runif(200, -1, 1), u = rnorm(200), v = rnorm(200))
  d$y <- 3 * d$x^2 + rnorm(200)
  lenient <- function(...) compare_models(..., data = d, bic_gap = 1000)$sweet_spot
  expect_equal(lenient(y ~ x, y ~ u + v, y ~ poly(x, 3)), c(FALSE, FALSE, TRUE))
  expect_equal(lenient(y ~ x, y ~ u + v), c(TRUE, FALSE))
})
