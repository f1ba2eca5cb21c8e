// The response to a parameter u that goes as e^(s·t), with s = iω:
//
//     (s²·M + s·C + K)·x − Gᵀ·λ = ∂f/∂u          G·x = −∂g/∂u
//
// where x includes the anchors that u moves. The slopes by u are differences between two compilations of the scene.

#include "analysis/harmonic.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "analysis/output_slopes.hpp"
#include "analysis/still.hpp"
#include "solve/outputs.hpp"

namespace hooke {
namespace {

using Complex = std::complex<double>;

/// What the input acts on, with everything held where it is at rest.
struct Effects {
  std::vector<double> force, gap, rate, drive, output;

  [[nodiscard]] auto parts() { return std::array{&force, &gap, &rate, &drive, &output}; }
};

Effects effects_at(Rest& rest, Compiler& compiler, const std::string& input, double value,
                   std::span<const Output> outputs) {
  Dynamics& dynamics = rest.dynamics;
  const std::vector<double> values = rest.state.values;
  dynamics.retune(compiler.retune({{input, value}}));
  const Pass<double> pass = still_pass(dynamics);
  std::copy(values.begin(), values.end(), rest.state.values.begin());
  find_still_forces(dynamics, pass);
  Effects effects{{dynamics.force.begin(), dynamics.force.end()}, {}, {}, {}, {}};
  for (const Row& row : dynamics.rows.rows) {
    effects.gap.push_back(row.gap);
    effects.rate.push_back(row.rate);
  }
  for (const Drive& drive : dynamics.model().drives) effects.drive.push_back(drive.signal(pass));
  OutputReader reader(dynamics, pass);
  for (const Output& output : outputs) effects.output.push_back(output.needs_ledger() ? 0 : reader.read(output));
  return effects;
}

Effects effect_slopes(Rest& rest, Compiler& compiler, const std::string& input, double value, double step,
                      std::span<const Output> outputs) {
  // At the end of its range, the parameter can go only one way.
  double span = 0;
  const auto beside = [&](double way) {
    try {
      Effects effects = effects_at(rest, compiler, input, value + way * step, outputs);
      span += std::abs((value + way * step) - value);
      return effects;
    } catch (const InputError&) {
      if (way < 0 && span == 0) throw;
      return effects_at(rest, compiler, input, value, outputs);
    }
  };
  Effects above = beside(1), below = beside(-1);
  for (std::size_t part = 0; part < above.parts().size(); ++part)
    for (std::size_t i = 0; i < above.parts()[part]->size(); ++i)
      (*above.parts()[part])[i] = ((*above.parts()[part])[i] - (*below.parts()[part])[i]) / span;
  effects_at(rest, compiler, input, value, outputs);
  return above;
}

double largest(const std::vector<double>& values) {
  double most = 0;
  for (const double value : values) most = std::max(most, std::abs(value));
  return most;
}

Effects input_slopes(Rest& rest, Compiler& compiler, const std::string& input, double value,
                     std::span<const Output> outputs) {
  const double load = largest(gross_forces(rest.dynamics, rest.pass()));
  const double step = 1e-5 * (value != 0 ? std::abs(value) : std::min(1.0, rest.dynamics.model().size));
  Effects slopes = effect_slopes(rest, compiler, input, value, step, outputs);
  // A slight force is lost in the rounding of the loads that it is added to.
  if (const double force = step * largest(slopes.force); force < 1e-8 * load && largest(slopes.drive) == 0)
    slopes = effect_slopes(rest, compiler, input, value, step * (value == 0 ? 1e3 : 1e2), outputs);
  const auto parts = slopes.parts();
  if (std::all_of(parts.begin(), parts.end(), [](const auto* part) { return largest(*part) == 0; }))
    throw InputError(Diagnostic{
        rest.dynamics.model().file, 0, "", "",
        fmt::format("the parameter '{0}' moves nothing at the equilibrium, at t = 0. Use it by itself in a force or in "
                    "an anchor's motion, as in \"displacement\": [\"{0}\"]; the sinusoid is supplied.",
                    input)});
  return slopes;
}

class Harmonic {
 public:
  Harmonic(Rest& rest, Effects slopes) : system(rest), slopes_(std::move(slopes)), solver_(system) {}

