// Interaction: F tests for the product of each pair of predictors.
#include <algorithm>
#include <cstdint>
#include <unordered_map>
#include <utility>

#include "patterns/added_columns.h"
#include "patterns/algebra.h"
#include "patterns/detector.h"

namespace lmvet::patterns {
namespace {

// A wider product is tested through the one column that fits it best.
constexpr Index kWidestProduct = 40;

struct Pair {
  Index first;
  Index second;
};

Index width_of(const Axis& axis) { return axis.is_factor() ? axis.groups() - 1 : 1; }

Matrix values_of(const Axis& axis, Index first, Index count) {
  Matrix values = Matrix::Zero(count, width_of(axis));
  if (!axis.is_factor()) {
    axis.fill(first, count, values.data());
    return values;
  }
  for (Index i = 0; i < count; ++i) {
    if (axis.group(first + i) > 0) values(i, axis.group(first + i) - 1) = 1;
  }
  return values;
}

Columns product(const Axis& a, const Axis& b) {
  return {width_of(a) * width_of(b), [&a, &b](Index first, Eigen::Ref<Matrix> block) {
            const Matrix left = values_of(a, first, block.rows());
            const Matrix right = values_of(b, first, block.rows());
            for (Index j = 0; j < right.cols(); ++j) {
              block.middleCols(j * left.cols(), left.cols()) = right.col(j).asDiagonal() * left;
            }
          }};
}

// The residuals fitted within the groups of a factor, with no regard to the rest of the model:
// by a slope in `other`, or by a mean in each cell when that is a factor too.
struct FitWithinGroups {
  FitWithinGroups(const Axis& factor, const Axis& other, const Vector& pulls, const Vector& weights)
      : column(pulls.size()) {
    const Index rows = pulls.size();
    std::vector<std::uint32_t> cells(rows);
    Index count = factor.groups();
    if (other.is_factor()) {
      std::unordered_map<Index, std::uint32_t> seen;
      for (Index i = 0; i < rows; ++i) {
        const Index cell = factor.group(i) * other.groups() + other.group(i);
        cells[i] = seen.try_emplace(cell, seen.size()).first->second;
      }
      count = count_of(seen);
      column.setOnes();
    } else {
      other.fill(0, rows, column.data());
      const Vector means = factor.sum_by_group(column).cwiseQuotient(factor.counts().cwiseMax(1));
      for (Index i = 0; i < rows; ++i) {
        cells[i] = factor.group(i);
        column[i] -= means[cells[i]];
      }
    }
    Vector sums = Vector::Zero(count), squares = Vector::Zero(count);
    for (Index i = 0; i < rows; ++i) {
      sums[cells[i]] += pulls[i] * column[i];
      squares[cells[i]] += weights[i] * column[i] * column[i];
    }
    const double least = 1e-12 * squares.maxCoeff();
    const Vector slopes = (squares.array() > least).select(sums.cwiseQuotient(squares), 0);
    for (Index i = 0; i < rows; ++i) column[i] *= slopes[cells[i]];
    share = slopes.dot(sums);
    df = static_cast<double>((squares.array() > least).count());
  }

