#include "runtime/memory.h"

#include <memory>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace lmvet {

void prefer_large_pages([[maybe_unused]] void* untouched, [[maybe_unused]] std::size_t bytes) {
#ifdef __linux__
  constexpr std::size_t kLargePage = std::size_t{1} << 21;
  if (std::align(kLargePage, kLargePage, untouched, bytes) == nullptr) return;
  madvise(untouched, bytes - bytes % kLargePage, MADV_HUGEPAGE);
#endif
}

}  // namespace lmvet
