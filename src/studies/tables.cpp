// The studies' results as CSV.

#include <algorithm>
#include <cmath>
#include <span>

#include "hooke/fit.hpp"
#include "hooke/optimise.hpp"
#include "hooke/spectrum.hpp"
#include "hooke/sweep.hpp"
#include "io/csv.hpp"

namespace hooke {
namespace {

/// Each with a comma after it.
void append_numbers(std::string& text, const std::vector<double>& numbers) {
  for (const double number : numbers) {
    append_number(text, number);
    text += ',';
  }
}

}  // namespace

std::string to_csv(const Spectrum& spectrum, bool with_sv_and_sa) {
  std::string text = with_sv_and_sa ? "period,sd,psv,psa,sv,sa\n" : "period,sd,psv,psa\n";
  for (const SpectrumPoint& point : spectrum.points) {
    append_numbers(text, {point.period, point.sd, point.psv, point.psa});
    if (with_sv_and_sa) append_numbers(text, {point.sv, point.sa});
    text.back() = '\n';
  }
  return text;
}

std::string to_csv(const Spectra& spectra, bool with_sv_and_sa) {
  std::vector<std::pair<std::string, const Spectrum*>> columns;
  for (std::size_t i = 0; i < spectra.names.size(); ++i) columns.emplace_back(spectra.names[i], &spectra.each[i]);
  columns.insert(columns.end(), {{"mean", &spectra.mean}, {"envelope", &spectra.envelope}});
  const std::vector<std::string> quantities = {".sd", ".psv", ".psa", ".sv", ".sa"};
  std::string text = "period,";
  for (const auto& [name, spectrum] : columns) {
    for (const std::string& quantity : std::span(quantities).first(with_sv_and_sa ? 5 : 3)) {
      append_cell(text, name + quantity);
      text += ',';
    }
  }
  text.back() = '\n';
  for (std::size_t row = 0; row < spectra.mean.points.size(); ++row) {
    append_numbers(text, {spectra.mean.points[row].period});
    for (const auto& [name, spectrum] : columns) {
      const SpectrumPoint& point = spectrum->points[row];
      append_numbers(text, {point.sd, point.psv, point.psa});
      if (with_sv_and_sa) append_numbers(text, {point.sv, point.sa});
    }
    text.back() = '\n';
  }
  return text;
}

std::string to_csv(const Optimum& optimum) {
  std::string text = "name,value\n";
  const auto add = [&](const std::string& name, double value) {
    append_cell(text, name);
    text += ',';
    append_number(text, value);
    text += '\n';
  };
  for (const FreeParameter& parameter : optimum.parameters) add(parameter.name, parameter.value);
  for (const OutputValue& measure : optimum.measures) add(measure.name, measure.value);
  return text;
}

std::string csv_header(const Sweep& sweep) {
  std::string text;
  for (const auto* columns : {&sweep.parameters(), &sweep.measures()}) {
    for (const SweepColumn& column : *columns) {
      append_cell(text, column.name);
      text += ',';
    }
  }
  if (!sweep.has_stop()) return text + "status\n";
  const bool is_taken = std::any_of(sweep.parameters().begin(), sweep.parameters().end(),
                                    [](const SweepColumn& column) { return column.name == "stopped"; });
  return text + (is_taken ? "status,stopped_\n" : "status,stopped\n");
}

std::string to_csv(const Sweep& sweep, const SweepRow& row) {
  std::string text;
  for (std::size_t i = 0; i < row.parameters.size(); ++i) {
    if (const std::vector<std::string>& files = sweep.parameters()[i].files; !files.empty())
      append_cell(text, files.at(static_cast<std::size_t>(row.parameters[i])));
    else if (!std::isnan(row.parameters[i]))
      append_number(text, row.parameters[i]);
    text += ',';
  }
  append_numbers(text, row.measures);
  text.append(sweep.measures().size() - row.measures.size(), ',');
  append_cell(text, row.failure.empty() ? "ok" : "failed: " + row.failure);
  if (sweep.has_stop()) text += !row.failure.empty() ? "," : row.stopped ? ",1" : ",0";
  return text + '\n';
}

std::string to_csv(const Fit& fit) {
  std::string text = "parameter,value,std_error\n";
  for (const FittedParameter& parameter : fit.parameters) {
    append_cell(text, parameter.name);
    text += ',';
    append_numbers(text, {parameter.value});
    if (parameter.std_error) append_number(text, *parameter.std_error);
    text += '\n';
  }
  return text;
}

std::string residuals_csv(const Fit& fit) {
  std::string text = "output,t,measured,fitted,residual\n";
  for (const FittedCurve& curve : fit.curves) {
    for (std::size_t i = 0; i < curve.fitted.size(); ++i) {
      append_cell(text, curve.data.output);
      text += ',';
      const double measured = curve.data.value[i];
      append_numbers(text, {curve.data.time[i], measured, curve.fitted[i], measured - curve.fitted[i]});
      text.back() = '\n';
    }
  }
  return text;
}

}  // namespace hooke
