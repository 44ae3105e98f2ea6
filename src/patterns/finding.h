// What a detector reports. R/pattern-notes.R lists the values of each enum in the same order.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <vector>

#include "patterns/axis.h"

namespace lmvet::patterns {

constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();
constexpr double kInfinity = std::numeric_limits<double>::infinity();

// Candidates whose evidence is this close are the same test, and the first of them is kept.
constexpr double kTie = 1e-7;

enum class Pattern : std::uint8_t {
  kCurvature,
  kInteraction,
  kFunnel,
  kSerial,
  kOutliers,
  kInfluence,
  kNonnormal
};

enum class Status : std::uint8_t {
  kFlagged,
  kClear,      // no evidence
  kSlight,     // evidence, but an effect below its floor
  kExplained,  // gone once the flagged patterns are repaired
  kFewRows,    // this and the rest: not checked
  kNoCandidate,
  kSorted,
  kExactFit
};

enum class Form : std::uint8_t {
  kPlain,
  kUpward,    // a U, a widening spread, runs, a right skew
  kDownward,  // an arch, a narrowing spread, alternation, a left skew
  kWavy,
  kGroups,
  kHeavyTails,
  kFlat,
  kLeverageOne
};

// Columns that are made a block of rows at a time, and never stored.
struct Columns {
  Index width = 0;
  std::function<void(Index first, Eigen::Ref<Matrix> block)> fill;
};

// The change to the fit that takes a pattern away. Each detector sets its own part.
struct Repair {
  std::vector<Columns> columns;  // to add
  Vector spreads;                // relative standard deviation in each group of the finding's axis
  double lag_correlation = 0;    // to whiten by
  bool drops_rows = false;       // those of the finding
  bool reshapes = false;         // residuals become their normal scores
};

// One coefficient with and without the finding's rows.
struct Consequence {
  Index predictor = -1;  // position in Model::predictors
  double with_rows = kMissing;
  double without_rows = kMissing;
};

struct Finding {
  explicit Finding(Status why = Status::kClear) : status(why) {}

  bool checked() const { return status < Status::kFewRows; }

  Pattern pattern = Pattern::kCurvature;
  Status status;
  Form form = Form::kPlain;
  Index axis = kNoAxis;
  Index partner = kNoAxis;  // the other axis of an interaction
  double statistic = kMissing;
  double log_p = kMissing;       // adjusted for all that the detector could have chosen
  double evidence = -kInfinity;  // on the scale of a log-likelihood, so that patterns can compete
  double effect = kMissing;
  bool substantial = false;  // the effect reaches its floor
  Indices rows;
  Indices groups;  // those with the widest and the narrowest spread
  Consequence consequence;
  Repair repair;
};

using Findings = std::vector<Finding>;

}  // namespace lmvet::patterns
