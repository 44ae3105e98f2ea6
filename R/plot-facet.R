# Facets whose panels each have their own place, heading and x axis, which keeps a figure of
# unlike panels a single ggplot.
#
# `frames` has a row per panel: `panel` (the facet variable), `row`, `column`, `name`, `delta`
# (text or NA), `finding`, `x_title` and `ticks` (a list: NULL, or breaks named by their labels).
facet_panels <- function(frames, scales = "free_x") {
  wrap <- ggplot2::facet_wrap("panel", scales = scales, labeller = heading_labeller(frames))
  ggplot2::ggproto(
    NULL, wrap,
    compute_layout = function(self, data, params) {
      layout <- ggplot2::ggproto_parent(wrap, self)$compute_layout(data, params)
      layout[c("ROW", "COL")] <- frames[match(layout$panel, frames$panel), c("row", "column")]
      layout
    },
    init_scales = function(self, layout, x_scale = NULL, y_scale = NULL, params) {
      scales <- ggplot2::ggproto_parent(wrap, self)$init_scales(layout, x_scale, y_scale, params)
      if (!is.null(x_scale)) scales$x <- Map(set_ticks, scales$x, frames$ticks)
      scales
    },
    draw_panels = function(self, panels, layout, x_scales, y_scales, ranges, coord, data, theme,
                           params) {
      table <- ggplot2::ggproto_parent(wrap, self)$draw_panels(
        panels, layout, x_scales, y_scales, ranges, coord, data, theme, params
      )
      add_x_titles(table, frames, theme)
    }
  )
}

set_ticks <- function(scale, ticks) {
  if (!is.null(ticks)) {
    scale$breaks <- unname(ticks)
    scale$labels <- names(ticks)
  }
  scale
}

# Each title goes at the foot of the cell that holds its panel's axis.
add_x_titles <- function(table, frames, theme) {
  style <- ggplot2::calc_element("axis.title.x.bottom", theme)
  if (all(is.na(frames$x_title))) return(table)
  axes <- which(startsWith(table$layout$name, "axis-b"))
  tops <- sort(unique(table$layout$t[axes]))
  lefts <- sort(unique(table$layout$l[axes]))
  titles <- shorten(frames$x_title, panel_characters(frames))
  for (k in seq_len(nrow(frames))) {
    here <- table$layout$t[axes] == tops[frames$row[k]] &
      table$layout$l[axes] == lefts[frames$column[k]]
    title <- ggplot2::element_grob(style, titles[k], margin_y = TRUE)
    height <- grid::grobHeight(title)
    foot <- grid::viewport(y = 0, height = height, just = "bottom")
    table$grobs[[axes[here]]] <- grid::grobTree(
      table$grobs[[axes[here]]], grid::grobTree(title, vp = foot)
    )
  }
  table$heights[tops] <- table$heights[tops] + height
  table
}

# ggplot2 calls a labeller while it draws, so the headings are fitted to the device in use.
# Plotmath gives bold type and a delta on every device; strings inside it stay text.
heading_labeller <- function(frames) {
  function(labels) {
    width <- panel_characters(frames)
    shown <- frames[match(labels$panel, frames$panel), ]
    room <- width - ifelse(is.na(shown$delta), 0L, max(nchar(shown$delta), 0L, na.rm = TRUE) + 6L)
    stacked <- any(nchar(shown$name) > room & !is.na(shown$delta))
    names <- shorten(shown$name, floor(0.9 * width))
    deltas <- lapply(shown$delta, function(x) if (is.na(x)) "" else bquote(Delta * "AIC" ~ .(x)))
    heads <- lapply(names, function(name) bquote(bold(.(name))))
    if (!stacked) heads <- Map(function(a, b) bquote(.(a) ~ ~ .(b)), heads, deltas)
    lines <- c(list(heads), if (stacked) list(deltas))
    c(
      lapply(lines, function(line) lapply(line, as.expression)),
      list(as.list(wrap_lines(shown$finding, width, most = 2L)))
    )
  }
}

# How many characters of a heading fit above one panel.
panel_characters <- function(frames) {
  inches <- if (grDevices::dev.cur() > 1L) grDevices::dev.size("in")[1L] else 6
  max(floor(16.5 * ((inches - 0.6) / max(frames$column) - 0.08)), 12L)
}

wrap_lines <- function(text, width, most = Inf) {
  vapply(strwrap(text, width + 1L, simplify = FALSE), function(lines) {
    if (length(lines) > most) {
      lines <- c(lines[seq_len(most - 1L)], paste(lines[most:length(lines)], collapse = " "))
    }
    paste(shorten(lines, width), collapse = "\n")
  }, "")
}
