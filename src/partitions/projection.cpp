#include "partitions/projection.h"

#include <algorithm>

namespace lmvet {
namespace {

// For each column of `batch`, the same column in `joint`, where its models start at `first`.
Indices joint_columns(const Batch& batch, const Batch& joint, Index first) {
  Indices columns(batch.design.columns.size(), kNoColumn);
  for (Index m = 0; m < count_of(batch.models); ++m) {
    const Model& own = batch.models[m];
    const Model& shared = joint.models[first + batch.members[m]];
    for (Index j = 0; j < count_of(own.predictors); ++j) {
      columns[own.predictors[j]] = shared.predictors[j];
    }
    columns[own.response] = shared.response;
    if (own.offset != kNoColumn) columns[own.offset] = shared.offset;
  }
  return columns;
}

}  // namespace

std::optional<Triangle> project(const Triangle& triangle, const Batch& wide, const Batch& joint,
                                const Batch& narrow, const Executor& executor) {
  const Indices available = joint_columns(wide, joint, 0);
  const Indices wanted = joint_columns(narrow, joint, count_of(wide.models));
  Matrix chosen(triangle.r.rows(), count_of(wanted));
  for (Index j = 0; j < chosen.cols(); ++j) {
    const auto found = std::find(available.begin(), available.end(), wanted[j]);
    if (wanted[j] == kNoColumn || found == available.end()) return std::nullopt;
    chosen.col(j) = triangle.r.col(found - available.begin());
  }
  Design design;
  design.rows = chosen.rows();
  design.append(chosen);
  Triangle projected = triangle;
  projected.r = triangularize(design, executor).r;
  return projected;
}

}  // namespace lmvet
