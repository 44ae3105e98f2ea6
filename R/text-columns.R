# Text columns as people really save them: blanks, stray spaces, and numbers that were read as text.

missing_markers <- c(
  "na", "n/a", "n.a.", "#n/a", "nan", "null", "missing", "-", "--", ".", "?", "#div/0!", "#value!"
)

# Digits with separators, and perhaps a sign, a currency symbol or a percent sign.
looks_numeric <- function(text) {
  pattern <- "^[-+(<>\u2212\\p{Sc}\\h]*[.,]?\\d[\\d.,'\\h]*([eE][-+]?\\d+)?[%)\\p{Sc}\\h]*$"
  grepl(pattern, text, perl = TRUE)
}

# Such as 2024-01-31, 31/1/24, 31-Jan-24 and January 31, 2024, perhaps with a time after them.
are_dates <- function(values) {
  if (length(values) < 3L || !grepl("[0-9]", values[1L])) return(FALSE)
  month <- paste0("(", paste(month.abb, collapse = "|"), ")[a-z]*")
  starts <- gsub("MONTH", month, r"(\d{1,4}[-/]\d\d?[-/]|\d\d?[- ]MONTH[-, ]+|MONTH \d\d?,? )")
  all(grepl(paste0("^(", starts, r"()\d{1,4}\b)"), values, ignore.case = TRUE, perl = TRUE))
}

is_r_number <- function(text) {
  !is.na(suppressWarnings(as.numeric(text)))
}

# The distinct values of a text column, without the spaces around them.
tidy_labels <- function(labels, name) {
  if (!all(validEnc(labels))) {
    abort_bad_input(c(
      "{.var {name}} holds text that is not valid in this encoding.",
      i = "Read the file with its own encoding, such as {.code fileEncoding = \"latin1\"}."
    ))
  }
  gsub("^[\\h\\v]+|[\\h\\v]+$", "", labels, perl = TRUE)
}

# A blank is missing, and labels that differ only by the spaces around them are one level.
clean_categories <- function(x, name) {
  declared <- is.factor(x)
  written <- if (declared) levels(x) else unique(x)
  labels <- tidy_labels(written, name)
  values <- unique(labels[nzchar(labels) & !is.na(labels)])
  if (!any(startsWith(name, c("factor(", "as.factor(", "ordered(")))) {
    # A factor of clean numbers was made on purpose.
    if (!declared || !all(is_r_number(values))) check_labels(values, name, declared, length(x))
  }
  if (!all(nzchar(labels)) || anyDuplicated(labels)) {
    labels[!nzchar(labels)] <- NA
    tidied <- labels[match(x, written)]
    x <- if (declared) factor(tidied, values, ordered = is.ordered(x)) else tidied
  }
  x
}

check_labels <- function(values, name, declared, rows) {
  numeric <- looks_numeric(values)
  if (sum(numeric) >= 2L) check_not_numbers(values, numeric, name)
  if (!declared) remark_on_labels(values, numeric, name, rows)
}

# A few whole numbers may well be codes.
check_not_numbers <- function(values, numeric, name) {
  marker <- tolower(values) %in% missing_markers
  if (mean(numeric[!marker]) < 0.8) return(invisible())
  if (any(length(values) > 10L, marker, grepl("[.,]", values[numeric]))) {
    abort_not_numbers(values, name, "predictor")
  }
}

remark_on_labels <- function(values, numeric, name, rows) {
  folded <- tolower(values)
  if (anyDuplicated(folded)) {
    twins <- values[folded %in% folded[duplicated(folded)]]
    inform_user("In {.var {name}}, {.val {twins}} differ only in letter case, and count apart.")
  } else if (any(folded %in% missing_markers)) {
    markers <- values[folded %in% missing_markers]
    inform_user("In {.var {name}}, {.val {markers}} count{?s/} as a category, not as missing.")
  } else if (are_dates(values)) {
    inform_user(c(
      "{.var {name}} holds dates as text, so it counts as {length(values)} categories.",
      i = "For a trend, convert it with {.fn as.Date}. To keep the categories, use {.fn factor}."
    ))
  } else if (length(values) > max(10L, rows / 2) || sum(numeric) > 2L) {
    inform_user("{.var {name}} is text, so it counts as {length(values)} categories.")
  }
}

abort_not_numbers <- function(x, name, role) {
  values <- tidy_labels(as.character(unique(x[!is.na(x)])), name)
  odd <- values[nzchar(values) & !is_r_number(values)]
  odd <- utils::head(odd[order(looks_numeric(odd))], 5L)
  abort_bad_input(c(
    if (role == "predictor") {
      "{.var {name}} looks like numbers, but was read as text."
    } else {
      "The {role} {.var {name}} must be numbers, not text or a factor."
    },
    x = if (length(odd)) "These values are not numbers: {.val {odd}}.",
    i = if (length(odd)) {
      "Correct them, or read the file with the right {.arg dec} and {.arg na.strings}."
    } else {
      "Convert it with {.code as.numeric(as.character(...))}."
    },
    i = if (role == "predictor") "If they are categories, wrap the column in {.fn factor}."
  ))
}
