#include "solve/projection.hpp"

#include <algorithm>

namespace hooke {
namespace {

double unit_of(const Dynamics& dynamics, int row) { return dynamics.rows[row].is_angle ? 1 : dynamics.model().size; }

/// Solves the demands and adds the answer to `values`.
void correct(Dynamics& dynamics, const Pass<double>& pass, double* values, double tolerance,
             const double* load = nullptr) {
  dynamics.solver.prepare(dynamics.model(), dynamics.rows);
  dynamics.solver.solve({.rows = dynamics.rows,
                         .demands = dynamics.demands,
                         .mass = pass.mass,
                         .load = load,
                         .tolerance = tolerance,
                         .crowding = dynamics.may_sweep()},
                        dynamics.scratch.data());
  for (const int coordinate : dynamics.solver.coordinates()) values[coordinate] += dynamics.scratch[coordinate];
}

/// Newton's method on the positions. `demand_of(row)` gives each row's demand, with the gap that it is to close.
template <class DemandOf>
Pass<double> close_gaps(Dynamics& dynamics, double time, double* values, int most_rounds, DemandOf demand_of) {
  for (int round = 0;; ++round) {
    const Pass<double> pass = dynamics.pass_at(time, values);
    dynamics.describe_rows(pass);
    double worst = 0;
    for (int row = 0; row < dynamics.rows.size(); ++row) {
      const Demand& demand = dynamics.demands[row] = demand_of(row);
      const double gap = demand.low == 0 ? std::min(0.0, demand.bias) : demand.bias;
      if (demand.low != demand.high) worst = std::max(worst, std::abs(gap) / gap_noise(dynamics, pass, row));
    }
    if (!(worst > 1) || round == most_rounds) return pass;
    correct(dynamics, pass, values, 1e-6);
  }
}

}  // namespace

double gap_noise(const Dynamics& dynamics, const Pass<double>& pass, int row) {
  return 1e-14 * unit_of(dynamics, row) + 1e-15 * dynamics.rows.magnitude(row, pass.position);
}

double rate_noise(const Dynamics& dynamics, const Pass<double>& pass, int row) {
  return 1e-13 * unit_of(dynamics, row) + 1e-12 * dynamics.rows.magnitude(row, pass.velocity);
}

std::vector<double> forgiven_gaps(const Rows& rows, double share) {
  std::vector<double> gaps;
  gaps.reserve(rows.size());
  for (const Row& row : rows.rows)
    gaps.push_back(
        row.kind == Row::Kind::equal || (row.gap < 0 && row.compliance == 0) ? row.gap * std::max(0.0, 1 - share) : 0);
  return gaps;
}

Misfit worst_misfit(const Dynamics& dynamics) {
  Misfit worst;
  for (int index = 0; index < dynamics.model().row_count; ++index) {
    const Row& row = dynamics.rows[index];
    const double gap = row.kind == Row::Kind::equal ? std::abs(row.gap) : row.kind == Row::Kind::limit ? -row.gap : 0;
    if (gap / unit_of(dynamics, index) > worst.size) worst = {gap / unit_of(dynamics, index), index};
  }
  return worst;
}

void hold(Dynamics& dynamics, double time, double* values) {
  const auto is_held = [&](int row) {
    return dynamics.rows[row].kind != Row::Kind::off && dynamics.state.rows[row].is_held() &&
           !dynamics.redundancy.is_spare(row);
  };
  const Pass<double> pass = close_gaps(dynamics, time, values, 4, [&](int row) {
    return is_held(row) ? Demand::equality(dynamics.rows[row].gap) : Demand::given(0);
  });
  bool is_needed = false;
  for (int row = 0; row < dynamics.rows.size(); ++row) {
    dynamics.demands[row] = is_held(row) ? Demand::equality(dynamics.rows[row].rate) : Demand::given(0);
    is_needed |= dynamics.demands[row].bias != 0;
  }
  if (is_needed) correct(dynamics, pass, values + dynamics.coordinates(), 1e-6);
}

void separate(Dynamics& dynamics, double time, double* values) {
  close_gaps(dynamics, time, values, dynamics.crowding.is_crowded ? 2 : 8, [&](int index) {
    const Row& row = dynamics.rows[index];
    if (row.kind == Row::Kind::equal && !dynamics.redundancy.is_spare(index)) return Demand::equality(row.gap);
    if (row.kind != Row::Kind::limit || row.compliance > 0) return Demand::given(0);
    // A rigid contact is kept to the precision of a step, which is not worth another solve.
    const double allowance = index < dynamics.model().row_count ? 0 : 1e-8 * dynamics.model().size;
    return Demand{.high = INFINITY,
                  .bias = row.gap + (row.gap > -allowance ? allowance : 0),
                  .bound = static_cast<std::int8_t>(row.gap < 0 ? 0 : -1)};
  });
}

void settle_velocities(Dynamics& dynamics, double step, std::span<const Demand> applied) {
  const Pass<double> pass = dynamics.pass_now();
  dynamics.describe_rows(pass);
  const Rows& rows = dynamics.rows;
  std::vector<double> load(dynamics.coordinates());
  const double closed = 1e-9 * dynamics.model().size;
  for (int index = 0; index < rows.size(); ++index) {
    const Row& row = rows[index];
    Demand& demand = dynamics.demands[index];
    dynamics.pose_bounded(demand, index, step);
    if (row.kind == Row::Kind::limit && applied[index].force <= 0 &&
        (row.gap > closed || (row.restitution > 0 && row.rate < 0)))
      demand = Demand::given(0);
    if (row.compliance > 0) demand.low = demand.high = applied[index].force;
    if (demand.low != demand.high || row.compliance > 0) {
      demand.force = applied[index].force;
      demand.bound = row.compliance > 0 ? std::int8_t{-1} : applied[index].bound;
    }
    demand.bias = row.rate;
    rows.spread(index, -applied[index].force, load.data());
  }
  correct(dynamics, pass, dynamics.state.values.data() + dynamics.coordinates(), dynamics.is_stepping ? 1e-7 : 1e-13,
          load.data());
  for (int index = 0; index < rows.size(); ++index)
    if (rows[index].compliance > 0 && applied[index].force > 0) dynamics.demands[index].bound = 0;
  dynamics.adopt_demands(step);
}

}  // namespace hooke
