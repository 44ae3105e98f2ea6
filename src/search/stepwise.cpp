#include "search/stepwise.h"

#include <algorithm>
#include <optional>

namespace lmvet {
namespace {

// Dropping a term that is aliased only to within the rank tolerance moves the loss a little.
constexpr double kRecodingSlack = 1e-9;

Indices without(Indices model, Index term) {
  model.erase(std::find(model.begin(), model.end(), term));
  return model;
}

// One step from one model. As in drop1() and add1(), a move is judged with the other terms coded
// as they stand.
class Step {
 public:
  Step(const SearchSpace& space, const Problem& problem, const Indices& model,
       const Executor& executor)
      : space_(space),
        problem_(problem),
        model_(model),
        executor_(executor),
        present_(space.size(), false),
        columns_(space.columns(model, model)),
        fit_(problem.fit(columns_)),
        best_loss_(problem.loss(fit_)) {
    for (const Index term : model) present_[term] = true;
  }

  // The next model, if any move helps.
  std::optional<Indices> choose(Direction direction) {
    if (direction != Direction::kForward) {
      if (fit_.rank() == count_of(columns_)) {
        try_drops();
      } else if (const auto redundant = try_aliased_drops()) {
        return without(model_, *redundant);
      }
    }
    if (direction != Direction::kBackward) try_additions();
    if (!best_term_) return std::nullopt;
    return present_[*best_term_] ? without(model_, *best_term_) : with({*best_term_});
  }

 private:
  void consider(Index term, double loss) {
    if (loss >= best_loss_ * (1 - kTie)) return;
    best_loss_ = loss;
    best_term_ = term;
  }

  Indices with(const Indices& terms) const {
    Indices larger = model_;
    for (const Index term : terms) {
      const auto degree = space_.terms[term].variables.size();
      const auto is_higher = [&](Index t) { return space_.terms[t].variables.size() > degree; };
      larger.insert(std::find_if(larger.begin(), larger.end(), is_higher), term);
    }
    return larger;
  }

  Indices droppable() const {
    std::vector<bool> needed(space_.size(), false);
    for (const Index term : model_) {
      for (const Index margin : space_.terms[term].margins) needed[margin] = true;
    }
    Indices terms;
    for (const Index term : model_) {
      if (!needed[term] && !space_.terms[term].keep) terms.push_back(term);
    }
    return terms;
  }

  Indices addable() const {
    Indices terms;
    for (Index term = 0; term < space_.size(); ++term) {
      const Indices& margins = space_.terms[term].margins;
      const auto is_present = [&](Index margin) { return present_[margin]; };
      if (!present_[term] && std::all_of(margins.begin(), margins.end(), is_present)) {
        terms.push_back(term);
      }
    }
    return terms;
  }

  void try_drops() {
    Matrix dual = dual_basis(fit_.last_triangle(fit_.rank()));
    const Vector effects = fit_.last_effects(fit_.rank());
    const Indices candidates = droppable();
    auto candidate = candidates.begin();
    Index first = space_.all.intercept ? 1 : 0;
    for (const Index term : model_) {
      const Index width = count_of(space_.columns_of(term, model_));
      if (candidate != candidates.end() && *candidate == term) {
        ++candidate;
        orthonormalize(dual.middleCols(first, width));
        const double rise =
            dual.middleCols(first, width).transpose().lazyProduct(effects).squaredNorm();
        consider(term, problem_.loss(fit_.rss() + rise, fit_.rank() - width));
      }
      first += width;
    }
  }

  // Returns the last term that adds nothing to the rank, which goes before any other.
  std::optional<Index> try_aliased_drops() {
    const Indices candidates = droppable();
    std::vector<double> losses(candidates.size());
    for (Index i = count_of(candidates) - 1; i >= 0; --i) {
      executor_.poll();
      const Elimination fit = problem_.fit(space_.columns(without(model_, candidates[i]), model_));
      if (fit.rank() == fit_.rank()) return candidates[i];
      losses[i] = problem_.loss(fit);
    }
    for (Index i = 0; i < count_of(candidates); ++i) consider(candidates[i], losses[i]);
    return std::nullopt;
  }

  void try_additions() {
    const Indices candidates = addable();
    if (candidates.empty()) return;
    const Indices largest = with(candidates);
    Indices terms = model_;
    terms.insert(terms.end(), candidates.begin(), candidates.end());
    Elimination base = problem_.start(space_.columns(terms, largest));
    Index first = count_of(space_.columns(model_, largest));
    base.take(first);
    for (const Index term : candidates) {
      const Index width = count_of(space_.columns_of(term, largest));
      Elimination added = base.remainder(first, width);
      added.finish();
      if (added.rank() > 0) consider(term, problem_.loss(added.rss(), base.rank() + added.rank()));
      first += width;
    }
  }

  const SearchSpace& space_;
  const Problem& problem_;
  const Indices& model_;
  const Executor& executor_;
  std::vector<bool> present_;
  Indices columns_;
  Elimination fit_;
  double best_loss_;
  std::optional<Index> best_term_;
};

}  // namespace

std::vector<Indices> walk_stepwise(const SearchSpace& space, const Problem& problem,
                                   Direction direction, const Executor& executor) {
  const auto loss_of = [&](const Indices& model) {
    return problem.loss(problem.fit(space.columns(model, model)));
  };
  std::vector<Indices> path(1);
  for (Index term = 0; term < space.size(); ++term) {
    if (direction != Direction::kForward || space.terms[term].keep) path[0].push_back(term);
  }
  double loss = loss_of(path.back());
  while (auto next = Step(space, problem, path.back(), executor).choose(direction)) {
    executor.poll();
    // Recoding the other terms can undo a move's gain, or lead back to an earlier model.
    const double next_loss = loss_of(*next);
    if (next_loss > loss * (1 + kRecodingSlack)) break;
    if (std::find(path.begin(), path.end(), *next) != path.end()) break;
    loss = next_loss;
    path.push_back(std::move(*next));
  }
  return path;
}

}  // namespace lmvet
