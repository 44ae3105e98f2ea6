#include "least_squares/layout.h"

#include <algorithm>
#include <map>
#include <utility>

namespace lmvet {
namespace {

// Names a column by its variables and their coding. The second of a pair is a position among the
// variable's atoms or, when negative, the level that an indicator picks.
using ColumnKey = std::vector<std::pair<Index, Index>>;

Index width_of(const Variable& variable, const TermPart& part) {
  return part.every_level && variable.levels > 0 ? variable.levels : count_of(variable.atoms);
}

Index coding_of(const Variable& variable, const TermPart& part, Index position) {
  if (part.every_level && variable.levels > 0) return -(position + 1);
  const int level = variable.atoms[position].level;
  return level > 0 ? -level : position;
}

// The first variable of a term varies fastest.
std::vector<ColumnKey> expand(const std::vector<Variable>& variables,
                              const std::vector<TermPart>& term) {
  std::vector<ColumnKey> keys(1);
  for (const TermPart& part : term) {
    const Variable& variable = variables[part.variable];
    std::vector<ColumnKey> longer;
    for (Index position = 0; position < width_of(variable, part); ++position) {
      for (const ColumnKey& key : keys) {
        longer.push_back(key);
        longer.back().emplace_back(part.variable, coding_of(variable, part, position));
      }
    }
    keys = std::move(longer);
  }
  return keys;
}

// A model's columns by key: the predictors, then any offset, then the response.
struct KeyedModel {
  KeyedModel(const std::vector<Variable>& variables, const Formula& formula) {
    model.intercept = formula.intercept;
    model.tolerance = formula.tolerance;
    model.extra_parameters = formula.extra_parameters;
    if (formula.intercept) {
      keys.emplace_back();
      model.terms.push_back(0);
    }
    for (Index term = 0; term < count_of(formula.terms); ++term) {
      for (ColumnKey& key : expand(variables, formula.terms[term])) {
        std::sort(key.begin(), key.end());
        keys.push_back(std::move(key));
        model.terms.push_back(term + 1);
      }
    }
    if (formula.offset != kNoColumn) keys.push_back({{formula.offset, 0}});
    keys.push_back({{formula.response, 0}});
  }

  std::vector<ColumnKey> keys;
  Model model;
};

class BatchBuilder {
 public:
  BatchBuilder(const std::vector<Variable>& variables, Index rows, Index weights)
      : variables_(&variables) {
    batch.design.rows = rows;
    if (weights != kNoColumn) batch.design.weights = variables[weights].atoms[0].values;
  }

  // The cost of a pass grows with the square of the union, so unrelated models stay apart.
  bool has_room_for(const KeyedModel& keyed) const {
    constexpr Index kAlwaysCheap = 48;
    const Index added = std::count_if(keyed.keys.begin(), keyed.keys.end(),
                                      [&](const auto& key) { return positions_.count(key) == 0; });
    const Index widest = std::max(widest_, count_of(keyed.keys));
    return count_of(positions_) + added <= std::max(kAlwaysCheap, widest + widest / 2);
  }

  void add(KeyedModel keyed, Index member) {
    Model& model = keyed.model;
    for (const ColumnKey& key : keyed.keys) model.predictors.push_back(position_of(key));
    model.response = model.predictors.back();
    const Index width = count_of(model.terms);
    if (count_of(keyed.keys) > width + 1) model.offset = model.predictors[width];
    model.predictors.resize(width);
    widest_ = std::max(widest_, count_of(keyed.keys));
    batch.models.push_back(std::move(model));
    batch.members.push_back(member);
  }

  Batch batch;

 private:
  Index position_of(const ColumnKey& key) {
    const auto [entry, is_new] = positions_.try_emplace(key, count_of(positions_));
    if (is_new) {
      Column& column = batch.design.columns.emplace_back();
      for (const auto& [position, coding] : key) {
        const Variable& variable = (*variables_)[position];
        column.push_back(coding >= 0
                             ? variable.atoms[coding]
                             : Atom{nullptr, variable.codes, nullptr, static_cast<int>(-coding)});
      }
    }
    return entry->second;
  }

  const std::vector<Variable>* variables_;
  std::map<ColumnKey, Index> positions_;
  Index widest_ = 0;
};

}  // namespace

double count_columns(const std::vector<Variable>& variables, const Formula& formula) {
  double count = formula.intercept ? 1 : 0;
  for (const auto& term : formula.terms) {
    double width = 1;
    for (const TermPart& part : term) {
      width *= static_cast<double>(width_of(variables[part.variable], part));
    }
    count += width;
  }
  return count;
}

std::vector<Batch> lay_out(const std::vector<Variable>& variables,
                           const std::vector<Formula>& formulas, Index rows, bool single_batch) {
  std::vector<BatchBuilder> builders;
  std::map<Index, Index> open_by_weights;
  for (Index member = 0; member < count_of(formulas); ++member) {
    const Formula& formula = formulas[member];
    KeyedModel keyed(variables, formula);
    const auto [open, is_new] = open_by_weights.try_emplace(formula.weights, 0);
    if (is_new || !(single_batch || builders[open->second].has_room_for(keyed))) {
      open->second = count_of(builders);
      builders.emplace_back(variables, rows, formula.weights);
    }
    builders[open->second].add(std::move(keyed), member);
  }
  std::vector<Batch> batches;
  batches.reserve(builders.size());
  for (BatchBuilder& builder : builders) batches.push_back(std::move(builder.batch));
  return batches;
}

}  // namespace lmvet
