# Runs the help pages' examples, and repeats the first call of each binding under gctorture(), where
# an R object left unprotected is freed at once. tools/sanitize calls this.

library(lmvet)
namespace <- asNamespace("lmvet")
bindings <- ls(namespace, pattern = "^cpp_")
agrees <- stats::setNames(rep(NA, length(bindings)), bindings)

with_torture <- function(binding, arguments) {
  gctorture(TRUE)
  on.exit(gctorture(FALSE))
  do.call(binding, arguments)
}

tortured <- function(name) {
  binding <- namespace[[name]]
  function(...) {
    result <- binding(...)
    if (is.na(agrees[[name]])) {
      agrees[[name]] <<- FALSE
      agrees[[name]] <<- identical(with_torture(binding, list(...)), result)
    }
    result
  }
}

# Compiling R code under torture would take hours.
invisible(compiler::enableJIT(0))
for (name in bindings) utils::assignInNamespace(name, tortured(name), namespace)

grDevices::pdf(NULL)
for (page in tools::Rd_db("lmvet")) {
  script <- tempfile(fileext = ".R")
  tools::Rd2ex(page, script)
  if (file.exists(script)) utils::capture.output(source(script, new.env(), print.eval = TRUE))
}

outcomes <- ifelse(agrees, "same under gctorture()", "DIFFERS under gctorture()")
outcomes[is.na(agrees)] <- "NOT REACHED by any example"
writeLines(paste(format(bindings), outcomes))
quit(status = as.integer(!isTRUE(all(agrees))))
