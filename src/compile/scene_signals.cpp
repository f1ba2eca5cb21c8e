// The scene's named signals and states, and the outputs that signals read from other parts.

#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/format.hpp"
#include "base/limits.hpp"
#include "base/ranges.hpp"
#include "compile/compiler.hpp"
#include "compile/faults.hpp"
#include "model/gauges.hpp"

namespace hooke {
namespace {

/// The entries of a map whose names are not in use.
std::vector<const Value*> new_names(PartBuilder& scene, const std::string& key) {
  const Environment& environment = scene.context().current;
  std::vector<const Value*> entries;
  for (const Value* entry : named_entries(scene, key)) {
    const std::string& name = entry->key;
    const char* other = environment.has_parameter(name)                    ? "parameter"
                        : scene.model().definitions->tables.contains(name) ? "table"
                        : key == "states" && environment.has_signal(name)  ? "signal"
                                                                           : nullptr;
    if (other != nullptr)
      scene.report(key + "." + name, formatted("a {} has this name too. Rename one of them.", other), entry->line);
    else
      entries.push_back(entry);
  }
  return entries;
}

/// Reports what `find` and the compiler have against each signal, and has that signal stand for nothing from then on.
void check_signals(PartBuilder& scene, const std::vector<const Value*>& signals, const OutputFinder& find) {
  Environment& environment = scene.context().current;
  for (const Value* signal : signals) {
    try {
      std::vector<Output> inputs;
      signal->is(Value::Type::text) ? void(compile_query(environment, signal->key, find, inputs))
                                    : void(environment.evaluate(*signal, "any"));
    } catch (const ExpressionError& error) {
      scene.report("signals." + signal->key, error.what(), signal->line);
      environment.mark_faulty(signal->key);
    }
  }
}

/// An element that reads a part's output depends on all that the part does.
void spread_dependencies(BuildContext& build) {
  const Model& model = build.model;
  std::map<const Gauge*, std::set<int>> reach;
  std::vector<int> touched;
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    for (const auto& [name, late] : build.late_outputs) {
      if (late.gauge == nullptr || !late.gauge->source) continue;
      const Output& source = *late.gauge->source;
      std::set<int>& own = reach[late.gauge];
      const std::size_t earlier = own.size();
      model.batches[source.batch]->touched(source.element, touched);
      own.insert(touched.begin(), touched.end());
      if (const auto read = build.gauges_read.find({source.batch, source.element}); read != build.gauges_read.end())
        for (const Gauge* other : read->second)
          if (other != late.gauge) own.insert(reach[other].begin(), reach[other].end());
      has_grown |= own.size() > earlier;
      late.gauge->coordinates.assign(own.begin(), own.end());
    }
  }
  std::map<int, std::map<int, std::vector<int>>> more;
  for (const auto& [place, gauges] : build.gauges_read)
    for (std::vector<int>& list = more[place.first][place.second]; const Gauge* gauge : gauges)
      list.insert(list.end(), gauge->coordinates.begin(), gauge->coordinates.end());
  for (const auto& [batch, lists] : more) model.batches[batch]->touch_more(lists);
}

void list_state_inputs(Model& model) {
  std::set<int> inputs;
  for (const StateVariable& state : model.states) {
    if (state.rate.formula() == nullptr) continue;
    for (const Probe& probe : state.rate.formula()->probes) {
      if (probe.gauge != nullptr) inputs.insert(probe.gauge->coordinates.begin(), probe.gauge->coordinates.end());
      if (probe.node < 0) continue;
      for (const IndexRange range : {model.angles_of(probe.node), model.dofs.position_of(probe.node)})
        for (const int i : range) inputs.insert(i);
    }
  }
  model.state_inputs.assign(inputs.begin(), inputs.end());
}

}  // namespace

std::vector<const Value*> read_signals_and_states(PartBuilder& scene) {
  Model& model = scene.model();
  std::vector<const Value*> signals = new_names(scene, "signals"), states = new_names(scene, "states");
  check_signals(scene, signals, [](std::string_view) { return Output{}; });
  if (states.size() > limits::states) {
    scene.report("states", formatted("there are over {}. Use fewer.", limits::states));
    states.clear();
  }
  for (const Value* state : states) model.states.push_back({state->key, state->line});
  std::vector<PartBuilder> readers;
  for (int slot = 0; slot < std::ssize(states); ++slot) {
    readers.emplace_back(scene.build(), *states[slot], scene.declaration("states").members, Label{},
                         "states." + states[slot]->key + ".", std::vector<std::string>{});
    model.gauges.push_back(std::make_unique<StateGauge>(model, slot));
    model.starting_internals.push_back(readers.back().number("start"));
  }
  for (int slot = 0; slot < std::ssize(states); ++slot) {
    StateVariable& state = model.states[slot];
    state.rate = readers[slot].signal("rate");
    state.rate_text =
        state.rate.formula() != nullptr ? readers[slot].raw("rate")->text : formatted("{}", state.rate.constant());
    if (state.rate.formula() != nullptr) model.formulas.back().field = "states." + state.name + ".rate";
  }
  return signals;
}

void bind_signals(PartBuilder& scene, const std::vector<const Value*>& signals) {
  BuildContext& build = scene.build();
  Model& model = build.model;
  const auto find = [&](std::string_view name) { return find_plain_output(model, build.context, name); };
  check_signals(scene, signals, find);
  for (auto& [name, late] : build.late_outputs) {
    try {
      const Output output = find(name);
      if (late.gauge == nullptr) model.observed[late.slot] = output;
      if (late.gauge != nullptr && output.kind == Output::Kind::element) late.gauge->source = output;
    } catch (const ExpressionError& error) {
      // A signal that has the fault has reported it.
      const auto is_same = [&](const Diagnostic& problem) { return problem.message == error.what(); };
      if (signals.empty() || ranges::none_of(build.context.problems, is_same))
        build.context.problems.emplace_back(late.place).message = error.what();
    }
  }
  spread_dependencies(build);
  list_state_inputs(model);
}

}  // namespace hooke
