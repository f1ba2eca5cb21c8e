#include "analysis/held_step.hpp"

#include <algorithm>
#include <cmath>

#include "numeric/inner_product.hpp"
#include "numeric/root.hpp"

namespace hooke {
namespace {

using Kind = Row::Kind;

}  // namespace

template <class Visit>
void HeldStep::for_each_group(Visit visit) const {
  for (int first = 0, last = 1; first < std::ssize(lines); first = last++) {
    const int normal = lines[first].normal;
    while (normal >= 0 && last < std::ssize(lines) && lines[last].normal == normal) ++last;
    if (lines[first].kind != Kind::off) visit(first, last);
  }
}

void HeldStep::set_penalties(double shift, const std::vector<double>& loading) {
  constexpr double outweighing = 1e5;
  const Model& model = dynamics_.model();
  const Rows& rows = dynamics_.rows;
  for_each_group([&](int first, int last) {
    double mobility = 0, free_square = 0, square = 0;
    for (int i = rows.starts[first]; i < rows.starts[last]; ++i) {
      const int at = rows.coordinates[i];
      const double slope = rows.slopes[i], unit = at < model.angle_count ? model.size : 1;
      square += slope * slope / (unit * unit);
      if (model.is_free[at] == 0) continue;
      free_square += slope * slope / (unit * unit);
      mobility += slope * slope / (tangent_.scale()[at] + loading[at] + shift * model.mass[at]);
    }
    for (int row = first; row < last; ++row) {
      // A power of two, so that a slight change costs no factorisation.
      lines[row].penalty = std::exp2(std::round(std::log2(outweighing * boost_ / mobility)));
      if (!(free_square > 1e-24 * square)) lines[row] = {};
    }
  });
}

double HeldStep::trial_size(int first, int last, double along) const {
  double square = 0;
  for (int row = first; row < last; ++row) square += lines[row].trial(along) * lines[row].trial(along);
  return std::sqrt(square);
}

double HeldStep::force_of(const Line& line) const {
  if (line.kind == Kind::off) return 0;
  return line.is_inside ? line.trial() : line.kind == Kind::grip ? line.limit * line.direction : 0;
}

std::vector<Tangent::Weight> HeldStep::weights() const {
  std::vector<Tangent::Weight> found;
  for_each_group([&](int first, int last) {
    for (int row = first; row < last && lines[first].is_inside; ++row) found.push_back({row, row, lines[row].weight()});
    if (lines[first].is_inside || last == first + 1 || lines[first].limit == 0) return;
    // Friction that slides on a plane resists being turned.
    const double across = lines[first].weight() * std::min(1.0, lines[first].limit / trial_size(first, last));
    for (int row = first; row < last; ++row)
      for (int other = first; other < last; ++other)
        found.push_back(
            {row, other, across * ((row == other ? 1 : 0) - lines[row].direction * lines[other].direction)});
  });
  return found;
}

double HeldStep::best_length(double falling, double curvature) const {
  const auto descent = [&](double along) {
    double sum = falling - along * curvature;
    for_each_group([&](int first, int last) {
      const Line& leader = lines[first];
      const double size = trial_size(first, last, along);
      const double share = leader.kind == Kind::limit                         ? (leader.trial(along) > 0 ? 1 : 0)
                           : leader.kind == Kind::grip && size > leader.limit ? leader.limit / size
                                                                              : 1;
      for (int row = first; row < last; ++row) sum += share * lines[row].trial(along) * lines[row].change;
    });
    return sum;
  };
  const double at_start = descent(0), at_end = descent(1);
  return at_start > 0 && at_end < 0 ? find_crossing(descent, 0, at_start, 1, at_end, 1e-14).after : 1;
}

bool HeldStep::classify(bool is_descending) {
  double heaviest = 0;
  for (const Line& line : lines) heaviest = std::max(heaviest, std::abs(force_of(line)));
  bool has_changed = false;
  for_each_group([&](int first, int last) {
    Line& leader = lines[first];
    if (leader.kind == Kind::equal) return;
    // A tie leaves the row as it is.
    const double tie = (leader.is_inside ? 1e-11 : -1e-11) * heaviest, size = trial_size(first, last);
    bool is_inside = leader.is_inside ? leader.trial() >= -tie : leader.trial() > -tie;
    if (leader.kind == Kind::grip) {
      double along = 0;
      for (int row = first; row < last; ++row) along += lines[row].direction * lines[row].trial();
      // Friction that would turn round is first tried at rest.
      // So is one that descent has brought to rest, as the band in which it holds can be narrower than rounding.
      const bool is_at_rest = size < 1e-10 * leader.penalty * dynamics_.model().size;
      const bool turns_round = !leader.is_inside && along < 0 && (!is_descending || is_at_rest);
      is_inside = leader.limit > 0 && (size <= leader.limit + tie || turns_round);
      has_changed |= !is_inside && !leader.is_inside && leader.limit > 0 && along < (1 - 1e-6) * size;
    }
    has_changed |= is_inside != leader.is_inside;
    for (int row = first; row < last; ++row) {
      lines[row].is_inside = is_inside;
      if (size > 0) lines[row].direction = lines[row].trial() / size;
    }
  });
  return has_changed;
}

double HeldStep::bound_friction(double share) {
  double heaviest = 0, change = 0;
  for (Line& line : lines) {
    if (line.kind != Kind::grip) continue;
    const double limit = line.bound * (line.normal < 0         ? 1
                                       : line.given_normal > 0 ? line.given_normal
                                                               : std::max(0.0, force_of(lines[line.normal])));
    if (!line.is_inside) change = std::max(change, std::abs(limit - line.limit));
    line.limit = share == 1 ? limit : share > 0 ? std::lerp(line.limit, limit, share) : std::min(line.limit, limit);
    heaviest = std::max(heaviest, limit);
  }
  return heaviest > 0 && share > 0 ? change / heaviest : 0;
}

HeldStep::Result HeldStep::solve(double shift, const std::vector<double>& load, const std::vector<double>& loading,
                                 std::vector<double>& x) {
  constexpr int most_switches = 12, most_updates = 40;
  const Rows& rows = dynamics_.rows;
  const auto unit = [&](int row) { return rows[row].is_angle ? 1 : dynamics_.model().size; };
  boost_ = std::max(1.0, boost_ / 30);
  set_penalties(shift, loading);
  x.assign(load.size(), 0);
  // The first guess at the bounds is from the last forces, and not from the gaps.
  for (Line& line : lines) line.slack = -line.compliance * line.force;
  bound_friction(1);
  std::vector<double> first_forces;
  for (Line& line : lines) {
    line.slack = line.bias;
    first_forces.push_back(line.force);
  }

  std::vector<double> residual = load, step, product;
  double last_slack = INFINITY, first_move = 0;
  for (int switches = 0, updates = 0, round = 0; round < 100 + 4 * std::ssize(lines); ++round) {
    const bool is_descending = switches >= most_switches;
    if (!tangent_.factor(shift, weights())) return Result::unstable;
    step = residual;
    for (int row = 0; row < rows.size(); ++row) rows.spread(row, force_of(lines[row]), step.data());
    tangent_.solve(step);
    if (lines.empty()) {
      x = std::move(step);
      return Result::solved;
    }
    for (int row = 0; row < rows.size(); ++row) lines[row].change = rows.times(row, step.data());
    tangent_.multiply(shift, step, product);
    const double length = is_descending ? best_length(inner(step, residual), inner(step, product)) : 1;
    double move = 0;
    for (std::size_t i = 0; i < x.size(); ++i) {
      x[i] += length * step[i];
      residual[i] -= length * product[i];
      move = std::max(
          move, std::abs(step[i]) / (static_cast<int>(i) < dynamics_.model().angle_count ? 1 : dynamics_.model().size));
    }
    if (!std::isfinite(move)) return Result::unsettled;
    for (Line& line : lines) line.slack += length * line.change;
    if (!is_descending) bound_friction(1);
    if (classify(is_descending)) {
      if (++switches == most_switches) classify(true);
      last_slack = INFINITY;
      continue;
    }
    // Friction and the normal forces can chase each other for ever, so in the end its bounds may only fall.
    const double drift = bound_friction(updates < 8 ? 1 : updates < 24 ? 0.5 : 0);
    const bool has_switched = classify(is_descending);
    double slack = 0;
    for (int row = 0; row < rows.size(); ++row) {
      Line& line = lines[row];
      line.force = force_of(line);
      if (line.kind != Kind::off && line.is_inside)
        slack = std::max(slack, std::abs(line.slack + line.compliance * line.force) / unit(row));
    }
    first_move = std::max(first_move, move);
    const double allowed = 1e-9 * first_move + 1e-18;
    if (updates > 0 && !has_switched && drift < 1e-6 && slack <= allowed && move <= 1e4 * allowed + 1e-15)
      return Result::solved;
    if (++updates == most_updates) return slack < 1e-4 * first_move + 1e-12 ? Result::solved : Result::unsettled;
    if (slack > allowed && slack > 0.2 * last_slack && drift < 1e-6 && !has_switched && boost_ < 1e6) {
      boost_ *= 30;
      set_penalties(shift, loading);
      slack = INFINITY;
    }
    last_slack = slack;
    if (is_descending) classify(true);
  }
  for (Line& line : lines) line.force = first_forces[&line - lines.data()];
  return Result::unsettled;
}

bool HeldStep::is_stable(double shift, const std::vector<double>& loading) {
  set_penalties(shift, loading);
  double heaviest = 0;
  for (const Line& line : lines) heaviest = std::max(heaviest, std::abs(line.force));
  std::vector<Tangent::Weight> held;
  for (int row = 0; row < std::ssize(lines); ++row) {
    const Line& line = lines[row];
    const bool is_pressed = lines[line.normal >= 0 ? line.normal : row].force > 1e-11 * heaviest;
    if (line.kind == Kind::equal || (line.kind == Kind::limit && is_pressed) ||
        (line.kind == Kind::grip && line.bound > 0 && (line.normal < 0 || is_pressed)))
      held.push_back({row, row, line.weight()});
  }
  return tangent_.factor(shift, held);
}

}  // namespace hooke
