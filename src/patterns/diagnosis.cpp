// Patterns compete to explain the residuals. The one with the most evidence is repaired and all
// are tested again; an earlier finding that the later repairs explain is withdrawn.
#include "patterns/diagnosis.h"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "patterns/detector.h"
#include "patterns/remoteness.h"

namespace lmvet::patterns {
namespace {

struct Check {
  Pattern pattern;
  Detector find;
  double share;  // of alpha
  bool repeats;  // it can be found again, on another axis or in other rows
};

constexpr std::array<Check, 6> kChecks{{
    {Pattern::kCurvature, find_curvature, 0.335, true},
    {Pattern::kInteraction, find_interaction, 0.125, true},
    {Pattern::kFunnel, find_funnel, 0.215, true},
    {Pattern::kSerial, find_serial, 0.09, false},
    {Pattern::kOutliers, find_outliers, 0.13, true},
    {Pattern::kNonnormal, find_nonnormal, 0.105, false},
}};

// No repair is perfect, so a further finding gets only this part of its share.
constexpr double kFurtherShare = 0.3;
constexpr int kMostRounds = 10;

// Once curves and products explain all but this much, what is left is their own misfit.
constexpr double kSettled = 1e-4;

const Check& check_for(Pattern pattern) {
  return *std::find_if(kChecks.begin(), kChecks.end(),
                       [&](const Check& check) { return check.pattern == pattern; });
}

class Contest {
 public:
  Contest(const Problem& problem, const Refit& given) : problem_(problem), given_(given) {
    for (const Check& check : kChecks) {
      first_.push_back(look(check, given));
      // The order of the responses must not enlarge the others' shares.
      if (first_.back().checked() || first_.back().status == Status::kSorted) budget_ += check.share;
    }
    for (Finding& finding : first_) judge(finding, 1);
    latest_ = first_;
    for (int round = 0; round < kMostRounds && admit_winner(); ++round) {
      recheck_earlier();
      look_again();
    }
  }

  // The flagged cases of a pattern, or else the last word on it.
  Findings verdict(Pattern pattern) const {
    Findings found;
    std::copy_if(causes_.begin(), causes_.end(), std::back_inserter(found),
                 [&](const Finding& cause) { return cause.pattern == pattern; });
    if (!found.empty()) return found;
    const Index k = &check_for(pattern) - kChecks.data();
    if (!first_[k].checked()) return {first_[k]};
    const bool was_seen = first_[k].status == Status::kFlagged;
    Finding last = latest_[k].checked() || was_seen ? latest_[k] : first_[k];
    if (was_seen || last.status == Status::kFlagged) last.status = Status::kExplained;
    return {last};
  }

 private:
  Finding look(const Check& check, const Refit& fit) const {
    problem_.executor.poll();
    Finding found = fit.solution.is_exact() ? Finding(Status::kExactFit) : check.find(problem_, fit);
    found.pattern = check.pattern;
    return found;
  }

  void judge(Finding& finding, double part) const {
    if (!finding.checked()) return;
    finding.log_p -= std::log(part * check_for(finding.pattern).share / budget_);
    if (finding.log_p <= std::log(problem_.settings.alpha)) {
      finding.status = finding.substantial ? Status::kFlagged : Status::kSlight;
    }
  }

  bool admit_winner() {
    const Finding* winner = nullptr;
    for (const Finding& finding : latest_) {
      if (finding.status != Status::kFlagged) continue;
      if (winner == nullptr || finding.evidence > winner->evidence) winner = &finding;
    }
    if (winner != nullptr) causes_.push_back(*winner);
    return winner != nullptr;
  }

  Refit refit_without(const Finding* left_out) const {
    FindingList repaired;
    for (const Finding& cause : causes_) {
      if (&cause != left_out) repaired.push_back(&cause);
    }
    return {problem_, std::move(repaired)};
  }

  // This also brings each repair up to date with the others.
  void recheck_earlier() {
    for (Index k = 0; k + 1 < count_of(causes_);) {
      Finding again = look(check_for(causes_[k].pattern), refit_without(&causes_[k]));
      judge(again, causes_.size() > 1 ? kFurtherShare : 1);
      if (again.status == Status::kFlagged) {
        causes_[k++] = std::move(again);
      } else {
        causes_.erase(causes_.begin() + k);
      }
    }
  }

