# The data that a figure's layer of one geom was given.
plotted <- function(figure, geom) {
  layer <- Find(function(layer) inherits(layer$geom, geom), figure$layers)
  if (is.data.frame(layer$data)) layer$data else if (!is.null(layer)) figure$data
}

plotted_labels <- function(figure) {
  marks <- plotted(figure, "GeomText")
  marks[nzchar(marks$text), ]
}

plotted_layout <- function(figure) {
  ggplot2::ggplot_build(figure)$layout$layout
}

plotted_caption <- function(figure) {
  gsub("\n", " ", figure$labels$caption)
}

# Draws on a PDF device, which warns of any character that it cannot show, and returns the text.
drawn_text <- function(figure, width = 6, height = 4) {
  withr::local_pdf(NULL, width = width, height = height)
  print(figure)
  grid::grid.force()
  collect <- function(grob) {
    if (!inherits(grob, "text")) return(unlist(lapply(grob$children, collect), use.names = FALSE))
    as.character(grob$label)
  }
  collect(grid::grid.grab())
}

simulated_line <- function(n, seed = 1) {
  withr::with_seed(seed, data.frame(
    x = stats::runif(n, 0, 10), z = stats::rnorm(n), noise = stats::rnorm(n),
    row.names = paste0("r", seq_len(n))
  ))
}

curved_fits <- function(n = 80) {
  data <- simulated_line(n)
  data$y <- 0.3 * (data$x - 5)^2 + 4 * data$z + data$noise
  list(straight = lm(y ~ x + z, data), curved = lm(y ~ x + I(x^2) + z, data))
}
