// The starting state: it is made to fit the joints and the ground, and is never an event.

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "solve/impacts.hpp"
#include "solve/projection.hpp"
#include "solve/row_events.hpp"
#include "solve/settler.hpp"
#include "solve/tiling.hpp"
#include "solve/watcher.hpp"

namespace hooke {

void Settler::fit_start(bool may_jump) {
  constexpr double most_misfit = 1e-3, unworthy_of_note = 1e-9;
  const Model& model = dynamics_.model();
  const auto describe = [&] {
    dynamics_.describe_rows(dynamics_.pass_now());
    dynamics_.find_redundancy(false);
    return worst_misfit(dynamics_);
  };
  const auto about = [&](int row, const std::string& message) {
    return model.about(dynamics_.rows[row].owner, "", message);
  };
  const Misfit misfit = describe();
  if (misfit.size > unworthy_of_note) {
    const double gap = std::abs(dynamics_.rows[misfit.row].gap);
    if (misfit.size >= most_misfit && !may_jump)
      throw InputError(
          about(misfit.row,
                fmt::format("the start is off this joint by {:.6g}, and only {:.3g} can be closed. Move its ends into "
                            "place, or correct its length.",
                            gap, most_misfit * model.size)));
    compiler_.warnings().push_back(
        about(misfit.row, fmt::format("the start is off this joint by {:.3g}, and has been projected onto it.", gap)));
  }
  const std::vector<double> drawn = state_.values;
  separate(dynamics_, state_.time, state_.values.data());
  double moved = 0;
  for (int i = model.angle_count; i < dynamics_.coordinates(); ++i)
    moved = std::max(moved, std::abs(state_.values[i] - drawn[i]));
  if (const Misfit left = describe();
      left.size > 1e-2 * most_misfit || !(moved < (may_jump ? INFINITY : 0.1 * model.size)))
    throw InputError(
        about(std::max(left.row, 0),
              "the joints contradict each other: no pose near the start keeps them all. Check their lengths."));

  int worst = -1;
  double fastest = 0;
  for (int index = 0; index < model.row_count; ++index) {
    const Row& row = dynamics_.rows[index];
    const double speed = row.is_unbounded()                                                         ? std::abs(row.rate)
                         : row.kind == Row::Kind::limit && row.gap <= unworthy_of_note * model.size ? -row.rate
                                                                                                    : 0;
    if (speed <= std::max(fastest, 1e3 * rate_noise(dynamics_, dynamics_.pass_now(), index))) continue;
    fastest = speed;
    worst = index;
  }
  if (worst < 0) return;
  compiler_.warnings().push_back(about(
      worst,
      fmt::format("the starting velocities break it, by {:.3g} a second, and have been projected onto it.", fastest)));
  const bool was_stepping = std::exchange(dynamics_.is_stepping, false);
  resolve_impacts(dynamics_, 0, INFINITY, happenings_);
  dynamics_.is_stepping = was_stepping;
}

void Settler::leave_grounds() {
  Contacts& contacts = *dynamics_.contacts();
  const Model& model = dynamics_.model();
  const auto lifted = lift_tiled_nodes(model, dynamics_.contact_policy().left_out, state_.values.data());
  std::vector<Touch> sunk;
  for (int round = 0; round < 8; ++round) {
    const std::size_t earlier = sunk.size();
    contacts.set_rigid(sunk);
    std::array<std::optional<Contacts::Overlap>, 2> deepest;
    const auto weigh = [&](const Contacts::Overlap& overlap) {
      auto& worst = deepest[overlap.is_with_ground ? 0 : 1];
      if (overlap.depth > (worst ? worst->depth : 1e-5 * model.size)) worst = overlap;
    };
    if (lifted) weigh(*lifted);
    for (const Contacts::Overlap& overlap : contacts.overlaps(state_.values.data())) {
      if (std::binary_search(state_.compliant.begin(), state_.compliant.end(), overlap.touch, std::less<Touch>()))
        continue;
      if (overlap.is_with_ground && overlap.depth > 1e-8 * model.size) sunk.push_back(overlap.touch);
      weigh(overlap);
    }
    for (const auto& overlap : deepest)
      if (overlap && round == 0)
        compiler_.warnings().push_back(model.about(
            overlap->owner, "",
            fmt::format("it starts {:.3g} deep in '{}', and {}.", overlap->depth, model.directory.name(overlap->other),
                        overlap->is_with_ground ? "has been moved out" : "the two keep that overlap until they part")));
    if (sunk.size() == earlier) break;
    contacts.set_rigid(sunk);
    separate(dynamics_, state_.time, state_.values.data());
  }
  contacts.set_rigid({});
  dynamics_.describe_rows(dynamics_.pass_now());
}

/// Gives the energy then held.
double Settler::fit_all(bool may_jump) {
  const Model& model = dynamics_.model();
  const auto settle_all = [&](bool with_contacts) {
    for (int round = 0; round < 500; ++round) {
      const std::size_t earlier = happenings_.size();
      settle_signals();
      if (with_contacts) {
        if (dynamics_.has_rows()) choose_statuses(dynamics_);
        settle_parts(state_.values.data(), true);
      } else {
        const Pass<double> pass = dynamics_.pass_now();
        Review review = reviewer(pass);
        review.is_starting = true;
        for (const auto& batch : model.batches) batch->review(review);
      }
      if (happenings_.size() == earlier) return;
    }
    give_up();
  };
  settle_all(false);
  if (model.row_count > 0) fit_start(may_jump);
  if (dynamics_.contacts() != nullptr) leave_grounds();
  settle_all(true);
  return dynamics_.energy(prepare_review(dynamics_, state_.time, state_.values.data())).total();
}

void Settler::take_over(double energy) {
  const std::size_t warnings = compiler_.warnings().size();
  const double held = fit_all(true);
  state_.supplied() += held - energy;
  compiler_.warnings().resize(warnings);
}

void Settler::start() {
  const Model& model = dynamics_.model();
  state_.starting_energy = fit_all(false);
  if (model.changes.empty()) return;
  const Pass<double> pass = prepare_review(dynamics_, 0, state_.values.data());
  for (const Change& change : model.changes)
    if (change.when &&
        change.when->formula.expression.evaluate(0.0, read_inputs(dynamics_, pass, *change.when).data()) == 1)
      compiler_.warnings().push_back({model.file, change.line, change.name, "when",
                                      "it is true at the start, so the change waits until it has been false. For a "
                                      "change at the start, use \"at\": 0."});
}

}  // namespace hooke
