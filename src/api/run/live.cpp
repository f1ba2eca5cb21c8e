// What can be done to a simulation while it runs: going back, editing its scene, and holding a node.

#include <algorithm>

#include "api/run/running.hpp"
#include "base/format.hpp"
#include "base/ranges.hpp"
#include "model/islands.hpp"
#include "model/rotations.hpp"

namespace hooke {

namespace {

using Type = Value::Type;

[[noreturn]] void refuse(const Model& model, const std::string& message) {
  throw InputError(Diagnostic{model.file, 0, "", "", message});
}

Vector<double> checked_vector(const Model& model, std::span<const double> components) {
  if (std::ssize(components) != model.dimensions ||
      !ranges::all_of(components, [](double value) { return std::isfinite(value); }))
    refuse(model, formatted("the hand's position and velocity must each be {} finite numbers.", model.dimensions));
  return Vector<double>(components);
}

/// A scene's JSON without what a slider may change, or the engine ignores.
std::string without_values(Value root) {
  std::erase_if(root.items, [](const Value& item) { return item.key == "view"; });
  for (Value& item : root.items)
    if (item.key == "parameters")
      for (Value& parameter : item.items) parameter = {.key = parameter.key};
  return write_json(root);
}

/// The definitions of the parameters that `after` has, and defines otherwise than `before`.
std::map<std::string, const Value*> redefined(const Document& before, const Document& after) {
  std::map<std::string, const Value*> found;
  const Value *old = before.root.find("parameters"), *parameters = after.root.find("parameters");
  if (old == nullptr || parameters == nullptr) return found;
  for (const Value& parameter : parameters->items)
    if (const Value* was = old->find(parameter.key);
        was != nullptr && write_json(definition_of(*was)) != write_json(definition_of(parameter)))
      found[parameter.key] = &definition_of(parameter);
  return found;
}

/// The new values, if the scenes differ only in the numbers that parameters are given.
std::optional<ParameterValues> slider_moves(const Document& before, const Document& after) {
  if (without_values(before.root) != without_values(after.root)) return std::nullopt;
  const Environment former(before.root.find("parameters"), {}, nullptr);
  ParameterValues values;
  for (const auto& [name, definition] : redefined(before, after)) {
    const std::optional<Quantity> measured = former.quantity_in(definition->text, "any");
    if (!definition->is(Type::number) && !measured) return std::nullopt;
    // Another kind of unit has the scene's expressions checked again.
    if (measured && measured->dimension != dimension_of(former.unit_of(name))) return std::nullopt;
    values[name] = measured ? measured->value : definition->number;
  }
  return values;
}

/// A critically damped grip on the node and what hangs on it, as firm as the method can bear.
Grip grip_on(Driver& driver, const Settings& settings, int node, const Vector<double>& point, double response) {
  constexpr double most_followers = 100, most_weights = 300;
  const Dynamics& dynamics = driver.dynamics();
  const Model& model = dynamics.model();
  const double* position = driver.present().values.data();
  Grip grip{.node = node, .coasting = 3 * response};
  double own_mass = model.mass_of(node), mass = 0;
  if (const int angle = model.nodes[node].angle; angle >= 0 && model.dimensions == 3) {
    const Xyz<> arm = orientation_at(driver.present().discrete.data() + model.first_frame, position, angle).inverse() *
                      (xyz_of(point) - xyz_of(position + model.dofs.first_of(node)));
    grip.at = {arm.x, arm.y, arm.z};
    own_mass = 1 / (1 / own_mass + dot(arm, arm) / *std::min_element(&model.mass[angle], &model.mass[angle + 3]));
  } else if (angle >= 0) {
    const Vector<double> arm =
        turned(point - Vector<double>(position + model.dofs.first_of(node), 2), -position[angle]);
    grip.at.assign(arm.begin(), arm.end());
    own_mass = 1 / (1 / own_mass + dot(arm, arm) / model.mass[angle]);
  }
  DisjointSets islands = node_islands(model, false);
  for (int other = 0; other < model.node_count(); ++other)
    if (islands.find(other) == islands.find(node)) mass += model.mass_of(other);
  if (dynamics.contacts() != nullptr && dynamics.loads().load_acceleration > 0)
    grip.most_force = most_weights * mass * dynamics.loads().load_acceleration;
  mass = std::min(mass, most_followers * own_mass);
  grip.stiffness = mass / (response * response);
  grip.damping = 2 * mass / response;
  if (settings.is_fixed_step() && settings.method != Settings::Method::realtime) {
    const double step = driver.stepper()->fixed_step();
    grip.stiffness = std::min(grip.stiffness, 0.1 * own_mass / (step * step));
    grip.damping = std::min(grip.damping, 0.5 * own_mass / step);
  }
  return grip;
}

}  // namespace

double Snapshot::time() const { return content_->time; }

Snapshot Simulation::snapshot() {
  Implementation& own = *implementation_;
  Snapshot snapshot;
  State state = own.driver->step_start();
  snapshot.content_ = std::make_shared<const Snapshot::Content>(
      Snapshot::Content{own, own.driver->dynamics().shared_model(), std::move(state), time(), stopped()});
  return snapshot;
}

void Simulation::restore(const Snapshot& snapshot) {
  const Snapshot::Content& kept = *snapshot.content_;
  auto next = std::make_unique<Implementation>(kept.setup);
  next->driver = std::make_unique<Driver>(next->compiler, kept.model, next->settings,
                                          Driver::Origin{.state = &kept.state, .has_stopped = kept.has_stopped});
  next->advance(kept.time, tolerance::last_digit * kept.time, nullptr);
  next->driver->take_events();
  implementation_ = next->grip ? next->followed_by(next->scene, std::nullopt) : std::move(next);
}

std::unique_ptr<Simulation::Implementation> Simulation::Implementation::followed_by(
    const Scene& next_scene, std::optional<Grip> next_grip, const std::function<void(State&)>& adjust) {
  const State& state = driver->present();
  Dynamics& dynamics = driver->dynamics();
  const Model& model = dynamics.model();
  std::vector<std::string> forgotten;
  for (const auto& entry : redefined(*scene.document(), *next_scene.document())) forgotten.push_back(entry.first);
  auto next = std::make_unique<Implementation>(
      Setup{next_scene, options, compiler.successor(next_scene.document(), model, dynamics.context_now(), forgotten)});
  next->grip = std::move(next_grip);
  next->is_edited = true;
  if (next->grip)
    next->compiler.add_last(model.directory.part_of(next->grip->node),
                            [held = *next->grip](PartBuilder& part) { add_hand(part, held); });
  const std::shared_ptr<const Model> next_model = next->compile();
  if (next_model->dimensions != model.dimensions)
    refuse(model, "\"dimensions\" cannot change during a run. Start it again.");
  PreviousRun former{model, state, driver->tiled_nodes(), dynamics.energy(dynamics.context_now()).total()};
  for (int part = 0; part < next_model->directory.size(); ++part)
    former.parts.push_back(next->compiler.identities()[part].former);
  next->driver = std::make_unique<Driver>(
      next->compiler, next_model, next->settings,
      Driver::Origin{.previous = &former, .has_stopped = driver->has_stopped(), .adjust = adjust});
  next->driver->begin();
  return next;
}

void Simulation::edit(const Scene& scene) {
  Implementation& own = *implementation_;
  if (const std::optional<ParameterValues> values = slider_moves(*own.scene.document(), *scene.document())) {
    if (!values->empty()) own.set(*values);
    own.scene = scene;
    own.is_edited = true;
  } else {
    implementation_ = own.followed_by(scene, std::nullopt);
  }
}

std::vector<std::pair<std::string, double>> Simulation::changed_parameters() const {
  const ParameterValues& changed = implementation_->compiler.changed();
  return {changed.begin(), changed.end()};
}

void Simulation::grab(int node, std::span<const double> point, double response_time) {
  Implementation& own = *implementation_;
  const Model& model = own.driver->dynamics().model();
  if (node < 0 || node >= model.node_count() || !model.nodes[node].has_mass())
    refuse(model, "only a node that has mass can be held. Take a particle, a body or a wheel.");
  if (!(response_time > 0 && std::isfinite(response_time))) refuse(model, "the hand's response time must be positive.");
  Grip grip = grip_on(*own.driver, own.settings, node, checked_vector(model, point), response_time);
  const std::vector<double> rest(point.size());
  implementation_ = own.followed_by(own.scene, std::move(grip), [&](State& state) { move_hand(state, point, rest); });
}

void Simulation::drag(std::span<const double> point, std::span<const double> velocity) {
  Implementation& own = *implementation_;
  if (!own.grip) return;
  for (const auto components : {point, velocity}) checked_vector(own.driver->dynamics().model(), components);
  own.driver->alter([&](State& state) { move_hand(state, point, velocity); });
}

void Simulation::release(std::span<const double> velocity) {
  Implementation& own = *implementation_;
  if (!own.grip) return;
  const Model& model = own.driver->dynamics().model();
  checked_vector(model, velocity);
  implementation_ = own.followed_by(own.scene, std::nullopt, [&](State& state) {
    const int first = model.dofs.first_of(own.grip->node), count = model.dofs.count();
    for (int axis = 0; axis < model.dimensions; ++axis)
      if (model.is_free[first + axis] != 0) state.values[count + first + axis] = velocity[axis];
  });
}

}  // namespace hooke
