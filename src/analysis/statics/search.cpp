// Chooses the steps of the `Continuation`: the least drag that keeps each within its trust region, and a kick off an
// unstable equilibrium.

#include "analysis/statics/search.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include "analysis/statics/continuation.hpp"
#include "analysis/statics/equilibrium_failure.hpp"
#include "analysis/statics/static_solution.hpp"
#include "base/ranges.hpp"
#include "model/islands.hpp"
#include "model/rotations.hpp"
#include "solve/dynamics/diagnosis.hpp"
#include "solve/formulas/formula_search.hpp"

namespace hooke {
namespace {

// Lengths are in the scene's size, or in radians.
constexpr double contact_margin = 1e-3, kick_length = 1e-3, same_place = 1e-7, faint_move = 1e-9;
constexpr double far_away = 1e7, out_of_sight = 1e13;
/// The trust region, as a share of its full size: after a failure, and at which the search gives up.
constexpr double least_shrunk_trust = 1e-4, least_trust = 1e-11;
/// The drag, as shares of `load_rate`: at the start, and for the test of stability. Then where there is no load.
constexpr double first_drag = 1e-4, stability_drag = 1e-8, unloaded_drag = 1e-20;

using Verdict = Continuation::Verdict;

class Search {
 public:
  Search(Dynamics& dynamics, const RelaxedStates& states, std::vector<Label>& broken, const KeepGoing& progress)
      : dynamics_(dynamics),
        model_(dynamics.model()),
        state_(dynamics.state),
        broken_(broken),
        continuation_(dynamics, states, [this, &progress] { report_progress(progress, steps_ / (steps_ + 20.0)); }),
        formulas_(dynamics),
        drawn_(state_.values.begin(), state_.values.begin() + dynamics.dofs().count()),
        moved_(drawn_.size()),
        islands_(node_islands(model_, false)) {}

  void run();

 private:
  void begin_step();
  [[nodiscard]] double distance(const std::vector<double>& from) const;
  [[nodiscard]] std::vector<double> reach() const;
  Continuation::Attempt take_step();
  bool gather();
  bool breaks_several();
  bool leaps_feature();
  bool update_parts();
  [[nodiscard]] bool is_balanced();
  bool kick();
  bool undoes_neutral_kick();
  void watch_for_runaway();
  void watch_for_pole(double size);
  [[noreturn]] void give_up(bool is_moving);

