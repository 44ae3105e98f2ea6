pkgname <- "lmvet"
source(file.path(R.home("share"), "R", "examples-header.R"))
options(warn = 1)
library('lmvet')

base::assign(".oldSearch", base::search(), pos = 'CheckExEnv')
base::assign(".old_wd", base::getwd(), pos = 'CheckExEnv')
cleanEx()
nameEx("autoplot.lmvet")
### * autoplot.lmvet

flush(stderr()); flush(stdout())

### Name: autoplot.lmvet
### Title: Plot residuals and criteria
### Aliases: autoplot.lmvet autoplot.lmvet_comparison
###   autoplot.lmvet_patterns autoplot.lmvet_fit plot.lmvet_comparison
###   plot.lmvet_patterns plot.lmvet_fit

### ** Examples

cmp <- compare_models(
  list(line = yield ~ temp, quadratic = yield ~ poly(temp, 2), cubic = yield ~ poly(temp, 3)),
  data = reaction
)
autoplot(cmp)
autoplot(cmp, type = "criteria")
plot(residual_patterns(lm(mpg ~ hp, data = mtcars)))



cleanEx()
nameEx("autoplot.lmvet_revisions")
### * autoplot.lmvet_revisions

flush(stderr()); flush(stdout())

### Name: autoplot.lmvet_revisions
### Title: Plot a model before and after its revision
### Aliases: autoplot.lmvet_revisions plot.lmvet_revisions

### ** Examples

autoplot(suggest_revisions(lm(Volume ~ Girth + Height, data = trees)))



cleanEx()
nameEx("autoplot.lmvet_sensitivity")
### * autoplot.lmvet_sensitivity

flush(stderr()); flush(stdout())

### Name: autoplot.lmvet_sensitivity
### Title: Plot what leaving rows out would do
### Aliases: autoplot.lmvet_sensitivity plot.lmvet_sensitivity

### ** Examples

cmp <- compare_models(list(line = mpg ~ wt, both = mpg ~ wt + hp), data = mtcars)
autoplot(deletion_sensitivity(cmp))



cleanEx()
nameEx("best_subsets")
### * best_subsets

flush(stderr()); flush(stdout())

### Name: best_subsets
### Title: Find the best subsets of a model's terms
### Aliases: best_subsets

### ** Examples

best_subsets(mpg ~ ., data = mtcars, top = 5)

best_subsets(
  final ~ study * format + prior_gpa + attend + works,
  data = studyhabits, criterion = "BIC", keep = "prior_gpa", top = 3
)



cleanEx()
nameEx("claims")
### * claims

flush(stderr()); flush(stdout())

### Name: claims
### Title: Cost of motor insurance claims
### Aliases: claims
### Keywords: datasets

### ** Examples

compare_models(
  list(A = cost ~ speed, B = cost ~ speed + value, C = cost ~ speed + value + age),
  data = claims
)



cleanEx()
nameEx("compare_models")
### * compare_models

flush(stderr()); flush(stdout())

### Name: compare_models
### Title: Compare linear models and vet the winner
### Aliases: compare_models

### ** Examples

m1 <- lm(final ~ study, data = studyhabits)
m2 <- update(m1, . ~ . + prior_gpa)
m3 <- update(m2, . ~ . + attend + format + works)
compare_models(list(m1, m2, m3))

compare_models(
  list(line = mpg ~ hp, curve = mpg ~ poly(hp, 2), both = mpg ~ poly(hp, 2) + wt),
  data = mtcars
)



cleanEx()
nameEx("comparison-verbs")
### * comparison-verbs

flush(stderr()); flush(stdout())

### Name: comparison-verbs
### Title: Subset, sort and edit a comparison
### Aliases: comparison-verbs as.data.frame.lmvet_comparison

### ** Examples

cmp <- compare_models(list(a = mpg ~ wt, b = mpg ~ wt + hp, c = mpg ~ hp), data = mtcars)
cmp[order(cmp$AIC), ]
subset(cmp, p == 2)
cmp[c("model", "AIC", "BIC")]



cleanEx()
nameEx("deletion_sensitivity")
### * deletion_sensitivity

flush(stderr()); flush(stdout())

### Name: deletion_sensitivity
### Title: What leaving rows out would do to the ranking
### Aliases: deletion_sensitivity print.lmvet_sensitivity

### ** Examples

