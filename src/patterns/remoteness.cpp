#include "patterns/remoteness.h"

#include <algorithm>

#include "patterns/algebra.h"
#include "patterns/ordering.h"
#include "runtime/distributions.h"
#include "runtime/memory.h"

namespace lmvet::patterns {
namespace {

// The central rows alone give a noisy shape, so the last step takes back all that are unremarkable.
Vector ordinary_rows(const Vector& distances, Index width) {
  const auto df = static_cast<double>(width);
  const double ratio =
      distributions::chi_squared_quantile(0.995, df) / distributions::chi_squared_quantile(0.5, df);
  const Vector ordinary = (distances.array() <= ratio * median(distances)).cast<double>();
  return ordinary.cwiseMax(central_rows(distances));
}

}  // namespace

Vector central_rows(const Vector& sizes, double share) {
  const auto place = static_cast<Index>(share * static_cast<double>(sizes.size() - 1));
  return (sizes.array() <= order_statistic(sizes, place) * (1 + 1e-9)).cast<double>();
}

// A Mahalanobis distance from the central rows, since a clump of remote rows hides its own
// leverage. In a tall problem a small clump cannot, and the leverages do.
Vector measure_remoteness(const Problem& problem, const Refit& given) {
  const Index rows = problem.rows();
  if (problem.is_tall()) return long_copy((1 - given.slack.array()).max(0).sqrt());
  Indices numbers;
  for (Index a = 0; a < problem.predictors; ++a) {
    if (problem.axis(a).is_number()) numbers.push_back(a);
  }
  const Index width = count_of(numbers);
  if (width == 0 || 2 * width > rows) return Vector::Ones(rows);

  // The extra rows keep a predictor that is constant in the centre from ruling the distance.
  Matrix values = Matrix::Zero(rows + width, width + 1);
  values.col(width).head(rows).setOnes();
  Vector distances = Vector::Zero(rows), weights = Vector::Ones(rows + width);
  for (Index j = 0; j < width; ++j) {
    problem.axis(numbers[j]).fill(0, rows, values.col(j).data());
    const auto column = values.col(j).head(rows);
    distances.array() += (column.array() - median(column)).square();
    values(rows + j, j) = std::sqrt(1e-3 * static_cast<double>(rows));
  }
  for (int step = 0; step < 3; ++step) {
    weights.head(rows) = step < 2 ? central_rows(distances) : ordinary_rows(distances, width);
    const Reweighted centre(values, Vector::Zero(rows + width), weights, problem.executor);
    distances = (centre.reach.head(rows).array() - 1 / weights.head(rows).sum()).max(0);
  }
  return distances.cwiseSqrt();
}

}  // namespace lmvet::patterns
