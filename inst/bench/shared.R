# What several files of jobs use.

draw_to_png <- function(figure) {
  file <- tempfile(fileext = ".png")
  grDevices::png(file, width = 9, height = 6, units = "in", res = 100)
  on.exit({
    grDevices::dev.off()
    unlink(file)
  })
  print(figure)
}

# The checks that an analyst would run on one fit.
usual_battery <- function(fit) {
  utils::capture.output(car::residualPlots(fit, plot = FALSE))
  list(
    AIC(fit), hatvalues(fit), car::ncvTest(fit), car::outlierTest(fit), lmtest::dwtest(fit),
    shapiro.test(utils::head(residuals(fit), 5000))
  )
}
