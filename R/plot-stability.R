#' @rdname selection_stability
#' @export
autoplot.lmvet_stability <- function(object, ...) {
  check_dots_empty(...)
  bars <- stability_bars(object)
  ggplot2::ggplot(bars, ggplot2::aes(.data$frequency, .data$bar, fill = .data$selected)) +
    ggplot2::geom_col(width = 0.7) +
    ggplot2::geom_text(ggplot2::aes(label = .data$share), hjust = -0.15, size = 2.8) +
    ggplot2::facet_grid(rows = ggplot2::vars(.data$panel), scales = "free_y", space = "free_y") +
    ggplot2::scale_x_continuous(
      breaks = 0:4 / 4, labels = format_frequency(0:4 / 4), limits = c(0, 1.16), expand = c(0, 0)
    ) +
    ggplot2::scale_y_discrete(labels = stats::setNames(bars$label, bars$bar)) +
    ggplot2::scale_fill_manual(values = c(`TRUE` = "grey25", `FALSE` = "grey75"), guide = "none") +
    ggplot2::labs(
      title = "How often each model wins and each term is chosen",
      subtitle = wrapped_line(stability_sentence(object)),
      x = "Share of resamples", y = NULL,
      caption = "Dark bars: the selected model and its terms."
    ) +
    theme_lmvet() +
    ggplot2::theme(
      panel.grid.major.y = ggplot2::element_blank(),
      strip.text.y = ggplot2::element_text(angle = 0, vjust = 1, margin = ggplot2::margin(l = 4))
    )
}

#' @rdname selection_stability
#' @export
plot.lmvet_stability <- function(x, ...) {
  draw_plot(x, ...)
}

stability_bars <- function(x, most_models = 6L, most_terms = 30L) {
  models <- frequent_winners(x, most_models)
  terms <- utils::head(x$terms[order(-x$terms$frequency), ], most_terms)
  heading <- if (nrow(x$terms) > most_terms) paste0("Terms\n(top ", most_terms, ")") else "Terms"
  frequency <- c(models$frequency, terms$frequency)
  data.frame(
    panel = factor(rep(1:2, c(nrow(models), nrow(terms))), 1:2, c("Models", heading)),
    bar = factor(seq_along(frequency), rev(seq_along(frequency))),
    label = c(shorten(winner_names(models), 44L), shorten(terms$term, 44L)),
    frequency = frequency, share = format_frequency(frequency),
    selected = c(models$model == x$chosen, terms$chosen)
  )
}
