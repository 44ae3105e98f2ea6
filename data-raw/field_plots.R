source("data-raw/shaping.R")
set.seed(33003)

n <- 30
odd <- seq_len(n) == 17
nitrogen <- replace(rep(230, n), !odd, sample(round(seq(60, 160, length.out = n - 1) / 5) * 5))
moisture <- round(24 + replace(numeric(n), !odd, part(scatter(n - 1), ~ nitrogen[!odd], 400)), 1)

# The ordinary plots scatter about a plane; the odd one lies far below it.
ordinary <- part(scatter(n - 1), ~ poly(nitrogen[!odd], 3) + nitrogen[!odd] * moisture[!odd], 12)
departure <- replace(rep(-9.5, n), !odd, ordinary)

# RSS: 90 for A and 70 for B.
yield <- 11.5 + 0.02 * (nitrogen - mean(nitrogen)) +
  part(moisture, ~nitrogen, 20) +
  part(departure, ~ nitrogen + moisture, 70)
yield <- round_keeping_rss(yield, 3, c(~nitrogen, ~ nitrogen + moisture))

field_plots <- data.frame(yield, nitrogen, moisture, row.names = sprintf("P%02d", seq_len(n)))
save_data("field_plots")
