// The Eigen types that the core shares.
#pragma once

#include <Eigen/Core>
#include <vector>

namespace lmvet {

using Index = Eigen::Index;
using Indices = std::vector<Index>;
using Matrix = Eigen::MatrixXd;
using Vector = Eigen::VectorXd;

template <typename Container>
Index count_of(const Container& items) {
  return static_cast<Index>(items.size());
}

}  // namespace lmvet
