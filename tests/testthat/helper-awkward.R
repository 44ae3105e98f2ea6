# Seeded awkward inputs, and a run of one through every exported function. Each call must agree
# with stats or raise a classed error. tools/awkward.R runs thousands.

# Each quirk spoils a data frame with columns y, x, z, g and w.
awkward_quirks <- function() {
  column <- function() sample(c("y", "x", "z"), 1L)
  some <- function(d) sample(nrow(d), max(1L, stats::rbinom(1L, nrow(d), 0.2)))
  set <- function(d, name, value, rows = TRUE) {
    d[[name]][rows] <- value
    d
  }
  rescale <- function(d, name, by) set(d, name, d[[name]] * by)
  list(
    few_rows = function(d) utils::head(d, sample(0:6, 1L, prob = c(1, 2, 4, 4, 4, 4, 4))),
    constant = function(d) set(d, column(), sample(c(0, 1, -7.3), 1L)),
    huge = function(d) rescale(d, column(), sample(c(1e300, 1e150, 1e80), 1L)),
    tiny = function(d) rescale(d, column(), sample(c(1e-300, 1e-150, 1e-80), 1L)),
    one_huge = function(d) set(d, column(), sample(c(1e300, 1e12), 1L), some(d)[1L]),
    zero_weights = function(d) set(d, "w", 0, some(d)),
    extreme_weights = function(d) rescale(d, "w", sample(c(0, 1e-300, 1e300), 1L)),
    empty_level = function(d) set(d, "g", "a", d$g == "b"),
    one_level = function(d) set(d, "g", "c"),
    lone_level = function(d) set(set(d, "g", "a", d$g == "b"), "g", "b", some(d)[1L]),
    not_a_number = function(d) set(d, column(), sample(c(NaN, NA), 1L), some(d)),
    infinite = function(d) set(d, column(), sample(c(Inf, -Inf), 1L), some(d)[1L]),
    duplicated_rows = function(d) d[sample(some(d), nrow(d), replace = TRUE), ],
    collinear = function(d) set(d, "z", 2 * d$x - 1),
    exact = function(d) set(d, "y", 1 + 2 * d$x),
    two_values = function(d) set(d, column(), seq_len(nrow(d)) %% 2),
    odd_names = function(d) `row.names<-`(d, paste0("{r}|<b>`", seq_len(nrow(d))))
  )
}

awkward_input <- function(seed) {
  withr::local_seed(seed)
  n <- sample(c(8L, 12L, 30L, 90L), 1L)
  data <- data.frame(
    x = stats::runif(n, 1, 5), z = stats::rnorm(n), w = stats::runif(n, 0.5, 2),
    g = factor(sample(rep_len(c("a", "b", "c"), n)))
  )
  data$y <- 9 + data$x + sample(0:1, 1L) * data$x^2 + stats::rnorm(n) * data$x^sample(0:1, 1L) / 2
  quirks <- sample(awkward_quirks(), sample(0:3, 1L, prob = c(1, 8, 8, 3)))
  for (quirk in quirks) if (nrow(data) > 0L) data <- quirk(data)
  sides <- c("1", "x", "x + z", "x + g", "x * g", "x + I(x^2)", "0 + x + z", "x * z + g",
             "poly(x, 2) + z", "log(x) + g", "x + offset(z)")
  formulas <- lapply(paste("y ~", sample(sides, sample(4L, 1L))), stats::as.formula, globalenv())
  weighted <- any(grepl("weights", names(quirks))) || stats::runif(1L) < 0.2
  list(
    data = data, quirks = names(quirks), weights = if (weighted) quote(w),
    formulas = stats::setNames(formulas, c("m1", "{m}", "a|<b>", "`m`")[seq_along(formulas)])
  )
}

# Calls `fun` on the input's data, with its weights if it has any.
awkward_call <- function(fun, first, input, ...) {
  arguments <- c(list(first, data = quote(data), ...), weights = input$weights)
  eval(as.call(c(as.name(fun), arguments)), list(data = input$data), topenv())
}

