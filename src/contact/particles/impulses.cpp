#include "contact/particles/impulses.hpp"

#include <algorithm>

namespace hooke::particles {
namespace {

Xyz<> scaled(const Xyz<>& factors, const Xyz<>& vector) {
  return {factors.x * vector.x, factors.y * vector.y, factors.z * vector.z};
}

}  // namespace

inline Xyz<> Impulses::velocity_of(const Touching& contact) const {
  const Xyz<>& own = particles[contact.particle].velocity;
  if (contact.other >= 0) return own - particles[contact.other].velocity;
  return contact.body < 0 ? own : own - bodies[contact.body].velocity - cross(bodies[contact.body].spin, contact.arm);
}

inline Xyz<> Impulses::lead_of(const Touching& contact) const {
  const Xyz<>& own = particles[contact.particle].lead;
  return contact.other >= 0  ? own - particles[contact.other].lead
         : contact.body >= 0 ? own - bodies[contact.body].lead
                             : own;
}

inline void Impulses::apply(const Touching& contact, const Xyz<>& impulse) {
  Particle& own = particles[contact.particle];
  own.velocity = own.velocity + own.inverse_mass * impulse;
  if (contact.other >= 0) {
    Particle& other = particles[contact.other];
    other.velocity = other.velocity - other.inverse_mass * impulse;
  } else if (contact.body >= 0) {
    Body& body = bodies[contact.body];
    body.velocity = body.velocity - scaled(body.inverse_mass, impulse);
    body.spin = body.spin - body.inverse_inertia * cross(contact.arm, impulse);
  }
}

inline void Impulses::prepare(Touching& contact, double step, double skin) const {
  // An old overlap opens by this share of the particle's size in a step, which throws nothing.
  constexpr double recovery = 2e-4;
  const Xyz<>& normal = contact.normal;
  double along =
      particles[contact.particle].inverse_mass + (contact.other >= 0 ? particles[contact.other].inverse_mass : 0);
  double across = along;
  if (contact.body >= 0) {
    const Body& body = bodies[contact.body];
    const Matrix3<>& inverse = body.inverse_inertia;
    const Xyz<> lever = cross(contact.arm, normal);
    along += dot(normal, scaled(body.inverse_mass, normal)) + dot(lever, inverse * lever);
    // A bound for any direction of slip.
    across += std::max({body.inverse_mass.x, body.inverse_mass.y, body.inverse_mass.z}) +
              dot(contact.arm, contact.arm) * (inverse.columns[0].x + inverse.columns[1].y + inverse.columns[2].z);
  }
  contact.normal_mass = 1 / along;
  contact.sliding_mass = contact.body >= 0 ? 1 / across : contact.normal_mass;
  contact.least_rate = std::min(-contact.gap, std::max(recovery * contact.reach, skin)) / step;
  if (contact.material->restitution == 0) return;
  const double rate = dot(normal, velocity_of(contact)), lead = dot(normal, lead_of(contact));
  if (contact.gap + step * rate < 0)
    contact.least_rate = std::max(contact.least_rate, lead - contact.material->restitution * (rate - lead));
}

inline double Impulses::relax(Touching& contact) {
  const Xyz<> velocity = velocity_of(contact);
  const double rate = dot(contact.normal, velocity);
  const double impulse = std::max(0.0, contact.impulse + contact.normal_mass * (contact.least_rate - rate));
  if (impulse == 0 && contact.impulse == 0) return 0;
  Xyz<> friction = contact.friction - contact.sliding_mass * (velocity - rate * contact.normal);
  const double square = dot(friction, friction), most = contact.material->static_friction * impulse;
  contact.slides = square > most * most;
  if (contact.slides) friction = (contact.material->friction * impulse / std::sqrt(square)) * friction;
  const Xyz<> change = (impulse - contact.impulse) * contact.normal + (friction - contact.friction);
  contact.impulse = impulse;
  contact.friction = friction;
  apply(contact, change);
  return dot(change, change) / (contact.normal_mass * contact.normal_mass);
}

inline void Impulses::finish(const Touching& contact, double step) {
  Particle& own = particles[contact.particle];
  // What the rounds have left undone must not take a particle through the ground.
  if (const double rate = dot(contact.normal, own.velocity); contact.other < 0 && contact.body < 0 && rate < 0 &&
                                                             contact.gap + step * rate < -contact.reach / 2 &&
                                                             contact.reach > 0)
    own.velocity = std::clamp(contact.least_rate / rate, 0.0, 1.0) * own.velocity;
  if (contact.impulse == 0) return;
  own.impulse += contact.impulse;
  if (contact.other >= 0) particles[contact.other].impulse += contact.impulse;
  if (contact.body >= 0) bodies[contact.body].impulse += contact.impulse;
  const Xyz<> lead = lead_of(contact);
  const Xyz<> stopped = contact.slides ? std::min(0.0, dot(contact.normal, lead)) * contact.normal : lead;
  const double share = contact.other >= 0 ? own.inverse_mass * contact.normal_mass : 1;
  own.lead = own.lead - share * stopped;
  if (contact.other >= 0) particles[contact.other].lead = particles[contact.other].lead + (1 - share) * stopped;
}

void Impulses::solve(double step, double skin) {
  constexpr int most_rounds = 12;
  constexpr double settled = 1e-3;  // of the first round's change
  for (Touching& contact : contacts) prepare(contact, step, skin);
  double first = 0;
  for (int round = 0; round < (contacts.size() == 1 && contacts[0].body < 0 ? 1 : most_rounds); ++round) {
    double change = 0;
    for (Touching& contact : contacts) change += relax(contact);
    if (round == 0) first = change;
    if (change <= settled * settled * first) break;
  }
  for (const Touching& contact : contacts) finish(contact, step);
}

}  // namespace hooke::particles
