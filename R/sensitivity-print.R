#' @rdname deletion_sensitivity
#' @param most A whole number: how many rows to print in each list.
#' @param ... Not used.
#' @export
print.lmvet_sensitivity <- function(x, most = 5L, ...) {
  if (!is_whole_sensitivity(x)) return(print(as.data.frame(x), ...))
  check_number(most, lower = 1, whole = TRUE)
  state <- attr(x, "lmvet")
  if (is.null(state$group)) print_row_deletions(x, state, most) else print_group_deletion(x, state)
  writeLines("")
  print_paragraph("A row that matters is one to check, not one to delete.")
  invisible(x)
}

# A subset prints as the data frame that it is, since a verdict on all rows would not fit it.
is_whole_sensitivity <- function(x) {
  state <- attr(x, "lmvet", exact = TRUE)
  columns <- c("row", "best", "changes_best", "lead", "term", "estimate", "without", "shift",
               "AIC", "coefficients")
  !is.null(state) && all(columns %in% names(x)) &&
    nrow(x) == if (is.null(state$group)) state$n else 1L
}

print_row_deletions <- function(x, state, most) {
  print_paragraph(paste("Each of", count_of(state$n, "row"), "left out in turn"))
  if (!is.na(state$lead)) {
    writeLines("")
    print_paragraph(ranking_verdict(x, state))
    changed <- which(x$changes_best)
    shown <- utils::head(changed[order(x$lead[changed])], most)
    if (length(shown)) {
      writeLines("")
      print_table(data.frame(
        without = x$row[shown], `lowest AIC` = x$best[shown], by = format_gap(-x$lead[shown]),
        check.names = FALSE
      ))
    }
  }
  moved <- which(!is.na(x$term))
  shown <- utils::head(moved[order(-abs(x$shift[moved]), na.last = FALSE)], most)
  if (!length(shown)) return(invisible())
  writeLines("")
  print_paragraph(paste0("The rows that move the coefficients of ", state$followed, " most:"))
  writeLines("")
  print_table(cbind(
    without = x$row[shown],
    move_table(x$term[shown], x$estimate[shown], x$without[shown], x$shift[shown])
  ))
}

ranking_verdict <- function(x, state) {
  opening <- paste0(state$winner, " has the lowest AIC, by ", format_gap(state$lead), ". ")
  changes <- sum(x$changes_best, na.rm = TRUE)
  if (changes > 0L) {
    rows <- paste("any one of", count_of(changes, "row"))
    if (changes == 1L) rows <- paste("row", x$row[which(x$changes_best)])
    return(paste0(opening, "That changes without ", rows, "."))
  }
  if (all(is.na(x$lead))) return(paste0(opening, "Too few rows are left to test that."))
  closest <- which.min(x$lead)
  paste0(opening, "No single row changes that: its lead is smallest, ",
         format_gap(x$lead[closest]), ", without row ", x$row[closest], ".")
}

group_verdict <- function(x, state) {
  if (is.na(x$best)) return("Too few rows are left to rank the models.")
  if (!x$changes_best) return(paste(state$winner, "still has the lowest AIC."))
  paste0("The lowest AIC passes from ", state$winner, " to ", x$best, ".")
}

group_title <- function(state) {
  paste("Without", if (length(state$group) > 1L) "rows" else "row", list_words(state$group))
}

print_group_deletion <- function(x, state) {
  print_paragraph(paste0(
    group_title(state), " (", format_count(state$n - length(state$group)), " of ",
    count_of(state$n, "row"), " remain)"
  ))
  if (length(state$AIC) > 1L) {
    writeLines("")
    print_paragraph(paste(group_verdict(x, state), "Distances from the lowest:"))
    writeLines("")
    print_table(data.frame(
      model = names(state$AIC), `all rows` = format_gap(state$AIC - state$AIC[[state$winner]]),
      without = format_gap(x$AIC[1L, ] - x$AIC[1L, match(x$best, names(state$AIC))]),
      check.names = FALSE
    ))
  }
  if (!length(state$estimates)) return(invisible())
  writeLines("")
  print_paragraph(paste0("Coefficients of ", state$followed, ":"))
  writeLines("")
  without <- x$coefficients[1L, ]
  print_table(move_table(
    names(state$estimates), state$estimates, without, (without - state$estimates) / state$errors
  ))
}

move_table <- function(term, estimate, without, shift) {
  data.frame(
    coefficient = term, from = sprintf("%.4g", estimate), to = sprintf("%.4g", without),
    `standard errors` = ifelse(is.na(shift), "NA", sprintf("%+.2f", shift)), check.names = FALSE
  )
}