# Each step takes the input and the results of earlier steps, and is skipped when the one it
# `needs` was refused.
awkward_steps <- function() {
  step <- function(needs, run) list(needs = needs, run = run)
  on <- function(needs, fun, ...) step(needs, function(input, done) fun(done[[needs]], ...))
  whole <- stats::as.formula("y ~ x + z + g", globalenv())
  list(
    compare_models = step(NULL, function(input, done) {
      cmp <- awkward_call("compare_models", input$formulas, input)
      awkward_check_table(cmp, input, input$formulas)
    }),
    stored_fits = step(NULL, function(input, done) {
      fits <- tryCatch(
        suppressWarnings(lapply(input$formulas, awkward_call, fun = "lm", input = input)),
        error = function(e) NULL
      )
      if (!is.null(fits)) awkward_check_table(compare_models(fits), input, input$formulas)
    }),
    original_scale = step(NULL, function(input, done) {
      formulas <- c(input$formulas[1L], log = stats::update(input$formulas[[1L]], log(.) ~ .))
      awkward_call("compare_models", formulas, input, scale = "original")
    }),
    fit_ols = step(NULL, function(input, done) {
      fit <- awkward_call("fit_ols", input$formulas[[1L]], input)
      awkward_check_fit(fit, awkward_reference(input$formulas[[1L]], input))
    }),
    partitions = step(NULL, function(input, done) {
      parts <- split(input$data, seq_len(nrow(input$data)) > nrow(input$data) / 2)
      source <- list(data = partitions(seq_along(parts), function(i) parts[[i]]))
      cmp <- awkward_call("compare_models", input$formulas, c(source, input["weights"]))
      models <- comparison_state(cmp)$set$models
      awkward_check_table(cmp, input, Map(with_partition_poly, input$formulas, models))
    }),
    best_subsets = step(NULL, function(input, done) {
      awkward_check_search(awkward_call("best_subsets", whole, input, top = 3), input, whole)
    }),
    stepwise = step(NULL, function(input, done) {
      path <- awkward_call("stepwise", whole, input)
      reference <- awkward_reference(stats::formula(path), input, list(whole))
      awkward_check_fit(get_model(path), reference)
      path
    }),
    selection_stability = on("best_subsets", selection_stability, times = 20),
    honest_intervals = on("selection_stability", stats::confint),
    q_score = on("compare_models", function(cmp) q_score(cmp$n, cmp$rss, cmp$p)),
    summary = on("compare_models", summary),
    model_memo = on("compare_models", model_memo, 1),
    get_model = step("compare_models", function(input, done) {
      reference <- awkward_reference(input$formulas$m1, input, input$formulas)
      awkward_check_fit(get_model(done$compare_models, "m1"), reference)
    }),
    tidiers = on("compare_models", function(cmp) list(tidy(cmp), glance(cmp), augment(cmp))),
    residual_patterns = on("compare_models", residual_patterns),
    suggest_revisions = on("compare_models", suggest_revisions),
    deletion_sensitivity = step("compare_models", function(input, done) {
      awkward_check_deletion(deletion_sensitivity(done$compare_models), input)
    }),
    fit_summary = on("fit_ols", summary),
    fit_anova = on("fit_ols", stats::anova),
    fit_tidiers = on("fit_ols", function(fit) list(tidy(fit, TRUE), glance(fit), augment(fit))),
    fit_patterns = on("fit_ols", residual_patterns)
  )
}

awkward_show <- function(result, plot) {
  lines <- utils::capture.output(print(result))
  if (inherits(result, c("lmvet_comparison", "lmvet_comparison_summary")) &&
        any(nchar(lines, "width") > 80L)) {
    stop("the printout is wider than 80 columns")
  }
  # A model with no flag has no revision to draw, and says so.
  if (inherits(result, "lmvet_revisions") && nrow(result) == 0L) return()
  if (plot && !is.null(utils::getS3method("autoplot", class(result)[1L], optional = TRUE))) {
    withr::with_pdf(NULL, base::plot(result))
  }
}

# Two warnings are those that `lm()` gives too: of a perfect fit, and from a formula's `log()`.
awkward_quietly <- function(expr) {
  withCallingHandlers(suppressMessages(expr), warning = function(w) {
    from_formula <- deparse1(conditionCall(w)) %in% c("log(x)", "log(y)")
    if (from_formula || grepl("perfect fit", conditionMessage(w))) invokeRestart("muffleWarning")
  })
}

# A row per step: its outcome ("answered", "refused" or "fault") and any message. A bare warning
# is a fault too, since it comes from inside and names no cause. So is refusing ordinary data.
run_awkward <- function(seed, plot = FALSE) {
  input <- awkward_input(seed)
  withr::local_seed(seed)
  done <- list()
  outcomes <- NULL
  refusal <- if (length(input$quirks) == 0L && nrow(input$data) >= 30L) "fault" else "refused"
  steps <- awkward_steps()
  for (name in names(steps)) {
    if (!all(steps[[name]]$needs %in% names(done))) next
    outcome <- tryCatch(
      {
        done[[name]] <- awkward_quietly(steps[[name]]$run(input, done))
        awkward_quietly(awkward_show(done[[name]], plot))
        c("answered", "")
      },
      lmvet_error = function(e) c(refusal, e$message[1L]),
      error = function(e) c("fault", conditionMessage(e)),
      warning = function(w) c("fault", paste("warning:", conditionMessage(w)))
    )
    outcomes <- rbind(outcomes, data.frame(
      seed = seed, quirks = toString(input$quirks), step = name, outcome = outcome[[1L]],
      message = outcome[[2L]]
    ))
  }
  outcomes
}
