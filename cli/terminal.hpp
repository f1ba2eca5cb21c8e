#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "hooke/error.hpp"

namespace hooke::cli {

/// `text` with '?' for control characters, which a scene could aim at the terminal.
std::string printable(std::string_view text);

/// Writes a printable line to standard error.
void say(std::string_view message);

void warn(const Diagnostic& warning);

/// Shows how far a run has got, if standard error is a terminal and the run is long enough to wait for.
class ProgressBar {
 public:
  ProgressBar(double until, bool wanted);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { clear(); }

  void show(double time) { draw(time / until_, true); }
  /// For work that has no time of its own.
  void show_share(double share) { draw(share, false); }
  /// A `progress` function that shows its share here, and ends the work at Ctrl-C.
  std::function<bool(double)> until_interrupted();
  void clear();

 private:
  using Clock = std::chrono::steady_clock;

  void draw(double share, bool with_time);

  double until_;
  bool enabled_;
  bool visible_ = false;
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_ = start_ + std::chrono::milliseconds(300);
};

/// "3 ms", "4.2 s" or "7 min"
std::string duration_text(double seconds);

/// "1 row" or "3 rows"
std::string counted(std::int64_t count, std::string_view noun);

bool output_is_terminal();

}  // namespace hooke::cli
