# The figure of several models: a panel of fitted values each, and its findings beneath.

# `deltas` is each model's delta AIC as text. `priority` lists the models in the order in which
# they deserve the room, `room` is the most rows and columns, and `words` adds a subtitle or notes.
residual_panels <- function(set, patterns, titles = names(set$models), deltas = NA,
                            priority = seq_along(set$models), room = c(2L, 4L), words = list()) {
  deltas <- rep_len(deltas, length(titles))
  leading <- utils::head(priority, prod(room))
  plans <- lapply(leading, plan_model, set = set, patterns = patterns)
  layout <- arrange_models(lengths(plans), leading, room, length(titles))
  shown <- layout$models
  plans <- plans[match(shown, leading)]
  standardise <- !share_response_scale(set, shown)
  sources <- lapply(shown, residual_source, set = set, patterns = patterns, standardise)
  cells <- thinning_cells(layout$places)
  panels <- Map(function(source, plan, size, title, delta) {
    model_panels(source, plan[seq_len(size)], title, delta, cells)
  }, sources, plans, layout$sizes, titles[shown], deltas[shown])
  panels <- unlist(panels, recursive = FALSE)
  words$notes <- c(
    if (length(shown) < length(titles)) {
      sprintf("Showing the %d leading models of %s.", length(shown), format_count(length(titles)))
    },
    if (any(unlist(Map(hides_shapes, plans, layout$sizes)))) {
      "More findings: pick one model with `models`."
    },
    if (standardise) "The responses are on different scales.",
    words$notes
  )
  words$title <- words$title %||% models_title(sources)
  words <- residual_words(words, sources, panels, standardise)
  render_panels(panels, layout$places, words, share_fitted = !standardise)
}

# The views of one model: its fitted values, then each other axis that shows a finding. A view is
# an `axis` with the `findings` (rows of the model's flagged checks) that belong on it.
plan_model <- function(i, set, patterns) {
  checks <- plotted_checks(patterns, names(set$models)[i])
  findings <- flagged_checks(checks)
  axes <- finding_axes(set, i, findings)
  # Each kind of finding gets a panel before any gets two. Outliers are named in the first anyway.
  kinds <- as.character(findings$pattern)
  on_fitted <- vapply(axes, identical, NA, new_axis("fitted"))
  ranked <- axes[order(duplicated(paste(kinds, on_fitted)), kinds == "outliers")]
  lapply(unique(c(list(new_axis("fitted")), ranked)), function(axis) {
    list(axis = axis, findings = findings[vapply(axes, identical, NA, axis), ])
  })
}

hides_shapes <- function(plan, size) {
  any(vapply(plan[-seq_len(size)], function(view) view$axis$kind != "leverage", NA))
}

# Chooses the models that fit and places their panels. `wanted` is each one's number of panels.
# They keep the table's order if all `total` fit; otherwise the leaders come first.
arrange_models <- function(wanted, models, room, total = length(models)) {
  if (length(models) == 1L) {
    size <- min(wanted, prod(room))
    return(list(models = models, sizes = size, places = flow_places(size, room)))
  }
  for (count in rev(seq_along(models))) {
    kept <- if (count == total) order(models) else seq_len(count)
    sizes <- pmin(wanted[kept], if (count <= room[2L]) room[1L] else min(2L, room[1L]))
    places <- if (all(sizes == 1L)) flow_places(count, room) else stack_places(sizes, room[2L])
    if (max(places$row) <= room[1L]) break
  }
  list(models = models[kept], sizes = sizes, places = places)
}

# Reading order, in rows of even length.
flow_places <- function(count, room) {
  rows <- max(ceiling(count / room[2L]), min(floor(sqrt(count)), room[1L]))
  columns <- ceiling(count / rows)
  before <- seq_len(count) - 1L
  data.frame(row = as.integer(before %/% columns + 1), column = as.integer(before %% columns + 1))
}

# Each model's panels go under one another, in the first column with room for them.
stack_places <- function(sizes, columns) {
  height <- max(sizes, ceiling(sum(sizes) / columns))
  if (length(sizes) <= columns) {
    return(data.frame(row = sequence(sizes), column = rep(seq_along(sizes), sizes)))
  }
  filled <- integer(columns)
  places <- vector("list", length(sizes))
  for (k in seq_along(sizes)) {
    column <- c(which(filled + sizes[k] <= height), which.min(filled))[1L]
    places[[k]] <- data.frame(row = filled[column] + seq_len(sizes[k]), column = column)
    filled[column] <- filled[column] + sizes[k]
  }
  do.call(rbind, places)
}

