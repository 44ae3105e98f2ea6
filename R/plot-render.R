# Turns panels (plain data, see plot-panel.R) into one ggplot.

line_styles <- data.frame(
  row.names = c("reference", "trace", "solid", "dashed", "envelope"),
  colour = c("grey45", "grey60", rep("flag", 3L)),
  linewidth = c(0.3, 0.25, 0.8, 0.8, 0.65),
  linetype = c("solid", "solid", "solid", "22", "42")
)

# Each panel also has the fields of its heading: see `facet_panels()`.
# `places` has their `row` and `column`; `words` has title, subtitle, notes, y and alt.
render_panels <- function(panels, places, words, share_fitted = TRUE) {
  frames <- panel_frames(panels, places)
  panels <- Map(key_panel, panels, frames$panel)
  points <- style_points(stack_parts(panels, "points"))
  lines <- stack_parts(panels, "lines")
  y_range <- range(points$y, lines$y)
  if (all(y_range == 0)) y_range <- c(-1, 1)
  corners <- panel_corners(panels, frames, y_range, share_fitted)
  panel_plot(points, style_lines(lines), corners) +
    label_layer(stack_parts(panels, "labels"), label_obstacles(points, lines)) +
    facet_panels(frames) +
    figure_words(words) +
    theme_panels()
}

panel_frames <- function(panels, places) {
  field <- function(name) vapply(panels, function(p) as.character(p[[name]] %||% NA), "")
  frames <- data.frame(
    places, name = field("name"), delta = field("delta"), aside = field("aside"),
    finding = field("finding"), x_title = field("x_title"),
    alert = vapply(panels, `[[`, NA, "alert")
  )
  delta <- ifelse(is.na(frames$delta), "", paste(", delta AIC", frames$delta))
  aside <- ifelse(is.na(frames$aside), "", paste(",", frames$aside))
  titles <- make.unique(paste0(frames$name, delta, aside, "\n", frames$finding), sep = " ")
  frames$panel <- factor(titles, titles)
  frames$ticks <- lapply(panels, `[[`, "ticks")
  frames
}

key_panel <- function(panel, key) {
  for (part in c("points", "lines", "labels")) {
    if (NROW(panel[[part]]) == 0L) {
      panel[[part]] <- NULL
    } else {
      panel[[part]] <- data.frame(
        panel = key, model = panel$model, axis = panel$x_title, panel[[part]], row.names = NULL
      )
    }
  }
  panel
}

# Two corners that each panel must reach. Panels of fitted values share theirs.
panel_corners <- function(panels, frames, y_range, share_fitted) {
  x <- vapply(panels, function(p) range(p$points$x, p$lines$x, finite = TRUE), numeric(2L))
  fitted <- vapply(panels, function(p) p$kind == "fitted", NA)
  if (share_fitted && any(fitted)) x[, fitted] <- range(x[, fitted])
  data.frame(panel = rep(frames$panel, each = 2L), x = c(x), y = y_range)
}

# Thinned points darken with the rows that they stand for.
style_points <- function(points) {
  crowd <- stats::ave(points$count, points$panel, FUN = sum)
  depth <- log(points$count) / log(max(points$count, 2L))
  thinned <- crowd > most_points
  points$colour <- ifelse(thinned, grDevices::grey(0.68 - 0.5 * depth), "grey30")
  points$alpha <- ifelse(thinned, 1, pmin(pmax(1.45 - 0.35 * log10(crowd), 0.3), 0.85))
  points$size <- pmin(pmax(2.5 - 0.6 * log10(crowd), 0.9), 1.6)
  points$shape <- ifelse(points$flagged, 17L, 16L)
  points[points$flagged, c("colour", "alpha", "size")] <- list(flag_colour, 1, 2)
  points
}