  void look_again() {
    const Refit fit = refit_without(nullptr);
    const auto adds_columns = [](const Finding& cause) { return !cause.repair.columns.empty(); };
    const bool settled =
        std::all_of(causes_.begin(), causes_.end(), adds_columns) &&
        fit.solution.residual_norm < std::sqrt(kSettled) * given_.solution.residual_norm;
    for (Index k = 0; k < count_of(kChecks); ++k) {
      const Check& check = kChecks[k];
      const bool closed = !check.repeats && fit.has_repaired(check.pattern, kNoAxis);
      const bool skipped = settled || closed || !first_[k].checked();
      latest_[k] = skipped ? Finding(Status::kExactFit) : look(check, fit);
      latest_[k].pattern = check.pattern;
      judge(latest_[k], kFurtherShare);
    }
  }

  const Problem& problem_;
  const Refit& given_;
  double budget_ = 0;  // the shares of the checks that can run
  Findings first_, latest_, causes_;
};

// The model over only the columns that it uses.
Batch own_batch(const Design& design, const Model& model) {
  Batch batch;
  batch.design.rows = design.rows;
  batch.design.weights = design.weights;
  const auto take = [&](Index& column) {
    if (column == kNoColumn) return;
    batch.design.columns.push_back(design.columns[column]);
    column = count_of(batch.design.columns) - 1;
  };
  Model& own = batch.models.emplace_back(model);
  std::for_each(own.predictors.begin(), own.predictors.end(), take);
  take(own.offset);
  take(own.response);
  return batch;
}

Vector fitted_values(const Problem& problem, const Solution& solution) {
  const Design& design = problem.batch.design;
  Vector fitted = Vector::Zero(design.rows), column;
  for_each_block(problem, [&](Index first, Index count) {
    column.resize(count);
    if (problem.model().offset != kNoColumn) {
      design.fill(problem.model().offset, first, count, &fitted[first]);
    }
    for (Index k = problem.model().intercept ? 1 : 0; k < solution.rank(); ++k) {
      design.fill(solution.columns[k], first, count, column.data());
      fitted.segment(first, count) += solution.coefficients[k] * column;
    }
  });
  return fitted;
}

// Sets of outliers that were found in turn are reported as one.
Finding merged(const Findings& sets) {
  Finding all = sets[0];
  for (Index k = 1; k < count_of(sets); ++k) {
    Indices rows = all.rows;
    rows.insert(rows.end(), sets[k].rows.begin(), sets[k].rows.end());
    if (sets[k].effect > all.effect) all = sets[k];
    all.rows = std::move(rows);
  }
  return all;
}

}  // namespace

Findings diagnose(const Design& design, const Model& model, std::vector<const Axis*> predictors,
                  const Settings& settings, const Executor& executor) {
  const Index count = count_of(predictors);
  Problem problem{own_batch(design, model), std::move(predictors), count, {}, settings, executor};
  const Refit given(problem, {});
  Vector fitted;
  std::optional<Axis> fitted_axis;
  if (!given.solution.is_exact()) {
    // With one slope the fitted values are that predictor over again.
    if (given.rank() > (model.intercept ? 2 : 1) || model.offset != kNoColumn) {
      fitted = fitted_values(problem, given.solution);
      problem.axes.push_back(&fitted_axis.emplace(fitted.data(), fitted.size()));
    }
    problem.remoteness = measure_remoteness(problem, given);
  }

  const Contest contest(problem, given);
  Findings findings;
  const auto append = [&](const Findings& more) {
    findings.insert(findings.end(), more.begin(), more.end());
  };
  for (const Check& check : kChecks) {
    if (check.pattern == Pattern::kOutliers) {
      const Finding outliers = merged(contest.verdict(check.pattern));
      append({outliers});
      append(find_influence(problem, given, outliers));
    } else {
      append(contest.verdict(check.pattern));
    }
  }
  for (Finding& finding : findings) finding.repair = {};  // they refer to this call's axes
  return findings;
}

}  // namespace lmvet::patterns
