#include "solve/run/state_transfer.hpp"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "base/ranges.hpp"
#include "collision/features.hpp"
#include "model/rotations.hpp"

namespace hooke {
namespace {

/// A part and one of its links, by the part's place in the previous run.
using Owner = std::pair<int, int>;

class Transfer {
 public:
  Transfer(const PreviousRun& former, const Model& model, State& state)
      : former_(former), model_(model), state_(state), nodes_(model.nodes.size(), -1) {
    for (int index = 0; index < model.directory.size(); ++index) {
      const Directory::Part& part = model.directory[index];
      owners_.emplace_back(former.parts[index], 0);
      if (former.parts[index] < 0) {
        // A generator may have been written out as plain parts of the same names, or the reverse.
        const Directory& names = former.model.directory;
        if (const std::optional<Label> link = names.find_link(part.name)) owners_.back() = {link->part, link->ordinal};
        for (int node = part.first_node; node < part.first_node + part.node_count; ++node)
          nodes_[node] = names.find_node(model.directory.node_name(node)).value_or(-1);
        continue;
      }
      const Directory::Part& was = former.model.directory[former.parts[index]];
      for (int i = 0; i < part.node_count && was.node_count == part.node_count; ++i)
        nodes_[part.first_node + i] = was.first_node + i;
    }
  }

  void copy_motion() {
    const auto carry = [&](int from, int to) {
      state_.values[to] = former_.state.values[from];
      if (model_.is_free[to] != 0 || !model_.nodes[model_.dofs.node_of(to)].has_mass())
        state_.values[model_.dofs.count() + to] = former_.state.values[former_.model.dofs.count() + from];
    };
    for (int index = 0; index < model_.node_count(); ++index) {
      if (nodes_[index] < 0) continue;
      const Node &node = model_.nodes[index], &was = former_.model.nodes[nodes_[index]];
      if (!node.has_mass() && !(node.is_driven && was.is_driven)) continue;
      for (const int angle : was.angle >= 0 ? model_.angles_of(index) : IndexRange{})
        if (node.has_mass() || is_driven(angle)) carry(was.angle + angle - node.angle, angle);
      if (model_.dimensions == 3 && node.angle >= 0 && was.angle >= 0 && node.has_mass() && was.has_mass())
        std::copy_n(&former_.state.discrete[former_.model.first_frame + ReferenceFrame::slot(was.angle)],
                    ReferenceFrame::frame_size,
                    &state_.discrete[model_.first_frame + ReferenceFrame::slot(node.angle)]);
      for (int axis = 0; axis < model_.dimensions; ++axis)
        if (node.has_mass() || is_driven(model_.dofs.first_of(index) + axis))
          carry(former_.model.dofs.first_of(nodes_[index]) + axis, model_.dofs.first_of(index) + axis);
    }
  }

  /// A part keeps its discrete states and internal states if it has reserved just as many as before.
  void copy_part_states() {
    std::map<Owner, std::vector<Reservation>> before, after;
    for (const Reservation& slots : former_.model.reservations)
      if (!slots.is_per_link) before[{slots.owner.part, slots.owner.ordinal}].push_back(slots);
    for (const Reservation& slots : model_.reservations)
      if (const Owner owner = owner_of(slots.owner); owner.first >= 0 && !slots.is_per_link)
        after[owner].push_back(slots);
    const auto is_alike = [](const Reservation& left, const Reservation& right) {
      return left.count == right.count && left.is_internal == right.is_internal;
    };
    for (const auto& [owner, list] : after) {
      const std::vector<Reservation>& old = before[owner];
      if (!std::equal(list.begin(), list.end(), old.begin(), old.end(), is_alike)) continue;
      for (std::size_t i = 0; i < list.size(); ++i) {
        if (list[i].is_internal)
          state_.values[2 * model_.dofs.count() + list[i].first] =
              former_.state.values[2 * former_.model.dofs.count() + old[i].first];
        else
          std::copy_n(&former_.state.discrete[old[i].first], list[i].count, &state_.discrete[list[i].first]);
      }
    }
    for (std::size_t slot = 0; slot < model_.states.size(); ++slot)
      for (std::size_t old = 0; old < former_.model.states.size(); ++old)
        if (former_.model.states[old].name == model_.states[slot].name)
          model_.dofs.internals(state_.values)[slot] = former_.model.dofs.internals(former_.state.values)[old];
    std::map<std::string_view, int> old_slots;
    former_.model.for_each_change([&](const Change& change) { old_slots[change.name] = change.slot; });
    model_.for_each_change([&](const Change& change) {
      if (const auto old = old_slots.find(change.name); old != old_slots.end())
        std::copy_n(&former_.state.discrete[old->second], 2, &state_.discrete[change.slot]);
    });
  }

