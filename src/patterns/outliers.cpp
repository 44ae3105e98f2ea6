// Outliers: F tests for leaving out a set of rows, each paying for all the sets that could have
// been chosen in its place.
#include <algorithm>
#include <utility>

#include "patterns/deletion.h"
#include "patterns/detector.h"
#include "patterns/ordering.h"
#include "patterns/pooling.h"
#include "patterns/remoteness.h"
#include "runtime/distributions.h"
#include "runtime/memory.h"

namespace lmvet::patterns {
namespace {

constexpr Index kLargestSet = 500;
constexpr double kSinglePrior = 0.93;  // the rest goes to sets of two or more

// Sets among the remote rows are few, so they share a part of their own. It is larger when the
// design has rows that stand apart.
constexpr double kRemotePrior = 0.05;
constexpr double kApartPrior = 0.5;

// Evidence that a row must add to join a set; without it any large residual would tag along.
constexpr double kEntryFee = 3;

double log_choose(double n, double k) {
  return std::lgamma(n + 1) - std::lgamma(k + 1) - std::lgamma(n - k + 1);
}

constexpr double kUsualGap = 0.12;

// A curve that shows only in rows set well apart from the others is better blamed on those rows.
// Their evidence grows with the gap, as a part of the other rows' range, along any one axis.
double isolation_bonus(const Problem& problem, const Refit& fit, const Indices& rows) {
  double widest = 0;
  Vector values = long_array(fit.rows()), own(rows.size());
  for (const Axis* axis : problem.axes) {
    if (!axis->is_number()) continue;
    axis->fill(0, fit.rows(), values.data());
    for (Index k = 0; k < own.size(); ++k) own[k] = values[rows[k]];
    for (const Index row : rows) values[row] = axis->quantile(0.5);
    const double low = values.minCoeff(), high = values.maxCoeff();
    const double gap = std::max(own.minCoeff() - high, low - own.maxCoeff());
    widest = std::fmax(widest, gap / (high - low));
  }
  return std::clamp(16 * std::sqrt(rows.size()) * (widest - kUsualGap), 0.0, 25.0);
}

class Search {
 public:
  Search(const Problem& problem, const Refit& fit)
      : problem_(problem),
        fit_(fit),
        most_(std::clamp<Index>(std::min(fit.rows() / 3, static_cast<Index>(fit.df) - 5), 1,
                                kLargestSet)),
        remote_(largest(
            fit.rows(), [this](Index row) { return remoteness(row); }, most_ + 1)),
        remote_prior_(last_gap(1.5) > 0 ? kApartPrior : kRemotePrior) {}

  // Tries the largest rows by `sizes`, as far as they stand out.
  void follow_sizes(const Vector& sizes) {
    const double typical = median(sizes) / 0.6745;
    const double cut = std::max(2.5, std::sqrt(2 * std::log(fit_.rows())) - 0.5) * typical;
    const Index count = std::min((sizes.array() > cut).count() + 1, most_);
    follow(largest(sizes, count), [](Index) { return true; });
  }

  // Tries the most remote rows, up to each gap in their remoteness.
  void follow_remoteness() {
    follow({remote_.begin(), remote_.begin() + last_gap(1.1)},
           [&](Index count) { return is_gap(count, 1.1); });
  }

  Finding best{Status::kFewRows};

 private:
  double remoteness(Index row) const { return fit_.slack[row] > 0 ? problem_.remoteness[row] : -1; }

  // Whether the `count` most remote rows are all `ratio` times as remote as any other.
  bool is_gap(Index count, double ratio) const {
    return remoteness(remote_[count - 1]) > ratio * remoteness(remote_[count]);
  }

  Index last_gap(double ratio) const {
    Index count = most_;
    while (count > 0 && !is_gap(count, ratio)) --count;
    return count;
  }

  template <typename Wanted>
  void follow(const Indices& order, const Wanted& wanted) {
    if (order.empty()) return;
    const DeletionPath path(fit_, fit_.residuals, order);
    double nearest = kInfinity;
    Index best_count = 0;
    for (Index count = 1; count <= count_of(order); ++count) {
      if (fit_.slack[order[count - 1]] == 0 || !path.counts(count - 1)) break;
      nearest = std::min(nearest, remoteness(order[count - 1]));
      if (wanted(count) && improves(path, count, nearest)) best_count = count;
    }
    if (best_count == 0) return;
    best.rows.assign(order.begin(), order.begin() + best_count);
    const Deletion deletion = path.without(best_count);
    const Floors& floors = problem_.settings.floors;
    best.effect = deletion.farthest();
    best.substantial = best.effect >= floors.distance ||
                       deletion.standard_errors() >= floors.shift ||
                       path.share(best_count) >= floors.share * static_cast<double>(best_count);
  }

  // How many rows are at least as remote as `nearest`; 0 when it is not among the remote ones.
  Index depth_of(double nearest) const {
    const auto end = std::partition_point(remote_.begin(), remote_.end(), [&](Index row) {
      return remoteness(row) >= nearest * (1 - 1e-9);
    });
    return end == remote_.end() ? 0 : end - remote_.begin();
  }

