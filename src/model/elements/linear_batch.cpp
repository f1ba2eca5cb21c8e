#include "model/elements/linear_batch.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <type_traits>

#include "base/ranges.hpp"
#include "model/elements/geometry.hpp"
#include "model/elements/link_law.hpp"
#include "model/elements/planar_links.hpp"

namespace hooke {
namespace {

using namespace link_law;

/// So many links have too little to overlap, and would only wait on the buffers of the passes that serve many.
constexpr int few_links = 4;

/// Ends that coincide are parting along their relative velocity, so that is the link's direction.
template <class T>
[[gnu::noinline]] double parting_speed(const T* from, const T* to, int dimensions) {
  double square = 0;
  for (int axis = 0; axis < dimensions; ++axis) square += std::pow(value_of(to[axis]) - value_of(from[axis]), 2);
  return std::sqrt(square);
}

/// k·p + c·v − k·rest_length·u, in which a spring of no rest length keeps its stiffness and damping in the Jacobian.
template <class T>
[[gnu::noinline]] void pull_coincident(const EvalContext<T>& context, int a, int b, double stiffness, double damping,
                                       double rest_length) {
  const double speed = parting_speed(context.velocity + a, context.velocity + b, context.dimensions);
  for (int axis = 0; axis < context.dimensions; ++axis) {
    const T velocity = context.velocity[b + axis] - context.velocity[a + axis];
    const double direction = speed > 0 ? value_of(velocity) / speed : 0;
    const T force =
        linear_tension(stiffness, damping,
                       context.position[b + axis] - context.position[a + axis] - rest_length * direction, velocity);
    context.force[a + axis] += force;
    context.force[b + axis] -= force;
  }
}

}  // namespace

/// One link's measures. `FixedDimensions` is zero where they are known only at run time.
template <int FixedDimensions, class T>
struct LinearBatch::Link {
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): only `dimensions` components are used
  [[gnu::always_inline]] Link(const LinearBatch& batch, int link, const EvalContext<T>& context)
      : dimensions(FixedDimensions > 0 ? FixedDimensions : context.dimensions),
        a(batch.first_position_ + batch.links_.a[link] * dimensions),
        b(batch.first_position_ + batch.links_.b[link] * dimensions),
        stiffness(batch.links_.stiffness[link]),
        damping(batch.links_.damping[link]),
        rest_length(batch.links_.rest_length(link)) {
    using std::sqrt;
    T square(0.0), closing(0.0);
    for (int axis = 0; axis < dimensions; ++axis) {
      offset[axis] = context.position[b + axis] - context.position[a + axis];
      square += offset[axis] * offset[axis];
      closing += offset[axis] * (context.velocity[b + axis] - context.velocity[a + axis]);
    }
    if constexpr (FixedDimensions == 1)
      length = value_of(square) > 0 ? abs(offset[0]) : T(0.0);
    else
      length = sqrt(square);
    inverse_length = value_of(length) > 0 ? 1.0 / length : T(0.0);
    rate = closing * inverse_length;
    if (value_of(length) == 0) [[unlikely]]
      rate = T(parting_speed(context.velocity + a, context.velocity + b, dimensions));
  }

  [[nodiscard]] T tension() const { return linear_tension(stiffness, damping, length - rest_length, rate); }
  [[nodiscard]] T energy() const {
    return 0.5 * elastic_force(stiffness, length - rest_length) * (length - rest_length);
  }

  [[gnu::always_inline]] void pull(const EvalContext<T>& context) const {
    if (value_of(length) == 0) [[unlikely]]
      return pull_coincident(context, a, b, stiffness, damping, rest_length);
    pull(context, tension());
  }
  [[gnu::always_inline]] void pull(const EvalContext<T>& context, const T& force_along) const {
    const T per_length = force_along * inverse_length;
    if constexpr (FixedDimensions == 2) {
      // Stored as they will be read, in pairs, or the reading would stall.
      const Lanes force = per_length * Lanes{offset[0], offset[1]};
      const TwoPlaces near{static_cast<std::size_t>(a)}, far{static_cast<std::size_t>(b)};
      near.set(context.force, near(context.force) + force);
      return far.set(context.force, far(context.force) - force);
    }
    for (int axis = 0; axis < dimensions; ++axis) {
      const T force = per_length * offset[axis];
      context.force[a + axis] += force;
      context.force[b + axis] -= force;
    }
  }

