#pragma once

// The applied forces f(t, q, v, z, d) and the internal states' rates: gravity, drag and every element, with the anchors
// where their signals put them.

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "base/zero_array.hpp"
#include "contact/contact_system.hpp"

namespace hooke {

/// It owns the arrays that a context points to.
class ForceEvaluator {
 public:
  ForceEvaluator(const Model& model, const State& state);
  /// Goes on with another compilation of the same scene. `contacts` may be null.
  void reset(const Model& model, const ContactSystem* contacts);

  [[nodiscard]] const Model& model() const { return *model_; }
  /// The model's batches, then the contacts.
  [[nodiscard]] const std::vector<const Batch*>& batches() const { return batches_; }
  [[nodiscard]] bool has_drag() const { return has_drag_; }
  [[nodiscard]] std::int64_t evaluations() const { return evaluations_; }
  void count_from(std::int64_t evaluations) { evaluations_ = evaluations; }
  /// See `EvalContext::follows_kinks`.
  ///@{
  [[nodiscard]] bool follows_kinks() const { return follows_kinks_; }
  void follow_kinks(bool follows) { follows_kinks_ = follows; }
  ///@}

  /// See `EvalContext::loss_time`.
  void set_loss_time(double time) { loss_time_ = time; }
  [[nodiscard]] std::span<double> observed() { return observed_; }

  /// `values` is laid out as `State::values`. Writes its driven coordinates, and adds the tanks to the masses.
  EvalContext<double> context_at(double time, double* values);
  /// The same with nothing moving, the anchors included.
  EvalContext<double> static_context(double time, double* values);

  /// Sets the context's `force` and `internal_rate`, without the constraints.
  void apply(const EvalContext<double>& context);
  /// The same on some nodes only, and without the linear links.
  void apply(const EvalContext<double>& context, std::span<const std::int32_t> nodes);
  /// Sets the free coordinates' accelerations to force/mass, and gives the array of them all.
  double* accelerate(const EvalContext<double>& context);
  /// Sets the context's `contact_force`: each node's normal forces, on top of `given` unless that is empty.
  void sum_contact_forces(const Evaluation& evaluation, std::span<const double> given = {});
  void add_contact_forces(double factor, std::span<const double> more);
  /// Solves the algebraic loop of signals that read accelerations or forces, by repeating `evaluate`.
  void solve_feedback(double time, const std::function<void()>& evaluate);

  /// Zeroes the results, so that a large scene's take no memory until they are written again.
  void release_memory();

 private:
  void set_state_rates(const EvalContext<double>& context);
  void add_drag(const EvalContext<double>& context, int node, const Vector<double>& wind);

  const Model* model_;
  const State& state_;
  const ContactSystem* contacts_ = nullptr;
  std::vector<const Batch*> batches_;
  std::vector<IndexRange> free_runs_;  ///< the free coordinates
  ZeroArray force_, acceleration_, contact_force_;
  std::vector<double> internal_rate_, mass_, net_force_, observed_;
  double loss_time_ = -1;
  std::int64_t evaluations_ = 0;
  bool has_drag_ = false, follows_kinks_ = false;
};

}  // namespace hooke
