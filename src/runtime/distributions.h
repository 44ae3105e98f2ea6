// Distribution functions, from R's Rmath. Call them on the main thread only: Rmath may raise an R
// warning. Arguments outside a distribution's range give NaN and no warning.
// The exception is normal_quantile() strictly between 0 and 1, which is plain arithmetic.
#pragma once

namespace lmvet::distributions {

// P(X > x). By symmetry normal_upper(-x) and t_upper(-x, df) are the lower tails.
double normal_upper(double x);
double t_upper(double x, double df);
double f_upper(double x, double df1, double df2);
double beta_upper(double x, double a, double b);
double chi_squared_upper(double x, double df);

// log P(X > x), finite far beyond where the probability underflows.
double normal_log_upper(double x);
double beta_log_upper(double x, double a, double b);
double chi_squared_log_upper(double x, double df);

// The x with P(X <= x) = p.
double normal_quantile(double p);
double t_quantile(double p, double df);
double f_quantile(double p, double df1, double df2);
double beta_quantile(double p, double a, double b);
double chi_squared_quantile(double p, double df);

}  // namespace lmvet::distributions