share_response_scale <- function(set, models) {
  ends <- vapply(models, function(i) as.numeric(range(model_response(set, i))), numeric(2L))
  isTRUE(all.equal(c(ends), rep(ends[, 1L], length(models))))
}

thinning_cells <- function(places) {
  as.integer(150 / sqrt(max(places$row) * max(places$column))^0.75)
}

model_panels <- function(source, views, title, delta, cells) {
  rows <- intersect(source$findings$pattern, c("outliers", "influence"))
  lapply(views, function(view) {
    first <- view$axis$kind == "fitted"
    drawn <- c(view$findings$pattern, if (first) rows)
    c(residual_panel(source, view$axis, drawn, cells), list(
      name = title, delta = if (first) delta, aside = if (!first) "in detail",
      finding = if (first) model_finding(source) else brief_findings(view$findings),
      alert = nrow(source$findings) > 0L
    ))
  })
}

model_finding <- function(source) {
  if (source$exact) return("exact fit: no residuals")
  if (!any(source$checks$checked)) return("not checked")
  if (nrow(source$findings) > 0L) return(brief_findings(source$findings))
  if (is_clean(source)) "no pattern found" else "some checks left out"
}

# The headlines, cut down when they are many: repeats of a kind are counted, and so is the rest.
brief_findings <- function(findings) {
  words <- findings$headline
  if (identical(sub("^curve ", "funnel ", words[1L]), words[-1L])) {
    return(paste("curve and", words[2L]))
  }
  if (length(words) > 2L) {
    plurals <- c(curvature = "curves", interaction = "interactions", funnel = "funnels")
    counts <- stats::ave(seq_along(words), findings$pattern, FUN = length)
    counted <- counts > 1L & findings$pattern %in% names(plurals)
    words <- unique(ifelse(counted, paste(counts, plurals[findings$pattern]), words))
  }
  if (length(words) > 3L) words <- c(words[1:2], paste(length(words) - 2L, "other kinds"))
  paste(words, collapse = "; ")
}

# A table of patterns may have lost rows, and then cannot vouch for the model.
is_clean <- function(source) {
  checks <- source$checks
  any(checks$checked) && !any(checks$flagged) && all(pattern_names %in% checks$pattern)
}

models_title <- function(sources) {
  flagged <- sum(vapply(sources, function(source) nrow(source$findings) > 0L, NA))
  if (flagged == 0L) {
    clean <- all(vapply(sources, is_clean, NA))
    return(if (clean) "No pattern found in these residuals" else "Residuals against fitted values")
  }
  if (length(sources) == 1L) return("A pattern remains in the residuals")
  if (flagged == length(sources)) return("A pattern remains in each of these models")
  sprintf("A pattern remains in %d of these %d models", flagged, length(sources))
}

# Adds what every residual figure says: the y title, the key to its marks, and the alt text.
residual_words <- function(words, sources, panels, standardise = FALSE) {
  weighted <- any(vapply(sources, `[[`, NA, "weighted"))
  words$y <- if (standardise) {
    "Standardised residual"
  } else if (weighted) {
    "Weighted residual"
  } else {
    "Residual (observed - fitted)"
  }
  styles <- unlist(lapply(panels, function(panel) unique(panel$lines$style)))
  words$notes <- c(
    words$notes,
    if (length(sources[[1L]]$residuals) < 30L && any(vapply(sources, is_clean, NA))) {
      "With so few rows, only a strong pattern can be found."
    },
    if (any(lengths(lapply(sources, `[[`, "marked")) > 0L)) "Triangles: flagged rows.",
    if ("envelope" %in% styles) "Dashed envelope: two standard deviations.",
    if (any(vapply(panels, `[[`, NA, "thinned"))) {
      "Crowded points are thinned (darker: more); extreme ones are kept."
    }
  )
  described <- vapply(panels, function(panel) {
    sprintf("%s (residuals against %s): %s.", panel$name, panel$x_title, panel$finding)
  }, "")
  words$alt <- paste(c(paste0("Residual plots. ", words$title, "."), words$subtitle, described),
                     collapse = " ")
  words
}
