car_comparison <- function(labels = c("a", "b", "c")) {
  formulas <- list(mpg ~ hp, mpg ~ wt + hp, mpg ~ wt * hp)
  compare_models(stats::setNames(formulas, labels), data = mtcars)
}

test_that("the figure is a ggplot that takes themes and ggsave(), and survives saveRDS()", {
  figure <- autoplot(car_comparison())
  expect_s3_class(figure, "ggplot")
  file <- withr::local_tempfile(fileext = ".pdf")
  expect_silent(ggplot2::ggsave(file, figure + ggplot2::theme_bw(14), width = 6, height = 4))
  expect_gt(file.size(file), 1000)
  blank <- ggplot2::element_blank()
  bare <- ggplot2::theme(strip.text = blank, axis.title = blank)
  expect_false("Fitted value" %in% drawn_text(figure + bare))
  saveRDS(figure, file)
  expect_true("Fitted value" %in% drawn_text(readRDS(file)))
})

test_that("plot() draws the figure, returns it invisibly and leaves the seed alone", {
  withr::local_pdf(NULL)
  withr::local_seed(1)
  seed <- .Random.seed
  fit <- fit_ols(weight ~ group, PlantGrowth)
  for (object in list(car_comparison(), residual_patterns(fit), fit)) {
    grid::grid.newpage()
    figure <- expect_invisible(plot(object))
    expect_identical(figure$data, autoplot(object)$data)
    expect_gt(length(grid::grid.ls(print = FALSE)$name), 0L)
  }
  expect_identical(.Random.seed, seed)
})

test_that("a sorted or subsetted comparison shows its own models, in its own order", {
  cmp <- car_comparison()
  expect_identical(unique(autoplot(cmp[3:1, ])$data$model), c("c", "b", "a"))
  figure <- autoplot(cmp[2:1, ])
  expect_identical(unique(figure$data$model), c("b", "a"))
  expect_match(figure$labels$subtitle, "Lowest AIC of all 3, and the sweet spot: c")
  expect_match(levels(figure$data$panel)[1L], sprintf("b, delta AIC %.1f", cmp$delta_AIC[2L]))
  expect_identical(unique(autoplot(cmp[3:1, ], models = 1:2)$data$model), c("c", "b"))
  expect_true("Normal quantile" %in% autoplot(cmp, models = "b")$data$axis)
})

test_that("the patterns of a comparison are plotted by model, with every finding", {
  patterns <- residual_patterns(car_comparison())
  expect_identical(unique(autoplot(patterns)$data$model), c("a", "b", "c"))
  expect_match(autoplot(patterns, models = "a")$labels$title, "^a: curve in hp")
})

test_that("a table of patterns that lost its flags never calls the model clean", {
  patterns <- residual_patterns(lm(mpg ~ hp, mtcars))
  expect_match(autoplot(patterns[!patterns$flagged, ])$labels$title, "some checks left out")
  expect_error(autoplot(patterns[1:3]), class = "lmvet_bad_input")
})

test_that("plot() of a fit with `which` draws the panels of plot.lm()", {
  withr::local_pdf(NULL)
  plot(lm(mpg ~ wt, mtcars), which = 2)
  expected <- par("usr")
  plot(0)
  plot(fit_ols(mpg ~ wt, mtcars), which = 2)
  expect_equal(par("usr"), expected)
})

test_that("names stay text, and are cut only as far as the device demands", {
  labels <- c("{a} | <b>", "`x` ~ alpha * 100%", "a rather long name for the third of the models")
  figure <- autoplot(car_comparison(labels))
  has <- function(text, label) any(grepl(label, text, fixed = TRUE))
  expect_no_warning(small <- drawn_text(figure))
  expect_true(has(small, paste0("bold(\"", labels[1L])) && has(small, labels[2L]))
  expect_false(has(small, labels[3L]))
  expect_true(has(drawn_text(figure, 12, 8), labels[3L]))
})

test_that("the caption says when the rows are a sample", {
  cmp <- compare_models(
    list(a = mpg ~ wt), data = partitions(list(1:16, 17:32), function(rows) mtcars[rows, ])
  )
  attr(cmp, "lmvet")$extra$sample_note <- "A sample of 32 rows."
  expect_match(plotted_caption(autoplot(cmp)), "A sample of 32 rows.", fixed = TRUE)
})

test_that("bad arguments are refused by name", {
  cmp <- car_comparison()
  expect_error(autoplot(cmp, type = "qq"), "type", class = "lmvet_bad_input")
  expect_error(autoplot(cmp, models = "d"), "models", class = "lmvet_bad_input")
  expect_error(autoplot(cmp, models = 4), "models", class = "lmvet_bad_input")
  expect_error(autoplot(cmp, models = mean), "models", class = "lmvet_bad_input")
  expect_error(autoplot(cmp, max_rows = 0), "max_rows", class = "lmvet_bad_input")
  expect_error(plot(fit_ols(mpg ~ wt, mtcars), colour = 1), "colour", class = "lmvet_bad_input")
})

test_that("a model that is both lowest and the sweet spot is named once", {
  cmp <- compare_models(list(a = mpg ~ qsec, b = mpg ~ wt), data = mtcars)
  expect_identical(autoplot(cmp)$labels$subtitle, "Lowest AIC, and the sweet spot: b.")
})
