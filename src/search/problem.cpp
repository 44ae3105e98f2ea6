#include "search/problem.h"

#include <cmath>
#include <limits>

#include "criteria/criteria.h"
#include "least_squares/solution.h"

namespace lmvet {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kRoundingLevel = 1e-12;  // of an exact fit's residuals, with room to spare
constexpr double kLowestFloor = 1e-200;

// Returns the norm divided by.
double normalize(Eigen::Ref<Vector> values) {
  const double norm = values.stableNorm();
  if (norm == 0) return 1;
  values /= norm;
  return norm;
}

}  // namespace

double size_penalty(Criterion criterion, double rows, double rank) {
  if (rank >= rows) return kInfinity;
  switch (criterion) {
    case Criterion::kAic:
      return aic(0, rank + 1);
    case Criterion::kBic:
      return bic(0, rank + 1, rows);
    case Criterion::kAicc: {
      const double penalty = aicc(0, rank + 1, rows);
      return std::isnan(penalty) ? kInfinity : penalty;
    }
    case Criterion::kAdjustedRSquared:
      return -rows * std::log1p(-rank / rows);
  }
  return kInfinity;
}

Problem::Problem(const Triangle& triangle, const Model& all, Criterion criterion,
                 const Executor& executor)
    : columns_(triangle.r), response_(triangle.r.col(all.response)), rss_floor_(kLowestFloor) {
  if (all.offset != kNoColumn) response_ -= triangle.r.col(all.offset);
  const double response_norm = normalize(response_);
  for (Index j = 0; j < columns_.cols(); ++j) normalize(columns_.col(j));

  const Solution largest = solve(triangle, all, kRankTolerance, executor);
  if (largest.is_exact()) {
    rss_floor_ += std::pow(kRoundingLevel * largest.magnitude / response_norm, 2);
  }
  for (Index rank = 0; rank <= columns_.cols(); ++rank) {
    const double penalty = size_penalty(criterion, triangle.rows, static_cast<double>(rank));
    discounts_.push_back(std::exp(-penalty / triangle.rows));
  }
}

Elimination Problem::start(const Indices& columns) const {
  const Index count = count_of(columns);
  Matrix work(columns_.rows(), count + 1);
  for (Index j = 0; j < count; ++j) work.col(j) = columns_.col(columns[j]);
  work.col(count) = response_;
  return Elimination(std::move(work));
}

Elimination Problem::fit(const Indices& columns) const {
  Elimination result = start(columns);
  result.finish();
  return result;
}

}  // namespace lmvet