  int dimensions, a, b;
  double stiffness, damping, rest_length;
  std::array<T, (FixedDimensions > 0 ? FixedDimensions : most_dimensions)> offset;
  T length, inverse_length, rate;
};

/// A link under its law, as the kernel has it. `waves` are those of all the muscles.
template <int FixedDimensions, class T>
struct LinearBatch::LawLink {
  [[gnu::always_inline]] LawLink(const LinearLinks& links, int number, const Link<FixedDimensions, T>& of,
                                 const double* discrete, const Measure<double>* waves)
      : link(of),
        law(links.law(number)),
        constants{T(link.stiffness),
                  T(link.damping),
                  T(law.elastic_limit),
                  T(law.stiffness_beyond),
                  T(law.kind.yields ? links.band(number) : 0),
                  T(law.hardening)},
        state(law.kind.has_state() ? discrete[links.slot(number)] : 0),
        rest(rest_of(links, number, waves)),
        rate(law.kind.side != 0 ? link.rate - rest.rate : link.rate),
        response(law.kind, constants, link.length - rest.value, rate, T(holds() ? state : 0)) {}

  [[nodiscard]] bool holds() const { return state != LinearLinks::broken; }
  [[nodiscard]] T tension() const { return holds() ? response.tension : T(0.0); }
  [[nodiscard]] T energy() const { return holds() ? 0.5 * response.twice_energy(law.kind, constants) : T(0.0); }

  const Link<FixedDimensions, T>& link;
  const LinkLaw& law;
  LawConstants<T> constants;
  double state;
  Measure<double> rest;
  T rate;
  LinkResponse<T> response;

 private:
  [[nodiscard]] Measure<double> rest_of(const LinearLinks& links, std::size_t number,
                                        const Measure<double>* waves) const {
    Measure<double> sum{link.rest_length, 0};
    if (law.kind.muscle < 0) return sum;
    const Muscle& muscle = links.muscles[law.kind.muscle];
    for (const Measure<double>* wave = waves + muscle.first_wave; const LinkValues& amplitudes : muscle.amplitudes) {
      const double amplitude = amplitudes[number - muscle.first_link];
      sum = {sum.value + amplitude * wave->value, sum.rate + amplitude * wave->rate};
      ++wave;
    }
    return sum.value > 0 ? sum : Measure<double>{0, 0};
  }
};

std::vector<Measure<double>> LinearBatch::waves_at(const EvalContext<double>& context) const {
  std::vector<Measure<double>> values;
  values.reserve(waves_.size());
  for (const Signal& wave : waves_) values.push_back(wave.measure(context));
  return values;
}

template <class Visit>
void LinearBatch::for_each_with_law(const EvalContext<double>& context, Visit visit) const {
  const std::vector<Measure<double>> waves = waves_at(context);
  int number = 0;
  for_each(context, [&]<int Dimensions>(const Link<Dimensions, double>& link) {
    visit(LawLink<Dimensions, double>(links_, number++, link, context.discrete, waves.data()));
  });
}

template <class Visit>
void LinearBatch::for_each(const EvalContext<double>& context, Visit visit) const {
  const auto loop = [&]<int Dimensions>(std::integral_constant<int, Dimensions>) {
    const bool is_large = links_.derives_rest_lengths();
    for (int link = 0, count = size(); link < count; ++link) {
      if (is_large) [[unlikely]] {
        links_.fetch_drawn_ahead(link);
        links_.fetch_ahead(link, context.position + first_position_, dimensions_);
        links_.fetch_ahead(link, context.velocity + first_position_, dimensions_);
      }
      visit(Link<Dimensions, double>(*this, link, context));
    }
  };
  switch (dimensions_) {
    case 1: return loop(std::integral_constant<int, 1>());
    case 2: return loop(std::integral_constant<int, 2>());
    case 3: return loop(std::integral_constant<int, 3>());
    default: return loop(std::integral_constant<int, 0>());
  }
}

void LinearBatch::lay_out(int dimensions, int first_position) {
  dimensions_ = dimensions;
  first_position_ = first_position;
}

