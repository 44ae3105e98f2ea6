# A change of winner matters when one row moves the gap in AIC by more than this: the distance
# from a clear win, by 2, to a clear loss.
fragile_swing <- 4

# NULL, or the row on which the lowest AIC hangs.
fragile_winner <- function(set, table) {
  race <- if (length(set$models) > 1L) deletion_race(set, table)
  found <- if (!is.null(race)) decisive_row(set, race)
  if (is.null(found)) return(NULL)
  best <- table$model[found$best]
  list(row = found$row, best = best, margin = found$margin, note = paste0(
    "The lowest AIC hangs on one row: ", table$model[race$winner], " leads by ",
    format_gap(race$lead), ", but without row ", found$row, ", ", best,
    if (found$margin < 0.05) " does as well" else paste(" wins by", format_gap(found$margin)),
    ". Check that row; deletion_sensitivity() shows more."
  ))
}

decisive_row <- function(set, race) {
  standings <- rank_without(set, race)
  changed <- which(standings$best != race$winner)
  margins <- pmax(0, -standings$lead[changed])
  swings <- race$AIC[standings$best[changed]] - race$AIC[race$winner] + margins
  decisive <- which(swings > fragile_swing)
  if (!length(decisive)) return(NULL)
  worst <- decisive[which.max(margins[decisive])]
  list(
    row = common_row_names(set, changed[worst]), best = standings$best[changed[worst]],
    margin = margins[worst]
  )
}

# Adding zero turns a rounded -0 into 0.
format_gap <- function(gap) {
  sprintf("%.1f", round(gap, 1L) + 0)
}
