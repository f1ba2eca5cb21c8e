#include "solve/chatter.hpp"

#include <algorithm>

namespace hooke {

void Chatter::count(double time, Label owner) {
  constexpr int window = 100;
  if (recent_.empty()) since_ = time;
  recent_.push_back(owner);
  if (std::ssize(recent_) < window) return;
  const double interval = (time - since_) / window;
  if (interval < longest_ / 2) {
    if (waiting_.empty()) step_ = std::max(2 * interval, 1e-6 * longest_);
    for (const Label& label : recent_)
      if (std::count(recent_.begin(), recent_.end(), label) >= window / 10 &&
          std::find(waiting_.begin(), waiting_.end(), label) == waiting_.end())
        waiting_.push_back(label);
  }
  recent_.clear();
}

void Chatter::end_step(bool was_due) {
  constexpr int quiet_enough = 20;
  if (waiting_.empty()) return;
  quiet_steps_ = was_due ? 0 : quiet_steps_ + 1;
  if (was_due) {
    step_ = std::min(longest_, 1.1 * step_);
    ++waits_;
  }
  if (quiet_steps_ < quiet_enough) return;
  waiting_.clear();
  quiet_steps_ = 0;
  // A burst now and then is forgiven; one after another is not.
  waits_ = std::max(0, waits_ - 5 * quiet_enough);
}

}  // namespace hooke
