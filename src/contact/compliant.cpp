#include "contact/compliant.hpp"

#include "numeric/root.hpp"

namespace hooke {
namespace {

using Phase = CompliantTouch::Phase;

void set_grip(CompliantTouch& touch, const Pressed<double>& now, bool is_sliding, const Vector<double>& grip) {
  touch.is_sliding = is_sliding;
  touch.grip.assign(grip.begin(), grip.end());
  touch.pose = now.frame.pose();
}

/// Sticks with a slack spring; the next review lets it slide if it must.
void release_grip(CompliantTouch& touch, const Pressed<double>& now) {
  set_grip(touch, now, false, Vector<double>(now.sliding().size()));
}

bool review_phase(CompliantTouch& touch, const ContactLaw& law, const Pressed<double>& now, Review& review) {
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
  const double push = std::min(now.unclamped(), law.stiffness * now.depth + 2 * law.least_force);
  if (!review.crossed_sharply((touch.is_pressing ? push : -push) + law.least_force)) return false;
  touch.is_pressing = !touch.is_pressing;
  release_grip(touch, now);
  return true;
}

bool review_friction(CompliantTouch& touch, const ContactLaw& law, const Pressed<double>& now, Review& review) {
  if (!now.has_friction()) return false;
  const double pressing = std::max(0.0, now.normal_force());
  if (touch.is_sliding) {
    if (!review.crossed_sharply(dot(now.sliding(), now.grip()) + now.sticking_speed())) return false;
    set_grip(touch, now, false, (law.material.friction * pressing / law.stiffness) * now.sliding_direction());
    return true;
  }
  const Vector<double> resistance = now.resistance();
  if (!review.crossed_sharply(law.material.static_friction * pressing + 4 * law.least_force - norm(resistance)))
    return false;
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
  if (now.has_friction())
    set_grip(touch, now, touch.is_sliding,
             now.frame.tangential(now.frame.in_world(touch.is_sliding ? now.sliding_direction() : now.deflection())));
  if (!touch.is_pressing) touch.sunk = std::clamp(-now.frame.gap, 0.0, touch.sunk);
}

}  // namespace hooke
