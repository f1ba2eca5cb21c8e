#pragma once

#include <cmath>
#include <vector>

#include "model/nodes.hpp"

namespace hooke {

/// Notices when some parts' switches come so thick that locating each makes no headway. Those switches then wait for
/// the end of a short step, which grows while they go on. That carries the run through a burst; what outlasts it is
/// endless.
class Chatter {
 public:
  /// `until` is the length of the run.
  explicit Chatter(double until) : longest_(1e-6 * until) {}

  /// A crossing has been located.
  void count(double time, Label owner);
  /// A step has ended, and tells whether a waiting switch was due there.
  void end_step(bool was_due);

  /// The parts whose switches wait.
  [[nodiscard]] const std::vector<Label>& waiting() const { return waiting_; }
  /// The longest step while any do; else infinite.
  [[nodiscard]] double step() const { return waiting_.empty() ? INFINITY : step_; }
  [[nodiscard]] bool is_endless() const { return waits_ > 20000; }

 private:
  double longest_, since_ = 0, step_ = 0;
  std::vector<Label> recent_, waiting_;
  int waits_ = 0, quiet_steps_ = 0;
};

}  // namespace hooke
