# `job` would run for minutes. It is interrupted in another process, which must then still work.
survives_interrupt <- function(job) {
  session <- callr::r_session$new()
  on.exit(session$close())
  environment(job) <- globalenv()
  session$run(function() loadNamespace("lmvet"))
  session$call(function(job) tryCatch(job(), interrupt = function(e) "interrupted"), list(job))
  Sys.sleep(1.5)
  session$interrupt()
  session$poll_process(20000)
  testthat::expect_equal(session$read()$result, "interrupted")
  after <- session$run(function() lmvet::compare_models(mpg ~ wt, data = mtcars)$AIC)
  testthat::expect_equal(after, AIC(lm(mpg ~ wt, mtcars)))
}

test_that("a long fit can be interrupted", {
  skip_on_cran()
  skip_if_not_installed("callr")
  survives_interrupt(function() {
    d <- data.frame(y = sin(1:2e6), g = gl(2000, 1000))
    lmvet::compare_models(y ~ g, data = d, diagnose = FALSE)
  })
})
