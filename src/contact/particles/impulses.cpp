#include "contact/particles/impulses.hpp"

#include <algorithm>
#include <utility>

namespace hooke::particles {
namespace {

Xyz<> scaled(const Xyz<>& factors, const Xyz<>& vector) {
  return {factors.x * vector.x, factors.y * vector.y, factors.z * vector.z};
}

bool is_with_ground(const Touching& contact) { return contact.other < 0 && contact.body < 0; }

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

inline double Impulses::prepare(Touching& contact) const {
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
  contact.least_rate = std::min(-contact.gap, is_with_ground(contact) ? skin_ : 0) / step_;
  contact.last_impulse = dot(normal, contact.impulse);
  const double rate = dot(normal, velocity_of(contact)), lead = dot(normal, lead_of(contact));
  if (contact.material->restitution > 0 && contact.gap + step_ * rate < 0)
    contact.least_rate = std::max(contact.least_rate, lead - contact.material->restitution * (rate - lead));
  return std::max(contact.least_rate - rate, std::abs(lead));
}

/// The share α that makes α·p·(u − least rate) + α²/2·p·Δu least.
void Impulses::warm_start(std::span<Touching> island) {
  const auto work = [&] {
    double sum = 0;
    for (const Touching& contact : island)
      if (contact.last_impulse > 0)
        sum += dot(contact.impulse, velocity_of(contact)) - contact.last_impulse * contact.least_rate;
    return sum;
  };
  for (Touching& contact : island)
    if (!(contact.last_impulse > 0)) contact.impulse = {};
  const double before = work();
  if (before < 0)
    for (const Touching& contact : island) apply(contact, contact.impulse);
  const double after = before < 0 ? work() : 0, share = before >= 0 ? 0 : after > 0 ? before / (before - after) : 1;
  for (Touching& contact : island) {
    if (before < 0 && share < 1) apply(contact, (share - 1) * contact.impulse);
    contact.impulse = share * contact.impulse;
  }
}

inline void Impulses::relax(Touching& contact) {
  const Xyz<> velocity = velocity_of(contact);
  const double rate = dot(contact.normal, velocity), so_far = dot(contact.normal, contact.impulse);
  const double pressure = std::max(0.0, so_far + contact.normal_mass * (contact.least_rate - rate));
  contact.change = {};
  if (pressure == 0 && so_far == 0) return;
  Xyz<> friction =
      contact.impulse - so_far * contact.normal - contact.sliding_mass * (velocity - rate * contact.normal);
  const double square = dot(friction, friction), most = contact.material->static_friction * pressure;
  contact.slides = square > most * most;
  if (contact.slides) friction = (contact.material->friction * pressure / std::sqrt(square)) * friction;
  const Xyz<> impulse = pressure * contact.normal + friction;
  contact.change = impulse - std::exchange(contact.impulse, impulse);
  apply(contact, contact.change);
}

void Impulses::iterate(std::span<Touching> island, double speed) {
  constexpr double settled = 1e-3;  // of the speed
  constexpr std::size_t work = 30'000, fewest_rounds = 10, most_rounds = 300;
  const std::size_t rounds =
      island.size() == 1 && island[0].body < 0 ? 1 : std::clamp(work / island.size(), fewest_rounds, most_rounds);
  double last_square = 0;
  for (std::size_t round = 1;; ++round) {
    double square = 0, greatest = 0;
    for (Touching& contact : island) {
      relax(contact);
      const double own = dot(contact.change, contact.change) / contact.normal_mass;
      square += own;
      greatest = std::max(greatest, own / contact.normal_mass);
    }
    if (round == rounds || greatest <= settled * settled * speed * speed) return;
    const double momentum = square < last_square ? square / last_square : 0;
    last_square = square;
    for (Touching& contact : island) {
      const Xyz<> more = momentum * contact.direction;
      contact.direction = more + contact.change;
      if (more == Xyz<>{}) continue;
      contact.impulse = contact.impulse + more;
      apply(contact, more);
    }
  }
}

/// What the rounds have left undone must not take a particle through the ground. In a narrow crease it stops short.
void Impulses::keep_above_ground(std::span<const Touching> island) {
  constexpr int rounds = 8;
  bool is_deep = true;
  for (int round = 0; round <= rounds && std::exchange(is_deep, false); ++round) {
    for (const Touching& contact : island) {
      Xyz<>& velocity = particles[contact.particle].velocity;
      const double rate = dot(contact.normal, velocity);
      if (!is_with_ground(contact) || rate >= 0 || std::max(contact.gap, 0.0) + step_ * rate > -contact.reach / 4)
        continue;
      is_deep = true;
      velocity = round < rounds ? velocity + (contact.least_rate - rate) * contact.normal
                                : std::clamp(contact.least_rate / rate, 0.0, 1.0) * velocity;
    }
  }
}

inline void Impulses::finish(const Touching& contact) {
  // An overlap beyond this share of the reach is the solver's, and a step takes out a tenth of it.
  constexpr double allowed = 0.02, recovery = 0.1;
  Particle& own = particles[contact.particle];
  Particle* other = contact.other >= 0 ? &particles[contact.other] : nullptr;
  if (const double depth = -contact.gap - allowed * contact.reach; depth > 0 && !contact.keeps_overlap) {
    const double share = other != nullptr ? own.inverse_mass * contact.normal_mass : 1;
    own.shift = own.shift + (share * recovery * depth) * contact.normal;
    if (other != nullptr) other->shift = other->shift + ((share - 1) * recovery * depth) * contact.normal;
  }
  const double pressure = dot(contact.normal, contact.impulse);
  if (!(pressure > 0)) return;
  // An impact's impulse does not go on.
  const Xyz<> lasting = std::clamp(contact.last_impulse / pressure, 0.0, 1.0) * contact.impulse;
  own.impulse += pressure;
  own.lead = own.lead + (own.inverse_mass / 2) * lasting;
  if (other != nullptr) {
    other->impulse += pressure;
    other->lead = other->lead - (other->inverse_mass / 2) * lasting;
  } else if (contact.body >= 0) {
    Body& body = bodies[contact.body];
    body.impulse += pressure;
    body.lasting_impulse = body.lasting_impulse - lasting;
    body.lasting_moment = body.lasting_moment - cross(contact.arm, lasting);
  }
}

void Impulses::solve(std::span<Touching> island) {
  double speed = 0;
  for (Touching& contact : island) speed = std::max(speed, prepare(contact));
  if (island.size() > 1 || island[0].body >= 0)
    warm_start(island);
  else
    island[0].impulse = {};
  iterate(island, speed);
  keep_above_ground(island);
  for (const Touching& contact : island) finish(contact);
}

void Impulses::solve_alone(std::span<Touching> contacts) {
  solve(contacts);
  Xyz<>& lead = particles[contacts[0].particle].lead;
  for (const Touching& contact : contacts)
    if (dot(contact.normal, contact.impulse) > 0)
      lead = contact.slides ? lead - std::min(0.0, dot(contact.normal, lead)) * contact.normal : Xyz<>{};
}

}  // namespace hooke::particles