cmp <- compare_models(list(line = mpg ~ wt, both = mpg ~ wt + hp), data = mtcars)
deletion_sensitivity(cmp)
deletion_sensitivity(cmp, rows = c("Maserati Bora", "Ford Pantera L"))



cleanEx()
nameEx("field_plots")
### * field_plots

flush(stderr()); flush(stdout())

### Name: field_plots
### Title: Maize yield of field plots
### Aliases: field_plots
### Keywords: datasets

### ** Examples

compare_models(
  list(A = yield ~ nitrogen, B = yield ~ nitrogen + moisture),
  data = field_plots
)



cleanEx()
nameEx("fit_ols")
### * fit_ols

flush(stderr()); flush(stdout())

### Name: fit_ols
### Title: Fit a linear model
### Aliases: fit_ols

### ** Examples

fit <- fit_ols(mpg ~ wt + factor(cyl), mtcars)
summary(fit)
predict(fit, data.frame(wt = 3, cyl = 6), interval = "prediction")
anova(fit, update(fit, . ~ . + hp))



cleanEx()
nameEx("get_model")
### * get_model

flush(stderr()); flush(stdout())

### Name: get_model
### Title: Take one model out of a comparison
### Aliases: get_model

### ** Examples

comparison <- compare_models(list(line = mpg ~ hp, curve = mpg ~ poly(hp, 2)), data = mtcars)
summary(get_model(comparison, "curve"))



cleanEx()
nameEx("lmvet-package")
### * lmvet-package

flush(stderr()); flush(stdout())

### Name: lmvet-package
### Title: lmvet: compare linear models and vet the winner
### Aliases: lmvet lmvet-package

### ** Examples

comparison <- compare_models(
  list(A = cost ~ age, B = cost ~ age + hours),
  data = repairs
)
comparison
autoplot(comparison)
suggest_revisions(comparison)



cleanEx()
nameEx("model_memo")
### * model_memo

flush(stderr()); flush(stdout())

### Name: model_memo
### Title: Write a memo that defends a choice of model
### Aliases: model_memo

### ** Examples

cmp <- compare_models(
  list(m1 = final ~ study, m2 = final ~ study + prior_gpa, m3 = final ~ .),
  data = studyhabits
)
model_memo(cmp, "m2", reasons = c(prior_gpa = "it confounds the effect of study"))
model_memo(cmp, "m1")



cleanEx()
nameEx("partitions")
### * partitions

flush(stderr()); flush(stdout())

### Name: partitions
### Title: Data that do not fit in memory
### Aliases: partitions

### ** Examples

files <- file.path(tempdir(), paste0("cars-", 1:3, ".rds"))
invisible(Map(saveRDS, split(mtcars, mtcars$cyl), files))

compare_models(
  list(line = mpg ~ wt, curve = mpg ~ poly(wt, 2), engine = mpg ~ wt + factor(cyl)),
  data = partitions(files, readRDS)
)
unlink(files)



cleanEx()
nameEx("print.lmvet_comparison")
### * print.lmvet_comparison

flush(stderr()); flush(stdout())

### Name: print.lmvet_comparison
### Title: Print a comparison
### Aliases: print.lmvet_comparison

### ** Examples

cmp <- compare_models(list(line = mpg ~ hp, curve = mpg ~ poly(hp, 2)), data = mtcars)
cmp



cleanEx()
nameEx("q_score")
### * q_score

flush(stderr()); flush(stdout())

### Name: q_score
### Title: The course's score from summary figures
### Aliases: q_score

### ** Examples

q_score(n = 20, rss = c(80, 50, 40), p = 2:4)



cleanEx()
nameEx("reaction")
### * reaction

flush(stderr()); flush(stdout())

### Name: reaction
### Title: Yield of a chemical reaction by temperature
### Aliases: reaction
### Keywords: datasets

### ** Examples

compare_models(
  list(
    line = yield ~ temp,
    quadratic = yield ~ poly(temp, 2),
    cubic = yield ~ poly(temp, 3),
    degree_8 = yield ~ poly(temp, 8)
  ),
  data = reaction
)



cleanEx()
nameEx("repairs")
### * repairs

flush(stderr()); flush(stdout())

### Name: repairs
### Title: Yearly repair cost of machines
### Aliases: repairs
### Keywords: datasets

### ** Examples

compare_models(
  list(A = cost ~ age, B = cost ~ age + hours, D = cost ~ age + I(age^2)),
  data = repairs
)



cleanEx()
nameEx("residual_patterns")
### * residual_patterns

