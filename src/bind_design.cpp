// Reads a model set. It uses R's C interface, since Rcpp's proxies cost more than a small fit.
#include <algorithm>
#include <cstring>
#include <string>
#include <vector>

#include "binding.h"
#include "least_squares/layout.h"

namespace lmvet {
namespace {

SEXP field(SEXP list, const char* name) {
  SEXP names = Rf_getAttrib(list, R_NamesSymbol);
  for (R_xlen_t i = 0; i < Rf_xlength(list); ++i) {
    if (std::strcmp(CHAR(STRING_ELT(names, i)), name) == 0) return VECTOR_ELT(list, i);
  }
  return R_NilValue;
}

Index position_in(SEXP model, const char* name) { return Rf_asInteger(field(model, name)) - 1; }

double number_in(SEXP model, const char* name, double otherwise) {
  SEXP value = field(model, name);
  return value == R_NilValue ? otherwise : Rf_asReal(value);
}

std::string text_at(SEXP strings, Index i) { return Rf_translateCharUTF8(STRING_ELT(strings, i)); }

// A treatment contrast becomes an indicator, the same column as under full coding.
Atom contrast_atom(const int* codes, const double* by_level, int levels) {
  const double* one = std::find(by_level, by_level + levels, 1.0);
  if (one != by_level + levels && std::count(by_level, by_level + levels, 0.0) == levels - 1) {
    return {nullptr, codes, nullptr, static_cast<int>(one - by_level) + 1};
  }
  return {nullptr, codes, by_level, 0};
}

bool is_treatment(SEXP coding) { return TYPEOF(coding) == LGLSXP; }

Variable read_variable(SEXP values, SEXP contrasts) {
  Variable variable;
  if (contrasts != R_NilValue) {
    variable.codes = INTEGER_RO(values);
    variable.levels = Rf_nlevels(values);
    if (is_treatment(contrasts)) {
      for (int level = 2; level <= variable.levels; ++level) {
        variable.atoms.push_back({nullptr, variable.codes, nullptr, level});
      }
      return variable;
    }
    for (Index j = 0; j < Rf_ncols(contrasts); ++j) {
      variable.atoms.push_back(
          contrast_atom(variable.codes, REAL_RO(contrasts) + j * variable.levels, variable.levels));
    }
    return variable;
  }
  const Index rows = Rf_nrows(values);
  for (Index j = 0; j < Rf_ncols(values); ++j) {
    variable.atoms.push_back(Rf_isReal(values) ? Atom{REAL_RO(values) + j * rows}
                                               : Atom{nullptr, INTEGER_RO(values) + j * rows});
  }
  return variable;
}

// With no intercept, model.matrix() gives every level to the first factor that it meets.
void stand_in_for_intercept(const std::vector<Variable>& variables, Formula& formula) {
  for (auto& term : formula.terms) {
    for (TermPart& part : term) {
      if (variables[part.variable].levels == 0) continue;
      part.every_level = true;
      return;
    }
  }
}

struct Candidates {
  explicit Candidates(SEXP input)
      : pool(field(input, "pool")),
        contrasts(field(input, "contrasts")),
        variables(Rf_xlength(pool)) {
    SEXP models = field(input, "models");
    for (R_xlen_t i = 0; i < Rf_xlength(models); ++i) {
      formulas.push_back(read_formula(VECTOR_ELT(models, i)));
    }
  }

  Index use(Index position) {
    if (position != kNoColumn && variables[position].atoms.empty()) {
      variables[position] =
          read_variable(VECTOR_ELT(pool, position), VECTOR_ELT(contrasts, position));
    }
    return position;
  }

  Formula read_formula(SEXP model) {
    SEXP terms = field(model, "terms");
    SEXP factors = Rf_getAttrib(terms, Rf_install("factors"));
    const int* positions = INTEGER_RO(field(model, "variables"));
    Formula formula;
    formula.intercept = Rf_asInteger(Rf_getAttrib(terms, Rf_install("intercept"))) == 1;
    formula.response = use(positions[0] - 1);
    formula.offset = use(position_in(model, "offset"));
    formula.weights = use(position_in(model, "weights"));
    formula.extra_parameters = number_in(model, "extra_parameters", 0);
    formula.tolerance = number_in(model, "tol", kRankTolerance);
    const Index height = Rf_nrows(factors);
    for (Index j = 0; height > 0 && j < Rf_ncols(factors); ++j) {
      const int* codes = INTEGER_RO(factors) + j * height;
      std::vector<TermPart>& term = formula.terms.emplace_back();
      for (Index i = 0; i < height; ++i) {
        if (codes[i] > 0) term.push_back({use(positions[i] - 1), codes[i] == 2});
      }
      // lm() drops the response from the right-hand side; a part with no column does the same.
      if (term.size() == 1 && codes[0] > 0) term[0].variable = no_columns();
    }
    if (!formula.intercept) stand_in_for_intercept(variables, formula);
    return formula;
  }

