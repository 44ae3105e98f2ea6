source("data-raw/shaping.R")
set.seed(33003)

n <- 20
speed <- sample(seq(15, 72, by = 3) + sample(-1:1, n, replace = TRUE))
# The other predictors are unrelated to speed and its square, so that neither can mimic the curve.
value <- round(24 + part(scatter(n), ~ poly(speed, 2), 6^2 * n), 1)
age <- round(6 + part(scatter(n), ~ poly(speed, 2) + value, 2.5^2 * n))

# RSS: 80 for A, 50 for B and 40 for C, of which the square of speed is 35.
cost <- 14 + 0.4 * (speed - mean(speed)) +
  part(value, ~speed, 30) +
  part(-age, ~ speed + value, 10) +
  part(speed^2, ~ speed + value + age, 35) +
  part(sample(rep(c(-1, 1), n / 2)), ~ poly(speed, 4) + speed * (value + age), 5)
cost <- round_keeping_rss(cost, 5, c(~speed, ~ speed + value, ~ speed + value + age))

claims <- data.frame(cost, speed, value, age)
save_data("claims")
