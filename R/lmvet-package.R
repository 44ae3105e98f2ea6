#' lmvet: compare linear models and vet the winner
#'
#' An information criterion says which candidate is best *among those offered*. It cannot say
#' whether that one is any good. lmvet gives both answers in one table. It advises: it never picks a
#' model, drops an odd row or adds a term for you.
#'
#' @section Workflow:
#' 1. **Check and score.** [compare_models()] takes fits or formulas, refuses those that do not
#'    share a response and observations, and reports the lowest AIC and the sweet spot.
#' 2. **Look for structure.** The table's `flags` name what is left in each model's residuals.
#'    `autoplot()` draws it, and [residual_patterns()] lists every check.
#' 3. **Revise and recheck.** [suggest_revisions()] turns a flag into a focused change, refits it
#'    and says whether the pattern is gone. [deletion_sensitivity()] shows whether the ranking hangs
#'    on a few rows.
#' 4. **Defend the choice.** [get_model()] returns the fit, and [model_memo()] drafts the argument
#'    for it with its limits.
#'
#' With no short list of candidates, search with [best_subsets()] or [stepwise()], and then let
#' [selection_stability()] show what the search costs. [fit_ols()] fits one model, [q_score()]
#' scores an exercise from its summaries, and [partitions()] stands in for data too large for
#' memory.
#'
#' @section Learning and teaching:
#' * `vignette("week-12-lab", package = "lmvet")`: an hour's lab, on [studyhabits] and [reaction].
#' * `rmarkdown::draft("lab.Rmd", "week-12-lab", package = "lmvet")`: that lab as a worksheet,
#'   without answers. RStudio lists it under New File, R Markdown, From Template.
#' * `vignette("best-score", package = "lmvet")`: when the best score is not enough, on [claims],
#'   [repairs], [field_plots] and real data.
#' * `vignette("methods", package = "lmvet")`: how each number is computed, and how often the checks
#'   are right. The vignettes `"speed"` and `"partitions"` cover large data.
#'
#' @section Glossary:
#' \describe{
#'   \item{Parsimony}{Preferring the smaller of two models that do nearly as well.}
#'   \item{Adjusted R-squared}{The share of variance explained, less a charge for each coefficient.
#'     Unlike R-squared, it can fall when a term is added.}
#'   \item{AIC}{Minus twice the log-likelihood, plus 2 for each parameter. Lower is better. Only
#'     differences between models of the same data mean anything, and one under 2 is close to a tie.
#'     BIC charges `log(n)` for each parameter, and so prefers smaller models.}
#'   \item{Leave-one-out error}{The typical miss when each row is predicted from all the others, in
#'     the units of the response.}
#'   \item{Sweet spot}{The smallest candidate that no other beats both clearly, on BIC, and
#'     materially, on leave-one-out error. It need not have the lowest AIC.}
#'   \item{Residual}{A row's observed response minus its fitted value.}
#'   \item{Leverage}{How unusual a row's predictors are, from 0 to 1, and so how hard the row can
#'     pull the fit towards itself. High leverage alone is no fault.}
#' }
#'
#' A **flag** is a pattern in the residuals that is both unlikely to be chance and large enough to
#' matter. No flag means that nothing was found, which in a small sample proves little.
#'
#' | Flag | What the residuals show | What to ask |
#' |---|---|---|
#' | `curvature` | A bend along a predictor or the fitted values | Is a square or a log missing? |
#' | `interaction` | One predictor's effect changes with another | Is their product missing? |
#' | `funnel` | Spread that grows, shrinks or differs by group | Another scale, or weights? |
#' | `serial` | Runs of one sign, row after row | Are neighbouring rows independent? |
#' | `outliers` | A row or small group far from the fit | Is the record right? |
#' | `influence` | Ill-fitting rows that move the fit | Do they belong to the population? |
#' | `nonnormal` | Skew, heavy tails or two modes | Another scale, or a missing group? |
#'
#' Three more flags state facts of the fit: `exact fit` (no residual is left), `aliased terms` (a
#' column is a combination of others) and `leverage 1` (the fit must pass through some row).
#'
#' @section Coming from other packages:
#' | From | You used | In lmvet |
#' |---|---|---|
#' | stats | `AIC(m1, m2)`, `BIC(m1, m2)` | `compare_models(m1, m2)`, with the same values |
#' | stats | `anova(m1, m2)` | `summary(compare_models(m1, m2))` |
#' | stats | `step(m)` | `stepwise(formula, data)`, then `selection_stability()` |
#' | performance | `compare_performance(m1, m2)` | `compare_models(m1, m2)` |
#' | performance | `check_model(m)` | `autoplot(residual_patterns(m))` |
#' | performance | `check_heteroscedasticity(m)`, `check_normality(m)` | `residual_patterns(m)` |
#' | car | `residualPlots(m)`, `ncvTest(m)`, `durbinWatsonTest(m)` | `residual_patterns(m)` |
#' | car | `outlierTest(m)`, `influencePlot(m)` | `residual_patterns(m)`, `deletion_sensitivity()` |
#' | car | `powerTransform(m)`, `boxTidwell()` | `suggest_revisions(m)` |
#' | MuMIn | `model.sel(m1, m2)`, `AICc(m1, m2)` | `compare_models(m1, m2)` |
#' | MuMIn | `dredge(m, fixed = "x")` | `best_subsets()` with `criterion = "AICc", keep = "x"` |
#'
#' The `weight` column comes from AIC, where MuMIn's comes from AICc by default. lmvet handles least
#' squares only, and has no counterpart to `car::vif()` or `MuMIn::model.avg()`.
#'
#' @examples
#' comparison <- compare_models(
#'   list(A = cost ~ age, B = cost ~ age + hours),
#'   data = repairs
#' )
#' comparison
#' autoplot(comparison)
#' suggest_revisions(comparison)
"_PACKAGE"
