#pragma once

// Rigid contact for many particles that an explicit method moves: with each other, with a few solid bodies, and with
// the ground. It comes after the drift of a step, and corrects it as if the impulses had acted at its start. The
// result does not depend on the neighbour lists, or on the number of threads.
//
// What a body has felt in two steps running it goes on feeling as a force, which its joints and its other contacts can
// answer. The next step corrects that.

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "base/thread_team.hpp"
#include "contact/particles/impulses.hpp"
#include "contact/particles/joins.hpp"
#include "contact/particles/neighbours.hpp"

namespace hooke::particles {

class ParticleContacts {
 public:
  /// `nodes` has, for each slot, its particle or else −1. All other solids are bodies.
  ParticleContacts(const Model& model, std::vector<std::int32_t> nodes, ThreadTeam& team);

  /// What the contacts have done to a particle in the step.
  struct Reaction {
    int node;
    Xyz<> force;
    double normal_force;
    Xyz<> stopped;  ///< the velocity that the step's last half would give it, and its contacts will not let it keep
  };
  /// The same for one coordinate of a body.
  struct Push {
    int coordinate;
    double change = 0;  ///< of its velocity
    double force = 0, lasting_force = 0;
  };
  struct Outcome {
    double loss = 0;  ///< J, of the particles alone
    std::vector<Reaction> reactions{};
  };

  /// `now` has the bodies at the end of the step, with their predicted velocities; `drift_velocity` gives that with
  /// which a coordinate got there. The `reactions` are made only if it `reports`.
  void solve(const Arrays& arrays, const EvalContext<double>& now, const std::function<double(int)>& drift_velocity,
             double step, bool reports);
  /// Of the last step.
  ///@{
  [[nodiscard]] const Outcome& outcome() const { return outcome_; }
  [[nodiscard]] const std::vector<Push>& pushes() const { return pushes_; }
  /// Sets the bodies' entries, by node.
  void write_normal_forces(std::span<double> forces) const;
  ///@}
  /// What the next step needs of the last. `load` ignores what does not fit.
  ///@{
  [[nodiscard]] std::vector<double> save() const;
  void load(std::span<const double> saved);
  ///@}
  /// The ends of a link that has broken may now collide.
  void release(std::size_t link);

 private:
  struct SolidBody {
    int node;
    FacetSet facets;
    double reach;
    Xyz<> centre{};
    Quaternion<> orientation{}, principal{};
    Body drifting{}, before{};  ///< as it has crossed the step; and the same without the lasting force
  };
  struct Remembered {
    std::uint64_t key;
    Xyz<> impulse;
  };
  /// What one task finds in its blocks.
  struct Share {
    std::vector<Pair> near;
    std::vector<Touching> found, of_one;  ///< the first name their particles by slot
    std::vector<int> facets;
    Impulses alone;
    Outcome outcome;
  };
  struct Step {
    const Arrays& arrays;
    const double* discrete;
    double length;
    bool reports;
  };

  void read_bodies(const EvalContext<double>& now, const std::function<double(int)>& drift_velocity, double step);
  void write_bodies(const EvalContext<double>& now, double step);
  void list(const Step& step, std::size_t block, Share& share);
  void meet_particles(const Step& step, std::size_t block, Share& share) const;
  void meet_bodies(const Step& step, std::size_t block, Share& share) const;
  void meet_ground(const Step& step, std::size_t block, Share& share) const;
  /// Puts the contacts in order, with their last impulses, and gives each one's island.
  std::vector<int> gather_coupled(const Step& step);
  void solve_coupled(const Step& step);
  void write_back(const Step& step, const Impulses& solved, Outcome& outcome) const;
  [[nodiscard]] const Material* material_with(int other) const { return &materials_[other]; }
  template <class Visit>
  void for_each_block(const Visit& visit);

  const Model& model_;
  ThreadTeam& team_;
  std::vector<std::int32_t> nodes_;
  std::vector<std::int32_t> slots_;  ///< by node
  double skin_;                      ///< the least radius against a facet, by which a point keeps its side
  Xyz<> up_;
  int material_ = 0;
  std::vector<Material> materials_;  ///< of the particles with each of the model's
  Joins joins_;
  Neighbours neighbours_;
  FacetSet terrain_;
  std::vector<std::vector<Pair>> near_terrain_;  ///< by block: slots and facets
  std::vector<SolidBody> bodies_;

  std::vector<Share> shares_;
  Impulses coupled_;
  std::vector<Touching> contacts_;         ///< island by island
  std::vector<const Touching*> in_order_;  ///< the same in the shares, by key
  std::vector<Remembered> remembered_;     ///< by key
  std::vector<Push> pushes_;               ///< body by body: the positions, then the angles
  double last_step_ = 0;
  std::vector<std::int32_t> places_;  ///< by slot: in `coupled_`, or −1 if it touches nothing but the ground
  Outcome outcome_;
};

}  // namespace hooke::particles
