#include "solve/integrators/fixed/verlet_stepper.hpp"

#include <algorithm>
#include <utility>

#include "base/format.hpp"
#include "base/ranges.hpp"
#include "model/rotations.hpp"
#include "solve/dynamics/stability.hpp"
#include "solve/integrators/tiled/tiling.hpp"

namespace hooke {
namespace {

/// A count of steps that no run reaches.
constexpr std::int64_t never = std::int64_t{1} << 53;

/// Radians that a body may turn in a step that is chosen for it.
constexpr double step_turn = 0.05;

/// The greatest of 1, 2 and 5 times a power of ten that is no more than `value`.
double round_down(double value) {
  const double exponent = std::floor(std::log10(value)), power = std::pow(10.0, std::abs(exponent));
  const double leading = exponent < 0 ? value * power : value / power, digit = leading >= 5 ? 5 : leading >= 2 ? 2 : 1;
  return exponent < 0 ? digit / power : digit * power;
}

}  // namespace

VerletStepper::VerletStepper(Dynamics& dynamics, std::optional<double> step, double until,
                             std::vector<std::uint8_t> is_tiled, int threads, IntegratorState* saved,
                             std::unique_ptr<TiledVerlet> tiles)
    : FixedStepper(dynamics, step.value_or(INFINITY), saved),
      is_step_given_(step.has_value()),
      until_(until > 0 ? until : 1),
      threads_(threads),
      is_tiled_(std::move(is_tiled)),
      tiles_(std::move(tiles)),
      rattle_(dynamics),
      acceleration_(dynamics.dofs().count()) {
  const Model& model = dynamics.model();
  for (const int angle : model.dofs.angles()) moved_.push_back(angle);
  for (int node = 0; node < model.node_count(); ++node) {
    if (!is_tiled_.empty() && is_tiled_[node] != 0) continue;
    outside_.push_back(node);
    for (const int i : model.dofs.position_of(node)) moved_.push_back(i);
  }
  half_.resize(moved_.size());
  if (has_tiled_contacts(model, is_tiled_)) {
    reactions_ = {std::vector<double>(model.dofs.count()), std::vector<double>(model.nodes.size())};
    dynamics.report(&reactions_);
  }
  if (saved == nullptr) {
    restart(true);
  } else {
    check_ = std::move(saved->check);
    reactions_ = std::move(saved->reactions);
    make_tiles(saved->particles);
  }
  prime();
}

void VerletStepper::hand_over(IntegratorState& saved) {
  FixedStepper::hand_over(saved);
  saved.check = std::move(check_);
  saved.reactions = std::move(reactions_);
  if (particles_) saved.particles = particles_->save();
}

void VerletStepper::catch_up() {
  if (!std::exchange(is_behind_, false)) return;
  tiles_->store(tiled_state());
  report_particles();
}

void VerletStepper::restart(bool is_recompiled) {
  catch_up();
  is_primed_ = is_in_tiles_ = false;
  if (is_recompiled || std::ssize(state_.compliant) > check_.contacts) check_stability();
  check_.contacts = std::ssize(state_.compliant);
  // An impact or a switch can set joints spinning. The check costs some steps, so a burst of them shares one.
  if (constexpr int least_interval = 32;
      !is_step_given_ && !tiles_ && check_.next_step != never && !std::exchange(is_check_hastened_, true))
    check_.next_step -= check_interval() - least_interval;
  if (!is_recompiled) return;
  const std::vector<double> touching = particles_ ? particles_->save() : std::vector<double>();
  has_touched_ = false;
  particles_.reset();
  tiles_.reset();
  make_tiles(touching);
}

void VerletStepper::make_tiles(std::span<const double> touching) {
  const Model& model = dynamics_.model();
  if (is_tiled_.empty()) return;
  if (!tiles_) tiles_ = hooke::make_tiles(model, is_tiled_, outside_, threads_, dynamics_.policy().keeps_ledger);
  if (has_particle_contacts(model, is_tiled_))
    particles_.emplace(model, tiles_->nodes_by_slot(), tiles_->team()).load(touching);
}

double VerletStepper::fastest_spin() const {
  return hooke::fastest_spin(dynamics_.dofs(), dynamics_.dofs().velocities(state_.values));
}

/// The stable step covers the joints, whose tension is a stiffness across them.
double VerletStepper::accurate_step(const Stability& stability) const {
  // A millisecond is cheap, and is taken unless the fastest motion is so slow that it would turn by less than this.
  constexpr double usual_step = 1e-3, least_phase = 0.002;
  const double spin = fastest_spin(), falling = std::sqrt(dynamics_.loads().load_acceleration / dynamics_.model().size);
  const double fastest = std::max({spin, falling, stability.rate});
  const double turning = step_turn / std::max(spin, 2 * falling);
  const double longest = fastest > 0 ? std::max(usual_step, least_phase / fastest) : usual_step;
  // A small scene can afford to be accurate as well as stable.
  return dynamics_.model().is_large()
             ? std::min({0.7 * stability.step, turning, 100 * longest})
             : std::min({(dynamics_.dofs().count() > 200 ? 0.05 : 0.02) * stability.step, turning, longest});
}

std::optional<Stepper::Resolution> VerletStepper::resolution() const {
  if (is_step_given_ || dynamics_.model().is_large()) return std::nullopt;
  return Resolution{0.1, step_ / 4096};
}

void VerletStepper::check_stability() {
  constexpr double most_steps = 2e9;
  catch_up();
  const Stability stability = find_stability(dynamics_);
  is_check_hastened_ = false;
  // Linear links are bounded once and for all; anything else may stiffen.
  const bool is_steady =
      stability.step >= step_ && dynamics_.model().batches.size() == 1 && dynamics_.model().states.empty();
  check_.next_step = is_steady ? never : steps + check_interval();
  if (is_step_given_) {
    if (step_ <= stability.step ||
        (step_ < 2 * stability.state_step &&
         growth_measure(dynamics_, step_, check_.fastest_mode.empty() ? 100 : 5, check_.fastest_mode) < 1))
      return;
    throw SolverError(
        state_.time, stability.part,
        formatted(
            "a step of {:.3g} s is unstable for it. A --step of {} s would do; or use --method auto or realtime, which "
            "take any stiffness.",
            step_, round_down(0.9 * stability.step)));
  }
  const double accurate = accurate_step(stability);
  if (step_ <= std::min(0.9 * stability.step, 2 * accurate)) return;
  change_step(round_down(accurate));
  if ((until_ - state_.time) / step_ > most_steps)
    throw SolverError(state_.time, stability.part,
                      formatted("it needs a step of {} s, so the run would never end. If it is jammed, give it room to "
                                "move. If it is stiff, use --method auto or realtime, which take any stiffness.",
                                step_));
}

void VerletStepper::prime() {
  const Model& model = dynamics_.model();
  if (!model.observed.empty()) dynamics_.evaluate_now(ActiveSet::shared);
  const EvalContext<double> context = dynamics_.context_now();
  dynamics_.forces().apply(context);
  add_gyroscopic_torques(model, context, -1);
  carried_ = {{context.internal_rate, context.internal_rate + model.starting_internals.size()},
              dynamics_.policy().keeps_ledger ? applied_power(dynamics_.forces(), context) : Power{}};
  if (particles_) carried_.power.dissipated -= add_lasting_forces(context);
  for (int i = 0; i < dynamics_.dofs().count(); ++i)
    acceleration_[i] = model.is_free[i] != 0 ? context.force[i] / context.mass[i] : context.acceleration[i];
  if (tiles_) load_tiles();
  is_primed_ = true;
}

/// From here on only the other nodes' forces and accelerations are written, so the rest of those arrays is given up.
void VerletStepper::load_tiles() {
  tiles_->load(tiled_state());
  is_in_tiles_ = true;
  std::vector<double> kept;
  kept.reserve(moved_.size());
  for (const int i : moved_) kept.push_back(acceleration_[i]);
  acceleration_.clear();
  for (std::size_t k = 0; k < moved_.size(); ++k) acceleration_[moved_[k]] = kept[k];
  dynamics_.forces().release_memory();
}

TiledState VerletStepper::tiled_state() {
  const DofLayout& dofs = dynamics_.dofs();
  return {.position = dofs.translations(state_.values.data()),
          .velocity = dofs.translations(dofs.velocities(state_.values)),
          .acceleration = dofs.translations(acceleration_.data()),
          .support = reactions_.force.empty() ? std::span<double>() : dofs.translations(reactions_.force.data()),
          .pressure = reactions_.normal,
          .is_as_left = is_in_tiles_,
          .discrete = state_.discrete.data()};
}

bool VerletStepper::can_leap() const {
  return tiles_ && dynamics_.model().observed.empty() && !dynamics_.has_constraints() &&
         (dynamics_.contacts() == nullptr || !dynamics_.contacts()->can_touch()) &&
         !dynamics_.dofs().turns_in_space() && (is_step_given_ || dynamics_.dofs().angles().size() == 0);
}

double VerletStepper::reach(double wanted) const {
  if (!can_leap()) return FixedStepper::reach(wanted);
  // A leap is short enough to report progress and take an interrupt, even if there are fewer cores than threads.
  const double spring_steps = 5e8 * std::min(tiles_->threads(), 4);
  const double most = std::min(1 + spring_steps / static_cast<double>(dynamics_.model().link_count + 200),
                               static_cast<double>(std::min(check_.next_step, pause_at) - steps));
  const double needed = std::ceil((wanted - grid_time(grid_index()) - slack()) / step_);
  return grid_time(grid_index() + std::floor(std::max(1.0, std::min(needed, most))));
}

void VerletStepper::step(double limit, double wanted) {
  if (steps >= check_.next_step || (!is_step_given_ && step_ * fastest_spin() > 2 * step_turn)) check_stability();
  is_unseen = is_unseen && tiles_ && !can_leap() && dynamics_.model().observed.empty() &&
              grid_time(grid_index() + 1) + slack() < limit;
  if (!is_unseen) catch_up();
  const double index = grid_index();
  // All but the last step, which is taken singly so that it can be interpolated.
  const double leap = std::ceil((std::min(limit, reach(wanted)) - grid_time(index) - slack()) / step_) - 1;
  if (leap >= 1 && state_.time - grid_time(index) <= slack()) {
    if (!is_primed_) prime();
    keep_start();
    start_time_ = state_.time;
    plan_steps(static_cast<std::int64_t>(leap), grid_time(index + leap), step_);
    take_steps();
    steps += static_cast<std::int64_t>(leap);
    require_finite();
  }
  FixedStepper::step(limit, wanted);
}

template <class Visit>
void VerletStepper::for_each_untiled(Visit visit) const {
  const std::size_t count = dynamics_.dofs().count();
  for (const std::size_t i : moved_) {
    visit(i, i + 1);
    visit(count + i, count + i + 1);
  }
  visit(2 * count, state_.values.size());
}

void VerletStepper::keep_start() {
  if (!is_in_tiles_ || start_.empty() || !dynamics_.model().observed.empty()) return FixedStepper::keep_start();
  // The tiles are about to write all their nodes, so those need no copying.
  if (!is_unseen) start_.swap(state_.values);
  is_behind_ = is_unseen;
  for_each_untiled([&](std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) is_unseen ? start_[i] = state_.values[i] : state_.values[i] = start_[i];
  });
}

