cmp <- study_comparison()
verdict_pattern <- "Lowest AIC|Sweet spot|sweet spot"

expect_plain <- function(x) {
  testthat::expect_identical(class(x), "data.frame")
  testthat::expect_null(attr(x, "lmvet"))
}

test_that("sorting and adding columns keep the verdict", {
  sorted <- cmp[order(cmp$AIC), ]
  sorted$rank <- 1:3
  expect_match(printed_text(sorted), "rank m3 .* m2 \\* .* m1 .* these candidates: m3")
})

test_that("dropping models drops the verdict and keeps the values", {
  expect_snapshot(cmp[-3, ])
  for (part in list(head(cmp, 1), subset(cmp, p < 7), cmp[2:3, ][1, ], split(cmp, 1:3)[[2]])) {
    expect_s3_class(part, "lmvet_comparison")
    expect_no_match(printed_text(summary(part)), verdict_pattern)
    expect_equal(part$delta_AIC, cmp$delta_AIC[match(part$model, cmp$model)])
  }
})

test_that("any other edit gives a plain data frame", {
  expect_plain(as.data.frame(cmp))
  expect_plain(cmp[c("model", "AIC")])
  expect_plain(cmp[0, ])
  expect_plain(cmp[c(1, 1, 2), ])
  expect_plain(cmp[c(1, NA), ])
  expect_plain(rbind(cmp, cmp))
  expect_plain(within(cmp, AIC <- rev(AIC))) # nolint: object_name_linter.
  expect_plain(`[<-`(cmp, 1, "AIC", value = 0))
  expect_plain(`[[<-`(cmp, "model", value = c("m3", "m2", "m1")))
  expect_plain(`$<-`(cmp, "BIC", NULL))
  expect_plain(stats::setNames(cmp, toupper(names(cmp))))
  expect_identical(cmp[, "AIC"], cmp$AIC)
})

test_that("an edit behind the methods' back shows no verdict either", {
  edited <- unclass(cmp)
  edited$AIC[1] <- 0
  class(edited) <- class(cmp)
  expect_no_match(printed_text(edited), verdict_pattern)
  expect_error(model_memo(edited, 1), class = "lmvet_bad_input")
})

test_that("dplyr's verbs follow the same rules", {
  skip_if_not_installed("dplyr")
  expect_match(printed_text(dplyr::arrange(cmp, AIC)), "these candidates: m3")
  expect_match(printed_text(dplyr::mutate(cmp, twice = 2 * p)), "twice.*these candidates: m3")
  expect_match(printed_text(dplyr::relocate(cmp, AIC)), "these candidates: m3")
  expect_match(printed_text(dplyr::filter(cmp, p < 7)), "2 of the 3 models")
  expect_match(printed_text(dplyr::slice_min(cmp, BIC)), "1 of the 3 models")
  expect_plain(dplyr::mutate(cmp, AIC = -AIC))
  expect_plain(dplyr::select(cmp, model, AIC))
  expect_plain(dplyr::rename(cmp, name = model))
  expect_plain(dplyr::bind_rows(cmp, cmp))
  expect_no_match(printed_text(dplyr::group_by(cmp, p)), verdict_pattern)
})
