#include "least_squares/nesting.h"

#include <utility>

namespace lmvet {
namespace {

// A change of offset is within the model when its predictors fit the difference exactly.
bool absorbs_offset(const Triangle& triangle, Model model, Index other_offset,
                    const Executor& executor) {
  if (model.offset == other_offset) return true;
  if (other_offset == kNoColumn) std::swap(model.offset, other_offset);
  model.response = other_offset;
  return solve(triangle, model, kRankTolerance, executor).is_exact();
}

}  // namespace

bool is_nested(const Triangle& triangle, const Model& inner, const Model& outer, Index outer_rank,
               const Executor& executor) {
  Model both = outer;
  both.predictors.insert(both.predictors.end(), inner.predictors.begin(), inner.predictors.end());
  both.terms.insert(both.terms.end(), inner.terms.begin(), inner.terms.end());
  return solve(triangle, both, kRankTolerance, executor).rank() == outer_rank &&
         absorbs_offset(triangle, outer, inner.offset, executor);
}

}  // namespace lmvet
