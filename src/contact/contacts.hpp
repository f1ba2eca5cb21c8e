#pragma once

#include <map>
#include <vector>

#include "contact/broad_phase.hpp"
#include "contact/compliant.hpp"
#include "contact/narrow_phase.hpp"
#include "model/batch.hpp"

namespace hooke {

/// How a solver wants its contacts. What it cannot resolve in time, it takes in the rigid limit.
struct ContactPolicy {
  bool is_rigid = false;               ///< where the scene gives no stiffness
  double fastest_resolved = INFINITY;  ///< rad/s, where it gives one
  std::vector<std::uint8_t> left_out{};
};

/// The touches of a running model. Those in `State::compliant` are this batch's elements; those in `State::rigid`
/// follow them, and are rows.
class Contacts final : public Batch {
 public:
  /// `acceleration` is the scale of the scene's loads per unit mass.
  Contacts(const Model& model, State& state, const ContactPolicy& policy, double acceleration,
           const Vector<double>& up);

  /// Whether anything can touch.
  [[nodiscard]] static bool are_possible(const Model& model);
  /// Impacts slower than this do not bounce.
  [[nodiscard]] static double slow_speed(const Model& model, double acceleration);
  [[nodiscard]] bool has_features() const { return !features_.balls.empty(); }
  [[nodiscard]] bool can_be_rigid() const { return policy_.is_rigid && has_features(); }
  [[nodiscard]] bool can_be_compliant() const { return can_be_compliant_ && has_features(); }

  [[nodiscard]] int size() const override { return static_cast<int>(state_.compliant.size() + state_.rigid.size()); }
  [[nodiscard]] Label label(int element) const override { return features_.owner(touch_of(element)); }
  void touched(int element, std::vector<int>& coordinates) const override {
    features_.touched(touch_of(element), coordinates);
  }
  [[nodiscard]] bool has_forces() const override { return !state_.compliant.empty(); }
  void apply(const Pass<double>& pass) const override;
  void apply(int element, const Pass<Dual>& pass, const double* row_force) const override;
  void store(const Pass<double>& pass, double& energy, std::vector<Stored>* gates) const override;
  void tally(const Pass<double>& pass, Power& power) const override;
  [[nodiscard]] int row_count() const override {
    return static_cast<int>(state_.rigid.size()) * features_.model.dimensions;
  }
  void lay_out_rows(Rows& rows) const override;
  /// These pass over the rows that are marked in `is_skipped`, which may be empty.
  ///@{
  void describe_touches(const Pass<double>& pass, Rows& rows, std::span<const std::uint8_t> is_skipped) const;
  void touches_rate_changes(const Pass<Dual>& pass, double* changes, std::span<const std::uint8_t> is_skipped) const;
  ///@}

  /// Adds each node's normal forces to `totals`.
  void sum_normal_forces(const Pass<double>& pass, const double* row_force, double* totals) const;

  /// Reviews the compliant touches, and looks for new ones on the straight way from the positions `origin`.
  void review_from(const double* origin, Review& review);
  /// To be called after every step.
  void rebase(const Pass<double>& pass);
  /// Into how many straight sweeps to cut a motion from `start` through `middle` to `end`.
  [[nodiscard]] int sweeps(const double* start, const double* middle, const double* end) const;
  /// Lowers `allowed`, the velocity error allowed per coordinate, to where it cannot change the sign of a contact
  /// force.
  void tighten(const Pass<double>& pass, double* allowed) const;

  /// Replaces the rigid touches with those that may act on the way between two poses, or come within `margin`.
  void gather(const double* from, const double* to, double margin);
  /// Adds the rigid touches that the way between two poses has run into, and tells whether there were any.
  bool add_missed(const double* from, const double* to);

  /// The most that a body with corners, and near something, turns between two poses.
  double greatest_turn(const double* from, const double* to);

  struct Overlap {
    Touch touch;
    double depth;
    bool is_with_ground;
    Label owner, other;
  };
  /// Of surfaces whose stiffness is the engine's to choose.
  std::vector<Overlap> overlaps(const double* position);
  /// Replaces the rigid touches, and their rows' states.
  void set_rigid(std::vector<Touch> touches);
  /// At a rest, turns the rigid touches that should be compliant into such, and tells whether there are any.
  bool soften(const Pass<double>& pass);
  /// Removes the compliant touches that have come apart, and tells whether there were any.
  bool release_pulling(const Pass<double>& pass);

 private:
  [[nodiscard]] const Touch& touch_of(int element) const;
  [[nodiscard]] ContactLaw law_of(const Touch& touch) const;
  [[nodiscard]] bool is_rigid(const Touch& touch) const;
  NarrowPhase look(const double* from, const double* to);
  /// Of the last look: the pairs that do not touch yet, and may come within `margin`.
  const std::vector<Touch>& new_pairs(const NarrowPhase& narrow, double listed_margin, double margin);
  /// Throws if something has forced the touch this much deeper than contact allows.
  void refuse_crushing(const Touch& touch, double depth) const;
  void begin(Touch pair, const NarrowPhase& narrow, const Pass<double>& pass);

  Features features_;
  State& state_;
  ContactPolicy policy_;
  BroadPhase broad_;
  double acceleration_;
  Vector<double> up_;
  bool can_be_compliant_;
  std::vector<double> backing_;  ///< per shape: the mass that may be behind it
  std::map<double, double> impact_factors_;
  Placement from_, to_;
  KnownTouches known_;
  std::vector<Touch> near_;
  mutable std::vector<double> centres_;  ///< scratch for `describe_touches`
};

}  // namespace hooke
