#include "parts/springs/spring_law.hpp"
#include "model/elements/link_law.hpp"

namespace hooke {
namespace {

/// A path straight from one node's centre to another's. A net has thousands, and this way is several times quicker.
struct Chord {
  /// Its length is zero for any other path, and for coincident ends.
  Chord(const Path& path, const EvalContext<double>& context)
      : a(path.points.front().first), b(path.points.back().first) {
    if (path.points.size() > 2 || !path.axis.empty() || !path.points[0].at.empty() || !path.points[1].at.empty())
      return;
    double square = 0, parting = 0;
    for (int axis = 0; axis < context.dimensions; ++axis) {
      const double offset = context.position[b + axis] - context.position[a + axis];
      square += offset * offset;
      parting += offset * (context.velocity[b + axis] - context.velocity[a + axis]);
    }
    if (square > 0) length = {std::sqrt(square), parting / std::sqrt(square)};
  }

  void pull(const EvalContext<double>& context, double tension) const {
    const double per_length = tension / length.value;
    for (int axis = 0; axis < context.dimensions; ++axis) {
      const double force = per_length * (context.position[b + axis] - context.position[a + axis]);
      context.force[a + axis] += force;
      context.force[b + axis] -= force;
    }
  }

  int a, b;
  Measure<double> length{0, 0};
};

/// Compiled whole, as calls would cost more than a plain elastic's arithmetic. False if the path is no chord.
template <class Tension>
[[gnu::flatten]] bool pull_chord(const Path& path, const EvalContext<double>& context, const Tension& tension) {
  const Chord chord(path, context);
  if (chord.length.value > 0) chord.pull(context, tension(chord.length));
  return chord.length.value > 0;
}

Measure<double> length_of(const Path& path, const EvalContext<double>& context) {
  const Chord chord(path, context);
  return chord.length.value > 0 ? chord.length : path.measure(context);
}

}  // namespace

/// The spring at one length and rate. `follows_kinks` ignores the discrete states of its kinks.
template <class T>
struct Spring::Loaded {
  Loaded(const Spring& of, const EvalContext<T>& at, const Measure<T>& measure, bool steps_over_kinks)
      : spring(of),
        context(at),
        follows_kinks(steps_over_kinks),
        length(measure),
        rest(spring.rest_length(context)),
        extension(length.value - rest),
        rate(spring.side != 0 ? length.rate - spring.rest_length.rate(context) : length.rate),
        stiffness(spring.is_per_strain ? spring.stiffness / rest : T(spring.stiffness)) {}

  [[nodiscard]] double state(Slot slot) const { return context.discrete[spring.first_discrete + slot]; }
  [[nodiscard]] bool yields() const { return std::isfinite(spring.yield_force); }
  [[nodiscard]] std::array<T, 3> law_inputs() const { return {extension, rate, length.value}; }

  /// The way that the slider is moving, or zero.
  [[nodiscard]] double flow() const {
    if (context.is_stiffest) return 0;
    if (!follows_kinks) return state(yielding);
    const double load = value_of(stiffness) * (value_of(extension) - state(plastic));
    return std::abs(load) > spring.yield_force * (1 - tolerance::force_tie) && load * spring.side >= 0
               ? std::copysign(1.0, load)
               : 0;
  }
  /// How fast the slider moves the way that it flows. A muscle of fixed rigidity yields later as it lengthens.
  [[nodiscard]] double sliding_rate(double way, double rest_rate) const {
    const double band_rate = spring.is_per_strain ? spring.yield_force / spring.stiffness * rest_rate : 0;
    return way * (length.rate - rest_rate) - band_rate;
  }
  [[nodiscard]] T slid() const {
    const double way = flow();
    return way == 0 ? T(state(plastic)) : extension - way * spring.yield_force / stiffness;
  }
  /// The extension from where the elastic force is zero.
  [[nodiscard]] T stretch() const {
    return yields() ? link_law::stretch_of(T(spring.hardening), slid(), extension) : extension;
  }

  [[nodiscard]] bool is_past_limit() const {
    if (std::isinf(spring.elastic_limit)) return false;
    if (context.is_stiffest) return spring.stiffness_beyond > value_of(stiffness);
    return follows_kinks ? value_of(extension) > spring.elastic_limit : state(is_beyond) != 0;
  }
  [[nodiscard]] bool acts() const {
    if (spring.side == 0 || context.is_stiffest) return true;
    return follows_kinks ? spring.side * value_of(stretch()) > 0 : static_cast<Tautness>(state(tautness)) != slack;
  }

