# The figure of one model: each panel asks a question of the residuals and gives the answer.

axis_questions <- list(
  fitted = list(question = "Curve or funnel?", patterns = c("curvature", "funnel")),
  predictor = list(question = "Curve or funnel?", patterns = c("curvature", "funnel")),
  order = list(question = "Runs?", patterns = "serial"),
  normal = list(question = "Normal shape?", patterns = "nonnormal"),
  leverage = list(question = "Unusual rows?", patterns = c("outliers", "influence"))
)

one_model_panels <- function(set, i, patterns, room, words = list()) {
  source <- residual_source(set, i, patterns)
  flagged <- plan_model(i, set, patterns)
  predictors <- model_predictors(set, i)
  wanted <- all_views(flagged, names(predictors))
  views <- utils::head(wanted, prod(room))
  kinds <- vapply(views, function(view) view$axis$kind, "")
  views <- views[order(match(kinds, names(axis_questions)))]
  places <- flow_places(length(views), room)
  panels <- lapply(views, function(view) {
    c(residual_panel(source, view$axis, view$findings$pattern, thinning_cells(places)), list(
      name = view_question(view$axis, predictors), finding = view_answer(view, source),
      alert = NROW(view$findings) > 0L
    ))
  })
  words$notes <- c(words$notes, left_out_note(wanted[-seq_along(views)]))
  name <- if (source$label == "model") "Residuals" else shorten(source$label, 40L)
  words$title <- paste0(name, ": ", model_finding(source))
  words$subtitle <- shorten(deparse1(model_formula(set, i)), 88L)
  if (identical(words$subtitle, source$label)) words$subtitle <- NULL
  render_panels(panels, places, residual_words(words, list(source), panels))
}

# Findings come first to the room, then the standard axes, then the other predictors.
all_views <- function(flagged, predictors) {
  others <- c(
    lapply(c("order", "normal", "leverage"), new_axis),
    lapply(predictors, new_axis, kind = "predictor")
  )
  views <- c(flagged, lapply(others, function(axis) list(axis = axis)))
  views[!duplicated(lapply(views, `[[`, "axis"))]
}

left_out_note <- function(views) {
  if (length(views) == 0L) return(NULL)
  standard <- c(order = "row order", normal = "the Q-Q plot", leverage = "leverage")
  names <- vapply(views, function(view) {
    axis <- view$axis
    if (is.null(axis$variable)) standard[[axis$kind]] else paste(unlist(axis[-1L]), collapse = ":")
  }, "")
  paste0("No room for ", list_words(shorten(names, 20L), 3L), ": raise `max_rows`.")
}

view_question <- function(axis, predictors) {
  if (!is.null(axis$by)) return("Interaction?")
  by_group <- axis$kind == "predictor" && is.factor(predictors[[axis$variable]])
  if (by_group) "Unequal spread?" else axis_questions[[axis$kind]]$question
}

view_answer <- function(view, source) {
  if (NROW(view$findings) > 0L) return(brief_findings(view$findings))
  if (source$exact) return("exact fit")
  checks <- source$checks
  asked <- checks$pattern %in% axis_questions[[view$axis$kind]]$patterns
  if (!any(checks$checked[asked])) return("not checked")
  # One fault shows on many axes; only the axis that explains it is flagged.
  if (nrow(source$findings) > 0L) "nothing more flagged" else "nothing flagged"
}
