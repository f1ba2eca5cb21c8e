#pragma once

#include <string>

#include "hooke/simulation.hpp"

namespace hooke {

struct Fmu {
  std::string bytes{};  ///< the content of a .fmu file
  std::vector<std::string> inputs{}, outputs{};
  std::vector<Diagnostic> warnings{};
  std::vector<std::filesystem::path> files{};  ///< the tables and meshes that it holds
  std::vector<std::string> parameters{};       ///< those that are not inputs
};

/// An FMI 2.0 co-simulation unit that holds the scene, its files and the engine. `options` take the place of the
/// scene's `run` and `record`. The engine is `hooke-fmu.so`, `.dll` or `.dylib`, beside the program or in
/// `../share/hooke` from there, or where HOOKE_FMU_RUNTIME says; other systems' engines in its folder go in too.
/// Throws `InputError`, or `SolverError` if the scene cannot start.
/// The scene's parameters are the unit's, but for those named in `inputs`, which are its input ports.
Fmu export_fmu(const Scene& scene, const RunOptions& options = {}, const std::vector<std::string>& inputs = {});

}  // namespace hooke
