# One fit: tall, wide, and with a factor of many levels.
local({
  numeric_data <- function(rows, columns) {
    set.seed(1)
    data <- as.data.frame(replicate(columns, stats::rnorm(rows), simplify = FALSE),
                          col.names = paste0("x", seq_len(columns)))
    data$y <- data$x1 - 0.5 * data$x2 + stats::rnorm(rows)
    list(formula = stats::reformulate(paste0("x", seq_len(columns)), "y"), data = data)
  }

  factor_data <- function(rows, levels) {
    set.seed(2)
    data <- data.frame(group = factor(sample(levels, rows, TRUE)), x = stats::rnorm(rows))
    data$y <- stats::rnorm(levels)[data$group] + data$x + stats::rnorm(rows)
    list(formula = y ~ x + group, data = data)
  }

  ours <- function(inputs) lmvet::fit_ols(inputs$formula, inputs$data)
  with_lm <- function(inputs) stats::lm(inputs$formula, inputs$data)

  list(
    "one fit, 200 by 5" = list(
      goal = 2, setup = function() numeric_data(200, 5), ours = ours, peers = list(lm = with_lm)
    ),
    "one fit, 1,000,000 by 25" = list(
      goal = 3,
      setup = function() numeric_data(1e6, 25),
      ours = ours,
      peers = list(
        lm = with_lm,
        feols = function(inputs) fixest::feols(inputs$formula, inputs$data),
        fastLm = function(inputs) RcppEigen::fastLm(inputs$formula, inputs$data)
      )
    ),
    "one fit and its summary, 1,000,000 by 25" = list(
      goal = 2, setup = function() numeric_data(1e6, 25),
      ours = function(inputs) summary(ours(inputs)),
      peers = list(
        lm = function(inputs) summary(with_lm(inputs)),
        feols = function(inputs) summary(fixest::feols(inputs$formula, inputs$data))
      )
    ),
    "one fit, 5,000 by 500" = list(
      goal = 2, setup = function() numeric_data(5000, 500), ours = ours, peers = list(lm = with_lm)
    ),
    "one fit, 500-level factor on 100,000 rows" = list(
      goal = 2, setup = function() factor_data(1e5, 500), ours = ours, peers = list(lm = with_lm)
    )
  )
})
