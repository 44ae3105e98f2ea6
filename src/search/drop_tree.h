// The inner subset search, for a branch whose open terms are far from aliased and whose codings
// are settled. Each node is a model; its child j keeps the first j open terms and drops the next.
// The tree is walked on the coefficients'
// covariance, where dropping a column is a rank-one update.
#pragma once

#include <vector>

#include "search/leaders.h"

namespace lmvet {

// Work is counted in nodes of about this cost.
constexpr double kFlopsPerNode = 1000;

// The models that hold all of `in` and any of `open`.
struct Branch {
  TermSet in;
  TermSet open;
};

// One thread's share of a search.
struct Expedition {
  void offer(const Ranked& model) {
    if (leaders.offer(model)) found.push_back(model);
  }

  Leaders leaders;
  double budget;               // nodes to visit before handing the rest back
  double nodes = 0;            // visited
  std::vector<Ranked> found;   // those that joined the leaders
  std::vector<Branch> undone;  // the last is to be taken first
};

// The fit of a branch's largest model, as far as it concerns the open terms' columns.
struct OpenFit {
  Indices terms;
  Indices widths;
  Matrix covariance;  // without the error variance
  Vector coefficients;
  double rss = 0;
  Index fixed_rank = 0;  // of the terms that are in
};

void walk_drop_tree(const Branch& branch, const OpenFit& fit, const Hierarchy& hierarchy,
                    const Problem& problem, Expedition& expedition);

}  // namespace lmvet
