#include "search/space.h"

#include <algorithm>
#include <stdexcept>

namespace lmvet {
namespace {

bool holds_all_but(const Term& holder, const Term& term, Index variable) {
  return std::all_of(term.variables.begin(), term.variables.end(), [&](Index other) {
    return other == variable ||
           std::binary_search(holder.variables.begin(), holder.variables.end(), other);
  });
}

}  // namespace

// A factor has contrasts when an earlier term holds the rest of its term. Without an intercept,
// the first factor of the model never has.
const Indices& SearchSpace::columns_of(Index term, const Indices& model) const {
  const Term& own = terms[term];
  if (own.codings.size() == 1) return own.codings.front().columns;
  const auto place = std::find(model.begin(), model.end(), term);
  const bool has_constant = all.intercept || std::any_of(model.begin(), place, [&](Index earlier) {
                              return !terms[earlier].factors.empty();
                            });
  Indices dummies;
  for (const Index factor : own.factors) {
    const bool has_rest =
        own.variables.size() == 1 || std::any_of(model.begin(), place, [&](Index earlier) {
          return holds_all_but(terms[earlier], own, factor);
        });
    if (!has_rest || !has_constant) dummies.push_back(factor);
  }
  for (const Coding& coding : own.codings) {
    if (coding.dummies == dummies) return coding.columns;
  }
  throw std::logic_error("a term lacks the coding that a model needs");
}

Indices SearchSpace::columns(const Indices& chosen, const Indices& model) const {
  Indices result;
  if (all.intercept) result.push_back(all.predictors.front());
  for (const Index term : chosen) {
    const Indices& own = columns_of(term, model);
    result.insert(result.end(), own.begin(), own.end());
  }
  return result;
}

Model SearchSpace::model_of(const Indices& model) const {
  Model result = all;
  result.predictors = columns(model, model);
  result.terms.clear();
  return result;
}

TermSet set_of(const Indices& terms) {
  TermSet result;
  for (const Index term : terms) result.set(term);
  return result;
}

Indices list_of(const TermSet& terms) {
  Indices result;
  for (Index term = 0; term < kMostTerms; ++term) {
    if (terms[term]) result.push_back(term);
  }
  return result;
}

Hierarchy::Hierarchy(const SearchSpace& space) : needs(space.size()), needed_by(space.size()) {
  for (Index term = 0; term < space.size(); ++term) {
    needs[term] = set_of(space.terms[term].margins).set(term);
    for (const Index needed : list_of(needs[term])) needed_by[needed].set(term);
    (space.terms[term].keep ? kept : optional).set(term);
  }
}

}  // namespace lmvet
