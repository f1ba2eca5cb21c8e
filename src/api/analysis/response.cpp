#include "hooke/response.hpp"

#include <algorithm>
#include <numbers>

#include "analysis/linear/random_vibration.hpp"
#include "api/analysis/static_scene.hpp"
#include "base/format.hpp"
#include "base/limits.hpp"
#include "io/parameter_facts.hpp"
#include "numeric/spacing.hpp"
#include "scene/units/units.hpp"

namespace hooke {
namespace {

[[noreturn]] void refuse(const std::string& message) { throw InputError(Diagnostic{"", 0, "", "", message}); }

void check_frequency(double frequency) {
  constexpr double highest = 1e18;
  if (!(frequency >= 0 && frequency <= highest))
    refuse(formatted("cannot use the frequency {} Hz. Give one from 0 to {:.0e}.", frequency, highest));
}

}  // namespace

std::vector<double> frequency_range(double from, double to, int points, bool is_linear) {
  check_frequency(from);
  check_frequency(to);
  if (!(from < to)) refuse(formatted("the range from {} to {} Hz is empty. Give the lower frequency first.", from, to));
  if (points < 2 || points > limits::listed_values)
    refuse(formatted("a range cannot have {} points. Give 2 to {}.", points, limits::listed_values));
  return spaced(from, to, points, !is_linear && from > 0);
}

Response find_response(const Scene& scene, const ResponseOptions& options) {
  if (options.frequencies_hz.empty()) refuse("no frequencies are given. Give at least one.");
  if (options.frequencies_hz.size() > limits::listed_values)
    refuse(formatted("there are over {} frequencies. Give fewer.", limits::listed_values));
  for (const double frequency : options.frequencies_hz) check_frequency(frequency);
  const ParameterFacts input = parameter_facts(*scene.document(), options.input, "--input");
  StaticScene statics(scene, options.record, portion(options.progress, 0, 0.2));
  Response response{.equilibrium = statics.equilibrium(),
                    .input = options.input,
                    .input_unit = input.unit,
                    .frequencies_hz = options.frequencies_hz};
  for (const OutputValue& output : response.equilibrium.outputs) response.curves.push_back({output.name, output.unit});
  HarmonicResponse harmonic(statics.solution, statics.compiler, options.input, input.value, statics.settings.outputs,
                            statics.settings.columns);
  for (double done = 0; const double frequency : options.frequencies_hz) {
    report_progress(options.progress, 0.2 + 0.8 * done++ / static_cast<double>(options.frequencies_hz.size()));
    for (auto curve = response.curves.begin(); const std::complex<double> swing : harmonic.at(frequency)) {
      const double phase = swing == 0.0 ? 0 : std::arg(swing) * 180 / std::numbers::pi;
      curve->magnitude.push_back(std::abs(swing));
      curve++->phase_deg.push_back(phase <= -180 + 1e-9 ? 180 : phase);
    }
  }
  harmonic.warn(statics.compiler.warnings());
  response.equilibrium.warnings = statics.compiler.warnings();
  return response;
}

RandomResponse find_random_response(const Scene& scene, const RandomOptions& options) {
  const Psd& psd = options.psd;
  const std::vector<double>& frequencies = psd.frequencies_hz;
  const auto refuse_psd = [&](const std::string& message) {
    throw InputError(Diagnostic{psd.name, 0, "", "", message});
  };
  if (frequencies.size() < 2 || frequencies.size() != psd.density.size() ||
      !std::is_sorted(frequencies.begin(), frequencies.end()) ||
      !(frequencies[1] > 0 && frequencies.front() < frequencies.back()) ||
      !ranges::all_of(psd.density, [](double density) { return density >= 0 && std::isfinite(density); }))
    refuse_psd("a spectral density needs rising frequencies, at least two, and a density of zero or more for each.");
  if (frequencies.size() > limits::listed_values)
    refuse_psd(formatted("it has over {} points. Give fewer.", limits::listed_values));
  for (const double frequency : frequencies) check_frequency(frequency);
  const ParameterFacts input = parameter_facts(*scene.document(), options.input, "--input");
  Psd of_input = psd;
  if (const auto own = dimension_of(psd.unit), wanted = dimension_of(input.unit);
      !psd.unit.empty() && !input.unit.empty() && own && wanted && *own != *wanted) {
    // A derivative by time multiplies a density by ω², which keeps it straight on log-log axes.
    const auto is_motion = [](const Dimension& one) { return one.length == 1 && one.mass == 0; };
    if (!is_motion(*own) || !is_motion(*wanted) || frequencies.front() == 0 || ranges::contains(psd.density, 0.0))
      refuse_psd(
          formatted("it is the density of something in {}, and '{}' is in {}. Use the parameter in a field of that "
                    R"(unit, such as an anchor's "acceleration" for g.)",
                    psd.unit, options.input, input.unit));
    for (std::size_t i = 0; i < frequencies.size(); ++i)
      of_input.density[i] *= std::pow(2 * std::numbers::pi * frequencies[i], 2 * (own->time - wanted->time));
    of_input.unit = input.unit;
  }

  StaticScene statics(scene, options.record, portion(options.progress, 0, 0.2));
  RandomResponse response{statics.equilibrium(), options.input, input.unit.empty() ? psd.unit : input.unit, of_input};
  for (const OutputValue& output : response.equilibrium.outputs) response.curves.push_back({output.name, output.unit});
  HarmonicResponse harmonic(statics.solution, statics.compiler, options.input, input.value, statics.settings.outputs,
                            statics.settings.columns);
  integrate_random_response(statics.solution, harmonic, portion(options.progress, 0.2, 1), response);
  for (std::size_t i = 0; i < response.curves.size(); ++i) {
    const Output& output = statics.settings.outputs[i];
    const bool may_be_curved = output.formula != nullptr || output.kind >= Output::Kind::kinetic;
    if ((may_be_curved && response.curves[i].rms == 0) ||
        (output.formula && output.formula->expression.switch_count() > 0))
      statics.compiler.warnings().push_back({scene.document()->file, 0, "", response.curves[i].output,
                                             "only its first-order part counts, which leaves out a square and cannot "
                                             "follow a kink. Record a linear output."});
  }
  harmonic.warn(statics.compiler.warnings());
  response.equilibrium.warnings = statics.compiler.warnings();
  return response;
}

}  // namespace hooke
