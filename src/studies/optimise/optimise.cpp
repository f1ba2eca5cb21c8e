// Samples the whole range along a Halton sequence, and descends from the best samples that lie apart with NLopt's
// COBYLA (Powell 1994), which needs no derivatives and so bears peaks that have kinks. It is slow along a
// narrow valley, so SLSQP (Kraft 1988) and the simplex of Nelder and Mead (1965) then go on from the best point.

#include "hooke/optimise.hpp"

#include <nlopt.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <thread>

#include "base/format.hpp"
#include "base/ranges.hpp"
#include "scene/document.hpp"
#include "solve/dynamics/diagnosis.hpp"
#include "studies/in_order.hpp"
#include "studies/optimise/problem.hpp"

namespace hooke {
namespace {

using namespace optimising;

std::vector<Place> halton_points(std::size_t dimensions, int first, int count) {
  std::vector<int> primes;
  for (int number = 2; primes.size() < dimensions; ++number)
    if (ranges::none_of(primes, [&](int prime) { return number % prime == 0; })) primes.push_back(number);
  std::vector<Place> points(count);
  for (int point = 0; point < count; ++point) {
    for (const int base : primes) {
      double share = 0, weight = 1;
      // Skipping all but every 409th keeps the axes of large primes from moving together (Kocis and Whiten 1997).
      for (int rest = (first + point + 1) * 409; rest > 0; rest /= base) share += (weight /= base) * (rest % base);
      points[point].push_back(share);
    }
  }
  return points;
}

/// One run of a local method, which keeps every sample that it makes.
class Descent {
 public:
  Descent(const Problem& problem, nlopt_algorithm method, std::vector<Sample>& samples,
          const Measures::KeepGoing& keep_going)
      : problem_(problem), method_(method), samples_(samples), keep_going_(keep_going) {}

