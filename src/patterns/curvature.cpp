// Curvature: F tests for a few shapes along each numeric predictor and the fitted values.
#include <algorithm>
#include <array>
#include <utility>

#include "patterns/added_columns.h"
#include "patterns/detector.h"
#include "patterns/group_sums.h"
#include "patterns/pooling.h"
#include "patterns/shapes.h"

namespace lmvet::patterns {
namespace {

struct Shape {
  Columns (*make)(const Axis&);
  Index df;
  Index least_rows;
  double prior;
};

constexpr std::array<Shape, 7> kShapes{{
    {square, 1, 0, 0.40},
    {logarithm, 1, 0, 0.12},
    {s_shape, 1, 0, 0.15},
    {[](const Axis& axis) { return natural_spline(axis, 4); }, 2, 0, 0.15},
    {[](const Axis& axis) { return natural_spline(axis, 6); }, 4, 25, 0.09},
    {[](const Axis& axis) { return b_spline(axis, 7); }, 8, 40, 0.06},
    {[](const Axis& axis) { return b_spline(axis, 15); }, 16, 100, 0.03},
}};
constexpr double kColumnsPerAxis = 37;

// A curve in the fitted values is the vaguer explanation, and often stands in for another.
constexpr double kFittedPrior = 0.3;
constexpr double kFittedFee = 2;

struct Trial {
  Index axis;
  const Shape* shape;
  double prior;
  AddedColumns test;
};

Indices open_axes(const Problem& problem, const Refit& fit) {
  Indices open;
  bool has_number = problem.predictors == 0;
  for (Index a = 0; a < count_of(problem.axes); ++a) {
    if (!problem.axis(a).is_number()) continue;
    // Among groups alone, a curve in the fitted values is an interaction.
    if (problem.is_fitted(a) && (!has_number || problem.predictors == 1)) continue;
    has_number = true;
    if (!fit.has_repaired(Pattern::kCurvature, a)) open.push_back(a);
  }
  return open;
}

// Stops at the first shape that can give every distinct value its own mean.
std::vector<const Shape*> shapes_for(const Problem& problem, const Axis& axis) {
  std::vector<const Shape*> shapes;
  for (const Shape& shape : kShapes) {
    if (problem.rows() < shape.least_rows) break;
    shapes.push_back(&shape);
    if (shape.df >= axis.distinct() - 2) break;
  }
  // With ample rows, degrees of freedom cost nothing: the simplest and the richest shape will do.
  if (problem.is_ample() && shapes.size() > 2) shapes.erase(shapes.begin() + 1, shapes.end() - 1);
  return shapes;
}

// About what a curve would explain, from the residuals' sums within bins.
double rough_share(const Axis& axis, const Vector& sums, const Vector& totals, Index rows) {
  const Index steps = std::clamp<Index>(rows / 20, 4, 32);
  Vector step_sums = Vector::Zero(steps), step_totals = Vector::Zero(steps);
  for (Index b = 0; b < sums.size(); ++b) {
    step_sums[b * steps / sums.size()] += sums[b];
    step_totals[b * steps / sums.size()] += totals[b];
  }
  const double stairs = (step_sums.array().square() / step_totals.array().max(1e-300)).sum() -
                        static_cast<double>(steps) / static_cast<double>(rows);
  Vector bend = axis.bin_values().cwiseAbs2();
  bend.array() -= bend.dot(totals) / totals.sum();
  const double parabola = std::pow(bend.dot(sums), 2) / bend.cwiseAbs2().dot(totals);
  return std::fmax(stairs, parabola);
}

Indices screen(const Problem& problem, const Refit& fit, const Indices& open) {
  const auto fill = [&](Index first, Eigen::Ref<Matrix> block) {
    fit.write_pulls(first, block.col(0));
    if (fit.is_weighted()) fit.write_weights(first, block.col(1));
  };
  const std::vector<Matrix> sums = sum_by_group(
      problem.axes_at(open), fit.rows(), {fit.is_weighted() ? 2 : 1, fill}, problem.executor);
  Vector shares(open.size());
  for (Index k = 0; k < shares.size(); ++k) {
    const Axis& axis = problem.axis(open[k]);
    const Vector totals = fit.is_weighted() ? sums[k].col(1) : axis.counts();
    shares[k] = rough_share(axis, sums[k].col(0), totals, fit.rows());
  }
  const double floor = problem.settings.floors.share;
  Indices chosen = shortlist(fit, shares, kColumnsPerAxis, floor);
  for (Index& k : chosen) k = open[k];
  return chosen;
}

// A repair that is too stiff would leave a curve for the other detectors to misread. So it takes
// the shape that fits best, even one too rich to test, as well as the one with the most evidence.
Repair repair_for(const Problem& problem, const Refit& fit, const std::vector<Trial>& trials,
                  const Trial& winner) {
  const Axis& axis = problem.axis(winner.axis);
  AddedColumns closest = winner.test;
  const auto offer = [&](const AddedColumns& test) {
    const auto misfit = [&](const AddedColumns& of) {
      return fit.df * std::log1p(-of.share) + 4 * of.df;
    };
    if (misfit(test) < misfit(closest) - kTie) closest = test;
  };
  for (const Trial& trial : trials) {
    if (trial.axis == winner.axis) offer(trial.test);
  }
  for (const Shape& shape : kShapes) {
    const bool has_room = 2 * static_cast<double>(shape.df) < fit.df && shape.df < axis.distinct();
    if (problem.rows() < shape.least_rows && has_room) offer({problem, fit, shape.make(axis)});
  }
  Repair repair;
  repair.columns = {problem.is_ample() ? closest.combined(problem) : closest.columns};
  if (problem.is_ample()) return repair;
  if (closest.share != winner.test.share) repair.columns.push_back(winner.test.columns);
  // Splines follow a steep end poorly.
  if (closest.df >= 4) repair.columns.push_back(logarithm(axis));
  return repair;
}

// A curve is a plain bend when a parabola explains most of it.
Form form_of(const std::vector<Trial>& trials, const Trial& winner) {
  for (const Trial& trial : trials) {
    if (trial.axis != winner.axis || trial.shape != kShapes.data()) continue;
    if (trial.test.share < 0.6 * winner.test.share) break;
    return trial.test.coefficients[0] > 0 ? Form::kUpward : Form::kDownward;
  }
  return Form::kWavy;
}

}  // namespace

Finding find_curvature(const Problem& problem, const Refit& fit) {
  const Indices open = open_axes(problem, fit);
  if (open.empty()) return Finding(Status::kNoCandidate);
  if (fit.df < 4) return Finding(Status::kFewRows);
  const bool tests_all =
      open.size() == 1 || can_test_all(fit, kColumnsPerAxis * static_cast<double>(open.size()));
  const Indices chosen = tests_all ? open : screen(problem, fit, open);

  std::vector<Trial> trials;
  double total = 0;
  for (const Index a : open) {
    const bool is_chosen = std::find(chosen.begin(), chosen.end(), a) != chosen.end();
    for (const Shape* shape : shapes_for(problem, problem.axis(a))) {
      const double prior = shape->prior * (problem.is_fitted(a) ? kFittedPrior : 1);
      if (!tests_all) total += prior;
      if (!is_chosen) continue;
      AddedColumns test(problem, fit, shape->make(problem.axis(a)));
      if (!test.is_testable()) continue;
      if (tests_all) total += prior;
      trials.push_back({a, shape, prior, std::move(test)});
    }
  }

  Finding best(Status::kNoCandidate);
  const Trial* winner = nullptr;
  Pool pool;
  for (const Trial& trial : trials) {
    Finding found = trial.test.finding(problem.settings.floors.share);
    pool.add(found.log_p, trial.prior / total);
    found.evidence += std::log(trial.prior) - (problem.is_fitted(trial.axis) ? kFittedFee : 0);
    if (!(found.evidence > best.evidence + kTie)) continue;
    best = std::move(found);
    winner = &trial;
  }
  if (winner == nullptr) return best;
  pool.report(best);
  if (problem.is_fitted(winner->axis)) best.evidence -= kFittedFee;
  best.axis = winner->axis;
  best.form = form_of(trials, *winner);
  if (is_promising(problem, best)) best.repair = repair_for(problem, fit, trials, *winner);
  return best;
}

}  // namespace lmvet::patterns
