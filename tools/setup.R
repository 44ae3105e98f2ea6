# Installs what is missing: from Debian's packages where apt is usable, and otherwise from R's
# configured repositories.
#
#   Rscript tools/setup.R demo    # to build the package and its vignettes
#   Rscript tools/setup.R test    # to lint and check it as well

needs <- list(
  demo = list(
    fields = c("Imports", "LinkingTo", "VignetteBuilder", "Config/Needs/vignettes"),
    programs = "pandoc"
  ),
  test = list(
    fields = c("Imports", "LinkingTo", "Suggests", "Config/Needs/lint"),
    programs = c("pandoc", "qpdf", "clang-format", "clang-tidy")
  )
)

# The least version of each package that these fields of DESCRIPTION name.
required_versions <- function(fields) {
  entries <- trimws(unlist(strsplit(stats::na.omit(read.dcf("DESCRIPTION", fields)[1, ]), ",")))
  versions <- ifelse(grepl(">=", entries), gsub(".*>=|[) ]", "", entries), "0.0")
  stats::setNames(versions, sub("[ (].*", "", entries))
}

missing_packages <- function(versions) {
  present <- mapply(function(package, version) {
    nzchar(system.file(package = package)) && utils::packageVersion(package) >= version
  }, names(versions), versions)
  unique(names(versions)[!present])
}

missing_programs <- function(programs) {
  programs[!nzchar(Sys.which(programs))]
}

# Returns whether the command succeeded. It never asks for a password.
as_root <- function(...) {
  sudo <- if (Sys.info()[["effective_user"]] != "root") c("sudo", "-n")
  system2("env", c(sudo, "env", "DEBIAN_FRONTEND=noninteractive", ...)) == 0L
}

install_from_debian <- function(packages) {
  if (!length(packages) || !nzchar(Sys.which("apt-get"))) return(invisible())
  message("Installing with apt: ", toString(packages))
  if (!as_root("apt-get", "-qq", "update")) return(message("apt is not usable here."))
  offered <- intersect(packages, system2("apt-cache", "pkgnames", stdout = TRUE))
  invisible(as_root("apt-get", "-qq", "install", "--yes", "--no-install-recommends", offered))
}

install_from_repositories <- function(packages) {
  if (!length(packages)) return(invisible())
  message("Installing from R's repositories: ", toString(packages))
  # With no mirror chosen, take the first on R's own list.
  if ("@CRAN@" %in% getOption("repos")) utils::chooseCRANmirror(ind = 1L, local.only = TRUE)
  utils::install.packages(packages, Ncpus = parallel::detectCores())
}

# R puts the personal library first, once it exists.
ensure_writable_library <- function() {
  if (file.access(.libPaths()[1L], 2L) == 0L) return(invisible())
  personal <- strsplit(Sys.getenv("R_LIBS_USER"), .Platform$path.sep)[[1L]][1L]
  dir.create(personal, recursive = TRUE, showWarnings = FALSE)
  .libPaths(c(personal, .libPaths()))
}

need <- needs[[match.arg(commandArgs(TRUE)[1L], names(needs))]]
versions <- required_versions(need$fields)
ensure_writable_library()

# Debian's R packages serve only Debian's R. ccache saves time, and nothing fails without it.
debian_r <- normalizePath(R.home()) == "/usr/lib/R"
install_from_debian(c(
  missing_programs(c(need$programs, "ccache")),
  if (debian_r) sprintf("r-cran-%s", tolower(missing_packages(versions)))
))
install_from_repositories(missing_packages(versions))

absent <- c(missing_programs(need$programs), missing_packages(versions))
if (length(absent)) {
  stop("Could not install ", toString(absent), ". Install by hand, then run again.", call. = FALSE)
}