bool VerletStepper::is_finite() const {
  bool is_sure = are_tiles_finite_;
  if (is_sure)
    for_each_untiled([&](std::size_t first, std::size_t end) {
      for (std::size_t i = first; i < end; ++i) is_sure &= std::abs(state_.values[i]) < TiledVerlet::greatest_value;
    });
  return is_sure || FixedStepper::is_finite();
}

double* VerletStepper::interpolate_for(std::span<const Output> outputs, double time, std::vector<double>& values) {
  const Model& model = dynamics_.model();
  const auto is_local = [](const Output& output) {
    return !output.needs_forces && (output.kind == Output::Kind::node || output.kind == Output::Kind::element);
  };
  if (!tiles_ || model.has_feedback || !ranges::all_of(outputs, is_local))
    return FixedStepper::interpolate_for(outputs, time, values);
  if (few_values_.size() == 0) few_values_ = ZeroArray(state_.values.size());
  const auto fill = [&](std::size_t first, std::size_t end) {
    interpolate_range(time, first, end, few_values_.data());
  };
  const auto fill_node = [&](int node) {
    for (const int offset : {0, dynamics_.dofs().count()})
      fill(offset + model.dofs.first_of(node), offset + model.dofs.first_of(node + 1));
  };
  for_each_untiled(fill);
  for (const Output& output : outputs) {
    if (output.kind == Output::Kind::node) {
      fill_node(output.probe.node);
    } else if (output.batch == 0) {
      fill_node(model.linear->links().a[output.element]);
      fill_node(model.linear->links().b[output.element]);
    }
  }
  return few_values_.data();
}

