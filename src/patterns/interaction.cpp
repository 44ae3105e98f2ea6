// Interaction: F tests for the product of each pair of predictors.
#include <algorithm>
#include <utility>

#include "patterns/added_columns.h"
#include "patterns/algebra.h"
#include "patterns/detector.h"
#include "patterns/within_groups.h"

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

AddedColumns test_pair(const Problem& problem, const Refit& fit, const Axis& a, const Axis& b) {
  if (width_of(a) * width_of(b) <= kWidestProduct) return {problem, fit, product(a, b)};
  const FitWithinGroups within(problem, fit, a, b);
  AddedColumns test(problem, fit, stored_column(within.fitted()));
  test.charge(within.df());
  return test;
}

// What each product of two single columns would explain if the model held nothing else. The rows
// and columns are those of `single`, the predictors that are not factors.
Matrix rough_product_shares(const Problem& problem, const Refit& fit, const Indices& single) {
  const Index width = count_of(single);
  // A first column of ones gives the sum of the weights.
  const auto add = [&](Matrix& sums, Index first, Index count) {
    Matrix values(count, width + 1);
    values.col(0).setOnes();
    for (Index k = 0; k < width; ++k) problem.axis(single[k]).fill(first, count, &values(0, k + 1));
    Vector factors(count);
    fit.write_pulls(first, factors);
    sums.leftCols(width + 1) += cross(factors.asDiagonal() * values, values);
    Matrix squares = values.cwiseAbs2();
    if (fit.is_weighted()) {
      fit.write_weights(first, factors);
      factors = factors.cwiseSqrt();
      values = factors.asDiagonal() * values;
      squares = factors.asDiagonal() * squares;
    }
    sums.middleCols(width + 1, width + 1) += cross_self(values, problem.executor);
    sums.rightCols(width + 1) += cross_self(squares, problem.executor);
  };
  const Matrix all = problem.stretches(4 * width * (width + 10))
                         .sum_blocks<Matrix>(Matrix::Zero(width + 1, 3 * (width + 1)), add);
  const auto part = [&](Index k) {
    return all.block(1, k * (width + 1) + 1, width, width).array();
  };
  const Eigen::ArrayXXd spread = part(2) - part(1).square() / all(0, width + 1);
  return (spread > 1e-9 * part(2)).select(part(0).square() / spread, 0);
}

std::vector<Pair> screen(const Problem& problem, const Refit& fit, const std::vector<Pair>& pairs) {
  Indices single, place(problem.predictors);
  for (Index a = 0; a < problem.predictors; ++a) {
    place[a] = count_of(single);
    if (!problem.axis(a).is_factor()) single.push_back(a);
  }
  const Matrix products = single.size() > 1 ? rough_product_shares(problem, fit, single) : Matrix();
  Vector shares(pairs.size());
  const double flops =
      50 * static_cast<double>(fit.rows() * (problem.predictors - count_of(single)) *
                               problem.predictors);
  problem.executor.for_each(shares.size(), flops, [&](Index k) {
    const Axis &a = problem.axis(pairs[k].first), &b = problem.axis(pairs[k].second);
    if (a.is_factor() || b.is_factor()) {
      const FitWithinGroups within(problem, fit, a, b);
      shares[k] = within.share() - (within.df() - 1) / fit.df;
    } else {
      shares[k] = products(place[pairs[k].first], place[pairs[k].second]);
    }
  });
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
