// The settler's share in `changes` and sliders: which fire, and the model that they leave.

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "solve/settler.hpp"
#include "solve/watcher.hpp"

namespace hooke {

void Settler::retune(const ParameterValues& values, const std::string& cause, int line) {
  const std::string when = fmt::format("at t = {:.9g} s, {}", state_.time, cause);
  std::shared_ptr<const Model> model;
  try {
    model = compiler_.retune(values);
  } catch (const InputError& error) {
    std::vector<Diagnostic> problems = error.problems();
    for (Diagnostic& problem : problems) problem.message = fmt::format("after {}: {}", when.substr(3), problem.message);
    throw InputError(std::move(problems));
  }
  const std::vector<double> positions = driven_positions();
  dynamics_.describe_rows(dynamics_.pass_now());
  const std::vector<Row> rows = dynamics_.rows.rows;
  dynamics_.retune(model);
  settle_signals();
  dynamics_.describe_rows(dynamics_.pass_now());
  std::optional<Label> jumper;
  for (int index = 0; index < model->row_count; ++index) {
    const Row& row = dynamics_.rows[index];
    const bool must_move =
        row.kind == Row::Kind::equal || (row.kind == Row::Kind::limit && row.gap < std::min(0.0, rows[index].gap));
    if (must_move && std::abs(row.gap - rows[index].gap) > 1e-9 * model->size) jumper = row.owner;
  }
  if (const Drive* drive = find_jump(positions)) jumper = drive->owner;
  if (!jumper) return;
  Diagnostic problem =
      model->about(*jumper, "",
                   fmt::format("{} would make a position jump here. Positions must carry on: move an anchor "
                               "by its velocity, or use a spring whose rest_length changes.",
                               when));
  if (line > 0) problem.line = line;
  throw InputError(std::move(problem));
}

double Settler::next_in_timetable() const {
  const std::vector<Change>& timetable = *dynamics_.model().timetable;
  for (const Change& change : std::span(timetable).subspan(passed_))
    if (state_.modes[change.mode] == 0) return change.at;
  return INFINITY;
}

bool Settler::is_due(const Change& change, Outcome& outcome) {
  if (state_.modes[change.mode] != 0) return false;
  if (!change.when) return change.at <= state_.time;
  const Pass<double> pass = prepare_review(dynamics_, state_.time, state_.values.data());
  const std::vector<double> inputs = read_inputs(dynamics_, pass, *change.when);
  const Formula& formula = change.when->formula;
  outcome.has_switched |= formula.expression.settle(state_.time, inputs.data(), &state_.modes[formula.first_mode]);
  const bool holds = formula.evaluate(pass, inputs.data()) == 1;
  if (!holds) state_.modes[change.mode + 1] = 1;
  return holds && state_.modes[change.mode + 1] != 0;
}

void Settler::fire(const Change& change, std::vector<Event>& events, Outcome& outcome) {
  state_.modes[change.mode] = 1;
  events.push_back({state_.time, change.name, "change"});
  outcome.has_stopped |= change.stops;
  if (change.assignments.empty()) return;
  const Pass<double> pass = dynamics_.evaluate(state_.time, state_.values.data(), Dynamics::Rule::shared);
  ParameterValues values;
  for (const auto& [parameter, query] : change.assignments)
    values[parameter] = query.formula.expression.evaluate(state_.time, read_inputs(dynamics_, pass, query).data());
  retune(values, fmt::format("the change '{}'", change.name), change.line);
  outcome.is_retuned = true;
}

bool Settler::fire_changes(std::vector<Event>& events, Outcome& outcome) {
  const std::size_t earlier_events = events.size();
  const auto try_firing = [&](const Change& change) {
    if (is_due(change, outcome)) fire(change, events, outcome);
  };
  std::vector<const Change*> timed;
  const std::vector<Change>& timetable = *dynamics_.model().timetable;
  while (passed_ < timetable.size() && state_.modes[timetable[passed_].mode] != 0) ++passed_;
  for (std::size_t i = passed_; i < timetable.size() && timetable[i].at <= state_.time; ++i)
    timed.push_back(&timetable[i]);
  std::sort(timed.begin(), timed.end(),
            [](const Change* left, const Change* right) { return left->index < right->index; });

  // Firing replaces the model, and with it every change outside the timetable.
  const auto others = [&]() -> const std::vector<Change>& { return dynamics_.model().changes; };
  std::size_t other = 0;
  for (const Change* change : timed) {
    for (; other < others().size() && others()[other].index < change->index; ++other) try_firing(others()[other]);
    try_firing(*change);
  }
  for (; other < others().size(); ++other) try_firing(others()[other]);
  return events.size() > earlier_events;
}

}  // namespace hooke
