#pragma once

#include <map>
#include <vector>

#include "model/elements/constraint_rows.hpp"
#include "model/elements/event_context.hpp"
#include "model/elements/geometry.hpp"

namespace hooke {

/// An element holds `activation`·`energy`.
struct StoredEnergy {
  double energy = 0, activation = 1;
};

/// Rates of the energy ledger, in watts.
struct Power {
  double supplied = 0, dissipated = 0;
};

/// A spring has passed through zero length, at this share of the way between two poses.
struct Inversion {
  Label owner;
  double share;
};

/// All the elements of one kind. Solvers know parts only through this.
class Batch {
 public:
  Batch() = default;
  Batch(const Batch&) = delete;
  Batch& operator=(const Batch&) = delete;
  virtual ~Batch() = default;

  [[nodiscard]] virtual int size() const = 0;
  [[nodiscard]] virtual Label label(int element) const = 0;
  /// Replaces `coordinates` with those that the element reads or pushes.
  virtual void touched(int element, std::vector<int>& coordinates) const = 0;

  /// Adds to those, per element.
  virtual void touch_more(const std::map<int, std::vector<int>>& /*coordinates*/) {}
  [[nodiscard]] virtual bool has_forces() const = 0;
  /// Whether it only measures.
  [[nodiscard]] bool is_inert() const { return !has_forces() && row_count() == 0; }
  /// Adds every element's forces.
  virtual void apply(const EvalContext<double>& context) const = 0;
  /// Adds one element's forces, and Gᵀ·λ of its constraints unless `multipliers` is null.
  virtual void apply(int element, const EvalContext<Dual>& context, const double* multipliers) const = 0;

  /// Adds to `energy`, and lists each element that has an activation in `stored` unless that is null.
  virtual void add_energy(const EvalContext<double>& context, double& energy,
                          std::vector<StoredEnergy>* stored) const = 0;
  virtual void add_power(const EvalContext<double>& context, Power& power) const = 0;
  virtual void check_events(EventContext& /*events*/) const {}
  /// Between steps in space, brings up to date the discrete states by which angles are unwrapped.
  virtual void count_turns(const EvalContext<double>& /*context*/, double* /*discrete*/) const {}
  /// Appends the springs that turn inside out on the straight way between two poses: those that come within `miss`
  /// times their rest length of zero.
  virtual void find_inversions(const EvalContext<double>& /*before*/, const EvalContext<double>& /*after*/,
                               double /*miss*/, std::vector<Inversion>& /*found*/) const {}
  /// `which` counts through the outputs that the part declares.
  [[nodiscard]] virtual double output(int /*element*/, int /*which*/, const Evaluation& /*evaluation*/) const {
    return 0;
  }

  /// What a joint or a bushing puts on its `b`, at b's point.
  [[nodiscard]] virtual Wrench<double> reaction(int /*element*/, const Evaluation& evaluation) const {
    return Wrench<double>(evaluation.context.dimensions);
  }

  [[nodiscard]] virtual int row_count() const { return 0; }
  virtual void number_rows(int /*first*/) {}
  [[nodiscard]] virtual int first_row(int /*element*/) const { return 0; }
  /// Adds the size of each joint's part of `impulses`, which are per row, to `totals` at its first row.
  virtual void add_impulses(const double* /*impulses*/, double* /*totals*/) const {}
  /// Appends its rows, with their coordinates and whatever else does not depend on the state.
  virtual void lay_out_rows(ConstraintRows& /*rows*/) const {}
  /// Sets their bounds, residuals and Jacobian. `context.force` is scratch, zero before and after.
  virtual void update_rows(const EvalContext<double>& /*context*/, ConstraintRows& /*rows*/) const {}
  /// Sets each row's `bias` to the derivative of its rate along the direction with which the context is seeded.
  virtual void acceleration_bias(const EvalContext<Dual>& /*context*/, double* /*bias*/) const {}
};

}  // namespace hooke
