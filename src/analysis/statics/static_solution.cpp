#include "analysis/statics/static_solution.hpp"

#include <algorithm>
#include <utility>

#include "analysis/statics/search.hpp"
#include "analysis/statics/static_forces.hpp"
#include "base/ranges.hpp"
#include "model/rotations.hpp"
#include "solve/events/event_handler.hpp"

namespace hooke {
namespace {

/// Small vibrations of a part that has yielded are elastic. A shake each way ends its flow, as it would in a run.
void stop_flowing(Dynamics& dynamics) {
  constexpr double speed = 1e-6;  // sizes of the scene, or radians, a second
  const Model& model = dynamics.model();
  State& state = dynamics.state;
  const int count = dynamics.dofs().count();
  for (const double way : {1.0, -1.0, 0.0}) {
    const EvalContext<double> context = static_context(dynamics);
    for (int i = 0; i < count; ++i)
      state.values[count + i] = way * speed * model.scale_of(i) * std::sin(12.9898 * (i + 1));
    std::vector<EventContext::Raised> raised;
    for (std::size_t round = 0; round <= raised.size() && round < 4; ++round) {
      EventContext events(dynamics.without_forces(context), state.discrete.data(), nullptr, raised);
      events.is_starting = true;
      for (const auto& batch : model.batches) batch->check_events(events);
    }
  }
}

void warn_of_motors(Dynamics& dynamics, std::vector<Diagnostic>& warnings) {
  for (const Constraint& row : dynamics.rows().rows)
    if (row.is_motor && row.kind == Constraint::Kind::friction && row.rate != 0 && row.sticking > 0)
      warnings.push_back(dynamics.model().about(
          row.owner, "speed", "it is not zero at t = 0. The equilibrium is found with the motor holding still."));
}

/// Numbers the contacts' balls as they are without those of some nodes.
void leave_out(const Model& model, const std::vector<std::uint8_t>& left_out,
               std::vector<CompliantContact>& contact_list) {
  if (left_out.empty() || contact_list.empty()) return;
  std::vector<int> numbers;
  int kept = 0;
  const Features whole(model, {});
  for (const Ball& ball : whole.balls)
    numbers.push_back(ball.site.node >= 0 && left_out[ball.site.node] != 0 ? -1 : kept++);
  for (Contact& contact : contact_list) {
    contact.ball = numbers[contact.ball];
    if (contact.kind == Contact::Kind::ball || contact.kind == Contact::Kind::feature)
      contact.other = numbers[contact.other];
  }
  std::erase_if(contact_list, [](const Contact& contact) { return contact.ball < 0; });
}

}  // namespace

StaticSolution::StaticSolution(ModelSource& source, const std::shared_ptr<const Model>& model,
                               const ContactPolicy& policy, const KeepGoing& progress)
    : state(initial_state(*model)), dynamics(model, state) {
  EventHandler handler(dynamics, source);
  handler.update_signals();
  State drawn = state;
  // Every contact is a row at first. One that has a stiffness is a row that gives.
  SolverPolicy searching{.is_time_stepping = true, .contacts = {.fastest_resolved = -1}};
  dynamics.configure(searching);
  std::fill_n(dynamics.dofs().velocities(state.values), dynamics.dofs().count(), 0.0);
  dynamics.forces().follow_kinks(true);
  handler.start();
  // Anchors and motors are held still here, so what their speeds would break is no fault.
  std::erase_if(source.warnings(),
                [](const Diagnostic& warning) { return warning.message.starts_with("the starting velocities"); });
  ranges::fill(state.rows, ConstraintState{});
  searching.is_time_stepping = false;
  dynamics.configure(searching, &dynamics.loads());
  std::vector<Diagnostic> restless;
  const auto search = [&] {
    restless.clear();
    settle_states(
        dynamics, [&](const RelaxedStates& states) { search_for_equilibrium(dynamics, states, broken, progress); },
        restless);
  };
  search();
  if (dynamics.contacts() != nullptr) {
    // The contact laws take their scale from the drawn pose, as a run's do.
    std::swap(state, drawn);
    dynamics.configure({.contacts = policy});
    std::swap(state, drawn);
    ContactSystem& contacts = *dynamics.contacts();
    for (bool has_changed = contacts.soften(static_context(dynamics)); has_changed;
         has_changed = contacts.release_pulling(static_context(dynamics)))
      search();
  }
  dynamics.forces().follow_kinks(false);
  fold_rotations(*model, state);
  stop_flowing(dynamics);
  const EvalContext<double> now = static_context(dynamics);
  multipliers = shared_static_forces(dynamics, now);
  state.starting_energy = dynamics.energy(now).total();
  source.warnings().insert(source.warnings().end(), restless.begin(), restless.end());
  // A trial of the states that was taken back may have broken more.
  if (!model->states.empty())
    std::erase_if(broken, [&](const Label& label) {
      return ranges::any_of(model->drawn_links, [&](const DrawnLink& link) {
        return link.label == label && link.broken >= 0 && state.discrete[link.broken] == 0;
      });
    });
  for (const Label& label : broken)
    source.warnings().push_back(dynamics.model().about(label, "", "it breaks on the way to the equilibrium."));
  warn_of_motors(dynamics, source.warnings());
}

Evaluation StaticSolution::evaluate() {
  const Evaluation now{static_context(dynamics), multipliers.data()};
  static_forces(dynamics, now);
  return now;
}

State equilibrium_start(ModelSource& source, const std::shared_ptr<const Model>& model, const ContactPolicy& policy) {
  StaticSolution equilibrium(source, model, {.fastest_resolved = policy.fastest_resolved}, {});
  // The run finds its own rigid contacts.
  if (ContactSystem* contacts = equilibrium.dynamics.contacts()) contacts->set_rigid({});
  leave_out(*model, policy.left_out, equilibrium.state.compliant);
  const ZeroArray& velocity = model->start->velocity;
  ranges::copy(velocity, model->dofs.velocities(equilibrium.state.values));
  return equilibrium.state;
}

}  // namespace hooke
