# Plain text for every printout. Nothing here reads its input as a template, so users' names
# stay text.

line_width <- function() {
  max(40L, min(80L, getOption("width")))
}

text_width <- function(text) {
  nchar(text, type = "width", keepNA = FALSE)
}

# Control characters would break a table's lines or a paragraph's markup.
single_line <- function(text) {
  gsub("[[:cntrl:]]+", " ", text)
}

pad <- function(text, width, right = FALSE) {
  blanks <- strrep(" ", pmax(0L, width - text_width(text)))
  if (right) paste0(blanks, text) else paste0(text, blanks)
}

# Prints each element of `text` as a wrapped paragraph; `exdent` indents its later lines.
print_paragraph <- function(text, indent = 0L, exdent = indent) {
  writeLines(strwrap(single_line(text), line_width() + 1L, indent = indent, exdent = exdent))
}

# Prints a data frame within the line width. Numbers go through `format_distinct()` and are set
# flush right, as is text that holds only numbers; other text wraps within its column.
print_table <- function(df, width = line_width()) {
  cells <- Map(function(name, column) c(name, table_cells(column)), names(df), df)
  right <- vapply(cells, function(column) holds_numbers(column[-1L]), NA)
  widths <- fit_widths(vapply(cells, function(column) max(text_width(column)), 0), !right, width)
  blocks <- column_blocks(widths, width)
  for (block in seq_along(blocks)) {
    if (block > 1L) writeLines("")
    shown <- blocks[[block]]
    writeLines(table_lines(cells[shown], widths[shown], right[shown]))
  }
  invisible(df)
}

table_cells <- function(column) {
  if (is.numeric(column)) return(format_distinct(column))
  text <- if (is.list(column)) vapply(column, toString, "") else as.character(column)
  single_line(replace(text, is.na(text), "NA"))
}

holds_numbers <- function(text) {
  all(grepl("^([<>]? ?[-+]?([0-9][0-9.,]*(e[-+][0-9]+)?%?|Inf)|NA|NaN|-|)$", text))
}

# Narrows the widest of the `flexible` columns until the table fits or they are all narrow.
fit_widths <- function(widths, flexible, width, narrowest = 12L) {
  capped <- function(cap) ifelse(flexible, pmin(widths, cap), widths)
  fits <- function(cap) sum(capped(cap) + 2L) - 2L <= width
  capped(Find(fits, width:narrowest) %||% (2L * narrowest))
}

# Columns that still do not fit continue below, led by the first column again.
column_blocks <- function(widths, width) {
  blocks <- list(seq_len(min(1L, length(widths))))
  for (column in seq_along(widths)[-1L]) {
    last <- blocks[[length(blocks)]]
    if (length(last) > 1L && sum(widths[c(last, column)] + 2L) - 2L > width) {
      blocks <- c(blocks, list(c(1L, column)))
    } else {
      blocks[[length(blocks)]] <- c(last, column)
    }
  }
  blocks
}

table_lines <- function(cells, widths, right) {
  pieces <- Map(function(column, width) lapply(column, wrap_cell, width), cells, widths)
  heights <- Reduce(pmax, lapply(pieces, lengths))
  columns <- Map(function(column, width, right) {
    filled <- Map(function(lines, height) c(lines, character(height - length(lines))),
                  column, heights)
    pad(unlist(filled), width, right)
  }, pieces, widths, right)
  trimws(do.call(paste, c(unname(columns), sep = "  ")), "right")
}

wrap_cell <- function(text, width) {
  if (text_width(text) <= width) return(text)
  unlist(lapply(strwrap(text, width + 1L), break_word, width))
}

break_word <- function(text, width) {
  if (text_width(text) <= width) return(text)
  characters <- strsplit(text, "")[[1L]]
  lines <- split(characters, (cumsum(text_width(characters)) - 1L) %/% (width - 1L))
  vapply(lines, paste, "", collapse = "", USE.NAMES = FALSE)
}

