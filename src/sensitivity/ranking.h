// Which candidate would have the lowest AIC without each row, or without a group of rows.
#pragma once

#include "least_squares/fit.h"

namespace lmvet {

// What a candidate's AIC holds beyond its least-squares fit, and how its rows line up with the
// other candidates'. It borrows its pointers.
struct Entrant {
  Index own_row(Index row) const { return alignment == nullptr ? row : alignment[row] - 1; }

  double parameters = 0;               // all that AIC counts; the fewer win a tie
  double shift = 0;                    // for further parameters and the response's Jacobian
  const double* log_slopes = nullptr;  // each own row's part of the log Jacobian
  const int* alignment = nullptr;      // the own row of each common row, from 1
};

// The race between the candidate that wins on all rows and the rest, once for each deletion.
// Candidates whose AIC is NaN take no part.
class Standings {
 public:
  static constexpr Index kNobody = -1;

  Standings(const std::vector<Entrant>& entrants, Index winner, Index deletions, bool keep_scores);

  void record(Index deletion, Index candidate, double aic);

  Index best(Index deletion) const;

  // The nearest rival's AIC minus the winner's.
  double lead(Index deletion) const { return rival_aic_[deletion] - winner_aic_[deletion]; }

  // Deletions by candidates; empty unless kept.
  const Matrix& scores() const { return scores_; }

 private:
  bool beats(Index candidate, double aic, Index holder, double holder_aic) const;

  Vector parameters_;
  Index winner_;
  Vector winner_aic_;
  Vector rival_aic_;
  Indices rival_;
  Matrix scores_;
};

// Linear in rows and in candidates. Memory is linear in rows alone, unless scores are kept.
Standings rank_without_each_row(const std::vector<Batch>& batches,
                                const std::vector<Entrant>& entrants, Index winner,
                                bool keep_scores, const Executor& executor);

Standings rank_without_group(const std::vector<Batch>& batches,
                             const std::vector<Entrant>& entrants, Index winner,
                             const Indices& rows, const Executor& executor);

}  // namespace lmvet
