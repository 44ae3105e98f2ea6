// What every search minimises: the residual sum of squares over a discount for the model's size.
#pragma once

#include "least_squares/triangle.h"
#include "search/elimination.h"

namespace lmvet {

enum class Criterion { kAic, kAicc, kBic, kAdjustedRSquared };

// Losses this close, in relative terms, are tied.
constexpr double kTie = 1e-12;

// A triangle with its columns and response scaled to norm 1.
class Problem {
 public:
  // `all` has every column that a model may use.
  Problem(const Triangle& triangle, const Model& all, Criterion criterion,
          const Executor& executor);

  // The columns and the response, with nothing taken yet.
  Elimination start(const Indices& columns) const;
  Elimination fit(const Indices& columns) const;

  // Orders models as the criterion does. It is infinite for a model that has too few rows.
  double loss(double rss, Index rank) const { return (rss + rss_floor_) / discounts_[rank]; }
  double loss(const Elimination& fit) const { return loss(fit.rss(), fit.rank()); }

  // By rank, and falling.
  const std::vector<double>& discounts() const { return discounts_; }

  // Added to every rss, so that size, and not rounding error, orders the exact fits.
  double rss_floor() const { return rss_floor_; }

 private:
  Matrix columns_;
  Vector response_;
  double rss_floor_;
  std::vector<double> discounts_;
};

// The part of a criterion that the likelihood does not hold; infinite with too few rows.
double size_penalty(Criterion criterion, double rows, double rank);

}  // namespace lmvet