void VerletStepper::advance(double end, double step) {
  if (!is_primed_) prime();
  if (const Model& model = dynamics_.model(); !model.observed.empty())
    std::copy_n(dynamics_.evaluate_now(ActiveSet::shared).context.internal_rate, model.states.size(),
                carried_.internal_rate.begin());
  if (dynamics_.has_constraints()) rattle_.begin(start_, step, step_);
  plan_steps(1, end, step);
  // Only what has drifted can have diverged.
  are_tiles_finite_ = tiles_ != nullptr;
}

void VerletStepper::accept() {
  take_steps();
  // The links' states are those of the step's end throughout it, and so is what they have lost.
  start_.back() += std::exchange(link_loss_, 0);
  correct_states(length_);
  require_finite();
}

void VerletStepper::plan_steps(std::int64_t count, double end, double step) {
  first_index_ = grid_index();
  last_time_ = end;
  length_ = step;
  count_ = count;
  drift(0);
}

void VerletStepper::take_steps() {
  if (!tiles_) return end_step(0, {});
  TiledState state = tiled_state();
  state.is_written = !is_unseen;
  is_in_tiles_ = false;  // should the surroundings throw
  are_tiles_finite_ = tiles_->advance(state, count_, length_, *this);
  is_in_tiles_ = true;
  is_behind_ = is_unseen;
  if (!is_behind_) report_particles();
}

