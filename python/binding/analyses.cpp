#include <cmath>

#include "binding.hpp"
#include "hooke/optimise.hpp"
#include "hooke/report.hpp"

namespace hooke::python {
namespace {

template <class Subject, class Result>
nb::object page_of(Subject subject, Result result) {
  return nb::cast(Page{[subject = std::move(subject), result = std::move(result)](const std::string& command) {
    return report_page(subject, result, command);
  }});
}

nb::dict equilibrium_of(const Equilibrium& rest) {
  const auto output_of = [](const OutputValue& one) { return nb::make_tuple(one.name, one.unit, one.value); };
  return dictionary({{"outputs", list_of(rest.outputs, output_of)},
                     {"layout", layout_of(rest.layout)},
                     {"frame", frame_of(rest.frame)},
                     {"warnings", diagnostics(rest.warnings)},
                     {"scene", nb::cast(rest.scene)}});
}

nb::dict statics(const Scene& scene, const Texts& record, bool redraw, nb::handle progress) {
  Equilibrium rest;
  Watch(progress).complete([&](const KeepGoing& keep_going) {
    rest = find_equilibrium(scene, {.record = record, .redraw = redraw, .progress = keep_going});
  });
  nb::dict found = equilibrium_of(rest);
  found["page"] = page_of(scene, std::move(rest));
  return found;
}

nb::dict modes(const Scene& scene, std::optional<int> count, nb::handle progress) {
  Modes all;
  Watch(progress).complete(
      [&](const KeepGoing& keep_going) { all = find_modes(scene, {.count = count, .progress = keep_going}); });
  nb::dict found = equilibrium_of(all.equilibrium);
  found["columns"] = dictionary({{"frequency_hz", column(all.modes, &Mode::frequency_hz)},
                                 {"damped_hz", column(all.modes, &Mode::damped_hz)},
                                 {"damping_ratio", column(all.modes, &Mode::damping_ratio)},
                                 {"modal_mass", column(all.modes, &Mode::modal_mass)}});
  found["shapes"] = list_of(all.modes, [](const Mode& mode) {
    return nb::make_tuple(array(mode.displacements), array(mode.angles), array(mode.rotations));
  });
  found["page"] = page_of(scene, std::move(all));
  return found;
}

nb::dict response(const Scene& scene, const std::string& input, const Numbers& frequencies, const Texts& record,
                  nb::handle progress) {
  Response swing;
  Watch(progress).complete([&](const KeepGoing& keep_going) {
    swing = find_response(scene, {input, copied(frequencies), record, keep_going});
  });
  nb::dict found = equilibrium_of(swing.equilibrium);
  found["input_unit"] = swing.input_unit;
  found["frequencies"] = array(swing.frequencies_hz);
  found["curves"] = list_of(swing.curves, [](const ResponseCurve& curve) {
    return nb::make_tuple(curve.output, curve.unit, array(curve.magnitude), array(curve.phase_deg));
  });
  found["page"] = page_of(scene, std::move(swing));
  return found;
}

nb::dict random_response(const Scene& scene, const std::string& input, const Psd& psd, const Texts& record,
                         nb::handle progress) {
  RandomResponse shaken;
  Watch(progress).complete([&](const KeepGoing& keep_going) {
    shaken = find_random_response(scene, {input, psd, record, keep_going});
  });
  nb::dict found = equilibrium_of(shaken.equilibrium);
  found["input_rms"] = psd.rms();
  found["frequencies"] = array(shaken.frequencies_hz);
  found["curves"] = list_of(shaken.curves, [](const RandomCurve& curve) {
    return nb::make_tuple(curve.output, curve.unit, curve.rms, array(curve.density));
  });
  found["page"] = page_of(scene, std::move(shaken));
  return found;
}

nb::dict best_point(const Scene& scene, const Texts& free, const std::string& minimise, const std::string& maximise,
                    const Texts& subject_to, const nb::dict& given, nb::handle progress) {
  OptimiseOptions options = {free, minimise, maximise, subject_to, run_options(given)};
  Optimum best;
  Watch(progress).complete([&](const KeepGoing& keep_going) {
    options.progress = keep_going;
    best = optimise(scene, options);
  });
  const auto named = [](const auto& one) { return nb::make_tuple(one.name, one.unit, one.value); };
  const auto trial_of = [](const Trial& one) { return nb::make_tuple(one.parameters, one.measures, one.is_feasible); };
  return dictionary({{"parameters", list_of(best.parameters, named)},
                     {"measures", list_of(best.measures, named)},
                     {"trials", list_of(best.trials, trial_of)},
                     {"shortfall", text(best.shortfall())},
                     {"warnings", diagnostics(best.warnings)},
                     {"page", page_of(scene, best)}});
}

Record read_record(const std::filesystem::path& file, const std::string& column, const std::string& time_column,
                   const std::string& unit, const std::string& time_unit, std::optional<double> dt) {
  return unlocked([&] { return Record::load(file, column, time_column, {unit, time_unit, dt}); });
}

nb::dict spectrum_columns(const Spectrum& peaks) {
  return dictionary({{"period", column(peaks.points, &SpectrumPoint::period)},
                     {"sd", column(peaks.points, &SpectrumPoint::sd)},
                     {"psv", column(peaks.points, &SpectrumPoint::psv)},
                     {"psa", column(peaks.points, &SpectrumPoint::psa)},
                     {"sv", column(peaks.points, &SpectrumPoint::sv)},
                     {"sa", column(peaks.points, &SpectrumPoint::sa)}});
}

nb::dict suite_by_period(const std::vector<Record>& records, double damping, const Numbers& periods, double scale,
                         nb::handle progress) {
  Spectra suite;
  Watch(progress).complete([&](const KeepGoing& keep_going) {
    suite = spectra(records, {damping, copied(periods), scale, keep_going});
  });
  std::vector<Diagnostic> warnings;
  for (const Record& record : records) warnings.insert(warnings.end(), record.warnings.begin(), record.warnings.end());
  return dictionary({{"names", list_of(suite.names, text)},
                     {"each", list_of(suite.each, spectrum_columns)},
                     {"mean", spectrum_columns(suite.mean)},
                     {"envelope", spectrum_columns(suite.envelope)},
                     {"warnings", diagnostics(warnings)},
                     {"page", page_of(records, suite)}});
}

nb::dict peaks_by_period(const Record& record, double damping, const Numbers& periods, double scale,
                         nb::handle progress) {
  Spectrum peaks;
  Watch(progress).complete([&](const KeepGoing& keep_going) {
    peaks = spectrum(record, {damping, copied(periods), scale, keep_going});
  });
  nb::dict found = spectrum_columns(peaks);
  found["description"] = text(record.description);
  found["warnings"] = diagnostics(record.warnings);
  found["page"] = page_of(record, peaks);
  return found;
}

Measurements measured_columns(Texts headers, const nb::list& arrays) {
  std::vector<std::vector<double>> columns;
  for (const nb::handle numbers : arrays) columns.push_back(copied(nb::cast<Numbers>(numbers)));
  return unlocked([&] { return Measurements::of(std::move(headers), columns); });
}

Match match_of(const Measurements& data, const std::string& output, const std::string& column,
               const std::string& time_column, const std::string& unit, const std::string& time_unit,
               std::optional<double> dt) {
  return unlocked([&] { return data.match(output, column, time_column, {unit, time_unit, dt}); });
}

nb::dict best_fit(const Scene& scene, const std::vector<Match>& matches, const Texts& free, bool offsets,
                  std::optional<double> start, const nb::dict& given, nb::handle progress) {
  FitOptions options = {.matches = matches, .free = free, .offsets = offsets, .run = run_options(given)};
  for (Match& match : options.matches) {
    match.trim(start, options.run.until.value_or(INFINITY));
    if (match.time.empty())
      throw InputError(Diagnostic{
          "", 0, "", "", "no data are left for '" + match.output + "'. Check its column, data_start and until."});
  }
  Fit best;
  Watch(progress).complete([&](const KeepGoing& keep_going) {
    options.progress = keep_going;
    best = fit(scene, options);
  });
  const auto parameter_of = [](const FittedParameter& one) {
    return nb::make_tuple(one.name, one.unit, one.value, one.std_error);
  };
  const auto curve_of = [](const FittedCurve& curve) {
    return nb::make_tuple(curve.data.output, curve.unit, array(curve.data.time), array(curve.data.value),
                          array(curve.fitted), array(curve.time), array(curve.value), text(curve.description));
  };
  return dictionary({{"parameters", list_of(best.parameters, parameter_of)},
                     {"correlations", nb::cast(best.correlations)},
                     {"curves", list_of(best.curves, curve_of)},
                     {"warnings", diagnostics(best.warnings)},
                     {"page", page_of(scene, best)}});
}

}  // namespace

void bind_analyses(nb::module_& module) {
  const auto any = nb::arg();
  const auto or_none = nb::arg().none();
  module.def("statics", &statics, any, any, any, or_none);
  module.def("modes", &modes, any, or_none, or_none);
  module.def("response", &response, any, any, any, any, or_none);
  const nb::class_<Record> record(module, "Record");
  module.def("read_record", &read_record, any, any, any, any, any, or_none);
  module.def("record", [](const std::string& name, const Numbers& time, const Numbers& acceleration) {
    return Record{name, copied(time), copied(acceleration)};
  });
  module.def("spectrum", &peaks_by_period, any, any, any, any, or_none);
  module.def("spectra", &suite_by_period, any, any, any, any, or_none);
  const nb::class_<Psd> psd(module, "Psd");
  module.def("read_psd", [](const std::filesystem::path& file, const std::string& column, const std::string& unit) {
    return unlocked([&] { return Psd::load(file, column, unit); });
  });
  module.def("psd", [](const Numbers& hertz, const Numbers& density) {
    return Psd{"psd", copied(hertz), copied(density)};
  });
  module.def("random_response", &random_response, any, any, any, any, or_none);
  module.def("optimise", &best_point, any, any, any, any, any, any, or_none);
  module.def("pieces_of", [](std::string_view list) { return pieces_of(list, ','); });
  nb::class_<Match>(module, "Match")
      .def("value_column", [](const Match& match) { return match.source.value_column; })
      .def("time_column", [](const Match& match) { return match.source.time_column; });
  nb::class_<Measurements>(module, "Measurements").def("match", &match_of, any, any, any, any, any, or_none);
  module.def("read_measurements",
             [](const std::filesystem::path& file) { return unlocked([&] { return Measurements::load(file); }); });
  module.def("measurements", &measured_columns);
  module.def("fit", &best_fit, any, any, any, any, or_none, any, or_none);
  module.def("value_list", [](std::string_view list, std::string_view unit) { return array(value_list(list, unit)); });
}

}  // namespace hooke::python
