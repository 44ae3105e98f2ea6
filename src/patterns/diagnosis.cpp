// Patterns compete to explain the residuals. The one with the most evidence is repaired and all
// are tested again; an earlier finding that the later repairs explain is withdrawn.
#include "patterns/diagnosis.h"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "patterns/detector.h"
#include "patterns/remoteness.h"
#include "runtime/memory.h"

namespace lmvet::patterns {
namespace {

struct Check {
  Pattern pattern;
  Detector find;
  double share;  // of alpha
  int most;      // findings, each on its own axis or in its own rows
};

constexpr std::array<Check, 6> kChecks{{
    {Pattern::kCurvature, find_curvature, 0.335, 4},
    {Pattern::kInteraction, find_interaction, 0.125, 3},
    {Pattern::kFunnel, find_funnel, 0.22, 2},
    {Pattern::kSerial, find_serial, 0.09, 1},
    {Pattern::kOutliers, find_outliers, 0.12, 3},
    {Pattern::kNonnormal, find_nonnormal, 0.11, 1},
}};

// No repair is perfect, so a further finding gets only this part of its share.
constexpr double kFurtherShare = 0.3;

// Each round costs a pass of every detector. What is left after the last is flagged all at once.
constexpr int kMostRounds = 8;
constexpr int kMostAmpleRounds = 4;

// Once curves and products explain all but this much, what is left is their own misfit.
constexpr double kSettled = 1e-4;

constexpr double kNoSign = 0.1;  // a p-value

Index position_of(Pattern pattern) {
  const auto matches = [&](const Check& check) { return check.pattern == pattern; };
  return std::find_if(kChecks.begin(), kChecks.end(), matches) - kChecks.begin();
}

const Check& check_for(Pattern pattern) { return kChecks[position_of(pattern)]; }

class Contest {
 public:
  Contest(const Problem& problem, const Refit& given) : problem_(problem), given_(given) {
    for (const Check& check : kChecks) {
      first_.push_back(look(check, given));
      // The order of the responses must not enlarge the others' shares.
      if (first_.back().checked() || first_.back().status == Status::kSorted) {
        budget_ += share_of(check.pattern);
      }
    }
    for (Finding& finding : first_) judge(finding, 1);
    latest_ = first_;
    run_rounds();
  }

  // The flagged cases of a pattern, or else the last word on it.
  Findings verdict(Pattern pattern) const {
    Findings found;
    std::copy_if(causes_.begin(), causes_.end(), std::back_inserter(found),
                 [&](const Finding& cause) { return cause.pattern == pattern; });
    if (!found.empty()) return found;
    const Index k = position_of(pattern);
    if (!first_[k].checked()) return {first_[k]};
    const bool was_seen = first_[k].status == Status::kFlagged;
    Finding last = latest_[k].checked() || was_seen ? latest_[k] : first_[k];
    if (was_seen) last.status = Status::kExplained;
    return {last};
  }

 private:
  // A few rows cannot show a shape, so there most of that check's share serves the others better.
  double share_of(Pattern pattern) const {
    const double part = pattern == Pattern::kNonnormal ? std::min(1.0, given_.df / 60) : 1;
    return check_for(pattern).share * part * part;
  }

  bool is_settled(const Refit& fit) const {
    const auto adds_columns = [](const Finding* cause) { return !cause->repair.columns.empty(); };
    const double left = fit.solution.residual_norm / given_.solution.residual_norm;
    return fit.is_exact() ||
           (left * left < kSettled &&
            std::all_of(fit.repaired().begin(), fit.repaired().end(), adds_columns));
  }

  Finding look(const Check& check, const Refit& fit) const {
    problem_.executor.poll();
    Finding found = is_settled(fit) ? Finding(Status::kExactFit) : check.find(problem_, fit);
    found.pattern = check.pattern;
    return found;
  }

  void judge(Finding& finding, double part) const {
    if (!finding.checked()) return;
    finding.log_p -= std::log(part * share_of(finding.pattern) / budget_);
    if (finding.log_p <= std::log(problem_.settings.alpha)) {
      finding.status = finding.substantial ? Status::kFlagged : Status::kSlight;
    }
  }

