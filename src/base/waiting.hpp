#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace hooke {

/// Waits for a condition on atomics: spins while it is likely to come at once, offers the core to other threads for a
/// little longer, then sleeps.
class Waiting {
 public:
  template <class Condition>
  void wait(const Condition& holds) {
    constexpr int spins = 200;
    constexpr std::chrono::microseconds patience{200};
    for (int spin = 0; spin < spins; ++spin) {
      if (holds()) return;
      relax();
    }
    const auto deadline = std::chrono::steady_clock::now() + patience;
    while (std::chrono::steady_clock::now() < deadline) {
      if (holds()) return;
      std::this_thread::yield();
    }
    std::unique_lock lock(mutex_);
    ++sleepers_;
    changed_.wait(lock, holds);
    --sleepers_;
  }

  /// To be called after making the condition true with a sequentially consistent write.
  void notify() {
    if (sleepers_ == 0) return;
    const std::lock_guard lock(mutex_);
    changed_.notify_all();
  }

 private:
  static void relax() {
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    asm volatile("yield");
#endif
  }

  std::atomic<int> sleepers_ = 0;
  std::mutex mutex_;
  std::condition_variable changed_;
};

}  // namespace hooke
