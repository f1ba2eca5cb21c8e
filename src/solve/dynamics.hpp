#pragma once

// The equations that every method solves:
//
//     q′ = v          M·v′ = f(t, q, v, z, modes) + Gᵀ·λ          z′ = r(t, q, v, z, modes)

#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "base/zero_array.hpp"
#include "contact/contacts.hpp"
#include "model/model.hpp"
#include "model/state.hpp"
#include "solve/redundancy.hpp"
#include "solve/row_solver.hpp"

namespace hooke {

struct Energy {
  double kinetic = 0, gravity = 0, elastic = 0;
  [[nodiscard]] double total() const { return kinetic + gravity + elastic; }
};

/// How large a scene's loads are, as found at its start. See the members of `Dynamics` of these names.
struct LoadScales {
  double load_acceleration = 0, typical_acceleration = 1, typical_force = 0;
};

/// Evaluates a model in a state. `values` is laid out as `State::values`, and has its driven coordinates overwritten.
class Dynamics {
 public:
  /// How an evaluation finds the rows' forces.
  enum class Rule : std::uint8_t {
    frozen,   ///< each row does what its status says
    bounded,  ///< a row that is held lets go if it must
    hasty,    ///< the same, but a crowd keeps its last forces; `is_stale` marks its rows
    shared,   ///< for reporting: as the method has them, with redundant rows sharing the load
  };

  /// Puts the model's starting values into the state, unless it `is_under_way`.
  Dynamics(std::shared_ptr<const Model> model, State& state, bool is_under_way = false);
  /// Goes on with another compilation of the same scene.
  void retune(std::shared_ptr<const Model> model);
  /// Lets surfaces touch, if any can.
  void enable_contacts(ContactPolicy policy);
  /// The same for a run that is under way.
  void enable_contacts(ContactPolicy policy, const LoadScales& loads);

  [[nodiscard]] const Model& model() const { return *model_; }
  [[nodiscard]] const std::shared_ptr<const Model>& shared_model() const { return model_; }
  [[nodiscard]] const ContactPolicy& contact_policy() const { return policy_; }
  /// Null if nothing can touch.
  [[nodiscard]] Contacts* contacts() const { return contacts_.get(); }
  /// The model's batches, then the contacts.
  [[nodiscard]] const std::vector<const Batch*>& batches() const { return batches_; }
  [[nodiscard]] int coordinates() const { return static_cast<int>(force.size()); }
  [[nodiscard]] bool has_rows() const { return !state.rows.empty(); }
  /// The size of the scene's loads per unit mass.
  [[nodiscard]] double load_acceleration() const { return loads_.load_acceleration; }
  /// The same, or if that is less, what its starting speeds suggest; never zero.
  [[nodiscard]] double typical_acceleration() const { return loads_.typical_acceleration; }

  /// The compliance that a step gives its equalities. It matters only at a pose where joints lock, such as a straight
  /// chain between two walls, whose tension it keeps finite.
  [[nodiscard]] double least_compliance() const {
    return typical_force() > 0 ? 1e-12 * model_->size / typical_force() : 0;
  }
  /// The typical acceleration times all the mass.
  [[nodiscard]] double typical_force() const { return loads_.typical_force; }
  [[nodiscard]] const LoadScales& loads() const { return loads_; }

  /// Moves the anchors and weighs the tanks. The pass's forces go to `force`.
  Pass<double> pass_at(double time, double* values);
  Pass<double> pass_now() { return pass_at(state.time, state.values.data()); }
  /// Sets `force` and `internal_rate`, without the rows.
  void find_forces(const Pass<double>& pass);
  /// The same on some nodes only, and without the linear links.
  void find_forces(const Pass<double>& pass, std::span<const std::int32_t> nodes);
  /// Sets `rows`, in place. The same state again costs only the comparison. Rows that `is_still` marks may be left.
  void describe_rows(const Pass<double>& pass, std::span<const std::uint8_t> is_still = {});
  /// Sets `redundancy` for the rows as described: among those that always hold and, unless stepping, those now held.
  void find_redundancy(bool among_held = true);
  /// The force that a row at its bound would need on top of that to stop the answer `x` of the last solve.
  [[nodiscard]] double unmet_force(int row, const double* mass, const double* x) const;
  /// Lets redundant rows take their share of `row_force`.
  void share_load(const Pass<double>& pass);

