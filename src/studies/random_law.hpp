#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "hooke/scene.hpp"

namespace hooke {

/// A number between 0 and 1, neither included, that depends on these three alone.
double random_share(std::uint64_t seed, std::string_view stream, std::uint64_t draw);

/// A law of probability, such as "uniform(0, 8 m/s)".
class RandomLaw {
 public:
  /// Its arguments may use the scene's parameters. Throws `InputError`.
  RandomLaw(std::string_view text, std::string_view unit, const Scene& scene);

  /// The value below which this share of the draws falls.
  [[nodiscard]] double quantile(double share) const { return quantile_(arguments_, share); }

 private:
  std::vector<double> arguments_;
  double (*quantile_)(const std::vector<double>& arguments, double share) = nullptr;
};

}  // namespace hooke
