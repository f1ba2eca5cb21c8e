#include "analysis/statics/static_states.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/statics/static_forces.hpp"
#include "base/format.hpp"
#include "numeric/dense_solver.hpp"
#include "numeric/eigenproblem.hpp"
#include "solve/dynamics/diagnosis.hpp"
#include "solve/dynamics/states.hpp"

namespace hooke {
namespace {

using Numbers = std::vector<double>;

/// Per state, whether a part or the surroundings read it, if only through other states.
std::vector<bool> acting_states(const Model& model) {
  std::vector<bool> acts(model.states.size());
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    for (const Formula& formula : model.formulas) {
      const auto state =
          ranges::find_if(model.states, [&](const StateVariable& each) { return each.rate.formula() == &formula; });
      if (state != model.states.end() && !acts[state - model.states.begin()]) continue;
      for (const Probe& probe : formula.probes)
        if (probe.kind == Probe::Kind::state && !acts[probe.coordinate]) acts[probe.coordinate] = has_grown = true;
    }
  }
  return acts;
}

double fastest_growth(const Columns& slopes) {
  double growth = 0;
  for (const std::complex<double> root : general_eigenpairs(slopes).values) growth = std::max(growth, root.real());
  return growth;
}

/// Per state, whether its rate depends on itself, if only through other states.
std::vector<bool> states_in_cycles(Columns reach) {
  std::vector<bool> is_in_cycle;
  for (std::size_t through = 0; through < reach.size(); ++through)
    for (Numbers& column : reach)
      for (std::size_t row = 0; row < reach.size() && column[through] != 0; ++row)
        if (reach[through][row] != 0) column[row] = 1;
  for (std::size_t slot = 0; slot < reach.size(); ++slot) is_in_cycle.push_back(reach[slot][slot] != 0);
  return is_in_cycle;
}

/// Lets the states that drive themselves run their course about the drawn pose, in steps that are short beside any
/// growth. So they come to the root that a run would, and keep what they conserve. Nothing changes if they run away.
void run_course(Dynamics& dynamics) {
  constexpr int most_steps = 400;
  constexpr double first_phase = 0.01, most_growth = 0.3, many_decays = 1e9;
  const Model& model = dynamics.model();
  const EvalContext<double> context = static_context(dynamics);
  const std::span<double> states(model.dofs.internals(dynamics.state.values), model.states.size());
  const Numbers drawn(states.begin(), states.end());
  const std::vector<bool> moves = states_in_cycles(state_slopes(model, context));
  double fastest = 0;
  for (const std::complex<double> root : general_eigenpairs(state_slopes(model, context)).values)
    fastest = std::max(fastest, std::abs(root));
  double time = first_phase / fastest;
  for (int step = 0; step < most_steps && fastest > 0 && all_finite(states); ++step) {
    time = std::min(1.5 * time, most_growth / fastest_growth(state_slopes(model, context)));
    Numbers times;
    for (const bool is_moving : moves) times.push_back(is_moving ? time : 0);
    solve_states(model, context, states.data(), Numbers(states.begin(), states.end()).data(), times);
    if (time * fastest > many_decays && all_finite(states)) return;
  }
  ranges::copy(drawn, states.begin());
}

/// Pseudo-transient continuation on the starts: each step is Δ = (I/time − J)⁻¹·r, with J by differences.
class StateSearch {
 public:
  StateSearch(Dynamics& dynamics, const std::function<void(const RelaxedStates&)>& settle)
      : dynamics_(dynamics), model_(dynamics.model()), settle_(settle), acts_(acting_states(model_)) {
    run_course(dynamics);
    const double* states = model_.dofs.internals(dynamics.state.values);
    relaxed_.start.assign(states, states + model_.states.size());
  }

  void run(std::vector<Diagnostic>& warnings) {
    begin();
    std::vector<int> acting, idle;
    for (int slot = 0; slot < std::ssize(acts_); ++slot) (acts_[slot] ? acting : idle).push_back(slot);
    if (const int restless = iterate(acting); restless >= 0)
      throw SolverError(0, "",
                        formatted("there is no equilibrium: the rate of the state '{}' stays at {:.3g}, whatever its "
                                  "value. Check the sign of its loop, and that what it drives is strong enough.",
                                  model_.states[restless].name, rates_[restless]));
    // The machine stays as it is now, so each of these can be tried by itself.
    is_machine_fixed_ = true;
    const Numbers start = relaxed_.start;
    if (iterate(idle) < 0) return warn_if_unstable(idle, warnings);
    relaxed_.start = start;
    find_rates();
    for (const int slot : idle)
      if (!is_zero(slot))
        warnings.push_back(
            {model_.file, model_.states[slot].line, "", "states." + model_.states[slot].name,
             formatted("it goes on changing at the equilibrium, by {:.3g} a second, and is given at its start.",
                       rates_[slot])});
  }

