#include "patterns/refit.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "least_squares/fit.h"
#include "patterns/algebra.h"
#include "patterns/ordering.h"
#include "runtime/distributions.h"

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
Vector normal_scores(const Vector& values, const Vector& slack) {
  std::vector<std::uint32_t> order = ascending(values);
  order.erase(std::remove_if(order.begin(), order.end(), [&](Index i) { return slack[i] == 0; }),
              order.end());
  const Index count = count_of(order);
  const double middle = values[order[count / 2]];
  const double spread = (values[order[3 * count / 4]] - values[order[count / 4]]) / 1.349;
  Vector scores = Vector::Zero(values.size());
  for (Index first = 0, end = 1; end <= count; ++end) {
    if (end < count && values[order[end]] - values[order[first]] < 1e-12) continue;
    const double share =
        (static_cast<double>(first + end) / 2 + 0.125) / (static_cast<double>(count) + 0.25);
    const double limit = kMostStretch * std::abs(values[order[first]] - middle) / (spread + 1e-12);
    const double score = std::clamp(distributions::normal_quantile(share), -limit, limit);
    for (; first < end; ++first) scores[order[first]] = score;
  }
  return scores;
}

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
  slack = (slack.array() < 1 - kLeastSlack).select(1 - slack.array(), 0);
  df = static_cast<double>(rows() - rank());
  for (const Finding* finding : repaired_) {
    if (!finding->repair.drops_rows) continue;
    for (const Index row : finding->rows) slack[row] = 0;
    df -= static_cast<double>(finding->rows.size());
  }
  if (scale_.size() > 0) unit_ = 1 / scale_.maxCoeff();
  residuals /= residuals.cwiseAbs().maxCoeff();
  is_exact_ = solution.is_exact() || !std::isfinite(residuals.sum() + slack.sum());
  if (is_exact_) return;
  residuals.normalize();
  if (std::any_of(repaired_.begin(), repaired_.end(), reshapes)) reshape();
}

void Refit::gather_repairs() {
  const Index rows = problem_.rows();
  if (const double* weights = problem_.batch.design.weights) {
    scale_ = Eigen::Map<const Vector>(weights, rows).cwiseSqrt();
  }
  for (const Finding* finding : repaired_) {
    const Repair& repair = finding->repair;
    lag_ += repair.lag_correlation;
    if (repair.spreads.size() == 0 && !repair.drops_rows) continue;
    if (scale_.size() == 0) scale_.setOnes(rows);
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

// Here `slack` still holds the leverages.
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
  Batch batch;
  Model& model = batch.models.emplace_back();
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
  Matrix chunk;
  const auto load = [&](Index first) {
    chunk.resize(std::min(step, rows - first), all.width);
    transform(all, first, chunk);
    batch.design.columns.clear();
    batch.design.append(chunk);
  };
  const Executor& executor = problem_.executor;
  load(0);
  Triangle triangle = triangularize(batch.design, executor);
  for (Index first = step; first < rows; first += step) {
    load(first);
    triangle.merge(triangularize(batch.design, executor), executor);
  }
  const std::vector<Solution> solutions{solve(triangle, model, model.tolerance, executor)};
  solution = solutions[0];
  residuals.resize(rows);
  slack.resize(rows);
  if (!problem_.is_tall()) basis.resize(rows, rank());
  for (Index first = 0; first < rows; first += step) {
    if (step < rows) load(first);
    pass_rows(batch, solutions, {{&residuals[first], &slack[first], basis.data()}}, executor);
  }
  regressors_ = select(regressors, solution.kept);
}

// QQ' times `values`.
Vector Refit::fitted_part(const Vector& values) const {
  if (!problem_.is_tall()) return basis * cross(basis, values);
  Matrix sums = Matrix::Zero(rank(), 1), block;
  for_each_block(problem_, [&](Index first, Index count) {
    sums += cross_regressors(first, values.segment(first, count));
  });
  const Vector coefficients = solution.r_inverse * to_coordinates(sums).col(0);
  Vector fitted(rows());
  for_each_block(problem_, [&](Index first, Index count) {
    block.resize(count, rank());
    transform(regressors_, first, block);
    fitted.segment(first, count).noalias() = block * coefficients;
  });
  return fitted;
}

// Least squares leaves a slight tilt in skewed residuals, and normal scores would stretch it into a
// funnel. A few steps of rank regression remove it. In a tall problem there is none to speak of.
void Refit::reshape() {
  unshaped = residuals;
  Vector levelled = residuals;
  for (int step = 0; step < (problem_.is_tall() ? 1 : 5); ++step) {
    residuals = normal_scores(standardize(levelled), slack).cwiseProduct(slack.cwiseSqrt());
    residuals.normalize();
    const Vector tilt = fitted_part(residuals);
    levelled -= 0.5 * std::pow(residuals.dot(levelled), 2) * tilt;
    residuals -= tilt;
  }
  residuals.normalize();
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

Vector Refit::pulls() const {
  Vector pulls = residuals;
  if (lag_ != 0) pulls.head(rows() - 1) -= lag_ * residuals.tail(rows() - 1);
  if (scale_.size() > 0) pulls.array() *= unit_ * scale_.array();
  return pulls;
}

Vector Refit::weights() const {
  return scale_.size() > 0 ? Vector((unit_ * scale_).cwiseAbs2()) : Vector(Vector::Ones(rows()));
}

Vector Refit::standardize(const Vector& values) const {
  const auto positive = slack.array().max(kLeastSlack);
  return values.array() * slack.array() / (positive * positive.sqrt());
}

}  // namespace lmvet::patterns
