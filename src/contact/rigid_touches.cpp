// The touches that are rows: one that keeps the gap open, and one of friction along each tangent.

#include <algorithm>
#include <optional>

#include "contact/contacts.hpp"

namespace hooke {
namespace {

template <class T>
Vector<T> row_direction(const TouchFrame<T>& frame, int row) {
  if (row == 0) return frame.normal;
  return frame.normal.size() == 2 ? perpendicular(frame.normal) : across(frame.normal, row - 1);
}

}  // namespace

void Contacts::apply(int element, const Pass<Dual>& pass, const double* row_force) const {
  const int rigid = element - static_cast<int>(state_.compliant.size());
  if (rigid < 0)
    return Pressed<Dual>(features_, state_.compliant[element], law_of(state_.compliant[element]), pass).apply();
  const int first = features_.model.row_count + rigid * pass.dimensions;
  if (row_force == nullptr || row_force[first] == 0) return;
  const TouchFrame<Dual> frame(features_, state_.rigid[rigid], pass);
  for (int row = 0; row < pass.dimensions; ++row) frame.push(Dual(row_force[first + row]) * row_direction(frame, row));
}

void Contacts::lay_out_rows(Rows& rows) const {
  std::vector<int> coordinates;
  for (const Touch& touch : state_.rigid) {
    const Material material = features_.material(touch);
    const Label owner = features_.owner(touch);
    const Row grip{.kind = Row::Kind::grip,
                   .sliding = material.friction,
                   .holding = material.static_friction,
                   .normal = rows.size(),
                   .owner = owner};
    features_.touched(touch, coordinates);
    rows.add({.kind = Row::Kind::limit,
              .restitution = material.restitution,
              .compliance = material.stiffness > 0 ? 1 / material.stiffness : 0,
              .owner = owner},
             coordinates);
    for (int tangent = 1; tangent < features_.model.dimensions; ++tangent)
      rows.add(material.static_friction > 0 ? grip : Row{.owner = owner}, coordinates);
  }
}

void Contacts::describe_touches(const Pass<double>& pass, Rows& rows, std::span<const std::uint8_t> is_skipped) const {
  const auto skipped =
      is_skipped.empty() ? 0 : std::count(is_skipped.begin() + features_.model.row_count, is_skipped.end(), 1);
  // With many touches it is quicker to turn each body once.
  const bool is_located = 16 * (state_.rigid.size() - skipped / pass.dimensions) > features_.balls.size();
  if (is_located) features_.locate(pass.position, centres_);
  favouring_plane(pass, [&](const Pass<double>& at) {
    int row = features_.model.row_count;
    for (const Touch& touch : state_.rigid) {
      if (skipped > 0 && is_skipped[row] != 0) {
        row += at.dimensions;
        continue;
      }
      const TouchFrame<double> frame(features_, touch, at, is_located ? centres_.data() : nullptr);
      rows.rows[row].gap = frame.gap + touch.sunk;
      rows.rows[row].is_fleeting = touch.is_fleeting;
      for (int index = 0; index < at.dimensions; ++index, ++row) {
        const Vector<double> direction = row_direction(frame, index);
        rows.rows[row].rate = dot(direction, frame.velocity);
        frame.push(direction);
        rows.take_gradient(row, at.force);
      }
    }
  });
}

void Contacts::touches_rate_changes(const Pass<Dual>& pass, double* changes,
                                    std::span<const std::uint8_t> is_skipped) const {
  favouring_plane(pass, [&](const Pass<Dual>& at) {
    for (std::size_t i = 0; i < state_.rigid.size(); ++i) {
      const std::size_t first = features_.model.row_count + i * at.dimensions;
      if (!state_.rows[first].is_held() || (!is_skipped.empty() && is_skipped[first] != 0)) continue;
      const TouchFrame<Dual> frame(features_, state_.rigid[i], at);
      for (int row = 0; row < at.dimensions; ++row)
        changes[first + row] = dot(row_direction(frame, row), frame.velocity).slope[0];
    }
  });
}

void Contacts::set_rigid(std::vector<Touch> touches) {
  const std::ptrdiff_t joints = features_.model.row_count, dimensions = features_.model.dimensions;
  // Those that were kept, and the new ones, are each in order.
  const auto added = std::is_sorted_until(touches.begin(), touches.end());
  std::sort(added, touches.end());
  std::inplace_merge(touches.begin(), added, touches.end());
  std::vector<RowState> rows(state_.rows.begin(), state_.rows.begin() + joints);
  rows.resize(joints + touches.size() * dimensions);
  auto old = state_.rigid.begin();
  for (std::ptrdiff_t i = 0; i < std::ssize(touches); ++i) {
    while (old != state_.rigid.end() && *old < touches[i]) ++old;
    if (old != state_.rigid.end() && old->key() == touches[i].key())
      std::copy_n(state_.rows.begin() + joints + (old - state_.rigid.begin()) * dimensions, dimensions,
                  rows.begin() + joints + i * dimensions);
  }
  state_.rigid = std::move(touches);
  state_.rows = std::move(rows);
}

void Contacts::gather(const double* from, const double* to, double margin) {
  const NarrowPhase narrow = look(from, to), standing(features_, from_, from_, known_, up_);
  // What a touch has sunk since it was found is undone a little at a time, so that undoing it throws nothing.
  const double recovery = 1e-6 * features_.model.size;
  std::vector<Touch> touches;
  const auto keep = [&](Touch touch, double recovered) {
    const double depth = features_.material(touch).stiffness > 0 ? 0 : std::max(0.0, -narrow.starting_gap(touch));
    touch.first_sunk = recovered > 0 ? std::min(touch.first_sunk, depth) : depth;
    touch.sunk = std::max(touch.first_sunk, depth - recovered);
    touch.is_fleeting = narrow.is_fleeting(touch);
    refuse_crushing(touch, touch.sunk - touch.first_sunk);
    touches.push_back(touch);
  };
  const NarrowPhase ahead(features_, to_, to_, known_, up_);
  for (const Touch& touch : state_.rigid) {
    const bool is_near =
        std::min(narrow.starting_gap(touch), ahead.starting_gap(touch)) < 2 * margin || narrow.is_fleeting(touch);
    const bool applies =
        std::max(standing.belonging(touch), narrow.belonging(touch)) >= (touch.kind == Touch::Kind::ball ? -margin : 0);
    if (is_near && applies && !features_.is_gone(touch, state_.modes.data()))
      keep(touch, standing.belonging(touch) >= 0 ? recovery : 0);
  }
  for (Touch pair : new_pairs(narrow, margin, margin)) {
    if (!is_rigid(pair)) continue;
    const double leeway = pair.kind == Touch::Kind::ball ? margin : 0;
    const auto is_near = [&](const NarrowPhase::Approach& approach) {
      return approach.gap < margin && approach.outside <= leeway;
    };
    if (is_near(narrow.approach(pair)) || (narrow.starting_gap(pair) < margin && is_near(standing.approach(pair))))
      keep(pair, 0);
  }
  set_rigid(std::move(touches));
}

double Contacts::greatest_turn(const double* from, const double* to) {
  constexpr double slight = 0.1;
  bool has_turned = false;
  for (int angle = 0; angle < features_.model.angle_count; ++angle)
    has_turned |= std::abs(to[angle] - from[angle]) > slight;
  if (!has_turned) return 0;
  double greatest = 0;
  std::optional<NarrowPhase> narrow;
  for (Touch pair : broad_.pairs()) {
    const int other = pair.kind == Touch::Kind::edge   ? features_.edges[pair.other].a
                      : pair.kind == Touch::Kind::ball ? pair.other
                                                       : pair.ball;
    for (const int ball : {pair.ball, other}) {
      const Attachment& site = features_.balls[ball].site;
      const double turn = site.angle < 0 || site.at.empty() ? 0 : std::abs(to[site.angle] - from[site.angle]);
      if (turn <= std::max(greatest, slight)) continue;
      if (!narrow) narrow.emplace(look(from, to));
      if (narrow->approach(pair).clearance() < 2 * std::hypot(site.at[0], site.at[1])) greatest = turn;
    }
  }
  return greatest;
}

bool Contacts::add_missed(const double* from, const double* to) {
  const NarrowPhase narrow = look(from, to);
  std::vector<Touch> touches = state_.rigid;
  for (Touch pair : new_pairs(narrow, 0, 0)) {
    if (!is_rigid(pair)) continue;
    const NarrowPhase::Approach approach = narrow.approach(pair);
    pair.sunk = pair.first_sunk = std::max(0.0, -narrow.starting_gap(pair));
    pair.is_fleeting = narrow.is_fleeting(pair);
    if (approach.outside <= 0 && approach.gap + pair.sunk < -narrow.noise(pair.ball)) touches.push_back(pair);
  }
  if (touches.size() == state_.rigid.size()) return false;
  set_rigid(std::move(touches));
  return true;
}

bool Contacts::soften(const Pass<double>& pass) {
  std::vector<Touch> kept;
  for (std::size_t i = 0; i < state_.rigid.size(); ++i) {
    const Touch& rigid = state_.rigid[i];
    const RowState* rows = &state_.rows[features_.model.row_count + i * pass.dimensions];
    if (is_rigid(rigid)) kept.push_back(rigid);
    if (is_rigid(rigid) || rows[0].force <= 0) continue;
    CompliantTouch& touch = state_.compliant.emplace_back(CompliantTouch{rigid});
    const ContactLaw law = law_of(touch);
    begin_touch(features_, touch, law, pass);
    // The friction spring starts out stretched by what the rows held.
    const TouchFrame<double> frame(features_, touch, pass);
    Vector<double> friction(pass.dimensions);
    for (int row = 1; row < pass.dimensions; ++row) friction = friction + rows[row].force * row_direction(frame, row);
    const Vector<double> grip = (-1 / law.stiffness) * frame.tangential(friction);
    touch.grip.assign(grip.begin(), grip.end());
  }
  set_rigid(std::move(kept));
  return !state_.compliant.empty();
}

bool Contacts::release_pulling(const Pass<double>& pass) {
  const auto pulls = [&](const CompliantTouch& touch) {
    return Pressed<double>(features_, touch, law_of(touch), pass).depth < 0;
  };
  return std::erase_if(state_.compliant, pulls) > 0;
}

}  // namespace hooke
