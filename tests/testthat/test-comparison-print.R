test_that("the printout shows the lowest AIC and the sweet spot when they differ", {
  expect_snapshot(study_comparison())
  expect_snapshot(study_comparison(diagnose = FALSE, keep = "attend"))
})

test_that("the printout says when no candidate is adequate", {
  expect_snapshot(compare_models(list(a = mpg ~ hp, b = mpg ~ disp), data = mtcars))
})

test_that("a sweet spot that took over from a curved model says why", {
  formulas <- list(line = mpg ~ hp, curve = mpg ~ poly(hp, 2))
  expect_snapshot(compare_models(formulas, data = mtcars, bic_gap = 20))
})

test_that("finding nothing in few rows is not called adequate", {
  cmp <- compare_models(list(a = mpg ~ wt, b = mpg ~ 1), data = mtcars[1:12, ])
  expect_snapshot(cmp)
  expect_no_match(printed_text(cmp), "adequate")
})

test_that("one model, ties and exact fits are worded for what they are", {
  compare <- function(...) compare_models(list(...), data = mtcars, diagnose = FALSE)
  expect_snapshot({
    compare(m1 = mpg ~ wt)
    compare(a = mpg ~ poly(hp, 2), b = mpg ~ hp + I(hp^2), c = mpg ~ poly(hp, 3))
    compare(a = mpg ~ wt, b = mpg ~ hp, exact = mpg ~ I(2 * mpg))
    compare(exact = mpg ~ I(2 * mpg))
  })
})

test_that("notes are printed, and scores that mean nothing are left out", {
  fits <- list(raw = lm(mpg ~ wt, mtcars), logged = lm(log(mpg) ~ wt, mtcars))
  expect_snapshot(compare_models(fits, scale = "original", diagnose = FALSE))
  cmp <- study_comparison()
  attr(cmp, "lmvet")$extra$fragile <- list(note = "Without row {7} the order changes.")
  expect_match(printed_text(cmp), "Note: Without row {7} the order changes.", fixed = TRUE)
})

test_that("close AICs are printed with the digits that tell them apart", {
  data <- transform(mtcars, near = wt + 1e-6 * hp)
  fits <- list(a = lm(mpg ~ wt, data), b = lm(mpg ~ near, data))
  lines <- utils::capture.output(compare_models(fits, diagnose = FALSE))
  cells <- strsplit(sub(" \\*", "", grep("^[ab] ", lines, value = TRUE)[1:2]), " +")
  shown <- as.numeric(vapply(cells, `[`, "", 3L))
  expect_equal(shown, unname(vapply(fits, AIC, 0)), tolerance = 1e-4)
  expect_gt(shown[1], shown[2])
})

test_that("a thousand models with long names print briefly, in 80 columns of ASCII", {
  terms <- utils::combn(c(names(mtcars)[-1], "log(hp)", "log(wt)", "log(disp)"), 5)[, 1:1000]
  formulas <- apply(terms, 2, stats::reformulate, "mpg")
  names(formulas) <- paste("the model with", apply(terms, 2, toString))
  cmp <- compare_models(formulas, data = mtcars, diagnose = FALSE)
  lines <- utils::capture.output(cmp)
  expect_lte(max(nchar(lines)), 80)
  expect_equal(sum(startsWith(lines, "the model with") & grepl("  [0-9]", lines)), 20)
  expect_false(any(grepl("[^ -~]", lines)))
  expect_match(printed_text(cmp), "adds the other 980", fixed = TRUE)
  expect_match(printed_text(cmp), names(formulas)[which.min(cmp$AIC)], fixed = TRUE)
  expect_error(print(cmp, n = 0), class = "lmvet_bad_input")
})

test_that("a short printout keeps the sweet spot and the lowest AIC", {
  lines <- utils::capture.output(print(study_comparison(), n = 2))
  expect_equal(substr(grep("^m[1-3] .*[0-9]$", lines, value = TRUE), 1, 4), c("m2 *", "m3  "))
})

test_that("a search's table prints", {
  expect_snapshot(best_subsets(mpg ~ wt + hp + qsec + am, mtcars, top = 3, diagnose = FALSE))
})

test_that("a verdict on partitions says that it saw a sample, and names no call that fails", {
  halves <- function(data) {
    partitions(1:2, function(i) data[seq(i, nrow(data), 2), ], sample_size = 100)
  }
  expect_match(printed_text(compare_models(final ~ study, data = halves(studyhabits))),
               "No pattern was found in a sample of the residuals")
  expect_match(printed_text(compare_models(mpg ~ hp, data = halves(mtcars))),
               "then residual_patterns()", fixed = TRUE)
})

test_that("a knitted search lists its formulas in a second table", {
  skip_if_not_installed("knitr")
  found <- best_subsets(mpg ~ wt + hp + qsec + am, mtcars, top = 3, diagnose = FALSE)
  html <- markdown_to(knitr::knit_print(found), "html")
  expect_equal(sum(startsWith(html, "<table")), 2)
  expect_true(all(found$formula %in% gsub("<[^>]*>", "", html)))
})

test_that("names stay text in the console", {
  text <- printed_text(summary(awkward_name_comparison()))
  for (label in c(awkward_labels, "{y}|")) expect_match(text, label, fixed = TRUE)
})

test_that("knitting gives a real table and then the verdict, with names as text", {
  skip_if_not_installed("knitr")
  expect_snapshot(cat(knitr::knit_print(study_comparison())))
  markdown <- knitr::knit_print(awkward_name_comparison())
  html <- markdown_to(markdown, "html")
  expect_equal(sum(startsWith(html, "<tr")), 5)
  first_cells <- gsub("<[^>]*>| \\*", "", html[which(startsWith(html, "<tr"))[-1] + 1])
  expect_equal(first_cells, c("{x}", "a|b", "&lt;b&gt;c&lt;/b&gt;", "`d`"))
  expect_false(any(grepl("<b>", html)))
  expect_gt(grep("Lowest AIC of these candidates", html), grep("</table>", html))
  latex <- markdown_to(markdown, "latex")
  expect_true(any(grepl("\\begin{longtable}", latex, fixed = TRUE)))
  expect_false(any(grepl("[^ -~]", latex)))
})
