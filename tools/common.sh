# Sourced by the commands in this folder, which work from the package's root and write under out/.

cd "$(dirname "${BASH_SOURCE[0]}")/.."
root=$PWD
cores=$(getconf _NPROCESSORS_ONLN)
export MAKEFLAGS=${MAKEFLAGS:--j$cores}

# Compiler flags that mark the headers of R and other packages as not ours to fix.
system_includes() {
  Rscript -e 'headers <- vapply(c("Rcpp", "RcppEigen"), function(package) {
    system.file("include", package = package)
  }, "")
  cat(paste("-isystem", shQuote(c(R.home("include"), headers))))'
}

# configure_compiler DIR [MAKEVARS_LINE...]
# R builds a package afresh for its vignettes, its check and its installation. Through ccache,
# only the first of those compiles anything.
configure_compiler() {
  local makevars=$1/Makevars compiler
  compiler=$(R CMD config CXX17)
  shift
  if command -v ccache > /dev/null && [[ $compiler != *ccache* ]]; then
    compiler="ccache $compiler"
  fi
  {
    Rscript -e 'for (file in tools::makevars_user()) writeLines(readLines(file))'
    printf '%s\n' "CXX17 = $compiler" "$@"
  } > "$makevars"
  export R_MAKEVARS_USER=$makevars CCACHE_NOHASHDIR=1
}

# build_tarball DIR [OPTION...]: leaves DIR/lmvet_VERSION.tar.gz.
build_tarball() {
  mkdir -p "$1"
  (cd "$1" && rm -f lmvet_*.tar.gz && R CMD build --no-manual "${@:2}" "$root")
}

# install_code DIR [OPTION...]: installs to DIR/library, without vignettes. Going through a tarball
# keeps out object files that are older than their headers.
install_code() {
  mkdir -p "$1/library"
  build_tarball "$1/code" --no-build-vignettes --no-resave-data &&
    R CMD INSTALL --library="$1/library" "${@:2}" "$1"/code/lmvet_*.tar.gz
}

# quietly LOG COMMAND...: shows the command's output only if it fails.
quietly() {
  "${@:2}" > "$1" 2>&1 || { cat "$1" >&2; return 1; }
}
