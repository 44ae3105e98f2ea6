# Every error and message is built here. `message` is a cli template: put users' text in a
# variable and interpolate it ("{.val {name}}"), so that braces in it stay text.

abort_bad_input <- function(message, ..., envir = parent.frame()) {
  abort_lmvet(message, "lmvet_bad_input", envir, ...)
}

abort_incomparable <- function(message, ..., envir = parent.frame()) {
  abort_lmvet(message, "lmvet_incomparable", envir, ...)
}

abort_unsupported <- function(message, ..., envir = parent.frame()) {
  abort_lmvet(message, "lmvet_unsupported", envir, ...)
}

abort_lmvet <- function(message, class, envir, ...) {
  cli::cli_abort(message, class = c(class, "lmvet_error"), ..., call = user_call(), .envir = envir)
}

inform_user <- function(message, envir = parent.frame()) {
  inform_text(cli::format_message(message, .envir = envir))
}

# For text that is already written. A cli template takes longer than a small comparison does.
inform_text <- function(text) {
  condition <- simpleMessage(paste0(text, "\n", collapse = ""))
  class(condition) <- c("lmvet_message", class(condition))
  message(condition)
}

# The frame of the outermost call into the package, which is the call that the user wrote.
user_call <- function() {
  home <- environment(user_call)
  frames <- seq_len(sys.nframe())
  sys.frame(Find(function(i) identical(environment(sys.function(i)), home), frames))
}

# Evaluates `expr`, which runs users' code or R's formula machinery, and classes its failure.
with_bad_input <- function(expr, message, envir = parent.frame()) {
  withCallingHandlers(expr, error = function(cause) {
    if (!inherits(cause, "lmvet_error")) abort_bad_input(message, parent = cause, envir = envir)
  })
}
