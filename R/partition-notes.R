# What a comparison of partitions says about where its results come from.

extreme_count <- 5L
extreme_measures <- c(outlying = "studentized", influential = "cooks")

extreme_table <- function(reports, models, labels) {
  found <- unlist(lapply(reports, `[`, names(extreme_measures)), recursive = FALSE)
  counts <- vapply(found, nrow, 0L)
  table <- data.frame(
    model = rep(rep(models, each = length(extreme_measures)), counts),
    kind = rep(names(found), counts), do.call(rbind, found), row.names = NULL
  )
  table$partition <- labels[table$partition]
  table$row <- as.integer(table$row)
  table
}

sample_caption <- function(sampled, rows) {
  if (sampled == rows) return(paste0("All ", count_of(rows, "row"), " of the partitions."))
  paste0("An even sample of ", format_count(sampled), " of the ", format_count(rows), " rows.")
}

# Marks patterns as those of a comparison's sample, if it has one. A rare level may have a single
# row there, whose leverage of 1 is no fact about the data.
mark_sampled <- function(patterns, state) {
  if (!isTRUE(state$extra$partitioned)) return(patterns)
  attr(patterns, "lmvet")$sample_note <- state$extra$sample_note
  has_none <- state$scores$leverage_one[match(patterns$model, names(state$set$models))] == 0
  lone <- patterns$pattern == "influence" & patterns$flagged & is.na(patterns$p_value) & has_none
  patterns$flagged[lone] <- patterns$checked[lone] <- FALSE
  patterns$note[lone] <- "Not checked: the sample has too few rows of a rare kind."
  patterns$headline[lone] <- ""
  patterns$rows[lone] <- list(character())
  patterns$positions[lone] <- list(integer())
  patterns
}

source_note <- function(state, sampled, data) {
  rows <- state$scores$n[[1L]]
  scores <- paste0(
    "The scores come from all ", count_of(rows, "row"), " in ",
    count_of(length(data$labels), "partition")
  )
  if (is.null(state$patterns)) return(paste0(scores, "."))
  if (sampled == rows) return(paste0(scores, ", and so do the residual checks and plots."))
  paste0(
    scores, ". The residual checks and plots come from an evenly drawn sample of ",
    format_count(sampled), " rows, and can miss what is rare."
  )
}

# Of the sweet spot, or else of the model with the lowest AIC.
extremes_note <- function(state) {
  best <- order(!state$table$sweet_spot, state$table$delta_AIC)[[1L]]
  extremes <- state$extra$extremes[state$extra$extremes$model == state$table$model[[best]], ]
  describe <- function(kind, most) {
    rows <- utils::head(extremes[extremes$kind == kind, ], most)
    values <- as.character(signif(rows[[extreme_measures[[kind]]]], 3L))
    values[grepl("Inf", values, fixed = TRUE)] <- "too large to compute"
    list_words(paste0(values, " (row ", rows$row, " of partition ", rows$partition, ")"))
  }
  if (!all(names(extreme_measures) %in% extremes$kind)) return(character())
  n <- state$scores$n[[best]]
  bound <- stats::qt(0.025 / n, n - state$scores$p[[best]] - 1, lower.tail = FALSE)
  beyond <- sum(abs(extremes$studentized[extremes$kind == "outlying"]) > bound)
  shown <- min(max(beyond, 1L), 3L)
  paste0(
    "In all the rows, the most extreme studentized ", if (shown > 1L) "residuals" else "residual",
    " of ", state$table$model[[best]], if (shown > 1L) " are " else " is ",
    describe("outlying", shown), "; chance alone seldom gives one beyond ", signif(bound, 3L),
    if (beyond > 0L) ", so check those that are, flagged or not",
    ". The largest Cook's distance is ", describe("influential", 1L), "."
  )
}
