#include "solve/rattle.hpp"

#include <algorithm>
#include <utility>

#include "solve/projection.hpp"

namespace hooke {

void Rattle::begin(const std::vector<double>& start, double step) {
  start_ = &start;
  step_ = step;
  first_rows_ = dynamics_.rows;
}

Demand Rattle::first_demand(int index) const {
  Demand demand = dynamics_.bounded_demand(index, step_ / 2);
  demand.compliance = 2 * first_rows_[index].compliance / (step_ * step_);
  if (first_rows_[index].kind != Row::Kind::grip) return demand;
  // Friction sees the step's mean velocity. A motor's rate has a part that is not the coordinates'.
  const double* velocity = dynamics_.state.values.data() + dynamics_.coordinates();
  const double own_first = first_rows_[index].rate - first_rows_.times(index, start_->data() + dynamics_.coordinates());
  const double own_last = dynamics_.rows[index].rate - dynamics_.rows.times(index, velocity);
  demand.bias = first_rows_.times(index, mean_velocity_.data()) + (own_first + own_last) / 2;
  return demand;
}

void Rattle::place() {
  constexpr int most_rounds = 60;
  State& state = dynamics_.state;
  const int count = dynamics_.coordinates();
  Pass<double> pass = dynamics_.pass_now();
  dynamics_.describe_rows(pass);
  mean_velocity_.resize(count);
  change_.resize(count);
  for (const int i : first_rows_.coordinates) {
    mean_velocity_[i] = (state.values[i] - (*start_)[i]) / step_;
    change_[i] = 0;
  }
  first_.clear();
  for (int row = 0; row < first_rows_.size(); ++row) first_.push_back(first_demand(row));
  RowSolver& solver = dynamics_.solver;
  solver.prepare(dynamics_.model(), first_rows_);
  double last_worst = INFINITY;
  for (int round = 0; round < most_rounds; ++round) {
    double worst = 0;
    for (int row = 0; row < first_rows_.size(); ++row) {
      Demand& demand = first_[row];
      if (first_rows_[row].kind == Row::Kind::grip || demand.low == demand.high) continue;
      const double bias = dynamics_.rows[row].gap / step_ - first_rows_.times(row, change_.data());
      const double noise = row < dynamics_.model().row_count ? gap_noise(dynamics_, pass, row) : 1e-9 * pass.size;
      worst = std::max(worst, std::abs(bias - std::exchange(demand.bias, bias)) * step_ / noise);
    }
    if (round > 0 && (worst <= 1 || (round > 4 && worst >= last_worst))) break;
    last_worst = worst;
    solver.solve(
        {.rows = first_rows_, .demands = first_, .mass = pass.mass, .tolerance = dynamics_.is_stepping ? 1e-8 : 1e-13},
        dynamics_.scratch.data());
    for (const int i : solver.coordinates()) {
      const double more = dynamics_.scratch[i] - change_[i];
      change_[i] = dynamics_.scratch[i];
      state.values[i] += step_ * more;
      state.values[count + i] += more;
    }
    pass = dynamics_.pass_now();
    dynamics_.describe_rows(pass);
  }
  for (const int i : solver.coordinates()) mean_velocity_[i] += change_[i];
}

bool Rattle::finish(const double* acceleration) {
  State& state = dynamics_.state;
  const Model& model = dynamics_.model();
  const std::vector<RowState> before = state.rows;
  settle_velocities(dynamics_, step_, first_);
  const Rows& rows = dynamics_.rows;
  bool has_struck = false;
  for (int row = 0; row < rows.size(); ++row)
    has_struck |= rows[row].kind == Row::Kind::limit && !before[row].is_held() && dynamics_.demands[row].force > 0;
  if (!dynamics_.has_ledger) return has_struck;

  // Each impulse works at the mean of the velocities on its two sides.
  const double *first = start_->data() + dynamics_.coordinates(), *last = state.values.data() + dynamics_.coordinates();
  Power work;
  for (int row = 0; row < rows.size(); ++row) {
    const double early = first_[row].force, late = dynamics_.demands[row].force - early;
    Dynamics::add_work(rows[row],
                       early * (first_rows_.times(row, first) + first_rows_.times(row, mean_velocity_.data())) / 2 +
                           late * (rows.times(row, mean_velocity_.data()) + rows.times(row, last)) / 2,
                       work);
    for (int i = rows.starts[row]; i < rows.starts[row + 1]; ++i)
      if (const int coordinate = rows.coordinates[i]; model.is_free[coordinate] == 0)
        work.supplied -= early * first_rows_.slopes[i] * first[coordinate] + late * rows.slopes[i] * last[coordinate];
  }
  // A blow within the step also changes how far the other forces work.
  const double* mass = dynamics_.pass_now().mass;
  for (const int i : dynamics_.solver.coordinates())
    if (has_struck) work.dissipated -= step_ / 4 * mass[i] * acceleration[i] * (dynamics_.scratch[i] - change_[i]);
  state.supplied() += work.supplied;
  state.dissipated() += work.dissipated;
  return has_struck;
}

}  // namespace hooke
