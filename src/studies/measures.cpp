#include "studies/measures.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "analysis/spectrum/record_oscillator.hpp"
#include "base/format.hpp"
#include "base/ranges.hpp"
#include "base/suggest.hpp"
#include "hooke/modes.hpp"
#include "scene/document.hpp"
#include "scene/text/text_scan.hpp"
#include "studies/phrases.hpp"

namespace hooke {
namespace {

class LastRow : public Observer {
 public:
  explicit LastRow(const std::function<bool()>& keep_going) : keep_going_(keep_going) {}
  void row(double /*time*/, std::span<const double> row) override { values.assign(row.begin(), row.end()); }
  bool progress(double /*time*/) override { return !keep_going_ || keep_going_(); }

  std::vector<double> values;

 private:
  const std::function<bool()>& keep_going_;
};

void add_warnings(const std::vector<Diagnostic>& warnings, SweepRow& row) {
  for (const Diagnostic& warning : warnings)
    if (ranges::none_of(row.warnings, [&](const Diagnostic& known) { return known.text() == warning.text(); }))
      row.warnings.push_back(warning);
}

}  // namespace

void Measures::add(const std::string& text, const Scene& scene, const std::string& option) {
  constexpr double most_modes = 500, shortest_period = 1e-12, longest_period = 1e12;
  const std::vector<std::string> names = {"max", "min",  "max_abs", "t_max",  "t_min",     "mean",
                                          "rms", "last", "psa",     "static", "frequency", "damping_ratio"};
  const std::optional<Call> call = call_in(text);
  const auto name = ranges::find(names, call ? call->name : "");
  Measure measure = {.kind = static_cast<Kind>(name - names.begin()), .option = option};
  const std::size_t fewest = measure.kind == Kind::psa ? 2 : 1, most = measure.kind < Kind::last ? 3 : fewest;
  if (!call || name == names.end() || call->arguments.size() < fewest || call->arguments.size() > most ||
      ranges::contains(call->arguments, ""))
    text_scan::refuse(
        option, 0,
        formatted("{} is no measure.{} Write max, min, max_abs, t_max, t_min, mean, rms, last or static "
                  "of one output, such as max(m.x); psa(OUTPUT, PERIOD); or frequency(N) or "
                  "damping_ratio(N) of a mode.",
                  text_scan::excerpt(text), call && name == names.end() ? did_you_mean(call->name, names) : ""));
  const auto refuse = [&](const std::string& problem) {
    text_scan::refuse(option, 0, formatted("{}: {}", text_scan::excerpt(text), problem));
  };
  const auto number = [&](std::size_t argument, const char* unit) {
    try {
      return scene.evaluate(call->arguments[argument], unit);
    } catch (const InputError& error) {
      refuse(error.problems().front().message +
             (measure.kind < Kind::last ? " After the output come the times from and to which it is measured." : ""));
    }
    return 0.0;
  };
  if (measure.kind >= Kind::frequency) {
    const double mode = number(0, "1");
    if (mode < 1 || mode > most_modes || mode != std::floor(mode))
      refuse(formatted("give the mode's number, from 1 to {}.", most_modes));
    measure.place = static_cast<std::size_t>(mode) - 1;
    mode_count_ = std::max(mode_count_, measure.place + 1);
    return measures_.push_back(measure);
  }
  if (measure.kind == Kind::psa) {
    measure.period = number(1, "s");
    if (measure.period == 0)
      measure.kind = Kind::max_abs;
    else if (measure.period < shortest_period || measure.period > longest_period)
      refuse(formatted("give a period of 0, or from {:.0e} to {:.0e} s.", shortest_period, longest_period));
  }
  if (most == 3 && call->arguments.size() > 1) measure.from = number(1, "s");
  if (call->arguments.size() > 2) measure.to = number(2, "s");
  if (!(measure.from >= 0 && measure.from < measure.to)) refuse("give a time from 0 up, and then perhaps a later one.");
  add(measure, call->arguments[0]);
}

void Measures::add(Measure measure, std::string output) {
  if (measure.kind == Kind::last && output == "t") return measures_.push_back({Kind::end_time});
  measure.output = output;
  const bool is_greatest = measure.kind == Kind::max || measure.kind == Kind::t_max;
  const bool is_least = measure.kind == Kind::min || measure.kind == Kind::t_min;
  if (measure.from > 0 || std::isfinite(measure.to))
    output = formatted("if(t >= {} and t <= {}, {}, {})", measure.from, measure.to, output,
                       is_greatest ? -1e100
                       : is_least  ? 1e100
                                   : 0);
  std::vector<std::string>& outputs = measure.kind == Kind::at_rest ? static_outputs_ : outputs_;
  measure.place = ranges::find(outputs, output) - outputs.begin();
  if (measure.place == outputs.size()) outputs.push_back(output);
  measures_.push_back(std::move(measure));
}

bool Measures::needs_run() const {
  return ranges::any_of(measures_,
                        [](const Measure& one) { return one.kind < Kind::at_rest || one.kind == Kind::end_time; });
}

RunOptions Measures::prepared(RunOptions options) const {
  if (!needs_run()) return {.until = 0, .start = "as_drawn", .threads = 1};
  options.record = outputs_;
  options.threads = 1;
  for (const Measure& measure : measures_) {
    options.peaks |= measure.kind <= Kind::t_min;
    options.averages |= measure.kind == Kind::mean || measure.kind == Kind::rms;
  }
  return options;
}

std::string Measures::unit(std::size_t measure, const Simulation& simulation) const {
  const Measure& one = measures_[measure];
  if (one.kind == Kind::t_max || one.kind == Kind::t_min || one.kind == Kind::end_time) return "s";
  if (one.kind >= Kind::frequency) return one.kind == Kind::frequency ? "Hz" : "1";
  try {
    return simulation.unit(one.output);
  } catch (const InputError& error) {
    text_scan::refuse(one.option, 0, error.problems().front().message);
  }
}

void Measures::take_from_run(const Scene& scene, RunOptions options, const KeepGoing& keep_going, SweepRow& row) const {
  constexpr double floor_damping = 0.05;
  std::map<const Measure*, RecordOscillator> oscillators;
  for (const Measure& measure : measures_)
    if (measure.kind == Kind::psa)
      oscillators.emplace(&measure, RecordOscillator(2 * std::numbers::pi / measure.period, floor_damping));
  if (!oscillators.empty())
    options.trace = [&](double duration, std::span<const double> first, std::span<const double> last) {
      for (auto& [measure, oscillator] : oscillators)
        oscillator.follow(0, duration, first[measure->place], last[measure->place]);
    };
  Simulation simulation(scene, options);
  LastRow last(keep_going);
  if (!simulation.run(last)) throw Interrupted();
  const std::vector<Peak> peaks = simulation.peaks();
  const std::vector<Average> averages = simulation.averages();
  const auto value_of = [&](const Measure& measure) {
    const std::size_t output = measure.place;
    const double span = std::min(measure.to, simulation.time()) - measure.from;
    if (measure.from > 0 && span <= 0)
      throw SolverError(
          simulation.time(), "",
          formatted(
              "the run ended before '{}' was to be measured, from {} s. Give an earlier time, or a later \"until\".",
              measure.output, measure.from));
    const double stretch = span > 0 ? simulation.time() / span : 1;
    const auto peak = [&] {
      const auto found = ranges::find_if(peaks, [&](const Peak& one) { return one.output == outputs_[output]; });
      return found != peaks.end() ? *found : Peak{"", NAN, NAN, NAN, NAN};
    };
    switch (measure.kind) {
      case Kind::max: return peak().max;
      case Kind::min: return peak().min;
      case Kind::max_abs: return std::max(peak().max, -peak().min);
      case Kind::t_max: return peak().time_of_max;
      case Kind::t_min: return peak().time_of_min;
      case Kind::mean: return averages.at(output).mean * stretch;
      case Kind::rms: return averages.at(output).rms * std::sqrt(stretch);
      case Kind::last: return last.values.at(output);
      case Kind::psa:
        return std::pow(2 * std::numbers::pi / measure.period, 2) * oscillators.at(&measure).final_peaks().displacement;
      default: return simulation.time();
    }
  };
  for (std::size_t i = 0; i < measures_.size(); ++i) {
    row.measures[i] = value_of(measures_[i]);
    if (std::isfinite(row.measures[i])) continue;
    const std::string& name = measures_[i].output;
    throw SolverError(
        simulation.time(), name.substr(0, name.rfind('.')),
        formatted("'{}' has not stayed finite. Check for a division by zero, and the signals and laws that act on it.",
                  name));
  }
  row.warnings = simulation.warnings();
  row.stopped = simulation.stopped();
  for (const Peak& peak : peaks)
    if (peak.is_min_nominal || peak.is_max_nominal)
      row.warnings.push_back({scene.document()->file, 0, "", peak.output,
                              "its peak is nominal: a rigid impact's impulse over the scene's impact_time. For a real "
                              "one, give the surface a stiffness."});
}

void Measures::take_at_rest(const Scene& scene, const KeepGoing& keep_going, SweepRow& row) const {
  const auto progress = [&](double /*share*/) { return !keep_going || keep_going(); };
  const Modes found =
      mode_count_ > 0
          ? find_modes(scene, {.count = static_cast<int>(mode_count_), .record = static_outputs_, .progress = progress})
          : Modes{find_equilibrium(scene, {.record = static_outputs_, .progress = progress})};
  if (found.modes.size() < mode_count_)
    text_scan::refuse(
        scene.document()->file, 0,
        formatted("there is no mode {}: the scene has {}. Ask for a lower one.", mode_count_, found.modes.size()));
  for (std::size_t i = 0; i < measures_.size(); ++i) {
    const Measure& measure = measures_[i];
    if (measure.kind == Kind::at_rest) row.measures[i] = found.equilibrium.outputs[measure.place].value;
    if (measure.kind == Kind::frequency) row.measures[i] = found.modes[measure.place].frequency_hz;
    if (measure.kind == Kind::damping_ratio) row.measures[i] = found.modes[measure.place].damping_ratio;
  }
  add_warnings(found.equilibrium.warnings, row);
}

bool Measures::take(const std::function<Scene()>& make, const RunOptions& options, const KeepGoing& keep_going,
                    SweepRow& row) const {
  try {
    const Scene scene = make();
    row.measures.resize(measures_.size());
    if (needs_run()) take_from_run(scene, options, keep_going, row);
    if (mode_count_ > 0 || !static_outputs_.empty()) take_at_rest(scene, keep_going, row);
    return true;
  } catch (const Interrupted&) {
    return false;
  } catch (const InputError& error) {
    row.failure = error.problems().front().text();
  } catch (const SolverError& error) {
    row.failure = error.what();
  } catch (const std::bad_alloc&) {
    row.failure = "out of memory. Make the scene smaller, or use fewer --threads.";
  }
  row.measures.clear();
  return true;
}

}  // namespace hooke
