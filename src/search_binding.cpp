#include "search_binding.h"

#include <map>
#include <string>

namespace lmvet {
namespace {

Indices from_zero(const Rcpp::IntegerVector& positions) {
  Indices result(positions.begin(), positions.end());
  for (Index& position : result) --position;
  return result;
}

SearchSpace read_space(const Rcpp::List& terms, const Model& all) {
  SearchSpace space{{}, all};
  std::size_t column = all.intercept ? 1 : 0;
  Index coding_number = 0;
  for (const Rcpp::List term : terms) {
    std::vector<Coding> codings;
    for (const Rcpp::IntegerVector dummies : Rcpp::as<Rcpp::List>(term["dummies"])) {
      codings.push_back({from_zero(dummies), {}});
      ++coding_number;
      for (; column < all.terms.size() && all.terms[column] == coding_number; ++column) {
        codings.back().columns.push_back(all.predictors[column]);
      }
    }
    space.terms.push_back({from_zero(term["variables"]), from_zero(term["factors"]),
                           from_zero(term["margins"]), codings, Rcpp::as<bool>(term["keep"])});
  }
  return space;
}

}  // namespace

Search::Search(const Rcpp::List& search, const Model& all)
    : space(read_space(search["terms"], all)), criterion(read_criterion(search["criterion"])) {
  if (!search.containsElementNamed("direction")) {
    most_nodes = search["max_nodes"];
    return;
  }
  const std::map<std::string, Direction> directions{{"both", Direction::kBoth},
                                                    {"backward", Direction::kBackward},
                                                    {"forward", Direction::kForward}};
  direction = directions.at(search["direction"]);
}

Criterion read_criterion(const std::string& name) {
  const std::map<std::string, Criterion> criteria{{"AIC", Criterion::kAic},
                                                  {"AICc", Criterion::kAicc},
                                                  {"BIC", Criterion::kBic},
                                                  {"adj_r_squared", Criterion::kAdjustedRSquared}};
  return criteria.at(name);
}

Rcpp::List to_r(const std::vector<Indices>& models) {
  Rcpp::List result(count_of(models));
  for (Index i = 0; i < count_of(models); ++i) result[i] = to_r(models[i]);
  return result;
}

}  // namespace lmvet
