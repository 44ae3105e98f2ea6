# The comparison that tools/demo shows: the fuel economy of 32 cars, from R's own `mtcars`.
library(lmvet)

cars <- compare_models(
  list(
    power = mpg ~ hp,
    weight = mpg ~ wt,
    power_weight = mpg ~ hp + wt
  ),
  data = mtcars
)
cat("\n")
print(cars)

ggplot2::ggsave("out/demo.png", autoplot(cars), width = 9, height = 6, dpi = 120)
cat("\nThe residual panels are in out/demo.png.\n")
cat("Next, in R: vignette(\"week-12-lab\", package = \"lmvet\")\n")
