# From one model's flags to its revisions: propose, refit, recheck and rank.

# Only this many proposals for each flag, those with the best scores, are rechecked.
most_rechecked <- 8L

# list(set, lines): the model followed by its revisions, and the lines of the result.
revise_model <- function(base, flags, most, settings) {
  offers <- offers_for_flags(base, flags)
  trial <- fit_proposals(base, unique(unlist(offers, recursive = FALSE)))
  shortlists <- Map(shortlist, offers, flags, MoreArgs = list(trial = trial))
  trial <- recheck(trial, lapply(shortlists, utils::head, 1L), settings)
  shortlists <- Map(without_outclassed, shortlists, flags, MoreArgs = list(trial = trial))
  trial <- recheck(trial, shortlists, settings)
  ranked <- Map(rank_revisions, shortlists, seq_along(flags),
                MoreArgs = list(trial = trial, flags = flags))
  chosen <- choose_revisions(ranked, most)
  revision_lines(base, trial, flags, chosen, settings)
}

# Fills in `after`, the flags of each listed proposal, where it is still NULL.
recheck <- function(trial, shortlists, settings) {
  due <- intersect(which(vapply(trial$after, is.null, NA)), unlist(shortlists))
  if (length(due)) {
    trial$after[due] <- flags_by_model(diagnose_with(select_models(trial$set, due + 1L), settings))
  }
  trial
}

# For each model of `patterns`, a list with an element for each flagged check.
flags_by_model <- function(patterns) {
  columns <- unclass(patterns)[c("pattern", "variable", "variables", "headline", "rows", "note")]
  columns$pattern <- as.character(columns$pattern)
  flagged <- which(patterns$flagged)
  flags <- lapply(flagged, function(k) lapply(columns, `[[`, k))
  split(flags, factor(patterns$model[flagged], unique(patterns$model)))
}

offers_for_flags <- function(base, flags) {
  patterns <- vapply(flags, `[[`, "", "pattern")
  concerns_scale <- patterns %in% c("curvature", "interaction", "funnel", "nonnormal")
  responses <- if (any(concerns_scale)) response_proposals(base)
  Map(function(flag, concerns_scale) {
    guilty <- if (flag$variable %in% names(base$predictors)) base$predictors[[flag$variable]]
    c(if (concerns_scale) responses, switch(flag$pattern,
      curvature = if (is.null(guilty)) bend_proposals(base) else curve_proposals(base, guilty),
      interaction = named_interaction(base, flag$variable),
      funnel = weight_proposals(base, guilty)
    ))
  }, flags, concerns_scale)
}

# When the two predictors are related, a curve in either can pass for their interaction.
named_interaction <- function(base, variable) {
  names <- names(base$predictors)
  first <- which(startsWith(variable, paste0(names, ":")))
  second <- match(substring(variable, nchar(names[first]) + 2L), names)
  found <- which(!is.na(second))[1L]
  if (is.na(found)) return(NULL)
  pair <- unname(base$predictors[c(first[found], second[found])])
  curves <- lapply(pair, curve_proposals, base = base)
  c(interaction_proposals(base, pair), unlist(curves, recursive = FALSE))
}

# A curve against the fitted values names no predictor. Those that follow the fitted values most
# closely are the likeliest to be behind it.
bend_proposals <- function(base, most = 3L) {
  closeness <- vapply(base$predictors, function(predictor) {
    attempt(abs(stats::cor(as.double(predictor$values), base$fit$fitted))) %||% NA_real_
  }, 0)
  suspects <- unname(base$predictors[utils::head(order(-closeness), most)])
  pairs <- if (length(suspects) > 1L) utils::combn(suspects, 2L, simplify = FALSE)
  unlist(recursive = FALSE, c(
    lapply(suspects, curve_proposals, base = base),
    lapply(pairs, interaction_proposals, base = base)
  ))
}

