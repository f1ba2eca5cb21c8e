#include "base/thread_team.hpp"

#include <atomic>
#include <cstdint>
#include <exception>
#include <mutex>
#include <optional>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#include "base/waiting.hpp"

namespace hooke {
namespace {

constexpr std::size_t cache_line = 64;

/// The unclaimed tasks of one member, who takes them from the front while helpers take them from the back.
class alignas(cache_line) Share {
 public:
  void assign(std::uint64_t begin, std::uint64_t end) { range_.store(begin | end << 32U, std::memory_order_release); }

  std::optional<std::size_t> claim(bool from_front) {
    std::uint64_t range = range_.load(std::memory_order_relaxed);
    while (true) {
      const auto begin = static_cast<std::uint32_t>(range);
      const auto end = static_cast<std::uint32_t>(range >> 32U);
      if (begin == end) return std::nullopt;
      const std::uint64_t rest = from_front ? range + 1 : range - (std::uint64_t{1} << 32U);
      if (range_.compare_exchange_weak(range, rest, std::memory_order_acquire)) return from_front ? begin : end - 1;
    }
  }

 private:
  std::atomic<std::uint64_t> range_ = 0;
};

}  // namespace

class ThreadTeam::Crew {
 public:
  explicit Crew(std::size_t size) : shares_(size) {
    workers_.reserve(size - 1);
    try {
      for (std::size_t member = 1; member < size; ++member) workers_.emplace_back([this, member] { serve(member); });
    } catch (const std::system_error&) {
      return;  // those who did start take over the missing members' shares
    }
  }
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;
  ~Crew() {
    dismissed_ = true;
    started_.notify();
    for (std::thread& worker : workers_) worker.join();
  }

  [[nodiscard]] int size() const { return static_cast<int>(workers_.size()) + 1; }

  void run(std::uint64_t tasks, const void* job, Call call) {
    job_ = job;
    call_ = call;
    unfinished_.store(tasks, std::memory_order_relaxed);
    const std::size_t members = shares_.size();
    for (std::size_t member = 0; member < members; ++member) {
      shares_[member].assign(tasks * member / members, tasks * (member + 1) / members);
    }
    ++round_;
    started_.notify();
    work(0);
    finished_.wait([this] { return unfinished_ == 0; });
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  }

 private:
  void serve(std::size_t member) {
    std::uint64_t seen = 0;
    while (true) {
      started_.wait([&] { return round_ != seen || dismissed_; });
      if (dismissed_) return;
      seen = round_;
      work(member);
    }
  }

  // The job is read only after a claim, so a member who arrives a round late does no harm.
  void work(std::size_t member) {
    std::uint64_t done = 0;
    for (std::size_t turn = 0; turn < shares_.size(); ++turn) {
      Share& share = shares_[(member + turn) % shares_.size()];
      while (const auto task = share.claim(turn == 0)) {
        try {
          call_(job_, *task);
        } catch (...) {
          const std::lock_guard lock(failure_mutex_);
          failure_ = std::current_exception();
        }
        ++done;
      }
    }
    if (done > 0 && unfinished_.fetch_sub(done) == done) finished_.notify();
  }

  std::vector<Share> shares_;
  std::vector<std::thread> workers_;
  const void* job_ = nullptr;
  Call call_ = nullptr;
  std::atomic<std::uint64_t> round_ = 0, unfinished_ = 0;
  std::atomic<bool> dismissed_ = false;
  Waiting started_, finished_;
  std::mutex failure_mutex_;
  std::exception_ptr failure_;
};

ThreadTeam::ThreadTeam(int size) : crew_(size > 1 ? std::make_unique<Crew>(size) : nullptr) {}

ThreadTeam::~ThreadTeam() = default;

int ThreadTeam::size() const { return crew_ ? crew_->size() : 1; }

void ThreadTeam::share(std::size_t tasks, const void* job, Call call) { crew_->run(tasks, job, call); }

}  // namespace hooke
