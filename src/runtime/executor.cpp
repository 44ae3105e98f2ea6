#include "runtime/executor.h"

#include <algorithm>
#include <exception>
#include <future>
#include <utility>
#include <vector>

namespace lmvet {
namespace {

constexpr double kFlopsWorthThreads = 4e6;
constexpr std::chrono::milliseconds kCheckInterval{50};

// Unwinds a task once another has failed. It never leaves for_each().
struct Cancelled {};

}  // namespace

Executor::Executor(int threads, std::function<void()> check_interrupt)
    : threads_(threads),
      check_interrupt_(std::move(check_interrupt)),
      owner_(std::this_thread::get_id()),
      last_check_(std::chrono::steady_clock::now()) {}

void Executor::poll() const {
  if (stopping_) throw Cancelled{};
  if (!check_interrupt_ || std::this_thread::get_id() != owner_) return;
  const auto now = std::chrono::steady_clock::now();
  if (now - last_check_ < kCheckInterval) return;
  last_check_ = now;
  check_interrupt_();
}

void Executor::for_each(std::ptrdiff_t count, double flops, const Task& task) const {
  if (threads_ > 1 && count > 1 && flops >= kFlopsWorthThreads && !busy_) {
    run_threaded(count, task);
    return;
  }
  for (std::ptrdiff_t i = 0; i < count; ++i) {
    poll();
    task(i);
  }
}

void Executor::run_threaded(std::ptrdiff_t count, const Task& task) const {
  std::atomic<std::ptrdiff_t> next{0};
  std::exception_ptr failure;
  const auto guarded = [&](const auto& action) {
    try {
      action();
    } catch (...) {
      if (!stopping_.exchange(true)) failure = std::current_exception();
    }
  };
  const auto work = [&] {
    for (auto i = next++; i < count; i = next++) {
      poll();
      task(i);
    }
  };

  busy_ = true;
  std::vector<std::future<void>> workers;
  guarded([&] {
    while (std::ptrdiff_t(workers.size()) + 1 < std::min<std::ptrdiff_t>(threads_, count)) {
      workers.push_back(std::async(std::launch::async, [&] { guarded(work); }));
    }
    work();
  });
  for (auto& worker : workers) {
    while (worker.wait_for(kCheckInterval) != std::future_status::ready) guarded([&] { poll(); });
  }
  busy_ = false;
  stopping_ = false;
  if (failure) std::rethrow_exception(failure);
}

}  // namespace lmvet
