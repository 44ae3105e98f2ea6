#include "least_squares/design.h"

#include <algorithm>

namespace lmvet {
namespace {

template <typename Combine>
void combine_atom(const Atom& atom, Index first, Index count, double* out, Combine combine) {
  if (atom.values != nullptr) {
    for (Index i = 0; i < count; ++i) combine(out[i], atom.values[first + i]);
    return;
  }
  const int* codes = atom.codes + first;
  const int level = atom.level;
  if (atom.by_level != nullptr) {
    for (Index i = 0; i < count; ++i) combine(out[i], atom.by_level[codes[i] - 1]);
  } else if (level > 0) {
    for (Index i = 0; i < count; ++i) combine(out[i], static_cast<int>(codes[i] == level));
  } else {
    for (Index i = 0; i < count; ++i) combine(out[i], codes[i]);
  }
}

}  // namespace

void Design::append(const Eigen::Ref<const Matrix>& matrix) {
  rows = matrix.rows();
  for (Index j = 0; j < matrix.cols(); ++j) columns.push_back({Atom{matrix.col(j).data()}});
}

void Design::fill(Index column, Index first, Index count, double* out) const {
  const Column& atoms = columns[column];
  if (atoms.empty()) {
    std::fill_n(out, count, 1.0);
  } else if (atoms[0].values != nullptr) {
    std::copy_n(atoms[0].values + first, count, out);
  } else {
    combine_atom(atoms[0], first, count, out, [](double& to, double value) { to = value; });
  }
  for (Index k = 1; k < count_of(atoms); ++k) {
    combine_atom(atoms[k], first, count, out, [](double& to, double value) { to *= value; });
  }
}

Matrix Design::dense(const Indices& which) const {
  Matrix values(rows, count_of(which));
  for (Index j = 0; j < values.cols(); ++j) fill(which[j], 0, rows, values.col(j).data());
  return values;
}

}  // namespace lmvet
