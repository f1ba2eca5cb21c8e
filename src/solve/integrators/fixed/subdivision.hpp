#pragma once

// How far `realtime` must subdivide its step, if none was given. TR-BDF2 takes c·θ⁴ of an oscillation's energy in a
// step of θ radians, with c = 0.0074. As h²·v″ = −θ²·v, that is c·½·Σ m·(h²·v″)², whatever the mix of frequencies. Each
// machine is judged by itself, and in the frame of what it hangs from or else of its centre of mass, so that neither a
// heavy neighbour nor a common velocity hides its loss. So is the relative motion of each element's ends, more
// leniently, so that a light part's vibration on a heavy one counts.

#include <memory>
#include <vector>

#include "solve/dynamics/dynamics.hpp"

namespace hooke {

class Subdivision {
 public:
  explicit Subdivision(Dynamics& dynamics) : dynamics_(dynamics) {}

  /// How many times the step may be halved. It depends on the size of the scene alone, and bounds the work. A
  /// strict step need not keep up with the clock.
  [[nodiscard]] int most_halvings(bool is_strict) const;

  /// The velocities at the three stages of a step, per coordinate.
  struct Stages {
    const double *start, *middle, *end;
    double middle_share, step;
  };
  /// The worst machine's loss as a share of what is allowed. Those with a coordinate that `has_impact_at` do not count.
  /// `whole_step` is the step before any halving.
  double loss(const Stages& stages, double whole_step, const std::function<bool(int)>& has_impact_at);

 private:
  struct Machine {
    std::vector<int> nodes;
    std::vector<int> supports;  ///< per axis: a coordinate that it is tied to and cannot move, or −1
  };
  void find_machines();

  Dynamics& dynamics_;
  std::shared_ptr<const Model> model_;  ///< that `machines_` is of
  std::vector<Machine> machines_;
  double size_ = 1;                                         ///< of the largest
  std::vector<std::vector<std::pair<int, int>>> elements_;  ///< of each, the coordinates whose differences it feels
};

}  // namespace hooke
