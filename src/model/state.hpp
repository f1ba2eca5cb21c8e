#pragma once

#include <cstdint>
#include <tuple>
#include <vector>

#include "model/rows.hpp"

namespace hooke {

/// Two features that touch, or are about to: a ball, and whatever `kind` says. See contact/.
struct Touch {
  enum class Kind : std::uint8_t { half_space, edge, ball };

  Kind kind = Kind::half_space;
  std::int8_t side = 1;      ///< of an edge: 1 is its left
  bool is_fleeting = false;  ///< as `Row::is_fleeting`
  int ball = 0, other = 0;
  double first_sunk = 0;  ///< when it was found
  double sunk = 0;        ///< overlap that was there before it was found, and does not push

  [[nodiscard]] auto key() const { return std::tuple(ball, kind, other); }
  bool operator<(const Touch& touch) const { return key() < touch.key(); }
};

/// A touch that acts by a force, with its memory.
struct CompliantTouch : Touch {
  enum class Phase : std::uint8_t { approaching, rebounding, resting };

  Phase phase = Phase::resting;
  bool is_pressing = true, is_sliding = false;
  bool has_broken_away = false;  ///< it slides for real, and not just as far as the other touches give
  double impact_speed = 0;
  double stretch = 0;          ///< of the friction spring, along the sliding
  double stuck_under = 0;      ///< the normal force when it last stuck again
  double firmness = 1;         ///< of the friction spring, which stiffens with the load
  std::vector<double> pose{};  ///< from which its slip is measured
  std::vector<double> grip{};  ///< in that pose: the friction spring's deflection, or the direction of sliding
};

/// All that changes in a run, as a plain value.
struct State {
  double time = 0;
  /// What is integrated: positions, velocities, internal states, then the energy supplied and dissipated.
  std::vector<double> values{};
  std::vector<double> modes{};
  std::vector<CompliantTouch> compliant{};  ///< sorted, as are the rigid ones
  std::vector<Touch> rigid{};               ///< each is a row per dimension
  std::vector<RowState> rows{};             ///< of the joints, then of the rigid touches
  std::vector<double> strike_times{};       ///< per row of the joints: when it last snapped taut
  double starting_energy = 0;

  [[nodiscard]] double& supplied() { return values[values.size() - 2]; }
  [[nodiscard]] double& dissipated() { return values.back(); }
};

}  // namespace hooke
