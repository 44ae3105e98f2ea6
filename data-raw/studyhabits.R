source("data-raw/shaping.R")
set.seed(33003)

n <- 200
diligence <- scatter(n)
related <- function(strength) strength * diligence + sqrt(1 - strength^2) * scatter(n)
study <- round(20 * qbeta(pnorm(related(0.7)), 3, 4), 1)
prior_gpa <- round(1.8 + 2.2 * qbeta(pnorm(related(0.65)), 3.5, 2.8), 2)
attend <- round(40 + 60 * qbeta(pnorm(related(0.4)), 4, 2))
format <- cut(rank(related(-0.25)), c(0, 80, 140, n), c("in_person", "hybrid", "online"))
works <- factor(ifelse(related(-0.2) > 0.3, "yes", "no"))

# The course fixes the first, second and last R-squared. Between them, `works` costs m2 half a unit
# of AIC, and neither `attend` nor `format` is strong enough to displace m2 alone.
r_squared <- c(study = 0.3403, prior_gpa = 0.5100, works = 0.5137, attend = 0.5290, format = 0.5528)
total <- 10^2 * (n - 1)
size <- total * diff(c(0, r_squared))
format_effect <- c(0, -0.3, -1)[format]

final <- round(digits = 1, 71 +
  part(study, ~ rep(1, n), size[["study"]]) +
  part(prior_gpa, ~study, size[["prior_gpa"]]) +
  part(-(works == "yes"), ~ study + prior_gpa, size[["works"]]) +
  part(attend, ~ study + prior_gpa + works, size[["attend"]]) +
  part(format_effect, ~ study + prior_gpa + works + attend, size[["format"]]) +
  part(
    scatter(n), ~ poly(study, prior_gpa, degree = 2) + works + attend + format, total - sum(size)
  ))

studyhabits <- data.frame(final, study, prior_gpa, attend, format, works)
save_data("studyhabits")
