#include "runtime/memory.h"

#include <memory>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace lmvet {
namespace {

constexpr Index kLeastRecycled = 100000;  // malloc() itself reuses short vectors

thread_local Recycler* current_recycler = nullptr;

}  // namespace

Recycler::Recycler() : outer_(current_recycler) { current_recycler = this; }

Recycler::~Recycler() { current_recycler = outer_; }

void Recycler::give(Vector& values) noexcept {
  if (values.size() < kLeastRecycled || current_recycler == nullptr) return;
  for (Vector& spare : current_recycler->spares_) {
    if (spare.size() == 0) return spare.swap(values);
  }
}

Vector Recycler::take(Index size) {
  Vector taken;
  if (size < kLeastRecycled || current_recycler == nullptr) return taken;
  for (Vector& spare : current_recycler->spares_) {
    if (spare.size() != size) continue;
    taken.swap(spare);
    break;
  }
  return taken;
}

void prefer_large_pages([[maybe_unused]] void* untouched, [[maybe_unused]] std::size_t bytes) {
#ifdef __linux__
  constexpr std::size_t kLargePage = std::size_t{1} << 21;
  if (std::align(kLargePage, kLargePage, untouched, bytes) == nullptr) return;
  madvise(untouched, bytes - bytes % kLargePage, MADV_HUGEPAGE);
#endif
}

}  // namespace lmvet
