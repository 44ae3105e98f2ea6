test_that("awkward inputs give a right answer or a classed error", {
  outcomes <- do.call(rbind, lapply(1:20, function(seed) run_awkward(seed, plot = seed == 1L)))
  faults <- outcomes[outcomes$outcome == "fault", ]
  expect_equal(sprintf("seed %d, %s: %s", faults$seed, faults$step, faults$message), character())
  # Refusing everything would pass too.
  expect_setequal(outcomes$step[outcomes$outcome == "answered"], names(awkward_steps()))
})

test_that("the reference agrees with lm() and notices a wrong answer", {
  input <- list(data = with(mtcars, data.frame(y = mpg, x = wt, w = cyl)), weights = quote(w))
  fit <- lm(y ~ x, input$data, weights = w)
  reference <- awkward_reference(y ~ x, input)
  expect_equal(reference[1:4], list(n = 32, p = 2, AIC = AIC(fit), BIC = BIC(fit)))
  expect_equal(reference$hat, hatvalues(fit), ignore_attr = TRUE)
  expect_error(awkward_agree(reference, AIC = AIC(fit) + 0.01), "wrong answer")
  expect_error(awkward_agree(reference, n = 32, AIC = NaN), "wrong answer")
  expect_error(awkward_agree(reference, hat = hatvalues(fit)[-1L]), "wrong answer")
})
