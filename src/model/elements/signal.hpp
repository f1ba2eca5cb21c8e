#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "base/ranges.hpp"
#include "math/dual.hpp"
#include "math/jet.hpp"
#include "math/vector.hpp"
#include "model/elements/body_frame.hpp"
#include "model/elements/eval_context.hpp"
#include "model/elements/nodes.hpp"
#include "scene/expression/expression.hpp"

namespace hooke {

/// Reads something other than a node's output, for a signal.
class Gauge {
 public:
  Gauge() = default;
  Gauge(const Gauge&) = delete;
  Gauge& operator=(const Gauge&) = delete;
  virtual ~Gauge() = default;

  [[nodiscard]] virtual double read(const EvalContext<double>& context) const = 0;
  [[nodiscard]] virtual Dual read(const EvalContext<Dual>& context) const = 0;
  [[nodiscard]] virtual double rate(const EvalContext<double>& context) const = 0;
  [[nodiscard]] virtual Dual rate(const EvalContext<Dual>& context) const = 0;
  /// The second derivative by time; zero where that is not known.
  [[nodiscard]] virtual double curvature(const EvalContext<double>& /*context*/) const { return 0; }
  /// Whether it is known before the accelerations are.
  [[nodiscard]] virtual bool has_curvature() const { return false; }
  /// The derivative by one coordinate, or by its velocity.
  [[nodiscard]] virtual double slope(const EvalContext<double>& /*context*/, int /*coordinate*/,
                                     bool /*by_velocity*/) const {
    return 0;
  }

  std::vector<int> coordinates;  ///< that it reads
};

/// An input of a signal.
struct Probe {
  enum class Kind : std::uint8_t {
    zero,
    position,
    velocity,
    speed,
    orientation,  ///< in space: qw, qx, qy, qz, roll, pitch or yaw
    spin,         ///< in space: about the world's axes, then about its own
    state,
    height,
    part_position,  ///< a part's output that goes by positions alone
    part_velocity,  ///< one that may go by velocities too
    mass,
    impulse,
    acceleration,
    net_force,
    contact_force,
    observed  ///< any other output, as the last evaluation found it
  };
  Kind kind = Kind::zero;
  int node = 0;        ///< −1 if it is no node's
  int coordinate = 0;  ///< or its place among the impulses, the states or the observed outputs
  int component = 0;   ///< of an orientation or a spin, whose `coordinate` is the first angle, or −1

  const Gauge* gauge = nullptr;  ///< owned by the model

  /// Whether it is known only once the forces are.
  [[nodiscard]] bool follows_forces() const { return kind >= Kind::acceleration; }

  template <class T>
  [[nodiscard]] T read(const EvalContext<T>& context) const {
    switch (kind) {
      case Kind::zero: break;
      case Kind::position: return context.position[coordinate];
      case Kind::velocity: return context.velocity[coordinate];
      case Kind::speed: return norm(Vector<T>(context.velocity + coordinate, context.dimensions));
      case Kind::orientation:
      case Kind::spin: return read_rotation(context);
      case Kind::state: return context.internal[coordinate];
      case Kind::height:
      case Kind::part_position:
      case Kind::part_velocity: return gauge->read(context);
      case Kind::observed: return context.observed[coordinate];
      case Kind::mass: return context.mass[coordinate];
      case Kind::impulse: return context.impulses != nullptr ? context.impulses[coordinate] : 0.0;
      case Kind::acceleration: return context.acceleration[coordinate];
      case Kind::net_force: return context.net_force[coordinate];
      case Kind::contact_force: return context.contact_force[node];
    }
    return T(0.0);
  }
  [[nodiscard]] bool reads_velocity() const {
    return kind == Kind::velocity || kind == Kind::speed || kind == Kind::spin || kind == Kind::part_velocity;
  }
  /// Whether its second derivative by time is unknown until the forces are found.
  [[nodiscard]] bool lacks_curvature() const {
    return follows_forces() || reads_velocity() || (gauge != nullptr && !gauge->has_curvature());
  }
  [[nodiscard]] bool reads_rotation() const { return kind == Kind::orientation || kind == Kind::spin; }
  template <class T>
  [[nodiscard]] T read_rotation(const EvalContext<T>& context) const;

