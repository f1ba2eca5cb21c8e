#include "analysis/rest.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "analysis/search.hpp"
#include "analysis/still.hpp"
#include "solve/settler.hpp"

namespace hooke {
namespace {

/// Small vibrations of a part that has yielded are elastic. A shake each way ends its flow, as it would in a run.
void stop_flowing(Dynamics& dynamics) {
  const Model& model = dynamics.model();
  State& state = dynamics.state;
  const int count = dynamics.coordinates();
  for (const double way : {1.0, -1.0, 0.0}) {
    const Pass<double> pass = still_pass(dynamics);
    for (int i = 0; i < count; ++i)
      state.values[count + i] = way * 1e-6 * (i < model.angle_count ? 1 : model.size) * std::sin(12.9898 * (i + 1));
    std::vector<Review::Happening> happenings;
    for (std::size_t round = 0; round <= happenings.size() && round < 4; ++round) {
      Review review(pass, dynamics.row_force.data(), state.modes.data(), nullptr, happenings);
      review.is_starting = true;
      for (const auto& batch : model.batches) batch->review(review);
    }
  }
}

void warn_of_motors(Dynamics& dynamics, std::vector<Diagnostic>& warnings) {
  for (const Row& row : dynamics.rows.rows)
    if (row.is_motor && row.rate != 0 && row.holding > 0)
      warnings.push_back(dynamics.model().about(
          row.owner, "speed", "it is not zero at t = 0. The equilibrium is found with the motor holding still."));
}

/// Numbers the touches' balls as they are without those of some nodes.
void leave_out(const Model& model, const std::vector<std::uint8_t>& left_out, std::vector<CompliantTouch>& touches) {
  if (left_out.empty() || touches.empty()) return;
  std::vector<int> numbers;
  int kept = 0;
  const Features whole(model, {});
  for (const Ball& ball : whole.balls)
    numbers.push_back(ball.site.node >= 0 && left_out[ball.site.node] != 0 ? -1 : kept++);
  for (Touch& touch : touches) {
    touch.ball = numbers[touch.ball];
    if (touch.kind == Touch::Kind::ball) touch.other = numbers[touch.other];
  }
  std::erase_if(touches, [](const Touch& touch) { return touch.ball < 0; });
}

}  // namespace

Rest::Rest(Compiler& compiler, std::shared_ptr<const Model> model, const ContactPolicy& policy,
           const KeepGoing& progress)
    : dynamics(std::move(model), state) {
  Settler settler(dynamics, compiler);
  settler.start_signals();
  State drawn = state;
  // Every touch is a row at first. One that has a stiffness is a row that gives.
  dynamics.enable_contacts({.is_rigid = true, .fastest_resolved = -1});
  std::fill_n(state.values.begin() + dynamics.coordinates(), dynamics.coordinates(), 0.0);
  dynamics.is_live = dynamics.is_stepping = true;
  settler.start();
  // Anchors and motors are held still here, so what their speeds would break is no fault.
  std::erase_if(compiler.warnings(),
                [](const Diagnostic& warning) { return warning.message.starts_with("the starting velocities"); });
  std::fill(state.rows.begin(), state.rows.end(), RowState{});
  dynamics.is_stepping = false;
  search_for_rest(dynamics, broken, progress);

  if (dynamics.contacts() != nullptr) {
    // The contact laws take their scale from the drawn pose, as a run's do.
    std::swap(state, drawn);
    dynamics.enable_contacts(policy);
    std::swap(state, drawn);
    Contacts& contacts = *dynamics.contacts();
    for (bool has_changed = contacts.soften(still_pass(dynamics)); has_changed;
         has_changed = contacts.release_pulling(still_pass(dynamics)))
      search_for_rest(dynamics, broken, progress);
  }
  dynamics.is_live = false;
  stop_flowing(dynamics);
  const Pass<double> now = still_pass(dynamics);
  find_shared_forces(dynamics, now);
  state.starting_energy = dynamics.energy(now).total();
  for (const Label& label : broken)
    compiler.warnings().push_back(dynamics.model().about(label, "", "it breaks on the way to the equilibrium."));
  warn_of_motors(dynamics, compiler.warnings());
}

Pass<double> Rest::pass() {
  const Pass<double> now = still_pass(dynamics);
  find_still_forces(dynamics, now);
  return now;
}

State resting_start(Compiler& compiler, const std::shared_ptr<const Model>& model, const ContactPolicy& policy) {
  Rest rest(compiler, model, {policy.is_rigid, policy.fastest_resolved}, {});
  // A method that has rigid touches gathers its own.
  if (Contacts* contacts = rest.dynamics.contacts()) contacts->set_rigid({});
  leave_out(*model, policy.left_out, rest.state.compliant);
  const ZeroArray& velocity = model->start->velocity;
  std::copy(velocity.begin(), velocity.end(), rest.state.values.begin() + rest.dynamics.coordinates());
  return rest.state;
}

}  // namespace hooke
