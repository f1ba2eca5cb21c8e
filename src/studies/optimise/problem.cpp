#include "studies/optimise/problem.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/format.hpp"
#include "base/ranges.hpp"
#include "io/parameter_facts.hpp"
#include "scene/document.hpp"
#include "scene/text/text_scan.hpp"
#include "studies/variant.hpp"

namespace hooke::optimising {
namespace {

using text_scan::refuse;

/// A range of many times its lower end is searched in equal ratios.
bool is_logarithmic(const FreeParameter& parameter) { return parameter.min > 0 && parameter.max >= 20 * parameter.min; }

double value_at(const FreeParameter& parameter, double share) {
  if (share <= 0 || share >= 1) return share <= 0 ? parameter.min : parameter.max;
  return std::clamp(is_logarithmic(parameter) ? parameter.min * std::pow(parameter.max / parameter.min, share)
                                              : std::lerp(parameter.min, parameter.max, share),
                    parameter.min, parameter.max);
}

/// The middle size of those that are not zero; else 1.
double typical_size(std::vector<double> values) {
  std::erase(values, 0.0);
  for (double& value : values) value = std::abs(value);
  ranges::sort(values);
  return values.empty() ? 1 : values[values.size() / 2];
}

}  // namespace

Problem::Problem(const Scene& scene, const OptimiseOptions& options) : scene_(scene) {
  constexpr std::size_t most_free = 50;
  if (options.free.empty() || options.free.size() > most_free)
    refuse("--free", 0, formatted("name 1 to {} parameters to find, as in --free k,c.", most_free));
  if (options.minimise.empty() == options.maximise.empty())
    refuse("", 0, "give one of --minimise and --maximise, as in --minimise 'max_abs(m.ax)'.");
  for (const std::string& name : options.free) add_parameter(name);
  blank_.is_maximum = !options.maximise.empty();
  const std::string aim = blank_.is_maximum ? "--maximise" : "--minimise";
  add_measure(options.minimise + options.maximise, aim);
  for (const std::string& text : options.subject_to) add_condition(text);

  run_ = measures_.prepared(options.run);
  const Simulation model = simulation_for(scene, run_, options.subject_to.empty() ? aim : aim + " or --subject-to");
  for (std::size_t i = 0; i < blank_.measures.size(); ++i) blank_.measures[i].unit = measures_.unit(i, model);
  run_ = without_rows(run_, model);
  blank_.input_files = model.input_files();
  std::ignore = limits_in(scene);
  std::vector<std::string> texts = options.subject_to;
  texts.push_back(options.minimise + options.maximise);
  for (const std::string& name : names_)
    if (!is_used(scene, name, texts, blank_.input_files))
      refuse("--free", 0,
             formatted("nothing in the scene, its files or the measures uses '{}'. Use it, or remove it here.", name));
}

void Problem::add_parameter(const std::string& name) {
  const ParameterFacts facts = parameter_facts(*scene_.document(), name, "--free");
  if (ranges::contains(names_, name)) refuse("--free", 0, formatted("'{}' is given twice. Remove one.", name));
  if (!(facts.minimum < facts.maximum && std::isfinite(facts.maximum - facts.minimum)))
    throw InputError(Diagnostic{
        scene_.document()->file, facts.line, "", "parameters." + name,
        formatted(R"(it needs a range to be searched. Write "{}": {{"value": {}, "min": LEAST, "max": GREATEST}}.)",
                  name, facts.value)});
  names_.push_back(name);
  blank_.parameters.push_back({name, facts.unit, facts.value, facts.minimum, facts.maximum});
}

std::size_t Problem::add_measure(const std::string& text, const std::string& option) {
  std::vector<OutputValue>& known = blank_.measures;
  const std::size_t place =
      ranges::find_if(known, [&](const OutputValue& one) { return one.name == text; }) - known.begin();
  if (place < known.size()) return place;
  measures_.add(text, scene_, option);
  known.push_back({text, ""});
  return place;
}

void Problem::add_condition(const std::string& text) {
  constexpr double equality = 1e-5;
  for (const auto& [mark, sign] :
       {std::pair{"<=", 1}, {"≤", 1}, {">=", -1}, {"≥", -1}, {"<", 1}, {">", -1}, {"==", 0}, {"=", 0}}) {
    const std::size_t at = text.rfind(mark);
    if (at == std::string::npos) continue;
    const std::string measure(text_scan::trimmed(std::string_view(text).substr(0, at)));
    if (!measure.ends_with(')') || ranges::count(measure, '(') != ranges::count(measure, ')')) continue;
    for (const double side : {1, -1})
      if (sign != -side) inequalities_.push_back({limits_.size(), side, sign == 0 ? equality : 0});
    limits_.push_back(text.substr(at + std::string_view(mark).size()));
    return blank_.conditions.push_back({text, add_measure(measure, "--subject-to")});
  }
  refuse("--subject-to", 0,
         formatted("{} is no condition. Write MEASURE <= VALUE, or with >= or =, in quotes: 'max_abs(m.x) <= 5 mm'.",
                   text_scan::excerpt(text)));
}

std::vector<double> Problem::limits_in(const Scene& scene) const {
  std::vector<double> limits;
  for (const Requirement& condition : blank_.conditions) {
    const std::string& unit = blank_.measures[condition.measure].unit;
    try {
      limits.push_back(scene.evaluate(text_scan::trimmed(limits_[limits.size()]), unit.empty() ? "any" : unit));
    } catch (const InputError& error) {
      refuse("--subject-to " + condition.text, 0, error.problems().front().message);
    }
  }
  return limits;
}

Place Problem::given() const {
  Place place;
  for (const FreeParameter& one : blank_.parameters) {
    const double value = std::clamp(one.given, one.min, one.max);
    place.push_back(is_logarithmic(one) ? std::log(value / one.min) / std::log(one.max / one.min)
                                        : (value - one.min) / (one.max - one.min));
  }
  return place;
}

std::optional<Sample> Problem::sample(const Place& place, const Measures::KeepGoing& keep_going) const {
  Sample made = {place};
  for (std::size_t i = 0; i < place.size(); ++i)
    made.row.parameters.push_back(value_at(blank_.parameters[i], place[i]));
  const auto variant = [&] {
    Scene scene = with_values(scene_, names_, made.row.parameters);
    made.limits = limits_in(scene);
    return scene;
  };
  if (!keep_going() || !measures_.take(variant, run_, keep_going, made.row)) return std::nullopt;
  return made;
}

void Problem::find_scales(const std::vector<Sample>& samples) {
  const auto sizes = [&](const auto& value_of) {
    std::vector<double> values;
    for (const Sample& sample : samples)
      if (!sample.has_failed()) values.push_back(value_of(sample));
    return values;
  };
  const std::vector<double> objectives = sizes([](const Sample& one) { return one.row.measures[0]; });
  objective_scale_ = typical_size(sizes([&](const Sample& one) { return one.row.measures[0] - objectives[0]; }));
  for (Inequality& inequality : inequalities_) {
    const std::size_t measure = blank_.conditions[inequality.condition].measure;
    inequality.scale = typical_size(sizes([&](const Sample& one) {
      const double limit = one.limits[inequality.condition];
      return limit != 0 ? limit : one.row.measures[measure];
    }));
  }
}

double Problem::objective(const Sample& sample) const {
  return (blank_.is_maximum ? -1 : 1) * sample.row.measures[0] / objective_scale_;
}

std::vector<double> Problem::excesses(const Sample& sample) const {
  std::vector<double> values;
  values.reserve(inequalities_.size());
  for (const auto& [condition, sign, allowance, scale] : inequalities_)
    values.push_back(sign * (sample.row.measures[blank_.conditions[condition].measure] - sample.limits[condition]) /
                         scale -
                     allowance);
  return values;
}

double Problem::violation(const Sample& sample) const {
  if (sample.has_failed()) return std::numeric_limits<double>::infinity();
  double sum = 0;
  for (const double excess : excesses(sample)) sum += std::max(excess, 0.0);
  return sum;
}

bool Problem::is_better(const Sample& one, const Sample& other) const {
  const double its = violation(one), others = violation(other);
  return its != others || one.has_failed() ? its < others : objective(one) < objective(other);
}

Optimum Problem::result(const Sample& best) const {
  constexpr double at_bound = 1e-6;
  Optimum found = blank_;
  found.warnings = best.row.warnings;
  found.is_feasible = violation(best) == 0;
  for (std::size_t i = 0; i < found.measures.size(); ++i) found.measures[i].value = best.row.measures[i];
  for (std::size_t i = 0; i < found.conditions.size(); ++i)
    std::tie(found.conditions[i].limit, found.conditions[i].is_met) = std::pair(best.limits[i], true);
  const std::vector<double> excess = excesses(best);
  for (std::size_t i = 0; i < excess.size(); ++i) found.conditions[inequalities_[i].condition].is_met &= excess[i] <= 0;
  for (std::size_t i = 0; i < dimensions(); ++i) {
    found.parameters[i].value = best.row.parameters[i];
    if (found.is_feasible && std::abs(best.place[i] - 0.5) > 0.5 - at_bound)
      found.warnings.push_back({scene_.document()->file, parameter_facts(*scene_.document(), names_[i], "").line, "",
                                "parameters." + names_[i],
                                formatted(R"(the best value is its "{}", so a better one may lie beyond that.)",
                                          best.place[i] < 0.5 ? "min" : "max")});
  }
  return found;
}

}  // namespace hooke::optimising
