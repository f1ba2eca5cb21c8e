#pragma once

#include <span>
#include <string>

#include "hooke/scene.hpp"
#include "hooke/simulation.hpp"

namespace hooke {

/// The scene with other values for some parameters.
Scene with_values(Scene scene, std::span<const std::string> names, std::span<const double> values);

/// Whether a parameter is named by its scene, by one of these expressions, or in one of the scene's `files`.
bool is_used(const Scene& scene, const std::string& parameter, std::span<const std::string> expressions,
             std::span<const std::filesystem::path> files);

/// A simulation whose recorded outputs were named by `option`, which its messages then name too.
Simulation simulation_for(const Scene& scene, const RunOptions& options, const std::string& option);

/// Options for a run of which only the first and last rows are wanted. `model` is a run made with `options`.
RunOptions without_rows(RunOptions options, const Simulation& model);

}  // namespace hooke
