# Labels that find a clear place beside their points. They are placed while the plot is drawn,
# since only then is a panel's size known.

# `labels` has panel, x, y and text. `obstacles` has panel, x, y and the `cost` of covering each.
label_layer <- function(labels, obstacles) {
  if (NROW(labels) == 0L) return(NULL)
  obstacles <- obstacles[obstacles$panel %in% labels$panel, ]
  marks <- rbind(
    data.frame(labels[c("panel", "x", "y", "text")], cost = 20),
    data.frame(obstacles[c("panel", "x", "y")], text = "", cost = obstacles$cost)
  )
  geom <- ggplot2::ggproto(
    NULL, ggplot2::GeomText, optional_aes = "weight",
    draw_panel = function(data, panel_params, coord) {
      marks <- coord$transform(data, panel_params)
      grid::delayGrob(label_grob(marks), list(label_grob = label_grob, marks = marks))
    }
  )
  ggplot2::layer(
    geom, "identity", marks, ggplot2::aes(label = .data$text, weight = .data$cost), "identity",
    params = list(size = 2.4, colour = "grey10")
  )
}

label_grob <- function(marks) {
  panel <- c(
    grid::convertWidth(ggplot2::unit(1, "npc"), "pt", TRUE),
    grid::convertHeight(ggplot2::unit(1, "npc"), "pt", TRUE)
  )
  marks <- marks[marks$x >= 0 & marks$x <= 1 & marks$y >= 0 & marks$y <= 1, ]
  marks$x <- marks$x * panel[1L]
  marks$y <- marks$y * panel[2L]
  named <- marks[nzchar(marks$label), ]
  if (nrow(named) == 0L) return(grid::nullGrob())
  font <- grid::gpar(fontsize = named$size[1L] * ggplot2::.pt, col = named$colour[1L])
  named$width <- vapply(named$label, function(text) {
    grid::convertWidth(grid::grobWidth(grid::textGrob(text, gp = font)), "pt", TRUE) + 2
  }, 0)
  boxes <- place_labels(named, font$fontsize + 1, marks, panel)
  grid::grobTree(
    grid::segmentsGrob(
      named$x, named$y, boxes$touch_x, boxes$touch_y, "pt",
      gp = grid::gpar(col = "grey30", lwd = 0.6)
    ),
    grid::rectGrob(
      boxes$x, boxes$y, named$width, font$fontsize + 1, default.units = "pt",
      gp = grid::gpar(col = NA, fill = grDevices::grey(1, 0.75))
    ),
    grid::textGrob(named$label, boxes$x, boxes$y, default.units = "pt", gp = font)
  )
}

# Each label in turn takes the nearby place that covers least. All lengths are in points. Returns
# the boxes' centres, and where a leader line would touch them.
place_labels <- function(named, height, obstacles, panel) {
  tries <- expand.grid(across = c(1, -1, 0), up = c(0, rbind(1:7, -(1:7))), gap = c(4, 12, 24))
  within <- function(at, low, high) pmax(pmin(at, high), low)
  boxes <- NULL
  for (k in seq_len(nrow(named))) {
    half <- c(named$width[k], height) / 2
    x <- within(named$x[k] + tries$across * (half[1L] + tries$gap), half[1L], panel[1L] - half[1L])
    y <- within(named$y[k] + tries$up * height, half[2L], panel[2L] - half[2L])
    options <- data.frame(
      x = x, y = y, half_width = half[1L],
      touch_x = within(named$x[k], x - half[1L], x + half[1L]),
      touch_y = within(named$y[k], y - half[2L], y + half[2L])
    )
    covers <- function(things, reach_x, reach_y) {
      abs(outer(things$x, x, "-")) < half[1L] + reach_x &
        abs(outer(things$y, y, "-")) < half[2L] + reach_y
    }
    cost <- colSums(covers(obstacles, 2.5, 2.5) * obstacles$weight) +
      sqrt((options$touch_x - named$x[k])^2 + (options$touch_y - named$y[k])^2) / 5
    if (k > 1L) cost <- cost + 1000 * colSums(covers(boxes, boxes$half_width, 0.99 * half[2L]))
    boxes <- rbind(boxes, options[which.min(cost), ])
  }
  boxes
}
