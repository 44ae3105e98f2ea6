#include "least_squares/design.h"

#include <algorithm>

#include "runtime/simd.h"

namespace lmvet {
namespace {

// At -O2, GCC vectorizes only loops of a fixed length.
template <typename Combine>
void combine_indicator(const int* codes, int level, Index count, double* out, Combine combine) {
  constexpr Index kRun = 8;
  simd::dispatch([=] {
    const auto take = [=](Index i) { combine(out[i], static_cast<int>(codes[i] == level)); };
    Index first = 0;
    for (; first + kRun <= count; first += kRun) {
      for (Index k = 0; k < kRun; ++k) take(first + k);
    }
    for (; first < count; ++first) take(first);
  });
}

template <typename Combine>
void combine_atom(const Atom& atom, Index first, Index count, double* out, Combine combine) {
  if (atom.values != nullptr) {
    for (Index i = 0; i < count; ++i) combine(out[i], atom.values[first + i]);
    return;
  }
  const int* codes = atom.codes + first;
  if (atom.by_level != nullptr) {
    for (Index i = 0; i < count; ++i) combine(out[i], atom.by_level[codes[i] - 1]);
  } else if (atom.level > 0) {
    combine_indicator(codes, atom.level, count, out, combine);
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
