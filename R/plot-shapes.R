# The shape of each finding, as lines to draw over the points. A shape is a list of `lines` (x, y,
# piece, style) and `labels` (x, y, text). Shapes are fitted to bins, so their cost in R is fixed.

shape_lines <- function(x, y, piece, style = "solid") {
  data.frame(x = x, y = y, piece = piece, style = style)
}

# Means within bins of about equal count. A factor, or a small sample, gets a bin per value.
bin_residuals <- function(x, y, most = 200L) {
  edges <- if (is.factor(x)) {
    seq_len(nlevels(x))
  } else {
    probe <- sort(x[evenly_spaced(length(x), 20L * most)])
    unique(probe[evenly_spaced(length(probe), most)])
  }
  bins <- cpp_bin_scatter(as.numeric(x), y, edges)
  used <- bins[, 1L] > 0
  list2DF(lapply(c(count = 1L, x = 2L, y = 3L, spread = 4L), function(j) bins[used, j]))
}

evenly_spaced <- function(n, most) {
  round(seq(1, n, length.out = min(n, most)))
}

# A natural spline through the bins, as a function of x. BIC chooses among the degrees of freedom.
smooth_bins <- function(bins, values, degrees, family = stats::gaussian()) {
  ends <- range(bins$x)
  size <- max(abs(values))
  if (nrow(bins) < 2L || size == 0) return(function(x) rep(values[1L], length(x)))
  rescale <- function(x) (x - ends[1L]) / diff(ends)
  fits <- lapply(unique(pmin(degrees, nrow(bins) - 1L)), function(df) {
    knots <- stats::quantile(rescale(bins$x), seq_len(df - 1L) / df, names = FALSE)
    basis <- function(x) cbind(1, splines::ns(rescale(x), knots = knots, Boundary.knots = 0:1))
    # A smoother that stops short of convergence is still fit to be drawn.
    fit <- suppressWarnings(
      stats::glm.fit(basis(bins$x), values / size, bins$count, family = family)
    )
    slopes <- replace(fit$coefficients, is.na(fit$coefficients), 0)
    list(
      score = nrow(bins) * log(max(fit$deviance, 0)) + df * log(sum(bins$count)),
      at = function(x) size * family$linkinv(drop(basis(x) %*% slopes))
    )
  })
  fits[[which.min(vapply(fits, `[[`, 0, "score"))]]$at
}

smooth_degrees <- function(bins, least) {
  least:max(least, min(6L, sum(bins$count) %/% 6L))
}

bin_grid <- function(bins) {
  seq(min(bins$x), max(bins$x), length.out = 60L)
}

curve_shape <- function(x, y) {
  bins <- bin_residuals(x, y)
  if (is.factor(x)) return(list(lines = shape_lines(bins$x, bins$y, "curve")))
  grid <- bin_grid(bins)
  curve <- smooth_bins(bins, bins$y, smooth_degrees(bins, 2L))
  list(lines = shape_lines(grid, curve(grid), "curve"))
}

# Two standard deviations either side of zero, or of `curve` when one is drawn in the same panel.
funnel_shape <- function(x, y, curve = NULL) {
  centre <- function(at) 0
  if (!is.null(curve)) centre <- stats::approxfun(curve$x, curve$y, rule = 2L)
  bins <- bin_residuals(x, y - centre(as.numeric(x)))
  reach <- 2 * sqrt(pi / 2) * bins$spread
  if (is.factor(x)) {
    at <- rep(bins$x, each = 2L) + c(-0.4, 0.4)
    reach <- rep(reach, each = 2L)
    piece <- rep(bins$x, each = 2L)
  } else {
    at <- bin_grid(bins)
    degrees <- seq_len(min(4L, 1L + sum(bins$count) %/% 150L))
    reach <- smooth_bins(bins, reach, degrees, stats::quasipoisson())(at)
    piece <- 1L
  }
  reach <- pmin(reach, 1.5 * max(abs(y), na.rm = TRUE))
  list(lines = rbind(
    shape_lines(at, centre(at) + reach, paste("upper", piece), "envelope"),
    shape_lines(at, centre(at) - reach, paste("lower", piece), "envelope")
  ))
}

