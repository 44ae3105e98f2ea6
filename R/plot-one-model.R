# The figure of one model: each panel asks a question of the residuals and gives the answer.

axis_questions <- list(
  fitted = list(question = "Curve or funnel?", patterns = c("curvature", "funnel")),
  predictor = list(question = "Pattern in %s?", patterns = c("curvature", "funnel")),
  order = list(question = "Runs?", patterns = "serial"),
  normal = list(question = "Normal shape?", patterns = "nonnormal"),
  leverage = list(question = "Unusual rows?", patterns = c("outliers", "influence"))
)

one_model_panels <- function(set, i, patterns, room, words = list()) {
  source <- residual_source(set, i, patterns)
  flagged <- plan_model(i, set, patterns)
  predictors <- names(model_predictors(set, i))
  views <- choose_views(flagged, predictors, prod(room))
  places <- flow_places(length(views), room)
  panels <- lapply(views, function(view) {
    c(residual_panel(source, view$axis, view$findings$pattern, thinning_cells(places)), list(
      name = view_question(view$axis), finding = view_answer(view, source),
      alert = NROW(view$findings) > 0L
    ))
  })
  left_out <- setdiff(predictors, unlist(lapply(views, function(view) view$axis[-1L])))
  if (length(left_out)) {
    words$notes <- c(words$notes, paste0("No room for ", list_words(shorten(left_out, 20L), 4L), "."))
  }
  name <- if (source$label == "model") "Residuals" else shorten(source$label, 40L)
  words$title <- paste0(name, ": ", model_finding(source))
  words$subtitle <- shorten(deparse1(model_formula(set, i)), 88L)
  if (identical(words$subtitle, source$label)) words$subtitle <- NULL
  render_panels(panels, places, residual_words(words, list(source), panels))
}

# Findings come first to the room, then the standard axes, then the other predictors.
choose_views <- function(flagged, predictors, most) {
  others <- c(
    lapply(c("order", "normal", "leverage"), new_axis),
    lapply(predictors, new_axis, kind = "predictor")
  )
  views <- c(flagged, lapply(others, function(axis) list(axis = axis)))
  views <- utils::head(views[!duplicated(lapply(views, `[[`, "axis"))], most)
  kinds <- vapply(views, function(view) view$axis$kind, "")
  views[order(match(kinds, names(axis_questions)))]
}

view_question <- function(axis) {
  if (!is.null(axis$by)) return("Interaction?")
  question <- axis_questions[[axis$kind]]$question
  if (is.null(axis$variable)) question else sprintf(question, axis$variable)
}

view_answer <- function(view, source) {
  if (NROW(view$findings) > 0L) return(paste(view$findings$headline, collapse = "; "))
  if (source$exact) return("exact fit")
  checks <- source$checks
  asked <- checks$pattern %in% axis_questions[[view$axis$kind]]$patterns
  if (!any(checks$checked[asked])) return("not checked")
  # One fault shows on many axes; only the axis that explains it is flagged.
  if (nrow(source$findings) > 0L) "nothing more flagged" else "nothing flagged"
}
