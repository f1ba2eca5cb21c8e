#include <algorithm>
#include <optional>

#include "base/format.hpp"
#include "base/ranges.hpp"
#include "hooke/report.hpp"
#include "io/report/frame_buffer.hpp"
#include "io/report/trace.hpp"

namespace hooke {

using namespace report;

namespace {

constexpr std::size_t most_plots = 48, most_peaks = 2000, most_events = 2000;

std::int64_t size_of(const Simulation& simulation) {
  const Statistics statistics = simulation.statistics();
  return statistics.nodes + statistics.links;
}

const std::vector<std::string>& ledger_outputs() {
  static const std::vector<std::string> outputs = {"energy.kinetic",    "energy.gravity",  "energy.elastic",
                                                   "energy.dissipated", "energy.supplied", "energy.error"};
  return outputs;
}

/// True peaks need several looks in each step, which makes a large scene several times slower.
bool can_afford_peaks(const Simulation& simulation) { return size_of(simulation) <= 5000; }

}  // namespace

struct RunReport::Implementation {
  Implementation(Simulation& observed, Scene source)
      : simulation(observed), scene(std::move(source)), start(observed.time()), size(size_of(observed)) {
    has_ended = observed.resumed_from() && (start >= observed.until() || observed.stopped());
    const std::size_t plots = std::min(observed.columns().size(), most_plots);
    const std::size_t points = std::min<std::size_t>(100'000 / std::max<std::size_t>(plots, 1), 24'000);
    traces.assign(plots, Trace(start, observed.until(), points));
    ledger.assign(ledger_outputs().size(), Trace(start, observed.until(), 4000));
    extremes.resize(std::min(observed.columns().size(), most_peaks));
  }

  void add_values(double time, std::span<const double> values) {
    for (std::size_t i = 0; i < traces.size(); ++i) traces[i].add(time, values[i]);
    for (std::size_t i = 0; i < extremes.size(); ++i) extremes[i].add({time, values[i]});
  }

  void read_ledger(double time) {
    ledger_time = time;
    if (ledger.empty()) return;
    try {
      const Numbers energies = simulation.values(ledger_outputs());
      for (std::size_t i = 0; i < ledger.size(); ++i) ledger[i].add(time, energies[i]);
    } catch (const InputError&) {
      ledger.clear();               // the simulation keeps none
    } catch (const SolverError&) {  // NOLINT(bugprone-empty-catch): an energy that is not finite leaves a gap
    }
  }

  void add_outputs(Page& page) const;
  void add_settings(Page& page) const;

