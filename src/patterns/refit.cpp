#include "patterns/refit.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "least_squares/fit.h"
#include "patterns/algebra.h"
#include "patterns/ordering.h"
#include "runtime/distributions.h"
#include "runtime/memory.h"

namespace lmvet::patterns {
namespace {

constexpr double kLeastSlack = 1e-9;
constexpr double kMostStretch = 1.5;

Columns side_by_side(std::vector<Columns> parts) {
  Index width = 0;
  for (const Columns& part : parts) width += part.width;
  return {width, [parts = std::move(parts)](Index first, Eigen::Ref<Matrix> block) {
            Index column = 0;
            for (const Columns& part : parts) {
              part.fill(first, block.middleCols(column, part.width));
              column += part.width;
            }
          }};
}

Columns select(Columns all, Indices kept) {
  if (count_of(kept) == all.width) return all;
  const Index width = count_of(kept);
  return {width,
          [all = std::move(all), kept = std::move(kept)](Index first, Eigen::Ref<Matrix> block) {
            Matrix whole(block.rows(), all.width);
            all.fill(first, whole);
            for (Index j = 0; j < block.cols(); ++j) block.col(j) = whole.col(kept[j]);
          }};
}

// Rows with no slack stay at 0, and tied values share the score of their middle rank. A short tail
// is stretched only so far, since near a sharp edge the ranks reflect the error of the fit.
Vector normal_scores(Vector values, const Vector& slack, const Executor& executor) {
  std::vector<Placed> order = ascending(values, executor);
  const auto is_dead = [&](const Placed& item) {
    return item.value == 0 && slack[item.position] == 0;
  };
  order.erase(std::remove_if(order.begin(), order.end(), is_dead), order.end());
  const Index count = count_of(order);
  const double middle = order[count / 2].value;
  const double spread = (order[3 * count / 4].value - order[count / 4].value) / 1.349;
  const double stretch = kMostStretch / (spread + 1e-12);
  const auto is_tied = [&](Index k) {
    return k > 0 && k < count && order[k].value - order[k - 1].value < 1e-12;
  };
  // A run of ties belongs to the stretch in which it starts.
  Stretches(count, 200, executor).for_each([&](Index, Index first, Index last) {
    while (first < last && is_tied(first)) ++first;
    for (Index end = first + 1; first < last; ++end) {
      if (is_tied(end)) continue;
      const double share =
          (static_cast<double>(first + end) / 2 + 0.125) / (static_cast<double>(count) + 0.25);
      const double limit = stretch * std::abs(order[first].value - middle);
      const double score = std::clamp(distributions::normal_quantile(share), -limit, limit);
      for (; first < end; ++first) values[order[first].position] = score;
    }
  });
  return values;
}

// The triangle of some rows, as a sum.
struct TriangleSum {
  void operator+=(const TriangleSum& other) { triangle.merge(other.triangle, *executor); }

