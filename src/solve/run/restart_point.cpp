#include "solve/run/restart_point.hpp"

#include <algorithm>
#include <cmath>

#include "base/limits.hpp"
#include "base/ranges.hpp"
#include "contact/heap/heap.hpp"
#include "solve/integrators/tiled/tiling.hpp"

namespace hooke {
namespace {

using Method = Settings::Method;

/// Roughly, in the time that a force takes to evaluate.
double step_cost(Method method) {
  switch (method) {
    case Method::verlet:
    case Method::euler: return 2;
    case Method::rk4: return 6;
    case Method::realtime: return 30;
    default: return 20;
  }
}

bool is_between(int index, std::size_t count) { return index >= 0 && static_cast<std::size_t>(index) < count; }

template <class Contacts>
bool are_contacts(const Contacts& contact_list, const Features& features) {
  const auto is_contact = [&](const Contact& contact) {
    const bool is_with_plane = contact.kind == Contact::Kind::half_space;
    const std::size_t others = is_with_plane                         ? features.model.surfaces.half_spaces.size()
                               : contact.kind == Contact::Kind::edge ? features.edges.size()
                                                                     : features.balls.size();
    if (!is_between(contact.ball, features.balls.size()) || !is_between(contact.other, others)) return false;
    if (!is_with_plane && features.is_spatial != (contact.kind == Contact::Kind::feature)) return false;
    if (features.is_spatial && features.balls[contact.ball].piece >= features.moving_pieces) return false;
    const Shape::Kind own = features.shapes[features.balls[contact.ball].shape].kind;
    return is_with_plane ? own == Shape::Kind::node
                         : own != Shape::Kind::terrain || features.other_shape(contact)->kind != Shape::Kind::terrain;
  };
  return ranges::all_of(contact_list, is_contact) && std::is_sorted(contact_list.begin(), contact_list.end());
}

bool has_sound_contacts(const State& state, const Model& model, const std::vector<std::uint8_t>& is_tiled) {
  if (state.compliant.empty() && state.rigid.empty()) return true;
  if (!ContactSystem::are_possible(model)) return false;
  const Features features(model, is_tiled);
  const auto has_memory = [dimensions = model.dimensions](const CompliantContact& contact) {
    return (std::ssize(contact.pose) == (dimensions == 2 ? 6 : dimensions) ||
            (dimensions == 3 && contact.pose.size() > 3)) &&
           std::ssize(contact.shear) == (dimensions == 2 ? 1 : dimensions);
  };
  return are_contacts(state.compliant, features) && are_contacts(state.rigid, features) &&
         ranges::all_of(state.compliant, has_memory);
}

bool has_sound_step(const SolverCache& cache, const State& state, const Model& model, const Settings& settings) {
  const IntegratorState& saved = cache.integrator;
  if (!settings.is_fixed_step() && cache.is_time_stepping)
    return cache.step_over.step > 0 && saved.step > cache.step_over.step / 1024 && saved.step <= cache.step_over.step &&
           saved.grid.origin >= 0 && saved.grid.origin <= state.time;
  if (!settings.is_fixed_step())
    return saved.step > 0 && saved.origin.size() == state.values.size() + model.dofs.count() &&
           saved.extents.size() == saved.origin.size();
  const double whole = settings.step.value_or(saved.step);
  const bool subdivides = settings.method == Method::realtime && !settings.is_step_given;
  return saved.step > 0 &&
         saved.step == (subdivides ? std::ldexp(whole, std::clamp(std::ilogb(saved.step / whole), -10, 0)) : whole) &&
         settings.until / saved.step <= limits::fixed_steps && saved.grid.origin >= 0 &&
         saved.grid.origin <= state.time &&
         (cache.is_time_stepping || (settings.method != Method::realtime && !ContactSystem::are_possible(model)));
}

}  // namespace

std::int64_t restart_spacing(const Model& model, const Settings& settings, const std::vector<std::uint8_t>& is_tiled) {
  // In nanoseconds: the work between restart points, and one evaluation's for the whole, a link and so on.
  constexpr double work = 2e9, overhead = 100, plain = 5, tiled = 0.3, element = 30, row = 200, surface = 100;
  // A tiled step is so quick that rebuilding all else takes as long as a hundred of them.
  constexpr double least_steps = 1000, least_tiled_steps = 20000;
  if (forced_restart_spacing > 0) return forced_restart_spacing;
  const auto untiled = static_cast<double>(model.node_count() - ranges::count(is_tiled, 1));
  double evaluation = overhead + (is_tiled.empty() ? plain : tiled) * model.linear->size() + row * model.row_count +
                      (ContactSystem::are_possible(model) ? surface : plain) * untiled;
  for (std::size_t batch = 1; batch < model.batches.size(); ++batch)
    evaluation += element * model.batches[batch]->size();
  return static_cast<std::int64_t>(
      std::max(is_tiled.empty() ? least_steps : least_tiled_steps, work / (step_cost(settings.method) * evaluation)));
}

std::string restart_point_fault(const RestartPoint& point, const Model& model, const Settings& settings,
                                const std::vector<std::uint8_t>& is_tiled) {
  const State& state = point.state;
  const std::size_t joints = model.row_count, outputs = settings.outputs.size();
  if (state.discrete.size() != model.starting_discrete.size()) return "state";
  if (!state.impulses.empty() && state.impulses.size() != model.nodes.size() + joints) return "impulses";
  if (!has_sound_contacts(state, model, is_tiled)) return "contacts";
  if (state.rows.size() != joints + state.rigid.size() * model.dimensions || state.impact_times.size() != joints)
    return "joints";
  if (!(point.loads.typical_acceleration > 0 && point.loads.load_acceleration >= 0 && point.loads.typical_force >= 0))
    return "loads";
  if (point.peaks.size() != (settings.wants_peaks ? outputs : 0)) return "peaks";
  for (const std::vector<double>* list :
       {&point.integrals.first_values, &point.integrals.sums, &point.integrals.squares})
    if (list->size() != (settings.wants_averages ? outputs : 0)) return "averages";
  if (!point.cache) return {};

  const bool is_heap = !point.cache->integrator.heap.empty();
  if (is_heap && (!Heap::suits(model) || !point.cache->is_time_stepping || !state.rigid.empty() ||
                  (settings.is_fixed_step() && settings.method != Method::realtime)))
    return "contacts";
  const bool has_reactions = is_heap || has_tiled_contacts(model, is_tiled);
  const GroundReactions& reactions = point.cache->integrator.reactions;
  if (std::ssize(reactions.force) != (has_reactions ? model.dofs.count() : 0) ||
      reactions.normal.size() != (has_reactions ? model.nodes.size() : 0))
    return "loads";
  if (!has_sound_step(*point.cache, state, model, settings)) return "step";
  const Chatter::Memory& chatter = point.cache->chatter;
  for (const std::vector<Label>* labels : {&chatter.recent, &chatter.waiting})
    for (const Label& label : *labels)
      if (label.part >= model.directory.size()) return "switches";
  return (chatter.waiting.empty() ? chatter.is_endless() : !(chatter.step > 0)) ? "switches" : "";
}

}  // namespace hooke