  /// Its time derivative; zero where that is not known.
  template <class T>
  [[nodiscard]] T rate(const EvalContext<T>& context) const;
  [[nodiscard]] Jet motion(const EvalContext<double>& context) const;
};

/// An expression that varies during a run, with its place among the discrete states.
struct Formula {
  Expression expression;
  int first_discrete = 0;
  Label owner{};
  std::string field{};
  int line = 0;
  bool is_signal = true;  ///< its inputs are `probes`; otherwise its owner gives them
  std::vector<Probe> probes{};
  double minimum = -INFINITY, maximum = INFINITY;

  /// Whether it is the rate of one of the scene's `states`.
  [[nodiscard]] bool is_rate() const { return field.starts_with("states."); }

  template <class T>
  [[nodiscard]] T evaluate(const EvalContext<T>& context, const T* inputs, bool follows_kinks = false) const {
    return expression.evaluate(context.time, inputs,
                               {.discrete = context.discrete + first_discrete, .follows_kinks = follows_kinks});
  }

  /// Calls `use` with what `read` makes of each probe.
  template <class T, class Read, class Use>
  auto with_inputs(Read read, Use use) const {
    std::array<T, 8> few;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    std::vector<T> many(probes.size() > few.size() ? probes.size() : 0);
    T* inputs = many.empty() ? few.data() : many.data();
    for (std::size_t i = 0; i < probes.size(); ++i) inputs[i] = read(probes[i]);
    return use(static_cast<const T*>(inputs));
  }

  /// A signal's value, before it is held to its bounds.
  template <class T>
  [[nodiscard]] T unbounded(const EvalContext<T>& context) const;

  /// Whether it can have a slope in a probe that passes `test`.
  template <class Test>
  [[nodiscard]] bool has_slope_in(Test test) const {
    for (int i = 0; i < std::ssize(probes); ++i)
      if (std::invoke(test, probes[i]) && expression.has_slope_in(i)) return true;
    return false;
  }
  /// A signal's derivative by one of its probes.
  [[nodiscard]] double slope_in(const Probe& seeded, const EvalContext<double>& context) const;
  /// Calls `visit(coordinate, slope)` with a signal's derivatives by the velocities. Repeats add up.
  void for_each_velocity_slope(const EvalContext<double>& context,
                               const std::function<void(int, double)>& visit) const {
    for_each_slope(context, true, visit);
  }
  /// The same, or else by the positions.
  void for_each_slope(const EvalContext<double>& context, bool by_velocities,
                      const std::function<void(int, double)>& visit) const;
};

/// A field that is a constant or a formula.
class Signal {
 public:
  Signal(double constant = 0) : constant_(constant) {}  // NOLINT(google-explicit-constructor)
  explicit Signal(const Formula* formula) : formula_(formula) {}

  template <class T>
  T operator()(const EvalContext<T>& context) const {
    if (formula_ == nullptr) return T(constant_);
    const T value = formula_->unbounded(context);
    if (value_of(value) < formula_->minimum) return T(formula_->minimum);
    return value_of(value) > formula_->maximum ? T(formula_->maximum) : value;
  }
  /// With its first two time derivatives.
  [[nodiscard]] Jet motion(const EvalContext<double>& context) const;
  [[nodiscard]] double rate(const EvalContext<double>& context) const {
    return formula_ != nullptr ? motion(context).first : 0;
  }
  /// Its slopes are those through the velocities, which at rest are all that it has.
  [[nodiscard]] Dual rate(const EvalContext<Dual>& context) const;

  /// The value and rate of a signal of time and positions. The rate's first slope is along the seeded motion.
  ///@{
  [[nodiscard]] Measure<double> measure(const EvalContext<double>& context) const {
    const Jet now = motion(context);
    return {now.value, now.first};
  }
  [[nodiscard]] Measure<Dual> measure(const EvalContext<Dual>& context) const;
  ///@}

  /// Null for a constant.
  [[nodiscard]] const Formula* formula() const { return formula_; }
  /// Zero for a formula.
  [[nodiscard]] double constant() const { return constant_; }

 private:
  double constant_ = 0;
  const Formula* formula_ = nullptr;  ///< owned by the model
};

struct VectorSignal {
  std::vector<Signal> components;

  template <class T>
  Vector<T> operator()(const EvalContext<T>& context) const {
    Vector<T> value(static_cast<int>(components.size()));
    for (int i = 0; i < value.size(); ++i) value[i] = components[i](context);
    return value;
  }
  [[nodiscard]] bool is_constant() const {
    return ranges::none_of(components, [](const Signal& part) { return part.formula() != nullptr; });
  }
};

}  // namespace hooke
