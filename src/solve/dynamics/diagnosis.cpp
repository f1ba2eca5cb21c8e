#include "solve/dynamics/diagnosis.hpp"

#include "base/format.hpp"
#include "base/ranges.hpp"

namespace hooke {

bool all_finite(std::span<const double> values) {
  return ranges::all_of(values, [](double value) { return std::isfinite(value); });
}

SolverError locked_error(const Dynamics& dynamics, int row) {
  return {dynamics.state.time, dynamics.model().directory.name(dynamics.rows()[row].owner),
          "the joints contradict each other, or lock the machine against its drive. Give it room to move, or use a "
          "spring here."};
}

std::optional<SolverError> find_undefined(Dynamics& dynamics, double time, std::vector<double> values) {
  const Model& model = dynamics.model();
  const auto is_sane = [](double value) { return std::abs(value) < tolerance::diverged; };
  if (!ranges::all_of(values, is_sane)) return std::nullopt;
  const EvalContext<double> context = dynamics.context_at(time, values.data());
  constexpr const char* remedy =
      "Look for a division by zero, or the root or logarithm of a negative number, and guard it with max() or if().";
  for (const Formula& formula : model.formulas)
    if (formula.is_signal && !std::isfinite(formula.unbounded(context)))
      return SolverError(time, model.directory.name(formula.owner),
                         formatted("{}'{}' ({}:{}) has no finite value. {}", formula.owner.part >= 0 ? "its " : "",
                                   formula.field, model.file, formula.line, remedy));
  for (const Drive& drive : model.drives)
    if (!std::isfinite(context.velocity[drive.coordinate] + context.acceleration[drive.coordinate]))
      return SolverError(time, model.directory.name(drive.owner),
                         "its motion has no finite velocity or acceleration. Give it a smoother path.");
  std::optional<SolverError> error;
  dynamics.differentiator().for_each_force({context}, [&](const Batch& batch, int element, int, double force) {
    if (!error && !std::isfinite(force))
      error.emplace(time, model.directory.name(batch.label(element)),
                    formatted("its force has no finite value. {}", remedy));
  });
  return error;
}

}  // namespace hooke
