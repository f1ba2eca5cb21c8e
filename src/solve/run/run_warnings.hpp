#pragma once

#include <string>
#include <vector>

#include "solve/dynamics/dynamics.hpp"

namespace hooke {

/// What a run warns of as it goes, each thing once.
class RunWarnings {
 public:
  RunWarnings(Dynamics& dynamics, std::vector<Diagnostic>& warnings) : dynamics_(dynamics), warnings_(warnings) {}

  /// Of each signal that is now being held at a bound.
  void check_bounds();
  void held_at_bound(Label owner, int line, const std::string& field, double bound, double time);
  void inside_out(Label spring, double time);
  /// `drift` is as `EnergyAudit` gives it.
  void check_drift(double drift, const std::string& method, bool is_fixed_step);
  void stepping_over_kinks();
  void stepping_over_contacts(double step, bool is_crowded);

 private:
  /// Unless there is one already on that part and field whose message has these `words`.
  void warn(Diagnostic warning, std::string_view words);

  Dynamics& dynamics_;
  std::vector<Diagnostic>& warnings_;
  std::optional<std::vector<int>> bounded_formulas_;  ///< those that are still to be watched
};

}  // namespace hooke