  // The part of the error budget that one set of `count` rows gets. The parts sum to at most 1.
  double log_prior(Index count, Index depth) const {
    const auto k = static_cast<double>(count);
    const double size = count == 1 ? kSinglePrior : (1 - kSinglePrior) / (2 * k * (k - 1));
    const double any =
        std::log(1 - remote_prior_) - log_choose(static_cast<double>(fit_.rows()), k);
    if (depth == 0) return std::log(size) + any;
    const auto others = static_cast<double>(depth - count);
    const double remote =
        std::log(remote_prior_ / ((others + 1) * (others + 2))) - log_choose(k + others, k);
    return std::log(size) + log_sum(any, remote);
  }

  bool improves(const DeletionPath& path, Index count, double nearest) {
    const double prior = log_prior(count, depth_of(nearest));
    const auto offer = [&](double share, Index parameters) {
      const auto df = static_cast<double>(parameters);
      const double log_p = distributions::beta_log_upper(share, df / 2, (fit_.df - df) / 2) - prior;
      const double merit = -log_p - kEntryFee * df;
      if (!(merit > merit_ + kTie)) return false;
      merit_ = merit;
      best.status = Status::kClear;
      best.statistic = share / df / ((1 - share) / (fit_.df - df));
      best.log_p = log_p;
      best.evidence = -log_p;
      return true;
    };
    const bool apart = offer(path.share(count), count);
    const bool together = count > 1 && offer(path.common_share(count), 1);
    return apart || together;
  }

  const Problem& problem_;
  const Refit& fit_;
  Index most_;
  Indices remote_;
  double remote_prior_;
  double merit_ = -kInfinity;
};

// Rows that hide one another stand out against a fit that starts without the remote rows and is
// then concentrated on those it fits best (as in Rousseeuw and van Driessen, 1999).
Vector robust_sizes(const Problem& problem, const Refit& fit) {
  const double half = 1 - fit.df / static_cast<double>(2 * fit.rows());
  Vector sizes = problem.remoteness;
  for (int step = 0; step < 4; ++step) {
    const Vector weights = central_rows(sizes, step == 0 || step == 3 ? 0.75 : half);
    const Reweighted centre(fit.basis, fit.residuals, weights, problem.executor);
    const auto variances = 1 + (1 - 2 * weights.array()) * centre.reach.array();
    sizes = (fit.slack.array() > 0)
                .select(centre.residuals.array().abs() / variances.max(1e-6).sqrt(), 0);
  }
  return sizes;
}

// When the errors are not normal, only rows beyond a gap in the tail are outliers. Root sizes are
// taken to have an exponential tail, whose spacings times their ranks are then independent.
Finding find_gap(const Problem& problem, const Refit& fit) {
  Vector sizes = fit.standardize(fit.unshaped);
  sizes = sizes.cwiseAbs();
  const Index span = std::clamp<Index>(fit.rows() / 10, 8, 50);
  const Indices order = largest(sizes, std::min(fit.rows() / 20, kLargestSet) + span + 2);
  Vector spacings(order.size() - 1);
  for (Index k = 0; k < spacings.size(); ++k) {
    spacings[k] =
        static_cast<double>(k + 1) * (std::sqrt(sizes[order[k]]) - std::sqrt(sizes[order[k + 1]]));
  }
  Finding best;
  double left = 1;
  for (Index k = 0; k + span < spacings.size(); ++k) {
    left = std::max(left - std::pow(sizes[order[k]], 2), 1e-13);
    const double sigma = std::sqrt(left / (fit.df - static_cast<double>(k + 1)));
    if (sizes[order[k]] < problem.settings.floors.distance * sigma) continue;
    const double ratio = spacings[k] / std::max(spacings.segment(k + 1, span).sum(), 1e-12);
    const double log_p =
        std::log((k + 1) * (k + 2)) - static_cast<double>(span) * std::log1p(ratio);
    if (-log_p <= best.evidence) continue;
    best.statistic = ratio * static_cast<double>(span);
    best.log_p = log_p;
    best.evidence = -log_p;
    best.substantial = true;
    best.rows.assign(order.begin(), order.begin() + k + 1);
  }
  return best;
}

// Whitening passes part of a row's error on to the next row.
void drop_echoes(const Refit& fit, Indices& rows) {
  const Indices all = rows;
  const auto is_echo = [&](Index row) {
    return std::find(all.begin(), all.end(), row - 1) != all.end() &&
           fit.lag_correlation() * fit.residuals[row] * fit.residuals[row - 1] < 0;
  };
  rows.erase(std::remove_if(rows.begin(), rows.end(), is_echo), rows.end());
}

}  // namespace

Finding find_outliers(const Problem& problem, const Refit& fit) {
  if (fit.df < 3) return Finding(Status::kFewRows);
  Search search(problem, fit);
  Vector sizes = long_copy(fit.standardized.cwiseAbs());
  search.follow_sizes(sizes);
  Recycler::give(sizes);
  if (fit.df >= 7) {
    search.follow_remoteness();
    if (!problem.is_tall()) search.follow_sizes(robust_sizes(problem, fit));
  }
  Finding found = std::move(search.best);
  if (fit.is_reshaped()) {
    Finding gap = find_gap(problem, fit);
    if (gap.evidence > found.evidence) found = std::move(gap);
    const DeletionPath path(fit, fit.unshaped, found.rows);
    if (!found.rows.empty()) found.effect = path.without(count_of(found.rows)).farthest();
  }
  if (is_promising(problem, found)) found.evidence += isolation_bonus(problem, fit, found.rows);
  if (fit.lag_correlation() != 0) drop_echoes(fit, found.rows);
  found.repair.drops_rows = true;
  return found;
}

}  // namespace lmvet::patterns
