#pragma once

// A spring with every feature:
//
//     force = attached · (elastic + damping · rate)          e = length − rest_length
//
// The rate is the length's; in a one-sided link it is the extension's, so that paying a rope out strains nothing.
// Yield and the elastic limit are as linear_law.inc has them, but discrete states choose the piece of the law.

#include "parts/springs/elastic_law.hpp"

namespace hooke {

struct Spring {
  /// Discrete states, from `first_discrete`.
  enum Slot : std::uint8_t { tautness, is_pulling, is_beyond, yielding, plastic, fastest_yield, unreported_from };
  /// A link that starts at its rest length is `undecided`: which way it leaves is no event.
  enum Tautness : std::uint8_t { slack, taut, undecided };

  Path path{};
  Signal rest_length{};
  Activation activation{};
  const Formula* law = nullptr;                     ///< the scene's own, which stores no energy
  std::shared_ptr<const ElasticLaw> elastic_law{};  ///< the type's own, in place of `stiffness`
  double stiffness = 0, damping = 0;
  bool is_per_strain = false;  ///< `stiffness` is a rigidity
  bool is_ratio = false;       ///< `damping` is to be multiplied by √k
  int side = 0;                ///< the sign of the only force that it can give; zero for both
  double elastic_limit = INFINITY, stiffness_beyond = 0;
  double yield_force = INFINITY, hardening = 0;
  double break_force = INFINITY, break_extension = INFINITY, break_strain = INFINITY;
  ProportionalDamping proportional{};
  int first_discrete = 0;

  template <class T>
  void apply(const EvalContext<T>& context) const;
  [[nodiscard]] StoredEnergy stored(const EvalContext<double>& context) const;
  void add_power(const EvalContext<double>& context, Power& power) const;
  void check_events(EventContext& events) const;
  [[nodiscard]] std::optional<double> inversion(const EvalContext<double>& before, const EvalContext<double>& after,
                                                double miss) const;
  [[nodiscard]] double output(int which, const Evaluation& evaluation) const;

 private:
  template <class T>
  struct Loaded;
  void check_side(EventContext& events, const Loaded<double>& now, double noise) const;
  void check_yield(EventContext& events, const Loaded<double>& now, double noise) const;
};

}  // namespace hooke
