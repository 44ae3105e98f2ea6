# The look that every plot shares: greys for data, one colour for what is flagged.

#' @importFrom ggplot2 autoplot
#' @export
ggplot2::autoplot

# Okabe and Ito's vermillion, which stands out from grey with any kind of colour vision.
flag_colour <- "#D55E00"

theme_lmvet <- function(base_size = 10) {
  ggplot2::theme_minimal(base_size = base_size) +
    ggplot2::theme(
      panel.border = ggplot2::element_rect(colour = "grey80", fill = NA, linewidth = 0.4),
      panel.grid.major = ggplot2::element_line(colour = "grey94", linewidth = 0.3),
      panel.grid.minor = ggplot2::element_blank(),
      plot.background = ggplot2::element_rect(colour = NA, fill = "white"),
      plot.caption = ggplot2::element_text(colour = "grey35", hjust = 0),
      plot.caption.position = "plot",
      plot.subtitle = ggplot2::element_text(colour = "grey25", size = ggplot2::rel(0.9)),
      plot.title = ggplot2::element_text(face = "bold", size = ggplot2::rel(1.1)),
      plot.title.position = "plot",
      strip.text = ggplot2::element_text(hjust = 0, margin = ggplot2::margin(2, 0, 2, 0))
    )
}

# The body of every `plot()` method.
draw_plot <- function(x, ...) {
  figure <- autoplot(x, ...)
  print(figure)
  invisible(figure)
}
