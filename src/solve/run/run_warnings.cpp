#include "solve/run/run_warnings.hpp"

#include <algorithm>
#include <cmath>

#include "base/format.hpp"
#include "base/ranges.hpp"

namespace hooke {

void RunWarnings::warn(Diagnostic warning, std::string_view words) {
  const auto is_same = [&](const Diagnostic& given) {
    return given.part == warning.part && given.field == warning.field && given.message.find(words) != std::string::npos;
  };
  if (ranges::none_of(warnings_, is_same)) warnings_.push_back(std::move(warning));
}

void RunWarnings::held_at_bound(Label owner, int line, const std::string& field, double bound, double time) {
  const Model& model = dynamics_.model();
  warn({model.file, line, model.directory.name(owner), field,
        formatted("it has passed {} by t = {:.6g} s, and is held there. Keep it in range with clamp().", bound, time)},
       "is held there");
}

void RunWarnings::check_bounds() {
  const Model& model = dynamics_.model();
  if (!bounded_formulas_) {
    bounded_formulas_.emplace();
    for (int index = 0; index < std::ssize(model.formulas); ++index)
      if (model.formulas[index].is_signal && std::isfinite(model.formulas[index].minimum))
        bounded_formulas_->push_back(index);
  }
  if (bounded_formulas_->empty()) return;
  const EvalContext<double> context = dynamics_.context_now();
  std::erase_if(*bounded_formulas_, [&](int index) {
    const Formula& formula = model.formulas[index];
    const double value = formula.unbounded(context), kept = std::clamp(value, formula.minimum, formula.maximum);
    if (constexpr double least_excess = 1e-6; !(std::abs(value - kept) > least_excess)) return false;
    held_at_bound(formula.owner, formula.line, formula.field, kept, context.time);
    return true;
  });
}

void RunWarnings::inside_out(Label spring, double time) {
  const Model& model = dynamics_.model();
  const std::string subject = spring.ordinal > 0 ? "its link '" + model.directory.name(spring) + "'" : "it";
  warn(model.about({spring.part, 0}, "",
                   formatted("{} has turned inside out by t = {:.6g} s: its ends have passed through each other, and "
                             "it pushes them on. Make it stiffer or longer, add a stop, or give it an \"axis\".",
                             subject, time)),
       "inside out");
}

void RunWarnings::check_drift(double drift, const std::string& method, bool is_fixed_step) {
  constexpr double most_drift = 0.01;
  if (!(std::abs(drift) > most_drift)) return;
  warn({dynamics_.model().file, 0, "", "",
        formatted("by t = {:.6g} s the method '{}' has {} {:.3g}% of the energy in play, {}.", dynamics_.state.time,
                  method, drift < 0 ? "lost" : "gained", 100 * std::abs(drift),
                  is_fixed_step ? "as its step is too long for the motion. Use a shorter step, or the method 'auto'"
                                : "while it stepped over contacts. Give a smaller tolerance")},
       "energy in play");
}

void RunWarnings::stepping_over_contacts(double step, bool is_crowded) {
  warn({dynamics_.model().file, 0, "", "",
        formatted("from t = {:.6g} s the contacts {}, so they are stepped over, {:.3g} s at a time, for as long as "
                  "that lasts. "
                  "Give a {}.",
                  dynamics_.state.time,
                  is_crowded ? "and the ringing that they start are too busy to follow" : "stick and slip without end",
                  step, is_crowded ? "tolerance to have them followed" : "smaller tolerance for shorter steps")},
       "they are stepped over");
}

void RunWarnings::stepping_over_kinks() {
  warn({dynamics_.model().file, 0, "", "",
        formatted("from t = {:.6g} s the springs go slack or yield too often to locate each time, so that is stepped "
                  "over, and "
                  "a step may exceed the usual tolerance. Give a tolerance to have it kept.",
                  dynamics_.state.time)},
       "too often to locate");
}

}  // namespace hooke
