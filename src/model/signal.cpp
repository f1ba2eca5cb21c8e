#include "model/signal.hpp"

namespace hooke {

Jet Probe::motion(const Pass<double>& pass) const {
  switch (kind) {
    case Kind::position: return {pass.position[coordinate], pass.velocity[coordinate], pass.acceleration[coordinate]};
    case Kind::velocity: return {pass.velocity[coordinate], pass.acceleration[coordinate], 0};
    case Kind::speed: {
      const Vector<double> velocity(pass.velocity + coordinate, pass.dimensions);
      return {norm(velocity), dot(direction_of(velocity), {pass.acceleration + coordinate, pass.dimensions}), 0};
    }
    default: return read(pass);
  }
}

template <class T>
T Formula::unbounded(const Pass<T>& pass) const {
  return with_inputs<T>([&](const Probe& probe) { return probe.read(pass); },
                        [&](const T* inputs) { return evaluate(pass, inputs); });
}
template double Formula::unbounded(const Pass<double>&) const;
template Dual Formula::unbounded(const Pass<Dual>&) const;

Jet Signal::motion(const Pass<double>& pass) const {
  if (formula_ == nullptr) return constant_;
  const Jet motion =
      formula_->with_inputs<Jet>([&](const Probe& probe) { return probe.motion(pass); },
                                 [&](const Jet* inputs) {
                                   return formula_->expression.evaluate(Jet(pass.time, 1, 0), inputs,
                                                                        {.modes = pass.modes + formula_->first_mode});
                                 });
  if (motion.value < formula_->minimum) return formula_->minimum;
  return motion.value > formula_->maximum ? Jet(formula_->maximum) : motion;
}

}  // namespace hooke
