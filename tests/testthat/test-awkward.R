test_that("awkward inputs give a right answer or a classed error", {
  outcomes <- do.call(rbind, lapply(1:20, function(seed) run_awkward(seed, plot = seed == 1L)))
  faults <- outcomes[outcomes$outcome == "fault", ]
  expect_equal(sprintf("seed %d, %s: %s", faults$seed, faults$step, faults$message), character())
  # Refusing everything would pass too.
  expect_setequal(outcomes$step[outcomes$outcome == "answered"], names(awkward_steps()))
})

test_that("the reference agrees with lm() and notices a wrong answer", {
  input <- list(data = with(mtcars, data.frame(y = mpg, x = wt, w = cyl)), weights = quote(w))
  aic <- AIC(lm(y ~ x, input$data, weights = w))
  reference <- awkward_reference(y ~ x, input)
  expect_equal(reference, list(n = 32, p = 2, AIC = aic))
  expect_error(awkward_agree(32, 2, aic + 0.01, reference), "wrong answer")
  expect_error(awkward_agree(32, 2, NaN, reference), "wrong answer")
})
