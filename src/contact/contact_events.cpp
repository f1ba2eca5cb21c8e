// The events at which contacts begin and end.

#include <algorithm>
#include <utility>

#include "base/ranges.hpp"
#include "contact/contact_system.hpp"
#include "model/rotations.hpp"

namespace hooke {
namespace {

/// The farthest clearance that is watched, in the scene's size; and the most that a straight sweep may be off the path,
/// in the smallest shape's.
constexpr double farthest_clearance = 1e-2, greatest_sag = 1e-2;

}  // namespace

bool ContactSystem::begin_buried(const EvalContext<double>& context) {
  if (!std::exchange(may_be_buried_, false) || features_.edges.empty()) return false;
  const NarrowPhase& narrow = look(context.position, context.position);
  const int before = size();
  std::vector<Contact> rigid = state_.rigid;
  for (Contact pair : collider_->buried_pairs()) {
    const auto is_same = [&](const KnownContacts::Known& known) { return known.contact.key() == pair.key(); };
    if (features_.is_off(pair) || ranges::any_of(collider_->known.of(pair.ball), is_same) || !narrow.is_buried(pair))
      continue;
    if (features_.material(pair).stiffness == 0) pair.allowed_depth = pair.initial_depth = -narrow.starting_gap(pair);
    is_rigid(pair) ? rigid.push_back(pair) : begin_compliant(pair, context);
  }
  if (rigid.size() > state_.rigid.size()) set_rigid(std::move(rigid));
  return size() > before;
}

void ContactSystem::begin_compliant(const Contact& pair, const EvalContext<double>& context) {
  CompliantContact contact{pair};
  begin_contact(features_, contact, law_of(contact), context);
  state_.compliant.insert(ranges::upper_bound(state_.compliant, contact), std::move(contact));
}

/// One zero-crossing function serves for all the pairs that do not touch yet.
void ContactSystem::find_new(const NarrowPhase& narrow, EventContext& events) {
  const EvalContext<double>& context = events.context;
  double nearest = farthest_clearance * context.size;
  std::vector<Contact> rigid, begun;
  events.owner = {};
  for (Contact pair : new_pairs(0, nearest)) {
    const bool is_constraint = is_rigid(pair);
    if (is_constraint && !policy_.is_located) continue;
    const NarrowPhase::Approach approach = narrow.approach(pair);
    const double noise = narrow.noise(pair.ball);
    nearest = std::min(nearest, std::max(approach.gap + noise, approach.outside));
    // Rigid contacts that close together must be known together.
    const double closed = is_constraint ? tolerance::closed_gap * features_.length(pair) + noise : 0;
    if (!events.is_handling() || approach.outside > 0 || approach.gap + (is_constraint ? 0 : noise) >= closed ||
        narrow.belonging(pair) < 0)
      continue;
    const double gap = ContactFrame<double>(features_, pair, context).gap;
    if (gap > closed || repeats(narrow, pair, begun)) continue;
    begun.push_back(pair);
    events.owner = features_.owner(pair);
    events.raise(nullptr);
    if (is_constraint) {
      pair.allowed_depth = pair.initial_depth = gap < -closed ? -gap : 0;
      rigid.push_back(pair);
    } else {
      begin_compliant(pair, context);
    }
  }
  if (!events.is_handling()) events.crossed_jump(nearest);
  if (rigid.empty()) return;
  rigid.insert(rigid.begin(), state_.rigid.begin(), state_.rigid.end());
  set_rigid(std::move(rigid));
}

/// Their gaps and forces are watched as constraints. This is for where they apply.
void ContactSystem::check_rigid(const NarrowPhase& narrow, EventContext& events) {
  std::vector<Contact> kept;
  for (const Contact& contact : state_.rigid) {
    events.owner = features_.owner(contact);
    const bool has_left = events.crossed_jump(narrow.belonging(contact));
    // Only a sweep sees one ball pass through another, so those must be dropped as soon as they are well apart.
    const auto gap = [&] { return ContactFrame<double>(features_, contact, events.context).gap; };
    if (features_.is_round(contact)) events.crossed_jump(features_.reach(contact) / 2 - gap());
    if (!events.is_handling()) continue;
    has_left || features_.is_off(contact) || has_parted(contact, gap()) ? events.raise(nullptr)
                                                                        : kept.push_back(contact);
  }
  if (events.is_handling() && kept.size() < state_.rigid.size()) set_rigid(std::move(kept));
}

void ContactSystem::check_from(const double* origin, EventContext& events) {
  const EvalContext<double>& context = events.context;
  if (events.is_handling()) {
    update_links(context);
    events.owner = {};
    if (begin_buried(context)) events.raise(nullptr);
  }
  if (!has_events()) return;
  const NarrowPhase& narrow = look(origin, context.position);
  find_new(narrow, events);
  if (policy_.is_located) check_rigid(narrow, events);
  for (auto contact = state_.compliant.begin(); contact != state_.compliant.end();) {
    events.owner = features_.owner(*contact);
    const bool has_left =
        events.crossed_jump(8 * narrow.noise(contact->ball) - ContactFrame<double>(features_, *contact, context).gap) ||
        events.crossed_jump(narrow.belonging(*contact));
    if (events.is_handling() && (has_left || features_.is_off(*contact))) {
      contact = state_.compliant.erase(contact);
      events.raise(nullptr);
    } else {
      check_contact(features_, *contact, law_of(*contact), events);
      ++contact;
    }
  }
}

bool ContactSystem::has_parted(const Contact& contact, double gap) const {
  const std::size_t row = features_.model.row_count + (&contact - state_.rigid.data()) * features_.model.dimensions;
  const double most = tolerance::kept_gap * features_.length(contact) + 1e3 * noise_at(contact);
  return gap > (features_.is_round(contact) ? std::min(most, features_.reach(contact) / 4) : most) &&
         !state_.rows[row].is_active();
}

bool ContactSystem::follow_gaps(const ConstraintRows& rows, bool may_drop) {
  std::vector<Contact> kept;
  for (int row = features_.model.row_count; Contact & contact : state_.rigid) {
    const double gap = rows[row].gap - contact.allowed_depth, lag = tolerance::kept_gap * rows[row].length;
    // An overlap shrinks as the two part, a little behind them so that they are free to. It takes in the little by
    // which an impact is located late.
    if (!state_.rows[row].is_active())
      contact.allowed_depth = std::max(-gap, std::min(std::max(lag - gap, 0.0), contact.allowed_depth));
    contact.initial_depth = std::min(contact.initial_depth, contact.allowed_depth);
    if (!may_drop || !has_parted(contact, gap)) kept.push_back(contact);
    row += features_.model.dimensions;
  }
  if (kept.size() == state_.rigid.size()) return false;
  set_rigid(std::move(kept));
  return true;
}

void ContactSystem::allow_penetration(const double* position) {
  const NarrowPhase& narrow = look(position, position);
  for (Contact& contact : state_.rigid) contact.allowed_depth = std::max(0.0, -narrow.starting_gap(contact));
}

int ContactSystem::sweeps(const double* start, const double* middle, const double* end) const {
  constexpr double most = 1e5, turn = 0.1, scene_share = 2e-4;
  const Model& model = features_.model;
  const double sag = std::min(greatest_sag * features_.least_size, scene_share * model.size);
  double count = 1;
  const auto weigh = [&](const Attachment& site, bool has_corners) {
    if (site.node < 0) return;
    if (site.angle >= 0 && has_corners)
      count = std::max(count, turn_between(model.dofs, site.angle, start, end) / turn);
    // A parabola's sag from its chord falls with the square of the number of cuts.
    for (int i = site.first; i < site.first + model.dimensions; ++i)
      count = std::max(count, std::min(64.0, std::sqrt(std::abs(middle[i] - (start[i] + end[i]) / 2) / sag)));
  };
  for (const ConvexPiece& piece : std::span(features_.pieces).first(features_.moving_pieces)) {
    weigh(features_.balls[piece.balls.first].site, !piece.is_round);
    if (piece.link != nullptr) weigh(piece.link->b, true);
  }
  for (const Ball& ball : features_.is_spatial ? std::span<const Ball>() : features_.balls)
    weigh(ball.site, !ball.site.at.empty());
  return static_cast<int>(std::ceil(std::min(count, most)));
}

}  // namespace hooke