  Vector column;
  double share = 0;
  double df = 0;  // at least that of the space in which the column was chosen
};

FitWithinGroups fit_within(const Axis& a, const Axis& b, const Vector& pulls,
                           const Vector& weights) {
  return a.is_factor() ? FitWithinGroups(a, b, pulls, weights)
                       : FitWithinGroups(b, a, pulls, weights);
}

AddedColumns test_pair(const Problem& problem, const Refit& fit, const Axis& a, const Axis& b) {
  if (width_of(a) * width_of(b) <= kWidestProduct) return {problem, fit, product(a, b)};
  FitWithinGroups within = fit_within(a, b, fit.pulls(), fit.weights());
  // A product that the model holds leaves only rounding error, which must not be fitted.
  if (within.share < 1e-12) within.column.setZero();
  const auto copy = [column = std::move(within.column)](Index first, Eigen::Ref<Matrix> block) {
    block.col(0) = column.segment(first, block.rows());
  };
  AddedColumns test(problem, fit, {1, copy});
  test.charge(within.df);
  return test;
}

// What each product of two single columns would explain if the model held nothing else.
Matrix rough_product_shares(const Problem& problem, const Vector& pulls, const Vector& weights) {
  const Index width = problem.predictors;
  Matrix along = Matrix::Zero(width, width), sums = along, squares = along, values, scaled;
  for_each_block(problem, [&](Index first, Index count) {
    values.setZero(count, width);
    for (Index a = 0; a < width; ++a) {
      if (!problem.axis(a).is_factor()) problem.axis(a).fill(first, count, values.col(a).data());
    }
    scaled = pulls.segment(first, count).asDiagonal() * values;
    along += cross(scaled, values);
    scaled = weights.segment(first, count).asDiagonal() * values;
    sums += cross(scaled, values);
    scaled.array() *= values.array();
    values = values.cwiseAbs2();
    squares += cross(scaled, values);
  });
  const Matrix spread = squares - sums.cwiseAbs2() / weights.sum();
  return (spread.array() > 1e-9 * squares.array())
      .select(along.cwiseAbs2().cwiseQuotient(spread), 0);
}

std::vector<Pair> screen(const Problem& problem, const Refit& fit, const std::vector<Pair>& pairs) {
  const Vector pulls = fit.pulls(), weights = fit.weights();
  const Matrix products = rough_product_shares(problem, pulls, weights);
  Vector shares(pairs.size());
  for (Index k = 0; k < shares.size(); ++k) {
    const Axis &a = problem.axis(pairs[k].first), &b = problem.axis(pairs[k].second);
    if (a.is_factor() || b.is_factor()) {
      problem.executor.poll();
      const FitWithinGroups within = fit_within(a, b, pulls, weights);
      shares[k] = within.share - (within.df - 1) / fit.df;
    } else {
      shares[k] = products(pairs[k].first, pairs[k].second);
    }
  }
  std::vector<Pair> chosen;
  for (const Index k : shortlist(fit, shares, 4, problem.settings.floors.share)) {
    chosen.push_back(pairs[k]);
  }
  return chosen;
}

}  // namespace

Finding find_interaction(const Problem& problem, const Refit& fit) {
  std::vector<Pair> pairs;
  double columns = 0;
  for (Index a = 0; a < problem.predictors; ++a) {
    for (Index b = a + 1; b < problem.predictors; ++b) {
      const Axis &first = problem.axis(a), &second = problem.axis(b);
      if (first.is_constant() || second.is_constant()) continue;
      if (fit.has_repaired(Pattern::kInteraction, a, b)) continue;
      pairs.push_back({a, b});
      columns += static_cast<double>(std::min(width_of(first) * width_of(second), kWidestProduct));
    }
  }
  if (pairs.empty()) return Finding(Status::kNoCandidate);
  const bool tests_all = pairs.size() == 1 || can_test_all(fit, columns);

  Finding best(Status::kNoCandidate);
  double testable = 0;
  for (const Pair& pair : tests_all ? pairs : screen(problem, fit, pairs)) {
    const AddedColumns test =
        test_pair(problem, fit, problem.axis(pair.first), problem.axis(pair.second));
    if (!test.is_testable()) {
      if (test.df > 0 && !best.checked()) best.status = Status::kFewRows;
      continue;
    }
    testable += 1;
    Finding found = test.finding(problem.settings.floors.share);
    if (!(found.evidence > best.evidence + kTie)) continue;
    best = std::move(found);
    best.axis = pair.first;
    best.partner = pair.second;
    best.repair.columns = {test.columns};
  }
  if (!best.checked()) return best;
  best.log_p += std::log(tests_all ? testable : static_cast<double>(pairs.size()));
  best.evidence = -best.log_p;
  return best;
}

}  // namespace lmvet::patterns
