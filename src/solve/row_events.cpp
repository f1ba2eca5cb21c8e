#include "solve/row_events.hpp"

#include <algorithm>

#include "solve/impacts.hpp"
#include "solve/projection.hpp"

namespace hooke {

using Status = RowState::Status;

void watch_rows(const Dynamics& dynamics, Review& review) {
  const Rows& rows = dynamics.rows;
  double heaviest = 0;
  for (const double force : dynamics.row_force) heaviest = std::max(heaviest, std::abs(force));
  for (int index = 0; index < rows.size(); ++index) {
    const Row& row = rows[index];
    if (row.kind == Row::Kind::off || row.is_unbounded()) continue;
    const RowState& now = dynamics.state.rows[index];
    const double force = dynamics.row_force[index];
    const double noise =
        1e-10 * heaviest + 1e-13 * dynamics.typical_acceleration() * rows.magnitude(index, review.pass.mass);
    review.owner = row.owner;
    if (now.is_held())
      review.crossed(noise + (row.kind == Row::Kind::limit ? force : row.holding - std::abs(force)));
    else if (row.kind == Row::Kind::limit)
      review.crossed(row.gap + 100 * gap_noise(dynamics, review.pass, index));
    else
      review.crossed(now.direction() * row.rate + rate_noise(dynamics, review.pass, index));
  }
}

void catch_stopped_rows(Dynamics& dynamics) {
  dynamics.describe_rows(dynamics.pass_now());
  for (int row = 0; row < dynamics.rows.size(); ++row)
    if (dynamics.state.rows[row].direction() * dynamics.rows[row].rate < 0)
      dynamics.state.rows[row].status = Status::held;
  dynamics.find_redundancy();
  hold(dynamics, dynamics.state.time, dynamics.state.values.data());
}

void choose_statuses(Dynamics& dynamics) {
  State& state = dynamics.state;
  const Pass<double> pass = dynamics.pass_now();
  dynamics.describe_rows(pass);
  const double slow = Contacts::slow_speed(dynamics.model(), dynamics.typical_acceleration());
  bool has_choice = false;
  for (int index = 0; index < dynamics.rows.size(); ++index) {
    const Row& row = dynamics.rows[index];
    const double noise = 1e3 * rate_noise(dynamics, pass, index);
    Status status = row.kind == Row::Kind::off ? Status::open : Status::held;
    if (row.kind == Row::Kind::limit &&
        (row.gap > closed_gap(dynamics, index) || row.rate > (is_pressed(dynamics, index) ? slow : noise)))
      status = Status::open;
    if (row.kind == Row::Kind::grip && !row.is_unbounded() && std::abs(row.rate) > noise)
      status = row.rate > 0 ? Status::forward : Status::backward;
    state.rows[index] = {status, 0};
    has_choice |= status == Status::held && !row.is_unbounded();
  }
  dynamics.find_redundancy();
  const bool is_redundant = dynamics.redundancy.exists();
  dynamics.find_redundancy(false);
  // A row that breaks away drops to its sliding force, which the others must then make up.
  for (int round = 0; round < 20 && has_choice; ++round) {
    dynamics.evaluate(state.time, state.values.data(), Dynamics::Rule::bounded);
    has_choice = false;
    double heaviest = 0;
    for (const double force : dynamics.row_force) heaviest = std::max(heaviest, std::abs(force));
    for (int index = 0; index < dynamics.rows.size(); ++index) {
      const Row& row = dynamics.rows[index];
      Demand& demand = dynamics.demands[index];
      if (row.is_unbounded() || !state.rows[index].is_held()) continue;
      const double unmet = dynamics.unmet_force(index, pass.mass, dynamics.acceleration.data());
      if (row.kind == Row::Kind::grip && row.holding == 0) demand.bound = unmet > 0 ? 1 : -1;
      // At its bound, and kept still by the others.
      if (is_redundant && std::abs(unmet) <= 1e-7 * heaviest) demand.bound = 0;
      has_choice |= demand.bound != 0 && row.holding > row.sliding;
    }
    dynamics.adopt_demands(1);
  }
  dynamics.find_redundancy();
}

void report_statuses(const Dynamics& dynamics, const std::vector<RowState>& before, const std::vector<int>& struck,
                     std::vector<Review::Happening>& happenings) {
  for (int index = 0; index < dynamics.model().row_count; ++index) {
    const Row& row = dynamics.rows[index];
    if (!row.has_events || row.kind == Row::Kind::off) continue;
    const bool is_limit = row.kind == Row::Kind::limit, was_held = before[index].is_held(),
               is_held = dynamics.state.rows[index].is_held();
    const bool has_held = was_held || is_held || std::find(struck.begin(), struck.end(), index) != struck.end();
    if (has_held && !was_held) happenings.push_back({row.owner, is_limit ? "taut" : "stick"});
    if (has_held && !is_held) happenings.push_back({row.owner, is_limit ? "slack" : "slip"});
  }
}

}  // namespace hooke
