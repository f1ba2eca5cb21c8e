#pragma once

// Sequential impulses (Catto 2005) on the velocities u with which particles and bodies cross a step of h:
//
//     n·u ≥ −gap/h          λ ≥ 0          |friction| ≤ μ·λ
//
// The impulses act at the step's start, where the velocity is u − lead, with lead = h/2·a.

#include <cstddef>
#include <vector>

#include "math/rotation.hpp"
#include "model/surfaces.hpp"

namespace hooke::particles {

struct Particle {
  std::size_t slot;
  double inverse_mass;
  Xyz<> velocity, lead;
  double impulse = 0;  ///< the sum of its contacts' normal ones
};

/// In world axes.
struct Body {
  Xyz<> inverse_mass{};  ///< per axis, as some may be locked
  Matrix3<> inverse_inertia{};
  Xyz<> velocity{}, spin{}, lead{};
  double impulse = 0;
};

/// Of a particle with another, with a body, or with neither and so with the ground.
struct Touching {
  int particle = 0, other = -1, body = -1;
  Xyz<> normal{}, arm{};  ///< the second is from the body's centre
  double gap = 0;
  double reach = 0;  ///< how deep the particle would be to pass through
  const Material* material = nullptr;

  double least_rate = 0, normal_mass = 0, sliding_mass = 0, impulse = 0;
  Xyz<> friction{};
  bool slides = false;
};

class Impulses {
 public:
  /// Changes the velocities, and takes out of the particles' leads what their contacts will stop. `skin` is a depth
  /// that is put right in one step.
  void solve(double step, double skin);

  std::vector<Particle> particles;
  std::vector<Body> bodies;
  std::vector<Touching> contacts;  ///< those with the ground come last

 private:
  [[nodiscard]] Xyz<> velocity_of(const Touching& contact) const;
  [[nodiscard]] Xyz<> lead_of(const Touching& contact) const;
  void apply(const Touching& contact, const Xyz<>& impulse);
  void prepare(Touching& contact, double step, double skin) const;
  /// Gives the square of how much it has changed the contact's velocity.
  double relax(Touching& contact);
  void finish(const Touching& contact, double step);
};

}  // namespace hooke::particles
