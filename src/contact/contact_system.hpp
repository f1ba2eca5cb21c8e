#pragma once

#include <algorithm>
#include <map>
#include <vector>

#include "collision/collider.hpp"
#include "contact/compliant_law.hpp"
#include "model/elements/batch.hpp"

namespace hooke {

/// How a solver wants its contacts. Those that the scene gives no stiffness are rigid under every method.
struct ContactPolicy {
  bool is_located = false;             ///< rigid contacts begin and end at events, and are not gathered for each step
  double fastest_resolved = INFINITY;  ///< rad/s: a contact that would vibrate faster is a constraint that gives
  std::vector<std::uint8_t> left_out{};
};

/// The contacts of a running model. Those in `State::compliant` are this batch's elements; those in `State::rigid`
/// follow them, and are rows.
class ContactSystem final : public Batch {
 public:
  /// `gravity` is that of the start.
  ContactSystem(const Model& model, State& state, const ContactPolicy& policy, const Vector<double>& gravity);

  /// Whether anything can touch.
  [[nodiscard]] static bool are_possible(const Model& model);
  [[nodiscard]] const Features& features() const { return features_; }
  [[nodiscard]] bool has_features() const { return !features_.balls.empty(); }
  /// Whether any two of them may ever meet.
  [[nodiscard]] bool can_touch() const {
    const Surfaces& surfaces = features_.model.surfaces;
    const bool has_ground = !surfaces.half_spaces.empty() || !surfaces.terrains.empty();
    return features_.shapes.size() > surfaces.terrains.size() && (has_ground || features_.solid_count > 1);
  }
  /// Whether any contact begins at a located event.
  [[nodiscard]] bool has_events() const { return (policy_.is_located || can_be_compliant_) && has_features(); }

  [[nodiscard]] int size() const override { return static_cast<int>(state_.compliant.size() + state_.rigid.size()); }
  [[nodiscard]] Label label(int element) const override { return features_.owner(contact_of(element)); }
  void touched(int element, std::vector<int>& coordinates) const override {
    features_.touched(contact_of(element), coordinates);
  }
  [[nodiscard]] bool has_forces() const override { return !state_.compliant.empty(); }
  void apply(const EvalContext<double>& context) const override;
  void apply(int element, const EvalContext<Dual>& context, const double* multipliers) const override;
  void add_energy(const EvalContext<double>& context, double& energy,
                  std::vector<StoredEnergy>* activations) const override;
  void add_power(const EvalContext<double>& context, Power& power) const override;
  [[nodiscard]] int row_count() const override {
    return static_cast<int>(state_.rigid.size()) * features_.model.dimensions;
  }
  void lay_out_rows(ConstraintRows& rows) const override;
  /// These pass over the rows that are marked in `is_skipped`, which may be empty.
  ///@{
  void update_contact_rows(const EvalContext<double>& context, ConstraintRows& rows,
                           std::span<const std::uint8_t> is_skipped) const;
  void contact_bias(const EvalContext<Dual>& context, double* changes, std::span<const std::uint8_t> is_skipped) const;
  ///@}

  /// Adds each node's normal forces to `totals`: all of them, or those of the rigid contacts.
  ///@{
  void sum_normal_forces(const EvalContext<double>& context, const double* multipliers, double* totals) const;
  void sum_rigid_forces(const EvalContext<double>& context, const double* multipliers, double* totals) const;
  ///@}

  /// Adds the force that each contact with the ground `part` puts on it: of all of them, or of the rigid ones.
  void add_ground_force(const EvalContext<double>& context, const double* multipliers, int part, bool with_compliant,
                        Vector<double>& total) const;

