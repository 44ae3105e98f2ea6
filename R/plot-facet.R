# Facets whose panels each have their own place, heading and x axis, which keeps a figure of
# unlike panels a single ggplot.
#
# `frames` has a row per panel: `panel` (the facet variable), `row`, `column`, `name`, `delta`
# and `aside` (text that follows the name, or NA), `finding`, `alert` (the finding is a flag),
# `x_title` (or NA) and `ticks` (a list: NULL, or breaks named by their labels).
facet_panels <- function(frames, scales = "free_x") {
  force(frames)
  wrap <- ggplot2::facet_wrap("panel", scales = scales)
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
      # Strips are slow to lay out, and are about to be replaced.
      bare <- theme
      bare$strip.text.x.top <- bare$strip.text.x.bottom <- ggplot2::element_blank()
      if (!params$free$y && class(coord)[1L] == "CoordCartesian") coord <- one_y_axis(coord)
      table <- ggplot2::ggproto_parent(wrap, self)$draw_panels(
        panels, layout, x_scales, y_scales, ranges, coord, data, bare, params
      )
      add_x_titles(add_headings(table, frames, theme), frames, theme)
    }
  )
}

# ggplot2 lays out a shared y axis anew for every panel; once is enough.
one_y_axis <- function(coord) {
  force(coord)
  axis <- NULL
  ggplot2::ggproto(NULL, coord, render_axis_v = function(panel_params, theme) {
    axis <<- axis %||% coord$render_axis_v(panel_params, theme)
  })
}

set_ticks <- function(scale, ticks) {
  if (!is.null(ticks)) {
    scale$breaks <- unname(ticks)
    scale$labels <- names(ticks)
  }
  scale
}

# Where in the drawn table each panel keeps a `part`, such as its strip or its axis.
panel_cells <- function(table, part, frames) {
  cells <- which(startsWith(table$layout$name, part))
  place <- function(edges) match(edges, sort(unique(edges)))
  places <- paste(place(table$layout$t[cells]), place(table$layout$l[cells]))
  cells[match(paste(frames$row, frames$column), places)]
}

# Each title goes at the foot of the cell that holds its panel's axis.
add_x_titles <- function(table, frames, theme) {
  style <- ggplot2::calc_element("axis.title.x.bottom", theme)
  if (anyNA(frames$x_title) || inherits(style, "element_blank")) return(table)
  cells <- panel_cells(table, "axis-b", frames)
  titles <- shorten(frames$x_title, panel_characters(frames, style))
  for (k in seq_along(cells)) {
    title <- ggplot2::element_grob(style, titles[k], margin_y = TRUE)
    height <- grid::grobHeight(title)
    foot <- grid::viewport(y = 0, height = height, just = "bottom")
    axis <- table$grobs[[cells[k]]]
    table$grobs[[cells[k]]] <- grid::grobTree(axis, grid::grobTree(title, vp = foot))
  }
  rows <- unique(table$layout$t[cells])
  table$heights[rows] <- table$heights[rows] + height
  table
}

# The plain strips give way to headings: the name in bold, and a flag in the flag's colour.
add_headings <- function(table, frames, theme) {
  style <- ggplot2::calc_element("strip.text.x.top", theme)
  if (inherits(style, "element_blank")) return(table)
  background <- ggplot2::element_grob(ggplot2::calc_element("strip.background.x", theme))
  cells <- panel_cells(table, "strip-t", frames)
  lines <- heading_lines(frames, panel_characters(frames, style))
  step <- ggplot2::unit(1.2 * style$size, "pt")
  for (k in seq_along(cells)) {
    drawn <- lapply(seq_along(lines[[k]]), function(j) {
      line <- lines[[k]][[j]]
      down <- (j + 0.15 * is.expression(line)) * step
      ggplot2::element_grob(
        style, line, x = ggplot2::unit(1, "pt"), y = ggplot2::unit(1, "npc") - down,
        hjust = 0, vjust = 0, colour = if (is.character(line) && frames$alert[k]) flag_colour
      )
    })
    table$grobs[[cells[k]]] <- do.call(grid::grobTree, c(list(background), drawn))
  }
  rows <- table$layout$t[cells]
  table$heights[rows] <- (stats::ave(lengths(lines), rows, FUN = max) + 0.4) * step
  table
}

# Plotmath gives bold type and a delta on every device; strings inside it stay text.
heading_lines <- function(frames, width) {
  names <- shorten(frames$name, floor(0.9 * width))
  left <- width - text_width(names) / 0.9 - 2L
  stacked <- any(nchar(frames$delta) + 4L > left, na.rm = TRUE)
  lapply(seq_len(nrow(frames)), function(k) {
    name <- bquote(bold(.(names[k])))
    delta <- bquote(Delta * "AIC" ~ .(frames$delta[k]))
    head <- if (!is.na(frames$delta[k])) {
      if (stacked) list(name, delta) else list(bquote(.(name) ~ ~ .(delta)))
    } else if (isTRUE(nchar(frames$aside[k]) <= left[k])) {
      list(bquote(.(name) ~ ~ .(frames$aside[k])))
    } else {
      list(name)
    }
    # An unseen descender keeps every name on one baseline.
    head <- lapply(head, function(line) as.expression(bquote(.(line) * phantom("g"))))
    c(head, finding_lines(frames$finding[k], width))
  })
}

# Lines break between findings where they can.
finding_lines <- function(finding, width) {
  parts <- strsplit(finding, "(?<=;) ", perl = TRUE)[[1L]]
  lines <- wrap_lines(finding, width, most = 3L)
  if (length(parts) == length(lines) && all(text_width(parts) <= width)) parts else lines
}

# How many characters fit across one panel. This runs while the plot is drawn, so text is cut and
# wrapped for the device in use.
panel_characters <- function(frames, style) {
  inches <- (grDevices::dev.size("in")[1L] - 0.5) / max(frames$column) - 0.08
  max(floor(inches * 135 / style$size), 10L)
}

wrap_lines <- function(text, width, most = Inf) {
  lines <- strwrap(single_line(text), width + 1L)
  if (length(lines) > most) {
    lines <- c(lines[seq_len(most - 1L)], paste(lines[most:length(lines)], collapse = " "))
  }
  shorten(lines, width)
}
