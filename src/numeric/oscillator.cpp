// With ω² = k/m and d = c/2m, the motion is a sum of three responses of x″ + 2d·x′ + ω²·x:
//   x = x0·release + v0·kick + g·load        v = (g − ω²·x0)·kick + v0·kick′
// `release` starts from x = 1, `kick` from v = 1, and `load`, the integral of `kick`, from rest under a unit force.
// Nothing is measured from the equilibrium, which runs off to infinity as the stiffness vanishes.

#include "hooke/oscillator.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>
#include <numbers>

#include "hooke/error.hpp"

namespace hooke {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

struct Responses {
  double release, kick, kick_rate, load;
};

void require(bool good, const char* field, double value, const char* range) {
  if (good && std::isfinite(value)) return;
  throw InputError(Diagnostic{"", 0, "oscillator", field, fmt::format("must be {}, but is {}", range, value)});
}

/// ∫₀ᵗ e^(rate·s) ds
double integral_of_exponential(double rate, double t) { return rate * t == 0 ? t : std::expm1(rate * t) / rate; }

/// Taylor's series, for times so short that the closed forms of `load` cancel.
Responses early(double omega, double decay, double t) {
  double former = 0;
  double term = 1;  // of kick/t
  double kick = 0;
  double kick_rate = 0;
  double load = 0;
  for (int n = 1; n <= 30; ++n) {
    kick += term;
    kick_rate += n * term;
    load += term / (n + 1);
    const double next = -(2 * decay * t * n * term + omega * t * omega * t * former) / (n * (n + 1));
    former = term;
    term = next;
  }
  return {1 - omega * t * omega * t * load, kick * t, kick_rate, load * t * t};
}

/// √|ω² − d²|, without cancellation near critical damping.
double split(double omega, double decay) { return std::sqrt(std::abs(omega - decay)) * std::sqrt(omega + decay); }

Responses underdamped(double omega, double decay, double t) {
  const double frequency = decay == 0 ? omega : split(omega, decay);
  const double envelope = std::exp(-decay * t);
  const double cosine = envelope * std::cos(frequency * t);
  const double kick = envelope * std::sin(frequency * t) / frequency;
  const double release = cosine + decay * kick;
  return {release, kick, cosine - decay * kick, (1 - release) / omega / omega};
}

/// Holds at critical damping too.
Responses overdamped(double omega, double decay, double t) {
  const double half_gap = split(omega, decay);
  const double fast = -decay - half_gap;
  const double slow = omega / fast * omega;  // from the product of the rates, since −d + √(d² − ω²) cancels
  const double lasting = std::exp(slow * t);
  const double kick = lasting * integral_of_exponential(-2 * half_gap, t);
  return {lasting - slow * kick, kick, std::exp(fast * t) + slow * kick,
          (kick - integral_of_exponential(slow, t)) / fast};
}

double natural_frequency(const Oscillator::Parameters& p) { return std::sqrt(p.stiffness / p.mass); }
double decay_rate(const Oscillator::Parameters& p) { return p.damping / p.mass / 2; }

}  // namespace

Oscillator::Oscillator(const Parameters& parameters, double position, double velocity, double time)
    : parameters_(parameters), start_{position, velocity}, start_time_(time) {
  const auto& [mass, stiffness, damping, gravity] = parameters;
  require(mass > 0, "mass", mass, "positive and finite");
  require(stiffness >= 0, "stiffness", stiffness, "finite and not negative");
  require(damping >= 0, "damping", damping, "finite and not negative");
  require(std::isfinite(stiffness / mass) && std::isfinite(damping / mass), "mass", mass,
          "large enough to divide the stiffness and damping by");
  require(true, "gravity", gravity, "finite");
  require(true, "position", position, "finite");
  require(true, "velocity", velocity, "finite");
  require(true, "time", time, "finite");
}

Oscillator::Motion Oscillator::motion(double time) const {
  require(true, "time", time, "finite");
  const double t = time - start_time_;
  const double omega = natural_frequency(parameters_);
  const double decay = decay_rate(parameters_);
  const auto respond = decay < omega ? underdamped : overdamped;
  const Responses to = (omega + decay) * std::abs(t) < 1 ? early(omega, decay, t) : respond(omega, decay, t);
  const double gravity = parameters_.gravity;
  const double pull = gravity - parameters_.stiffness / parameters_.mass * start_.position;
  return {start_.position * to.release + start_.velocity * to.kick + gravity * to.load,
          pull * to.kick + start_.velocity * to.kick_rate};
}

double Oscillator::position(double time) const { return motion(time).position; }

double Oscillator::velocity(double time) const { return motion(time).velocity; }

double Oscillator::energy(double time) const {
  const auto [x, v] = motion(time);
  return (parameters_.mass * v * v + parameters_.stiffness * x * x) / 2 - parameters_.mass * parameters_.gravity * x;
}

double Oscillator::period() const {
  const double omega = natural_frequency(parameters_);
  const double decay = decay_rate(parameters_);
  return decay < omega ? 2 * std::numbers::pi / split(omega, decay) : infinity;
}

double Oscillator::equilibrium_extension() const {
  if (parameters_.gravity == 0) return 0;
  if (parameters_.stiffness == 0) return std::copysign(infinity, parameters_.gravity);
  return parameters_.mass * parameters_.gravity / parameters_.stiffness;
}

Oscillator Oscillator::retuned(double time, const Parameters& parameters) const {
  const auto [position, velocity] = motion(time);
  return Oscillator(parameters, position, velocity, time);
}

}  // namespace hooke
