#include "parts/generators/muscle.hpp"

#include "base/format.hpp"
#include "base/ranges.hpp"
#include "scene/expression/separation.hpp"

namespace hooke {

std::optional<MuscleMaker> MuscleMaker::read(PartBuilder& link) {
  constexpr std::size_t most_muscles = 256;
  if (link.model().linear->links().muscles.size() >= most_muscles) return std::nullopt;
  Environment& environment = link.context().current;
  const Value& value = *link.raw("rest_length");
  std::vector<std::string_view> place_names;
  for (const std::string_view name : Environment::place_names)
    if (environment.uses_undeclared(value, name)) place_names.push_back(name);
  bool has_varied = false;
  const auto find = [&](std::string_view name, bool /*called*/) -> std::optional<Symbol> {
    if (ranges::contains(place_names, name))
      return Symbol{
          .kind = Symbol::Kind::input,
          .input = static_cast<int>(ranges::find(Environment::place_names, name) - Environment::place_names.begin())};
    if (name != "t" && name.find('.') == std::string_view::npos && !environment.has_state(name)) return std::nullopt;
    has_varied = true;
    return Symbol{.kind = Symbol::Kind::time};
  };
  const auto varies = [&](std::string_view text) {
    has_varied = false;
    environment.compile(text, {find, nullptr});
    return has_varied;
  };
  try {
    varies(value.text);
    const auto is_parameter = [&](std::string_view name) {
      return environment.has_parameter(name) || environment.has_signal(name) || environment.has_state(name);
    };
    const auto terms = expression::separate(expression::tokenize(value.text, is_parameter), place_names, varies);
    if (!terms) return std::nullopt;
    MuscleMaker maker;
    for (const expression::SeparatedTerm& term : *terms) {
      Expression amplitude = environment.compile(term.amplitude, {find, nullptr});
      if (term.wave.empty()) {
        maker.steady_ = std::move(amplitude);
        continue;
      }
      maker.amplitudes_.push_back(std::move(amplitude));
      maker.waves_.push_back("(" + term.wave + ")");
    }
    return maker.waves_.size() <= Muscle::most_waves ? std::optional(std::move(maker)) : std::nullopt;
  } catch (const ExpressionError&) {
    return std::nullopt;  // the general path reports it
  }
}

void MuscleMaker::prepare(PartBuilder& link, LinearSpring& spring, const std::array<double, 4>& place) {
  LinearBatch& batch = *link.model().linear;
  if (muscle_ < 0 || batch.last_muscle().first_link + count_ != batch.links().size()) {
    std::vector<Signal> signals;
    for (const std::string& wave : waves_) {
      const Formula* formula = signals.emplace_back(link.signal_in("rest_length", wave)).formula();
      // A one-sided link's damper sees the rest length's rate, which may take an acceleration.
      link.model().has_feedback |=
          formula != nullptr && spring.law.kind.side != 0 && formula->has_slope_in(&Probe::reads_velocity);
    }
    link.require_sound();
    muscle_ = batch.add_muscle(signals);
    count_ = 0;
  }
  const auto at_place = [&](const Expression& expression) {
    const double value = expression.evaluate(0.0, place.data());
    if (!std::isfinite(value))
      link.fail("rest_length",
                formatted("it has no value for the link at x0 = {:.6g}, y0 = {:.6g}. Check its divisions and roots.",
                          place[0], place[1]));
    return value;
  };
  for (std::size_t wave = 0; wave < waves_.size(); ++wave)
    batch.last_muscle().amplitudes[wave].push_back(at_place(amplitudes_[wave]));
  spring.rest_length = steady_ ? at_place(*steady_) : 0;
  spring.law.kind.muscle = muscle_;
  ++count_;
}

}  // namespace hooke
