#include "studies/random_law.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "base/format.hpp"
#include "base/suggest.hpp"
#include "hooke/scene.hpp"
#include "numeric/root.hpp"
#include "scene/text/text_scan.hpp"
#include "studies/phrases.hpp"

namespace hooke {
namespace {

using Numbers = const std::vector<double>&;
using text_scan::refuse;

/// One step of SplitMix64 (Steele, Lea and Flood) from this state.
std::uint64_t mixed(std::uint64_t bits) {
  bits += 0x9E3779B97F4A7C15U;
  bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
  return bits ^ (bits >> 31U);
}

double normal_share(double deviations) { return std::erfc(-deviations / std::numbers::sqrt2) / 2; }

/// Of the standard normal law, cut to a range.
double normal_quantile(double share, double low = -40, double high = 40) {
  // Shares near 1 have few digits, so work in the lower tail.
  if (low + high > 0 || (low + high == 0 && share > 0.5)) return -normal_quantile(1 - share, -high, -low);
  low = std::max(low, std::min(-40.0, high));
  high = std::min(high, 40.0);
  const double wanted = std::lerp(normal_share(low), normal_share(high), share);
  const auto excess = [&](double deviations) { return wanted - normal_share(deviations); };
  return excess(high) < 0 ? find_crossing(excess, low, excess(low), high, excess(high), 1e-15).before : high;
}

double normal(Numbers p, double share) {
  if (p[1] == 0) return p[0];
  if (p.size() == 2) return p[0] + p[1] * normal_quantile(share);
  return std::clamp(p[0] + p[1] * normal_quantile(share, (p[2] - p[0]) / p[1], (p[3] - p[0]) / p[1]), p[2], p[3]);
}

double triangular(Numbers p, double share) {
  const double width = p[2] - p[0];
  return share * width < p[1] - p[0] ? p[0] + std::sqrt(share * width * (p[1] - p[0]))
                                     : p[2] - std::sqrt((1 - share) * width * (p[2] - p[1]));
}

struct Law {
  std::string_view name, usage;
  bool (*accepts)(Numbers);
  double (*quantile)(Numbers, double share);
  std::size_t first_pure = SIZE_MAX;  ///< the arguments from this one on have no unit
};

constexpr auto laws = std::to_array<Law>({
    {"uniform", "uniform(LOW, HIGH), with LOW no more than HIGH",
     [](Numbers p) { return p.size() == 2 && p[0] <= p[1]; },
     [](Numbers p, double share) { return p[0] + (p[1] - p[0]) * share; }},
    {"normal",
     "normal(MEAN, DEVIATION) or normal(MEAN, DEVIATION, LOW, HIGH), with DEVIATION from 0 and LOW below HIGH",
     [](Numbers p) { return (p.size() == 2 && p[1] >= 0) || (p.size() == 4 && p[1] > 0 && p[2] < p[3]); }, normal},
    {"lognormal", "lognormal(MEAN, DEVIATION), both of the value's natural logarithm, with DEVIATION from 0",
     [](Numbers p) { return p.size() == 2 && p[1] >= 0 && p[0] + 9 * p[1] < 700; },
     [](Numbers p, double share) { return std::exp(normal(p, share)); }, 0},
    {"loguniform", "loguniform(LOW, HIGH), with LOW positive and no more than HIGH",
     [](Numbers p) { return p.size() == 2 && p[0] > 0 && p[0] <= p[1]; },
     [](Numbers p, double share) { return p[0] * std::pow(p[1] / p[0], share); }},
    {"triangular", "triangular(LOW, LIKELIEST, HIGH), in rising order",
     [](Numbers p) { return p.size() == 3 && p[0] <= p[1] && p[1] <= p[2]; }, triangular},
    {"exponential", "exponential(MEAN), with MEAN positive", [](Numbers p) { return p.size() == 1 && p[0] > 0; },
     [](Numbers p, double share) { return -p[0] * std::log1p(-share); }},
    {"weibull", "weibull(SCALE, SHAPE), both positive", [](Numbers p) { return p.size() == 2 && p[0] > 0 && p[1] > 0; },
     [](Numbers p, double share) { return p[0] * std::pow(-std::log1p(-share), 1 / p[1]); }, 1},
    {"choice", "choice(A, B, …)", [](Numbers p) { return !p.empty(); },
     [](Numbers p, double share) { return p[static_cast<std::size_t>(share * static_cast<double>(p.size()))]; }},
});

}  // namespace

double random_share(std::uint64_t seed, std::string_view stream, std::uint64_t draw) {
  std::uint64_t key = mixed(seed);
  for (const unsigned char letter : stream) key = mixed(key ^ letter);
  return (static_cast<double>(mixed(key ^ mixed(draw)) >> 12U) + 0.5) * 0x1p-52;
}

RandomLaw::RandomLaw(std::string_view text, std::string_view unit, const Scene& scene) {
  const std::optional<Call> call = call_in(text);
  const auto* const law = std::find_if(laws.data(), laws.data() + laws.size(),
                                       [&](const Law& known) { return call && known.name == call->name; });
  if (!call || law == laws.data() + laws.size()) {
    std::vector<std::string> names;
    names.reserve(laws.size());
    for (const Law& known : laws) names.emplace_back(known.name);
    refuse("", 0,
           formatted("that is no law.{} Write one such as uniform(0,8); there are {}.",
                     call ? did_you_mean(call->name, names) : "", listed(names, "and")));
  }
  for (const std::string& argument : call->arguments) {
    if (argument.empty()) refuse("", 0, formatted("a value is missing. Write {}.", law->usage));
    arguments_.push_back(scene.evaluate(argument, arguments_.size() < law->first_pure ? unit : "1"));
  }
  quantile_ = law->quantile;
  if (!law->accepts(arguments_)) refuse("", 0, formatted("write {}.", law->usage));
  if (!std::isfinite(quantile(0x1p-53)) || !std::isfinite(quantile(1 - 0x1p-53)))
    refuse("", 0, "it can draw values too large for a number. Narrow it.");
}

}  // namespace hooke