  [[nodiscard]] T by_law() const {
    std::array<T, 3> inputs = law_inputs();
    const T force = spring.law->evaluate(context, inputs.data(), follows_kinks);
    if (spring.side * value_of(extension) >= 0 || !std::isnan(value_of(force))) return force;
    // A step looks past the point of going slack, where a one-sided law such as extension^1.5 need have no value.
    inputs[0] = -extension;
    const T mirrored = spring.law->evaluate(context, inputs.data(), follows_kinks);
    inputs[0] = T(0.0);
    return 2.0 * spring.law->evaluate(context, inputs.data(), follows_kinks) - mirrored;
  }
  [[nodiscard]] T elastic() const {
    if (spring.law != nullptr) return by_law();
    if (spring.elastic_law) return spring.elastic_law->force(extension);
    if (!is_past_limit()) return link_law::elastic_force(stiffness, stretch());
    return link_law::kinked_force(stiffness, T(spring.stiffness_beyond), extension, extension - spring.elastic_limit);
  }
  [[nodiscard]] T with_damper() const {
    using std::sqrt;
    const T own = spring.is_ratio ? spring.damping * sqrt(stiffness) : T(spring.damping);
    return elastic() + link_law::damping_force(own + spring.proportional.time(context) * stiffness, rate);
  }
  /// Before the activation.
  [[nodiscard]] T tension() const {
    if (!acts()) return T(0.0);
    const T force = with_damper();
    if (spring.side == 0) return force;
    // Engaged while slack, it has its stiffness but no load: a load on a short link would count as far stiffer.
    if (context.is_stiffest) return spring.side * value_of(force) > 0 ? force : force - value_of(force);
    return (follows_kinks ? spring.side * value_of(force) > 0 : state(is_pulling) != 0) ? force : T(0.0);
  }

  [[nodiscard]] double energy() const {
    if (spring.law != nullptr) return 0;
    const double locked = yields() ? 0.5 * link_law::twice_locked_energy(stiffness, spring.hardening, slid()) : 0;
    if (!acts()) return locked;
    if (spring.elastic_law) return spring.elastic_law->energy(extension);
    if (!is_past_limit()) return locked + 0.5 * elastic() * stretch();
    return 0.5 * link_law::twice_kinked_energy(stiffness, spring.stiffness_beyond, extension,
                                               extension - spring.elastic_limit);
  }

