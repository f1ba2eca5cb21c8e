#pragma once

#include <array>
#include <optional>

#include "parts/springs/spring.hpp"

namespace hooke {

/// A generator's `rest_length` that varies, as a few waves that all its links share.
class MuscleMaker {
 public:
  /// Nothing if the signal is faulty, or is no sum of a few products of a place and a time.
  static std::optional<MuscleMaker> read(PartBuilder& link);

  /// Makes `spring` a link of the muscle, which must be the next to be added. `place` is as in `Environment`.
  void prepare(PartBuilder& link, LinearSpring& spring, const std::array<double, 4>& place);

 private:
  std::optional<Expression> steady_;
  std::vector<Expression> amplitudes_;
  std::vector<std::string> waves_;
  int muscle_ = -1;
  std::size_t count_ = 0;  ///< of its links so far
};

}  // namespace hooke
