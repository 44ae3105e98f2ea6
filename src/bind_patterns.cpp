#include <algorithm>
#include <cmath>
#include <map>
#include <optional>

#include "binding.h"
#include "patterns/diagnosis.h"
#include "runtime/memory.h"

namespace {

using lmvet::Index;
using lmvet::patterns::Axis;
using lmvet::patterns::Finding;
using lmvet::patterns::Findings;

// Each distinct predictor is ranked once, however many models have it.
class Axes {
 public:
  Axes(const Rcpp::List& predictors, Index rows, const lmvet::Executor& executor) {
    struct Source {
      const double* values;
      const int* codes;
      int levels;
    };
    std::vector<Source> sources;
    for (SEXP of_model : predictors) {
      for (R_xlen_t j = 0; j < Rf_xlength(of_model); ++j) {
        SEXP values = VECTOR_ELT(of_model, j);
        if (!positions_.try_emplace(values, sources.size()).second) continue;
        sources.push_back(Rf_isReal(values)
                              ? Source{REAL_RO(values), nullptr, 0}
                              : Source{nullptr, INTEGER_RO(values), Rf_nlevels(values)});
      }
    }
    axes_.resize(sources.size());
    const double flops = 200 * static_cast<double>(rows * lmvet::count_of(sources));
    executor.for_each(lmvet::count_of(sources), flops, [&](Index k) {
      if (sources[k].values != nullptr) {
        axes_[k].emplace(sources[k].values, rows, executor);
      } else {
        axes_[k].emplace(sources[k].codes, sources[k].levels, rows, executor);
      }
    });
  }

  std::vector<const Axis*> of(SEXP of_model) const {
    std::vector<const Axis*> axes;
    for (R_xlen_t j = 0; j < Rf_xlength(of_model); ++j) {
      axes.push_back(&*axes_[positions_.at(VECTOR_ELT(of_model, j))]);
    }
    return axes;
  }

 private:
  std::map<SEXP, std::size_t> positions_;
  std::vector<std::optional<Axis>> axes_;
};

// Positions and enums count from 1, with NA for none.
Rcpp::List to_columns(const std::vector<Findings>& by_model) {
  std::vector<const Finding*> all;
  std::vector<int> models;
  for (const Findings& findings : by_model) {
    for (const Finding& finding : findings) all.push_back(&finding);
    models.resize(all.size(), static_cast<int>(&findings - by_model.data()) + 1);
  }
  const auto positions = [&](const auto& get) {
    Rcpp::IntegerVector column(all.size());
    std::transform(all.begin(), all.end(), column.begin(), [&](const Finding* finding) {
      const auto position = static_cast<int>(get(*finding));
      return position < 0 ? NA_INTEGER : position + 1;
    });
    return column;
  };
  const auto numbers = [&](const auto& get) {
    Rcpp::NumericVector column(all.size());
    std::transform(all.begin(), all.end(), column.begin(), [&](const Finding* finding) {
      return std::isnan(get(*finding)) ? NA_REAL : get(*finding);
    });
    return column;
  };
  Rcpp::List rows(all.size());
  for (R_xlen_t k = 0; k < rows.size(); ++k) rows[k] = lmvet::to_r(all[k]->rows);
  using F = const Finding&;
  using Rcpp::Named;
  return Rcpp::List::create(
      Named("model") = models, Named("pattern") = positions([](F f) { return f.pattern; }),
      Named("status") = positions([](F f) { return f.status; }),
      Named("form") = positions([](F f) { return f.form; }),
      Named("axis") = positions([](F f) { return f.axis; }),
      Named("partner") = positions([](F f) { return f.partner; }),
      Named("statistic") = numbers([](F f) { return f.statistic; }),
      Named("p_value") = numbers([](F f) { return std::exp(std::min(f.log_p, 0.0)); }),
      Named("effect") = numbers([](F f) { return f.effect; }), Named("positions") = rows,
      Named("widest") = positions([](F f) { return f.groups.empty() ? -1 : f.groups[0]; }),
      Named("narrowest") = positions([](F f) { return f.groups.empty() ? -1 : f.groups[1]; }),
      Named("coefficient") = positions([](F f) { return f.consequence.predictor; }),
      Named("with_rows") = numbers([](F f) { return f.consequence.with_rows; }),
      Named("without_rows") = numbers([](F f) { return f.consequence.without_rows; }));
}

}  // namespace

// `predictors` has the `model_predictors()` of each model; `floors` is a `pattern_floors()`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_diagnose_models(const Rcpp::List& input, const Rcpp::List& predictors, double alpha,
                               const Rcpp::NumericVector& floors, bool ordered, int threads) {
  const lmvet::Executor executor = lmvet::r_executor(threads);
  const lmvet::patterns::Settings settings{
      alpha, {floors[0], floors[1], floors[2], floors[3], floors[4], floors[5]}, ordered};
  const std::vector<lmvet::Batch> batches = lmvet::read_batches(input);
  lmvet::Recycler recycler;
  const Axes axes(predictors, batches.at(0).design.rows, executor);
  std::vector<Findings> by_model(predictors.size());
  for (const lmvet::Batch& batch : batches) {
    for (Index m = 0; m < lmvet::count_of(batch.models); ++m) {
      const Index i = batch.members[m];
      by_model[i] =
          diagnose(batch.design, batch.models[m], axes.of(predictors[i]), settings, executor);
    }
  }
  return to_columns(by_model);
}
