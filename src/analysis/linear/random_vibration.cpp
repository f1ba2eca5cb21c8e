#include "analysis/linear/random_vibration.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numbers>

#include "analysis/linear/normal_modes.hpp"
#include "analysis/linear/state_loop.hpp"
#include "base/format.hpp"
#include "base/limits.hpp"

namespace hooke {
namespace {

/// Kronrod's 15 points on [−1, 1], of which every second is one of Gauss's 7.
struct QuadraturePoint {
  double place, kronrod, gauss;
};
constexpr std::array<QuadraturePoint, 8> kronrod_rule = {{{0, 0.2094821410847278, 0.4179591836734694},
                                                          {0.2077849550078985, 0.2044329400752989, 0},
                                                          {0.4058451513773972, 0.1903505780647854, 0.3818300505051189},
                                                          {0.5860872354676911, 0.1690047266392679, 0},
                                                          {0.7415311855993944, 0.1406532597155259, 0.2797053914892767},
                                                          {0.8648644233597691, 0.1047900103222502, 0},
                                                          {0.9491079123427585, 0.0630920926299786, 0.1294849661688697},
                                                          {0.9914553711208126, 0.0229353220105292, 0}}};
/// A mode with less than this ratio has no damping.
constexpr double least_ratio = 1e-9;

/// The modes up to a frequency. Nothing is known of those above the last, unless `is_complete`.
struct Resonances {
  std::vector<Mode> modes{};
  bool is_complete = false;
};

Resonances find_resonances(StaticSolution& equilibrium, const SmallMotions& system, double highest) {
  Resonances found;
  try {
    for (int count = 30; !found.is_complete && count <= limits::modes && !system.free.empty(); count *= 4) {
      found.modes.clear();
      for (const NormalMode& normal_mode : find_normal_modes(equilibrium, system, count, {})) {
        found.modes.push_back(normal_mode.mode);
        if (normal_mode.is_unstable)
          throw SolverError(0, "",
                            formatted("mode {} grows instead of dying away, so there is no steady response. Add "
                                      "damping, or lower the gains.",
                                      found.modes.size()));
      }
      found.is_complete = std::ssize(found.modes) < count || found.modes.back().frequency_hz > 1.5 * highest;
    }
    for (const std::complex<double> root : StateLoop(equilibrium, system).other_roots()) {
      if (root.real() > least_ratio * std::abs(root))
        throw SolverError(
            0, "", "a state grows instead of dying away, so there is no steady response. Check the signs in its rate.");
      if (root.imag() > 0)
        found.modes.push_back({std::abs(root) / (2 * std::numbers::pi), root.imag() / (2 * std::numbers::pi),
                               -root.real() / std::abs(root)});
    }
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): a loop that has no modes is left to the adaptive rule
  }
  return found;
}

void refuse_undamped(HarmonicResponse& harmonic, const Mode& mode, const RandomResponse& response) {
  const auto far = harmonic.at(mode.frequency_hz * (1 + 1e-3)), near = harmonic.at(mode.frequency_hz * (1 + 1e-6));
  for (std::size_t i = 0; i < near.size(); ++i)
    if (std::abs(near[i]) > 100 * std::abs(far[i]))
      throw SolverError(0, "",
                        formatted("the mode at {:.6g} Hz has no damping, so '{}' has no finite rms. Give its springs "
                                  R"(a "damping_ratio" or a "loss_factor".)",
                                  mode.frequency_hz, response.curves[i].output));
}

class Integral {
 public:
  struct Piece {
    double from, to;
    std::vector<double> sums, errors;
  };

  Integral(HarmonicResponse& harmonic, const RandomResponse& response) : harmonic_(harmonic), response_(response) {}

