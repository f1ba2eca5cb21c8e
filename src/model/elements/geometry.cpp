#include "model/elements/geometry.hpp"

#include "model/elements/event_context.hpp"

namespace hooke {

std::size_t Path::follow_rims(EventContext& events) const {
  constexpr double whole = 2 * std::numbers::pi, noise = 1e-9;  // radians
  const EvalContext<double>& context = events.context;
  const auto unwrapped = [&](std::size_t end) {
    const double near = events.state(rims[end].near);
    return near + std::remainder(heading(context, neighbour(context, end, -1), end) - near, whole);
  };
  for (std::size_t end = 1; end < rims.size(); ++end) {
    const double angle = unwrapped(end);
    if (events.crossed(is_lifted(context, end) ? 1 : 1 - std::abs(angle - events.state(rims[end].near))))
      events.set_state(rims[end].near, angle);
  }
  for (std::size_t point = 1; point + 1 < rims.size(); ++point) {
    const Rim& rim = rims[point];
    if (rim.lift < 0) continue;
    const std::size_t next = neighbour(context, point, 1);
    const double way = std::copysign(1.0, rim.radius), lift = events.state(rim.lift);
    if (lift == 0) {
      if (events.crossed_jump(way * (unwrapped(next) - unwrapped(point)) + noise)) events.set_state(rim.lift, 1);
      continue;
    }
    // The arc that it would have, if it went round this wheel.
    const double arc = way * (heading(context, point, next) - heading(context, neighbour(context, point, -1), point));
    if (!events.crossed_jump((lift == 1 ? -1 : 1) * std::sin(arc) + noise)) continue;
    const bool lands = lift == 1 && std::cos(arc) > 0;
    if (lands) events.set_state(rim.near, unwrapped(next));
    events.set_state(rim.lift, lands ? 0 : 3 - lift);
    if (lands) return point;
  }
  return 0;
}

}  // namespace hooke