void VerletStepper::drift(std::int64_t number) {
  double *position = state_.values.data(), *velocity = dynamics_.dofs().velocities(position),
         *internal = dynamics_.dofs().internals(position);
  state_.time = number + 1 == count_ ? last_time_ : grid_time(first_index_ + static_cast<double>(number) + 1);
  for (std::size_t k = 0; k < moved_.size(); ++k) {
    const int i = moved_[k];
    half_[k] = velocity[i];
    velocity[i] += length_ / 2 * acceleration_[i];
    position[i] += length_ * velocity[i];
  }
  for (std::size_t i = 0; i < carried_.internal_rate.size(); ++i) internal[i] += length_ * carried_.internal_rate[i];
  const Model& model = dynamics_.model();
  const auto turn_bodies = [&] {
    model.dofs.for_each_rotation([&](int angle) {
      if (model.is_free[angle] != 0)
        store(rotation_vector(free_turn(xyz_of(&model.mass[angle]), xyz_of(velocity + angle), length_)),
              position + angle);
    });
  };
  turn_bodies();
  if (dynamics_.has_constraints()) model.dofs.turns_in_space() ? rattle_.place(turn_bodies) : rattle_.place();
  // The second half of the step is predicted to do what the first did, the constraints' impulses included.
  for (std::size_t k = 0; k < moved_.size(); ++k) {
    const int i = moved_[k];
    const double before = std::exchange(half_[k], velocity[i]);
    velocity[i] += half_[k] - before;
  }
  // A body keeps its angular momentum as it turns. The angles come first in `half_`.
  model.dofs.for_each_rotation([&](int angle) {
    if (model.is_free[angle] == 0) return;
    const Xyz<> spin = xyz_of(&half_[angle]);
    const Xyz<> turned = spin_after(xyz_of(&model.mass[angle]), spin, rotation_by(xyz_of(position + angle)));
    store(turned, &half_[angle]);
    store(xyz_of(velocity + angle) + (turned - spin), velocity + angle);
  });
}

