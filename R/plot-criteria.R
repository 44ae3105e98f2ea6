# Each criterion against model size.

# Criteria of one `family` share a y range, which shows how much less the second one gains.
criteria_shown <- data.frame(
  column = c("r_squared", "adj_r_squared", "loo_rmse", "AIC", "BIC"),
  name = c("R\u00b2", "Adjusted R\u00b2", "Leave-one-out error", "AIC", "BIC"),
  best = c("highest", "highest", "lowest", "lowest", "lowest"),
  family = c(1L, 1L, 2L, 3L, 3L)
)

# `table` holds the models to draw, and `flagged` says which of them have a finding.
criteria_panels <- function(table, flagged, exact, words) {
  points <- criteria_points(table, flagged, exact)
  if (nrow(points) == 0L) {
    abort_bad_input("There are no criteria to plot: every model fits exactly.")
  }
  frames <- criteria_frames(points)
  points$panel <- frames$panel[match(points$criterion, frames$column_name)]
  missing <- criteria_shown$name[!criteria_shown$column %in% points$criterion]
  words$notes <- c(
    if (any(points$sweet_spot)) "Dashed line and ring: the sweet spot.",
    if (any(points$flagged)) "Triangles: a pattern remains in the residuals.",
    if (!all(points$frontier)) "The line joins the best model of each size.",
    if (any(exact)) {
      paste0("Exact fits are left out: ", list_words(shorten(table$model[exact], 20L), 3L), ".")
    },
    if (length(missing)) paste0("Not defined for these models: ", list_words(missing), "."),
    words$notes
  )
  words$x <- "Model size (number of coefficients)"
  words$alt <- paste(
    "Criteria against model size.", paste0(words$title, "."),
    paste0(frames$name, ", ", frames$finding, ".", collapse = " ")
  )
  criteria_plot(points) + facet_panels(frames, "free") + figure_words(words) + theme_panels()
}

criteria_points <- function(table, flagged, exact) {
  do.call(rbind, lapply(seq_len(nrow(criteria_shown)), function(k) {
    criterion <- criteria_shown[k, ]
    points <- data.frame(
      criterion = criterion$column, family = criterion$family, model = table$model, x = table$p,
      y = table[[criterion$column]], sweet_spot = table$sweet_spot %in% TRUE, flagged = flagged
    )
    points <- points[is.finite(points$y) & !exact, ]
    points <- points[order(if (criterion$best == "highest") -points$y else points$y), ]
    points$best <- seq_len(nrow(points)) == 1L
    points$frontier <- !duplicated(points$x)
    points
  }))
}

criteria_frames <- function(points) {
  best <- points[points$best, ]
  shown <- criteria_shown[match(best$criterion, criteria_shown$column), ]
  frames <- data.frame(
    flow_places(nrow(shown), c(2L, 3L)), column_name = shown$column, name = shown$name,
    delta = NA_character_, aside = NA_character_,
    finding = paste0(shown$best, ": ", best$model), alert = FALSE, x_title = NA
  )
  frames$panel <- factor(shown$name, shown$name)
  sizes <- pretty(points$x, 4L)
  if (length(unique(points$x)) <= 6L && diff(range(points$x)) <= 12L) sizes <- unique(points$x)
  sizes <- sort(sizes[sizes == round(sizes)])
  frames$ticks <- list(stats::setNames(sizes, sizes))
  frames
}

criteria_plot <- function(points) {
  sweet <- points[points$sweet_spot, ]
  frontier <- points[points$frontier, ]
  joined <- frontier[frontier$panel %in% frontier$panel[duplicated(frontier$panel)], ]
  corners <- do.call(rbind, lapply(unname(split(points, points$panel)), function(part) {
    y <- range(points$y[points$family == part$family[1L]])
    data.frame(panel = part$panel[1L], x = range(points$x) + c(-0.3, 0.3), y = y)
  }))
  points$colour <- ifelse(points$flagged, flag_colour, "grey20")
  points$alpha <- ifelse(points$frontier | points$sweet_spot, 1, 0.3)
  points$shape <- ifelse(points$flagged, 17L, 16L)
  ggplot2::ggplot(points, ggplot2::aes(.data$x, .data$y)) +
    ggplot2::geom_vline(
      ggplot2::aes(xintercept = .data$x), sweet, colour = "grey45", linetype = "22", linewidth = 0.3
    ) +
    ggplot2::geom_line(data = joined, colour = "grey45", linewidth = 0.4) +
    ggplot2::geom_point(
      ggplot2::aes(colour = I(.data$colour), alpha = I(.data$alpha), shape = I(.data$shape)),
      size = 1.6
    ) +
    ggplot2::geom_point(data = sweet, shape = 1L, size = 3.8, colour = "grey10") +
    label_layer(criteria_labels(points), data.frame(points, cost = 20)) +
    ggplot2::geom_blank(data = corners) +
    number_scales(0.12)
}

# The first panel names the models, if they are few; otherwise only the sweet spot.
criteria_labels <- function(points) {
  first <- points[as.integer(points$panel) == 1L, ]
  if (nrow(first) > 6L) first <- first[first$sweet_spot, ]
  first$text <- shorten(first$model, 20L)
  first
}
