#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "hooke/scene.hpp"

namespace hooke::fmu {

/// What `export_fmu` has put in the unit's folder of resources.
struct Resources {
  struct Parameter {
    enum class Role : std::uint8_t { fixed, tunable, input };

    std::string name;
    double start = 0;
    Role role = Role::fixed;
  };

  /// `location` is a file URI. Throws if the folder is not that of the unit with this GUID.
  Resources(std::string_view location, std::string_view wanted_guid);

  /// `values` has one for each parameter. One that keeps its start value goes on following the others.
  [[nodiscard]] Scene scene_with(const std::vector<double>& values) const;

  std::string guid;
  Scene scene;
  std::vector<Parameter> parameters;  ///< the scene's, inputs included
};

}  // namespace hooke::fmu
