#include "model/linear_batch.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <type_traits>

#include "base/lanes.hpp"

namespace hooke {
namespace {

/// Ends that coincide are parting along their relative velocity, so that is the link's direction.
template <class T>
[[gnu::noinline]] double parting_speed(const T* from, const T* to, int dimensions) {
  double square = 0;
  for (int axis = 0; axis < dimensions; ++axis) square += std::pow(value_of(to[axis]) - value_of(from[axis]), 2);
  return std::sqrt(square);
}

/// k·p + c·v − k·rest_length·u, in which a spring of no rest length keeps its stiffness and damping in the Jacobian.
template <class T>
[[gnu::noinline]] void pull_coincident(const Pass<T>& pass, int a, int b, double stiffness, double damping,
                                       double rest_length) {
  const double speed = parting_speed(pass.velocity + a, pass.velocity + b, pass.dimensions);
  for (int axis = 0; axis < pass.dimensions; ++axis) {
    const T velocity = pass.velocity[b + axis] - pass.velocity[a + axis];
    const double direction = speed > 0 ? value_of(velocity) / speed : 0;
    const T force = linear_tension(
        stiffness, damping, pass.position[b + axis] - pass.position[a + axis] - rest_length * direction, velocity);
    pass.force[a + axis] += force;
    pass.force[b + axis] -= force;
  }
}

/// Pulls the plane's links from `first` to before `last`, a link to a lane, unless the ends of any coincide. It goes in
/// short passes: one long one would wait on its roots, and on the node that each link shares with the next.
template <std::size_t Most>
bool pull_in_plane(const LinearLinks& links, std::size_t first, std::size_t last, const double* position,
                   const double* velocity, double* force) {
  // NOLINTBEGIN(cppcoreguidelines-pro-type-member-init): only `count` places are used
  std::array<Lanes, Most> offsets;
  std::array<double, Most> squares, closings, per_length;
  // NOLINTEND(cppcoreguidelines-pro-type-member-init)
  const std::size_t count = last - first;
  const std::int32_t *a = links.a.data() + first, *b = links.b.data() + first;
  const auto at = [](std::int32_t node) { return TwoPlaces{2 * static_cast<std::size_t>(node)}; };
  // A lone last link fills both lanes.
  const auto second = [](auto place) { return place.index + (std::is_same_v<decltype(place), TwoPlaces> ? 1 : 0); };
  Lanes least = both_lanes(1);
  for_lanes(0, count, [&](auto place) {
    const std::size_t i = place.index, j = second(place);
    const auto apart = [&](const double* values, std::size_t link) {
      return at(b[link])(values) - at(a[link])(values);
    };
    const auto sums = [](Lanes left, Lanes right) { return Lanes{left[0], right[0]} + Lanes{left[1], right[1]}; };
    const Lanes one = offsets[i] = apart(position, i), other = offsets[j] = apart(position, j);
    const Lanes square = sums(one * one, other * other);
    least = square < least ? square : least;
    place.set(squares.data(), square);
    place.set(closings.data(), sums(one * apart(velocity, i), other * apart(velocity, j)));
  });
  if (least[0] == 0 || least[1] == 0) return false;
  for_lanes(0, count, [&](auto place) {
    const auto both = [&](const LinkValues& values) {
      return Lanes{values[first + place.index], values[first + second(place)]};
    };
    const Lanes square = place(squares.data()), length = {std::sqrt(square[0]), std::sqrt(square[1])};
    const Lanes inverse_length = 1 / length, rate = place(closings.data()) * inverse_length;
    place.set(per_length.data(),
              linear_tension(both(links.stiffness), both(links.damping), length - both(links.rest_length), rate) *
                  inverse_length);
  });
  for (std::size_t i = 0; i < count; ++i) at(a[i]).set(force, at(a[i])(force) + (offsets[i] *= per_length[i]));
  for (std::size_t i = 0; i < count; ++i) at(b[i]).set(force, at(b[i])(force) - offsets[i]);
  return true;
}

}  // namespace

/// One link's measures. `FixedDimensions` is zero where they are known only at run time.
template <int FixedDimensions, class T>
struct LinearBatch::Link {
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): only `dimensions` components are used
  [[gnu::always_inline]] Link(const LinearBatch& batch, int link, const Pass<T>& pass)
      : dimensions(FixedDimensions > 0 ? FixedDimensions : pass.dimensions),
        a(batch.first_position_ + batch.links_.a[link] * dimensions),
        b(batch.first_position_ + batch.links_.b[link] * dimensions),
        stiffness(batch.links_.stiffness[link]),
        damping(batch.links_.damping[link]),
        rest_length(batch.links_.rest_length[link]) {
    using std::sqrt;
    T square(0.0), closing(0.0);
    for (int axis = 0; axis < dimensions; ++axis) {
      offset[axis] = pass.position[b + axis] - pass.position[a + axis];
      square += offset[axis] * offset[axis];
      closing += offset[axis] * (pass.velocity[b + axis] - pass.velocity[a + axis]);
    }
    if constexpr (FixedDimensions == 1)
      length = value_of(square) > 0 ? abs(offset[0]) : T(0.0);
    else
      length = sqrt(square);
    inverse_length = value_of(length) > 0 ? 1.0 / length : T(0.0);
    rate = closing * inverse_length;
    if (value_of(length) == 0) [[unlikely]]
      rate = T(parting_speed(pass.velocity + a, pass.velocity + b, dimensions));
  }

