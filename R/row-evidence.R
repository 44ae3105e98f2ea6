# What row names, omitted rows and shared predictors say about whether two views (`row_view()`)
# hold the same observations.

plain_values <- function(x) {
  if (is.factor(x) || is.logical(x)) as.character(x) else as.vector(unclass(x))
}

sort_values <- function(x) {
  sort(plain_values(x), method = "radix", na.last = TRUE)
}

# Row by row. The slack is what a trip through a text file or a change of units and back leaves.
differs <- function(x, y) {
  x <- plain_values(x)
  y <- plain_values(y)
  different <- x != y
  unknown <- which(is.na(different))
  different[unknown] <- is.na(x[unknown]) != is.na(y[unknown])
  if (is.numeric(x) && is.numeric(y)) {
    rows <- which(different)
    close <- abs(as.double(x[rows]) - y[rows]) < 1e-14 * abs(x[rows])
    different[rows[which(close)]] <- FALSE
  }
  different
}

is_monotone <- function(x, y) {
  if (!is.numeric(x) || !is.numeric(y) || anyNA(x) || anyNA(y)) return(FALSE)
  sorted <- order(x)
  steps <- sign(diff(as.double(y[sorted])))
  expected <- sign(diff(as.double(x[sorted])))
  all(steps == expected) || all(steps == -expected)
}

is_mostly_distinct <- function(x, share = 0.5) {
  length(unique(x)) > share * length(x)
}

# Data columns stand in for what is computed from them: `cut(x, 3)` depends on rows left out.
shared_columns <- function(a, b) {
  shared <- intersect(names(a$columns), names(b$columns))
  spoken_for <- vapply(a$behind[shared], function(x) length(x) > 0L && all(x %in% shared), NA)
  if (any(spoken_for)) shared[!spoken_for] else shared
}

# The first shared predictor that tells against pairing `a` with `rows` of `b`, as list(name,
# rows), or NULL. A column that was recoded between two fits does not, nor does one that was
# edited while another, with hardly any ties, stayed as it was.
conflicting_column <- function(a, b, rows) {
  shared <- shared_columns(a, b)
  if (!is.unsorted(rows) && identical(a$columns[shared], b$columns[shared])) return(NULL)
  ours <- lapply(a$columns[shared], plain_values)
  theirs <- lapply(b$columns[shared], function(x) plain_values(x)[rows])
  different <- Map(differs, ours, theirs)
  intact <- !vapply(different, any, NA)
  if (all(intact) || any(vapply(ours[intact], is_mostly_distinct, NA, share = 0.9))) return(NULL)
  name <- Find(function(name) {
    !is_recoded(ours[[name]], theirs[[name]], different[[name]])
  }, shared[!intact])
  if (!is.null(name)) list(name = name, rows = which(different[[name]]))
}

# New units for a number, a number rounded or capped, or levels renamed or merged.
is_recoded <- function(x, y, different) {
  coarsens <- function(from, to) {
    identical(to[match(from, from)], to) && (!is_mostly_distinct(from) || is_capped(from, to))
  }
  is_capped <- function(from, to) {
    is.numeric(from) && is.numeric(to) && anyDuplicated(to[different]) > 0L &&
      isFALSE(is.unsorted(to[order(from)]))
  }
  (mean(different) > 0.5 && is_monotone(x, y)) || coarsens(x, y) || coarsens(y, x)
}

has_real_names <- function(view) {
  is.character(view$names) &&
    any(grepl("[^0-9.]", utils::head(view$names, 100L), useBytes = TRUE))
}

# For each row of `a`, the row of `b` that has its name.
match_names <- function(a, b) {
  match(a$names, b$names)
}

# The same by place in the data, if the two data sets have the same length.
match_places <- function(a, b) {
  if (!is.null(a$index) && !is.null(b$index) && a$total == b$total) match(a$index, b$index)
}

# Labels that were renumbered pair unlike rows. Labels that pair like ones, and leave some rows
# over, show that those rows are other observations, whatever their responses.
labels_show_other_rows <- function(a, b) {
  leaves_rows_over <- function(rows) {
    anyNA(rows) && !any(differs(a$y, b$y[rows])[!is.na(rows)]) &&
      (all(is.na(rows)) || pairs_agree(a, b, rows))
  }
  if (leaves_rows_over(match_places(a, b))) return(TRUE)
  if (may_be_renumbered(a, b)) return(FALSE)
  rows <- match_names(a, b)
  all_relabelled <- all(is.na(rows)) && is_mostly_distinct(a$y)
  !all_relabelled && leaves_rows_over(rows)
}

may_be_renumbered <- function(a, b) {
  numbered <- function(view) {
    !is.null(view$index) && !has_real_names(view) && all(view$names == view$index)
  }
  gapless <- function(view) numbered(view) && view$total == length(view$y)
  has_real_names(a) != has_real_names(b) || gapless(a) || gapless(b) || (numbered(a) && numbered(b))
}

# For each row of `a` its row in `b`, or NA, where the views may hold different rows. NULL when
# what they store does not settle it.
pair_rows <- function(a, b) {
  if (a$response != b$response && is.numeric(a$raw_y) && identical(a$sources, b$sources) &&
        is.numeric(b$raw_y)) {
    a$y <- a$raw_y
    b[c("y", "response")] <- list(b$raw_y, a$response)
  }
  Find(function(rows) pairs_agree(a, b, rows), list(match_names(a, b), match_places(a, b))) %||%
    pair_by_values(a, b)
}

pairs_agree <- function(a, b, rows) {
  paired <- which(!is.na(rows))
  if (length(paired) == 0L) return(FALSE)
  rows <- rows[paired]
  a$y <- a$y[paired]
  a$columns <- lapply(a$columns[shared_columns(a, b)], `[`, paired)
  alike <- !any(differs(a$y, b$y[rows])) ||
    (a$response != b$response && is_monotone(a$y, b$y[rows]))
  alike && (has_real_names(a) || is.null(conflicting_column(a, b, rows)))
}

# Rows are paired by their response and shared predictors, unless that leaves a choice.
pair_by_values <- function(a, b) {
  in_a <- seq_along(a$y)
  kind <- match(c(a$y, b$y), c(a$y, b$y))
  for (name in shared_columns(a, b)) {
    values <- c(plain_values(a$columns[[name]]), plain_values(b$columns[[name]]))
    if (!any(values[in_a] %in% values[-in_a])) next
    joint <- kind + length(kind) * as.double(match(values, values))
    kind <- match(joint, joint)
  }
  ours <- tabulate(kind[in_a], length(kind))
  theirs <- tabulate(kind[-in_a], length(kind))
  shared <- ours > 0L & theirs > 0L
  if (!any(shared) || any(ours[shared] != theirs[shared])) return(NULL)
  in_turn <- function(kinds) order(kinds)[shared[sort(kinds)]]
  rows <- rep(NA_integer_, length(in_a))
  rows[in_turn(kind[in_a])] <- in_turn(kind[-in_a])
  rows
}
