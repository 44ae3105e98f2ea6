#include "sensitivity/ranking.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "runtime/memory.h"
#include "runtime/stretches.h"
#include "sensitivity/deletion.h"

namespace lmvet {
namespace {

constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();

// Two spellings of one model differ by rounding, which must not pick a winner.
constexpr double kTie = 1e-7;
constexpr double kRelativeTie = 1e-12;

constexpr Index kModelsPerPass = 8;

double adjustment(const Entrant& entrant, Index own_row) {
  return entrant.log_slopes == nullptr ? 0 : 2 * entrant.log_slopes[own_row];
}

void record_batch(const Batch& batch, const std::vector<Entrant>& entrants, Standings& standings,
                  const Executor& executor) {
  const Index rows = batch.design.rows;
  const Index models = count_of(batch.models);
  const Triangle triangle = triangularize(batch.design, executor);
  auto residuals = long_array<Matrix>(rows, std::min(models, kModelsPerPass));
  auto leverages = long_array<Matrix>(rows, residuals.cols());
  Batch part{batch.design, {}, {}};

  for (Index first = 0; first < models; first += kModelsPerPass) {
    const Index count = std::min(kModelsPerPass, models - first);
    part.models.assign(batch.models.begin() + first, batch.models.begin() + first + count);
    part.members.assign(batch.members.begin() + first, batch.members.begin() + first + count);
    const std::vector<Solution> solutions =
        solve_batch(part, triangle, Accuracy::kScores, executor);
    std::vector<RowOutput> outputs(count);
    for (Index m = 0; m < count; ++m) {
      outputs[m] = {residuals.col(m).data(), leverages.col(m).data(), nullptr};
    }
    pass_rows(part, solutions, outputs, executor);

    for (Index m = 0; m < count; ++m) {
      const Entrant& entrant = entrants[part.members[m]];
      const RowDeletion deletion(part.design, part.models[m], triangle, solutions[m], outputs[m],
                                 executor);
      Stretches(rows, 150, executor).for_each_block([&](Index begin, Index size) {
        for (Index row = begin; row < begin + size; ++row) {
          const Index own = entrant.own_row(row);
          const double aic = deletion.aic_without(own) + entrant.shift + adjustment(entrant, own);
          standings.record(row, part.members[m], aic);
        }
      });
    }
  }
}

}  // namespace

Standings::Standings(const std::vector<Entrant>& entrants, Index winner, Index deletions,
                     bool keep_scores)
    : parameters_(count_of(entrants)),
      winner_(winner),
      winner_aic_(long_copy(Vector::Constant(deletions, kNaN))),
      rival_aic_(long_copy(winner_aic_)),
      rival_(long_list(deletions, kNobody)),
      scores_(long_array<Matrix>(keep_scores ? deletions : 0, count_of(entrants))) {
  for (Index m = 0; m < parameters_.size(); ++m) parameters_[m] = entrants[m].parameters;
}

void Standings::record(Index deletion, Index candidate, double aic) {
  if (scores_.rows() > 0) scores_(deletion, candidate) = aic;
  if (candidate == winner_) {
    winner_aic_[deletion] = aic;
  } else if (beats(candidate, aic, rival_[deletion], rival_aic_[deletion])) {
    rival_[deletion] = candidate;
    rival_aic_[deletion] = aic;
  }
}

Index Standings::best(Index deletion) const {
  const Index rival = rival_[deletion];
  if (beats(rival, rival_aic_[deletion], winner_, winner_aic_[deletion])) return rival;
  return std::isnan(winner_aic_[deletion]) ? kNobody : winner_;
}

bool Standings::beats(Index candidate, double aic, Index holder, double holder_aic) const {
  if (std::isnan(aic)) return false;
  if (std::isnan(holder_aic)) return true;
  const double tie = kTie + kRelativeTie * std::min(std::abs(aic), std::abs(holder_aic));
  if (std::abs(aic - holder_aic) > tie) return aic < holder_aic;
  return parameters_[candidate] < parameters_[holder];
}

Standings rank_without_each_row(const std::vector<Batch>& batches,
                                const std::vector<Entrant>& entrants, Index winner,
                                bool keep_scores, const Executor& executor) {
  Standings standings(entrants, winner, batches.front().design.rows, keep_scores);
  for (const Batch& batch : batches) record_batch(batch, entrants, standings, executor);
  return standings;
}

Standings rank_without_group(const std::vector<Batch>& batches,
                             const std::vector<Entrant>& entrants, Index winner,
                             const Indices& rows, const Executor& executor) {
  Standings standings(entrants, winner, 1, true);
  for (const Batch& batch : batches) {
    // Models that share a batch may still list their rows in different orders.
    std::vector<Reduced> fits;
    Indices refitted_without;
    for (Index m = 0; m < count_of(batch.models); ++m) {
      const Entrant& entrant = entrants[batch.members[m]];
      Indices own_rows;
      double shift = entrant.shift;
      for (const Index row : rows) {
        own_rows.push_back(entrant.own_row(row));
        shift += adjustment(entrant, own_rows.back());
      }
      if (fits.empty() || own_rows != refitted_without) {
        fits = refit_without(batch, own_rows, executor);
        refitted_without = own_rows;
      }
      standings.record(0, batch.members[m], fits[m].aic + shift);
    }
  }
  return standings;
}

}  // namespace lmvet