  /// Notes which links hold, and so what is solid and what may collide.
  void update_links(const EvalContext<double>& context);
  /// Whether a link has let go since the events were last handled.
  [[nodiscard]] bool has_released() const { return may_be_buried_; }
  /// Checks the events of the contacts that have any, and looks for new ones on the straight way from the positions
  /// `origin`.
  void check_from(const double* origin, EventContext& events);
  /// To be called after every step.
  void rebase(const EvalContext<double>& context);
  /// Brings the located rigid contacts' allowed depths up to date with `rows`. If it `may_drop`, it removes those that
  /// have parted, and tells whether there were any.
  bool follow_gaps(const ConstraintRows& rows, bool may_drop);
  /// Has each rigid contact allow its present penetration.
  void allow_penetration(const double* position);
  /// Into how many straight sweeps to cut a motion from `start` through `middle` to `end`.
  [[nodiscard]] int sweeps(const double* start, const double* middle, const double* end) const;
  /// Lowers `allowed`, the velocity error allowed per coordinate, to where it cannot change the sign of a contact
  /// force.
  void tighten(const EvalContext<double>& context, double* allowed) const;

  /// Replaces the rigid contacts with those that may act on the way between two poses, or come within `margin`.
  void gather(const double* from, const double* to, double margin);
  /// Adds the rigid contacts that the way between two poses has run into, and tells whether there were any.
  bool add_missed(const double* from, const double* to);

  /// The most that a body with corners, and near something, turns between two poses.
  double greatest_turn(const double* from, const double* to);

  struct Overlap {
    Contact contact;
    double depth;
    bool is_with_ground;
    Label owner, other;
    double length = 1;  ///< as `Constraint::length`
  };
  /// Of rigid surfaces.
  std::vector<Overlap> overlaps(const double* position);
  /// Replaces the rigid contacts, and their rows' states.
  void set_rigid(std::vector<Contact> contact_list);
  /// At an equilibrium, turns the rigid contacts that should be compliant into such, and tells whether there are any.
  bool soften(const EvalContext<double>& context);
  /// Removes the compliant contacts that have come apart, and tells whether there were any.
  bool release_pulling(const EvalContext<double>& context);

 private:
  [[nodiscard]] const Contact& contact_of(int element) const;
  [[nodiscard]] ContactLaw law_of(const Contact& contact) const;
  [[nodiscard]] bool is_rigid(const Contact& contact) const;
  /// Gaps smaller than this may be rounding.
  [[nodiscard]] double noise_at(const Contact& contact) const;
  /// `contact` is one of `State::rigid`.
  [[nodiscard]] bool has_parted(const Contact& contact, double gap) const;
  NarrowPhase& look(const double* from, const double* to);
  /// Of the last look: the pairs that do not touch yet, and may come within `margin`.
  const std::vector<Contact>& new_pairs(double listed_margin, double margin);
  /// Throws if something has forced the contact this much deeper than contact allows.
  void refuse_crushing(const Contact& contact, double depth) const;
  /// At the start and after a release, begins the contacts that are too deep for a sweep to find. Tells whether there
  /// were any.
  bool begin_buried(const EvalContext<double>& context);
  /// Whether a pair adds nothing to these contacts.
  template <class Contacts>
  [[nodiscard]] bool repeats(const NarrowPhase& narrow, const Contact& pair, const Contacts& contact_list) const {
    return features_.is_spatial && std::any_of(contact_list.begin(), contact_list.end(), [&](const Contact& other) {
             return other.ball == pair.ball && narrow.repeats(pair, other) &&
                    features_.material(other) == features_.material(pair);
           });
  }
  void begin_compliant(const Contact& pair, const EvalContext<double>& context);
  void find_new(const NarrowPhase& narrow, EventContext& events);
  void check_rigid(const NarrowPhase& narrow, EventContext& events);

  Features features_;
  State& state_;
  ContactPolicy policy_;
  Vector<double> up_;
  std::unique_ptr<Collider> collider_;
  bool can_be_compliant_ = false;
  bool may_be_buried_ = true;    ///< `begin_buried` has yet to look
  std::vector<double> backing_;  ///< per shape: the mass that may be behind it
  std::map<double, double> impact_factors_;
  std::vector<Contact> near_;
  mutable std::vector<double> centres_;  ///< scratch for `update_contact_rows`
};

}  // namespace hooke
