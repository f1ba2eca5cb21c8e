#pragma once

#include <optional>
#include <string>

#include "command.hpp"
#include "hooke/report.hpp"
#include "hooke/results.hpp"
#include "hooke/vtk.hpp"

namespace hooke::cli {

/// A run's --report and --vtk, if it has them.
class Pictures : public Observer {
 public:
  /// Changes no file, and throws if one cannot be written or is among the run's other `files`.
  Pictures(Simulation& simulation, const Scene& scene, const Arguments& arguments, const ResultFiles& files);

  void row(double time, std::span<const double> values) override;
  void event(const Event& event) override;
  [[nodiscard]] double next_look() const override;
  void look(double time, std::span<const double> values) override;

  void finish(const std::string& failure);

 private:
  std::string report_file_, command_line_;
  Destinations destinations_;
  std::optional<RunReport> report_;
  std::optional<VtkWriter> vtk_;
};

}  // namespace hooke::cli
