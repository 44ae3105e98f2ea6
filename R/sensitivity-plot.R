#' Plot what leaving rows out would do
#'
#' For single rows, one panel shows the winner's lead in AIC without each row (when there are
#' several candidates), and another the largest move of a coefficient. Rows that change the winner,
#' or move a coefficient by a standard error or more, are coloured, and the most extreme are named.
#' Beyond 5,000 rows, the most extreme rows and an even sample of the rest are drawn. For a group,
#' the plot shows each coefficient's move.
#'
#' @param object,x A result of [deletion_sensitivity()].
#' @param ... Not used.
#' @return A ggplot. `plot()` draws it and returns it invisibly.
#' @examples
#' cmp <- compare_models(list(line = mpg ~ wt, both = mpg ~ wt + hp), data = mtcars)
#' autoplot(deletion_sensitivity(cmp))
#' @export
autoplot.lmvet_sensitivity <- function(object, ...) {
  check_dots_empty(...)
  if (!is_whole_sensitivity(object)) {
    abort_bad_input("Only a whole result of {.fn deletion_sensitivity} can be plotted.")
  }
  state <- attr(object, "lmvet")
  if (is.null(state$group)) row_deletion_plot(object, state) else group_deletion_plot(object, state)
}

#' @rdname autoplot.lmvet_sensitivity
#' @export
plot.lmvet_sensitivity <- function(x, ...) {
  draw_plot(x, ...)
}

row_deletion_plot <- function(x, state) {
  ranked <- !is.na(state$lead)
  points <- rbind(
    if (ranked) {
      deletion_panel(x, paste("Lead in AIC of", shorten(state$winner, 40L)), x$lead, state$lead,
                     x$changes_best)
    },
    deletion_panel(
      x, paste("Largest move of a coefficient of", shorten(state$followed, 30L),
               "(standard errors)"), x$shift, 0, abs(x$shift) >= 1
    )
  )
  if (!NROW(points)) abort_bad_input("There is nothing to plot: too few rows are left.")
  points$panel <- factor(points$panel, unique(points$panel))
  lost <- x$row[!is.na(x$term) & is.na(x$without)]
  ggplot2::ggplot(points, ggplot2::aes(.data$position, .data$value, colour = .data$matters)) +
    ggplot2::geom_hline(yintercept = 0, colour = "grey55", linewidth = 0.4) +
    ggplot2::geom_linerange(ggplot2::aes(ymin = .data$baseline, ymax = .data$value),
                            linewidth = 0.3) +
    ggplot2::geom_point(size = 1.2) +
    ggplot2::geom_text(
      ggplot2::aes(label = .data$label, vjust = ifelse(.data$value > .data$baseline, -0.7, 1.7)),
      data = points[order(points$rank)[seq_len(sum(!is.na(points$rank)))], ],
      hjust = "inward", size = 2.9, check_overlap = TRUE
    ) +
    ggplot2::facet_wrap("panel", ncol = 1L, scales = "free_y") +
    ggplot2::scale_y_continuous(expand = ggplot2::expansion(0.14)) +
    deletion_look() +
    ggplot2::labs(
      title = "Each row left out in turn", x = "Row left out", y = NULL,
      subtitle = if (ranked) wrapped_line(ranking_verdict(x, state)),
      caption = if (length(lost)) {
        wrapped_line(paste("A coefficient cannot be estimated without:", list_words(lost)))
      }
    )
}

deletion_panel <- function(x, title, value, baseline, matters, most = 5000L) {
  drawn <- which(is.finite(value))
  if (!length(drawn)) return(NULL)
  matters <- matters & !is.na(matters)
  extreme <- drawn[order(!matters[drawn], -abs(value[drawn] - baseline))]
  if (length(drawn) > most) {
    sample <- drawn[seq(1, length(drawn), length.out = most / 2)]
    drawn <- sort(union(extreme[seq_len(most / 2)], sample))
  }
  data.frame(
    panel = title, position = drawn, value = value[drawn], baseline = baseline,
    matters = matters[drawn], label = shorten(x$row[drawn], 24L),
    rank = match(drawn, utils::head(extreme, 3L))
  )
}

group_deletion_plot <- function(x, state) {
  shift <- (x$coefficients[1L, ] - state$estimates) / state$errors
  drawn <- is.finite(shift)
  if (!any(drawn)) abort_bad_input("There is nothing to plot: too few rows are left.")
  labels <- sprintf("%s\n%.3g to %.3g", shorten(names(state$estimates), 30L), state$estimates,
                    x$coefficients[1L, ])[drawn]
  moves <- data.frame(term = factor(labels, rev(labels)), shift = shift[drawn])
  ggplot2::ggplot(moves, ggplot2::aes(.data$shift, .data$term, colour = abs(.data$shift) >= 1)) +
    ggplot2::geom_vline(xintercept = 0, colour = "grey55", linewidth = 0.4) +
    ggplot2::geom_segment(ggplot2::aes(xend = 0, yend = .data$term)) +
    ggplot2::geom_point(size = 2) +
    deletion_look() +
    ggplot2::labs(
      title = wrapped_line(group_title(state)), y = NULL,
      x = paste("Move of the coefficients of", shorten(state$followed, 30L), "(standard errors)"),
      subtitle = if (length(state$AIC) > 1L) wrapped_line(group_verdict(x, state))
    )
}

deletion_look <- function() {
  colours <- c(`FALSE` = "grey40", `TRUE` = flag_colour)
  list(ggplot2::scale_colour_manual(values = colours, guide = "none"), theme_lmvet())
}

wrapped_line <- function(text) {
  paste(strwrap(single_line(text), 85L), collapse = "\n")
}