  /// A link keeps its set, and stays broken, on or off the tuned path.
  void copy_link_states() {
    const Model& former = former_.model;
    if (!former.linear->links().has_laws() && !model_.linear->links().has_laws()) return;
    const std::vector<double>& was = former_.state.discrete;
    std::vector<std::pair<Owner, double>> kept;
    for (const Reservation& slots : former.reservations)
      for (int i = 0; i < slots.count && slots.is_per_link; ++i)
        if (was[slots.first + i] != 0)
          kept.push_back({{slots.owner.part, slots.owner.ordinal + i}, was[slots.first + i]});
    for (const DrawnLink& link : former.drawn_links)
      if (const bool is_broken = link.broken >= 0 && was[link.broken] != 0; is_broken || link.plastic >= 0)
        kept.push_back({{link.label.part, link.label.ordinal}, is_broken ? LinearLinks::broken : was[link.plastic]});
    ranges::sort(kept);
    const auto state_of = [&](Label link) {
      const auto found = ranges::lower_bound(kept, std::pair(owner_of(link), -LinearLinks::broken));
      return found != kept.end() && found->first == owner_of(link) ? found->second : 0;
    };
    const LinearLinks& links = model_.linear->links();
    for (int link = 0; link < model_.linear->size(); ++link)
      if (const LawKind& kind = links.law(link).kind; kind.has_state())
        if (const double state = state_of(model_.linear->label(link));
            state == LinearLinks::broken ? kind.breaks : kind.yields)
          state_.discrete[links.slot(link)] = state;
    for (const DrawnLink& link : model_.drawn_links) {
      const double state = state_of(link.label);
      if (const int slot = state == LinearLinks::broken ? link.broken : link.plastic; slot >= 0)
        state_.discrete[slot] = state == LinearLinks::broken ? 1 : state;
    }
  }

  void copy_impulses() {
    const std::vector<double>& before = former_.state.impulses;
    if (before.empty()) return;
    state_.impulses.resize(model_.nodes.size() + model_.row_count);
    for (int node = 0; node < model_.node_count(); ++node)
      if (nodes_[node] >= 0) state_.impulses[node] = before[nodes_[node]];
    std::map<Owner, double> of_joints;
    for (const auto& batch : former_.model.batches)
      for (int joint = 0; joint < batch->size() && batch->row_count() > 0; ++joint)
        of_joints[{batch->label(joint).part, batch->label(joint).ordinal}] +=
            before[former_.model.node_count() + batch->first_row(joint)];
    for (const auto& batch : model_.batches)
      for (int joint = 0; joint < batch->size() && batch->row_count() > 0; ++joint)
        state_.impulses[model_.node_count() + batch->first_row(joint)] =
            std::exchange(of_joints[owner_of(batch->label(joint))], 0);
  }

  /// Contacts that are pressed keep their depth and their shear, where neither surface has changed.
  void copy_contacts(const std::vector<std::uint8_t>& is_tiled) {
    if (former_.state.compliant.empty()) return;
    const Features before(former_.model, former_.is_tiled), after(model_, is_tiled);
    if (before.is_spatial || after.is_spatial) return;
    using Key = std::tuple<Owner, int, std::vector<double>, double>;
    std::map<Key, int> balls;
    for (int index = 0; index < std::ssize(after.balls); ++index) {
      const Ball& ball = after.balls[index];
      const int node = ball.site.node < 0 ? -1 : nodes_[ball.site.node];
      balls[{owner_of(after.shapes[ball.shape].owner), node, ball.site.at, ball.radius}] = index;
    }
    const auto ball_now = [&](int index) {
      const Ball& ball = before.balls[index];
      const Label owner = before.shapes[ball.shape].owner;
      const int node = ball.site.node < former_.model.named_nodes ? ball.site.node : -1;
      const auto found = balls.find({{owner.part, owner.ordinal}, node, ball.site.at, ball.radius});
      return found != balls.end() ? found->second : -1;
    };
    const auto place_of = [](const auto& list, const auto& fits) {
      const auto found = ranges::find_if(list, fits);
      return found != list.end() ? static_cast<int>(found - list.begin()) : -1;
    };
    for (CompliantContact contact : former_.state.compliant) {
      contact.ball = ball_now(contact.ball);
      if (contact.kind == Contact::Kind::ball) {
        contact.other = ball_now(contact.other);
      } else if (contact.kind == Contact::Kind::edge) {
        const int a = ball_now(before.edges[contact.other].a), b = ball_now(before.edges[contact.other].b);
        contact.other = place_of(after.edges, [&](const Edge& edge) { return edge.a == a && edge.b == b; });
      } else {
        const Surfaces::HalfSpace& was = former_.model.surfaces.half_spaces[contact.other];
        contact.other = place_of(model_.surfaces.half_spaces, [&](const Surfaces::HalfSpace& ground) {
          return ground.point == was.point && ground.normal == was.normal;
        });
      }
      if (contact.ball < 0 || contact.other < 0) continue;
      const Shape* other = after.other_shape(contact);
      if (other == nullptr || after.may_meet(after.balls[contact.ball].shape, int(other - after.shapes.data())))
        state_.compliant.push_back(std::move(contact));
    }
    ranges::sort(state_.compliant);
  }

 private:
  [[nodiscard]] Owner owner_of(Label label) const {
    if (label.part < 0) return {-1, 0};
    return {owners_[label.part].first, owners_[label.part].second + label.ordinal};
  }
  [[nodiscard]] bool is_driven(int coordinate) const {
    return ranges::any_of(model_.drives, [&](const Drive& drive) { return drive.coordinate == coordinate; });
  }

  const PreviousRun& former_;
  const Model& model_;
  State& state_;
  std::vector<Owner> owners_;  ///< per part
  std::vector<int> nodes_;     ///< per node: which it was, or −1
};

}  // namespace

void transfer_state(const PreviousRun& former, const Model& model, const std::vector<std::uint8_t>& is_tiled,
                    State& state) {
  Transfer carrier(former, model, state);
  carrier.copy_motion();
  carrier.copy_part_states();
  carrier.copy_link_states();
  adopt_principal_axes(model, state);
  carrier.copy_impulses();
  carrier.copy_contacts(is_tiled);
  state.time = former.state.time;
  state.starting_energy = former.state.starting_energy;
  std::copy(former.state.values.end() - 2, former.state.values.end(), state.values.end() - 2);
}

}  // namespace hooke
