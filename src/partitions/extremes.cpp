#include "partitions/extremes.h"

#include <algorithm>
#include <cmath>

#include "least_squares/influence.h"

namespace lmvet {
namespace {

// Rows are taken a slab at a time, so that memory does not grow with rows times models.
constexpr Index kSlabValues = Index{1} << 18;
constexpr Index kLeastSlabRows = 4096;

Batch slab_of(Batch batch, Index first, Index rows) {
  batch.design.rows = rows;
  if (batch.design.weights != nullptr) batch.design.weights += first;
  for (Column& column : batch.design.columns) {
    for (Atom& atom : column) {
      if (atom.values != nullptr) atom.values += first;
      if (atom.codes != nullptr) atom.codes += first;
    }
  }
  return batch;
}

// The rows with the highest scores. Among equals the earlier row wins.
class Leaders {
 public:
  explicit Leaders(Index count) : count_(count) {}

  double score_to_beat() const { return count_of(entries_) < count_ ? 0 : entries_.back().first; }

  void add(double score, const ExtremeRow& row) {
    const auto lower = [score](const auto& entry) { return entry.first < score; };
    entries_.emplace(std::find_if(entries_.begin(), entries_.end(), lower), score, row);
    if (count_of(entries_) > count_) entries_.pop_back();
  }

  std::vector<ExtremeRow> rows() const {
    std::vector<ExtremeRow> rows;
    rows.reserve(entries_.size());
    for (const auto& entry : entries_) rows.push_back(entry.second);
    return rows;
  }

 private:
  Index count_;
  std::vector<std::pair<double, ExtremeRow>> entries_;
};

class ExtremeFinder {
 public:
  ExtremeFinder(const Solution& solution, double total_rows, Index count)
      : rank_(static_cast<double>(solution.rank())),
        freedom_(total_rows - rank_),
        residual_norm_(solution.is_exact() || freedom_ < 2 ? 0 : solution.residual_norm),
        outlying_(count),
        influential_(count) {}

  void scan(const Design& slab, Index first, const RowOutput& values) {
    if (residual_norm_ == 0) return;
    // In these units the rss is 1.
    const double precision = 1 / residual_norm_;
    for (Index i = 0; i < slab.rows; ++i) {
      const double leverage = values.leverages[i];
      const double room = 1 - leverage;
      const double scaled = values.residuals[i] * precision;
      const double square = scaled * scaled * (slab.weights != nullptr ? slab.weights[i] : 1);
      const bool outlying = square > outlying_.score_to_beat() * room;
      const bool influential = square * leverage > influential_.score_to_beat() * room * room;
      if (!(outlying || influential) || room <= 0) continue;

      const double weighted = std::copysign(std::sqrt(square), scaled);
      const ExtremeRow row{first + i, values.residuals[i], leverage,
                           studentized_residual(weighted, leverage, 1, freedom_),
                           cooks_distance(weighted, leverage, 1, freedom_, rank_)};
      if (outlying) outlying_.add(square / room, row);
      if (influential) influential_.add(square * leverage / (room * room), row);
    }
  }

  void write(RowReport& report) const {
    report.outlying = outlying_.rows();
    report.influential = influential_.rows();
  }

 private:
  double rank_;
  double freedom_;
  double residual_norm_;  // 0 when the residuals mean nothing
  Leaders outlying_;
  Leaders influential_;
};

}  // namespace

std::vector<RowReport> report_rows(const Batch& batch, const std::vector<Solution>& solutions,
                                   double total_rows, Index count, const Executor& executor) {
  const Index models = count_of(solutions);
  const Index slab_rows =
      std::min(batch.design.rows, std::max(kLeastSlabRows, kSlabValues / models));
  Matrix residuals(slab_rows, models);
  Matrix leverages(slab_rows, models);
  std::vector<RowOutput> outputs;
  std::vector<ExtremeFinder> finders;
  for (Index m = 0; m < models; ++m) {
    outputs.push_back({residuals.col(m).data(), leverages.col(m).data(), nullptr});
    finders.emplace_back(solutions[m], total_rows, count);
  }

  std::vector<RowReport> reports(models);
  for (Index first = 0; first < batch.design.rows; first += slab_rows) {
    const Batch slab = slab_of(batch, first, std::min(slab_rows, batch.design.rows - first));
    const std::vector<RowSums> sums = pass_rows(slab, solutions, outputs, executor);
    for (Index m = 0; m < models; ++m) {
      reports[m].sums.press += sums[m].press;
      reports[m].sums.weighted_press += sums[m].weighted_press;
      reports[m].sums.leverage_one += sums[m].leverage_one;
      finders[m].scan(slab.design, first, outputs[m]);
    }
  }
  for (Index m = 0; m < models; ++m) finders[m].write(reports[m]);
  return reports;
}

}  // namespace lmvet