  // With ample rows each refit is dear and the order of discovery clear, so one recheck will do.
  void run_rounds() {
    const bool ample = problem_.is_ample();
    for (int round = 0; round < (ample ? kMostAmpleRounds : kMostRounds); ++round) {
      const Finding* next = winner();
      if (next == nullptr) break;
      causes_.push_back(*next);
      if (!ample) recheck_earlier();
      look_again();
    }
    if (ample) recheck_earlier();
    prefer_outliers([](const Finding& cause) { return cause.form == Form::kHeavyTails; }, 1);
    prefer_outliers([](const Finding& cause) { return cause.pattern == Pattern::kFunnel; }, 2);
    for (const Finding& finding : latest_) {
      if (finding.status == Status::kFlagged && found_of(finding.pattern) == 0)
        causes_.push_back(finding);
    }
  }

  Index found_of(Pattern pattern) const {
    return std::count_if(causes_.begin(), causes_.end(),
                         [&](const Finding& cause) { return cause.pattern == pattern; });
  }

  const Finding* winner() const {
    const Finding* best = nullptr;
    for (const Finding& finding : latest_) {
      if (finding.status != Status::kFlagged) continue;
      if (best == nullptr || finding.evidence > best->evidence) best = &finding;
    }
    return best;
  }

  // Any outliers can pass for heavy tails, and a clump of them for a funnel. They are the cause if
  // no sign of that rival is left without them.
  void prefer_outliers(bool (*is_rival)(const Finding&), Index least_rows) {
    const auto rival = std::find_if(causes_.begin(), causes_.end(), is_rival);
    if (rival == causes_.end() || (problem_.is_ample() && least_rows > 1)) return;
    const Check& rival_check = check_for(rival->pattern);
    const Check& check = check_for(Pattern::kOutliers);
    Findings trial;
    std::remove_copy_if(causes_.begin(), causes_.end(), std::back_inserter(trial), is_rival);
    for (int sets = 0; sets <= (problem_.is_ample() ? 1 : check.most); ++sets) {
      const Refit fit = refit(trial);
      if (sets > 0) {
        Finding rest = look(rival_check, fit);
        if (!rest.substantial || rest.log_p > std::log(kNoSign)) {
          judge(rest, kFurtherShare);
          latest_[position_of(rest.pattern)] = rest;
          causes_ = std::move(trial);
          return;
        }
      }
      Finding found = look(check, fit);
      judge(found, 1);
      if (found.status != Status::kFlagged || count_of(found.rows) < least_rows) return;
      trial.push_back(std::move(found));
    }
  }

  Refit refit(const Findings& causes, const Finding* left_out = nullptr) const {
    FindingList repaired;
    for (const Finding& cause : causes) {
      if (&cause != left_out) repaired.push_back(&cause);
    }
    return {problem_, std::move(repaired)};
  }

  // This also brings each repair up to date with the others.
  void recheck_earlier() {
    const Index before = count_of(causes_);
    for (Index k = 0; k + 1 < count_of(causes_);) {
      Finding again = look(check_for(causes_[k].pattern), refit(causes_, &causes_[k]));
      judge(again, kFurtherShare);
      if (again.status == Status::kFlagged) {
        causes_[k++] = std::move(again);
      } else {
        latest_[position_of(again.pattern)] = again;
        causes_.erase(causes_.begin() + k);
      }
    }
    if (count_of(causes_) < before) refresh();
  }

  // What was measured with a repair that has since been withdrawn is measured again.
  void refresh() {
    for (Finding& cause : causes_) {
      Finding again = look(check_for(cause.pattern), refit(causes_, &cause));
      judge(again, causes_.size() > 1 ? kFurtherShare : 1);
      if (again.status == Status::kFlagged) cause = std::move(again);
    }
  }

  void look_again() {
    const Refit fit = refit(causes_);
    for (Index k = 0; k < count_of(kChecks); ++k) {
      const Check& check = kChecks[k];
      const bool closed = found_of(check.pattern) >= check.most;
      const bool skipped = closed || !first_[k].checked();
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
  Vector fitted = long_array(design.rows);
  problem.stretches(10 * solution.rank()).for_each_block([&](Index first, Index count) {
    Vector column(count);
    fitted.segment(first, count).setZero();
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
  if (!given.is_exact()) {
    // With one slope the fitted values are that predictor over again.
    if (given.rank() > (model.intercept ? 2 : 1) || model.offset != kNoColumn) {
      fitted = fitted_values(problem, given.solution);
      problem.axes.push_back(&fitted_axis.emplace(fitted.data(), fitted.size(), executor));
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
  Recycler::give(fitted);
  Recycler::give(problem.remoteness);
  return findings;
}

}  // namespace lmvet::patterns
