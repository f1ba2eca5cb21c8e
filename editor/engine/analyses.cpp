#include <algorithm>

#include "convert.hpp"
#include "hooke/fit.hpp"
#include "hooke/modes.hpp"
#include "hooke/optimise.hpp"
#include "hooke/response.hpp"

namespace hooke::web {
namespace {

/// An analysis is cancelled by ending its worker, so this never interrupts.
KeepGoing telling(const val& progress) {
  return [progress](double share) {
    if (!progress.isUndefined()) progress(share);
    return true;
  };
}

val settle(const val& source, const val& progress) {
  return guarded([&] {
    const Equilibrium rest = find_equilibrium(scene_of(source), {.redraw = true, .progress = telling(progress)});
    return object({{"text", val(rest.scene.value().json())}, {"warnings", list(rest.warnings)}});
  });
}

val mode_to_web(const Mode& mode) {
  return object({{"frequencyHz", val(mode.frequency_hz)},
                 {"dampingRatio", val(mode.damping_ratio)},
                 {"displacements", to_web(mode.displacements)},
                 {"angles", to_web(mode.angles)},
                 {"rotations", to_web(mode.rotations)}});
}

val modes(const val& source, const val& count, const val& progress) {
  return guarded([&] {
    ModesOptions options{.progress = telling(progress)};
    if (count.isNumber()) options.count = count.as<int>();
    const Modes found = find_modes(scene_of(source), options);
    const Equilibrium& rest = found.equilibrium;
    return object({{"rest", object({{"layout", to_web(rest.layout)}, {"frame", to_web(rest.frame)}})},
                   {"modes", list(found.modes, mode_to_web)},
                   {"warnings", list(rest.warnings)}});
  });
}

val response_curve_to_web(const ResponseCurve& curve) {
  return object({{"output", val(curve.output)},
                 {"unit", val(curve.unit)},
                 {"magnitude", to_web(curve.magnitude)},
                 {"phaseDeg", to_web(curve.phase_deg)}});
}

val response(const val& source, const val& given, const val& progress) {
  return guarded([&] {
    const Response found = find_response(
        scene_of(source), {.input = given["input"].as<std::string>(),
                           .frequencies_hz = frequency_range(given["from"].as<double>(), given["to"].as<double>(),
                                                             given["points"].as<int>()),
                           .record = texts_of(given["outputs"]),
                           .progress = telling(progress)});
    return object({{"inputUnit", val(found.input_unit)},
                   {"frequenciesHz", to_web(found.frequencies_hz)},
                   {"curves", list(found.curves, response_curve_to_web)},
                   {"warnings", list(found.equilibrium.warnings)}});
  });
}

val read_psd(const std::string& file) {
  return guarded([&] {
    const Psd psd = Psd::load(file);
    return object({{"frequenciesHz", to_web(psd.frequencies_hz)},
                   {"density", to_web(psd.density)},
                   {"unit", val(psd.unit)},
                   {"description", val(psd.description)}});
  });
}

val random_curve_to_web(const RandomCurve& curve) {
  return object({{"output", val(curve.output)},
                 {"unit", val(curve.unit)},
                 {"rms", val(curve.rms)},
                 {"density", to_web(curve.density)}});
}

val random_response(const val& source, const val& given, const val& progress) {
  return guarded([&] {
    const val psd = given["psd"];
    const RandomResponse found =
        find_random_response(scene_of(source), {.input = given["input"].as<std::string>(),
                                                .psd = {.name = "the spectrum",
                                                        .frequencies_hz = numbers_of(psd["frequenciesHz"]),
                                                        .density = numbers_of(psd["density"]),
                                                        .unit = psd["unit"].as<std::string>()},
                                                .record = texts_of(given["outputs"]),
                                                .progress = telling(progress)});
    return object({{"inputUnit", val(found.input_unit)},
                   {"inputRms", val(found.psd.rms())},
                   {"frequenciesHz", to_web(found.frequencies_hz)},
                   {"curves", list(found.curves, random_curve_to_web)},
                   {"warnings", list(found.equilibrium.warnings)}});
  });
}

val free_parameter_to_web(const FreeParameter& parameter) {
  return object({{"name", val(parameter.name)},
                 {"unit", val(parameter.unit)},
                 {"given", val(parameter.given)},
                 {"min", val(parameter.min)},
                 {"max", val(parameter.max)},
                 {"value", val(parameter.value)}});
}

val measure_to_web(const OutputValue& measure) {
  return object({{"name", val(measure.name)}, {"unit", val(measure.unit)}, {"value", val(measure.value)}});
}

val condition_to_web(const Requirement& condition) {
  return object({{"text", val(condition.text)},
                 {"measure", val(static_cast<double>(condition.measure))},
                 {"limit", val(condition.limit)},
                 {"isMet", val(condition.is_met)}});
}

val trial_to_web(const Trial& trial) {
  return object({{"parameters", to_web(trial.parameters)},
                 {"measures", to_web(trial.measures)},
                 {"isFeasible", val(trial.is_feasible)}});
}

val find_optimum(const val& source, const val& given, const val& progress) {
  return guarded([&] {
    OptimiseOptions options{.free = texts_of(given["free"]), .subject_to = texts_of(given["conditions"])};
    (given["isMaximum"].as<bool>() ? options.maximise : options.minimise) = given["measure"].as<std::string>();
    options.run.threads = 1;
    options.progress = telling(progress);
    const Optimum found = optimise(scene_of(source), options);
    return object({{"parameters", list(found.parameters, free_parameter_to_web)},
                   {"measures", list(found.measures, measure_to_web)},
                   {"conditions", list(found.conditions, condition_to_web)},
                   {"trials", list(found.trials, trial_to_web)},
                   {"shortfall", val(found.shortfall())},
                   {"warnings", list(found.warnings)}});
  });
}

Measurements measurements_of(const val& data) {
  return Measurements::parse(data["bytes"].as<std::string>(), data["name"].as<std::string>());
}

/// The columns' names, and for each the number from 1 of the one that times it: 0 for a step, and -1 if it cannot be
/// read.
val columns(const val& data) {
  return guarded([&] {
    constexpr std::size_t most_tried = 32;
    const Measurements measurements = measurements_of(data);
    const std::vector<std::string> names = measurements.columns();
    std::vector<double> time_columns(names.size(), -1);
    for (std::size_t column = 0; column < std::min(names.size(), most_tried); ++column) {
      try {
        time_columns[column] = measurements.match("", std::to_string(column + 1)).source.time_column;
      } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): a fit to that column reports it
      }
    }
    return object({{"names", list(names)}, {"timeColumns", to_web(time_columns)}});
  });
}

