#include "unit.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <stdexcept>

namespace hooke::fmu {
namespace {

using Parameter = Resources::Parameter;

[[noreturn]] void refuse(const std::string& message) { throw std::runtime_error(message); }

std::string seconds(double time) {
  std::array<char, 32> digits{};
  return std::string(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), time).ptr) + " s";
}

}  // namespace

Unit::Unit(Resources resources, Log warn, Log tell_event)
    : resources_(std::move(resources)), warn_(std::move(warn)), tell_event_(std::move(tell_event)) {
  reset();
}

void Unit::require(Phase first, Phase last) const {
  constexpr std::array situations = {"has not been initialised", "is being initialised", "is running",
                                     "has been terminated", "has failed. Reset it, or restore a saved state"};
  if (state_.phase < first || state_.phase > last)
    refuse(std::string("this call is out of turn: the unit ") + situations.at(static_cast<std::size_t>(state_.phase)) +
           ".");
}

void Unit::reset() {
  state_ = {};
  for (const Parameter& parameter : resources_.parameters) state_.parameters.push_back(parameter.start);
  state_.starting = state_.parameters;
  simulation_.reset();
}

void Unit::set_up(std::optional<double> tolerance, double start_time, std::optional<double> stop_time) {
  require(Phase::instantiated, Phase::instantiated);
  if (!(start_time >= 0 && std::isfinite(start_time)))
    refuse("the scene begins at 0 s, so it cannot start at " + seconds(start_time) + ". Start at 0 or later.");
  state_.tolerance = tolerance;
  state_.start_time = start_time;
  state_.stop_time = stop_time;
  simulation_.reset();
}

void Unit::enter_initialisation() {
  require(Phase::instantiated, Phase::instantiated);
  state_.phase = Phase::initialising;
}

void Unit::exit_initialisation() {
  require(Phase::initialising, Phase::initialising);
  simulation();
  state_.phase = Phase::running;
}

void Unit::terminate() {
  require(Phase::running, Phase::running);
  state_.phase = Phase::terminated;
}

Simulation& Unit::simulation() {
  if (simulation_) return *simulation_;
  state_.starting = state_.parameters;
  // The host's inputs hold from its start time, and so have no part in the motion before that.
  std::vector<std::size_t> late;
  for (std::size_t reference = 0; reference < state_.parameters.size(); ++reference) {
    const Parameter& parameter = resources_.parameters[reference];
    if (state_.parameters[reference] == parameter.start) continue;
    if (parameter.role != Parameter::Role::input || state_.start_time == 0) continue;
    late.push_back(reference);
    state_.starting[reference] = parameter.start;
  }
  Simulation& made =
      simulation_.emplace(resources_.scene_with(state_.starting), RunOptions{.tolerance = state_.tolerance});
  advance(state_.start_time);
  if (made.time() < state_.start_time)
    refuse("the scene stops itself at " + seconds(made.time()) + ", before the start time. Start earlier.");
  for (const std::size_t reference : late)
    made.set(resources_.parameters[reference].name, state_.parameters[reference]);
  if (!late.empty()) read_outputs();
  return made;
}

void Unit::advance(double time) {
  for (const Event& event : simulation().advance_to(time))
    tell_event_(event.part + ": " + event.name + " at " + seconds(event.time));
  read_outputs();
}

/// At once, so that an output without a value fails the call that caused it.
void Unit::read_outputs() {
  Simulation& running = simulation();
  outputs_ = running.values(running.columns());
  for (; warnings_told_ < running.warnings().size(); ++warnings_told_) warn_(running.warnings()[warnings_told_].text());
}

double Unit::get(std::size_t reference) {
  require(Phase::instantiated, Phase::terminated);
  if (reference < state_.parameters.size()) return state_.parameters[reference];
  simulation();
  if (reference - state_.parameters.size() >= outputs_.size())
    refuse("no variable has the value reference " + std::to_string(reference) + ".");
  return outputs_[reference - state_.parameters.size()];
}

void Unit::set(std::size_t reference, double value) {
  require(Phase::instantiated, Phase::running);
  if (reference >= state_.parameters.size())
    refuse("no parameter or input has the value reference " + std::to_string(reference) + ".");
  const Parameter& parameter = resources_.parameters[reference];
  if (std::isnan(value)) refuse("the value for '" + parameter.name + "' is not a number. Check what drives it.");
  // Hosts set every input at every step. That must neither restart the solver nor undo the scene's own changes.
  if (value == state_.parameters[reference]) return;
  if (state_.phase == Phase::running && parameter.role == Parameter::Role::fixed)
    refuse("the parameter '" + parameter.name + "' is fixed: it is read only at the start. Set it before the run.");
  state_.parameters[reference] = value;
  if (state_.phase != Phase::running) return simulation_.reset();
  simulation().set(parameter.name, value);
  read_outputs();
}

bool Unit::step(double from, double size) {
  require(Phase::running, Phase::running);
  if (!(size >= 0 && std::isfinite(size)))
    refuse("a step cannot last " + seconds(size) + ". To go back, restore a saved state.");
  if (has_stopped()) return false;
  // A host that adds up its steps gathers rounding errors.
  const double slack = 1e-3 * size + 1e-9 * time();
  if (!(std::abs(from - time()) <= slack))
    refuse("the step starts at " + seconds(from) + ", but the unit is at " + seconds(time()) +
           ". To go back, restore a saved state.");
  if (state_.stop_time && from + size > *state_.stop_time + slack)
    refuse("the step ends after the stop time of " + seconds(*state_.stop_time) + ". Set up a later one, or none.");
  advance(std::max(time(), from + size));
  return !has_stopped();
}

Unit::Saved Unit::save() {
  require(Phase::instantiated, Phase::terminated);
  return {state_, state_.phase >= Phase::running ? std::optional(simulation().snapshot()) : std::nullopt};
}

void Unit::restore(const Saved& saved) {
  if (saved.snapshot) {
    if (!simulation_) simulation_.emplace(resources_.scene, RunOptions{.start = "as_drawn"});
    simulation_->restore(*saved.snapshot);
    read_outputs();
  } else {
    simulation_.reset();
  }
  state_ = saved.state;
}

}  // namespace hooke::fmu
