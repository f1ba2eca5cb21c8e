#include "analysis/statics/continuation.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "model/rotations.hpp"
#include "numeric/inner_product.hpp"
#include "numeric/root.hpp"
#include "solve/dynamics/diagnosis.hpp"
#include "solve/events/event_detector.hpp"

namespace hooke {
namespace {

/// Of a position, in the scene's size.
constexpr double rounding = 1e-15;

}  // namespace

Continuation::Continuation(Dynamics& dynamics, const RelaxedStates& states, std::function<void()> tick)
    : dynamics_(dynamics),
      state_(dynamics.state),
      states_(states),
      tick_(std::move(tick)),
      tangent_(dynamics, states),
      solver_(dynamics, tangent_),
      net_force_(dynamics.dofs().count()) {}

EvalContext<double> Continuation::look() {
  EvalContext<double> context = static_context(dynamics_);
  context.net_force = net_force_.data();
  std::vector<EventContext::Raised> raised;
  for (std::size_t round = 0; round <= raised.size() && round < 20; ++round) {
    EventContext events({context}, state_.discrete.data(), nullptr, raised);
    check_signals(dynamics_.model(), events);
    if (states_.times.empty()) continue;
    states_.follow(dynamics_, context);
    check_signals(dynamics_.model(), events);
  }
  return context;
}

void Continuation::begin() {
  const Model& model = dynamics_.model();
  if (model.has_feedback) std::copy_n(dynamics_.context_now().force, net_force_.size(), net_force_.begin());
  const EvalContext<double> context = look();
  dynamics_.constraints().update(context);
  dynamics_.constraints().find_redundancy(false);
  start_ = state_;
  start_rows_ = dynamics_.rows();
  origin_.assign(context.position, context.position + dynamics_.dofs().count());
  loading_ = gross_ = gross_forces(dynamics_, context);
  for (const int i : model.dofs.positions()) loading_[i] /= model.size;
  // It matters only where joints lock, such as a straight chain between two walls, whose tension it keeps finite.
  if (const double total = std::accumulate(gross_.begin() + model.dofs.first_of(0), gross_.end(), 0.0);
      is_first_ && total > 0)
    least_compliance_ = rounding * model.size / total;
  loading_ = by_node(model, loading_);
}

void Continuation::go_back() { state_ = start_; }

void Continuation::evaluate(double drag) {
  const EvalContext<double> context = look();
  dynamics_.forces().apply(context);
  load_.resize(origin_.size());
  moved_.resize(origin_.size());
  for (std::size_t i = 0; i < load_.size(); ++i) {
    const bool is_free = dynamics_.model().is_free[i] != 0;
    moved_[i] = context.position[i] - origin_[i];
    load_[i] = is_free ? context.force[i] - drag * context.mass[i] * (moved_[i] - centre_[i]) : 0;
  }
}

/// The share of the step at which the forces stop helping it. For a law with kinks, which Newton's method can leap
/// back and forth across.
double Continuation::shorten(double drag) {
  const std::vector<double> from = state_.values;
  std::vector<double> by_rows(step_.size());
  for (int row = 0; row < dynamics_.rows().size(); ++row)
    dynamics_.rows().add_force(row, solver_.bounded_rows[row].force, by_rows.data());
  const double rows_help = inner(by_rows, step_), at_start = inner(load_, step_) + rows_help;
  const auto help = [&](double share) {
    state_.values = from;
    for (const int i : dynamics_.dofs().all()) displace(dynamics_.dofs(), i, step_.data(), share, state_.values.data());
    evaluate(drag);
    return inner(load_, step_) + rows_help;
  };
  const double at_end = help(1);
  const double share =
      at_start > 0 && at_end < 0 ? find_crossing(help, 0, at_start, 1, at_end, tolerance::closed_gap).after : 1;
  state_.values = from;
  return share;
}

StaticStep::Outcome Continuation::solve_linear(double drag, Progress& progress) {
  constexpr int most_shifts = 8;
  using Result = StaticStep::Outcome;
  const auto solve = [&](bool with_matrix) {
    std::vector<double> given_normals = bound_rows();
    // Slack links that are about to be taut are taken as such at first, or they would be found one by one.
    EvalContext<double> context = look();
    context.is_stiffest = progress.iteration == 0 && is_first_;
    if (with_matrix) tangent_.take(context, !progress.is_flat);
    return solver_.solve(progress.shift, load_, loading_, std::move(given_normals), step_);
  };
  progress.shift = progress.is_stale ? tangent_.shift() : drag;
  Result result = solve(!progress.is_stale);
  // A wedged part looks unstable while its friction is tried as sliding, though it has nowhere to go.
  if (result == Result::indefinite && !state_.rigid.empty() && !std::exchange(progress.is_flat, true))
    result = solve(true);
  if (result != Result::indefinite || progress.iteration == 0 || ++progress.shifts > most_shifts) return result;
  // A stiff link that is turned in a straight step is strained, and that can look like buckling on the way.
  for (int tries = 0; result == Result::indefinite && tries < 30; ++tries) {
    progress.last_shift = progress.shift = std::max(8 * progress.shift, progress.last_shift / 8);
    result = solve(false);
  }
  return result;
}

Continuation::Attempt Continuation::attempt(double drag, const std::vector<double>& reach,
                                            const std::vector<double>& kick) {
  constexpr int most_iterations = 60, most_unsettled = 4, worth_reusing = 4000;
  constexpr double fine = 1e-4;  // Newton's last correction, as a share of the step
  const double* mass = static_context(dynamics_).mass;
  centre_ = kick;
  centre_.resize(origin_.size());
  approaches_.clear();
  const double noise = rounding * (1 + relative_size(dynamics_.model(), origin_));
  // Factors are dear in a large scene, and serve for as long as they converge quickly.
  const auto may_reuse = [&] {
    return reuses_factors_ && dynamics_.dofs().count() > worth_reusing && !dynamics_.has_constraints();
  };
  Progress progress{.is_stale =
                        may_reuse() && tangent_.shift() >= drag && tangent_.shift() <= 1e3 * drag && kick.empty()};
  std::vector<double> last_step;
  double last_size = INFINITY;
  Attempt outcome;
  for (; progress.iteration < most_iterations; outcome.iterations = ++progress.iteration) {
    tick_();
    const bool is_opening = progress.iteration == 0;
    evaluate(drag);
    if (!all_finite(load_)) return outcome;
    StaticStep::Outcome result = solve_linear(drag, progress);
    if (progress.is_stale && !is_opening && !(relative_size(dynamics_.model(), step_) < 0.5 * last_size)) {
      // Old factors take a stiff link that has turned for one that has stretched, and their step is then wild.
      progress.is_stale = reuses_factors_ = false;
      result = solve_linear(drag, progress);
    }
    if (result == StaticStep::Outcome::indefinite) return {Verdict::unstable};
    const bool is_settled = result == StaticStep::Outcome::converged;
    if (!all_finite(step_) || (!is_settled && ++progress.unsettled > most_unsettled)) return outcome;

    const double size = relative_size(dynamics_.model(), step_);
    const bool turns_back =
        !is_opening && size > 0.5 * last_size &&
        inner(step_, last_step, mass) < -0.8 * std::sqrt(inner(step_, step_, mass) * inner(last_step, last_step, mass));
    std::vector<double> product;
    tangent_.multiply(progress.shift, step_, product);
    const double energy = std::abs(inner(step_, product));
    const double share = turns_back && outcome.iterations > 1 && size > 100 * noise ? shorten(drag) : 1;
    double move = 0;
    for (const int i : dynamics_.dofs().all()) {
      displace(dynamics_.dofs(), i, step_.data(), share, state_.values.data());
      moved_[i] = state_.values[i] - origin_[i];
      move = std::max(move, std::abs(moved_[i]) / reach[i]);
    }
    outcome.move = move;
    if (move > (is_opening ? 1.5 : 3)) {
      const double more =
          is_opening ? energy / inner(step_, step_, mass) * (move - 1) : drag * std::min(move, 10 + 0.01 * move);
      return {Verdict::too_far, move, outcome.iterations, drag + std::max(drag, more)};
    }
    adopt_forces();
    const bool is_true = progress.is_stale || (progress.shift == drag && !(is_opening && is_first_));
    const bool is_exact = is_true && is_settled && !(is_opening && dynamics_.has_constraints());
    const bool is_fine =
        size <= fine * relative_size(dynamics_.model(), moved_) && energy <= fine * drag * inner(moved_, moved_, mass);
    const bool is_lost_in_rounding = size <= noise || (size <= 1e4 * noise && size > 0.5 * last_size);
    const bool has_converged = is_exact && (is_fine || is_lost_in_rounding), has_missed = add_missed(has_converged);
    if (has_converged && !has_missed) {
      dynamics_.constraints().update(look());
      if (has_redundant_opened())
        drops_redundant_ = false;
      else if (!have_rows_swung())
        outcome.verdict = Verdict::done;
      return outcome;
    }
    progress.is_stale = may_reuse() && is_true && size < 0.3 * last_size;
    if (has_missed) return_from_beyond();
    last_size = has_missed ? INFINITY : size;
    last_step = step_;
  }
  return outcome;
}

std::vector<double> Continuation::unstable_way(double least_drag, double& drag) {
  centre_.assign(origin_.size(), 0);
  evaluate(0);
  bound_rows();
  const EvalContext<double> context = look();
  tangent_.take(context, true);
  if (solver_.is_stable(least_drag, loading_)) return {};
  // The nearer the shift is to the eigenvalue, the sooner inverse iteration finds its vector.
  double low = least_drag, high = std::max(drag, 10 * least_drag);
  for (; !solver_.is_stable(high, loading_); high *= 10) {
    tick_();
    if (!(high < 1e300)) return {};
    low = high;
  }
  while (high > 1.3 * low) {
    tick_();
    const double middle = std::sqrt(low) * std::sqrt(high);
    (solver_.is_stable(middle, loading_) ? high : low) = middle;
  }
  solver_.is_stable(high, loading_);
  drag = 2 * high;
  std::vector<double> way(origin_.size());
  for (std::size_t i = 0; i < way.size(); ++i) way[i] = 1 + std::sin(12.9898 * static_cast<double>(i));
  for (int round = 0; round < 25; ++round) {
    for (std::size_t i = 0; i < way.size(); ++i) way[i] *= context.mass[i];
    tangent_.solve(way);
    const double size = relative_size(dynamics_.model(), way);
    for (double& entry : way) entry /= size;
  }
  return all_finite(way) ? way : std::vector<double>{};
}

}  // namespace hooke
