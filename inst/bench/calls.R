# Every exported function, with its printout and its plot, on data of several shapes. run.R times
# them; there are no peers here, so the table shows where a user waits.

# The first four predictors matter, one through a curve, and the spread grows with the second.
shaped_data <- function(rows, numbers, factors = 0, untidy = FALSE) {
  data <- as.data.frame(replicate(numbers, runif(rows, 1, 5), simplify = FALSE))
  names(data) <- paste0("x", seq_len(numbers))
  for (k in seq_len(factors)) data[[paste0("g", k)]] <- factor(sample(3 * k, rows, replace = TRUE))
  predictors <- sample(names(data)[-(1:2)])
  data$y <- 20 + Reduce(`+`, data[1:4]) + data$x1^2 + rnorm(rows, sd = data$x2)
  if (untidy) {
    data$w <- runif(rows, 0.5, 2)
    data$x2[sample(rows, rows / 50)] <- NA
  }
  sizes <- round(seq(0, length(predictors), length.out = 3))
  terms <- lapply(sizes, function(size) c("x1", "x2", predictors[seq_len(size)]))
  list(
    data = data, weights = if (untidy) quote(w), formulas = lapply(terms, reformulate, "y"),
    searched = reformulate(utils::head(terms[[3]], 20), "y")
  )
}

shapes <- list(
  small = function() shaped_data(200, 6),
  `small, untidy` = function() shaped_data(200, 4, 2, untidy = TRUE),
  tall = function() shaped_data(5e5, 10),
  `tall, untidy` = function() shaped_data(5e5, 4, 4, untidy = TRUE),
  wide = function() shaped_data(3000, 300)
)

# Calls `fun` as a user would, with the data and any weights by name.
on_data <- function(fun, first, input, data = input$data) {
  call <- as.call(c(list(fun, first, data = quote(data)), weights = input$weights))
  suppressMessages(eval(call, list(data = data), globalenv()))
}

in_partitions <- function(data) {
  parts <- split(data, cut(seq_len(nrow(data)), 4))
  lmvet::partitions(seq_along(parts), function(i) parts[[i]])
}

# Each takes the inputs, which by then hold the result of every call before it, under its name.
calls <- list(
  `compare_models(formulas)` = function(x) on_data(lmvet::compare_models, x$formulas, x),
  `compare_models(fits)` = function(x) lmvet::compare_models(x$fits),
  `compare_models(partitions)` = function(x) {
    on_data(lmvet::compare_models, x$formulas, x, x$partitions)
  },
  `summary(comparison)` = function(x) summary(x$comparison),
  `tidy(), glance()` = function(x) list(lmvet::tidy(x$comparison), lmvet::glance(x$comparison)),
  `augment()` = function(x) utils::head(lmvet::augment(x$comparison)),
  `get_model()` = function(x) lmvet::get_model(x$comparison, 3),
  `model_memo()` = function(x) lmvet::model_memo(x$comparison, 3),
  `q_score()` = function(x) lmvet::q_score(x$comparison$n, x$comparison$rss, x$comparison$p),
  `residual_patterns(fit)` = function(x) lmvet::residual_patterns(x$fits[[3]]),
  `suggest_revisions()` = function(x) lmvet::suggest_revisions(x$comparison),
  `deletion_sensitivity()` = function(x) lmvet::deletion_sensitivity(x$comparison),
  `fit_ols()` = function(x) on_data(lmvet::fit_ols, x$formulas[[3]], x),
  `summary(fit)` = function(x) summary(x[["fit_ols()"]]),
  `anova(fit)` = function(x) anova(x[["fit_ols()"]]),
  `predict(fit, interval)` = function(x) {
    utils::head(predict(x[["fit_ols()"]], x$data, interval = "confidence"))
  },
  `best_subsets()` = function(x) on_data(lmvet::best_subsets, x$searched, x),
  `stepwise()` = function(x) on_data(lmvet::stepwise, x$formulas[[3]], x),
  `selection_stability()` = function(x) {
    lmvet::selection_stability(x[["best_subsets()"]], times = 100)
  },
  `confint(stability)` = function(x) confint(x[["selection_stability()"]])
)

prepare <- function(shape) {
  set.seed(1)
  x <- shape()
  x$fits <- lapply(x$formulas, on_data, fun = quote(lm), input = x)
  x$partitions <- in_partitions(x$data)
  x$comparison <- calls[[1]](x)
  x
}

# A row for each call, with the seconds to compute, print and plot its result.
time_calls <- function(shape, time) {
  x <- prepare(shapes[[shape]])
  show <- function(result) utils::capture.output(print(result))
  draw <- function(result) draw_to_png(lmvet::autoplot(result))
  rows <- NULL
  for (name in names(calls)) {
    result <- x[[name]] <- calls[[name]](x)
    method <- utils::getS3method("autoplot", class(result)[1], TRUE, asNamespace("lmvet"))
    rows <- rbind(rows, data.frame(
      call = name, shape = shape, compute = time(calls[[name]], x), print = time(show, result),
      plot = if (is.null(method)) NA else time(draw, result)
    ))
  }
  rows[-(1:2)] <- signif(rows[-(1:2)], 3)
  rows
}
