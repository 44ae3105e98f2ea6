# Exact quantiles of a partitioned column. A sketch of each partition's order brackets each
# quantile, and a second pass fetches the few values inside the brackets.

sketch_size <- 2000L

# Each of `values` stands for the `counts` sorted values that end with it.
sketch_order <- function(x, need) {
  if (length(need$probs) == 2L) return(list(values = range(x), counts = c(1, length(x) - 1)))
  ranks <- round(seq(1, length(x), length.out = min(length(x), sketch_size)))
  list(values = sort(x)[ranks], counts = diff(c(0, ranks)))
}

# For each basis, its quantiles as stats::quantile() defines them; NULL if it is no spline.
exact_quantiles <- function(data, plan, needs, summaries) {
  needs <- Map(function(need, columns) {
    if (!is.null(need$probs)) c(need, bracket_ranks(columns[[1L]], need$probs))
  }, needs, summaries)
  open <- which(vapply(needs, function(need) any(need$lower < need$upper), NA))
  if (length(open) > 0L) {
    found <- collect_pass(data, plan, "Placing knots", fill_brackets, needs = needs[open])
    for (k in seq_along(open)) {
      needs[[open[k]]]$lower <- order_statistics(needs[[open[k]]], lapply(found, `[[`, k))
    }
  }
  lapply(needs, function(need) {
    if (is.null(need)) return(NULL)
    ends <- matrix(need$lower, ncol = 2L)
    between <- (1 - need$fraction) * ends[, 1L] + need$fraction * ends[, 2L]
    ifelse(ends[, 1L] == ends[, 2L], ends[, 1L], between)
  })
}

# The value of each of `ranks` lies from `lower` to `upper`.
bracket_ranks <- function(sketches, probs) {
  values <- unlist(lapply(sketches, `[[`, "values"))
  counts <- unlist(lapply(sketches, `[[`, "counts"))
  # The values that a sketch skips are no smaller than the one before them.
  skipped_after <- unlist(lapply(sketches, function(sketch) c(sketch$counts[-1L] - 1, 0)))
  sorted <- order(values)
  first_reaching <- function(counts, ranks) {
    values[sorted][findInterval(ranks - 0.5, cummax(cumsum(counts[sorted]))) + 1L]
  }
  place <- 1 + (sum(counts) - 1) * probs
  ranks <- c(floor(place), ceiling(place))
  lower <- replace(first_reaching(1 + skipped_after, ranks), ranks == sum(counts), max(values))
  upper <- replace(first_reaching(counts, ranks), ranks == 1, min(values))
  list(ranks = ranks, fraction = place - floor(place), lower = lower, upper = upper)
}

# On a worker: the count up to each bracket's lower end, and the values strictly inside it.
fill_brackets <- function(columns, plan, needs, ...) {
  lapply(needs, function(need) {
    x <- basis_columns(columns, need)[[1L]]
    Map(function(lower, upper) {
      above <- x[x > lower]
      list(up_to = length(x) - length(above), inside = above[above < upper])
    }, need$lower, need$upper)
  })
}

order_statistics <- function(need, by_partition) {
  vapply(seq_along(need$ranks), function(j) {
    brackets <- lapply(by_partition, `[[`, j)
    inside <- sort(as.double(unlist(lapply(brackets, `[[`, "inside"))))
    place <- need$ranks[[j]] - sum(vapply(brackets, `[[`, 0, "up_to"))
    c(need$lower[[j]], inside, need$upper[[j]])[[min(max(place, 0), length(inside) + 1) + 1]]
  }, 0)
}
