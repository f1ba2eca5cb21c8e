#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <vector>

#include "hooke/simulation.hpp"

namespace hooke {

/// Writes a run as a time series for ParaView: `motion.pvd`, and a `motion_NUMBER.vtu` for each row. Whatever writes
/// may throw `OutputError`.
class VtkWriter : public Observer {
 public:
  /// Makes the folder and proves that it can be written. An earlier series there stays until the first row; a resumed
  /// simulation goes on with it. Throws `InputError` if that is another run's, or if the series would replace one of
  /// the simulation's tables and meshes, or of the files `kept`.
  VtkWriter(Simulation& simulation, const std::filesystem::path& folder,
            const std::vector<std::filesystem::path>& kept = {});
  ~VtkWriter() override;

  void row(double time, std::span<const double> values) override;
  /// Brings `motion.pvd` up to date. Call it after a failed run too.
  void finish();

  /// Roughly, for the whole run.
  [[nodiscard]] double expected_bytes() const;

 private:
  struct Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace hooke
