#include "pictures.hpp"

#include <fmt/core.h>

#include "terminal.hpp"

namespace hooke::cli {
Pictures::Pictures(Simulation& simulation, const Scene& scene, const Arguments& arguments, const ResultFiles& files)
    : report_file_(arguments.text("--report").value_or("")),
      command_line_(arguments.command_line),
      destinations_({report_file_}, {}) {
  if (!report_file_.empty()) report_.emplace(simulation, scene);
  const std::optional<std::string> folder = arguments.text("--vtk");
  if (!folder) return;
  std::vector<std::filesystem::path> kept = files.inputs;
  kept.insert(kept.end(), {files.rows, files.events, files.peaks, files.stats, files.checkpoint, report_file_});
  const double gigabytes = vtk_.emplace(simulation, *folder, kept).expected_bytes() / 1e9;
  if (gigabytes > 1)
    warn({"--vtk", 0, "", "",
          fmt::format("a file for each row comes to some {:.0f} GB. A longer --sample makes fewer.", gigabytes)});
}

void Pictures::row(double time, std::span<const double> values) {
  if (report_) report_->row(time, values);
  if (vtk_) vtk_->row(time, values);
}

void Pictures::event(const Event& event) {
  if (report_) report_->event(event);
}

double Pictures::next_look() const { return report_ ? report_->next_look() : Observer::next_look(); }

void Pictures::look(double time, std::span<const double> values) {
  if (report_) report_->look(time, values);
}

void Pictures::finish(const std::string& failure) {
  if (vtk_) vtk_->finish();
  if (report_) destinations_.save(report_file_, report_->page(command_line_, failure));
  destinations_.close();
}

}  // namespace hooke::cli
