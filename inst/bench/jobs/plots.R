# From a stored fit to a PNG of its residual panels, checks included. The peer needs package see.

panel_job <- function(formula) {
  list(
    goal = 2,
    setup = function() eval(bquote(lm(.(formula), data = ggplot2::diamonds))),
    ours = function(fit) draw_to_png(lmvet::autoplot(lmvet::residual_patterns(fit))),
    peers = list(
      check_model = function(fit) {
        checks <- c("linearity", "homogeneity", "outliers", "qq")
        draw_to_png(plot(performance::check_model(fit, check = checks)))
      }
    )
  )
}

list(
  "panels on diamonds, numeric" = panel_job(price ~ carat + depth + table),
  "panels on diamonds, factors" = panel_job(price ~ carat + cut + color + clarity + depth)
)