# Proposal k is model k + 1 of `set`. `cost` ranks them: BIC on the original scale, plus fuss.
fit_proposals <- function(base, proposals) {
  set <- base$set
  kept <- list()
  for (proposal in proposals) {
    larger <- add_revision(set, base, proposal)
    if (is.null(larger)) next
    set <- larger
    kept <- c(kept, list(proposal))
  }
  names(set$models) <- make.unique(names(set$models), " #")
  scores <- score_models(set, with_loo = FALSE)
  log_slopes <- c(list(base$scale$log_slopes), lapply(kept, `[[`, "log_slopes"))
  estimated <- c(0, vapply(kept, function(proposal) as.double(proposal$estimated), 0))
  jacobian <- 2 * vapply(log_slopes, sum, 0)
  aic <- scores$AIC - jacobian
  bic <- scores$BIC - jacobian
  # An exact fit is best, and its score is rounding error.
  exact <- scores$exact[-1L] == 1
  bic <- replace(bic[-1L], exact, min(bic[!scores$exact], 0) - 100)
  list(
    set = set, proposals = kept, after = vector("list", length(kept)), log_slopes = log_slopes,
    delta = (aic - aic[1L])[-1L], exact = exact,
    cost = bic + vapply(kept, `[[`, 0, "fuss"),
    spare = (scores$n - scores$p - estimated)[-1L]
  )
}

# A revision that fits no better can quiet a check only by adding noise, so it is not offered.
shortlist <- function(offer, flag, trial) {
  is_offered <- vapply(trial$proposals, function(x) any(vapply(offer, identical, NA, x)), NA)
  useful <- which(is_offered & trial$delta < -1e-6 & trial$spare >= 2)
  useful <- useful[order(trial$cost[useful])]
  direct <- useful[is_direct(trial$proposals[useful], flag)]
  union(utils::head(useful, most_rechecked), utils::head(direct, 1L))
}

# When the best score also clears every flag, those far behind it are not worth a recheck.
without_outclassed <- function(shortlist, flag, trial, gap = 10) {
  if (!length(shortlist) || length(trial$after[[shortlist[1L]]])) return(shortlist)
  direct <- shortlist[is_direct(trial$proposals[shortlist], flag)]
  is_close <- trial$cost[shortlist] <= trial$cost[shortlist[1L]] + gap
  union(shortlist[is_close], utils::head(direct, 1L))
}

# Whether each proposal answers the flag in the flag's own terms. The best that does is always
# offered, for those who would keep the response as it is.
is_direct <- function(proposals, flag) {
  wanted <- switch(flag$pattern, curvature = "curve", interaction = "interaction", "weights")
  vapply(proposals, function(proposal) proposal$kind[[1L]] == wanted, NA)
}

# Whether two flags are about the same fault. A curve in another predictor is another fault.
same_fault <- function(a, b) {
  about_rows <- c("outliers", "influence")
  if (a$pattern %in% about_rows) return(b$pattern %in% about_rows)
  if (a$pattern != b$pattern) return(FALSE)
  if (!a$pattern %in% c("curvature", "interaction")) return(TRUE)
  !length(a$variables) || !length(b$variables) || setequal(a$variables, b$variables)
}

is_among <- function(flags, others) {
  vapply(flags, function(flag) any(vapply(others, same_fault, NA, a = flag)), NA)
}

revision_outcome <- function(flag, before, after) {
  if (is_among(list(flag), after)) return("persists")
  if (all(is_among(after, before))) "resolved" else "new_pattern"
}

# Those that work come first, then those that leave fewest flags, then the simplest good fit.
rank_revisions <- function(shortlist, flag, trial, flags) {
  after <- trial$after[shortlist]
  outcome <- vapply(after, revision_outcome, "", flag = flags[[flag]], before = flags)
  ranked <- data.frame(
    flag = rep(flag, length(shortlist)), proposal = as.integer(shortlist), outcome = outcome,
    grade = match(outcome, c("resolved", "new_pattern", "persists")), left = lengths(after),
    cost = trial$cost[shortlist], direct = is_direct(trial$proposals[shortlist], flags[[flag]])
  )
  ranked <- ranked[order(ranked$grade, ranked$left, ranked$cost), ]
  ranked[!duplicated(lapply(trial$proposals[ranked$proposal], `[[`, "kind")), ]
}

# Each flag keeps its best revision, even one that another flag lists too. Others appear once, and
# only if they are direct or do as well.
choose_revisions <- function(ranked, most) {
  firsts <- do.call(rbind, lapply(ranked, utils::head, 1L))
  chosen <- firsts[0L, ]
  for (flag in firsts$flag[order(firsts$grade, firsts$left, firsts$cost)]) {
    own <- ranked[[flag]]
    is_fresh <- !own$proposal %in% c(chosen$proposal, firsts$proposal)
    direct <- utils::head(which(own$direct & own$outcome != "persists"), 1L)
    as_good <- which(own$outcome == "resolved" & own$left <= own$left[1L])
    lines <- unique(c(1L, intersect(c(direct, as_good), which(is_fresh))))
    chosen <- rbind(chosen, own[sort(utils::head(lines, most)), ])
  }
  chosen
}
