# The bounded sample. Each short run of rows has a key, and the runs with the lowest keys are kept,
# which needs no count of the rows in advance. Keys step by the golden ratio, so the runs are spread
# evenly and never fall in step with a cycle in the data.
#
# A "piece" is a list of columns, `data`, with other lists or vectors on the same rows.

# On a worker. `rows` are the usable ones; no key above `cutoff` can make the sample any more.
draw_piece <- function(columns, rows, index, size, cutoff) {
  run_length <- min(max(size %/% 250L, 1L), 20L)
  runs <- seq_len(ceiling(length(rows) / run_length))
  keys <- (runs * (sqrt(5) - 1) / 2 + index * sqrt(2)) %% 1
  runs <- runs[keys <= min(cutoff, nth_lowest(keys, size %/% run_length + 2L))]
  places <- rep((runs - 1) * run_length, each = run_length) + seq_len(run_length)
  places <- places[places <= length(rows)]
  list(
    data = lapply(columns, take_rows, rows[places]), key = keys[ceiling(places / run_length)],
    partition = rep(index, length(places)), row = rows[places]
  )
}

nth_lowest <- function(x, n) {
  if (length(x) < n) Inf else sort(x, partial = n)[[n]]
}

new_sample <- function(size) {
  list(size = size, pieces = list(), keys = numeric(), cutoff = Inf)
}

add_to_sample <- function(sample, piece) {
  sample$pieces <- c(sample$pieces, list(piece))
  keys <- c(sample$keys, piece$key)
  sample$cutoff <- nth_lowest(keys, sample$size)
  sample$keys <- keys[keys <= sample$cutoff]
  held <- sum(lengths(lapply(sample$pieces, `[[`, "key")))
  if (held > 4 * sample$size) sample$pieces <- list(sampled_rows(sample))
  sample
}

# In the order of the data.
sampled_rows <- function(sample) {
  piece <- bind_pieces(sample$pieces)
  take_piece(piece, sort(utils::head(order(piece$key), sample$size)))
}

take_piece <- function(piece, rows) {
  if (rlang::is_bare_list(piece)) lapply(piece, take_piece, rows) else take_rows(piece, rows)
}

bind_pieces <- function(pieces) {
  first <- pieces[[1L]]
  if (rlang::is_bare_list(first)) {
    fields <- stats::setNames(seq_along(first), names(first))
    return(lapply(fields, function(j) bind_pieces(lapply(pieces, `[[`, j))))
  }
  if (is.matrix(first)) return(do.call(rbind, pieces))
  if (!is.factor(first)) return(unname(do.call(c, pieces)))
  bound <- unlist(pieces, use.names = FALSE)
  oldClass(bound) <- oldClass(first)
  if (identical(levels(bound), levels(first))) attr(bound, "contrasts") <- attr(first, "contrasts")
  bound
}