style_lines <- function(lines) {
  lines <- data.frame(lines, line_styles[lines$style, ], row.names = NULL)
  lines$colour[lines$colour == "flag"] <- flag_colour
  # Lines are drawn in the order of their groups: the findings last.
  pieces <- paste(match(lines$style, rownames(line_styles)), as.integer(lines$panel), lines$piece)
  lines$group <- as.integer(factor(pieces))
  lines
}

# Styles are columns of the data, so the plot needs no scale or legend for them.
panel_plot <- function(points, lines, corners) {
  ggplot2::ggplot(points, ggplot2::aes(.data$x, .data$y)) +
    ggplot2::geom_point(ggplot2::aes(
      colour = I(.data$colour), alpha = I(.data$alpha), size = I(.data$size),
      shape = I(.data$shape)
    )) +
    ggplot2::geom_path(
      ggplot2::aes(
        group = .data$group, colour = I(.data$colour), linewidth = I(.data$linewidth),
        linetype = I(.data$linetype)
      ),
      lines
    ) +
    ggplot2::geom_blank(data = corners) +
    number_scales()
}

# A label had better cover a plain point than a shape, and either than a flagged point.
# Points are small when they are many, and then matter less.
label_obstacles <- function(points, lines) {
  points$cost <- ifelse(points$flagged, 20, points$size^4 / 7)
  lines$cost <- 2
  columns <- c("panel", "x", "y", "cost")
  rbind(points[columns], lines[is.finite(lines$x), columns])
}

number_scales <- function(margin = 0.07) {
  list(
    ggplot2::scale_x_continuous(
      breaks = roomy_breaks, minor_breaks = NULL, labels = tick_labels,
      guide = ggplot2::guide_axis(check.overlap = TRUE)
    ),
    ggplot2::scale_y_continuous(
      minor_breaks = NULL, labels = tick_labels, expand = ggplot2::expansion(margin)
    )
  )
}

# Round numbers whose labels fit a narrow panel and keep clear of its neighbours.
roomy_breaks <- function(limits) {
  inner <- limits + c(0.04, -0.04) * diff(limits)
  best <- mean(limits)
  for (n in c(8L, 5L, 3L, 2L)) {
    breaks <- pretty(inner, n)
    breaks <- breaks[breaks >= inner[1L] & breaks <= inner[2L]]
    if (length(breaks) < 2L) break
    best <- breaks
    if (length(breaks) <= 5L && sum(nchar(tick_labels(breaks)) + 1L) <= 18L) break
  }
  best
}

tick_labels <- function(breaks) {
  mark <- if (any(abs(breaks) >= 1e4, na.rm = TRUE)) "," else ""
  format(breaks, big.mark = mark, scientific = 2L, trim = TRUE, digits = 12L)
}

# Lines are broken to fit a figure six inches wide.
figure_words <- function(words) {
  wrapped <- function(text, width) {
    if (length(text)) paste(wrap_lines(paste(text, collapse = " "), width), collapse = "\n")
  }
  ggplot2::labs(
    title = wrapped(words$title, 66L), subtitle = wrapped(words$subtitle, 88L),
    caption = wrapped(words$notes, 112L), x = words$x, y = words$y, alt = words$alt
  )
}

# Built once in a session, since ggplot2 4 takes a twentieth of a second over it.
theme_panels <- local({
  theme <- NULL
  function() theme <<- theme %||% build_panel_theme()
})

build_panel_theme <- function() {
  theme_lmvet() +
    ggplot2::theme(
      axis.text = ggplot2::element_text(size = ggplot2::rel(0.7)),
      axis.title = ggplot2::element_text(size = ggplot2::rel(0.8)),
      plot.caption = ggplot2::element_text(size = ggplot2::rel(0.7)),
      plot.title = ggplot2::element_text(margin = ggplot2::margin(0, 0, 3, 0)),
      plot.subtitle = ggplot2::element_text(
        size = ggplot2::rel(0.85), margin = ggplot2::margin(b = 1)
      )
    )
}
