#include "contact/compliant.hpp"

#include <utility>

#include "numeric/root.hpp"

namespace hooke {
namespace {

using Phase = CompliantTouch::Phase;

/// A touch that has stuck again at its limit holds this share more, or rounding would let it go at once.
constexpr double sticking_margin = 1e-3;

void set_grip(CompliantTouch& touch, const Pressed<double>& now, bool is_sliding, const Vector<double>& grip) {
  touch.is_sliding = is_sliding;
  touch.grip.assign(grip.begin(), grip.end());
  touch.pose = now.frame.pose();
}

/// Sticks with a slack spring; the next review lets it slide if it must.
void release_grip(CompliantTouch& touch, const Pressed<double>& now) {
  touch.has_broken_away = false;
  touch.stretch = touch.stuck_under = 0;
  set_grip(touch, now, false, Vector<double>(now.sliding().size()));
}

bool review_phase(CompliantTouch& touch, const ContactLaw& law, const Pressed<double>& now, Review& review) {
  if (law.landing_damping > 0) {
    // The landing is over when the spring alone could no longer throw it off.
    const bool is_resting = touch.phase == Phase::resting;
    if (!review.crossed_sharply(
            is_resting ? 1 - now.closing / law.slow_speed
                       : std::max(2 * now.closing / law.slow_speed, now.spring() / (1.5 * law.weight)) - 1))
      return false;
    touch.phase = is_resting ? Phase::approaching : Phase::resting;
    return true;
  }
  if (law.material.restitution < ContactLaw::least_restitution) return false;
  // A touch that is driven harder after it began, as in Newton's cradle, is an impact at that higher speed.
  const double fastest = touch.phase == Phase::resting ? law.slow_speed : 2 * touch.impact_speed;
  if (touch.phase != Phase::rebounding && review.crossed_sharply(fastest - now.closing)) {
    touch.phase = Phase::approaching;
    touch.impact_speed = now.closing;
    return true;
  }
  if (touch.phase == Phase::resting ||
      !review.crossed_sharply(touch.phase == Phase::approaching ? now.closing : -now.closing))
    return false;
  touch.phase = touch.phase == Phase::approaching ? Phase::rebounding : Phase::resting;
  return true;
}

bool review_pressing(CompliantTouch& touch, const ContactLaw& law, const Pressed<double>& now, Review& review) {
  // The damper alone would push before the surfaces meet. At rest the spring ends that soon enough by itself.
  const bool is_at_rest = touch.is_pressing && touch.phase == Phase::resting;
  const double push =
      is_at_rest ? now.unclamped() : std::min(now.unclamped(), law.stiffness * now.depth + 2 * law.least_force);
  if (!review.crossed_sharply((touch.is_pressing ? push : -push) + law.least_force)) return false;
  touch.is_pressing = !touch.is_pressing;
  release_grip(touch, now);
  return true;
}

bool review_friction(CompliantTouch& touch, const ContactLaw& law, const Pressed<double>& now, Review& review) {
  if (!now.has_friction()) return false;
  const double pressing = std::max(0.0, now.normal_force());
  if (touch.is_sliding) {
    const double breakaway_speed = law.material.static_friction * law.weight / (law.damping + law.landing_damping) *
                                   (law.load_damping > 0 ? 1 : 0.02);
    if (!touch.has_broken_away && law.material.static_friction > law.material.friction &&
        review.crossed_sharply(breakaway_speed - dot(now.sliding(), now.grip()))) {
      touch.has_broken_away = true;
      return true;
    }
    if (!review.crossed_sharply(dot(now.sliding(), now.grip()) + law.least_force / law.damping)) return false;
    // A falling load would have it slide and stick at every instant, so then the spring gives up a little.
    const double kept = pressing < (1 - sticking_margin / 2) * std::exchange(touch.stuck_under, pressing) ? 0.8 : 1;
    touch.has_broken_away = false;
    set_grip(touch, now, false, (kept * std::min(touch.stretch, now.greatest_stretch())) * now.grip());
    return true;
  }
  const Vector<double> resistance = now.resistance();
  const double limit = law.material.static_friction * pressing * (touch.stuck_under > 0 ? 1 + sticking_margin : 1);
  if (!review.crossed_sharply(limit + 4 * law.least_force - norm(resistance))) return false;
  touch.stretch = std::max(0.0, dot(now.deflection(), direction_of(resistance)));
  set_grip(touch, now, true, direction_of(resistance));
  return true;
}

}  // namespace

double ContactLaw::impact_factor_for(double restitution) {
  if (restitution >= 1 || restitution < least_restitution) return 0;
  // Integrating m·δ″ = −S·(1 + α·δ′) over the impact gives x·(1 + e) = ln((1 + x)/(1 − e·x)), for x = α·speed.
  const auto excess = [&](double x) { return x * (1 + restitution) - std::log1p(x) + std::log1p(-restitution * x); };
  const double low = 0.5 * (1 - restitution);
  return find_crossing(excess, low, std::max(0.0, excess(low)), 1 / restitution, -INFINITY, 1e-12).before;
}

void begin_touch(const Features& features, CompliantTouch& touch, const ContactLaw& law, const Pass<double>& pass) {
  const Pressed<double> now(features, touch, law, pass);
  touch.impact_speed = now.closing;
  if (now.closing > law.slow_speed && law.material.restitution >= ContactLaw::least_restitution)
    touch.phase = Phase::approaching;
  // A surface that arrives sliding slides on, however hard the first instant presses it.
  if (norm(now.sliding()) > law.slow_speed) return set_grip(touch, now, true, direction_of(now.sliding()));
  release_grip(touch, now);
}

void review_touch(const Features& features, CompliantTouch& touch, const ContactLaw& law, Review& review) {
  const Pressed<double> now(features, touch, law, review.pass);
  if (review_phase(touch, law, now, review) || review_pressing(touch, law, now, review) ||
      review_friction(touch, law, now, review))
    review.happen(nullptr);
}

void rebase_touch(const Features& features, CompliantTouch& touch, const ContactLaw& law, const Pass<double>& pass) {
  const Pressed<double> now(features, touch, law, pass);
  if (now.has_friction()) {
    const double firmness = std::max(touch.firmness, 1 + now.square_share());
    const double slid = touch.is_sliding ? dot(now.frame.slip_since(touch.pose), now.grip()) : 0;
    touch.stretch = std::clamp(touch.stretch + slid, 0.0, now.greatest_stretch()) * touch.firmness / firmness;
    const Vector<double> grip =
        touch.is_sliding ? now.sliding_direction() : (touch.firmness / firmness) * now.deflection();
    set_grip(touch, now, touch.is_sliding, now.frame.tangential(now.frame.in_world(grip)));
    touch.firmness = firmness;
  }
  // An overlap shrinks as the two part, a little behind them so that they are free to.
  if (!touch.is_pressing) touch.sunk = std::clamp(1e-5 * pass.size - now.frame.gap, 0.0, touch.sunk);
}

}  // namespace hooke