val parameter_to_web(const FittedParameter& parameter) {
  return object({{"name", val(parameter.name)},
                 {"unit", val(parameter.unit)},
                 {"guess", val(parameter.guess)},
                 {"value", val(parameter.value)},
                 {"stdError", parameter.std_error ? val(*parameter.std_error) : val::undefined()}});
}

val match_to_web(const Match& match) {
  return object({{"output", val(match.output)},
                 {"name", val(match.name)},
                 {"unit", val(match.unit)},
                 {"time", to_web(match.time)},
                 {"value", to_web(match.value)}});
}

std::vector<Match> matches_of(const val& given) {
  const Measurements data = measurements_of(given["data"]);
  std::vector<Match> matches;
  for (const val& match : emscripten::vecFromJSArray<val>(given["matches"])) {
    FileUnits units{.unit = match["unit"].as<std::string>(), .time_unit = given["timeUnit"].as<std::string>()};
    if (given["dt"].isNumber()) units.dt = given["dt"].as<double>();
    matches.push_back(data.match(match["output"].as<std::string>(), match["column"].as<std::string>(),
                                 given["timeColumn"].as<std::string>(), units));
  }
  return matches;
}

val measured(const val& given) {
  return guarded([&] { return list(matches_of(given), match_to_web); });
}

val fitted_curve_to_web(const FittedCurve& curve) {
  return object({{"data", match_to_web(curve.data)},
                 {"unit", val(curve.unit)},
                 {"time", to_web(curve.time)},
                 {"value", to_web(curve.value)},
                 {"rmsResidual", val(curve.rms_residual)},
                 {"explained", val(curve.explained)},
                 {"description", val(curve.description)}});
}

val fit_to_data(const val& source, const val& given, const val& progress) {
  return guarded([&] {
    FitOptions options{.matches = matches_of(given), .free = texts_of(given["free"])};
    options.offsets = given["offsets"].as<bool>();
    options.progress = telling(progress);
    std::optional<double> start;
    if (given["start"].isNumber()) start = given["start"].as<double>();
    for (Match& match : options.matches) match.trim(start, given["duration"].as<double>());
    const Fit found = fit(scene_of(source), options);
    return object({{"parameters", list(found.parameters, parameter_to_web)},
                   {"curves", list(found.curves, fitted_curve_to_web)},
                   {"warnings", list(found.warnings)}});
  });
}

}  // namespace

EMSCRIPTEN_BINDINGS(analyses) {
  emscripten::function("settle", settle);
  emscripten::function("modes", modes);
  emscripten::function("response", response);
  emscripten::function("readPsd", read_psd);
  emscripten::function("randomResponse", random_response);
  emscripten::function("optimise", find_optimum);
  emscripten::function("columns", columns);
  emscripten::function("measured", measured);
  emscripten::function("fit", fit_to_data);
}

}  // namespace hooke::web
