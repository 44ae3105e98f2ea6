test_that("format_distinct() never hides a difference", {
  expect_equal(format_distinct(c(780123.4, 780512.4), 1), c("780123.4", "780512.4"))
  expect_equal(format_distinct(c(10.001, 10.002, NA), 1), c("10.001", "10.002", "NA"))
  expect_equal(format_distinct(c(0.004, 12), 1), c("0.004", "12.000"))
  expect_equal(format_distinct(c(1.5e-300, 1.6e-300)), c("1.50e-300", "1.60e-300"))
  expect_equal(format_distinct(c(-Inf, 3, 4)), c("-Inf", "3", "4"))
  expect_equal(format_distinct(c(0.1 + 0.2, 0.3)), c("0.300", "0.300"))
  withr::local_seed(1)
  for (power in -8:11) {
    x <- 10^power * (1 + cumsum(10^stats::runif(5, -8, 0)))
    expect_false(is.unsorted(as.numeric(format_distinct(x)), strictly = TRUE))
  }
})

test_that("print_table() fits the line and loses no text", {
  wide <- data.frame(name = strrep("n", 100), matrix(1e6 + 1:12, 1), note = strrep("word ", 40))
  lines <- utils::capture.output(print_table(wide))
  expect_lte(max(nchar(lines)), 80)
  words <- unlist(strsplit(lines, " +"))
  expect_true(all(as.character(1e6 + 1:12) %in% words))
  expect_equal(sum(words == "word"), 40)
})

test_that("shorten() keeps different labels different", {
  labels <- c(paste0("a long start ", 1:2, " and a long end"), "short", "short")
  short <- shorten(labels, 14)
  expect_lte(max(nchar(short)), 14)
  expect_equal(match(short, short), match(labels, labels))
})

test_that("list_words() counts what it leaves out", {
  expect_equal(list_words(character()), "")
  expect_equal(list_words(c("a", "b", "c")), "a, b and c")
  expect_equal(list_words(letters, 2), "a, b and 24 more")
})

test_that("escaped text and code spans come through pandoc unchanged", {
  text <- c("{x}", "a|b", "<b>x</b>", "`a` ``b", "*a* _b_ a_b", "$x$ ~y~ ^z^", "[a](b)", "1. a",
            "- a -- b", "# a", "a\\b &amp; @c", "r ~ x")
  paragraphs <- paste0(c(escape_markdown(text), markdown_code(text)), "\n")
  expect_equal(Filter(nzchar, markdown_to(paragraphs, "plain")), c(text, text))
})
