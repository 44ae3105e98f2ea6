source("data-raw/shaping.R")
set.seed(33003)

n <- 40
age <- round(sample(seq(1, 15, length.out = n)) + runif(n, -0.15, 0.15), 1)
hours <- round(38 + part(scatter(n), ~ poly(age, 2), 10^2 * n))

# RSS: 120 for A, 100 for B and 70 for D. Rounding leaves `hours` slightly related to the square, so
# the two parts that they share are solved for together.
square <- part(age^2, ~age, 1)
use <- part(hours, ~age, 1)
overlap <- crossprod(cbind(square, use))
sizes <- solve(overlap, sqrt(c(50, 20)))
cost <- 11 + 1.1 * (age - mean(age)) + sizes[1] * square + sizes[2] * use +
  part(scatter(n), ~ poly(age, 4) + age * hours, 120 - sum(sizes * sqrt(c(50, 20))))
cost <- round_keeping_rss(cost, 4, c(~age, ~ age + hours, ~ age + I(age^2)))

repairs <- data.frame(cost, age, hours)
save_data("repairs")
