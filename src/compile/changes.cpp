#include <set>

#include "base/format.hpp"
#include "base/limits.hpp"
#include "base/ranges.hpp"
#include "base/suggest.hpp"
#include "compile/compiler.hpp"
#include "compile/faults.hpp"

namespace hooke {
namespace {

using Type = Value::Type;

/// Compiles an expression of `t`, parameters and any outputs. Throws `ExpressionError`.
Change::Query read_query(BuildContext& build, const Value& value) {
  Environment& environment = build.context.current;
  std::vector<Output> inputs;
  const auto find = [&](std::string_view name) { return find_plain_output(build.model, build.context, name); };
  const bool is_formula = value.is(Type::text) && !environment.measured(value.text, "any");
  const std::string source = is_formula ? value.text : formatted("{}", environment.evaluate(value, "any"));
  Expression expression = compile_query(environment, source, find, inputs);
  return {{.expression = std::move(expression), .line = value.line, .is_signal = false}, std::move(inputs)};
}

void read_condition(BuildContext& build, ObjectReader& reader, Change& change) {
  // The comparison makes a bare number's leaving zero a breakpoint too.
  Value test = *reader.raw("when");
  try {
    read_query(build, test);
    test.text = "not not (" + reader.text("when") + ")";
    reader.require_sound();
    change.when = read_query(build, test);
  } catch (const ExpressionError& error) {
    reader.fail("when", error.what());
  }
  if (change.when->formula.expression.has_momentary_equality())
    reader.warn("when", "a moving value can pass through == without ever being equal. Use < or >.");
  std::vector<double>& discrete = build.model.starting_discrete;
  change.when->formula.first_discrete = static_cast<int>(discrete.size());
  discrete.resize(discrete.size() + change.when->formula.expression.switch_count());
}

void read_assignments(BuildContext& build, ObjectReader& reader, Change& change) {
  const Value* set = reader.raw("set");
  if (set == nullptr) return;
  if (!set->is(Type::object)) reader.fail("set", formatted("it is {}. Write it as {{\"k\": 80}}.", described(*set)));
  const Environment& environment = build.context.current;
  for (const Value& entry : set->items) {
    try {
      if (!environment.has_parameter(entry.key)) {
        const bool suggests = build.context.problems.size() <= limits::suggestions;
        throw ExpressionError(formatted("there is no parameter '{}'.{} Declare it in \"parameters\".", entry.key,
                                        suggests ? did_you_mean(entry.key, environment.parameter_names()) : ""));
      }
      if (entry.is(Type::text)) build.context.current.measured(entry.text, environment.unit_of(entry.key));
      change.assignments.push_back({entry.key, read_query(build, entry)});
    } catch (const ExpressionError& error) {
      reader.report("set." + entry.key, error.what(), entry.line);
    }
  }
}

Change read_change(PartBuilder& scene, const Value& list, std::size_t index) {
  const Value& value = list.items[index];
  const Value* id = value.find("id");
  const std::string name = id != nullptr && !id->text.empty() ? id->text : formatted("change_{}", index + 1);
  ObjectReader reader(scene.context(), value, scene.declaration("changes").members, name);
  Change change{.name = name,
                .line = value.line,
                .index = index,
                .at = reader.number_or("at", INFINITY),
                .stops = reader.flag("stop")};
  std::vector<double>& discrete = scene.model().starting_discrete;
  change.slot = static_cast<int>(discrete.size());
  discrete.resize(discrete.size() + 2);
  read_assignments(scene.build(), reader, change);
  if (reader.has("when")) read_condition(scene.build(), reader, change);
  if (!reader.has("at") && !reader.has("when")) reader.fail("at", R"(the change never happens. Give "at" or "when".)");
  reader.check_rest();
  return change;
}

bool reads_outputs(const Change& change) {
  return change.when ||
         ranges::any_of(change.assignments, [](const Change::Assignment& each) { return !each.value.inputs.empty(); });
}

void warn_of_idle_assignments(ReadingContext& context, const Change& change) {
  for (const Change::Assignment& assignment : change.assignments)
    if (!context.current.is_used(assignment.parameter))
      context.warnings.push_back(
          {context.file, assignment.value.formula.line, change.name, "set." + assignment.parameter,
           "setting it has no effect: nothing uses it, or only starting values, which are read once."});
}

void read_all(PartBuilder& scene, const Value& list) {
  Model& model = scene.model();
  ReadingContext& context = scene.context();
  std::vector<Change> timetable;
  std::set<std::string> names;
  for (std::size_t index = 0; index < list.items.size(); ++index) {
    try {
      const std::size_t earlier_uses = context.current.uses();
      Change change = read_change(scene, list, index);
      if (!names.insert(change.name).second || model.directory.find_part(change.name))
        context.problems.push_back(
            {context.file, change.line, change.name, "id", "this id is in use. Choose another."});
      const bool is_fixed = context.current.uses() == earlier_uses && !reads_outputs(change);
      (is_fixed ? timetable : model.changes).push_back(std::move(change));
    } catch (const Abandoned&) {  // NOLINT(bugprone-empty-catch): the problem is noted
    }
  }
  ranges::stable_sort(timetable, [](const Change& left, const Change& right) { return left.at < right.at; });
  model.timetable = std::make_shared<std::vector<Change>>(std::move(timetable));
  model.discrete_after_changes = static_cast<int>(model.starting_discrete.size());
  model.for_each_change([&](const Change& change) { warn_of_idle_assignments(context, change); });
}

/// Reads only those outside the timetable. Each keeps its discrete states.
void read_again(PartBuilder& scene, const Value& list, const Model& first) {
  Model& model = scene.model();
  model.timetable = first.timetable;
  model.changes.reserve(first.changes.size());
  for (const Change& change : first.changes) {
    try {
      model.starting_discrete.resize(change.slot);
      model.changes.push_back(read_change(scene, list, change.index));
    } catch (const Abandoned&) {  // NOLINT(bugprone-empty-catch): the problem is noted
    }
  }
  model.discrete_after_changes = first.discrete_after_changes;
  model.starting_discrete.resize(model.discrete_after_changes);
}

}  // namespace

void read_changes(PartBuilder& scene) {
  const Value* list = scene.raw("changes");
  if (list == nullptr) return;
  if (!list->is(Type::list))
    return scene.report("changes", formatted("it is {}. Give a list in [ ].", described(*list)));
  if (list->items.size() > limits::changes)
    return scene.report(
        "changes", formatted("there are over {}. Put the values in a table, and use it in a signal.", limits::changes));
  if (const Model* first = scene.build().first) return read_again(scene, *list, *first);
  read_all(scene, *list);
}

}  // namespace hooke
