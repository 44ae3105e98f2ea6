# Scores for candidate formulas, and the table with its detectors.

numeric_data <- function(rows, columns) {
  data <- as.data.frame(replicate(columns, rnorm(rows), simplify = FALSE))
  names(data) <- paste0("x", seq_len(columns))
  data$y <- Reduce(`+`, data[1:3]) + rnorm(rows)
  data
}

# Five candidates that overlap without nesting, the last with every column.
five_formulas <- function(columns) {
  lapply(1:5, function(k) reformulate(sample(paste0("x", seq_len(columns)), columns * k / 5), "y"))
}

numeric_inputs <- function(rows, columns) {
  function() list(data = numeric_data(rows, columns), formulas = five_formulas(columns))
}

untidy_inputs <- function(rows) {
  function() {
    data <- numeric_data(rows, 6)
    data$x2[sample(rows, rows / 50)] <- NA
    data$region <- factor(sample(12, rows, replace = TRUE))
    data$kind <- sample(c("new", "used", "hired"), rows, replace = TRUE)
    data$w <- runif(rows, 0.5, 2)
    list(data = data, formulas = list(
      y ~ x1 + x2, y ~ x1 + x2 + kind, y ~ x1 + x2 + x3 + region,
      y ~ x1 * kind + x2 + x3 + x4, y ~ x1 * kind + x2 + x3 + x4 + x5 + x6 + region
    ))
  }
}

score_with_flm <- function(formula, data, weighted) {
  frame <- model.frame(formula, data, na.action = if (anyNA(data)) na.omit else na.pass)
  x <- model.matrix(formula, frame)
  w <- if (weighted) data$w[as.integer(attr(frame, "row.names"))]
  residuals <- frame[[1]] - x %*% collapse::flm(frame[[1]], x, w, method = "chol")
  nrow(x) * log(sum(residuals^2) / nrow(x)) + 2 * ncol(x)
}

criteria_job <- function(goal, setup, weighted = FALSE) {
  each <- function(score) function(inputs) vapply(inputs$formulas, score, 0, inputs$data)
  list(
    goal = goal,
    setup = setup,
    ours = function(inputs) {
      suppressMessages(lmvet::compare_models(
        inputs$formulas,
        data = inputs$data, weights = inputs$data[["w"]], diagnose = FALSE
      ))
    },
    peers = list(
      lm = each(function(formula, data) {
        AIC(do.call(lm, list(formula, quote(data), weights = if (weighted) quote(w))))
      }),
      feols = each(function(formula, data) {
        AIC(fixest::feols(formula, data, weights = if (weighted) ~w, notes = FALSE))
      }),
      flm = each(function(formula, data) score_with_flm(formula, data, weighted))
    )
  )
}

many_candidates <- criteria_job(10, function() {
  formulas <- replicate(1000, reformulate(sample(paste0("x", 1:20), sample(2:6, 1)), "y"))
  list(data = numeric_data(200, 20), formulas = formulas)
})
many_candidates$peers <- many_candidates$peers["lm"]

# With faults, lmvet repairs each in turn and checks again, where the peers test once.
detector_job <- function(rows, faulty = FALSE) {
  list(
    goal = 10,
    setup = function() {
      data <- numeric_data(rows, 5)
      if (faulty) data$y <- data$x1^2 + data$x3 + exp(data$x2 / 2) * rexp(rows)
      lapply(five_formulas(5), function(formula) do.call(lm, list(formula, data)))
    },
    ours = lmvet::compare_models,
    peers = list(`car, lmtest` = function(fits) lapply(fits, usual_battery))
  )
}

list(
  "5 formulas, 200 rows" = criteria_job(2, numeric_inputs(200, 10)),
  "5 formulas, 1,000,000 by 25" = criteria_job(5, numeric_inputs(1e6, 25)),
  "5 formulas with factors, weights, NAs, 200 rows" = criteria_job(2, untidy_inputs(200), TRUE),
  "5 formulas with factors, weights, NAs, 300,000 rows" = criteria_job(2, untidy_inputs(3e5), TRUE),
  "1,000 small candidates" = many_candidates,
  "table and detectors, 5 fits, 200 rows" = detector_job(200),
  "table and detectors, 5 fits, 100,000 rows" = detector_job(1e5),
  "the same with a curve, a funnel and skew, 200 rows" = detector_job(200, faulty = TRUE),
  "the same with a curve, a funnel and skew, 100,000 rows" = detector_job(1e5, faulty = TRUE)
)
