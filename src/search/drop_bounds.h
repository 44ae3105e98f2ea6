// Lower bounds on the loss of the models below a node of the drop tree.
#pragma once

#include <vector>

#include "runtime/matrix.h"
#include "runtime/simd.h"

namespace lmvet {

struct OpenTerm {
  Index id;
  Index first;  // column
  Index width;
  double importance = 0;
  double least_loss = 0;  // of any model that drops this term and keeps those before it
};

// A model, by the coefficients of its open terms and their covariance.
struct OpenColumns {
  // Rows are padded to whole packs, whose spare lanes are never read back.
  void resize(Index columns) {
    size = columns;
    stride = (columns + simd::kLanes - 1) / simd::kLanes * simd::kLanes;
    if (count_of(coefficients) > stride) return;
    covariance.resize((stride + 1) * (stride + 1) + simd::kLanes);
    coefficients.resize(stride + simd::kLanes);
  }
  double* row(Index i) { return covariance.data() + i * stride; }

  // The rise in the rss from dropping one column.
  double rise_without(Index i) { return coefficients[i] * coefficients[i] / row(i)[i]; }

  std::vector<OpenTerm> terms;
  Index size = 0;
  Index stride = 0;
  Index fixed_rank = 0;  // of the terms that are not open
  double rss = 0;
  std::vector<double> covariance;
  std::vector<double> coefficients;
};

class DropBounds {
 public:
  // `discounts` are those of Problem.
  explicit DropBounds(const std::vector<double>& discounts);

  // Sets each term's `least_loss`. Bounds are valid for any `cutoff`, and tightest near it.
  void bound(OpenColumns& node, double cutoff);

 private:
  double cost_of(OpenColumns& node, Index column, double price, double& cost_if_first);
  void add_cost(double cost, Index stride);
  double least_loss(double rss, Index largest_rank, Index stride) const;

  const std::vector<double>& discounts_;
  std::vector<double> surcharges_;  // 1 / discount, from the highest rank down
  std::vector<double> signs_;
  std::vector<double> burdens_;
  std::vector<double> costs_;
  std::vector<double> least_rises_;  // by the number of columns dropped, after one pack of padding
};

}  // namespace lmvet
