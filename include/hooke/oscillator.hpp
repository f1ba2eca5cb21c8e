#pragma once

namespace hooke {

/// One mass on one spring, in closed form for any damping:  m·x″ + c·x′ + k·x = m·g.
/// The position x is the spring's extension, and gravity acts along +x.
class Oscillator {
 public:
  struct Parameters {
    double mass = 1;       ///< kg, positive
    double stiffness = 1;  ///< N/m, zero or more
    double damping = 0;    ///< N·s/m, zero or more
    double gravity = 0;    ///< m/s²
  };

  /// Passes through `position` with `velocity` at `time`. Throws `InputError` for a value out of range or not finite.
  explicit Oscillator(const Parameters& parameters, double position = 0, double velocity = 0, double time = 0);

  [[nodiscard]] const Parameters& parameters() const { return parameters_; }

  /// These throw `InputError` for a time that is not finite.
  [[nodiscard]] double position(double time) const;
  [[nodiscard]] double velocity(double time) const;
  /// ½·m·v² + ½·k·x² − m·g·x
  [[nodiscard]] double energy(double time) const;

  /// 2π/ω_d, the damped period; infinity if it does not oscillate.
  [[nodiscard]] double period() const;
  /// m·g/k: zero without gravity, and otherwise infinite without stiffness.
  [[nodiscard]] double equilibrium_extension() const;

  /// The oscillator with other parameters that has this one's position and velocity at `time`, on the same clock.
  [[nodiscard]] Oscillator retuned(double time, const Parameters& parameters) const;

 private:
  struct Motion {
    double position, velocity;
  };
  [[nodiscard]] Motion motion(double time) const;

  Parameters parameters_;
  Motion start_;
  double start_time_;
};

}  // namespace hooke
