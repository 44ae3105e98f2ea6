# Shared by the scripts in this folder. Run one from the package's root:
#
#   Rscript data-raw/claims.R
#
# The course gives summaries and no rows. So each response is a sum of parts that are orthogonal to
# one another, and the size of each part fixes what its term takes off the residual sum of squares.

# What `direction` adds to the columns of `given`, scaled to the sum of squares `size`.
part <- function(direction, given, size) {
  added <- stats::lm.fit(stats::model.matrix(given), direction)$residuals
  unname(added) * sqrt(size / sum(added^2))
}

# Normal quantiles in random order: scatter with no accidental outlier or skew.
scatter <- function(n) {
  sample(stats::qnorm(stats::ppoints(n)))
}

# Rounds each value up or down, choosing among `tries` random ways the one that best preserves the
# residual sums of squares of `models`. Plain rounding would disturb the digits the course prints.
round_keeping_rss <- function(y, digits, models, tries = 1e6) {
  ups <- stats::rbinom(length(y) * tries, 1, 0.5)
  candidates <- matrix((floor(y * 10^digits) + ups) / 10^digits, nrow = length(y))
  misses <- lapply(models, function(model) {
    design <- qr(stats::model.matrix(model))
    abs(colSums(qr.resid(design, candidates)^2) / sum(qr.resid(design, y)^2) - 1)
  })
  candidates[, which.min(do.call(pmax, misses))]
}

save_data <- function(name) {
  save(list = name, file = file.path("data", paste0(name, ".rda")), compress = "xz", version = 2)
}
