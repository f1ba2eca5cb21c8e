#include "model/elements/signal.hpp"

namespace hooke {

namespace {

/// A probe's orientation or spin after the further small `turn`, with `spin` about the principal axes.
template <class T, class Of>
T rotation_output(const Probe& probe, const EvalContext<Of>& context, const Xyz<T>& turn, const Xyz<T>& spin) {
  const ReferenceFrame frame(context.frames, probe.coordinate);
  const Quaternion<T> principal = frame.reference *
                                  rotation_by(values_of(xyz_of(context.position + probe.coordinate))) *
                                  Quaternion<T>{1.0 - dot(turn, turn) * 0.125, 0.5 * turn};
  const int which = probe.component;
  if (probe.kind == Probe::Kind::spin)
    return which < 3 ? (principal * spin)[which] : (frame.to_principal.inverse() * spin)[which - 3];
  const Quaternion<T> own = principal * frame.to_principal;
  if (which >= 4) return rpy_of(own)[which - 4];
  const T part = which == 0 ? own.w : own.v[which - 1];
  return value_of(own.w) < 0 ? 0.0 - part : part;
}

/// Its derivatives by the turn, or by the spin.
template <class Of>
Xyz<> rotation_slopes(const Probe& probe, const EvalContext<Of>& context, bool by_spin) {
  const Xyz<Dual> seeds{{0, {1, 0, 0}}, {0, {0, 1, 0}}, {0, {0, 0, 1}}}, none = xyz_as<Dual>(Xyz<>{});
  return xyz_of(rotation_output(probe, context, by_spin ? none : seeds,
                                (by_spin ? seeds : none) + values_of(xyz_of(context.velocity + probe.coordinate)))
                    .slope);
}

}  // namespace

template <class T>
T Probe::read_rotation(const EvalContext<T>& context) const {
  if (coordinate < 0) return T(kind == Kind::orientation && component == 0 ? 1.0 : 0.0);
  const Xyz<T> turn = xyz_of(context.position + coordinate);
  return rotation_output(*this, context, turn - values_of(turn), xyz_of(context.velocity + coordinate));
}
template double Probe::read_rotation(const EvalContext<double>&) const;
template Dual Probe::read_rotation(const EvalContext<Dual>&) const;

template <class T>
T Probe::rate(const EvalContext<T>& context) const {
  if (gauge != nullptr) return gauge->rate(context);
  switch (kind) {
    case Kind::position: return context.velocity[coordinate];
    case Kind::velocity: return context.acceleration[coordinate];
    case Kind::speed:
      return dot(direction_of(Vector<T>(context.velocity + coordinate, context.dimensions)),
                 Vector<T>(context.acceleration + coordinate, context.dimensions));
    case Kind::orientation:
      return coordinate < 0 ? T(0.0)
                            : T(dot(rotation_slopes(*this, context, false), xyz_of(context.velocity + coordinate)));
    case Kind::spin:
      return coordinate < 0 ? 0 : dot(rotation_slopes(*this, context, true), xyz_of(context.acceleration + coordinate));
    default: return T(0.0);
  }
}

template double Probe::rate(const EvalContext<double>&) const;

namespace {

/// Of an orientation, at this angular velocity and acceleration.
template <class Of>
Jet turning_motion(const Probe& probe, const EvalContext<Of>& context, const Xyz<>& acceleration) {
  const Xyz<> spin = values_of(xyz_of(context.velocity + probe.coordinate));
  const Xyz<Jet> turn{{0, spin.x, acceleration.x}, {0, spin.y, acceleration.y}, {0, spin.z, acceleration.z}};
  return rotation_output(probe, context, turn, xyz_as<Jet>(spin));
}

}  // namespace

Jet Probe::motion(const EvalContext<double>& context) const {
  if (gauge != nullptr) return {read(context), rate(context), gauge->curvature(context)};
  if (kind == Kind::orientation && coordinate >= 0)
    return turning_motion(*this, context, xyz_of(context.acceleration + coordinate));
  return {read(context), rate(context), kind == Kind::position ? context.acceleration[coordinate] : 0};
}

template <class T>
T Formula::unbounded(const EvalContext<T>& context) const {
  return with_inputs<T>([&](const Probe& probe) { return probe.read(context); },
                        [&](const T* inputs) { return evaluate(context, inputs); });
}
template double Formula::unbounded(const EvalContext<double>&) const;
template Dual Formula::unbounded(const EvalContext<Dual>&) const;

double Formula::slope_in(const Probe& seeded, const EvalContext<double>& context) const {
  const auto read = [&](const Probe& probe) { return Dual(probe.read(context), {&probe == &seeded ? 1.0 : 0.0}); };
  return with_inputs<Dual>(read, [&](const Dual* inputs) {
    return expression.evaluate(Dual(context.time), inputs, {.discrete = context.discrete + first_discrete}).slope[0];
  });
}

void Formula::for_each_slope(const EvalContext<double>& context, bool by_velocities,
                             const std::function<void(int, double)>& visit) const {
  for (const Probe& seeded : probes) {
    const bool reads_position = seeded.kind == Probe::Kind::position || seeded.kind == Probe::Kind::orientation;
    if (!(by_velocities ? seeded.reads_velocity() : reads_position) || seeded.coordinate < 0) continue;
    const double slope = slope_in(seeded, context);
    if (slope == 0) continue;
    if (seeded.gauge != nullptr) {
      for (const int i : seeded.gauge->coordinates) visit(i, slope * seeded.gauge->slope(context, i, by_velocities));
      continue;
    }
    if (seeded.kind == Probe::Kind::velocity || seeded.kind == Probe::Kind::position) {
      visit(seeded.coordinate, slope);
      continue;
    }
    const Vector<double> along =
        seeded.reads_rotation()
            ? vector_of(rotation_slopes(seeded, context, by_velocities))
            : direction_of(Vector<double>(context.velocity + seeded.coordinate, context.dimensions));
    for (int axis = 0; axis < context.dimensions; ++axis) visit(seeded.coordinate + axis, slope * along[axis]);
  }
}

Dual Signal::rate(const EvalContext<Dual>& context) const {
  if (formula_ == nullptr) return 0.0;
  const auto evaluate = [&]<class T>(const T& time, const auto& read) {
    return formula_->with_inputs<T>(read, [&](const T* inputs) {
      return formula_->expression.evaluate(time, inputs, {.discrete = context.discrete + formula_->first_discrete});
    });
  };
  const Jet motion = evaluate(Jet(context.time.value, context.is_static ? 0 : 1, 0), [&](const Probe& probe) {
    return Jet(probe.read(context).value, probe.rate(context).value, 0);
  });
  if (motion.value < formula_->minimum || motion.value > formula_->maximum) return 0.0;
  const Dual change = evaluate(Dual(context.time.value), [&](const Probe& probe) {
    return Dual(probe.read(context).value, probe.rate(context).slope);
  });
  return {motion.first, change.slope};
}

Measure<Dual> Signal::measure(const EvalContext<Dual>& context) const {
  if (formula_ == nullptr) return {constant_, 0.0};
  const auto read = [&](const Probe& probe) -> Jet {
    if (probe.kind == Probe::Kind::orientation && probe.coordinate >= 0) {
      const Dual* spin = context.velocity + probe.coordinate;
      return turning_motion(probe, context, {spin[0].slope[0], spin[1].slope[0], spin[2].slope[0]});
    }
    const bool has_rate = probe.kind == Probe::Kind::position || probe.kind == Probe::Kind::state;
    const Dual rate = has_rate ? probe.rate(context) : Dual(0.0);
    return {probe.read(context).value, rate.value, rate.slope[0]};
  };
  const Jet motion = formula_->with_inputs<Jet>(read, [&](const Jet* inputs) {
    return formula_->expression.evaluate(Jet(context.time.value, 1, 0), inputs,
                                         {.discrete = context.discrete + formula_->first_discrete});
  });
  return {{motion.value, {motion.first}}, {motion.first, {motion.second}}};
}

Jet Signal::motion(const EvalContext<double>& context) const {
  if (formula_ == nullptr) return constant_;
  const Jet motion = formula_->with_inputs<Jet>([&](const Probe& probe) { return probe.motion(context); },
                                                [&](const Jet* inputs) {
                                                  return formula_->expression.evaluate(
                                                      Jet(context.time, context.is_static ? 0 : 1, 0), inputs,
                                                      {.discrete = context.discrete + formula_->first_discrete});
                                                });
  if (motion.value < formula_->minimum) return formula_->minimum;
  return motion.value > formula_->maximum ? Jet(formula_->maximum) : motion;
}

}  // namespace hooke
