#pragma once

#include <algorithm>
#include <cmath>

namespace hooke::tiled {

/// Finds by trial whether to take several steps in one pass. That spares memory, but a team waits more often for its
/// slowest member, and which counts for more depends on the machine and its load. The result's bits do not.
class DepthTrial {
 public:
  /// For the next turn of a few steps.
  [[nodiscard]] bool is_deep() const { return prefers_deep_ != is_trying(); }

  void end_turn(double seconds_per_step) {
    constexpr int longest_wait = 32;
    if (!is_trying()) {
      preferred_seconds_ = seconds_per_step;
      --turns_to_trial_;
      return;
    }
    // Only adjacent turns are compared, as a machine's speed drifts.
    const double loss = (seconds_per_step - preferred_seconds_) / (seconds_per_step + preferred_seconds_);
    if (std::isfinite(loss)) lead_ = lead_ / 2 + loss;
    wait_ = lead_ < 0 ? 1 : std::min(2 * wait_, longest_wait);
    turns_to_trial_ = wait_;
    prefers_deep_ = prefers_deep_ != (lead_ < 0);
    lead_ = std::abs(lead_);
  }

 private:
  [[nodiscard]] bool is_trying() const { return turns_to_trial_ == 0; }

  bool prefers_deep_ = true;
  int turns_to_trial_ = 1, wait_ = 1;
  double preferred_seconds_ = 0;
  double lead_ = 0;  ///< of the preferred way, over the last few trials
};

}  // namespace hooke::tiled
