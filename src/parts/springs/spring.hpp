#pragma once

#include <optional>

#include "parts/common.hpp"

namespace hooke {

/// A spring with none of the features that a linear link lacks. Generators read one and stamp out many.
struct LinearSpring {
  double stiffness = 0, damping = 0;
  bool is_per_strain = false;  ///< `stiffness` is a rigidity
  bool is_ratio = false;       ///< `damping` is a damping ratio
  double rayleigh = 0;         ///< β
  std::optional<double> rest_length{};

  /// Nothing if the part is not a spring or a damper, or needs more than this.
  static std::optional<LinearSpring> read(PartBuilder& part, const PartDeclaration& type);
  void add(PartBuilder& part, Label label, int a, int b, double drawn_length) const;
};

}  // namespace hooke