  Triangle triangle;
  const Executor* executor;
};

}  // namespace

Refit::Refit(const Problem& problem, FindingList repaired)
    : problem_(problem), repaired_(std::move(repaired)) {
  gather_repairs();
  const auto reshapes = [](const Finding* finding) { return finding->repair.reshapes; };
  if (std::all_of(repaired_.begin(), repaired_.end(), reshapes)) {
    fit_as_given();
  } else {
    fit_repaired();
  }
  finish();
  if (!is_exact_ && std::any_of(repaired_.begin(), repaired_.end(), reshapes)) reshape();
}

Refit::~Refit() {
  for (Vector* values : {&residuals, &standardized, &slack, &unshaped, &scale_}) {
    Recycler::give(*values);
  }
}

// Until now `slack` has held the leverages.
void Refit::finish() {
  df = static_cast<double>(rows() - rank());
  for (const Finding* finding : repaired_) {
    if (!finding->repair.drops_rows) continue;
    for (const Index row : finding->rows) slack[row] = 1;
    df -= static_cast<double>(finding->rows.size());
  }
  if (scale_.size() > 0) unit_ = 1 / scale_.maxCoeff();
  const auto add = [&](double& squares, Index first, Index count) {
    auto part = slack.segment(first, count).array();
    part = (part < 1 - kLeastSlack).select(1 - part, 0);
    squares += (residuals.segment(first, count) /= solution.residual_norm).squaredNorm();
  };
  const double length = std::sqrt(problem_.stretches(25).sum_blocks(0.0, add));
  is_exact_ = solution.is_exact() || !std::isnormal(length);
  if (is_exact_) return;
  residuals *= 1 / length;
  standardized = standardize(residuals);
}

void Refit::gather_repairs() {
  const Index rows = problem_.rows();
  if (const double* weights = problem_.batch.design.weights) {
    scale_ = long_copy(Eigen::Map<const Vector>(weights, rows).cwiseSqrt());
  }
  for (const Finding* finding : repaired_) {
    const Repair& repair = finding->repair;
    lag_ += repair.lag_correlation;
    if (repair.spreads.size() == 0 && !repair.drops_rows) continue;
    if (scale_.size() == 0) scale_ = long_copy(Vector::Ones(rows));
    if (repair.drops_rows) {
      for (const Index row : finding->rows) scale_[row] = 0;
    } else {
      const Axis& axis = problem_.axis(finding->axis);
      const Vector inverse = repair.spreads.cwiseInverse();
      for (Index i = 0; i < rows; ++i) scale_[i] *= inverse[axis.group(i)];
    }
  }
}

Columns Refit::design_columns(Indices which) const {
  const Index width = count_of(which);
  return {width, [&design = problem_.batch.design, which = std::move(which)](
                     Index first, Eigen::Ref<Matrix> block) {
            for (Index j = 0; j < block.cols(); ++j) {
              design.fill(which[j], first, block.rows(), block.col(j).data());
            }
          }};
}

void Refit::fit_as_given() {
  Fit fit = fit_model(problem_.batch, !problem_.is_tall(), problem_.executor);
  solution = std::move(fit.solution);
  residuals = std::move(fit.residuals);
  if (scale_.size() > 0) residuals.array() *= scale_.array();
  slack = std::move(fit.leverages);
  basis = std::move(fit.basis);
  regressors_ = design_columns(solution.columns);
}

// A tall problem goes through the engine in chunks, so that it is never copied whole.
void Refit::fit_repaired() {
  const Model& given = problem_.model();
  std::vector<Columns> parts{design_columns(given.predictors)};
  for (const Finding* finding : repaired_) {
    parts.insert(parts.end(), finding->repair.columns.begin(), finding->repair.columns.end());
  }
  const Columns regressors = side_by_side(std::move(parts));
  Model model;
  model.predictors.resize(regressors.width);
  std::iota(model.predictors.begin(), model.predictors.end(), 0);
  model.response = regressors.width;
  model.tolerance = given.tolerance;
  Indices targets{given.response};
  if (given.offset != kNoColumn) {
    model.offset = model.response + 1;
    targets.push_back(given.offset);
  }
  const Columns all = side_by_side({regressors, design_columns(targets)});

  const Index rows = problem_.rows();
  const Index step = problem_.is_tall() ? std::max<Index>(2520, 36 * all.width) : rows;
  const Executor& executor = problem_.executor;
  const Stretches stretches(rows, 50 * static_cast<double>(all.width), executor, step);
  const auto load = [&](Index first, Index count, Matrix& chunk) {
    if (chunk.size() == 0) {
      chunk.resize(count, all.width);
      transform(all, first, chunk);
    }
    Batch batch{{}, {model}, {}};
    batch.design.append(chunk);
    return batch;
  };
  Matrix whole;  // a single chunk serves both passes
  const auto add = [&](TriangleSum& sum, Index first, Index count) {
    Matrix own;
    Triangle part = triangularize(load(first, count, step < rows ? own : whole).design, executor);
    if (sum.triangle.rows > 0) part.merge(sum.triangle, executor);
    sum.triangle = std::move(part);
  };
  const Triangle triangle = stretches.sum_blocks(TriangleSum{Triangle(), &executor}, add).triangle;
  const std::vector<Solution> solutions{solve(triangle, model, model.tolerance, executor)};
  solution = solutions[0];
  residuals = long_array(rows);
  slack = long_array(rows);
  if (!problem_.is_tall()) basis.resize(rows, rank());
  stretches.for_each_block([&](Index first, Index count) {
    Matrix own;
    pass_rows(load(first, count, step < rows ? own : whole), solutions,
              {{&residuals[first], &slack[first], basis.data()}}, executor);
  });
  regressors_ = select(regressors, solution.kept);
}

// QQ' times `values`.
Vector Refit::fitted_part(const Vector& values) const {
  if (!problem_.is_tall()) return basis * cross(basis, values);
  const Stretches stretches = problem_.stretches(20 * rank());
  const auto add = [&](Matrix& sums, Index first, Index count) {
    sums += cross_regressors(first, values.segment(first, count));
  };
  const Matrix sums = stretches.sum_blocks<Matrix>(Matrix::Zero(rank(), 1), add);
  const Vector coefficients = solution.r_inverse * to_coordinates(sums).col(0);
  Vector fitted = long_array(rows());
  stretches.for_each_block([&](Index first, Index count) {
    Matrix block(count, rank());
    transform(regressors_, first, block);
    fitted.segment(first, count).noalias() = block * coefficients;
  });
  return fitted;
}

// Least squares leaves a slight tilt in skewed residuals, and normal scores would stretch it into a
// funnel. A few steps of rank regression remove it. In a tall problem there is none to speak of.
void Refit::reshape() {
  unshaped = std::move(residuals);
  Vector levelled;
  for (int steps_left = problem_.is_tall() ? 0 : 4;; --steps_left) {
    residuals = normal_scores(std::move(standardized), slack, problem_.executor);
    residuals.array() *= slack.array().sqrt();
    const Vector tilt = fitted_part(residuals);
    if (steps_left == 0) {
      residuals -= tilt;
      break;
    }
    if (levelled.size() == 0) levelled = unshaped;
    levelled -= 0.5 * std::pow(residuals.dot(levelled), 2) / std::pow(residuals.norm(), 3) * tilt;
    standardized = standardize(levelled);
  }
  residuals.normalize();
  standardized = standardize(residuals);
}

bool Refit::has_repaired(Pattern pattern, Index axis, Index partner) const {
  return std::any_of(repaired_.begin(), repaired_.end(), [&](const Finding* finding) {
    return finding->pattern == pattern && finding->axis == axis && finding->partner == partner;
  });
}

// Whitening is that of Prais and Winsten. It starts afresh after a dropped row.
void Refit::transform(const Columns& columns, Index first, Eigen::Ref<Matrix> block) const {
  const auto fill_scaled = [&](Index from, Eigen::Ref<Matrix> out) {
    columns.fill(from, out);
    for (Index j = 0; j < out.cols() && scale_.size() > 0; ++j) {
      out.col(j).array() *= scale_.segment(from, out.rows()).array();
    }
  };
  if (lag_ == 0) return fill_scaled(first, block);
  const Index count = block.rows();
  const Index lead = first > 0 ? 1 : 0;
  Matrix raw(count + 1, block.cols());
  raw.row(0).setZero();
  fill_scaled(first - lead, raw.bottomRows(count + lead));
  block = raw.bottomRows(count) - lag_ * raw.topRows(count);
  for (Index i = 0; i < count; ++i) {
    const Index row = first + i;
    if (row == 0 || is_dropped(row) || is_dropped(row - 1)) {
      block.row(i) = std::sqrt(1 - lag_ * lag_) * raw.row(i + 1);
    }
  }
}

Matrix Refit::cross_regressors(Index first, const Eigen::Ref<const Matrix>& block) const {
  if (!problem_.is_tall()) return cross(basis.middleRows(first, block.rows()), block);
  Matrix regressors(block.rows(), rank());
  transform(regressors_, first, regressors);
  return cross(regressors, block);
}

Matrix Refit::to_coordinates(const Matrix& sums) const {
  return problem_.is_tall() ? cross(solution.r_inverse, sums) : sums;
}

Matrix Refit::basis_rows(const Indices& which) const {
  Matrix picked(rank(), count_of(which));
  Matrix row(1, rank());
  for (Index k = 0; k < picked.cols(); ++k) {
    if (problem_.is_tall()) {
      transform(regressors_, which[k], row);
    } else {
      row = basis.row(which[k]);
    }
    picked.col(k) = row.transpose();
  }
  return to_coordinates(picked);
}

void Refit::write_pulls(Index first, Eigen::Ref<Vector> pulls) const {
  const Index count = pulls.size(), followed = std::min(count, rows() - first - 1);
  pulls = residuals.segment(first, count);
  if (lag_ != 0) pulls.head(followed) -= lag_ * residuals.segment(first + 1, followed);
  if (is_weighted()) pulls.array() *= unit_ * scale_.segment(first, count).array();
}

void Refit::write_weights(Index first, Eigen::Ref<Vector> weights) const {
  if (is_weighted()) {
    weights = (unit_ * scale_.segment(first, weights.size())).cwiseAbs2();
  } else {
    weights.setOnes();
  }
}

Vector Refit::standardize(const Vector& values) const {
  Vector result = long_array(rows());
  problem_.stretches(40).for_each_block([&](Index first, Index count) {
    const auto own = slack.segment(first, count).array();
    const auto positive = own.max(kLeastSlack);
    result.segment(first, count) =
        values.segment(first, count).array() * own / (positive * positive.sqrt());
  });
  return result;
}

}  // namespace lmvet::patterns