  /// Sets `force`, `acceleration`, `row_force` and `contact_force`. With `given`, those are the rows' forces.
  Pass<double> evaluate(double time, double* values, Rule rule, const double* given = nullptr);
  /// The same, and the rates of all the values. False unless they are all finite.
  bool derivative(double time, double* values, double* rates, Rule rule, const double* given = nullptr);

  /// `gates`, if not null, receives what each element holds.
  [[nodiscard]] Energy energy(const Pass<double>& pass, std::vector<Stored>* gates = nullptr) const;
  /// From `force`, which must include the rows' part, and from `row_force` if `with_rows`.
  [[nodiscard]] Power power(const Pass<double>& pass, bool with_rows) const;
  /// What goes with `find_forces` on some nodes.
  [[nodiscard]] Power power(const Pass<double>& pass, std::span<const std::int32_t> nodes) const;
  /// Books the work that a row's force, or impulse, does at the velocity `pass` gives.
  static void add_work(const Row& row, double work, Power& power);

  /// Sets a row's demand in a step, or a solve, in which its force acts for `duration`. It works in place, as copying
  /// a demand that has just been written stalls the processor.
  void pose_bounded(Demand& demand, int index, double duration) const;
  /// For a `RowProblem`.
  [[nodiscard]] Crowding* may_sweep() { return is_stepping ? &crowding : nullptr; }
  /// Sets the rows' statuses and forces from `demands`.
  void adopt_demands(double duration);

  State& state;
  bool has_ledger = false, ledger_limits_steps = false;
  bool is_live = false;      ///< see `Pass::live`
  bool is_stepping = false;  ///< the rows' statuses come from each step's impulses, not from events
  Crowding crowding;
  std::int64_t evaluations = 0;

  ZeroArray force, acceleration;  ///< per coordinate; the tiles of `verlet` keep their own
  std::vector<double> internal_rate, row_force;
  ZeroArray contact_force;  ///< per node; set by the shared rule
  /// What the grounds do to the nodes left out of the contacts, per coordinate and per node; or empty.
  std::vector<double> support, pressure;

  Rows rows;
  std::vector<Demand> demands;
  std::vector<std::uint8_t> is_stale;  ///< per row
  RowSolver solver;
  Redundancy redundancy;
  Differentiator differentiator;
  std::vector<double> scratch;  ///< per coordinate, where there are rows

 private:
  void list_batches();
  void add_drag(const Pass<double>& pass, int node, const Vector<double>& wind);
  [[nodiscard]] Power power_of(const Pass<double>& pass, std::size_t first_batch,
                               const std::span<const std::int32_t>* nodes) const;
  Pass<double> evaluate_once(double time, double* values, Rule rule, const double* given);
  Pass<double> evaluate_loop(double time, double* values, Rule rule, const double* given);
  void solve_rows(const Pass<double>& pass, Rule rule);
  void pose_acceleration(int index, Rule rule);
  void lay_out_rows();
  /// Whether `rows` is of this pass already. If not, it is taken to be from now on.
  bool is_described(const Pass<double>& pass);
  /// Whether a row always holds or, with `among_held` and unless stepping, is held now.
  [[nodiscard]] bool is_holding(int row, bool among_held) const;

  std::shared_ptr<const Model> model_;
  std::unique_ptr<Contacts> contacts_;
  ContactPolicy policy_;
  std::vector<const Batch*> batches_;
  std::vector<double> mass_, net_force_, gradient_, rate_changes_;
  LoadScales loads_;
  std::vector<std::pair<int, int>> free_runs_;  ///< the free coordinates, each run from its first to past its last
  std::vector<double> described_at_;            ///< the time, values and modes that `rows` is of
  std::vector<Touch> laid_touches_;             ///< for which `rows` is laid out
  bool has_drag_ = false, is_laid_out_ = false;
};

}  // namespace hooke
