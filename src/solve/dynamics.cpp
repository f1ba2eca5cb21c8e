#include "solve/dynamics.hpp"

#include <algorithm>
#include <utility>

#include "base/lanes.hpp"

namespace hooke {

Dynamics::Dynamics(std::shared_ptr<const Model> model, State& of, bool is_under_way)
    : state(of), model_(std::move(model)) {
  const Model::Start& start = *model_->start;
  if (!is_under_way) {
    state.values.reserve(2 * start.position.size() + model_->starting_internals.size() + 2);
    for (const auto part :
         std::array<std::span<const double>, 3>{start.position, start.velocity, model_->starting_internals})
      state.values.insert(state.values.end(), part.begin(), part.end());
    state.values.insert(state.values.end(), {0, 0});
    state.modes = model_->starting_modes;
    state.rows.resize(model_->row_count);
    state.strike_times.assign(model_->row_count, -INFINITY);
  }
  force = ZeroArray(start.position.size());
  acceleration = ZeroArray(force.size());
  internal_rate.resize(model_->starting_internals.size());
  row_force.resize(model_->row_count);
  contact_force = ZeroArray(model_->nodes.size());
  if (model_->has_feedback) net_force_.resize(force.size());
  list_batches();
}

void Dynamics::list_batches() {
  batches_.clear();
  for (const auto& batch : model_->batches) batches_.push_back(batch.get());
  if (contacts_) batches_.push_back(contacts_.get());
  has_drag_ = model_->nodes.any([](const Node& node) { return node.drag > 0; });
  if (!model_->tanks.empty()) mass_ = model_->mass;
  is_laid_out_ = false;
  free_runs_.clear();
  for (int i = 0; i < coordinates(); ++i) {
    if (model_->is_free[i] == 0) continue;
    if (free_runs_.empty() || free_runs_.back().second < i) free_runs_.emplace_back(i, i);
    ++free_runs_.back().second;
  }
}

void Dynamics::enable_contacts(ContactPolicy policy) {
  const Model& model = *model_;
  const Pass<double> pass = pass_now();
  find_forces(pass);
  double weight = 0, mass = 0, momentum = 0;
  for (int node = 0; node < model.node_count(); ++node) {
    const int first = model.first_of(node);
    if (!model.nodes[node].has_mass()) continue;
    const Vector<double> velocity(pass.velocity + first, model.dimensions);
    mass += pass.mass[first];
    weight += norm(Vector<double>(&force[first], model.dimensions));
    momentum += pass.mass[first] * dot(velocity, velocity);
  }
  const double gravity = norm(model.gravity(pass));
  // Without gravity, the scale is that of the other loads or of stopping within a hundred sizes.
  const double load = gravity > 0 ? gravity : weight > 0 && std::isfinite(weight) ? weight / mass : 0;
  double typical = std::max(load, gravity > 0 ? 0 : 1e-2 * momentum / model.size / mass);
  if (!(typical > 0 && std::isfinite(typical))) typical = 1e-2 * model.size;
  enable_contacts(std::move(policy), {load, typical, mass * typical});
}

void Dynamics::enable_contacts(ContactPolicy policy, const LoadScales& loads) {
  policy_ = std::move(policy);
  loads_ = loads;
  const Model& model = *model_;
  if (model.row_count == 0 && !Contacts::are_possible(model)) return;
  scratch.resize(force.size());
  gradient_.resize(force.size());
  if (Contacts::are_possible(model))
    contacts_ =
        std::make_unique<Contacts>(model, state, policy_, typical_acceleration(), -1.0 * model.gravity(pass_now()));
  list_batches();
}

void Dynamics::retune(std::shared_ptr<const Model> model) {
  const std::shared_ptr<const Model> former = std::exchange(model_, std::move(model));
  if (!model_->tanks.empty()) mass_ = model_->mass;
  if (contacts_)
    contacts_ =
        std::make_unique<Contacts>(*model_, state, policy_, typical_acceleration(), -1.0 * model_->gravity(pass_now()));
  list_batches();
}

Pass<double> Dynamics::pass_at(double time, double* values) {
  const Model& model = *model_;
  double *position = values, *velocity = position + coordinates(), *internal = velocity + coordinates();
  const Pass<double> pass{.dimensions = model.dimensions,
                          .live = is_live,
                          .size = model.size,
                          .time = time,
                          .position = position,
                          .velocity = velocity,
                          .mass = model.tanks.empty() ? model.mass.data() : mass_.data(),
                          .internal = internal,
                          .modes = state.modes.data(),
                          .acceleration = acceleration.data(),
                          .net_force = net_force_.data(),
                          .contact_force = contact_force.data(),
                          .force = force.data(),
                          .internal_rate = internal_rate.data()};
  for (const Tank& tank : model.tanks)
    std::copy_n(&model.mass[model.first_of(tank.node)], model.dimensions, &mass_[model.first_of(tank.node)]);
  for (const Tank& tank : model.tanks)
    for (int i = model.first_of(tank.node); i < model.first_of(tank.node + 1); ++i) mass_[i] += internal[tank.slot];
  for (const Drive& drive : model.drives) {
    const int i = drive.coordinate;
    if (drive.kind == Drive::Kind::acceleration) {
      acceleration[i] = drive.signal(pass);
      continue;
    }
    const Jet motion = drive.signal.motion(pass);
    const bool is_displacement = drive.kind == Drive::Kind::displacement;
    if (is_displacement) position[i] = drive.origin + motion.value;
    velocity[i] = is_displacement ? motion.first : motion.value;
    acceleration[i] = is_displacement ? motion.second : motion.first;
  }
  return pass;
}

inline void Dynamics::add_drag(const Pass<double>& pass, int node, const Vector<double>& wind) {
  for (int axis = 0, first = model_->first_of(node); axis < pass.dimensions; ++axis)
    force[first + axis] -= model_->nodes[node].drag * (pass.velocity[first + axis] - wind[axis]);
}

void Dynamics::find_forces(const Pass<double>& pass) {
  ++evaluations;
  const Model& model = *model_;
  std::fill_n(force.begin(), model.angle_count, 0.0);
  if (const std::vector<Signal>& gravity = model.gravity.components; pass.dimensions <= 2) {
    const Lanes pull = {gravity.front()(pass), gravity.back()(pass)};
    const std::size_t first = model.angle_count, last = force.size();
    in_widest_lanes(last - first, [=, weight = force.data(), mass = pass.mass]<class Wide>(Wide width) {
      // Places left over from a wide vector would all take its first lane.
      const std::size_t whole = last - (last - first) % Wide::count;
      const auto pulls = Wide::each([&](int lane) { return pull[lane % 2]; });
      for_lanes(width, first, whole, [&](auto at) { at.set(weight, at(mass) * pulls); });
      for_lanes(whole, last, [&](auto at) { at.set(weight, at(mass) * pull); });
    });
  } else {
    for (int axis = 0; axis < pass.dimensions; ++axis) {
      const double pull = gravity[axis](pass);
      for (int i = model.angle_count + axis, count = coordinates(); i < count; i += pass.dimensions)
        force[i] = pass.mass[i] * pull;
    }
  }
  if (has_drag_) {
    const Vector<double> wind = model.wind(pass);
    for (int node = 0, count = model.node_count(); node < count; ++node) add_drag(pass, node, wind);
  }
  for (const Batch* batch : batches_) batch->apply(pass);
}

void Dynamics::find_forces(const Pass<double>& pass, std::span<const std::int32_t> nodes) {
  ++evaluations;
  const Vector<double> gravity = model_->gravity(pass), wind = model_->wind(pass);
  std::fill_n(force.begin(), model_->angle_count, 0.0);
  for (const int node : nodes) {
    for (int axis = 0, first = model_->first_of(node); axis < pass.dimensions; ++axis)
      force[first + axis] = pass.mass[first + axis] * gravity[axis];
    if (has_drag_) add_drag(pass, node, wind);
  }
  for (std::size_t batch = 1; batch < batches_.size(); ++batch) batches_[batch]->apply(pass);
}

Pass<double> Dynamics::evaluate_once(double time, double* values, Rule rule, const double* given) {
  const Pass<double> pass = pass_at(time, values);
  find_forces(pass);
  const bool is_reported = rule == Rule::shared || model_->has_feedback;
  for (std::size_t i = 0; i < support.size() && is_reported; ++i) force[i] += support[i];
  if (has_rows()) describe_rows(pass);
  for (int row = 0; row < std::ssize(state.rows) && given != nullptr; ++row)
    rows.spread(row, row_force[row] = given[row], force.data());
  for (const auto& [first, last] : free_runs_)
    for_widest_lanes(first, last, [result = acceleration.data(), net = force.data(), mass = pass.mass](auto at) {
      at.set(result, at(net) / at(mass));
    });
  if (has_rows() && given == nullptr) solve_rows(pass, rule);
  if (is_reported && contacts_) {
    std::fill(std::copy(pressure.begin(), pressure.end(), contact_force.begin()), contact_force.end(), 0.0);
    contacts_->sum_normal_forces(pass, row_force.data(), contact_force.data());
  }
  return pass;
}

Pass<double> Dynamics::evaluate(double time, double* values, Rule rule, const double* given) {
  return model_->has_feedback ? evaluate_loop(time, values, rule, given) : evaluate_once(time, values, rule, given);
}

/// A signal that uses an acceleration or a force makes a loop, which is iterated from nothing with Aitken's relaxation.
[[gnu::noinline]] Pass<double> Dynamics::evaluate_loop(double time, double* values, Rule rule, const double* given) {
  const std::array<std::span<double>, 3> results = {acceleration, net_force_, contact_force};
  std::vector<double> guess, change, last_change;
  for (const std::span<double> result : results) {
    std::fill(result.begin(), result.end(), 0.0);
    guess.resize(guess.size() + result.size());
  }
  double relaxation = 1;
  for (int round = 0; round < 200; ++round) {
    const Pass<double> pass = evaluate_once(time, values, rule, given);
    std::copy(force.begin(), force.end(), net_force_.begin());
    change.clear();
    double size = 0, moved = 0, along = 0, square = 0;
    for (const std::span<double> result : results) {
      for (const double value : result) {
        size = std::max(size, std::abs(value));
        moved = std::max(moved, std::abs(change.emplace_back(value - guess[change.size()])));
      }
    }
    if (!(moved > 1e-13 * size)) return pass;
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
  const auto feeds_back = [](const Formula& formula) { return !formula.probes.empty(); };
  const Formula& culprit = *std::find_if(model_->formulas.begin(), model_->formulas.end(), feeds_back);
  throw SolverError(
      time, model_->directory.name(culprit.owner),
      "its signal uses an acceleration or force that it causes itself, and the two find no agreement. Use a "
      "position or a velocity, or a smaller gain.");
}

[[gnu::flatten]] bool Dynamics::derivative(double time, double* values, double* rates, Rule rule, const double* given) {
  const Pass<double> pass = evaluate(time, values, rule, given);
  const std::size_t count = force.size();
  // Zero times each rate, which is NaN for one that is not finite.
  double zero = in_widest_lanes(count, [=, velocity = pass.velocity, found = acceleration.data()](auto width) {
    typename decltype(width)::Lanes zeros{};
    for_lanes(width, 0, count, [&](auto at) {
      const auto first = at(velocity), second = at(found);
      at.set(rates, first);
      at.set(rates + count, second);
      zeros += 0 * first + 0 * second;
    });
    return sum_of_lanes(zeros);
  });
  rates += 2 * count;
  for (const double rate : internal_rate) zero += 0 * (*rates++ = rate);
  const Power flow = has_ledger ? power(pass, has_rows()) : Power{};
  rates[0] = flow.supplied;
  rates[1] = flow.dissipated;
  return zero + 0 * flow.supplied + 0 * flow.dissipated == 0;
}

Energy Dynamics::energy(const Pass<double>& pass, std::vector<Stored>* gates) const {
  Energy energy;
  const Vector<double> gravity = model_->gravity(pass);
  for (int i = 0; i < coordinates(); ++i) energy.kinetic += 0.5 * pass.mass[i] * pass.velocity[i] * pass.velocity[i];
  for (int first = model_->angle_count; first < coordinates(); first += pass.dimensions)
    for (int axis = 0; axis < pass.dimensions; ++axis)
      energy.gravity -= pass.mass[first] * gravity[axis] * pass.position[first + axis];
  for (const Batch* batch : batches_) batch->store(pass, energy.elastic, gates);
  return energy;
}

Power Dynamics::power_of(const Pass<double>& pass, std::size_t first_batch,
                         const std::span<const std::int32_t>* nodes) const {
  const Model& model = *model_;
  Power power;
  for (std::size_t batch = first_batch; batch < batches_.size(); ++batch) batches_[batch]->tally(pass, power);
  for (const Drive& drive : model.drives) power.supplied -= force[drive.coordinate] * pass.velocity[drive.coordinate];
  for (int axis = 0; axis < pass.dimensions; ++axis) {
    const double rate = model.gravity.components[axis].rate(pass);
    for (int i = model.angle_count + axis; i < coordinates() && rate != 0; i += pass.dimensions)
      power.supplied -= pass.mass[i] * rate * pass.position[i];
  }
  if (!has_drag_) return power;
  const Vector<double> wind = model.wind(pass);
  for (int i = 0, count = nodes != nullptr ? static_cast<int>(nodes->size()) : model.node_count(); i < count; ++i) {
    const int node = nodes != nullptr ? (*nodes)[i] : i;
    const Vector<double> velocity(pass.velocity + model.first_of(node), pass.dimensions);
    power.dissipated += model.nodes[node].drag * dot(velocity - wind, velocity);
  }
  return power;
}

void Dynamics::add_work(const Row& row, double work, Power& power) {
  if (row.is_motor)
    power.supplied += work;
  else if (row.kind != Row::Kind::equal)
    power.dissipated -= work;
}

Power Dynamics::power(const Pass<double>& pass, bool with_rows) const {
  Power power = power_of(pass, 0, nullptr);
  for (int row = 0; row < rows.size() && with_rows; ++row)
    if (rows[row].kind == Row::Kind::grip) add_work(rows[row], row_force[row] * rows.times(row, pass.velocity), power);
  return power;
}

Power Dynamics::power(const Pass<double>& pass, std::span<const std::int32_t> nodes) const {
  return power_of(pass, 1, &nodes);
}

}  // namespace hooke
