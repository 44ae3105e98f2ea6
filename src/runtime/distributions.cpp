#include "runtime/distributions.h"

#include <cmath>
#include <limits>

// Last, because it defines macros with common names.
#include <Rmath.h>

namespace lmvet::distributions {
namespace {

constexpr int kLower = 1;
constexpr int kUpper = 0;
constexpr int kPlain = 0;
constexpr int kLog = 1;

}  // namespace

double normal_upper(double x) { return pnorm(x, 0, 1, kUpper, kPlain); }
double t_upper(double x, double df) { return pt(x, df, kUpper, kPlain); }
double f_upper(double x, double df1, double df2) { return pf(x, df1, df2, kUpper, kPlain); }
double beta_upper(double x, double a, double b) { return pbeta(x, a, b, kUpper, kPlain); }
double chi_squared_upper(double x, double df) { return pchisq(x, df, kUpper, kPlain); }

double normal_log_upper(double x) { return pnorm(x, 0, 1, kUpper, kLog); }
double chi_squared_log_upper(double x, double df) { return pchisq(x, df, kUpper, kLog); }

// On the log scale pbeta() can underflow with a warning. Below about exp(-500) the first step of
// the tail's continued fraction takes over, which is off by less than 0.01 there.
double beta_log_upper(double x, double a, double b) {
  if (x >= 1) return -std::numeric_limits<double>::infinity();
  const double step = 1 - (a + b) * (1 - x) / (b + 1);
  if (step > 0) {
    const double far = a * std::log(x) + b * std::log1p(-x) - std::log(b * step) - lbeta(a, b);
    if (far < -500) return far;
  }
  return std::log(beta_upper(x, a, b));
}

double normal_quantile(double p) { return qnorm(p, 0, 1, kLower, kPlain); }
double t_quantile(double p, double df) { return qt(p, df, kLower, kPlain); }
double f_quantile(double p, double df1, double df2) { return qf(p, df1, df2, kLower, kPlain); }
double beta_quantile(double p, double a, double b) { return qbeta(p, a, b, kLower, kPlain); }
double chi_squared_quantile(double p, double df) { return qchisq(p, df, kLower, kPlain); }

}  // namespace lmvet::distributions