  const Spring& spring;
  const EvalContext<T>& context;
  bool follows_kinks;
  Measure<T> length;
  T rest, extension, rate, stiffness;
};

template <class T>
void Spring::apply(const EvalContext<T>& context) const {
  if (activation.is_broken(context)) return;
  const auto tension = [&](const Measure<T>& length) {
    return activation.value(context) * Loaded<T>(*this, context, length, context.follows_kinks).tension();
  };
  if constexpr (std::is_same_v<T, double>)
    if (pull_chord(path, context, tension)) return;
  path.act(context, tension);
}
template void Spring::apply(const EvalContext<double>&) const;
template void Spring::apply(const EvalContext<Dual>&) const;

StoredEnergy Spring::stored(const EvalContext<double>& context) const {
  return {Loaded<double>(*this, context, length_of(path, context), true).energy(), activation.value(context)};
}

void Spring::add_power(const EvalContext<double>& context, Power& power) const {
  if (activation.is_broken(context)) return;
  const Loaded<double> now(*this, context, length_of(path, context), context.follows_kinks);
  const double share = activation.value(context), rest_rate = rest_length.rate(context);
  const double elastic = law == nullptr && now.acts() ? now.elastic() : 0;
  const double way = now.yields() ? now.flow() : 0, sliding = way != 0 ? now.sliding_rate(way, rest_rate) : 0;
  power.dissipated += share * (now.tension() - elastic) * now.rate;
  // While the discrete state holds, the rate goes on smoothly through zero: a kink would spoil the step in which it
  // turns.
  if (context.follows_kinks ? sliding > 0 : way != 0)
    power.dissipated += share * (1 - hardening) * yield_force * sliding;
  power.supplied -= share * (side != 0 ? now.tension() : elastic) * rest_rate;
  if (is_per_strain && rest_rate != 0) {
    // A muscle of fixed rigidity stiffens as it shortens: ∂U/∂k · dk/dt.
    const double by_stiffness =
        now.is_past_limit() ? elastic_limit * (now.extension - elastic_limit / 2) : now.energy() / now.stiffness;
    power.supplied -= share * by_stiffness * now.stiffness / now.rest * rest_rate;
  }
  activation.add_power(context, now.energy(), power);
}

void Spring::check_side(EventContext& events, const Loaded<double>& now, double noise) const {
  const double reach = side * now.stretch();
  const auto was = static_cast<Tautness>(now.state(tautness));
  // A bumper's clearance is a V as its ends fly by each other. As a difference of squares it is a parabola.
  const double touching = now.length.value - now.stretch();
  const double add_force = side < 0 && path.axis.empty() && touching > 0 ? (now.length.value / touching + 1) / 2 : 1;
  if (events.crossed(noise + (was == undecided ? -std::abs(reach) : was == taut ? reach : -reach * add_force)))
    events.set_state(first_discrete + tautness, reach > 0 ? taut : slack,
                     was == undecided ? nullptr
                     : reach > 0      ? "taut"
                                      : "slack");
  if (!now.acts() || (law == nullptr && damping + proportional.time(events.context) == 0)) return;
  const double pull = side * now.with_damper();
  const bool pulls = now.state(is_pulling) != 0;
  if (events.crossed((pulls ? pull : -pull) + 2 * now.stiffness * noise))
    events.set_state(first_discrete + is_pulling, pulls ? 0 : 1);
}

void Spring::check_yield(EventContext& events, const Loaded<double>& now, double noise) const {
  // An undamped spring rings back to the very edge of yield, and the solver's error carries it over at a crawl. Such a
  // start is reported only once it has led to some real flow.
  constexpr double crawl = 0.02, real_flow = 1e-4;
  const double band = yield_force / now.stiffness, way = now.state(yielding),
               rest_rate = rest_length.rate(events.context);
  const double trial = now.extension - now.state(plastic);
  if (way == 0) {
    if (!events.crossed(band + noise - (side == 0 ? std::abs(trial) : side * trial))) return;
    const double new_way = std::copysign(1.0, trial), speed = std::abs(now.sliding_rate(new_way, rest_rate));
    const bool is_doubtful = speed < crawl * now.state(fastest_yield);
    events.remember(first_discrete + fastest_yield, std::max(speed, now.state(fastest_yield)));
    events.remember(first_discrete + unreported_from, is_doubtful ? now.state(plastic) : INFINITY);
    return events.set_state(first_discrete + yielding, new_way, is_doubtful ? nullptr : "yield");
  }
  if (const double from = now.state(unreported_from);
      std::isfinite(from) && events.crossed((1 + real_flow) * band - way * (now.extension - from)))
    events.set_state(first_discrete + unreported_from, INFINITY, "yield");
  if (events.is_handling() && way * trial > band) events.remember(first_discrete + plastic, now.extension - way * band);
  const bool has_sprung_back = events.is_handling() && way * trial < band - 2 * noise;
  if (events.crossed(now.sliding_rate(way, rest_rate) + noise) || has_sprung_back)
    events.set_state(first_discrete + yielding, 0);
}

void Spring::check_events(EventContext& events) const {
  const EvalContext<double>& context = events.context;
  if (!path.rims.empty()) path.follow_rims(events);
  const bool has_discrete_states =
      side != 0 || law != nullptr || std::isfinite(elastic_limit) || std::isfinite(yield_force);
  if (!has_discrete_states && activation.broken < 0) return;
  const Measure<double> length = length_of(path, context);
  const Loaded<double> now(*this, context, length, false);
  const double noise = events.length_noise(path.points.front()) + tolerance::few_roundings * std::abs(length.value);
  if (law != nullptr) events.follow(*law, now.law_inputs().data(), false);
  if (activation.is_broken(context)) return;
  if (now.yields()) check_yield(events, now, noise);
  if (std::isfinite(elastic_limit)) {
    const double past = now.extension - elastic_limit;
    if (events.crossed((now.is_past_limit() ? past : -past) + noise))
      events.set_state(first_discrete + is_beyond, past > 0 ? 1 : 0);
  }
  if (side != 0) check_side(events, now, noise);
  if (activation.broken < 0) return;
  const auto load = [&](double signed_load) { return side == 0 ? std::abs(signed_load) : side * signed_load; };
  const double share = activation.value(context);
  activation.check_events(events, load(share * Loaded<double>(*this, context, length, events.is_handling()).tension()),
                          break_force);
  activation.check_events(
      events, load(now.extension),
      std::isinf(break_strain) ? break_extension : std::min(break_extension, break_strain * std::abs(now.rest)));
}

std::optional<double> Spring::inversion(const EvalContext<double>& before, const EvalContext<double>& after,
                                        double miss) const {
  const bool is_elastic = stiffness > 0 || law != nullptr || elastic_law;
  if (side > 0 || !is_elastic || path.points.size() > 2 || !path.axis.empty()) return std::nullopt;
  const auto offset = [&](const EvalContext<double>& context) {
    return Pair<double>(context, path.points[0], path.points[1]).offset;
  };
  const Vector<double> from = offset(before), to = offset(after);
  if (dot(from, to) > 0 || activation.value(after) == 0) return std::nullopt;
  return passes_zero(from, to, miss * rest_length(after));
}

double Spring::output(int which, const Evaluation& evaluation) const {
  const EvalContext<double>& context = evaluation.context;
  const Measure<double> length = length_of(path, context);
  switch (static_cast<SpringOutput>(which)) {
    case SpringOutput::length: return length.value;
    case SpringOutput::extension: return length.value - rest_length(context);
    case SpringOutput::rate: return length.rate;
    case SpringOutput::force: {
      const Loaded<double> now(*this, context, length, context.follows_kinks);
      // A discrete state is held until rounding can no longer explain the sign, and that sliver is not reported.
      const double tension = activation.is_broken(context) ? 0 : activation.value(context) * now.tension();
      return side * tension < 0 ? 0 : tension;
    }
    case SpringOutput::energy: break;
  }
  const StoredEnergy held = stored(context);
  return held.activation * held.energy;
}

}  // namespace hooke
