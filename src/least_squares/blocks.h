// How a pass walks the rows: a thread takes a chunk, and a chunk is read in cache-sized blocks.
// Both depend on the size of the design alone, so results do not depend on the threads.
#pragma once

#include <algorithm>

#include "least_squares/design.h"
#include "least_squares/kernels.h"
#include "runtime/executor.h"

namespace lmvet {

inline Index padded(Index rows) {
  return (rows + kernels::kRowStep - 1) / kernels::kRowStep * kernels::kRowStep;
}

// The rows of a block of this many columns.
Index block_rows(Index columns);

// Some rows of every column, padded with zeros.
struct Block {
  Index first = 0;
  Index rows = 0;  // without the padding
  Matrix values;   // unweighted until weigh() is called

  void weigh(const Design& design);
};

class Chunks {
 public:
  Chunks(const Design& design, const Executor& executor);

  Index count() const { return count_; }

  // Calls task(chunk) for each chunk, on the executor's threads.
  void for_each(double flops_per_row, const Executor::Task& task) const;

  // Calls visit(block) for each block of a chunk, in order.
  void read(Index chunk, const std::function<void(Block&)>& visit) const;

 private:
  const Design& design_;
  const Executor& executor_;
  Index count_;
};

}  // namespace lmvet