  Dynamics& dynamics_;
  const Model& model_;
  State& state_;
  std::vector<Label>& broken_;
  Continuation continuation_;
  FormulaSearch formulas_;
  std::vector<double> drawn_, moved_, kick_, kicked_from_;
  std::vector<double> distant_gross_;  ///< the forces' magnitudes after the last step that was not tiny
  DisjointSets islands_;
  State before_kick_;
  double drag_ = 0, least_drag_ = 0, trust_ = 1, kick_trust_ = 1, pull_ = INFINITY;
  double steadying_drag_ = 0,
         easing_ = 1;  ///< what an instability has lately called for, and how fast that is forgotten
  int steps_ = 0, attempts_ = 0, refinements_ = 0, vain_kicks_ = 0;
  bool was_unstable_ = false;
};

/// The angles that the search remembers go on being measured from the bodies' references.
void Search::begin_step() {
  for (const int i : model_.dofs.turns_in_space() ? model_.dofs.angles() : IndexRange{}) {
    if (model_.is_free[i] == 0) continue;
    drawn_[i] -= state_.values[i];
    if (!kicked_from_.empty()) kicked_from_[i] -= state_.values[i];
  }
  fold_rotations(model_, state_);
  continuation_.begin();
}

/// The farthest that a coordinate is from these, in the scene's size or in radians.
double Search::distance(const std::vector<double>& from) const {
  double most = 0;
  for (int i = 0; i < std::ssize(drawn_); ++i)
    most = std::max(most, std::abs(state_.values[i] - from[i]) / model_.scale_of(i));
  return most;
}

/// What has come a long way may take long steps.
std::vector<double> Search::reach() const {
  std::vector<double> reaches(drawn_.size());
  for (int i = 0; i < std::ssize(drawn_); ++i) {
    const double travel = std::abs(state_.values[i] - drawn_[i]);
    reaches[i] =
        trust_ * (model_.dofs.is_angle(i) ? 0.3 + (model_.dofs.turns_in_space() ? 0 : 0.5 * std::max(0.0, travel - 7))
                                          : 0.1 * model_.size + 0.5 * std::max(0.0, travel - model_.size));
  }
  return reaches;
}

/// Updates the rigid contacts, and tells whether all that carried a force still apply.
bool Search::gather() {
  ContactSystem* contacts = dynamics_.contacts();
  if (contacts == nullptr || !contacts->has_features()) return true;
  const auto loaded = [&] {
    int count = 0;
    for (std::size_t row = model_.row_count; row < state_.rows.size(); row += model_.dimensions)
      count += state_.rows[row].force > 0 ? 1 : 0;
    return count;
  };
  const int before = loaded();
  contacts->update_links(continuation_.look());
  contacts->gather(state_.values.data(), state_.values.data(), contact_margin * model_.size);
  return loaded() == before;
}

/// Whether the step may have passed over a barrier or a pole of a law or a signal.
bool Search::leaps_feature() {
  // In the scene's size or in radians. A singularity that so short a step still meets is passed.
  constexpr double shortest = 1e-8;
  const std::vector<double>& origin = continuation_.origin();
  if (model_.formulas.empty() || distance(origin) < shortest) return false;
  std::vector<double> between;
  const auto values = [&](double share) {
    between = state_.values;
    for (std::size_t i = 0; i < origin.size(); ++i) between[i] = std::lerp(origin[i], between[i], share);
    return between.data();
  };
  const FormulaSearch::Trajectory path{.from = 0, .to = 1, .values = values, .in_time = false};
  return formulas_.phase(path) > Survey::most_resolved_phase || formulas_.hidden_pulse(path) < 1 ||
         formulas_.turns_back_at_kink(path);
}

/// The first thing to break may spare the others.
bool Search::breaks_several() {
  const EvalContext<double> context = continuation_.look();
  const std::vector<double> multipliers =
      model_.has_breakable_joints ? shared_static_forces(dynamics_, context) : std::vector<double>();
  EventContext::ZeroCrossings crossings;
  EventContext events({context, multipliers.data()}, crossings);
  for (const auto& batch : model_.batches) batch->check_events(events);
  int count = 0;
  for (std::size_t i = 0; i < crossings.values.size(); ++i)
    count += crossings.sources[i].is_jump && crossings.values[i] < 0 ? 1 : 0;
  if (count > 1 && ++refinements_ < 16) return true;
  if (count > 0) refinements_ = 0;
  return false;
}

/// Brings the parts' discrete states up to date, and tells whether anything broke.
bool Search::update_parts() {
  const EvalContext<double> context = continuation_.look();
  const std::vector<double> multipliers = shared_static_forces(dynamics_, context);
  std::vector<EventContext::Raised> raised;
  for (std::size_t round = 0, earlier = 0; round < 8 && (round == 0 || raised.size() > earlier); ++round) {
    earlier = raised.size();
    EventContext events({context, multipliers.data()}, state_.discrete.data(), nullptr, raised);
    for (const auto& batch : model_.batches) batch->check_events(events);
  }
  bool has_broken = false;
  for (const auto& [owner, event] : raised) {
    if (event == nullptr || std::strcmp(event, "break") != 0) continue;
    has_broken = true;
    broken_.push_back(owner);
  }
  return has_broken;
}

Continuation::Attempt Search::take_step() {
  constexpr int most_attempts = 4000, most_in_a_step = 60;
  was_unstable_ = false;
  continuation_.lags_friction = false;
  const std::vector<double> origin = continuation_.origin();
  double last_move = INFINITY;
  for (int tries = 0; tries < most_in_a_step && trust_ > least_trust; ++tries) {
    if (++attempts_ > most_attempts) give_up(true);
    const Continuation::Attempt attempt = continuation_.attempt(drag_, reach(), kick_);
    bool is_too_long = attempt.verdict == Verdict::failed;
    if (attempt.verdict == Verdict::done) {
      is_too_long = leaps_feature() || breaks_several();
      if (!is_too_long) continuation_.accept();
      // A surface reaches on past its end for as long as a step lasts.
      if (!is_too_long && (gather() || distance(origin) < 0.02)) return attempt;
      is_too_long = true;
    }
    continuation_.go_back();
    const bool is_erratic = attempt.verdict == Verdict::failed ||
                            (attempt.verdict == Verdict::too_far && attempt.iterations > 0 && trust_ < 0.1);
    if (is_erratic && !state_.rigid.empty() && !std::exchange(continuation_.lags_friction, true)) continue;
    // Closing the rows' gaps takes some room, whatever the drag.
    if (attempt.verdict == Verdict::too_far && attempt.move > 0.9 * std::exchange(last_move, attempt.move) && tries > 3)
      trust_ = std::min(1.0, trust_ * attempt.move);
    if (is_too_long) {
      const double share = attempt.move > 0 ? std::clamp(attempt.move, 0.01, 1.0) : 1;
      trust_ =
          attempt.verdict == Verdict::done ? 0.5 * share * trust_ : std::max(least_shrunk_trust, 0.3 * share * trust_);
      for (double& entry : kick_) entry /= 2;
    }
    if (attempt.verdict == Verdict::unstable) {
      was_unstable_ = true;
      steadying_drag_ = drag_;
      easing_ = 1;
    }
    drag_ = attempt.verdict == Verdict::too_far ? attempt.better_drag : drag_ * (tries < 4 ? 3 : 10);
    if (!(drag_ < 1e200)) break;
  }
  give_up(false);
}

/// Whether each machine has all but stopped, or what drives it may be the rounding of its forces.
bool Search::is_balanced() {
  struct Sums {
    double move = 0, unbalanced = 0, gross = 0, far = 0;
  };
  std::vector<Sums> sums(model_.nodes.size());
  const auto add = [&](Sums& sum, int i) {
    if (model_.is_free[i] == 0) return;
    sum.move = std::max(sum.move, std::abs(moved_[i]) / model_.scale_of(i));
    sum.far = std::max(sum.far, std::abs(state_.values[i]) / model_.scale_of(i));
    sum.unbalanced += drag_ * model_.mass[i] * std::abs(moved_[i]) * model_.scale_of(i);
    sum.gross += continuation_.gross()[i] * model_.scale_of(i);
  };
  for (int node = 0; node < model_.named_nodes; ++node) {
    Sums& sum = sums[islands_.find(node)];
    for (const int i : model_.dofs.position_of(node)) add(sum, i);
    for (const int i : model_.angles_of(node)) add(sum, i);
  }
  return ranges::all_of(sums, [](const Sums& sum) {
    return sum.move <= tolerance::exact_solve + tolerance::few_roundings * sum.far ||
           sum.unbalanced <= tolerance::exact_solve * sum.gross;
  });
}

/// Readies a kick the way that the state would fall, and tells whether there is one.
bool Search::kick() {
  constexpr int most_in_vain = 4;
  vain_kicks_ = !kicked_from_.empty() && distance(kicked_from_) < same_place ? vain_kicks_ + 1 : 0;
  if (vain_kicks_ >= most_in_vain) return false;
  const double rate = load_rate(model_, continuation_.look(), continuation_.gross());
  kick_ = continuation_.unstable_way(std::min(least_drag_, rate > 0 ? stability_drag * rate : least_drag_), drag_);
  if (kick_.empty()) return false;
  // It goes the way that it already leans, however slightly; or else towards greater coordinates.
  double lean = 0, weight = 0, first = 0;
  for (int i = 0; i < std::ssize(kick_); ++i) {
    lean += model_.mass[i] * kick_[i] * moved_[i];
    weight += model_.mass[i] * kick_[i] * kick_[i];
    if (first == 0 && std::abs(kick_[i]) > 0.5 * model_.scale_of(i)) first = kick_[i];
  }
  const double way = std::abs(lean) > tolerance::sum_rounding * weight && vain_kicks_ == 0 ? lean
                     : vain_kicks_ % 2 == 0                                                ? first
                                                                                           : -first;
  for (double& entry : kick_) entry *= std::copysign(kick_length * trust_, way);
  kicked_from_ = continuation_.origin();
  before_kick_ = state_;
  kick_trust_ = trust_;
  return true;
}

/// What stays just where a kick put it is in neutral equilibrium, as a ball on a level plank, and goes back. It looked
/// unstable only because the test of stability lets the constraints yield.
bool Search::undoes_neutral_kick() {
  if (kicked_from_.empty() || state_.rigid.empty() || !broken_.empty()) return false;
  const double travel = distance(kicked_from_);
  if (std::abs(travel - kick_length * kick_trust_) > 0.01 * travel) return false;
  state_ = before_kick_;
  begin_step();
  return true;
}

void Search::watch_for_runaway() {
  const double far = distance(drawn_), pull = drag_ * distance(continuation_.origin());
  if (far > out_of_sight || (far > far_away && pull > (1 - 1 / far_away) * pull_)) give_up(true);
  pull_ = pull;
}

/// Steps shrink without end on the way into an attracting pole, while a force that nothing balances grows.
void Search::watch_for_pole(double size) {
  constexpr double tiny_step = 1e-4, growth = 100, unbalanced_share = 0.1;
  if (model_.formulas.empty()) return;
  const std::vector<double>& gross = continuation_.gross();
  if (size > tiny_step || distant_gross_.empty()) distant_gross_ = gross;
  for (std::size_t i = 0; i < moved_.size(); ++i)
    if (size < same_place && distant_gross_[i] > 0 && gross[i] > growth * distant_gross_[i] &&
        drag_ * model_.mass[i] * std::abs(moved_[i]) > unbalanced_share * gross[i]) {
      std::vector<double> culprit(moved_.size());
      culprit[i] = moved_[i];
      throw equilibrium_error(model_, culprit, EquilibriumFailure::singular);
    }
}

void Search::give_up(bool is_moving) {
  const bool is_far = distance(drawn_) > 100;
  std::vector<double> culprits = moved_;
  if (!is_moving && !is_far) {
    if (const std::optional<SolverError> error = find_undefined(dynamics_, 0, state_.values)) throw SolverError(*error);
    const EvalContext<double> context = continuation_.look();
    shared_static_forces(dynamics_, context);
    for (std::size_t i = 0; i < culprits.size(); ++i)
      culprits[i] = model_.is_free[i] != 0 ? context.force[i] / model_.mass[i] : 0;
  }
  throw equilibrium_error(model_, culprits,
                          is_far      ? EquilibriumFailure::runs_away
                          : is_moving ? EquilibriumFailure::wanders
                                      : EquilibriumFailure::stuck);
}

void Search::run() {
  gather();
  begin_step();
  if (!all_finite(continuation_.gross())) give_up(false);
  const double rate = load_rate(model_, continuation_.look(), continuation_.gross());
  drag_ = least_drag_ = rate > 0 ? first_drag * rate : unloaded_drag;
  double last_size = INFINITY;
  for (int faint_steps = 0;; ++steps_) {
    const Continuation::Attempt attempt = take_step();
    const bool was_kicked = !std::exchange(kick_, {}).empty();
    const double size = distance(continuation_.origin());
    double along = 0;
    for (std::size_t i = 0; i < moved_.size(); ++i) {
      const double move = state_.values[i] - continuation_.origin()[i];
      along += model_.mass[i] * move * std::exchange(moved_[i], move);
    }
    watch_for_runaway();
    const bool has_broken = update_parts();
    begin_step();
    watch_for_pole(size);

    const bool is_free_of_drag = drag_ <= 10 * std::max(least_drag_, steadying_drag_) || was_unstable_;
    faint_steps = size < faint_move ? faint_steps + (is_free_of_drag ? 1 : 0) : 0;
    const bool is_still =
        !has_broken && is_free_of_drag && ((is_balanced() && !continuation_.lags_friction) || faint_steps > 4);
    const bool is_poised = was_unstable_ && attempt.move < 0.003 && !was_kicked;
    if (is_still && undoes_neutral_kick()) return;
    if ((is_still || is_poised) && kick()) continue;
    if (is_still) return;

    if (drag_ <= least_drag_ && size > 0.02 * last_size) least_drag_ /= 100;
    drag_ = std::max({least_drag_, steadying_drag_ *= was_unstable_ ? 1.5 : easing_ *= 0.5,
                      drag_ * std::clamp(attempt.move, 1e-3, 1.0) * (attempt.iterations < 12 ? 0.6 : 1)});
    if (along < 0 && size > 0.7 * last_size && attempt.move > 0.3)
      trust_ /= 2;
    else if (attempt.iterations < 25)
      trust_ = std::min(1.0, trust_ * (attempt.iterations < 12 ? 2 : 1.3));
    last_size = size;
  }
}

}  // namespace

void search_for_equilibrium(Dynamics& dynamics, const RelaxedStates& states, std::vector<Label>& broken,
                            const KeepGoing& progress) {
  Search(dynamics, states, broken, progress).run();
}

}  // namespace hooke