flush(stderr()); flush(stdout())

### Name: print.lmvet_patterns
### Title: Look for patterns in the residuals
### Aliases: print.lmvet_patterns residual_patterns

### ** Examples

residual_patterns(lm(weight ~ height, data = women))

checks <- residual_patterns(lm(count ~ spray, data = InsectSprays))
checks[checks$flagged, c("pattern", "variable", "effect")]

# Runs show only in the order of observation.
lake <- data.frame(level = c(LakeHuron), year = 1875:1972)[order(sin(1:98 * 1:98)), ]
residual_patterns(lm(level ~ year, data = lake), order_by = year)



cleanEx()
nameEx("selection_stability")
### * selection_stability

flush(stderr()); flush(stdout())

### Name: confint.lmvet_stability
### Title: How a selection varies from sample to sample
### Aliases: confint.lmvet_stability autoplot.lmvet_stability
###   plot.lmvet_stability selection_stability

### ** Examples

set.seed(1)
stability <- selection_stability(stepwise(mpg ~ ., data = mtcars), times = 200)
stability
confint(stability)
plot(stability)



cleanEx()
nameEx("stepwise")
### * stepwise

flush(stderr()); flush(stdout())

### Name: stepwise
### Title: Stepwise selection
### Aliases: stepwise formula.lmvet_stepwise

### ** Examples

path <- stepwise(mpg ~ ., data = mtcars)
path
formula(path)

forward <- stepwise(mpg ~ ., data = mtcars, direction = "forward", keep = "wt")
compare_models(list(path, forward))



cleanEx()
nameEx("studyhabits")
### * studyhabits

flush(stderr()); flush(stdout())

### Name: studyhabits
### Title: Study habits and final exam scores
### Aliases: studyhabits
### Keywords: datasets

### ** Examples

m1 <- lm(final ~ study, data = studyhabits)
m2 <- update(m1, . ~ . + prior_gpa)
m3 <- update(m2, . ~ . + attend + format + works)
compare_models(list(m1, m2, m3))



cleanEx()
nameEx("suggest_revisions")
### * suggest_revisions

flush(stderr()); flush(stdout())

### Name: print.lmvet_revisions
### Title: Turn each flagged pattern into a few focused revisions
### Aliases: print.lmvet_revisions suggest_revisions

### ** Examples

plane <- lm(Volume ~ Girth + Height, data = trees)
revisions <- suggest_revisions(plane)
revisions
compare_models(plane, revisions, scale = "original")



cleanEx()
nameEx("summary.lmvet_comparison")
### * summary.lmvet_comparison

flush(stderr()); flush(stdout())

### Name: summary.lmvet_comparison
### Title: Summarise a comparison
### Aliases: summary.lmvet_comparison

### ** Examples

degrees <- list(d1 = dist ~ speed, d2 = dist ~ poly(speed, 2), d3 = dist ~ poly(speed, 3))
result <- summary(compare_models(degrees, data = cars))
result
result$tests



cleanEx()
nameEx("tidy.lmvet_comparison")
### * tidy.lmvet_comparison

flush(stderr()); flush(stdout())

### Name: tidy.lmvet_comparison
### Title: Tidy a comparison or its residual checks
### Aliases: tidy.lmvet_comparison tidy.lmvet_patterns
###   glance.lmvet_comparison augment.lmvet_comparison

### ** Examples

cmp <- compare_models(list(a = mpg ~ wt, b = mpg ~ wt + hp), data = mtcars)
tidy(cmp)
glance(cmp)
head(augment(cmp))



cleanEx()
nameEx("tidy.lmvet_fit")
### * tidy.lmvet_fit

flush(stderr()); flush(stdout())

### Name: tidy.lmvet_fit
### Title: Tidy a fit
### Aliases: tidy.lmvet_fit glance.lmvet_fit augment.lmvet_fit

### ** Examples

fit <- fit_ols(mpg ~ wt + hp, mtcars)
tidy(fit, conf.int = TRUE)
glance(fit)
augment(fit, newdata = data.frame(wt = 3, hp = 120), interval = "prediction")



### * <FOOTER>
###
cleanEx()
options(digits = 7L)
base::cat("Time elapsed: ", proc.time() - base::get("ptime", pos = 'CheckExEnv'),"\n")
grDevices::dev.off()
###
### Local variables: ***
### mode: outline-minor ***
### outline-regexp: "\\(> \\)?### [*]+" ***
### End: ***
quit('no')
