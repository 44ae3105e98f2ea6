# Each model's AIC without each row, and the moves of the winner's coefficients. The peer takes the
# same closed forms from lm.influence(), which is far faster than refitting.
local({
  influence_by_hand <- function(inputs) {
    aic <- vapply(inputs$fits, function(fit) {
      n <- stats::nobs(fit) - 1
      rss <- stats::lm.influence(fit, do.coef = FALSE)$sigma^2 * (n - fit$rank)
      n * (log(2 * pi * rss / n) + 1) + 2 * (fit$rank + 1)
    }, inputs$fits[[1L]]$residuals)
    winner <- inputs$fits[[which.min(vapply(inputs$fits, stats::AIC, 0))]]
    list(best = max.col(-aic, "first"), moves = stats::dfbetas(winner))
  }

  list("deletion sensitivity, 5 fits, 200,000 rows" = list(
    goal = 2,
    setup = function() {
      set.seed(1L)
      d <- as.data.frame(matrix(stats::rnorm(2e5 * 20), ncol = 20))
      d$y <- rowSums(d[1:12]) + stats::rnorm(nrow(d))
      fits <- lapply(4 * 1:5, function(k) stats::lm(stats::reformulate(names(d)[1:k], "y"), d))
      list(fits = fits, comparison = lmvet::compare_models(fits, diagnose = FALSE))
    },
    ours = function(inputs) lmvet::deletion_sensitivity(inputs$comparison),
    peers = list(lm.influence = influence_by_hand)
  ))
})
