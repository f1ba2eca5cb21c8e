#pragma once

// The equations that every method solves, with internal states z and discrete states d:
//
//     q′ = v          M·v′ = f(t, q, v, z, d) + Gᵀ·λ          z′ = r(t, q, v, z, d)

#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "solve/dynamics/constraint_system.hpp"
#include "solve/dynamics/energy_ledger.hpp"

namespace hooke {

/// How a method treats the equations. It holds for a whole run.
struct SolverPolicy {
  /// The constraints' active set comes from each step's impulses (Moreau), and not from located events.
  bool is_time_stepping = false;
  bool keeps_ledger = false, ledger_limits_steps = false;
  ContactPolicy contacts{};
};

/// How large a scene's loads are, as found at its start.
struct LoadScales {
  double load_acceleration = 0;     ///< its loads per unit mass
  double typical_acceleration = 1;  ///< the same, or if that is less, what its starting speeds suggest; never zero
  double typical_force = 0;         ///< that times all the mass
};

/// What their contacts do to the nodes that `ContactPolicy::left_out` marks: per coordinate, and normally per node.
struct GroundReactions {
  std::vector<double> force{}, normal{};
};

/// The impulses of the impacts at one instant, or in one fixed step.
struct Impact {
  std::vector<double> joints{};             ///< per row of the joints
  std::vector<double> generalised{};        ///< Gᵀ·Λ, per coordinate; empty if there was no impact
  std::vector<double> normal{};             ///< of the contacts, per node
  std::map<int, Vector<double>> grounds{};  ///< on each, by its part
};

/// The forces and accelerations at one state, which are in its context. It lasts until the next evaluation.
struct ForwardDynamics : Evaluation {
  ConstraintForces constraints{};
};

/// A model in a state. It joins the force evaluator, the constraint system and the contacts.
class Dynamics {
 public:
  /// It has no contacts and no load scales until it is configured.
  Dynamics(std::shared_ptr<const Model> model, State& of);
  /// Takes the scales from the state, unless they are given.
  void configure(SolverPolicy policy, const LoadScales* loads = nullptr);
  /// Goes on with another compilation of the same scene.
  void set_model(std::shared_ptr<const Model> model);
  /// Has outputs include these, which must last as long as it is evaluated.
  void report(const GroundReactions* reactions) { reactions_ = reactions; }

  [[nodiscard]] const Model& model() const { return *model_; }
  [[nodiscard]] const std::shared_ptr<const Model>& shared_model() const { return model_; }
  [[nodiscard]] const DofLayout& dofs() const { return model_->dofs; }
  [[nodiscard]] const SolverPolicy& policy() const { return policy_; }
  [[nodiscard]] const LoadScales& loads() const { return loads_; }
  [[nodiscard]] ForceEvaluator& forces() { return forces_; }
  [[nodiscard]] Differentiator& differentiator() { return differentiator_; }
  [[nodiscard]] ConstraintSystem& constraints() { return constraints_; }
  /// Null if nothing can touch.
  [[nodiscard]] ContactSystem* contacts() const { return contacts_.get(); }
  [[nodiscard]] bool has_constraints() const { return !state.rows.empty(); }
  /// As last updated.
  [[nodiscard]] const ConstraintRows& rows() const { return constraints_.rows(); }

  /// A speed that is slow for a row: that of a fall through a gap too small to matter.
  [[nodiscard]] double slow_speed(int row) const {
    return 2 * std::sqrt(loads_.typical_acceleration * tolerance::kept_gap * rows()[row].length);
  }
  /// The compliance that a step gives its bilateral constraints. It matters only at a pose where joints lock, such as a
  /// straight chain between two walls, whose tension it keeps finite.
  [[nodiscard]] double least_compliance() const {
    constexpr double stretch = 1e-12;  // of the scene's size, under the typical force
    return loads_.typical_force > 0 ? stretch * model_->size / loads_.typical_force : 0;
  }

  EvalContext<double> context_at(double time, double* values) { return forces_.context_at(time, values); }
  EvalContext<double> context_now() { return context_at(state.time, state.values.data()); }
  /// A context in which no force has been found.
  Evaluation without_forces(const EvalContext<double>& context) { return {context, constraints_.zero_multipliers()}; }
  const ConstraintRows& update_rows() { return constraints_.update(context_now()); }

  /// With `given`, those are the multipliers.
  ForwardDynamics evaluate(double time, double* values, ActiveSet rule, const double* given = nullptr);
  ForwardDynamics evaluate_now(ActiveSet rule) { return evaluate(state.time, state.values.data(), rule); }
  /// Reads the outputs that signals observe, for the evaluations that follow.
  void observe(const Evaluation& evaluation);
  /// An output's expression, with the parameters as they are now.
  [[nodiscard]] const Expression& expression_of(const Output& output) const;
  /// Writes y′ of an evaluation, and tells whether it is finite.
  bool derivative(const Evaluation& evaluation, double* rates) const;

  [[nodiscard]] Energy energy(const EvalContext<double>& context) const { return energy_of(forces_, context); }
  /// The rows have been updated at the evaluation.
  [[nodiscard]] Power power(const Evaluation& evaluation) const;

  /// What the machine puts on the ground `part`. Throws `InputError` if that is known only in sum, for all the grounds.
  [[nodiscard]] Vector<double> ground_force(const Evaluation& evaluation, int part) const;

  /// Adds impulses, per row, to `State::impulses` and to the pending impact. The rows have been updated at the context.
  void record_impact(const EvalContext<double>& context, const double* impulses);
  /// The same for contacts that are not its own. No other impact may be pending.
  void record_impact(Impact impact);
  [[nodiscard]] bool has_impact() const { return !impact_.generalised.empty(); }
  void clear_impact() { impact_ = {}; }
  /// Calls `look`. Meanwhile the evaluations for outputs include the pending impact, as its impulses over
  /// `impact_time`.
  void with_impact(const std::function<void()>& look);

  State& state;

 private:
  void connect();
  [[nodiscard]] LoadScales measure_loads();
  void add_impact(ForwardDynamics& result);
  /// The opposite of the sum of these forces, which are per coordinate.
  [[nodiscard]] Vector<double> on_sole_ground(std::span<const double> forces, int part) const;
  ForwardDynamics evaluate_once(double time, double* values, ActiveSet rule, const double* given);

  std::shared_ptr<const Model> model_;
  SolverPolicy policy_;
  LoadScales loads_;
  ForceEvaluator forces_;
  Differentiator differentiator_;
  ConstraintSystem constraints_;
  std::unique_ptr<ContactSystem> contacts_;
  const GroundReactions* reactions_ = nullptr;
  mutable std::map<std::string, Expression> recompiled_outputs_;
  Impact impact_;
  bool shows_impact_ = false;
};

}  // namespace hooke
