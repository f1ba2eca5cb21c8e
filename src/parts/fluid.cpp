#include "parts/fluid.hpp"

#include <algorithm>
#include <any>

#include "base/format.hpp"

namespace hooke {

VectorSignal WaterBody::current_at(PartBuilder& part, const Attachment& point) const {
  PartBuilder reader(part.build(), fields, {});
  const bool has_profile =
      reader.has("current") && reader.context().current.uses_undeclared(*reader.raw("current"), "height");
  if (has_profile) reader.measure_height(reader.height_probe(point));
  VectorSignal there = has_profile ? reader.vector_signal("current") : current;
  part.depend_on(there);
  return there;
}

Fluid Fluid::at(PartBuilder& part, const Attachment& point, double size) {
  constexpr double layer_share = 1e-4, thinnest = 1e-6;
  Fluid fluid{Air::at(part, point)};
  const auto* water = std::any_cast<WaterBody>(&part.build().water);
  if (water == nullptr) return fluid;
  const double half = std::max(layer_share * size, thinnest);
  const auto height = [](std::string_view, bool) { return Symbol{.kind = Symbol::Kind::input}; };
  fluid.wetness = part.add_signal(
      Expression::compile(formatted("smoothstep(height, {}, {})", water->level + half, water->level - half),
                          {height, nullptr}),
      {part.height_probe(point)}, part.declaration("on"), part.line());
  fluid.water_density = water->density;
  fluid.current = water->current_at(part, point);
  return fluid;
}

}  // namespace hooke
