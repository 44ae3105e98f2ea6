# The comparison table, and the state behind it that printouts, plots and revisions read.

new_comparison <- function(set, keep = NULL, diagnose = TRUE, scores = score_models(set),
                           notes = character(), bic_gap = 2, loo_gain = 0.01,
                           patterns = if (diagnose) diagnose_models(set, alpha), extra = list(),
                           alpha = 0.05) {
  keep <- keep_terms(keep)
  eligible <- has_keep_terms(set, keep)
  table <- score_table(set, scores)
  spot <- find_sweet_spot(table, set, eligible & !scores$exact, patterns, bic_gap, loo_gain)
  table$sweet_spot <- seq_along(table$model) %in% spot$position
  table$flags <- model_flags(table$model, scores, patterns)
  table$formula <- formula_text(set)
  table <- structure(table, class = "data.frame", row.names = c(NA, -length(table$model)))
  if (!is.null(patterns) && !isTRUE(extra$partitioned)) extra$fragile <- fragile_winner(set, table)
  state <- list(
    format = 1L, set = set, table = table, scores = scores, patterns = patterns, keep = keep,
    eligible = eligible, bic_gap = bic_gap, loo_gain = loo_gain, yielded_from = spot$yielded_from,
    notes = notes, extra = extra
  )
  structure(table, class = c("lmvet_comparison", "data.frame"), lmvet = state)
}

comparison_state <- function(x) {
  attr(x, "lmvet", exact = TRUE)
}

score_table <- function(set, scores) {
  ranked <- replace(scores$AIC, scores$exact == 1, NA)
  delta <- ranked - min(ranked, Inf, na.rm = TRUE)
  # Two codings of one model tie, where rounding would put one of them ahead.
  delta[which(delta < 1e-12 * scores$n)] <- 0
  support <- exp(-delta / 2)
  shared <- weights_are_shared(set)
  extra <- vapply(set$models, function(x) as.double(x$extra_parameters %||% 0), 0)
  list(
    model = names(set$models),
    df = scores$p + 1 + unname(extra),
    AIC = scores$AIC,
    delta_AIC = delta,
    weight = support / sum(support, na.rm = TRUE),
    AICc = scores$AICc,
    BIC = scores$BIC,
    Q = if (shared) scores$Q else rep(NA_real_, length(delta)),
    n = scores$n,
    p = scores$p,
    rss = scores$rss,
    r_squared = scores$r_squared,
    adj_r_squared = scores$adj_r_squared,
    loo_rmse = if (shared) scores$loo_weighted else scores$loo_unweighted
  )
}

weights_are_shared <- function(set) {
  positions <- vapply(set$models, function(x) as.integer(x$weights), 0L)
  aligned <- function(i) {
    weights <- model_weights(set, i)
    if (is.null(weights)) 1 else weights[set$models[[i]]$alignment %||% TRUE]
  }
  first <- aligned(1L)
  others <- which(positions != positions[1L])
  all(vapply(others, function(i) all(abs(aligned(i) - first) <= 1e-12 * first), NA))
}

model_flags <- function(labels, scores, patterns) {
  facts <- list(
    "exact fit" = scores$exact == 1,
    "aliased terms" = scores$columns > scores$p,
    "leverage 1" = scores$leverage_one > 0 & scores$n > scores$p
  )
  found <- which(as.logical(patterns$flagged))
  words <- c(patterns$pattern[found], rep(names(facts), vapply(facts, sum, 0L)))
  owners <- c(match(patterns$model[found], labels), unlist(lapply(facts, which)))
  flags <- rep(if (is.null(patterns)) NA_character_ else "", length(labels))
  for (i in unique(owners)) flags[i] <- paste(unique(words[owners == i]), collapse = ", ")
  flags
}

formula_text <- function(set) {
  formulas <- lapply(lapply(set$models, `[[`, "terms"), `attributes<-`, NULL)
  if (any(basis_functions %in% all.names(as.expression(formulas)))) {
    formulas <- lapply(seq_along(set$models), rewritten_formula, set = set)
  }
  gsub("\n    ", "", as.character(formulas), fixed = TRUE)
}
