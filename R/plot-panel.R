# One residual panel as plain data: its points, the shapes of its findings, and its x axis.

most_points <- 2000L
most_named_rows <- 4L

# `patterns` names the findings whose shapes belong on this axis; `cells` is the thinning grid.
residual_panel <- function(source, axis, patterns, cells) {
  values <- axis_values(source, axis)
  x <- values$x
  shapes <- finding_shapes(source, axis, patterns, x)
  window <- shapes$serial$window
  if (!is.null(window)) {
    x[x < window[1L] | x > window[2L]] <- NA
    values$title <- paste(values$title, "(part)")
    shapes <- shapes["serial"]
  }
  points <- panel_points(source, x, cells)
  if (axis$kind == "normal") {
    shapes$reference <- normal_reference(x, source$residuals)
    if ("nonnormal" %in% patterns) shapes$nonnormal <- normal_shape(points)
  } else {
    shapes$reference <- list(lines = shape_lines(c(-Inf, Inf), 0, "zero", "reference"))
  }
  if (any(c("outliers", "influence") %in% patterns)) shapes$rows <- row_labels(points, source)
  c(merge_shapes(shapes), list(
    points = points, model = source$label, kind = axis$kind, x_title = values$title,
    ticks = if (is.factor(x)) level_ticks(x), thinned = length(x) > most_points
  ))
}

finding_shapes <- function(source, axis, patterns, x) {
  # Rows that are flagged on their own account must not bend the shapes.
  y <- replace(source$residuals, source$marked, NA)
  shapes <- list()
  if ("curvature" %in% patterns) shapes$curvature <- curve_shape(x, y)
  if ("funnel" %in% patterns) shapes$funnel <- funnel_shape(x, y, shapes$curvature$lines)
  if ("serial" %in% patterns) shapes$serial <- serial_shape(x, source$residuals)
  if (!is.null(axis$by)) {
    by <- model_predictors(source$set, source$i)[[axis$by]]
    shapes$interaction <- interaction_shape(x, y, by, axis$by)
  }
  shapes
}

# The rows to draw. `count` is the number of rows in the same cell of the thinning grid.
panel_points <- function(source, x, cells) {
  y <- source$residuals
  # Levels are spread by a fixed sequence, which leaves R's random numbers alone.
  if (is.factor(x)) {
    turns <- seq_along(x) * 0.618034
    x <- as.integer(x) + 0.5 * (turns - floor(turns) - 0.5)
  }
  x <- as.numeric(x)
  rows <- which(!is.na(x))
  counts <- rep(1L, length(rows))
  if (length(rows) > most_points) {
    thinned <- cpp_thin_scatter(x, y, cells)
    added <- setdiff(source$marked[!is.na(x[source$marked])], thinned$rows)
    rows <- c(thinned$rows, added)
    counts <- c(thinned$counts, rep(1L, length(added)))
  }
  points <- data.frame(
    x = x[rows], y = y[rows], row = model_row_names(source$set, source$i, rows),
    count = counts, flagged = rows %in% source$marked
  )
  points[order(points$flagged, points$count), ]
}

# Names the flagged rows with the largest residuals; the most influential is always among them.
row_labels <- function(points, source) {
  marked <- source$marked
  size <- abs(source$residuals[marked])
  pull <- size * sqrt(source$leverages[marked]) / (1 - source$leverages[marked])
  named <- marked[utils::head(unique(c(which.max(pull), order(-size))), most_named_rows)]
  points <- points[points$flagged & points$row %in% model_row_names(source$set, source$i, named), ]
  list(labels = data.frame(x = points$x, y = points$y, text = shorten(points$row, 18L)))
}

level_ticks <- function(x) {
  shown <- evenly_spaced(nlevels(x), 12L)
  stats::setNames(shown, shorten(levels(x)[shown], max(30L %/% length(shown), 6L)))
}