  Piece over(double from, double to) {
    constexpr std::size_t most_kept = 20'000'000;
    const std::size_t count = response_.curves.size();
    Piece piece{from, to, std::vector<double>(count), std::vector<double>(count)};
    const double half = (to - from) / 2;
    for (int index = -7; index <= 7; ++index) {
      const auto [place, kronrod, gauss] = kronrod_rule[std::abs(index)];
      const double frequency = from + half + std::copysign(place, index) * half, input = response_.psd.at(frequency);
      std::vector<double> densities(count);
      if (input > 0)
        for (std::size_t i = 0; const std::complex<double> gain : harmonic_.at(frequency))
          densities[i++] = std::norm(gain) * input;
      for (std::size_t i = 0; i < count; ++i) {
        piece.sums[i] += half * kronrod * densities[i];
        piece.errors[i] += half * (kronrod - gauss) * densities[i];
      }
      if (index == 0 || (gauss > 0 && samples.size() * count < most_kept)) samples[frequency] = std::move(densities);
    }
    return piece;
  }

  /// Adds the piece to `sums`, halved until its errors are small beside `scales`.
  void refine(const Piece& piece, const std::vector<double>& scales, int depth, std::vector<double>& sums) {
    constexpr double precision = 1e-7;
    bool is_good = true;
    for (std::size_t i = 0; i < sums.size(); ++i)
      is_good &= std::abs(piece.errors[i]) <= precision * std::max(scales[i], piece.sums[i]);
    if (is_good || depth == 0 || --budget_ < 0) {
      for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += piece.sums[i];
      return;
    }
    const double middle = (piece.from + piece.to) / 2;
    refine(over(piece.from, middle), scales, depth - 1, sums);
    refine(over(middle, piece.to), scales, depth - 1, sums);
  }

  std::map<double, std::vector<double>> samples;

 private:
  HarmonicResponse& harmonic_;
  const RandomResponse& response_;
  int budget_ = 20'000;
};

}  // namespace

void integrate_random_response(StaticSolution& equilibrium, HarmonicResponse& harmonic, const KeepGoing& progress,
                               RandomResponse& response) {
  constexpr double widest = 1.25;
  std::vector<double> cuts = response.psd.frequencies_hz;
  const double low = cuts.front(), high = cuts.back();
  const Resonances resonances = find_resonances(equilibrium, harmonic.system, high);
  for (double cut = low > 0 ? low : cuts[1] / 1e3; cut < high; cut *= widest) cuts.push_back(cut);
  for (const Mode& mode : resonances.modes) {
    const bool is_damped = mode.damping_ratio > least_ratio;
    if (!is_damped && mode.frequency_hz > 0 && response.psd.at(mode.frequency_hz) > 0)
      refuse_undamped(harmonic, mode, response);
    for (double offset = mode.damping_ratio; is_damped && offset < widest - 1; offset *= 3)
      cuts.insert(cuts.end(), {mode.damped_hz * (1 - offset), mode.damped_hz * (1 + offset)});
  }
  std::erase_if(cuts, [&](double cut) { return cut < low || cut > high; });
  ranges::sort(cuts);
  cuts.erase(std::unique(cuts.begin(), cuts.end()), cuts.end());

  Integral integral(harmonic, response);
  std::vector<Integral::Piece> pieces;
  std::vector<double> scales(response.curves.size()), sums(scales.size());
  const auto count = static_cast<double>(cuts.size());
  for (std::size_t cut = 1; cut < cuts.size(); ++cut) {
    report_progress(progress, 0.7 * static_cast<double>(cut) / count);
    const Integral::Piece& piece = pieces.emplace_back(integral.over(cuts[cut - 1], cuts[cut]));
    for (std::size_t i = 0; i < scales.size(); ++i) scales[i] += piece.sums[i];
  }
  // An output that is zero by symmetry is all rounding, which no halving makes smooth.
  const std::vector<double> own = scales;
  for (std::size_t i = 0; i < scales.size(); ++i) scales[i] = std::max(own[i], 1e-16 * *ranges::max_element(own));
  for (double done = 0; const Integral::Piece& piece : pieces) {
    report_progress(progress, 0.7 + 0.3 * ++done / count);
    integral.refine(piece, scales, resonances.is_complete ? 5 : 30, sums);
  }
  for (std::size_t i = 0; i < sums.size(); ++i) response.curves[i].rms = std::sqrt(sums[i]);
  for (const auto& [frequency, densities] : integral.samples) {
    response.frequencies_hz.push_back(frequency);
    for (std::size_t i = 0; i < densities.size(); ++i) response.curves[i].density.push_back(densities[i]);
  }
}

}  // namespace hooke
