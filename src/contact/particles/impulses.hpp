#pragma once

// Sequential impulses (Catto 2005) on the velocities u with which particles and bodies cross a step of h:
//
//     n·u ≥ −max(gap, 0)/h          λ ≥ 0          |friction| ≤ μ·λ
//
// The impulses act at the step's start, where the velocity is u − lead, with lead = h/2·a. The rounds start from the
// best multiple of the last step's impulses, so they add no energy. Nonsmooth conjugate gradients (Silcowitz-Hansen,
// Niebe and Erleben 2010) hasten them, as a heavy body on light particles needs.

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "math/rotation.hpp"
#include "model/surfaces.hpp"

namespace hooke::particles {

struct Particle {
  std::size_t slot;
  double inverse_mass;
  Xyz<> velocity, lead;
  Xyz<> shift{};       ///< out of an overlap, with no velocity
  double impulse = 0;  ///< the sum of its contacts' normal ones
};

/// In world axes.
struct Body {
  Xyz<> inverse_mass{};  ///< per axis, as some may be locked
  Matrix3<> inverse_inertia{};
  Xyz<> velocity{}, spin{}, lead{};
  double impulse = 0;
  Xyz<> lasting_impulse{}, lasting_moment{};  ///< as much as the last step had too
};

/// Of a particle with another, with a body, or with neither and so with the ground.
struct Touching {
  std::uint64_t key = 0;  ///< the same in every step
  int particle = 0, other = -1, body = -1;
  bool keeps_overlap = false;  ///< which a link has left
  bool slides = false;
  Xyz<> normal{}, arm{};  ///< the second is from the body's centre
  double gap = 0;
  double reach = 0;  ///< how deep the particle would be to pass through
  const Material* material = nullptr;
  Xyz<> impulse{};  ///< on the particle; at first, that of the last step

  double least_rate = 0, normal_mass = 0, sliding_mass = 0, last_impulse = 0;
  Xyz<> change{}, direction{};  ///< of the impulse: in this round, and conjugate
};

class Impulses {
 public:
  /// `skin` is a depth that is put right in one step.
  void set_step(double step, double skin) {
    step_ = step;
    skin_ = skin;
  }

  /// Changes the velocities, and the particles' leads by what the contacts will go on doing. A particle's contacts with
  /// the ground come after its others. Islands that share nothing may be solved at once.
  void solve(std::span<Touching> island);
  /// The same for one particle's contacts with the ground, which need no last impulses.
  void solve_alone(std::span<Touching> contacts);

  std::vector<Particle> particles;
  std::vector<Body> bodies;

 private:
  [[nodiscard]] Xyz<> velocity_of(const Touching& contact) const;
  [[nodiscard]] Xyz<> lead_of(const Touching& contact) const;
  void apply(const Touching& contact, const Xyz<>& impulse);
  /// Gives the size of the velocities that it has to do with.
  double prepare(Touching& contact) const;
  void warm_start(std::span<Touching> island);
  void relax(Touching& contact);
  void iterate(std::span<Touching> island, double speed);
  void keep_above_ground(std::span<const Touching> island);
  void finish(const Touching& contact);

  double step_ = 0, skin_ = 0;
};

}  // namespace hooke::particles
