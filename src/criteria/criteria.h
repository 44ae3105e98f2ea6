// Scores of a fitted model. The information criteria need only a likelihood and a size.
#pragma once

namespace lmvet {

// `parameters` counts everything estimated, the error variance included.
double aic(double log_likelihood, double parameters);
double bic(double log_likelihood, double parameters, double rows);
double aicc(double log_likelihood, double parameters, double rows);  // NaN with too few rows

double gaussian_log_likelihood(double rss, double rows, double sum_log_weights);
double q_score(double rows, double rss, double coefficients);
double adjusted_r_squared(double r_squared, double rows, double coefficients, bool intercept);

}  // namespace lmvet
