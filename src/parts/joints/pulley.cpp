// A leg's length |p| has no gradient at zero, so a mass that reached its pulley would be pulled to and fro across it
// without end. A plastic stop keeps it a little short: gap = |p| − least ≥ 0.

#include "parts/joints/pulley.hpp"

namespace hooke {
namespace {

/// Of the path's length as drawn.
constexpr double least_leg_share = 2e-4;

struct PulleyStop {
  Path leg;
  double least;
  Activation activation;
  int first_row = 0, row_count = 1;

  template <class T>
  void residual(const EvalContext<T>& context, Measure<T>* rows) const {
    const Measure<T> length = leg.measure(context);
    rows[0] = {length.value - least, length.rate};
  }

  template <class T>
  void apply_multipliers(const EvalContext<T>& context, const double* forces) const {
    leg.pull(context, T(-forces[0]));
  }

  void set_bounds(const EvalContext<double>& context, Constraint* rows) const {
    rows[0].kind = !activation.is_broken(context) && activation.attached(context) >= 0.5 ? Constraint::Kind::unilateral
                                                                                         : Constraint::Kind::off;
    rows[0].may_tunnel = true;
  }
};

}  // namespace

void add_pulley_stops(PartBuilder& part, const Path& path, const Activation& activation) {
  if (path.points.size() <= 2) return;
  const double clear = least_leg_share * part.drawn_length(path);
  for (std::size_t end = 1; end < path.points.size(); ++end) {
    const Attachment &from = path.points[end - 1], &to = path.points[end];
    Path leg{{from, to}};
    const double least = clear + (path.rims.empty() ? 0 : std::abs(path.rims[end].radius - path.rims[end - 1].radius));
    const bool can_be_stopped = from.node != to.node && (part.node_of(from).has_mass() || part.node_of(to).has_mass());
    if (!can_be_stopped || leg.measure(part.build().drawn()).value <= least) continue;
    part.add(PulleyStop{std::move(leg), least, activation});
    part.model().pulley_stops = part.build().batch_numbers.at(typeid(PulleyStop));
  }
}

}  // namespace hooke