 private:
  void warn_if_unstable(const std::vector<int>& slots, std::vector<Diagnostic>& warnings) const {
    const Columns all = state_slopes(model_, static_context(dynamics_));
    Columns own;
    double size = 0;
    for (const int column : slots) {
      own.emplace_back();
      for (const int row : slots) size = std::max(size, std::abs(own.back().emplace_back(all[column][row])));
    }
    if (!own.empty() && fastest_growth(own) > 1e-7 * size)
      warnings.push_back(
          {model_.file, model_.states[slots[0]].line, "", "states",
           "some are at an unstable rest, which the least disturbance would end. Check their rates' signs."});
  }

  void find_rates() {
    is_machine_fixed_ ? relaxed_.follow(dynamics_, static_context(dynamics_)) : settle_(relaxed_);
    const EvalContext<double> context = static_context(dynamics_);
    const std::vector<double> multipliers = shared_static_forces(dynamics_, context);
    dynamics_.observe({context, multipliers.data()});
    relaxed_.follow(dynamics_, context);
    rates_.clear();
    noises_.clear();
    for (int slot = 0; slot < std::ssize(model_.states); ++slot) {
      rates_.push_back(model_.states[slot].rate(context));
      noises_.push_back(rate_noise(dynamics_, context, slot));
    }
  }

  /// An integrator that is held still may leave the machine with no equilibrium, and then it is given longer times.
  void begin() {
    constexpr double many_decays = 1e6;
    const State drawn = dynamics_.state;
    const Columns slopes = state_slopes(model_, static_context(dynamics_));
    // One time for all that decay keeps what they conserve.
    double decay_time = 0;
    for (std::size_t i = 0; i < slopes.size(); ++i)
      decay_time = std::max(decay_time, slopes[i][i] < 0 ? -many_decays / slopes[i][i] : 0);
    StateCoupling coupling;
    coupling.take(dynamics_, static_context(dynamics_));
    for (const JacobianEntry& entry : coupling.by_motion)
      if (slopes[entry.row][entry.row] == 0 && entry.damping != 0 &&
          !(model_.dofs.turns_in_space() && model_.dofs.is_angle(entry.column)))
        relaxed_.carried.push_back({entry.row, entry.column, -entry.damping, drawn.values[entry.column]});
    for (const double time : {0.0, 1.0, 1e3, 1e6}) {
      relaxed_.times.clear();
      for (std::size_t i = 0; i < slopes.size(); ++i)
        relaxed_.times.push_back(slopes[i][i] < 0 ? decay_time : acts_[i] ? time : 0);
      try {
        return find_rates();
      } catch (const SolverError&) {
        if (time == 1e6 || !ranges::contains(acts_, true)) throw;
        dynamics_.state = drawn;
      }
    }
  }

  [[nodiscard]] bool is_zero(int slot, double slack = 100) const {
    return std::abs(rates_[slot]) <= slack * noises_[slot];
  }

  /// Moves the starts and settles again. False, with nothing changed, if the machine then has no equilibrium.
  bool try_move(const std::vector<int>& slots, const Numbers& move) {
    const State before = dynamics_.state;
    const Numbers start = relaxed_.start;
    for (std::size_t i = 0; i < slots.size(); ++i) relaxed_.start[slots[i]] += move[i];
    try {
      find_rates();
      return true;
    } catch (const SolverError&) {
      dynamics_.state = before;
      relaxed_.start = start;
      return false;
    }
  }

