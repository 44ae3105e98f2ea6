#include "criteria/criteria.h"

#include <cmath>
#include <limits>

namespace lmvet {

double aic(double log_likelihood, double parameters) {
  return -2 * log_likelihood + 2 * parameters;
}

double bic(double log_likelihood, double parameters, double rows) {
  return -2 * log_likelihood + std::log(rows) * parameters;
}

double aicc(double log_likelihood, double parameters, double rows) {
  const double spare = rows - parameters - 1;
  if (spare <= 0) return std::numeric_limits<double>::quiet_NaN();
  return aic(log_likelihood, parameters) + 2 * parameters * (parameters + 1) / spare;
}

double gaussian_log_likelihood(double rss, double rows, double sum_log_weights) {
  constexpr double kLogTwoPi = 1.8378770664093454836;
  return (sum_log_weights - rows * (kLogTwoPi + 1 - std::log(rows) + std::log(rss))) / 2;
}

double q_score(double rows, double rss, double coefficients) {
  return rows * std::log(rss / rows) + 2 * coefficients;
}

double adjusted_r_squared(double r_squared, double rows, double coefficients, bool intercept) {
  return 1 - (1 - r_squared) * (rows - (intercept ? 1 : 0)) / (rows - coefficients);
}

}  // namespace lmvet
