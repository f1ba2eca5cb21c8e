#include "solve/dynamics/dynamics.hpp"

#include <algorithm>
#include <utility>

#include "math/lanes.hpp"
#include "model/rotations.hpp"
#include "solve/dynamics/outputs.hpp"

namespace hooke {

Dynamics::Dynamics(std::shared_ptr<const Model> model, State& of)
    : state(of),
      model_(std::move(model)),
      forces_(*model_, state),
      differentiator_(forces_),
      constraints_(state, forces_, differentiator_) {
  assert(state.discrete.size() == model_->starting_discrete.size());
  constraints_.reset(nullptr, {});
}

void Dynamics::connect() {
  forces_.reset(*model_, contacts_.get());
  constraints_.reset(contacts_.get(), {policy_.is_time_stepping, contacts_ != nullptr && policy_.contacts.is_located,
                                       loads_.typical_force, loads_.typical_acceleration});
}

LoadScales Dynamics::measure_loads() {
  // Without gravity, the scale is that of the other loads, or of stopping within so many sizes.
  constexpr double stopping_sizes = 100;
  const Model& model = *model_;
  const EvalContext<double> context = context_now();
  forces_.apply(context);
  double weight = 0, mass = 0, square = 0;
  Vector<double> mean(model.dimensions);
  for (int node = 0; node < model.node_count(); ++node) {
    const int first = model.dofs.first_of(node);
    if (!model.nodes[node].has_mass()) continue;
    const Vector<double> velocity(context.velocity + first, model.dimensions);
    mass += context.mass[first];
    weight += norm(Vector<double>(context.force + first, model.dimensions));
    // Σ m·|v − v̄|² by Welford's update: a common velocity is no motion.
    const Vector<double> departure = velocity - mean;
    mean = mean + (context.mass[first] / mass) * departure;
    square += context.mass[first] * dot(departure, velocity - mean);
  }
  const double gravity = norm(model.gravity(context));
  const double load = gravity > 0 ? gravity : weight > 0 && std::isfinite(weight) ? weight / mass : 0;
  double typical = std::max(load, gravity > 0 ? 0 : 1 / stopping_sizes * square / model.size / mass);
  if (!(typical > 0 && std::isfinite(typical))) typical = 1 / stopping_sizes * model.size;
  return {load, typical, mass * typical};
}

void Dynamics::configure(SolverPolicy policy, const LoadScales* loads) {
  loads_ = loads != nullptr ? *loads : measure_loads();
  policy_ = std::move(policy);
  if (ContactSystem::are_possible(*model_)) {
    contacts_ = std::make_unique<ContactSystem>(*model_, state, policy_.contacts, model_->gravity(context_now()));
    contacts_->update_links(context_now());
  }
  connect();
}

void Dynamics::set_model(std::shared_ptr<const Model> model) {
  const std::shared_ptr<const Model> former = std::exchange(model_, std::move(model));
  recompiled_outputs_.clear();
  adopt_principal_axes(*model_, state);
  connect();
  if (contacts_) configure(policy_, &loads_);
}

inline ForwardDynamics Dynamics::evaluate_once(double time, double* values, ActiveSet rule, const double* given) {
  ForwardDynamics result{{forces_.context_at(time, values), given}};
  const EvalContext<double>& context = result.context;
  forces_.apply(context);
  const bool is_reported = rule == ActiveSet::shared || model_->has_feedback;
  if (is_reported && reactions_ != nullptr)
    for (std::size_t i = 0; i < reactions_->force.size(); ++i) context.force[i] += reactions_->force[i];
  if (has_constraints()) constraints_.update(context);
  if (has_constraints() && given != nullptr)
    rows().add_forces(result.multipliers = constraints_.with_sliding_friction(given), context.force);
  double* acceleration = forces_.accelerate(context);
  if (has_constraints() && given == nullptr) {
    result.constraints = constraints_.solve_accelerations(context, acceleration, rule);
    result.multipliers = result.constraints.multipliers;
  }
  if (is_reported)
    forces_.sum_contact_forces(result, reactions_ != nullptr ? reactions_->normal : std::span<const double>());
  if (!model_->observed.empty()) observe(result);
  return result;
}

void Dynamics::observe(const Evaluation& evaluation) {
  std::vector<double> shared(evaluation.multipliers, evaluation.multipliers + state.rows.size()), values;
  if (constraints_.redundancy().exists() && !evaluation.context.is_static)
    constraints_.share_load(evaluation.context, shared.data());
  OutputReader reader(*this, {evaluation.context, shared.data()});
  for (const Output& output : model_->observed) values.push_back(reader.read(output));
  ranges::copy(values, forces_.observed().begin());
}

const Expression& Dynamics::expression_of(const Output& output) const {
  const OutputFormula& formula = *output.formula;
  if (formula.definitions == model_->definitions) return formula.expression;
  const auto [known, is_new] = recompiled_outputs_.try_emplace(formula.text);
  if (is_new) known->second = find_output(*model_, formula.text).formula->expression;
  return known->second;
}

ForwardDynamics Dynamics::evaluate(double time, double* values, ActiveSet rule, const double* given) {
  if (!model_->has_feedback && !shows_impact_) [[likely]]
    return evaluate_once(time, values, rule, given);
  ForwardDynamics result;
  const auto once = [&] { result = evaluate_once(time, values, rule, given); };
  model_->has_feedback ? forces_.solve_feedback(time, once) : once();
  if (shows_impact_ && rule == ActiveSet::shared) add_impact(result);
  return result;
}

void Dynamics::record_impact(const EvalContext<double>& context, const double* impulses) {
  const Model& model = *model_;
  impact_.joints.resize(model.row_count);
  impact_.generalised.resize(model.dofs.count());
  impact_.normal.resize(model.nodes.size());
  state.impulses.resize(model.nodes.size() + model.row_count);
  for (int row = 0; row < model.row_count; ++row) impact_.joints[row] += impulses[row];
  rows().add_forces(impulses, impact_.generalised.data());
  for (const auto& batch : model.batches) batch->add_impulses(impulses, state.impulses.data() + model.nodes.size());
  std::vector<double> normal(model.nodes.size()), of_joints(model.row_count > 0 ? model.dofs.count() : 0);
  if (contacts_ != nullptr) contacts_->sum_rigid_forces(context, impulses, normal.data());
  const auto add_to_ground = [&](const auto& ground) {
    contacts_->add_ground_force(context, impulses, ground.owner.part, false,
                                impact_.grounds.try_emplace(ground.owner.part, model.dimensions).first->second);
  };
  if (contacts_ != nullptr) {
    for (const auto& ground : model.surfaces.half_spaces) add_to_ground(ground);
    for (const auto& ground : model.surfaces.terrains) add_to_ground(ground);
  }
  for (int row = 0; row < model.row_count; ++row) rows().add_force(row, impulses[row], of_joints.data());
  for (int node = 0; node < model.node_count(); ++node) {
    impact_.normal[node] += normal[node];
    state.impulses[node] += normal[node] > 0 || of_joints.empty()
                                ? normal[node]
                                : norm(Vector<double>(&of_joints[model.dofs.first_of(node)], model.dimensions));
  }
}

void Dynamics::record_impact(Impact impact) {
  assert(!has_impact() && model_->row_count == 0);
  impact_ = std::move(impact);
  state.impulses.resize(model_->nodes.size());
  for (std::size_t node = 0; node < impact_.normal.size(); ++node) state.impulses[node] += impact_.normal[node];
}

Vector<double> Dynamics::on_sole_ground(std::span<const double> forces, int part) const {
  if (!model_->has_sole_ground())
    throw InputError(
        model_->about({part, 0}, "", "its force is not kept apart in this run. Name it in \"record\" from the start."));
  Vector<double> total(model_->dimensions);
  for (const int i : dofs().positions()) total[dofs().axis_of(i)] -= forces[i];
  return total;
}

Vector<double> Dynamics::ground_force(const Evaluation& evaluation, int part) const {
  const bool has_reactions = reactions_ != nullptr && !reactions_->force.empty();
  Vector<double> total = has_reactions ? on_sole_ground(reactions_->force, part) : Vector<double>(model_->dimensions);
  if (contacts_ != nullptr) contacts_->add_ground_force(evaluation.context, evaluation.multipliers, part, true, total);
  if (!shows_impact_) return total;
  return total + 1 / model_->impact_time *
                     (impact_.grounds.empty() ? on_sole_ground(impact_.generalised, part) : impact_.grounds.at(part));
}

void Dynamics::with_impact(const std::function<void()>& look) {
  shows_impact_ = has_impact();
  try {
    look();
  } catch (...) {
    shows_impact_ = false;
    throw;
  }
  shows_impact_ = false;
}

void Dynamics::add_impact(ForwardDynamics& result) {
  const double rate = 1 / model_->impact_time;
  for (int row = 0; row < model_->row_count; ++row) result.constraints.multipliers[row] += rate * impact_.joints[row];
  for (const int i : dofs().all()) result.context.force[i] += rate * impact_.generalised[i];
  forces_.accelerate(result.context);
  forces_.add_contact_forces(rate, impact_.normal);
}

bool Dynamics::derivative(const Evaluation& evaluation, double* rates) const {
  const EvalContext<double>& context = evaluation.context;
  const std::size_t count = dofs().count();
  // Zero times each rate, which is NaN for one that is not finite.
  double zero = in_widest_lanes(count, [=, velocity = context.velocity, found = context.acceleration](auto width) {
    typename decltype(width)::Lanes zeros{};
    for_lanes(width, 0, count, [&](auto at) {
      const auto first = at(velocity), second = at(found);
      at.set(rates, first);
      at.set(rates + count, second);
      zeros += 0 * first + 0 * second;
    });
    return sum_of_lanes(zeros);
  });
  if (dofs().turns_in_space()) set_turn_rates(*model_, context.position, context.velocity, rates);
  double* next = dofs().internals(rates);
  for (const double rate : std::span(context.internal_rate, model_->starting_internals.size()))
    zero += 0 * (*next++ = rate);
  const Power flow = policy_.keeps_ledger ? power(evaluation) : Power{};
  next[0] = flow.supplied;
  next[1] = flow.dissipated;
  return zero + 0 * flow.supplied + 0 * flow.dissipated == 0;
}

Power Dynamics::power(const Evaluation& evaluation) const {
  Power power = applied_power(forces_, evaluation.context);
  for (int row = 0; row < std::ssize(state.rows); ++row)
    if (rows()[row].kind == Constraint::Kind::friction || rows()[row].is_motor)
      add_work(rows()[row], evaluation.multipliers[row] * rows().times(row, evaluation.context.velocity), power);
  return power;
}

}  // namespace hooke