void VerletStepper::show_outside(const Ahead& ahead) const {
  const DofLayout& dofs = dynamics_.dofs();
  for (std::size_t k = 0, angles = dofs.angles().size(); angles + k < moved_.size(); ++k) {
    ahead.position[k] = state_.values[moved_[angles + k]];
    ahead.velocity[k] = dofs.velocities(state_.values)[moved_[angles + k]];
  }
}

void VerletStepper::begin_step(std::int64_t number, const Ahead& ahead) {
  const Model& model = dynamics_.model();
  if (number > 0) drift(number);
  const EvalContext<double> context = dynamics_.context_now();
  show_outside(ahead);
  for (int axis = 0; axis < model.dimensions; ++axis) {
    ahead.gravity[axis] = model.gravity.components[axis](context);
    ahead.wind[axis] = model.wind.components[axis](context);
    if (!ahead.gravity_rate.empty()) ahead.gravity_rate[axis] = model.gravity.components[axis].rate(context);
  }
  for (std::size_t wave = 0; wave < ahead.waves.size(); ++wave) {
    const auto [value, rate] = model.linear->waves()[wave].measure(context);
    ahead.waves[wave] = value;
    ahead.wave_rates[wave] = rate;
  }
}

void VerletStepper::end_step(std::int64_t /*number*/, const Outcome& outcome) {
  const Model& model = dynamics_.model();
  double *velocity = dynamics_.dofs().velocities(state_.values), *internal = model.dofs.internals(state_.values);
  const EvalContext<double> context = dynamics_.context_now();
  tiles_ ? dynamics_.forces().apply(context, outside_) : dynamics_.forces().apply(context);
  add_gyroscopic_torques(model, context, -1);
  for (std::size_t k = 0; k < outcome.force.size(); ++k)
    context.force[moved_[model.dofs.angles().size() + k]] += outcome.force[k];
  const double lasting_power = particles_ ? add_lasting_forces(context) : 0;
  if (dynamics_.policy().keeps_ledger) {
    Power power = applied_power(dynamics_.forces(), context, tiles_ ? &outside_ : nullptr);
    power.dissipated += outcome.dissipation - lasting_power;
    power.supplied += outcome.supply;
    state_.supplied() += length_ / 2 * (carried_.power.supplied + power.supplied);
    state_.dissipated() +=
        length_ / 2 * (carried_.power.dissipated + power.dissipated) + outcome.loss + outcome.link_loss;
    link_loss_ = outcome.link_loss;
    carried_.power = power;
  }
  for (std::size_t k = 0; k < moved_.size(); ++k) {
    const int i = moved_[k];
    acceleration_[i] = model.is_free[i] != 0 ? context.force[i] / context.mass[i] : context.acceleration[i];
    velocity[i] = half_[k] + length_ / 2 * acceleration_[i];
  }
  for (std::size_t i = 0; i < carried_.internal_rate.size(); ++i)
    internal[i] +=
        length_ / 2 * (context.internal_rate[i] - std::exchange(carried_.internal_rate[i], context.internal_rate[i]));
  for (const auto& [link, kind] : outcome.events) {
    const Label owner = model.linear->label(static_cast<int>(link));
    if (kind == LinkEvent::Kind::bottomed) {
      if (!bottomed) bottomed = {{owner, nullptr}, state_.time};
      continue;
    }
    raised.push_back({{owner, kind == LinkEvent::Kind::broke ? "break" : "yield"}, state_.time});
    if (kind == LinkEvent::Kind::broke && particles_) particles_->release(link);
  }
  dynamics_.context_now();
  if (dynamics_.has_constraints()) had_impact_ = rattle_.finish(acceleration_.data());
  book_late_pushes();
}

}  // namespace hooke