# The residuals' trend along x within the two groups of `by` whose trends differ most.
interaction_shape <- function(x, y, by, by_name) {
  groups <- split(seq_along(y), named_groups(by, by_name))
  trends <- lapply(groups[lengths(groups) > 1L], function(rows) {
    bins <- bin_residuals(x[rows], y[rows])
    if (nrow(bins) < 2L) return(NULL)
    if (!is.factor(x)) bins$y <- straight_through(bins)
    bins
  })
  trends <- contrasting_trends(Filter(Negate(is.null), trends))
  parts <- Map(function(bins, name, style) {
    end <- bins[nrow(bins), ]
    list(
      lines = shape_lines(bins$x, bins$y, name, style),
      labels = data.frame(x = end$x, y = end$y, text = name)
    )
  }, trends, names(trends), c("solid", "dashed")[seq_along(trends)])
  merge_shapes(parts)
}

straight_through <- function(bins) {
  along <- (bins$x - bins$x[1L]) / diff(range(bins$x))
  stats::lm.wfit(cbind(1, along), bins$y, bins$count)$fitted.values
}

# A factor's levels, the two values of an indicator, or else the halves of a number.
named_groups <- function(by, name) {
  name <- shorten(name, 12L)
  if (!is.factor(by) && all(by == min(by) | by == max(by))) {
    by <- factor(by == max(by), c(FALSE, TRUE), format_distinct(range(by)))
  }
  if (is.factor(by)) {
    levels(by) <- paste(name, "=", shorten(levels(by), 12L))
    return(by)
  }
  middle <- stats::median(by)
  high <- if (middle < max(by)) by > middle else by == middle
  factor(high, c(FALSE, TRUE), paste(c("low", "high"), name))
}

# The trend with most weight of evidence, and the one that runs most against it.
contrasting_trends <- function(trends) {
  if (length(trends) <= 2L) return(trends)
  strength <- vapply(trends, function(bins) sum(bins$count * bins$y^2), 0)
  first <- trends[[which.max(strength)]]
  along <- stats::approxfun(first$x, first$y, rule = 2L)
  agreement <- vapply(trends, function(bins) sum(bins$count * bins$y * along(bins$x)), 0)
  trends[c(which.max(strength), which.min(replace(agreement, which.max(strength), Inf)))]
}

# Consecutive residuals joined, with the longest run picked out. Too many rows to join are shown
# by their local means if those drift, and otherwise by a `window` of rows around the run.
serial_shape <- function(places, y, most = 150L) {
  n <- length(y)
  y <- replace(y, places, y)
  if (n > 2L * most) {
    bins <- bin_residuals(as.numeric(seq_len(n)), y, most %/% 2L)
    drifts <- mean(abs(bins$y)) > 0.5 * mean(bins$spread)
    if (drifts) return(list(lines = shape_lines(bins$x, bins$y, "local mean")))
  }
  alternating <- mean((y[-1L] > 0) != (y[-n] > 0)) > 0.5
  ends <- cpp_longest_run(y, alternating)
  run <- ends[1L]:ends[2L]
  window <- NULL
  shown <- seq_len(n)
  if (n > 2L * most) {
    margin <- max((most - length(run)) %/% 2L, 10L)
    window <- c(max(ends[1L] - margin, 1L), min(ends[2L] + margin, n))
    shown <- window[1L]:window[2L]
  }
  peak <- run[which.max(abs(y[run]))]
  text <- paste(length(run), if (alternating) "alternate" else "in a row")
  list(
    lines = rbind(
      shape_lines(shown, y[shown], "sequence", "trace"), shape_lines(run, y[run], "run")
    ),
    labels = data.frame(x = peak, y = y[peak], text = text), window = window
  )
}

# The line that normal residuals would follow, drawn through the quartiles as `qqline()` does.
normal_reference <- function(x, y) {
  quartiles <- stats::quantile(y, c(0.25, 0.75), names = FALSE)
  slope <- diff(quartiles) / diff(stats::qnorm(c(0.25, 0.75)))
  ends <- range(x)
  list(lines = shape_lines(ends, mean(quartiles) + slope * ends, "normal", "reference"))
}

# The path of the points that are drawn, whose bend away from the reference is the finding.
normal_shape <- function(points) {
  path <- points[order(points$x), ]
  list(lines = shape_lines(path$x, path$y, "quantiles"))
}

merge_shapes <- function(shapes) {
  list(lines = stack_parts(shapes, "lines"), labels = stack_parts(shapes, "labels"))
}

stack_parts <- function(items, part) {
  do.call(rbind, unname(lapply(items, `[[`, part)))
}