  /// x per coordinate, then λ per row.
  std::vector<Complex> solve(double frequency) {
    const Complex s(0, 2 * std::numbers::pi * frequency);
    const Rows& rows = system.rows;
    std::vector<Complex> driven = anchors_at(s), values(slopes_.force.begin(), slopes_.force.end());
    system.add_product<Complex>(-1, -s, driven, values);
    for (const int row : system.held) {
      Complex gap = slopes_.gap[row];
      if (slopes_.rate[row] != 0) gap += slopes_.rate[row] / integrating(s, rows[row].owner);
      for (int i = rows.starts[row]; i < rows.starts[row + 1]; ++i) gap += rows.slopes[i] * driven[rows.coordinates[i]];
      values.push_back(-gap);
    }
    if (!solver_.factor(s * s, s) || !solver_.solve(values)) refuse(frequency, values);
    driven.resize(system.size() + rows.size());
    for (const int i : system.free) driven[i] = values[i];
    for (std::size_t i = 0; i < system.held.size(); ++i)
      driven[system.size() + system.held[i]] = values[system.size() + i];
    return driven;
  }
  [[nodiscard]] double direct(std::size_t output) const { return slopes_.output[output]; }

  const Linearised system;

 private:
  [[nodiscard]] Complex integrating(Complex s, Label owner) const {
    if (s == 0.0)
      throw InputError(system.model.about(
          owner, "", "at 0 Hz a steady speed or acceleration moves it without end. Give frequencies above zero."));
    return s;
  }

  [[nodiscard]] std::vector<Complex> anchors_at(Complex s) const {
    std::vector<Complex> x(system.size());
    for (std::size_t i = 0; i < slopes_.drive.size(); ++i) {
      const Drive& drive = system.model.drives[i];
      x[drive.coordinate] = slopes_.drive[i];
      for (int order = 0; order < static_cast<int>(drive.kind) && slopes_.drive[i] != 0; ++order)
        x[drive.coordinate] /= integrating(s, drive.owner);
    }
    return x;
  }

  [[noreturn]] void refuse(double frequency, const std::vector<Complex>& values) const {
    int most = system.free.front();
    for (const int i : system.free)
      if (std::abs(values[i]) > std::abs(values[most])) most = i;
    throw SolverError(0, system.model.directory.node_name(system.model.node_of(most)),
                      fmt::format("at {} Hz its response has no bound: {}", frequency,
                                  frequency == 0 ? "it is free to move. Give frequencies above zero."
                                                 : "that is a resonance with no damping, or the joints lock it against "
                                                   "the input. Add damping, or give another frequency."));
  }

  Effects slopes_;
  HeldSolver<Complex> solver_;
};

/// The real part of `factor` times the answer.
Departure departure_of(const std::vector<Complex>& answer, int coordinates, double rate, Complex factor) {
  Departure departure{{}, {}, {}, {}, rate > 0 ? rate : 1};
  for (int i = 0; i < std::ssize(answer); ++i) {
    const Complex value = factor * answer[i];
    (i < coordinates ? departure.position : departure.row_force).push_back(value.real());
    if (i >= coordinates) continue;
    departure.velocity.push_back(-rate * value.imag());
    departure.acceleration.push_back(-rate * rate * value.real());
  }
  return departure;
}

}  // namespace

void find_harmonic_response(Rest& rest, Compiler& compiler, double value, std::span<const Output> outputs,
                            const KeepGoing& progress, Response& response) {
  Harmonic harmonic(rest, input_slopes(rest, compiler, response.input, value, outputs));
  const Linearised& system = harmonic.system;
  std::vector<std::uint8_t> has_corner(outputs.size());
  double done = 0;
  for (const double frequency : response.frequencies_hz) {
    report_progress(progress, done++ / static_cast<double>(response.frequencies_hz.size()));
    const std::vector<Complex> answer = harmonic.solve(frequency);
    const auto slopes = [&](Complex factor) {
      return output_slopes(rest, system, outputs,
                           departure_of(answer, system.size(), 2 * std::numbers::pi * frequency, factor));
    };
    const std::vector<OutputSlope> real = slopes(1), imaginary = slopes({0, -1});
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      const Complex swing(real[i].value + harmonic.direct(i), imaginary[i].value);
      const bool is_size = real[i].has_corner || imaginary[i].has_corner;
      const double phase = is_size || swing == 0.0 ? 0 : std::arg(swing) * 180 / std::numbers::pi;
      if (!std::isfinite(std::abs(swing)))
        throw SolverError(0, response.curves[i].output,
                          fmt::format("its response at {} Hz has no finite value. Give another frequency.", frequency));
      response.curves[i].magnitude.push_back(std::abs(swing));
      response.curves[i].phase_deg.push_back(phase <= -180 + 1e-9 ? 180 : phase);
      has_corner[i] |= is_size ? 1 : 0;
    }
  }
  for (std::size_t i = 0; i < outputs.size(); ++i)
    if (has_corner[i] != 0)
      compiler.warnings().push_back(
          {system.model.file, 0, "", "",
           fmt::format("'{}' is zero at rest and cannot change sign, so it is no sinusoid. Its magnitude is its swing, "
                       "and its phase is given as 0.",
                       response.curves[i].output)});
}

}  // namespace hooke
