#include "binding.hpp"
#include "hooke/report.hpp"
#include "hooke/results.hpp"
#include "hooke/vtk.hpp"

namespace hooke::python {
namespace {

namespace fs = std::filesystem;

/// Keeps a run's rows and events, and passes them on to the report and the files.
struct Recorder : Observer {
  void row(double time, std::span<const double> values) override {
    rows.push_back(time);
    rows.insert(rows.end(), values.begin(), values.end());
    if (writer) writer->row(time, values);
    if (report) report->row(time, values);
    if (vtk) vtk->row(time, values);
  }
  void event(const Event& event) override {
    events.push_back(event);
    if (writer) writer->event(event);
    if (report) report->event(event);
  }
  bool progress(double time) override {
    return (!writer || writer->progress(time)) && keep_going(until > 0 ? time / until : 1);
  }
  [[nodiscard]] double next_look() const override { return report ? report->next_look() : Observer::next_look(); }
  void look(double time, std::span<const double> values) override {
    if (report) report->look(time, values);
  }

  double until = 0;
  Watch::KeepGoing keep_going;
  std::vector<double> rows;
  std::vector<Event> events;
  std::optional<ResultWriter> writer;
  std::optional<RunReport> report;
  std::optional<VtkWriter> vtk;
};

nb::list events_of(const std::vector<Event>& events) {
  return list_of(events, [](const Event& event) { return nb::make_tuple(event.time, event.part, event.name); });
}

nb::dict statistics_of(const Statistics& run) {
  return dictionary({{"method", text(run.method)},
                     {"steps", nb::cast(run.steps)},
                     {"rejected", nb::cast(run.rejected)},
                     {"evaluations", nb::cast(run.evaluations)},
                     {"nodes", nb::cast(run.nodes)},
                     {"links", nb::cast(run.links)},
                     {"threads", nb::cast(run.threads)},
                     {"setup_seconds", nb::cast(run.setup_seconds)},
                     {"step_seconds", nb::cast(run.step_seconds)},
                     {"energy_drift", nb::cast(run.energy_drift)},
                     {"stepped_over", nb::cast(run.stepped_over)},
                     {"tuned_share", nb::cast(run.tuned_share())},
                     {"untuned_part", nb::cast(run.untuned_part)},
                     {"untuned_field", nb::cast(run.untuned_field)}});
}

/// A run that fails or is interrupted still gives what it has, with the "error". `paths` has any of "scene", "resume",
/// "out", "events", "checkpoint" and "vtk".
nb::dict run_scene(const Scene& scene, const nb::dict& given, bool with_report, std::map<std::string, fs::path> paths,
                   const std::string& command, nb::handle progress) {
  const ResultFiles files = {
      .rows = paths["out"], .events = paths["events"], .checkpoint = paths["checkpoint"], .inputs = {paths["scene"]}};
  RunOptions options = run_options(given);
  options.checkpoints = !files.checkpoint.empty();
  Simulation simulation = unlocked([&] {
    if (!paths["resume"].empty()) return Simulation(scene, options, Checkpoint::load(paths["resume"]));
    return with_report ? RunReport::simulation(scene, options) : Simulation(scene, options);
  });
  const double resumed_at = simulation.time();
  Recorder recorder;
  recorder.until = simulation.until();
  if (with_report) recorder.report.emplace(simulation, scene);
  unlocked([&] {
    if (!paths["vtk"].empty())
      recorder.vtk.emplace(simulation, paths["vtk"],
                           std::vector{paths["scene"], files.rows, files.events, files.checkpoint});
    if (!files.rows.empty() || !files.events.empty() || options.checkpoints) recorder.writer.emplace(simulation, files);
  });
  const nb::object error = Watch(progress).attempt([&](const Watch::KeepGoing& keep_going) {
    recorder.keep_going = keep_going;
    simulation.run(recorder);
  });
  unlocked([&] {
    if (recorder.writer) recorder.writer->finish();
    if (recorder.vtk) recorder.vtk->finish();
  });
  const std::string failure = error.is_none() ? "" : nb::str(error).c_str();
  const auto peak_of = [](const Peak& peak) {
    return nb::make_tuple(peak.output, peak.min, peak.time_of_min, peak.max, peak.time_of_max,
                          peak.is_min_nominal || peak.is_max_nominal);
  };
  return dictionary(
      {{"error", error},
       {"resumed_at", nb::cast(resumed_at)},
       {"partial_files", nb::cast(recorder.writer ? recorder.writer->partial_files() : std::vector<fs::path>{})},
       {"columns", nb::cast(simulation.columns())},
       {"units", list_of(simulation.columns(), [&](const std::string& name) { return simulation.unit(name); })},
       {"rows", array(std::move(recorder.rows))},
       {"events", events_of(recorder.events)},
       {"peaks", list_of(simulation.peaks(), peak_of)},
       {"statistics", statistics_of(simulation.statistics())},
       {"warnings", diagnostics(simulation.warnings())},
       {"page",
        recorder.report ? text(unlocked([&] { return recorder.report->page(command, failure); })) : nb::none()}});
}

nb::tuple advance(Simulation& simulation, double time, nb::handle progress) {
  const double start = simulation.time();
  std::vector<Event> events;
  const nb::object error = Watch(progress).attempt([&](const Watch::KeepGoing& keep_going) {
    events = simulation.advance_to(time, [&](double now) { return keep_going((now - start) / (time - start)); });
  });
  return nb::make_tuple(events_of(events), error);
}

}  // namespace

void bind_simulation(nb::module_& module) {
  using Release = nb::call_guard<Unlocked>;
  module.def("run", &run_scene, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
  module.def("simulation", [](const Scene& scene, const nb::dict& given) {
    const RunOptions options = run_options(given);
    return unlocked([&] { return Simulation(scene, options); });
  });
  nb::class_<Snapshot>(module, "Snapshot").def("time", &Snapshot::time);
  // hooke.Simulation lets one thread at a time use one of these.
  nb::class_<Simulation>(module, "Simulation")
      .def("advance_to", &advance, nb::arg(), nb::arg().none())
      .def("set", &Simulation::set, Release())
      .def("value", &Simulation::value)
      .def("unit", &Simulation::unit)
      .def("layout", [](const Simulation& own) { return layout_of(unlocked([&] { return own.layout(); })); })
      .def("frame", [](Simulation& own) { return frame_of(unlocked([&] { return own.frame(); })); })
      .def("snapshot", &Simulation::snapshot)
      .def("restore", &Simulation::restore, Release())
      .def("time", &Simulation::time)
      .def("stopped", &Simulation::stopped)
      .def("warnings", [](const Simulation& own) { return diagnostics(own.warnings()); });
}

}  // namespace hooke::python
