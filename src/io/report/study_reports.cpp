// The pages of spectra, of a fit and of an optimum.

#include <algorithm>

#include "base/format.hpp"
#include "base/ranges.hpp"
#include "base/suggest.hpp"
#include "hooke/report.hpp"
#include "io/report/trace.hpp"

namespace hooke {

using namespace report;

std::string Optimum::shortfall() const {
  if (is_feasible) return {};
  std::vector<std::string> place, missed;
  for (const FreeParameter& one : parameters) place.push_back(formatted("{} = {:.6g}", one.name, one.value));
  for (const Requirement& condition : conditions)
    if (const OutputValue& measure = measures[condition.measure]; !condition.is_met)
      missed.push_back(formatted("{} is {:.6g} for a limit of {:.6g}", measure.name, measure.value, condition.limit));
  return formatted(
      "no point that was found meets the conditions. The nearest is {}, where {}. Widen the parameters' "
      "ranges, or ease the conditions.",
      listed(place, "and"), listed(missed, "and"));
}

std::string report_page(const Record& record, const Spectrum& spectrum, const std::string& command) {
  constexpr std::size_t most_periods = 20'000;
  Page page("spectrum", command);
  page.set("title", json_of(std::filesystem::path(record.name).filename().string()));
  // A scale is taken to be what brings a record in g, or any other unit, to SI.
  const bool is_si = record.unit.empty() || spectrum.scale != 1 || record.unit.starts_with("m/s");
  page.set("unit", json_of(is_si ? "m/s^2" : shortened(record.unit, 20)));
  page.set("damping", json_of(spectrum.damping));
  Numbers scaled = record.acceleration;
  for (double& value : scaled) value *= spectrum.scale;
  page.set("record", trace_json(record.time, scaled, 60'000));

  std::vector<SpectrumPoint> points = spectrum.points;
  ranges::sort(points, [](const auto& a, const auto& b) { return a.period < b.period; });
  const std::size_t stride = points.size() / most_periods + 1;
  for (const auto& [name, member] : {std::pair{"period", &SpectrumPoint::period},
                                     {"sd", &SpectrumPoint::sd},
                                     {"psv", &SpectrumPoint::psv},
                                     {"psa", &SpectrumPoint::psa},
                                     {"sv", &SpectrumPoint::sv},
                                     {"sa", &SpectrumPoint::sa}}) {
    Numbers column;
    for (std::size_t i = 0; i < points.size(); i += stride) column.push_back(points[i].*member);
    page.set(name, packed(column));
  }
  if (stride > 1) page.add_note(formatted("This page has one in {} of the periods.", stride));
  if (spectrum.interrupted) page.set("failure", json_of("The spectrum was interrupted before its last period."));
  page.add_setting("Damping ratio", formatted("{}", spectrum.damping));
  page.add_setting("Scale", formatted("{}", spectrum.scale));
  page.add_setting("Record",
                   formatted("{} points over {:.6g} s", record.time.size(), record.time.back() - record.time.front()));
  if (!record.description.empty()) page.add_setting("Read", shortened(record.description, 300));
  if (record.unit.empty()) page.add_setting("The record's unit", "taken as m/s²");
  page.add_warnings(record.warnings);
  return page.finish();
}

std::string report_page(const Scene& scene, const Fit& fit, const std::string& command) {
  Page page("fit", command);
  page.set_scene(scene);
  std::vector<Value> parameters, curves;
  for (const FittedParameter& parameter : fit.parameters)
    parameters.push_back(json_object({{"name", json_of(parameter.name)},
                                      {"unit", json_of(parameter.unit)},
                                      {"guess", json_of(parameter.guess)},
                                      {"value", json_of(parameter.value)},
                                      {"error", parameter.std_error ? json_of(*parameter.std_error) : Value{}}}));
  for (const FittedCurve& curve : fit.curves) {
    const std::size_t most_points =
        std::max<std::size_t>(std::min<std::size_t>(100'000 / fit.curves.size(), 30'000), 10);
    Numbers residuals = curve.data.value;
    for (std::size_t i = 0; i < residuals.size(); ++i) residuals[i] -= curve.fitted[i];
    curves.push_back(json_object({{"output", json_of(curve.data.output)},
                                  {"name", json_of(shortened(curve.data.name, 100))},
                                  {"unit", json_of(curve.unit)},
                                  {"count", json_of(residuals.size())},
                                  {"rms", json_of(curve.rms_residual)},
                                  {"explained", json_of(curve.explained)},
                                  {"data", trace_json(curve.data.time, curve.data.value, most_points)},
                                  {"model", trace_json(curve.time, curve.value, most_points)},
                                  {"residuals", trace_json(curve.data.time, residuals, most_points)}}));
    if (residuals.size() > most_points)
      page.add_note(
          formatted("Where the points of '{}' crowd, the plots keep the highest and lowest.", curve.data.output));
  }
  page.set("parameters", json_of(parameters));
  page.set("correlations", json_of(fit.correlations));
  page.set("curves", json_of(curves));
  if (fit.interrupted) page.set("failure", json_of("The fit was interrupted. These are the best values so far."));
  for (const FittedCurve& curve : fit.curves)
    if (!curve.description.empty()) page.add_setting(curve.data.output, shortened(curve.description, 300));
  page.add_setting("Runs", formatted("{}", fit.runs));
  page.add_warnings(fit.warnings);
  return page.finish();
}

std::string report_page(const std::vector<Record>& records, const Spectra& spectra, const std::string& command) {
  constexpr std::size_t most_records = 100, most_values = 100'000;
  Page page("spectra", command);
  page.set("title", json_of(formatted("{} records", records.size())));
  page.set("damping", json_of(spectra.mean.damping));
  const std::size_t shown = std::min(records.size(), most_records);
  const std::size_t stride = spectra.mean.points.size() * (shown + 2) / most_values + 1;
  const auto column = [&](const Spectrum& spectrum, double SpectrumPoint::*member) {
    std::vector<SpectrumPoint> points = spectrum.points;
    ranges::sort(points, [](const auto& a, const auto& b) { return a.period < b.period; });
    Numbers values;
    for (std::size_t i = 0; i < points.size(); i += stride) values.push_back(points[i].*member);
    return packed(values, member == &SpectrumPoint::period ? Precision::full : Precision::single);
  };
  const auto spectrum_json = [&](const std::string& name, const Spectrum& spectrum) {
    return json_object({{"name", json_of(shortened(name, 100))},
                        {"psa", column(spectrum, &SpectrumPoint::psa)},
                        {"psv", column(spectrum, &SpectrumPoint::psv)},
                        {"sd", column(spectrum, &SpectrumPoint::sd)},
                        {"sa", column(spectrum, &SpectrumPoint::sa)},
                        {"sv", column(spectrum, &SpectrumPoint::sv)}});
  };
  std::vector<Value> each;
  for (std::size_t i = 0; i < shown; ++i) {
    const Record& record = records[i];
    Value& entry = each.emplace_back(spectrum_json(spectra.names[i], spectra.each[i]));
    const auto [least, most] = std::minmax_element(record.acceleration.begin(), record.acceleration.end());
    add_member(entry, "peak", json_of(std::abs(spectra.mean.scale) * std::max(-*least, *most)));
    add_member(entry, "duration", json_of(record.time.back() - record.time.front()));
    add_member(entry, "description", json_of(shortened(record.description, 300)));
  }
  page.set("period", column(spectra.mean, &SpectrumPoint::period));
  page.set("records", json_of(each));
  page.set("mean", spectrum_json("mean", spectra.mean));
  page.set("envelope", spectrum_json("envelope", spectra.envelope));
  if (stride > 1) page.add_note(formatted("This page has one in {} of the periods.", stride));
  if (shown < records.size())
    page.add_note(formatted("These are the first {} records; the mean and the envelope count all.", shown));
  if (spectra.interrupted) page.set("failure", json_of("The spectra were interrupted before their last period."));
  page.add_setting("Damping ratio", formatted("{}", spectra.mean.damping));
  page.add_setting("Scale", formatted("{}", spectra.mean.scale));
  for (const Record& record : records) page.add_warnings(record.warnings);
  return page.finish();
}

std::string report_page(const Scene& scene, const Optimum& optimum, const std::string& command) {
  Page page("optimum", command);
  page.set_scene(scene);
  const std::size_t stride =
      optimum.trials.size() * (optimum.parameters.size() + optimum.measures.size()) / 400'000 + 1;
  const auto column = [&](const auto& value_of) {
    Numbers values;
    for (std::size_t i = 0; i < optimum.trials.size(); i += stride) values.push_back(value_of(optimum.trials[i]));
    return packed(values);
  };
  std::vector<Value> parameters, measures, conditions;
  for (const FreeParameter& one : optimum.parameters)
    parameters.push_back(
        json_object({{"name", json_of(one.name)},
                     {"unit", json_of(one.unit)},
                     {"value", json_of(one.value)},
                     {"given", json_of(one.given)},
                     {"min", json_of(one.min)},
                     {"max", json_of(one.max)},
                     {"trials", column([&](const Trial& trial) { return trial.parameters[parameters.size()]; })}}));
  for (const OutputValue& one : optimum.measures)
    measures.push_back(json_object({{"name", json_of(shortened(one.name, 100))},
                                    {"unit", json_of(one.unit)},
                                    {"value", json_of(one.value)},
                                    {"trials", column([&](const Trial& trial) {
                                       return trial.measures.empty() ? NAN : trial.measures[measures.size()];
                                     })}}));
  for (const Requirement& one : optimum.conditions)
    conditions.push_back(json_object({{"text", json_of(shortened(one.text, 200))},
                                      {"measure", json_of(one.measure)},
                                      {"limit", json_of(one.limit)},
                                      {"isMet", json_of(one.is_met)}}));
  page.set("parameters", json_of(parameters));
  page.set("measures", json_of(measures));
  page.set("conditions", json_of(conditions));
  page.set("isMaximum", json_of(optimum.is_maximum));
  page.set("feasible", column([](const Trial& trial) { return trial.is_feasible ? 1.0 : 0.0; }));
  if (stride > 1) page.add_note(formatted("The plots show one in {} of the runs.", stride));
  if (optimum.interrupted)
    page.set("failure", json_of("The search was interrupted. These are the best values so far."));
  else if (!optimum.is_feasible)
    page.set("failure", json_of("N" + optimum.shortfall().substr(1)));
  page.add_setting("Runs", formatted("{}", optimum.trials.size()));
  page.add_inputs(optimum.input_files);
  page.add_warnings(optimum.warnings);
  return page.finish();
}

}  // namespace hooke