# Formats numbers with the fewest digits at which different values look different and nothing
# but zero looks like zero. It starts from `decimals`, or else from three significant digits.
format_distinct <- function(x, decimals = NULL) {
  text <- paste(x)
  finite <- is.finite(x)
  values <- as.double(x[finite]) + 0
  largest <- max(0, abs(values))
  extreme <- largest >= 1e12 || (largest > 0 && largest < 1e-4 && is.null(decimals))
  decimals <- decimals %||% if (all(values == round(values))) 0 else 2 - floor(log10(largest))
  formats <- if (extreme) paste0("%.", 2:11, "e") else paste0("%.", max(0, decimals) + 0:9, "f")
  # Values that agree to 12 digits differ only by rounding error.
  reference <- c(0, as.numeric(sprintf("%.11e", values)))
  separates <- function(format) {
    length(unique(as.numeric(sprintf(format, reference)))) == length(unique(reference))
  }
  text[finite] <- sprintf(Find(separates, formats) %||% "%.12g", reference[-1L])
  text
}

format_count <- function(n) {
  gsub("(?<=[0-9])(?=([0-9]{3})+$)", ",", sprintf("%.0f", n), perl = TRUE)
}

# "1 row", "1,200 rows".
count_of <- function(n, noun) {
  paste(format_count(n), ifelse(n == 1, noun, paste0(noun, "s")))
}

format_p_value <- function(p) {
  ifelse(is.na(p), "NA", ifelse(p < 1e-4, "<0.0001", sprintf("%.4f", p)))
}

# Cuts the middle out of long labels. Labels that differ still differ afterwards.
shorten <- function(labels, width) {
  distinct <- unique(as.character(labels))
  cut <- function(text, width) {
    tail <- (width - 3L) %/% 2L
    short <- paste0(strtrim(text, width - 3L - tail), "...",
                    substring(text, nchar(text) - tail + 1L))
    ifelse(text_width(text) > width, short, text)
  }
  short <- cut(single_line(distinct), max(width, 5L))
  clash <- which(short %in% short[duplicated(short)])
  tags <- paste0(" #", clash)
  short[clash] <- paste0(cut(short[clash], pmax(width - nchar(tags), 5L)), tags)
  short[match(labels, distinct)]
}

# "a, b and c", or "a, b and 4 more" when there are more than `most`.
list_words <- function(x, most = 5L, conjunction = "and") {
  x <- as.character(x)
  if (length(x) > most) x <- c(x[seq_len(most)], paste(format_count(length(x) - most), "more"))
  if (length(x) < 2L) return(paste(x, collapse = ""))
  paste(toString(x[-length(x)]), conjunction, x[length(x)])
}

# An underscore inside a word is no markup, and is left readable.
escape_markdown <- function(text) {
  special <- "([][\\\\`*{}<>#|$~^@&\"]|(?<![[:alnum:]])_|_(?![[:alnum:]])|-(?=-)|^[-+:])"
  escaped <- gsub(special, "\\\\\\1", single_line(text), perl = TRUE)
  sub("^([0-9]+)([.)])( |$)", "\\1\\\\\\2\\3", escaped)
}

# A code span, fenced by more backticks than it holds. The padding also keeps knitr from taking
# a formula such as `r ~ x` for inline code.
markdown_code <- function(text) {
  text <- single_line(as.character(text))
  longest <- vapply(gregexpr("`+", text), function(run) max(0L, attr(run, "match.length")), 0L)
  fence <- strrep("`", longest + 1L)
  space <- ifelse(longest > 0L | grepl("^r[ #]", text), " ", "")
  paste0(fence, space, text, space, fence, recycle0 = TRUE)
}

# How a sentence sets users' text (`text`), names in code (`code`) and model labels (`label`).
plain_markup <- function() {
  quote_label <- function(label) {
    ifelse(grepl("^[[:alnum:]._]+$", label), label, paste0("'", shorten(label, 70L), "'"))
  }
  r_squared <- if (cli::is_utf8_output()) "R\u00b2" else "R-squared"
  list(text = identity, code = identity, label = quote_label, r_squared = r_squared)
}

markdown_markup <- function() {
  list(text = escape_markdown, code = markdown_code, label = markdown_code, r_squared = "R-squared")
}

# Joins what is not NULL into one paragraph.
sentences <- function(...) {
  paste(c(...), collapse = " ")
}
