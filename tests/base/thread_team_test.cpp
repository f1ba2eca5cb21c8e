#include "base/thread_team.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <chrono>
#include <stdexcept>
#include <thread>
#include <vector>

namespace hooke {
namespace {

TEST(ThreadTeam, RunsEachTaskOnceAndPublishesItsWrites) {
  for (const int size : {1, 2, 3, 16}) {
    ThreadTeam team(size);
    EXPECT_EQ(team.size(), size);
    std::vector<int> counts(23), expected(23);
    for (std::size_t round = 0; round < 2000; ++round) {
      const std::size_t tasks = round % (counts.size() + 1);
      team.for_each(tasks, [&](std::size_t task) { ++counts[task]; });
      for (std::size_t task = 0; task < tasks; ++task) ++expected[task];
      ASSERT_EQ(counts, expected);
    }
  }
}

TEST(ThreadTeam, TeamOfOneStaysOnTheCallersThread) {
  const auto caller = std::this_thread::get_id();
  ThreadTeam(1).for_each(5, [&](std::size_t) { EXPECT_EQ(std::this_thread::get_id(), caller); });
}

TEST(ThreadTeam, SleepingWorkersWakeAndWorkAtOnce) {
  ThreadTeam team(3);
  for (int round = 0; round < 3; ++round) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    std::atomic<int> arrived = 0;
    team.for_each(3, [&](std::size_t task) {
      ++arrived;
      while (arrived < 3) std::this_thread::yield();
      if (task != 0) std::this_thread::sleep_for(std::chrono::milliseconds(5));  // the caller falls asleep too
    });
    EXPECT_EQ(arrived, 3);
  }
}

TEST(ThreadTeam, PassesOnAnExceptionAndStaysUsable) {
  ThreadTeam team(3);
  const auto fail = [](std::size_t task) {
    if (task == 7) throw std::runtime_error("failed");
  };
  EXPECT_THROW(team.for_each(9, fail), std::runtime_error);
  std::atomic<std::size_t> sum = 0;
  team.for_each(9, [&](std::size_t task) { sum += task; });
  EXPECT_EQ(sum, 36U);
}

}  // namespace
}  // namespace hooke