  Simulation& simulation;
  Scene scene;
  double start, ledger_time = 0;
  std::int64_t size, event_count = 0;
  bool has_ended = false;
  std::optional<FrameBuffer> frames;
  std::vector<Trace> traces, ledger;
  std::vector<Trace::Stretch> extremes;
  std::vector<Value> events;
};

Simulation RunReport::simulation(const Scene& scene, RunOptions options) {
  options.ledger = true;
  Simulation plain(scene, options);
  if (options.peaks || !can_afford_peaks(plain)) return plain;
  options.peaks = true;
  return Simulation(scene, options);
}

RunReport::RunReport(Simulation& simulation, const Scene& scene)
    : implementation_(std::make_unique<Implementation>(simulation, scene)) {
  require_report_page();
}

RunReport::~RunReport() = default;

double RunReport::next_look() const {
  const Implementation& own = *implementation_;
  return own.frames ? own.frames->next_time() : own.start;
}

void RunReport::look(double time, std::span<const double> values) {
  Implementation& own = *implementation_;
  const Frame frame = own.simulation.frame();
  if (!own.frames) own.frames.emplace(own.simulation.layout(), frame, own.simulation.until(), own.size);
  own.frames->add(frame);
  own.add_values(time, values);
  own.read_ledger(time);
}

void RunReport::row(double time, std::span<const double> values) {
  Implementation& own = *implementation_;
  own.add_values(time, values);
  own.has_ended = time >= own.simulation.until() || own.simulation.stopped();
  if (own.has_ended && own.frames) own.frames->add_last(own.simulation.frame());
  const double interval = (own.simulation.until() - own.start) * static_cast<double>(own.size + 20) / 1e6;
  if (own.has_ended || time > own.ledger_time + interval) own.read_ledger(time);
}

void RunReport::event(const Event& event) {
  Implementation& own = *implementation_;
  ++own.event_count;
  if (own.events.size() < most_events)
    own.events.push_back(
        json_of(std::vector{json_of(event.time), json_of(shortened(event.part, 100)), json_of(event.name)}));
}

void RunReport::Implementation::add_outputs(Page& page) const {
  const std::vector<std::string>& columns = simulation.columns();
  const std::vector<Peak> peaks = simulation.peaks();
  std::vector<Value> outputs;
  bool has_poles = false;
  for (std::size_t i = 0; i < extremes.size(); ++i) {
    Trace::Stretch range = extremes[i];
    const auto peak = ranges::find_if(peaks, [&](const Peak& one) { return one.output == columns[i]; });
    if (peak != peaks.end() && !std::isfinite(peak->max - peak->min))
      has_poles = true;
    else if (peak != peaks.end())
      range = {{peak->time_of_min, peak->min}, {peak->time_of_max, peak->max}};
    if (range.is_empty()) continue;
    Value& output = outputs.emplace_back(
        json_object({{"name", json_of(shortened(columns[i], 100))},
                     {"unit", json_of(simulation.unit(columns[i]))},
                     {"peak", json_of(Numbers{range.lowest.y, range.lowest.x, range.highest.y, range.highest.x})}}));
    if (i >= traces.size()) continue;
    Trace trace = traces[i];
    for (const Trace::Point& point : {range.lowest, range.highest}) trace.add(point.x, point.y);
    add_member(output, "trace", trace.json());
  }
  page.set("outputs", json_of(outputs));
  page.set("hasTruePeaks", json_of(!peaks.empty() && !has_poles));
  if (columns.size() > traces.size())
    page.add_note(formatted("The plots show the first {} of the {} outputs.", traces.size(), columns.size()));
  if (columns.size() > extremes.size())
    page.add_note(formatted("The peaks are those of the first {}.", extremes.size()));
}

void RunReport::Implementation::add_settings(Page& page) const {
  const Statistics run = simulation.statistics();
  page.add_setting("Method", run.method);
  page.add_setting("Until", formatted("{:.9g} s", simulation.until()));
  page.add_setting("Sample", formatted("{:.9g} s", simulation.sample()));
  page.add_setting("Nodes", std::to_string(run.nodes));
  page.add_setting("Links", std::to_string(run.links));
  page.add_setting("Steps", formatted("{} taken, {} rejected", run.steps, run.rejected));
  page.add_inputs(simulation.input_files());
}

std::string RunReport::page(const std::string& command, const std::string& failure) const {
  const Implementation& own = *implementation_;
  Page page("run", command);
  page.set_scene(own.scene);
  const double time = own.simulation.time();
  if (!failure.empty())
    page.set("failure", json_of("The run could not go on: " + shortened(failure, 2000)));
  else if (!own.has_ended)
    page.set("failure", json_of(formatted("The run was interrupted at t = {:.6g} s.", time)));
  else if (own.simulation.stopped())
    page.add_note(formatted("A change stopped the run at t = {:.6g} s.", time));
  if (own.start > 0 && own.simulation.resumed_from())
    page.add_note(formatted("The run was resumed at t = {:.6g} s. The animation, plots and events start there{}.",
                            own.start,
                            own.simulation.peaks().empty() ? ", as do the peaks" : "; the peaks are of the whole run"));
  if (own.frames) own.frames->add_to(page);
  own.add_outputs(page);
  std::vector<Value> ledger;
  for (const Trace& trace : own.ledger) ledger.push_back(trace.json());
  page.set("ledger", json_of(ledger));
  page.set("events", json_of(own.events));
  page.set("eventCount", json_of(own.event_count));
  own.add_settings(page);
  page.add_warnings(own.simulation.warnings());
  return page.finish();
}

}  // namespace hooke
