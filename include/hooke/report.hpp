#pragma once

#include <memory>
#include <string>

#include "hooke/fit.hpp"
#include "hooke/modes.hpp"
#include "hooke/optimise.hpp"
#include "hooke/response.hpp"
#include "hooke/simulation.hpp"
#include "hooke/spectrum.hpp"
#include "hooke/statics.hpp"
#include "hooke/sweep.hpp"

// Results as one HTML page that needs no network. `command` says, in the page, how they were made. Whatever makes a
// page throws `InputError` if its template is missing.

namespace hooke {

/// Finds that out before long work.
void require_report_page();

/// Watches a run, in bounded memory.
///
///     Simulation simulation = RunReport::simulation(scene);
///     RunReport report(simulation, scene);
///     simulation.run(report);
///     write_file("run.html", report.page());
class RunReport : public Observer {
 public:
  /// One that also keeps the energy ledger and, unless it is very large, the true peaks. Its rows are unchanged.
  static Simulation simulation(const Scene& scene, RunOptions options = {});

  RunReport(Simulation& simulation, const Scene& scene);
  ~RunReport() override;

  void row(double time, std::span<const double> values) override;
  void event(const Event& event) override;
  [[nodiscard]] double next_look() const override;
  void look(double time, std::span<const double> values) override;

  /// The run so far. `failure` is why it could not go on.
  [[nodiscard]] std::string page(const std::string& command = {}, const std::string& failure = {}) const;

 private:
  struct Implementation;
  std::unique_ptr<Implementation> implementation_;
};

/// Collects a sweep's rows, in bounded memory.
class SweepReport {
 public:
  SweepReport(const Sweep& sweep, const Scene& scene);
  ~SweepReport();

  void add(const SweepRow& row);
  [[nodiscard]] std::string page(const std::string& command = {}) const;

 private:
  struct Implementation;
  std::unique_ptr<Implementation> implementation_;
};

std::string report_page(const Scene& scene, const Equilibrium& equilibrium, const std::string& command = {});
std::string report_page(const Scene& scene, const Modes& modes, const std::string& command = {});
std::string report_page(const Scene& scene, const Response& response, const std::string& command = {});
std::string report_page(const Scene& scene, const RandomResponse& response, const std::string& command = {});
std::string report_page(const Scene& scene, const Optimum& optimum, const std::string& command = {});
std::string report_page(const std::vector<Record>& records, const Spectra& spectra, const std::string& command = {});
std::string report_page(const Scene& scene, const Fit& fit, const std::string& command = {});
std::string report_page(const Record& record, const Spectrum& spectrum, const std::string& command = {});

}  // namespace hooke
