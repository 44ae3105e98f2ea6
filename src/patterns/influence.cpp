// Influence: how far some rows move the model as given.
#include <algorithm>

#include "patterns/deletion.h"
#include "patterns/detector.h"
#include "patterns/ordering.h"

namespace lmvet::patterns {
namespace {

// Up to three rows: the one with the largest Cook's distance, and those with a third as much.
Indices most_influential(const Refit& fit) {
  const auto distance = [&](Index row) {
    const double slack = fit.slack[row];
    return slack > 0 ? fit.standardized[row] * fit.standardized[row] * (1 - slack) / slack : -1;
  };
  Indices rows =
      largest(fit.rows(), distance, std::clamp<Index>(static_cast<Index>(fit.df) / 8, 1, 3));
  while (rows.size() > 1 && distance(rows.back()) <= distance(rows[0]) / 3) rows.pop_back();
  return rows;
}

// The coefficient that moves by the most standard errors; the intercept only when it is alone.
Consequence consequence_of(const Model& model, const Solution& solution, const Vector& shift) {
  const Vector moves = solution.r_inverse * shift;
  Index moved = model.intercept && solution.rank() > 1 ? 1 : 0;
  const auto size = [&](Index k) {
    const auto row = solution.r_inverse.row(k);
    const double scale = row.cwiseAbs().maxCoeff();
    return std::abs(moves[k] / scale) / (row / scale).norm();
  };
  for (Index k = moved + 1; k < solution.rank(); ++k) {
    if (size(k) > size(moved)) moved = k;
  }
  const double coefficient = solution.coefficients[moved];
  return {solution.kept[moved], coefficient, coefficient - moves[moved] * solution.residual_norm};
}

Finding weigh_rows(const Problem& problem, const Refit& given, const Finding& outliers) {
  if (!outliers.checked()) return Finding(outliers.status);
  if (given.rank() == 0) return Finding(Status::kNoCandidate);
  const bool significant = outliers.status == Status::kFlagged;
  Finding found;
  found.rows = significant ? outliers.rows : most_influential(given);
  const Deletion deletion =
      DeletionPath(given, given.residuals, found.rows).without(count_of(found.rows));
  found.statistic = deletion.shift.squaredNorm() * given.df / static_cast<double>(given.rank());
  found.log_p = outliers.log_p;
  found.effect = deletion.standard_errors();
  found.substantial = found.effect >= problem.settings.floors.shift;
  found.consequence = consequence_of(problem.model(), given.solution, deletion.shift);
  if (significant) found.status = found.substantial ? Status::kFlagged : Status::kSlight;
  return found;
}

}  // namespace

Findings find_influence(const Problem& problem, const Refit& given, const Finding& outliers) {
  Findings findings{weigh_rows(problem, given, outliers)};
  Finding pinned(Status::kFlagged);
  pinned.form = Form::kLeverageOne;
  for (Index i = 0; i < given.rows(); ++i) {
    if (given.slack[i] == 0) pinned.rows.push_back(i);
  }
  if (!pinned.rows.empty() && given.df > 0) {
    if (findings[0].status != Status::kFlagged) findings.clear();
    findings.push_back(pinned);
  }
  for (Finding& finding : findings) finding.pattern = Pattern::kInfluence;
  return findings;
}

}  // namespace lmvet::patterns
