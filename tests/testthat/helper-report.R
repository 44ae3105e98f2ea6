study_comparison <- function(...) {
  formulas <- list(
    m1 = final ~ study, m2 = final ~ study + prior_gpa,
    m3 = final ~ study + prior_gpa + attend + format + works
  )
  compare_models(formulas, data = lmvet::studyhabits, ...)
}

awkward_labels <- c("{x}", "a|b", "<b>c</b>", "`d`")

awkward_name_comparison <- function() {
  data <- stats::setNames(mtcars[c("mpg", "hp", "wt")], c("{y}|", "<b>hp", "wt"))
  formulas <- list(`{y}|` ~ `<b>hp`, `{y}|` ~ wt, `{y}|` ~ ., `{y}|` ~ 1)
  compare_models(stats::setNames(formulas, awkward_labels), data = data)
}

# What `print()` shows, as one line.
printed_text <- function(x, ...) {
  gsub(" +", " ", paste(utils::capture.output(print(x, ...)), collapse = " "))
}

markdown_to <- function(markdown, format) {
  testthat::skip_if_not_installed("rmarkdown")
  testthat::skip_if_not(rmarkdown::pandoc_available())
  input <- withr::local_tempfile(lines = as.character(markdown))
  output <- withr::local_tempfile()
  rmarkdown::pandoc_convert(input, format, "markdown", output, options = "--wrap=none")
  readLines(output, encoding = "UTF-8")
}
