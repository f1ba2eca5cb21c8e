#include "api/read_settings.hpp"

#include <algorithm>
#include <thread>

#include "base/format.hpp"
#include "base/limits.hpp"
#include "base/ranges.hpp"
#include "compile/faults.hpp"

namespace hooke {
namespace {

void read_run(ObjectReader& run, const Model& model, Settings& settings) {
  const std::vector<std::string>& methods = run.declaration("method").choices;
  settings.method_name = run.text("method");
  settings.method = static_cast<Settings::Method>(ranges::find(methods, settings.method_name) - methods.begin());
  settings.span = settings.until = run.number("until");
  settings.sample = run.number_or("sample", settings.until > 0 ? settings.until / 1000 : 1);
  settings.tolerance = run.number("tolerance");
  settings.threads =
      run.has("threads") ? run.integer("threads") : static_cast<int>(std::max(1U, std::thread::hardware_concurrency()));
  settings.is_tolerance_given = run.has("tolerance");
  settings.is_step_given = run.has("step");
  if (settings.is_step_given) settings.step = run.number("step");

  const auto unused = [&](const char* name, const char* reason) {
    if (run.has(name))
      run.warn(name, formatted("the method '{}' has no use for it: {}.", settings.method_name, reason));
  };
  settings.is_fixed_step() ? unused("tolerance", "its step is fixed")
                           : unused("step", "it chooses its own steps, by the tolerance");
  if ((settings.method == Settings::Method::radau || settings.method >= Settings::Method::rk4) && settings.threads > 1)
    unused("threads", "it runs on one thread");
  if (settings.method == Settings::Method::realtime && !settings.step) settings.step = 1.0 / 240;
  if (settings.method >= Settings::Method::rk4 && !settings.step) settings.step = settings.sample;

  if (settings.until / settings.sample > limits::rows)
    run.report("sample", formatted("that makes over {:.0e} rows. Give a longer one.", limits::rows));
  if (settings.is_fixed_step() && settings.until / settings.step.value_or(INFINITY) > limits::fixed_steps)
    run.report("step", formatted("that makes over {:.0e} steps. Give a longer one.", limits::fixed_steps));
  settings.starts_at_equilibrium = run.text("start") == "equilibrium";
  if (settings.method != Settings::Method::verlet && settings.method != Settings::Method::realtime) return;
  const auto reads_forces = [&](const Probe& probe) {
    return probe.kind == Probe::Kind::observed ? model.observed[probe.coordinate].needs_forces : probe.follows_forces();
  };
  for (const Formula& formula : model.formulas)
    if (!formula.is_rate() && ranges::any_of(formula.probes, reads_forces))
      run.context().problems.push_back(
          {model.file, formula.line, model.directory.name(formula.owner), formula.field,
           formatted("the method '{}' cannot run a signal that uses an acceleration or a force. Use --method auto, or "
                     "filter it through one of the \"states\".",
                     settings.method_name)});
}

void read_record(ObjectReader& scene, const Model& model, const RunOptions& options, Settings& settings) {
  const bool is_option = !options.record.empty();
  const std::vector<std::string> written = scene.names("record");
  settings.columns = is_option ? options.record : scene.has("record") ? written : default_outputs(model);
  for (const std::string& name : settings.columns) {
    try {
      settings.outputs.push_back(find_output(model, scene.context(), name));
    } catch (const ExpressionError& error) {
      std::vector<Diagnostic>& problems = scene.context().problems;
      is_option ? problems.push_back({"--record", 0, "", "", error.what()}) : scene.report("record", error.what());
    }
  }
}

}  // namespace

Value merged_run(const Value* written, const RunOptions& options) {
  Value run = written != nullptr ? *written : Value{.type = Value::Type::object};
  if (!run.is(Value::Type::object)) return run;
  const auto put = [&](Value value) {
    std::erase_if(run.items, [&](const Value& item) { return item.key == value.key; });
    run.items.push_back(std::move(value));
  };
  const std::optional<double> threads = options.threads;
  for (const auto& [key, number] :
       {std::pair{"until", options.until}, std::pair{"sample", options.sample},
        std::pair{"tolerance", options.tolerance}, std::pair{"step", options.step}, std::pair{"threads", threads}})
    if (number) put({.type = Value::Type::number, .number = *number, .key = key});
  for (const auto& [key, text] : {std::pair{"method", options.method}, std::pair{"start", options.start}})
    if (text) put({.type = Value::Type::text, .text = *text, .key = key});
  return run;
}

Settings read_settings(ObjectReader& scene, const Model& model, const RunOptions& options) {
  Settings settings;
  settings.wants_peaks = options.peaks;
  settings.wants_averages = options.averages;
  settings.wants_ledger = options.ledger;
  settings.trace = options.trace;
  ReadingContext& context = scene.context();
  const Value merged = merged_run(scene.raw("run"), options);
  ObjectReader run(context, merged, scene.declaration("run").members, "", "run.");
  read_run(run, model, settings);
  for (auto* list : {&context.problems, &context.warnings})
    for (Diagnostic& item : *list)
      if (item.line == 0 && item.field.starts_with("run."))
        item = {"--" + item.field.substr(4), 0, "", "", item.message};
  read_record(scene, model, options, settings);
  return settings;
}

}  // namespace hooke
