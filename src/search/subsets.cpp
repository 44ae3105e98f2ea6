// Branches that the drop tree cannot take (aliased or nearly aliased columns, codings that depend
// on open terms) are split here, on QR factors, until it can.
#include "search/subsets.h"

#include <algorithm>
#include <optional>

#include "least_squares/solution.h"
#include "search/drop_tree.h"

namespace lmvet {
namespace {

// The drop tree's rounding error grows with the variance inflation of its columns.
constexpr double kMostInflation = 1e6;

// Threads meet after each round to share their leaders. These sizes, and not the thread count or
// the clock, decide who knows what, which makes the search repeatable.
constexpr double kNodesPerTask = 2e4;
constexpr Index kTasksPerRound = 64;

class Explorer {
 public:
  Explorer(const SearchSpace& space, const Problem& problem)
      : space_(space), problem_(problem), hierarchy_(space) {}

  Branch root() const { return {hierarchy_.kept, hierarchy_.optional}; }

  void explore(const Branch& branch, Expedition& expedition) const {
    const Indices largest = list_of(branch.in | branch.open);
    const Indices in = list_of(branch.in);
    OpenFit open;
    open.terms = list_of(branch.open);

    // A term has its most columns in the smallest model that holds it, and its fewest in the
    // largest. The former bound the rss and the latter the rank.
    Indices columns = space_.columns(in, in);
    const Index fixed = count_of(columns);
    for (const Index term : open.terms) {
      const Indices& own = columns_within(term, branch.in);
      columns.insert(columns.end(), own.begin(), own.end());
      open.widths.push_back(count_of(own));
    }
    Elimination fit = problem_.start(columns);
    fit.take(fixed);
    open.fixed_rank = fit.rank();
    fit.finish();
    expedition.nodes += cost_in_nodes(count_of(columns));

    std::optional<Index> awkward = recoding_term(branch, largest);
    if (awkward) open.fixed_rank = problem_.fit(space_.columns(in, largest)).rank();
    if (problem_.loss(fit.rss(), open.fixed_rank) > expedition.leaders.cutoff()) return;
    if (!awkward) awkward = complete(open, fit, fixed);
    if (awkward) {
      const TermSet& needs = hierarchy_.needs[*awkward];
      expedition.undone.push_back({branch.in | needs, branch.open & ~needs});
      expedition.undone.push_back({branch.in, branch.open & ~hierarchy_.needed_by[*awkward]});
    } else {
      walk_drop_tree(branch, open, hierarchy_, problem_, expedition);
    }
  }

 private:
  static double cost_in_nodes(Index columns) {
    const auto size = static_cast<double>(columns);
    return 10 + 2 * size * size * size / kFlopsPerNode;
  }

  const Indices& columns_within(Index term, const TermSet& others) const {
    const auto& codings = space_.terms[term].codings;
    if (codings.size() == 1) return codings.front().columns;
    return space_.columns_of(term, list_of(others | hierarchy_.needs[term]));
  }

  // An open term that decides how some other term is coded.
  std::optional<Index> recoding_term(const Branch& branch, const Indices& largest) const {
    for (const Index term : largest) {
      const Indices& widest = columns_within(term, branch.in);
      if (&widest == &space_.columns_of(term, largest)) continue;
      for (const Index other : list_of(branch.open)) {
        if (&widest != &columns_within(term, branch.in | hierarchy_.needs[other])) return other;
      }
    }
    return std::nullopt;
  }

  static Index owner(const OpenFit& open, Index column) {
    Index i = 0;
    while (column >= open.widths[i]) column -= open.widths[i++];
    return open.terms[i];
  }

  // Fills in the rest of `open`, or returns a term too collinear for the drop tree.
  static std::optional<Index> complete(OpenFit& open, const Elimination& fit, Index fixed) {
    if (const Index aliased = fit.first_aliased(fixed); aliased >= 0) {
      return owner(open, aliased - fixed);
    }
    const auto empty = std::find(open.widths.begin(), open.widths.end(), 0);
    if (empty != open.widths.end()) return open.terms[empty - open.widths.begin()];
    const Index size = fit.rank() - open.fixed_rank;
    const Matrix triangle = fit.last_triangle(size);
    Matrix dual = dual_basis(triangle);
    double worst = 1;
    std::optional<Index> collinear;
    for (Index j = 0; j < size; ++j) {
      const double variance = dual.col(j).squaredNorm();
      const double excess = variance * std::max(triangle.col(j).squaredNorm() / kMostInflation,
                                                kRankTolerance * kRankTolerance);
      if (excess <= worst) continue;
      worst = excess;
      collinear = owner(open, j);
    }
    if (collinear) return collinear;

    // Any basis serves for a term, and uncorrelated coefficients give the tightest bounds.
    Index first = 0;
    for (const Index width : open.widths) {
      orthonormalize(dual.middleCols(first, width));
      first += width;
    }
    open.covariance = dual.transpose().lazyProduct(dual);
    open.coefficients = dual.transpose().lazyProduct(fit.last_effects(size));
    open.rss = fit.rss();
    return std::nullopt;
  }

  const SearchSpace& space_;
  const Problem& problem_;
  Hierarchy hierarchy_;
};

}  // namespace

BestSubsets find_best_subsets(const SearchSpace& space, const Problem& problem, Index top,
                              double most_nodes, const Executor& executor) {
  const Explorer explorer(space, problem);
  Leaders leaders(top);
  BestSubsets result;
  std::vector<Branch> waiting{explorer.root()};
  while (!waiting.empty()) {
    if (result.nodes > most_nodes) return result;
    const Index tasks = std::min(kTasksPerRound, count_of(waiting));
    std::vector<Expedition> round;
    for (auto branch = waiting.end() - tasks; branch != waiting.end(); ++branch) {
      round.push_back({leaders, std::min(kNodesPerTask, most_nodes), 0, {}, {*branch}});
    }
    waiting.resize(waiting.size() - tasks);
    const double flops = static_cast<double>(tasks) * kNodesPerTask * kFlopsPerNode;
    executor.for_each(tasks, flops, [&](Index task) {
      Expedition expedition = std::move(round[task]);  // off its neighbours' cache lines
      while (!expedition.undone.empty() && expedition.nodes < expedition.budget) {
        executor.poll();
        const Branch branch = expedition.undone.back();
        expedition.undone.pop_back();
        explorer.explore(branch, expedition);
      }
      round[task] = std::move(expedition);
    });
    for (const Expedition& expedition : round) {
      for (const Ranked& model : expedition.found) leaders.offer(model);
      waiting.insert(waiting.end(), expedition.undone.begin(), expedition.undone.end());
      result.nodes += expedition.nodes;
    }
  }
  for (const Ranked& model : leaders.models()) result.models.push_back(list_of(model.terms));
  result.finished = true;
  return result;
}

}  // namespace lmvet
