#pragma once

#include <optional>

#include "compile/part_builder.hpp"

// What acts on every node: the air, and Rayleigh's damping.

namespace hooke {

/// The air at a point.
struct Air {
  Signal density{};
  VectorSignal wind{};
  const Gauge* height = nullptr;  ///< if the density is the standard atmosphere's
  double altitude = 0;

  /// Makes the part's next element depend on it. Without a point, it is that at the origin.
  static Air at(PartBuilder& part, const std::optional<Attachment>& point);

  template <class T>
  [[nodiscard]] T density_in(const EvalContext<T>& context) const {
    if (height == nullptr) return density(context);
    const T above_sea = height->read(context) + altitude;
    const Jet found = standard_density(value_of(above_sea));
    return found.value + found.first * (above_sea - value_of(above_sea));
  }

  /// Of the U.S. Standard Atmosphere of 1976, in kg/m³, with its slope by the geometric altitude.
  static Jet standard_density(double altitude);
};

/// Reads `air` and `damping`, before any part is built.
void read_surroundings(PartBuilder& scene);

/// Adds the damping of each node by its mass, and its drag in a wind that varies with height.
void add_node_damping(PartBuilder& scene);

}  // namespace hooke
