source("data-raw/shaping.R")
set.seed(33003)

n <- 60
temp <- sample(seq(60, 119, by = 1))
degree <- poly(temp, 8)

# The cube is just large enough to pay its two units of AIC; degrees 4 to 8 take what noise would.
yield <- round(digits = 1, 68 + 0.4 * (temp - 90) +
  part(-degree[, 2], ~temp, 520) +
  part(-degree[, 3], ~ poly(temp, 2), 12.5) +
  part(drop(degree[, 4:8] %*% scatter(5)), ~ poly(temp, 3), 17) +
  part(scatter(n), ~degree, 265))

reaction <- data.frame(yield, temp)
save_data("reaction")
