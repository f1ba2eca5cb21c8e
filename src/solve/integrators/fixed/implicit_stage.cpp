#include "solve/integrators/fixed/implicit_stage.hpp"

#include <algorithm>
#include <utility>

#include "base/ranges.hpp"
#include "model/rotations.hpp"
#include "solve/dynamics/states.hpp"

namespace hooke {

void ImplicitStage::find_islands() {
  const Model& model = dynamics_.model();
  couplings_.starts.resize(1);
  couplings_.coordinates.clear();
  elements_.clear();
  for (const Batch* batch : dynamics_.forces().batches()) {
    const int count =
        batch == dynamics_.contacts() ? static_cast<int>(dynamics_.state.compliant.size()) : batch->size();
    for (int element = 0; element < count && !batch->is_inert(); ++element) {
      batch->touched(element, touched_);
      std::erase_if(touched_, [&](int coordinate) { return model.is_free[coordinate] == 0; });
      if (touched_.empty()) continue;
      elements_.push_back({batch, element, touched_[0], static_cast<int>(touched_.size())});
      if (!batch->has_forces()) continue;
      couplings_.coordinates.insert(couplings_.coordinates.end(), touched_.begin(), touched_.end());
      couplings_.starts.push_back(static_cast<int>(couplings_.coordinates.size()));
    }
  }
  model.dofs.for_each_rotation([&](int angle) {
    if (model.is_free[angle] == 0) return;
    couplings_.coordinates.insert(couplings_.coordinates.end(), {angle, angle + 1, angle + 2});
    couplings_.starts.push_back(static_cast<int>(couplings_.coordinates.size()));
  });
  solver_.prepare(model, dynamics_.rows(), &couplings_);
  members_.resize(islands().size());
  for (Members& members : members_) {
    members.elements.clear();
    members.drag.clear();
    members.entries = 0;
    members.is_linearised = false;
  }
  for (const Element& element : elements_) {
    Members& members = members_[solver_.island_of(element.coordinate)];
    members.elements.push_back(element);
    members.entries += std::max(4, element.size) * std::max(4, element.size);
  }
  entries_.clear();
  dynamics_.differentiator().add_drag(entries_);
  for (const JacobianEntry& entry : entries_) members_[solver_.island_of(entry.row)].drag.push_back(entry);
}

void ImplicitStage::linearise(const EvalContext<double>& context, const std::vector<std::uint8_t>& is_active,
                              int iteration) {
  constexpr int late = 3;
  constexpr int many = 6400;  // those of 400 rods in the plane, or of 45 joints in space
  const Model& model = dynamics_.model();
  Differentiator& duals = dynamics_.differentiator();
  const int compliant = static_cast<int>(dynamics_.state.compliant.size());
  bool is_loaded = false;
  for (int index = 0; index < std::ssize(members_); ++index) {
    Members& members = members_[index];
    const Island& island = islands()[index];
    // A large, mild island converges on the step's first matrix, and another costs more than an iteration.
    const bool is_kept =
        iteration < late && (members.entries > many || members.elements.empty() || island.used_gauss_seidel());
    if (is_active[index] == 0 || (std::exchange(members.is_linearised, true) && is_kept)) continue;
    if ((!members.elements.empty() || iteration >= late) && !std::exchange(is_loaded, true)) duals.load(context);
    entries_ = members.drag;
    // Gauss-Seidel has no use for the joints' geometric stiffness.
    const bool is_heap = iteration == 0 && !island.rows.empty() && is_stale(island.rows[0]);
    for (const Element& element : members.elements)
      if (!is_heap || element.batch->has_forces()) duals.add(*element.batch, element.number, forces_.data(), entries_);
    // A rigid contact's geometric stiffness matters only where a light part carries a heavy one.
    for (std::size_t i = 0; i < island.rows.size() && iteration >= late; ++i)
      if (const int row = island.rows[i];
          row >= model.row_count && dynamics_.rows()[row].kind == Constraint::Kind::unilateral && forces_[row] > 0)
        duals.add(*dynamics_.contacts(), compliant + (row - model.row_count) / model.dimensions, forces_.data(),
                  entries_);
    solver_.set_jacobian(index, entries_);
  }
}

void ImplicitStage::prepare(const ForwardDynamics& start) {
  forces_.assign(start.multipliers, start.multipliers + dynamics_.state.rows.size());
  is_stale_.assign(start.constraints.is_stale.begin(), start.constraints.is_stale.end());
  bounded_rows_.resize(dynamics_.state.rows.size());
  for (int row = 0; row < std::ssize(dynamics_.state.rows); ++row) {
    dynamics_.constraints().set_bounds(bounded_rows_[row], row, 1);
    if (!dynamics_.rows()[row].is_unbounded()) forces_[row] = dynamics_.state.rows[row].force;
  }
  levers_.clear();
  for (const int angle : dynamics_.dofs().angles()) levers_.push_back(dynamics_.model().lever_of(angle));
  load_.resize(dynamics_.dofs().count());
  change_.resize(dynamics_.dofs().count());
  find_islands();
}

EvalContext<double> ImplicitStage::move(double time, const std::vector<double>& base, const std::vector<double>& weight,
                                        std::vector<double>& values) {
  const int count = dynamics_.dofs().count();
  const Model& model = dynamics_.model();
  EvalContext<double> context;
  for (int round = 0; round < (model.drives.empty() ? 1 : 2); ++round) {
    for (const Drive& drive : model.drives)
      if (const int i = drive.coordinate; drive.kind == Drive::Kind::acceleration && round > 0)
        values[count + i] = base[count + i] + weight[i] * context.acceleration[i];
    for (int i = 0; i < count; ++i) values[i] = base[i] + weight[i] * values[count + i];
    // θ = θ̂ + β·T(θ)·ω. T differs from I by less than the step's turn, and θ is nearly along ω.
    model.dofs.for_each_rotation([&](int angle) {
      for (int pass = 0; pass < 4 && model.is_free[angle] != 0; ++pass)
        store(xyz_of(&base[angle]) + weight[angle] * turn_rate(xyz_of(&values[angle]), xyz_of(&values[count + angle])),
              &values[angle]);
    });
    context = dynamics_.context_at(time, values.data());
  }
  if (!model.states.empty())
    solve_states(model, context, model.dofs.internals(values), model.dofs.internals(base),
                 std::vector(model.states.size(), weight.back()));
  for (std::size_t i = model.states.size(); i < model.starting_internals.size(); ++i)
    model.dofs.internals(values)[i] = model.dofs.internals(base)[i] + weight.back() * context.internal_rate[i];
  context = dynamics_.context_at(time, values.data());
  dynamics_.forces().apply(context);
  return context;
}

void ImplicitStage::bound_rows(const Island& island, double weight, bool is_late) {
  for (const int index : island.rows) {
    const Constraint& row = dynamics_.rows()[index];
    BoundedRow& bounded = bounded_rows_[index];
    const std::int8_t last_bound = bounded.bound;
    const double last_high = bounded.high;
    dynamics_.constraints().set_bounds(bounded, index, weight);
    if (!bounded.is_given()) {
      bounded.bound = row.is_unbounded() ? std::int8_t{0} : last_bound;
      bounded.force = weight * forces_[index];
    }
    bounded.bias = row.kind == Constraint::Kind::friction ? row.rate : (row.gap - allowed_gaps[index]) / weight;
    // Friction that keeps the iteration from settling may from now on only fall.
    if (is_late && row.normal >= 0) {
      bounded.high = std::min(last_high, bounded.cone.reverse_coefficient * weight * forces_[row.normal]);
      bounded.low = -bounded.high;
    }
    bounded.compliance =
        (row.kind == Constraint::Kind::bilateral ? dynamics_.least_compliance() : row.compliance) / (weight * weight);
  }
}

bool ImplicitStage::solve(double time, const std::vector<double>& base, const std::vector<double>& weight,
                          std::vector<std::uint8_t> is_active, std::vector<double>& values) {
  constexpr int most_iterations = 24;
  constexpr double open_gap = 1e-5;
  constexpr double rounding = 1e-10, divergence = 1e6;  // of a position; and in sizes of the scene
  const int count = dynamics_.dofs().count();
  const Model& model = dynamics_.model();
  // With no drive, the rows of an island that is left alone stay as they were.
  is_unmoved_.assign(model.drives.empty() && model.states.empty() ? bounded_rows_.size() : 0, 0);
  const auto mark_unmoved = [&] {
    for (int index = 0; index < std::ssize(is_active) && !is_unmoved_.empty(); ++index)
      if (const std::vector<int>& rows = islands()[index].rows;
          is_active[index] == 0 && !rows.empty() && is_unmoved_[rows[0]] == 0)
        for (const int row : rows) is_unmoved_[row] = 1;
  };
  mark_unmoved();
  const bool is_coupled = model.has_feedback || !model.states.empty();
  const std::vector<std::uint8_t> was_active = is_coupled ? is_active : std::vector<std::uint8_t>();
  for (int iteration = 0;; ++iteration) {
    const EvalContext<double> context = move(time, base, weight, values);
    const auto unfinished = ranges::find(is_active, 1);
    if (dynamics_.has_constraints() && (iteration > 0 || unfinished != is_active.end()))
      dynamics_.constraints().update(context, is_unmoved_);
    if (unfinished == is_active.end()) {
      if (!forces_.empty()) dynamics_.rows().add_forces(forces_.data(), context.force);
      return true;
    }
    // A state, or an anchor that follows a node, ties islands to others, so none is finished before all are.
    if (is_coupled) is_active = was_active;
    mark_unmoved();
    failed_island_ = static_cast<int>(unfinished - is_active.begin());
    if (iteration == most_iterations) return false;
    linearise(context, is_active, iteration);
    for (int index = 0; index < std::ssize(is_active); ++index) {
      if (is_active[index] == 0) continue;
      const Island& island = islands()[index];
      const double beta = weight[island.coordinates[0]];
      for (const int i : island.coordinates)
        load_[i] = beta * context.force[i] - context.mass[i] * (values[count + i] - base[count + i]);
      bound_rows(island, beta, iteration >= 6);
      const bool is_solved = solver_.solve(index,
                                           {dynamics_.rows(), bounded_rows_, context.mass, load_.data(), weight.data(),
                                            tolerance::stage_solve, dynamics_.constraints().fallback()},
                                           change_.data());
      for (const int row : island.rows) forces_[row] = bounded_rows_[row].force / beta;
      double change = 0, motion = 0;
      for (const int i : island.coordinates) {
        const double lever = model.dofs.is_angle(i) ? levers_[i] : 1;
        values[count + i] += change_[i];
        change = std::isfinite(change_[i]) ? std::max(change, lever * std::abs(change_[i])) : INFINITY;
        motion = std::max(motion, lever * (std::abs(values[count + i]) + std::abs(base[count + i])) +
                                      rounding * std::abs(values[i]) * lever / beta);
      }
      failed_island_ = index;
      if (!(change * beta < divergence * model.size + motion * beta) || !std::isfinite(motion)) return false;
      if (island.used_gauss_seidel() && iteration > 0) is_active[index] = 0;
      double length = model.size;
      for (const int row : island.rows) length = std::min(length, dynamics_.rows()[row].length);
      const double least = (island.rows.empty() ? tolerance::exact_solve : tolerance::closed_gap) * length / beta;
      // A buckling chain's heavier diagonal makes the changes small though its joints are still open.
      const auto is_open = [&](int index) {
        const Constraint& row = dynamics_.rows()[index];
        return row.kind == Constraint::Kind::bilateral &&
               std::abs(row.gap - allowed_gaps[index]) > open_gap * row.scale();
      };
      if (!island.used_gauss_seidel() && ranges::any_of(island.rows, is_open)) continue;
      if (change <= tolerance::stage_solve * motion * (iteration < 8 ? 1 : 100) + least && (is_solved || iteration > 2))
        is_active[index] = 0;
    }
  }
}

std::vector<BoundedRow> ImplicitStage::impulses(double duration) const {
  std::vector<BoundedRow> answers = bounded_rows_;
  for (std::size_t row = 0; row < answers.size(); ++row) answers[row].force = forces_[row] * duration;
  return answers;
}

}  // namespace hooke
