// Threads and interrupts. Threads live for one call only, which keeps a forked process safe.
#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <functional>
#include <thread>

namespace lmvet {

class Executor {
 public:
  using Task = std::function<void(std::ptrdiff_t)>;

  // `check_interrupt` throws to stop the work. Only the constructing thread calls it.
  explicit Executor(int threads = 1, std::function<void()> check_interrupt = {});

  // Runs task(0) to task(count - 1) in any order and rethrows the first exception. It uses one
  // thread when nested, or when `flops`, the rough cost of all tasks, would not repay a thread.
  // Split work by the size of the input alone, so that results do not depend on the threads.
  void for_each(std::ptrdiff_t count, double flops, const Task& task) const;

  // Throws if the work should stop. Cheap, and safe on any thread: call it inside long tasks.
  void poll() const;

 private:
  void run_threaded(std::ptrdiff_t count, const Task& task) const;

  int threads_;
  std::function<void()> check_interrupt_;
  std::thread::id owner_;
  mutable std::chrono::steady_clock::time_point last_check_;
  mutable std::atomic<bool> busy_{false};
  mutable std::atomic<bool> stopping_{false};
};

}  // namespace lmvet
