#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace hooke {

/// Constant, two-sided springs with axial dampers between node centres: the bulk of any large scene.
struct LinearLinks {
  std::vector<std::int32_t> a, b;  ///< node numbers
  std::vector<double> stiffness, damping, rest_length;

  [[nodiscard]] std::size_t size() const { return a.size(); }
};

}  // namespace hooke