  // What model.matrix() appends to a variable's name for each of its columns.
  std::vector<std::string> suffixes(const TermPart& part) const {
    const Variable& variable = variables[part.variable];
    if (part.variable >= Rf_xlength(pool)) return {};
    SEXP values = VECTOR_ELT(pool, part.variable);
    const bool is_factor = variable.levels > 0;
    const Index count = is_factor && part.every_level ? variable.levels : count_of(variable.atoms);
    if (!is_factor && count == 1) return {""};
    SEXP coding = is_factor ? VECTOR_ELT(contrasts, part.variable) : values;
    const bool by_level = is_factor && (part.every_level || is_treatment(coding));
    const Index skipped = by_level ? variable.levels - count : 0;
    SEXP labels = by_level ? Rf_getAttrib(values, R_LevelsSymbol)
                           : Rf_GetColNames(Rf_getAttrib(coding, R_DimNamesSymbol));
    std::vector<std::string> result(count);
    for (Index j = 0; j < count; ++j) {
      result[j] = Rf_isString(labels) ? text_at(labels, j + skipped) : std::to_string(j + 1);
    }
    return result;
  }

  Index no_columns() {
    variables.emplace_back();
    return count_of(variables) - 1;
  }

  SEXP pool;
  SEXP contrasts;
  std::vector<Variable> variables;
  std::vector<Formula> formulas;
};

}  // namespace

std::vector<Batch> read_batches(const Rcpp::List& input, bool single_batch) {
  const Candidates candidates(input);
  const Index rows = Rf_nrows(VECTOR_ELT(candidates.pool, candidates.formulas.at(0).response));
  return lay_out(candidates.variables, candidates.formulas, rows, single_batch);
}

}  // namespace lmvet

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_count_columns(const Rcpp::List& input) {
  const lmvet::Candidates candidates(input);
  Rcpp::NumericVector counts(candidates.formulas.size());
  std::transform(candidates.formulas.begin(), candidates.formulas.end(), counts.begin(),
                 [&](const auto& formula) { return count_columns(candidates.variables, formula); });
  return counts;
}

// Those of the first model, as model.matrix() gives them.
// [[Rcpp::export(rng = false)]]
Rcpp::CharacterVector cpp_coefficient_names(const Rcpp::List& input) {
  const lmvet::Candidates candidates(input);
  const lmvet::Formula& formula = candidates.formulas.at(0);
  SEXP terms = lmvet::field(VECTOR_ELT(lmvet::field(input, "models"), 0), "terms");
  SEXP factors = Rf_getAttrib(terms, Rf_install("factors"));
  SEXP variables = Rf_GetRowNames(Rf_getAttrib(factors, R_DimNamesSymbol));
  std::vector<std::string> names(formula.intercept ? 1 : 0, "(Intercept)");
  for (lmvet::Index t = 0; t < lmvet::count_of(formula.terms); ++t) {
    const int* codes = INTEGER_RO(factors) + t * Rf_xlength(variables);
    std::vector<std::string> columns{""};
    lmvet::Index row = 0;
    for (const lmvet::TermPart& part : formula.terms[t]) {
      while (codes[row] == 0) ++row;
      const std::string name = lmvet::text_at(variables, row++);
      std::vector<std::string> wider;
      for (const std::string& suffix : candidates.suffixes(part)) {
        for (std::string column : columns) {
          wider.push_back(column.append(column.empty() ? "" : ":").append(name).append(suffix));
        }
      }
      columns = std::move(wider);
    }
    names.insert(names.end(), columns.begin(), columns.end());
  }
  Rcpp::CharacterVector result(names.size());
  for (R_xlen_t j = 0; j < result.size(); ++j) {
    SET_STRING_ELT(result, j, Rf_mkCharCE(names[j].c_str(), CE_UTF8));
  }
  return result;
}