void LinearBatch::reserve(std::size_t more) {
  const std::size_t total = links_.size() + more;
  if (total <= links_.a.capacity() || more < links_.size()) return;
  links_.reserve(total);
}

void LinearBatch::derive_rest_lengths(const double* position) {
  constexpr std::size_t fewest = 100'000;  // less than a megabyte is not worth the time
  links_.derive_rest_lengths(position + first_position_, dimensions_, fewest);
}

void LinearBatch::add(Label label, int a, int b, double stiffness, double damping, double rest_length,
                      const LinkLaw& law, int slot) {
  if (runs_.empty() || runs_.back().label.part != label.part ||
      runs_.back().label.ordinal + size() - runs_.back().first != label.ordinal)
    runs_.push_back({size(), label});
  constexpr std::size_t shortest_rope = 16;
  const std::size_t count = links_.size();
  if (count == 0 || a != links_.a.back() + 1 || b != links_.b.back() + 1) rope_start_ = count;
  if (count + 1 - rope_start_ == shortest_rope) ropes_.emplace_back(rope_start_, count);
  if (count + 1 - rope_start_ >= shortest_rope) ++ropes_.back().second;
  links_.add(a, b, stiffness, damping, rest_length, law, slot);
}

int LinearBatch::add_muscle(const std::vector<Signal>& waves) {
  links_.muscles.push_back({links_.size(), waves_.size(), std::vector<LinkValues>(waves.size())});
  waves_.insert(waves_.end(), waves.begin(), waves.end());
  return static_cast<int>(links_.muscles.size()) - 1;
}

int LinearBatch::count_broken(int part, const double* discrete) const {
  int count = 0;
  for (auto run = runs_.begin(); run != runs_.end() && links_.has_laws(); ++run)
    for (int link = run->first, end = run + 1 != runs_.end() ? run[1].first : size();
         link < end && run->label.part == part; ++link)
      count += links_.is_broken(link, discrete) ? 1 : 0;
  return count;
}

Label LinearBatch::label(int element) const {
  const Run& run =
      *std::prev(ranges::upper_bound(runs_, element, [](int link, const Run& other) { return link < other.first; }));
  return {run.label.part, run.label.ordinal + element - run.first};
}

void LinearBatch::touched(int element, std::vector<int>& coordinates) const {
  coordinates.clear();
  for (const int node : {links_.a[element], links_.b[element]})
    for (int axis = 0; axis < dimensions_; ++axis) coordinates.push_back(first_position_ + node * dimensions_ + axis);
}

[[gnu::flatten]] void LinearBatch::apply(const EvalContext<double>& context) const {
  if (links_.has_laws()) [[unlikely]]
    return pull_with_laws(context);
  if (dimensions_ == 2 && size() > few_links && !links_.derives_rest_lengths()) return pull_many(context);
  for_each(context, [&](const auto& link) { link.pull(context); });
}

[[gnu::noinline]] void LinearBatch::pull_with_laws(const EvalContext<double>& context) const {
  for_each_with_law(context, [&](const auto& now) { now.link.pull(context, now.tension()); });
}

/// In the plane, with stored rest lengths.
[[gnu::flatten, gnu::noinline]] void LinearBatch::pull_many(const EvalContext<double>& context) const {
  const planar::Nodes nodes{context.position + first_position_, context.velocity + first_position_,
                            context.force + first_position_};
  std::size_t first = 0;
  const auto pull_up_to = [&](std::size_t last, auto is_rope) __attribute__((always_inline)) {
    for (std::size_t count = 0; first < last; first += count) {
      // The last two blocks are shared out, so that neither is too short for a rope.
      const std::size_t left = last - first;
      count = left <= planar::block ? left : std::min(planar::block, left / 2);
      const auto pull = [&links = links_, first, count, nodes ](auto width) __attribute__((always_inline)) {
        return decltype(is_rope)::value ? planar::pull_rope(width, links, first, count, nodes)
                                        : planar::pull(width, links, first, count, nodes);
      };
      if (count > few_links && in_widest_lanes(count, pull)) continue;
      for (std::size_t link = first; link < first + count; ++link)
        Link<2, double>(*this, static_cast<int>(link), context).pull(context);
    }
  };
  for (const auto& [start, end] : ropes_) {
    pull_up_to(start, std::false_type());
    pull_up_to(end, std::true_type());
  }
  pull_up_to(links_.size(), std::false_type());
}

