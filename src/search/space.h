// The models that a search may choose from: the sets of terms that hold each term's margins.
#pragma once

#include <bitset>
#include <vector>

#include "least_squares/design.h"

namespace lmvet {

// One way of turning a term into columns.
struct Coding {
  Indices dummies;  // the factors that have a column per level, sorted; the others have contrasts
  Indices columns;  // of the design
};

struct Term {
  Indices variables;  // sorted
  Indices factors;    // those of the variables that are factors
  Indices margins;    // the terms made of only some of its variables
  std::vector<Coding> codings;
  bool keep = false;
};

// A model is a list of terms in order of degree, as terms() leaves a formula.
struct SearchSpace {
  Index size() const { return count_of(terms); }

  // The columns of a term in `model`. As in model.matrix(), they depend on the terms before it.
  const Indices& columns_of(Index term, const Indices& model) const;

  // The intercept and the columns of the `chosen` terms, coded as they are within `model`.
  Indices columns(const Indices& chosen, const Indices& model) const;

  // The same for a whole model, for the engine to solve. Its `terms` are left empty.
  Model model_of(const Indices& model) const;

  std::vector<Term> terms;
  Model all;  // every coding's columns, with the response and offset
};

// The subset search holds models as bits.
constexpr Index kMostTerms = 128;
using TermSet = std::bitset<kMostTerms>;

TermSet set_of(const Indices& terms);
Indices list_of(const TermSet& terms);

// Which terms need which. Each set includes its own term.
struct Hierarchy {
  explicit Hierarchy(const SearchSpace& space);

  std::vector<TermSet> needs;
  std::vector<TermSet> needed_by;
  TermSet kept;
  TermSet optional;
};

}  // namespace lmvet
