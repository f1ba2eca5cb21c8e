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
  LinkLaw law{};

  /// The field for which a part cannot be one, or null. It may have a law, and a rest length that varies, only
  /// `with_laws`.
  static const char* obstacle(PartBuilder& part, const PartDeclaration& type, bool with_laws);
  /// A rest length that varies is left to the caller.
  static LinearSpring read(PartBuilder& part);
  void add(PartBuilder& part, Label label, int a, int b, double drawn_length) const;
};

}  // namespace hooke