  /// Gives a state whose rate would not go to zero, or −1.
  int iterate(const std::vector<int>& slots) {
    constexpr int most_steps = 60;
    constexpr double difference = 1e-5, longest = 1e14;
    const int count = static_cast<int>(slots.size());
    const auto size_of = [&](const Numbers& rates, const Numbers& noises) {
      double size = 0;
      for (const int slot : slots) size = std::hypot(size, rates[slot] / (noises[slot] + 1e-300));
      return size;
    };
    double time = 1e3;
    for (int step = 0; step < most_steps && !ranges::all_of(slots, [&](int slot) { return is_zero(slot); }); ++step) {
      // A state that follows the pose starts from where it has got to.
      const Numbers base = relaxed_.base(dynamics_);
      for (const int slot : slots)
        relaxed_.start[slot] += model_.dofs.internals(dynamics_.state.values)[slot] - base[slot];
      find_rates();
      const auto [state, start, rates, noises] = std::tuple(dynamics_.state, relaxed_.start, rates_, noises_);
      const auto go_back = [&, kept = std::tuple(state, start, rates, noises)] {
        std::tie(dynamics_.state, relaxed_.start, rates_, noises_) = kept;
      };
      Columns slopes(count, Numbers(count));
      for (int column = 0; column < count; ++column) {
        const int slot = slots[column];
        if (relaxed_.times[slot] > 0 && state_slopes(model_, static_context(dynamics_))[slot][slot] < 0) {
          slopes[column][column] = -1 / relaxed_.times[slot];
          continue;
        }
        Numbers move(count);
        move[column] =
            std::copysign(difference * (std::abs(start[slot]) + std::abs(rates[slot]) + difference), rates[slot]);
        for (int row = try_move(slots, move) ? 0 : count; row < count; ++row)
          slopes[column][row] = (rates_[slots[row]] - rates[slots[row]]) / move[column];
        go_back();
      }
      GeneralSolver<double> solver;
      Numbers move;
      for (const int slot : slots) move.push_back(rates[slot]);
      if (!factor_dense(solver, count, [&, time](int row, int column) {
            return (row == column ? 1 / time : 0) - slopes[column][row];
          }))
        break;
      solver.solve(move);
      if (try_move(slots, move) && size_of(rates_, noises) <= (1 + difference) * size_of(rates, noises)) {
        time = std::min(10 * time, longest);
        continue;
      }
      go_back();
      if (ranges::all_of(slots, [&](int slot) { return is_zero(slot, 1e6); })) break;
      time /= 30;
    }
    const auto restless = ranges::find_if(slots, [&](int slot) { return !is_zero(slot, 1e6); });
    return restless == slots.end() ? -1 : *restless;
  }

  Dynamics& dynamics_;
  const Model& model_;
  const std::function<void(const RelaxedStates&)>& settle_;
  std::vector<bool> acts_;
  RelaxedStates relaxed_;
  Numbers rates_, noises_;
  bool is_machine_fixed_ = false;
};

}  // namespace

std::vector<double> RelaxedStates::base(const Dynamics& dynamics) const {
  Numbers values = start;
  for (const auto& [slot, coordinate, gain, drawn] : carried)
    values[slot] += gain * (dynamics.state.values[coordinate] - drawn);
  return values;
}

void RelaxedStates::follow(Dynamics& dynamics, const EvalContext<double>& context) const {
  solve_states(dynamics.model(), context, dynamics.dofs().internals(dynamics.state.values), base(dynamics).data(),
               times);
}

void RelaxedStates::add_stiffness(Dynamics& dynamics, const EvalContext<double>& context,
                                  std::vector<JacobianEntry>& entries) const {
  const int count = static_cast<int>(times.size());
  if (count == 0) return;
  StateCoupling coupling;
  coupling.take(dynamics, context);
  GeneralSolver<double> solver;
  if (!factor_dense(solver, count, [&](int row, int column) {
        return (row == column ? 1 : 0) - times[row] * coupling.by_states[column][row];
      }))
    return;
  std::map<int, Numbers> columns;
  for (const auto& [slot, i, stiffness, damping] : coupling.by_motion)
    if (dynamics.model().is_free[i] != 0) columns.try_emplace(i, count).first->second[slot] = times[slot] * stiffness;
  for (const auto& [slot, i, gain, drawn] : carried)
    if (dynamics.model().is_free[i] != 0) columns.try_emplace(i, count).first->second[slot] -= gain;
  for (auto& [column, changes] : columns) {
    solver.solve(changes);
    for (const int row : dynamics.dofs().all()) {
      double stiffness = 0;
      for (int slot = 0; slot < count; ++slot) stiffness += coupling.forces[slot][row] * changes[slot];
      // The symmetric solver's pattern needs both triangles.
      if (stiffness != 0 && dynamics.model().is_free[row] != 0)
        entries.insert(entries.end(), {{row, column, stiffness, 0}, {column, row, 0, 0}});
    }
  }
}

void settle_states(Dynamics& dynamics, const std::function<void(const RelaxedStates&)>& settle,
                   std::vector<Diagnostic>& warnings) {
  dynamics.model().states.empty() ? settle({}) : StateSearch(dynamics, settle).run(warnings);
}

}  // namespace hooke
