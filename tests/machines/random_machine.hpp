#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace hooke {

/// A seeded scene of up to 40 parts of every kind, dropped on uneven ground.
struct RandomMachine {
  struct Disc {
    std::string id;
    double radius;
    std::vector<std::array<double, 2>> corners;  ///< of a body, instead
  };
  struct Tie {
    std::string id;
    double length;
    bool is_string;
  };

  explicit RandomMachine(std::uint32_t seed);
  /// The terrain's height.
  [[nodiscard]] double ground_at(double x) const;

  std::string json;
  std::vector<std::array<double, 2>> terrain;
  std::vector<Disc> nodes;  ///< those that move
  std::vector<Tie> ties;    ///< the rods and strings that cannot break
  bool is_powered = false;
  double mass = 0;
};

}  // namespace hooke
