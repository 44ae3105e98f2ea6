# Published data sets with a diagnosis, for error-rates.R. The file evaluates to a named list.
#
# The diagnoses are model-labelled, from classical tests and what is known of the data; no
# statistician has reviewed them. A pattern is required only at p < 0.002 in its classical test, and
# "a|b" means either. It is forbidden when clearly absent, or a side effect of the known cause.

published <- function(fit, required = character(), forbidden = character()) {
  list(fit = substitute(fit), required = required, forbidden = forbidden)
}

but <- function(...) {
  setdiff(
    c("curvature", "interaction", "funnel", "serial", "outliers", "influence", "nonnormal"), c(...)
  )
}

list(
  # Nothing is known to be wrong.
  mtcars_logs = published(lm(log(mpg) ~ log(hp) + wt, mtcars), forbidden = but()),
  chick_feeds = published(lm(weight ~ feed, chickwts), forbidden = but()),
  tooth_cells = published(lm(len ~ factor(dose) * supp, ToothGrowth), forbidden = but()),
  swiss = published(lm(Fertility ~ ., swiss), forbidden = but("serial")),
  savings = published(lm(sr ~ ., LifeCycleSavings), forbidden = but()),
  attitude = published(lm(rating ~ complaints + learning, attitude), forbidden = but()),
  wool = published(lm(log(cycles) ~ len + amp + load, carData::Wool), forbidden = but()),
  mammals = published(lm(log(brain) ~ log(body), MASS::mammals), forbidden = but()),
  cement = published(lm(y ~ x1 + x2, MASS::cement), forbidden = but()),
  cabbages = published(lm(VitC ~ Cult + Date + HeadWt, MASS::cabbages), forbidden = but()),
  # These rows are sorted by the response.
  birth_weight = published(
    lm(bwt ~ lwt + factor(race) + smoke + ui, MASS::birthwt), forbidden = but()
  ),

  # A wrong mean.
  mtcars_power = published(lm(mpg ~ hp, mtcars), "curvature", but("curvature", "serial")),
  vapour = published(lm(pressure ~ temperature, pressure), "curvature", but("curvature", "funnel")),
  tooth_line = published(
    lm(len ~ dose + supp, ToothGrowth), "curvature", but("curvature", "interaction")
  ),
  puromycin = published(
    lm(rate ~ conc + state, Puromycin), "curvature", but("curvature", "interaction")
  ),
  dnase = published(lm(density ~ conc, DNase), "curvature", c("outliers", "influence")),
  us_population = published(
    lm(population ~ year, carData::USPop), "curvature", c("outliers", "influence", "nonnormal")
  ),
  infant_deaths = published(lm(infantMortality ~ ppgdp, carData::UN), "curvature", "serial"),
  motorcycle = published(lm(accel ~ times, MASS::mcycle), "curvature", c("serial", "influence")),
  ozone = published(lm(Ozone ~ Temp + Wind, airquality), "curvature|interaction", "serial"),
  crabs = published(lm(RW ~ CL + sex, MASS::crabs), "interaction", c("outliers", "nonnormal")),

  # Unequal spread.
  urine = published(lm(GAG ~ Age, MASS::GAGurine), c("curvature", "funnel"), "serial"),
  salaries = published(
    lm(salary ~ rank + discipline, carData::Salaries), "funnel", but("funnel", "nonnormal")
  ),
  transactions = published(
    lm(time ~ t1 + t2, carData::Transact), "funnel", c("curvature", "interaction")
  ),
  chick_growth = published(lm(weight ~ Time, ChickWeight), c("funnel", "serial")),

  # Series.
  nile = published(lm(c(Nile) ~ 1), "serial", but("serial")),
  temperatures = published(lm(c(nottem) ~ 1), "serial", c("outliers", "influence")),
  hormone = published(lm(c(lh) ~ 1), "serial", c("outliers", "influence")),
  light_runs = published(lm(Speed ~ factor(Expt), morley), "serial", c("influence", "nonnormal")),
  convictions = published(
    lm(fconvict ~ tfr + partic + degrees + mconvict, carData::Hartnagel), "serial"
  ),

  # Bad rows, and skew.
  swapped_weight = published(
    lm(repwt ~ weight + sex, carData::Davis), c("outliers", "influence"),
    c("curvature", "interaction", "serial")
  ),
  dinosaurs = published(
    lm(log(brain) ~ log(body), MASS::Animals), "outliers|influence", but("outliers", "influence")
  ),
  copper = published(lm(MASS::chem ~ 1), "outliers", "nonnormal"),
  light_times = published(lm(MASS::newcomb ~ 1), "outliers", c("serial", "nonnormal")),
  rivers = published(lm(rivers ~ 1), "nonnormal")
)
