// Run-time AVX2 dispatch. A kernel is written once, on `Pack`s and raw pointers, and `dispatch`
// inlines it into a plain and an AVX2 body. Eigen must stay out of kernels: its packet width is
// fixed at compile time. Packs pass by reference only, since their calling convention differs.
#pragma once

#include <cstddef>
#include <type_traits>

namespace lmvet::simd {

constexpr std::ptrdiff_t kLanes = 4;
using Pack [[gnu::vector_size(32), gnu::aligned(8), gnu::may_alias]] = double;

inline Pack& pack(double* values) { return *reinterpret_cast<Pack*>(values); }
inline const Pack& pack(const double* values) { return *reinterpret_cast<const Pack*>(values); }

// A kernel that takes one of these gets packs as wide as the registers. Without AVX2, GCC moves
// packs of four through memory, which made the engine's row pass several times slower.
struct Wide {
  static constexpr std::ptrdiff_t kLanes = simd::kLanes;
  using Pack = simd::Pack;
  static Pack& pack(double* values) { return simd::pack(values); }
  static const Pack& pack(const double* values) { return simd::pack(values); }
  static double sum(const Pack& lanes) { return (lanes[0] + lanes[2]) + (lanes[1] + lanes[3]); }
};

struct Narrow {
  static constexpr std::ptrdiff_t kLanes = 2;
  using Pack [[gnu::vector_size(16), gnu::aligned(8), gnu::may_alias]] = double;
  static Pack& pack(double* values) { return *reinterpret_cast<Pack*>(values); }
  static const Pack& pack(const double* values) { return *reinterpret_cast<const Pack*>(values); }
  static double sum(const Pack& lanes) { return lanes[0] + lanes[1]; }
};

template <typename Width, typename Kernel>
void run(const Kernel& kernel) {
  if constexpr (std::is_invocable_v<Kernel, Width>) {
    kernel(Width{});
  } else {
    kernel();
  }
}

template <typename Kernel>
[[gnu::flatten]] void run_plain(const Kernel& kernel) {
  run<Narrow>(kernel);
}

// MinGW's GCC can spill AVX registers to a misaligned stack, so Windows gets the plain body.
#if defined(__x86_64__) && !defined(_WIN32) && !defined(LMVET_NO_AVX2)
template <typename Kernel>
[[gnu::flatten, gnu::target("avx2,fma")]] void run_avx2(const Kernel& kernel) {
  run<Wide>(kernel);
}

template <typename Kernel>
void dispatch(const Kernel& kernel) {
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    run_avx2(kernel);
  } else {
    run_plain(kernel);
  }
}
#else
template <typename Kernel>
void dispatch(const Kernel& kernel) {
  run_plain(kernel);
}
#endif

}  // namespace lmvet::simd
