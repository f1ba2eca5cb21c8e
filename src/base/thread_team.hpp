#pragma once

#include <cstddef>
#include <memory>

namespace hooke {

/// Persistent workers for loops that last microseconds. The caller is a member, so a team of one starts no thread.
class ThreadTeam {
 public:
  /// The team is smaller than asked for if the system refuses to start a thread.
  explicit ThreadTeam(int size);
  ThreadTeam(const ThreadTeam&) = delete;
  ThreadTeam& operator=(const ThreadTeam&) = delete;
  ~ThreadTeam();

  [[nodiscard]] int size() const;

  /// Calls `job(task)` once for each task below `tasks` (at most 2³² − 1), and returns when all have ended. If any
  /// throws, one of the exceptions is rethrown here and other tasks may be left out. Not to be called from a job.
  ///
  /// Each member starts on the same share of the tasks every time, which keeps its cache warm, and then helps the
  /// others. So nobody waits for a member that has no core, unless it is in the middle of a task.
  template <class Job>
  void for_each(std::size_t tasks, const Job& job) {
    if (crew_ && tasks > 1) {
      share(tasks, &job, [](const void* erased, std::size_t task) { (*static_cast<const Job*>(erased))(task); });
    } else {
      for (std::size_t task = 0; task < tasks; ++task) job(task);
    }
  }

 private:
  using Call = void (*)(const void* job, std::size_t task);
  void share(std::size_t tasks, const void* job, Call call);

  class Crew;
  std::unique_ptr<Crew> crew_;
};

}  // namespace hooke