  void run(const Sample& start) {
    constexpr double first_step = 0.1, last_step = 1e-7;
    const auto size = static_cast<unsigned>(problem_.dimensions());
    worst_ = problem_.objective(start);
    best_ = latest_ = start;
    nlopt_opt search = search_.get();
    nlopt_set_lower_bounds1(search, 0);
    nlopt_set_upper_bounds1(search, 1);
    nlopt_set_initial_step1(search, method_ == NLOPT_LN_COBYLA ? first_step : first_step / 5);
    nlopt_set_xtol_abs1(search, last_step);
    nlopt_set_maxeval(search, static_cast<int>(method_ == NLOPT_LD_SLSQP ? 100 : 100 * (size + 1)));
    nlopt_set_min_objective(search, objective, this);
    if (problem_.inequality_count() > 0 && method_ != NLOPT_LN_NELDERMEAD)
      nlopt_add_inequality_mconstraint(search, problem_.inequality_count(), excesses, this, nullptr);
    Place end = start.place;
    double least = 0;
    nlopt_optimize(search, end.data(), &least);
    step_inside(end);
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  /// It aims this far inside each condition, as it converges from either side.
  static constexpr double margin = 1e-7;

  /// Null if that run fails, or the search is to end. No exception may pass through NLopt.
  const Sample* at(const double* coordinates) noexcept {
    try {
      const Place place(coordinates, coordinates + problem_.dimensions());
      if (!all_finite(place)) throw std::bad_optional_access();
      if (place != latest_.place) {
        latest_ = problem_.sample(place, keep_going_).value();
        samples_.push_back(latest_);
        if (problem_.is_better(latest_, best_)) best_ = latest_;
      }
      return latest_.has_failed() ? nullptr : &latest_;
    } catch (
        const std::bad_optional_access&) {  // NOLINT(bugprone-empty-catch): it was interrupted, or has lost its way
    } catch (...) {
      failure_ = std::current_exception();
    }
    nlopt_force_stop(search_.get());
    return nullptr;
  }

  /// The objective, and then the excesses. The simplex knows no conditions, and has an exact penalty for them.
  std::vector<double> values_at(const double* place) {
    constexpr double penalty = 1e3;
    const Sample* sample = at(place);
    std::vector<double> values =
        sample != nullptr ? problem_.excesses(*sample) : std::vector(problem_.inequality_count(), 1.0);
    double objective = sample != nullptr ? problem_.objective(*sample) : worst_ + 1;
    if (sample != nullptr) worst_ = std::max(worst_, objective);
    for (double& excess : values) {
      excess += margin;
      if (method_ == NLOPT_LN_NELDERMEAD) objective += penalty * std::max(excess, 0.0);
    }
    values.insert(values.begin(), objective);
    return values;
  }

  /// Gives NLopt `count` of those from the `first` on, and perhaps their gradients, by central differences.
  void give(unsigned first, unsigned count, const double* coordinates, double* results, double* gradients) {
    constexpr double difference = 1e-5;
    const Place place(coordinates, coordinates + problem_.dimensions());
    const auto known_at = [&](const Place& wanted) -> const std::vector<double>& {
      const auto [entry, is_new] = known_.try_emplace(wanted);
      if (is_new) entry->second = values_at(wanted.data());
      return entry->second;
    };
    std::copy_n(known_at(place).begin() + first, count, results);
    for (std::size_t axis = 0; axis < place.size() && gradients != nullptr; ++axis) {
      Place below = place, above = place;
      below[axis] = std::max(0.0, place[axis] - difference);
      above[axis] = std::min(1.0, place[axis] + difference);
      for (unsigned i = 0; i < count; ++i)
        gradients[i * place.size() + axis] =
            (known_at(above)[first + i] - known_at(below)[first + i]) / (above[axis] - below[axis]);
    }
  }

  static double objective(unsigned /*size*/, const double* place, double* gradient, void* data) {
    double value = 0;
    static_cast<Descent*>(data)->give(0, 1, place, &value, gradient);
    return value;
  }

  static void excesses(unsigned count, double* results, unsigned /*size*/, const double* place, double* gradients,
                       void* data) {
    static_cast<Descent*>(data)->give(1, count, place, results, gradients);
  }

  /// If it has ended just outside the conditions, bisects from there to the best point inside them.
  void step_inside(Place outside) {
    constexpr int halvings = 16;
    const Sample* end = at(outside.data());
    if (end == nullptr || problem_.violation(*end) == 0 || problem_.violation(best_) > 0) return;
    Place inside = best_.place;
    for (int round = 0; round < halvings; ++round) {
      Place middle = inside;
      for (std::size_t i = 0; i < middle.size(); ++i) middle[i] = (inside[i] + outside[i]) / 2;
      const Sample* sample = at(middle.data());
      (sample != nullptr && problem_.violation(*sample) == 0 ? inside : outside) = middle;
    }
  }

  const Problem& problem_;
  nlopt_algorithm method_;
  std::map<Place, std::vector<double>> known_;
  std::vector<Sample>& samples_;
  const Measures::KeepGoing& keep_going_;
  std::unique_ptr<nlopt_opt_s, decltype(&nlopt_destroy)> search_{nlopt_create(method_, problem_.dimensions()),
                                                                 nlopt_destroy};
  Sample latest_, best_;
  double worst_ = 0;
  std::exception_ptr failure_;
};

bool is_within(double distance, const Sample& one, const Sample& other) {
  return std::equal(one.place.begin(), one.place.end(), other.place.begin(),
                    [&](double a, double b) { return std::abs(a - b) < distance; });
}

/// The best samples that are not within `apart` of a better one, or of where a descent has `ended`.
std::vector<Sample> starts_among(std::vector<Sample> samples, const std::vector<Sample>& ended, double apart,
                                 const Problem& problem) {
  std::erase_if(samples, [](const Sample& sample) { return sample.has_failed(); });
  std::stable_sort(samples.begin(), samples.end(),
                   [&](const Sample& a, const Sample& b) { return problem.is_better(a, b); });
  std::vector<Sample> starts;
  for (const Sample& sample : samples) {
    const auto is_beside = [&](const Sample& start) { return is_within(apart, start, sample); };
    if (starts.size() < std::min<std::size_t>(8, 2 * problem.dimensions() + 2) && ranges::none_of(starts, is_beside) &&
        ranges::none_of(ended, is_beside))
      starts.push_back(sample);
  }
  return starts;
}

bool lie_apart(const std::vector<Sample>& ends) {
  constexpr double same_optimum = 0.02;
  return ranges::any_of(ends, [&](const Sample& end) { return !is_within(same_optimum, end, ends.front()); });
}

}  // namespace

Optimum optimise(const Scene& scene, const OptimiseOptions& options) {
  constexpr double descent_share = 0.7, least_gain = 1e-6;
  constexpr int most_rounds = 6, sampling_rounds = 3;
  Problem problem(scene, options);
  const int threads = options.run.threads.value_or(static_cast<int>(std::thread::hardware_concurrency()));
  bool interrupted = false;
  std::vector<Sample> samples;
  // Each task has a list of its own, so the order in which they end does not matter.
  const auto perform = [&](std::size_t count, double from, double to, const auto& task) {
    std::vector<std::vector<Sample>> made(count);
    const auto make = [&](std::int64_t place, const Measures::KeepGoing& keep_going) {
      task(place, made[place], keep_going);
      return std::optional(SweepRow{});
    };
    make_in_order(
        std::ssize(made), threads, make, [](const SweepRow& /*row*/) {},
        [&](double share) {
          interrupted = interrupted || (options.progress && !options.progress(std::lerp(from, to, share)));
          return !interrupted;
        });
    for (const std::vector<Sample>& some : made) samples.insert(samples.end(), some.begin(), some.end());
  };

  const auto has_failed = [](const Sample& sample) { return sample.has_failed(); };
  const auto is_better = [&](const Sample& a, const Sample& b) { return problem.is_better(a, b); };
  // While the descents end at different places, there may be a better one between the samples, which are then made
  // denser.
  std::vector<Sample> ends;
  double apart = 0.12;
  for (int round = 0, first = 0, count = 16 * static_cast<int>(problem.dimensions() + 1);
       round < sampling_rounds && !interrupted && (round == 0 || lie_apart(ends));
       ++round, first += count, count = 3 * first, apart /= 2) {
    const double from = descent_share * round / sampling_rounds, to = from + descent_share / sampling_rounds;
    std::vector<Place> places = halton_points(problem.dimensions(), first, count);
    if (round == 0) places.insert(places.begin(), problem.given());
    const auto known = std::ssize(samples);
    perform(places.size(), from, (from + to) / 2,
            [&](std::size_t i, std::vector<Sample>& made, const auto& keep_going) {
              if (std::optional<Sample> sample = problem.sample(places[i], keep_going))
                made.push_back(std::move(*sample));
            });
    if (ranges::all_of(samples, has_failed)) {
      if (interrupted) throw Interrupted();
      throw SolverError(0, "",
                        formatted("all {} runs failed. The first: {}", samples.size(), samples.front().row.failure));
    }
    if (round == 0) problem.find_scales(samples);
    if (interrupted) break;
    std::vector<Sample> starts = starts_among({samples.begin() + known, samples.end()}, ends, apart, problem);
    perform(starts.size(), (from + to) / 2, to, [&](std::size_t i, std::vector<Sample>& made, const auto& keep_going) {
      Descent(problem, NLOPT_LN_COBYLA, made, keep_going).run(starts[i]);
      for (const Sample& sample : made)
        if (is_better(sample, starts[i])) starts[i] = sample;
    });
    ends.insert(ends.end(), starts.begin(), starts.end());
  }
  const auto best_so_far = [&] { return *std::min_element(samples.begin(), samples.end(), is_better); };
  Sample best = best_so_far();
  bool is_moving = problem.dimensions() > 1;
  for (int round = 0; round < most_rounds && is_moving && !interrupted; ++round) {
    perform(2, 1 - (1 - descent_share) / (round + 1), 1 - (1 - descent_share) / (round + 2),
            [&](std::size_t i, std::vector<Sample>& made, const auto& keep_going) {
              Descent(problem, i == 0 ? NLOPT_LD_SLSQP : NLOPT_LN_NELDERMEAD, made, keep_going).run(best);
            });
    const Sample before = std::exchange(best, best_so_far());
    is_moving = std::abs(problem.objective(before) - problem.objective(best)) + problem.violation(before) -
                    problem.violation(best) >
                least_gain;
  }

  Optimum found = problem.result(best);
  found.interrupted = interrupted;
  for (const Sample& sample : samples)
    found.trials.push_back({sample.row.parameters, sample.row.measures, problem.violation(sample) == 0});
  const std::string& file = scene.document()->file;
  if (const auto failed = ranges::find_if(samples, has_failed); failed != samples.end())
    found.warnings.push_back({file, 0, "", "",
                              formatted("{} of the {} runs failed, and were left out. The first: {}",
                                        ranges::count_if(samples, has_failed), samples.size(), failed->row.failure)});
  if (is_moving && !interrupted)
    found.warnings.push_back(
        {file, 0, "", "",
         "the search was still moving when it ended. Narrow the ranges round these values, and search again."});
  return found;
}

}  // namespace hooke