  [[nodiscard]] T tension() const { return linear_tension(stiffness, damping, length - rest_length, rate); }
  [[nodiscard]] T energy() const {
    return 0.5 * elastic_force(stiffness, length - rest_length) * (length - rest_length);
  }

  [[gnu::always_inline]] void pull(const Pass<T>& pass) const {
    if (value_of(length) == 0) [[unlikely]]
      return pull_coincident(pass, a, b, stiffness, damping, rest_length);
    const T per_length = tension() * inverse_length;
    for (int axis = 0; axis < dimensions; ++axis) {
      const T force = per_length * offset[axis];
      pass.force[a + axis] += force;
      pass.force[b + axis] -= force;
    }
  }

  int dimensions, a, b;
  double stiffness, damping, rest_length;
  std::array<T, (FixedDimensions > 0 ? FixedDimensions : most_dimensions)> offset;
  T length, inverse_length, rate;
};

template <class Visit>
void LinearBatch::for_each(const Pass<double>& pass, Visit visit) const {
  const auto loop = [&]<int Dimensions>(std::integral_constant<int, Dimensions>) {
    for (int link = 0, count = size(); link < count; ++link) visit(Link<Dimensions, double>(*this, link, pass));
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
  for (auto* nodes : {&links_.a, &links_.b}) nodes->reserve(total);
  for (auto* values : {&links_.stiffness, &links_.damping, &links_.rest_length}) values->reserve(total);
}

void LinearBatch::add(Label label, int a, int b, double stiffness, double damping, double rest_length) {
  if (runs_.empty() || runs_.back().label.part != label.part ||
      runs_.back().label.ordinal + size() - runs_.back().first != label.ordinal)
    runs_.push_back({size(), label});
  links_.a.push_back(a);
  links_.b.push_back(b);
  links_.stiffness.push_back(stiffness);
  links_.damping.push_back(damping);
  links_.rest_length.push_back(rest_length);
}

Label LinearBatch::label(int element) const {
  const Run& run = *std::prev(std::upper_bound(runs_.begin(), runs_.end(), element,
                                               [](int link, const Run& other) { return link < other.first; }));
  return {run.label.part, run.label.ordinal + element - run.first};
}

void LinearBatch::touched(int element, std::vector<int>& coordinates) const {
  coordinates.clear();
  for (const int node : {links_.a[element], links_.b[element]})
    for (int axis = 0; axis < dimensions_; ++axis) coordinates.push_back(first_position_ + node * dimensions_ + axis);
}

[[gnu::flatten]] void LinearBatch::apply(const Pass<double>& pass) const {
  if (dimensions_ != 2) return for_each(pass, [&](const auto& link) { link.pull(pass); });
  constexpr std::size_t block = 128;
  for (std::size_t first = 0; first < links_.size(); first += block) {
    const std::size_t last = std::min(first + block, links_.size());
    if (pull_in_plane<block>(links_, first, last, pass.position + first_position_, pass.velocity + first_position_,
                             pass.force + first_position_))
      continue;
    for (std::size_t link = first; link < last; ++link) Link<2, double>(*this, static_cast<int>(link), pass).pull(pass);
  }
}

void LinearBatch::apply(int element, const Pass<Dual>& pass, const double* /*row_force*/) const {
  Link<0, Dual>(*this, element, pass).pull(pass);
}

void LinearBatch::store(const Pass<double>& pass, double& energy, std::vector<Stored>* /*gates*/) const {
  double sum = 0;
  for_each(pass, [&](const auto& link) { sum += link.energy(); });
  energy += sum;
}

void LinearBatch::tally(const Pass<double>& pass, Power& power) const {
  double sum = 0;
  for_each(pass, [&](const auto& link) { sum += damping_force(link.damping, link.rate) * link.rate; });
  power.dissipated += sum;
}

double LinearBatch::output(int element, int which, const Reading& reading) const {
  const Link<0, double> link(*this, element, reading.pass);
  switch (static_cast<SpringOutput>(which)) {
    case SpringOutput::length: return link.length;
    case SpringOutput::extension: return link.length - link.rest_length;
    case SpringOutput::rate: return link.rate;
    case SpringOutput::force: return link.tension();
    case SpringOutput::energy: break;
  }
  return link.energy();
}

}  // namespace hooke
