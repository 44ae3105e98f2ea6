for (file in list.files(test_path("fixtures"), "\\.rds$", full.names = TRUE)) {
  test_that(paste("the results in", basename(file), "print, plot and can be worked on"), {
    saved <- readRDS(file)
    for (result in saved) expect_output(print(result), "[a-z]")
    for (result in saved[names(saved) != "path"]) {
      expect_gt(length(ggplot2::ggplot_build(autoplot(result))$data), 0)
    }
    expect_equal(coef(get_model(saved$comparison, "plane")), coef(lm(mpg ~ hp + wt, mtcars)))
    expected <- lm(mpg ~ poly(hp, 2) + factor(am), mtcars)
    expect_equal(predict(saved$fit, mtcars[1:5, ]), predict(expected, mtcars[1:5, ]))
    expect_equal(compare_models(saved$path)$AIC, AIC(lm(formula(saved$path), mtcars)))
    expect_equal(nrow(confint(saved$stability)), length(coef(get_model(saved$path))))
  })
}

test_that("a saved result prints and plots in a fresh process", {
  skip_on_cran()
  skip_if_not_installed("callr")
  file <- withr::local_tempfile(fileext = ".rds")
  comparison <- compare_models(mpg ~ hp, mpg ~ splines::ns(hp, 2), data = mtcars)
  saveRDS(comparison, file)
  reopened <- callr::r(args = list(file), function(file) {
    library(lmvet)
    x <- readRDS(file)
    list(text = utils::capture.output(x), layers = ggplot2::ggplot_build(autoplot(x))$data)
  })
  expect_match(reopened$text, "Sweet spot: model2", all = FALSE)
  expect_equal(reopened$layers, ggplot2::ggplot_build(autoplot(comparison))$data)
})