void LinearBatch::apply(int element, const EvalContext<Dual>& context, const double* /*multipliers*/) const {
  const Link<0, Dual> link(*this, element, context);
  if (links_.law(element).kind == LawKind{}) return link.pull(context);
  std::vector<Measure<double>> waves;
  for (const Signal& wave : waves_) waves.push_back({value_of(wave(context)), 0});
  const LawLink<0, Dual> now(links_, element, link, context.discrete, waves.data());
  const Dual stiffest = linear_tension(links_.greatest_stiffness(element), link.damping, link.length, link.rate);
  link.pull(context,
            context.is_stiffest && now.holds() ? stiffest + value_of(now.tension() - stiffest) : now.tension());
}

void LinearBatch::add_energy(const EvalContext<double>& context, double& energy,
                             std::vector<StoredEnergy>* /*stored*/) const {
  double sum = 0;
  const auto add = [&](const auto& link) { sum += link.energy(); };
  links_.has_laws() ? for_each_with_law(context, add) : for_each(context, add);
  energy += sum;
}

void LinearBatch::add_power(const EvalContext<double>& context, Power& power) const {
  // What yield takes is not a power: the kernel books it as the links flow.
  if (links_.has_laws())
    return for_each_with_law(context, [&](const auto& now) {
      if (!now.holds()) return;
      power.dissipated += (now.response.tension - now.response.elastic) * now.rate;
      power.supplied -= (now.law.kind.side != 0 ? now.response.tension : now.response.elastic) * now.rest.rate;
    });
  double sum = 0;
  for_each(context, [&](const auto& link) { sum += damping_force(link.damping, link.rate) * link.rate; });
  power.dissipated += sum;
}

/// A link that is drawn, or made by a change, past its yield has flowed already.
void LinearBatch::check_events(EventContext& events) const {
  if (!events.is_handling() || !links_.has_laws()) return;
  int link = 0;
  for_each_with_law(events.context, [&](const auto& now) {
    if (now.law.kind.yields && now.holds()) events.remember(links_.slot(link), now.response.slid);
    ++link;
  });
}

void LinearBatch::find_inversions(const EvalContext<double>& before, const EvalContext<double>& after, double miss,
                                  std::vector<Inversion>& found) const {
  const double *from = before.position + first_position_, *to = after.position + first_position_;
  const auto search = [&](const auto dimensions) {
    for (int link = 0, count = size(); link < count; ++link) {
      const int a = links_.a[link] * dimensions, b = links_.b[link] * dimensions;
      double along = 0;
      for (int axis = 0; axis < dimensions; ++axis)
        along += (from[b + axis] - from[a + axis]) * (to[b + axis] - to[a + axis]);
      if (along > 0 || links_.stiffness[link] == 0 || links_.law(link).kind.side > 0 ||
          links_.is_broken(link, after.discrete))
        continue;
      const auto offset = [&](const double* position) {
        return Vector<double>(position + b, dimensions) - Vector<double>(position + a, dimensions);
      };
      if (const std::optional<double> share = passes_zero(offset(from), offset(to), miss * links_.rest_length(link)))
        found.push_back({label(link), *share});
    }
  };
  dimensions_ == 2 ? search(std::integral_constant<int, 2>()) : search(dimensions_);
}

double LinearBatch::output(int element, int which, const Evaluation& evaluation) const {
  const Link<0, double> link(*this, element, evaluation.context);
  const std::vector<Measure<double>> waves =
      links_.law(element).kind.muscle >= 0 ? waves_at(evaluation.context) : std::vector<Measure<double>>();
  const LawLink<0, double> now(links_, element, link, evaluation.context.discrete, waves.data());
  switch (static_cast<SpringOutput>(which)) {
    case SpringOutput::length: return link.length;
    case SpringOutput::extension: return link.length - now.rest.value;
    case SpringOutput::rate: return link.rate;
    case SpringOutput::force: return now.tension();
    case SpringOutput::energy: break;
  }
  return now.energy();
}

}  // namespace hooke
