#pragma once

#include "compile/surroundings.hpp"
#include "parts/common.hpp"

namespace hooke {

/// What the `water` leaves for the parts that may be in it.
struct WaterBody {
  ObjectReader fields;
  double level, density;
  VectorSignal current;  ///< at the origin

  /// Makes the part's next element depend on it.
  VectorSignal current_at(PartBuilder& part, const Attachment& point) const;
};

/// The air at a point or, under the water's surface, the water.
struct Fluid {
  Air air;
  Signal wetness{};  ///< 0 or 1, but for a thin layer, without which a fin could not ride on the surface
  double water_density = 0;
  VectorSignal current{};

  /// `size` is the device's.
  static Fluid at(PartBuilder& part, const Attachment& point, double size);

  template <class T>
  [[nodiscard]] T density(const EvalContext<T>& context) const {
    const T dry = air.density_in(context);
    if (context.is_stiffest && wetness.formula() != nullptr) return T(water_density);
    return wetness.formula() == nullptr ? dry : dry + wetness(context) * (water_density - dry);
  }
  template <class T>
  [[nodiscard]] Vector<T> velocity(const EvalContext<T>& context) const {
    const Vector<T> wind = air.wind(context);
    return wetness.formula() == nullptr ? wind : wind + wetness(context) * (current(context) - wind);
  }
};

}  // namespace hooke
