#include "parts/fluid.hpp"

namespace hooke {
namespace {

struct Balloon {
  Attachment on;
  Fluid fluid;
  Signal volume;
  VectorSignal gravity;

  template <class T>
  [[nodiscard]] Vector<T> lift(const EvalContext<T>& context) const {
    return (-fluid.density(context) * volume(context)) * gravity(context);
  }
  template <class T>
  void apply(const EvalContext<T>& context) const {
    Point<T>(context, on).add_force(lift(context));
  }
  void add_power(const EvalContext<double>& context, Power& power) const {
    power.supplied += dot(lift(context), Point(context, on).velocity);
  }
  [[nodiscard]] double output(int /*which*/, const Evaluation& evaluation) const {
    return norm(lift(evaluation.context));
  }
};

void build_balloon(PartBuilder& part) {
  const Model& model = part.model();
  part.depend_on(model.gravity);
  const Attachment on = part.attachment("on");
  part.add(Balloon{on, Fluid::at(part, on, 1), part.signal("volume"), model.gravity});
}

}  // namespace

PartType balloon_type() {
  return device_type("balloon", "Buoyancy in the air, or under `water`.",
                     "`lift = −density · volume · gravity`. Its own weight goes in the node's mass.",
                     {number("volume", "m^3", "That it displaces.").non_negative().required().signal()},
                     {{"force", "N", "The size of the lift."}}, build_balloon);
}

}  // namespace hooke
