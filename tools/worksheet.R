# Rewrites the students' worksheet, which is the lab vignette without its answers.
#
#   Rscript tools/worksheet.R

lab <- readLines("vignettes/week-12-lab.Rmd")
body <- lab[-seq_len(which(lab == "---")[2L])]

# Keeps the lines outside each `opening` ... `closing` block, and puts `instead` where it stood.
replace_blocks <- function(lines, opening, closing, instead = NULL) {
  opens <- startsWith(lines, opening)
  closes <- startsWith(lines, closing)
  stopifnot(sum(opens) == sum(closes))
  inside <- cumsum(opens) > cumsum(closes) | closes
  unlist(ifelse(opens, list(instead), as.list(lines))[opens | !inside])
}

body <- replace_blocks(body, "<details>", "</details>", "*Your answer:*")
body <- replace_blocks(body, "<!-- vignette only -->", "<!-- end -->")
header <- c(
  "---",
  "title: \"Week 12 lab: comparing and choosing models\"",
  "author: \"Your name\"",
  "output:",
  "  html_document:",
  "    math_method: mathml",
  "---",
  "",
  "Run each chunk as you reach it, and write under each *Your answer*, adding chunks as you need.",
  "Afterwards, compare with the answers in `vignette(\"week-12-lab\", package = \"lmvet\")`."
)
text <- gsub("\n{3,}", "\n\n", paste(c(header, body), collapse = "\n"))
writeLines(text, "inst/rmarkdown/templates/week-12-lab/skeleton/skeleton.Rmd")
