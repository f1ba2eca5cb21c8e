#include "solve/dynamics/force_evaluator.hpp"

#include <algorithm>
#include <array>

#include "base/ranges.hpp"
#include "math/lanes.hpp"
#include "model/rotations.hpp"

namespace hooke {

namespace {

/// Turns the derivatives of an anchor's rotation vector into its angular velocity and acceleration.
void turn_anchor(const double* turn, double* rate, double* acceleration) {
  const auto with_rates = [](const double* values, const double* rates) {
    return Xyz<Jet>{{values[0], rates[0], 0}, {values[1], rates[1], 0}, {values[2], rates[2], 0}};
  };
  const Xyz<Jet> spin = spin_of(with_rates(turn, rate), with_rates(rate, acceleration));
  for (int axis = 0; axis < 3; ++axis)
    std::tie(rate[axis], acceleration[axis]) = std::pair(spin[axis].value, spin[axis].first);
}

}  // namespace

ForceEvaluator::ForceEvaluator(const Model& model, const State& state)
    : model_(&model),
      state_(state),
      force_(model.dofs.count()),
      acceleration_(force_.size()),
      contact_force_(model.nodes.size()),
      internal_rate_(model.starting_internals.size()),
      net_force_(model.has_feedback ? force_.size() : 0),
      observed_(model.observed.size()) {
  reset(model, nullptr);
}

void ForceEvaluator::reset(const Model& model, const ContactSystem* contacts) {
  assert(model.dofs.count() == std::ssize(force_));
  model_ = &model;
  contacts_ = contacts;
  batches_.clear();
  for (const auto& batch : model.batches) batches_.push_back(batch.get());
  if (contacts != nullptr) batches_.push_back(contacts);
  has_drag_ = model.nodes.any([](const Node& node) { return node.drag > 0; });
  if (!model.tanks.empty()) mass_ = model.mass;
  free_runs_.clear();
  for (const int i : model.dofs.all()) {
    if (model.is_free[i] == 0) continue;
    if (free_runs_.empty() || free_runs_.back().last < i) free_runs_.push_back({i, i});
    ++free_runs_.back().last;
  }
}

void ForceEvaluator::release_memory() {
  for (const ZeroArray* results : {&force_, &acceleration_, &contact_force_}) results->clear();
}

EvalContext<double> ForceEvaluator::context_at(double time, double* values) {
  const Model& model = *model_;
  double *velocity = model.dofs.velocities(values), *internal = model.dofs.internals(values);
  const EvalContext<double> context{.dimensions = model.dimensions,
                                    .follows_kinks = follows_kinks_,
                                    .size = model.size,
                                    .loss_time = loss_time_,
                                    .time = time,
                                    .position = values,
                                    .velocity = velocity,
                                    .mass = model.tanks.empty() ? model.mass.data() : mass_.data(),
                                    .internal = internal,
                                    .discrete = state_.discrete.data(),
                                    .frames = state_.discrete.data() + model.first_frame,
                                    .impulses = state_.impulses.empty() ? nullptr : state_.impulses.data(),
                                    .acceleration = acceleration_.data(),
                                    .net_force = net_force_.data(),
                                    .contact_force = contact_force_.data(),
                                    .observed = observed_.data(),
                                    .force = force_.data(),
                                    .internal_rate = internal_rate_.data()};
  for (const Tank& tank : model.tanks)
    for (const int i : model.dofs.position_of(tank.node)) mass_[i] = model.mass[i];
  for (const Tank& tank : model.tanks)
    for (const int i : model.dofs.position_of(tank.node)) mass_[i] += internal[tank.slot];
  for (const Drive& drive : model.drives) {
    const int i = drive.coordinate;
    if (drive.kind == Drive::Kind::acceleration) {
      acceleration_[i] = drive.signal(context);
      continue;
    }
    const Jet motion = drive.signal.motion(context);
    const bool is_displacement = drive.kind == Drive::Kind::displacement;
    if (is_displacement) values[i] = drive.origin + motion.value;
    velocity[i] = is_displacement ? motion.first : motion.value;
    acceleration_[i] = is_displacement ? motion.second : motion.first;
    if (model.dimensions == 3 && model.dofs.is_angle(i) && i % 3 == 2)
      turn_anchor(values + i - 2, velocity + i - 2, &acceleration_[i - 2]);
  }
  return context;
}

EvalContext<double> ForceEvaluator::static_context(double time, double* values) {
  EvalContext<double> context = context_at(time, values);
  context.is_static = true;
  std::fill_n(model_->dofs.velocities(values), force_.size(), 0.0);
  ranges::fill(acceleration_, 0.0);
  return context;
}

inline void ForceEvaluator::add_drag(const EvalContext<double>& context, int node, const Vector<double>& wind) {
  for (int axis = 0, first = model_->dofs.first_of(node); axis < context.dimensions; ++axis)
    force_[first + axis] -= model_->nodes[node].drag * (context.velocity[first + axis] - wind[axis]);
}

inline void ForceEvaluator::set_state_rates(const EvalContext<double>& context) {
  for (double* rate = internal_rate_.data(); const StateVariable& state : model_->states) *rate++ = state.rate(context);
}

void ForceEvaluator::apply(const EvalContext<double>& context) {
  assert(context.force == force_.data());
  ++evaluations_;
  const Model& model = *model_;
  const IndexRange positions = model.dofs.positions();
  for (const int i : model.dofs.angles()) force_[i] = 0;
  if (model.dofs.turns_in_space()) add_gyroscopic_torques(model, context);
  if (const std::vector<Signal>& gravity = model.gravity.components; context.dimensions <= 2) {
    const Lanes pull = {gravity.front()(context), gravity.back()(context)};
    const std::size_t first = positions.first, last = positions.last;
    in_widest_lanes(last - first, [=, weight = force_.data(), mass = context.mass]<class Wide>(Wide width) {
      // Places left over from a wide vector would all take its first lane.
      const std::size_t whole = last - (last - first) % Wide::count;
      const auto pulls = Wide::each([&](int lane) { return pull[lane % 2]; });
      for_lanes(width, first, whole, [&](auto at) { at.set(weight, at(mass) * pulls); });
      for_lanes(whole, last, [&](auto at) { at.set(weight, at(mass) * pull); });
    });
  } else {
    for (int axis = 0; axis < context.dimensions; ++axis) {
      const double pull = gravity[axis](context);
      for (int i = positions.first + axis; i < positions.last; i += context.dimensions)
        force_[i] = context.mass[i] * pull;
    }
  }
  if (has_drag_) {
    const Vector<double> wind = model.wind(context);
    for (int node = 0, count = model.node_count(); node < count; ++node) add_drag(context, node, wind);
  }
  for (const Batch* batch : batches_) batch->apply(context);
  set_state_rates(context);
}

void ForceEvaluator::apply(const EvalContext<double>& context, std::span<const std::int32_t> nodes) {
  ++evaluations_;
  const Vector<double> gravity = model_->gravity(context), wind = model_->wind(context);
  for (const int i : model_->dofs.angles()) force_[i] = 0;
  add_gyroscopic_torques(*model_, context);
  for (const int node : nodes) {
    for (int axis = 0, first = model_->dofs.first_of(node); axis < context.dimensions; ++axis)
      force_[first + axis] = context.mass[first + axis] * gravity[axis];
    if (has_drag_) add_drag(context, node, wind);
  }
  for (const Batch* batch : batches_)
    if (batch != model_->linear) batch->apply(context);
  set_state_rates(context);
}

double* ForceEvaluator::accelerate(const EvalContext<double>& context) {
  for (const auto& [first, last] : free_runs_)
    for_widest_lanes(first, last, [result = acceleration_.data(), net = force_.data(), mass = context.mass](auto at) {
      at.set(result, at(net) / at(mass));
    });
  return acceleration_.data();
}

void ForceEvaluator::sum_contact_forces(const Evaluation& evaluation, std::span<const double> given) {
  if (contacts_ == nullptr) return;
  std::fill(ranges::copy(given, contact_force_.begin()), contact_force_.end(), 0.0);
  contacts_->sum_normal_forces(evaluation.context, evaluation.multipliers, contact_force_.data());
}

void ForceEvaluator::add_contact_forces(double factor, std::span<const double> more) {
  for (std::size_t node = 0; node < more.size(); ++node) contact_force_[node] += factor * more[node];
}

/// A fixed-point iteration from zero, with Aitken's relaxation (Irons and Tuck 1969).
void ForceEvaluator::solve_feedback(double time, const std::function<void()>& evaluate) {
  const std::array<std::span<double>, 4> results = {acceleration_, net_force_, contact_force_, observed_};
  std::vector<double> guess, change, last_change;
  for (const std::span<double> result : results) {
    ranges::fill(result, 0.0);
    guess.resize(guess.size() + result.size());
  }
  double relaxation = 1;
  for (int round = 0; round < 200; ++round) {
    evaluate();
    ranges::copy(force_, net_force_.begin());
    change.clear();
    double size = 0, moved = 0, along = 0, square = 0;
    for (const std::span<double> result : results) {
      for (const double value : result) {
        size = std::max(size, std::abs(value));
        moved = std::max(moved, std::abs(change.emplace_back(value - guess[change.size()])));
      }
    }
    if (!(moved > tolerance::exact_solve * size)) return;
    for (std::size_t i = 0; i < last_change.size(); ++i) {
      along += last_change[i] * (change[i] - last_change[i]);
      square += (change[i] - last_change[i]) * (change[i] - last_change[i]);
    }
    if (square > 0 && along != 0) relaxation *= -along / square;
    std::size_t i = 0;
    for (const std::span<double> result : results)
      for (double& value : result) {
        value = guess[i] += relaxation * change[i];
        ++i;
      }
    last_change = change;
  }
  const auto feeds_back = [](const Formula& formula) { return formula.owner.part >= 0 && !formula.probes.empty(); };
  const auto culprit = ranges::find_if(model_->formulas, feeds_back);
  throw SolverError(
      time, culprit != model_->formulas.end() ? model_->directory.name(culprit->owner) : "",
      "its signal uses an acceleration or force that it causes itself, and the two find no agreement. Use a "
      "position or a velocity, or a smaller gain.");
}

}  // namespace hooke
