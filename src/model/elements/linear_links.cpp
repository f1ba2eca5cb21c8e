#include "model/elements/linear_links.hpp"

#include <cmath>
#include <utility>

namespace hooke {

void LinearLinks::reserve(std::size_t count) {
  for (auto* nodes : {&a, &b}) nodes->reserve(count);
  for (auto* values : {&stiffness, &damping, &rest_lengths_, &law_of_}) values->reserve(count);
}

void LinearLinks::add(int from, int to, double own_stiffness, double own_damping, double own_rest_length,
                      const LinkLaw& own_law, int slot) {
  constexpr std::ptrdiff_t lookback = 16;
  const auto known = own_law == laws_.front()
                         ? laws_.begin()
                         : std::find(laws_.end() - std::min(lookback, std::ssize(laws_)), laws_.end(), own_law);
  law_of_.push_back(static_cast<double>(known - laws_.begin()));
  if (known == laws_.end()) laws_.push_back(own_law);
  if (slot >= 0 && (slots_.empty() || this->slot(size()) != slot)) slots_.emplace_back(size(), slot);
  a.push_back(from);
  b.push_back(to);
  stiffness.push_back(own_stiffness);
  damping.push_back(own_damping);
  rest_lengths_.push_back(own_rest_length);
}

int LinearLinks::slot(std::size_t link) const {
  const auto [first_link, first_slot] = *std::prev(
      std::partition_point(slots_.begin(), slots_.end(), [&](const auto& run) { return run.first <= link; }));
  return first_slot + static_cast<int>(link - first_link);
}

// Compiled once, so that it always rounds the same way.
[[gnu::noinline]] double LinearLinks::drawn_length(std::size_t link) const {
  double square = 0;
  for (int axis = 0; axis < dimensions_; ++axis) {
    const double offset = drawn_[b[link] * dimensions_ + axis] - drawn_[a[link] * dimensions_ + axis];
    square += offset * offset;
  }
  return std::sqrt(square);
}

double LinearLinks::find_rest_length(std::size_t link) const {
  if (link < first_derived_) return rest_lengths_[link];
  return link < first_derived_ + derived_count_ ? drawn_length(link) : rest_lengths_[link - derived_count_];
}

void LinearLinks::derive_rest_lengths(const double* position, int dimensions, std::size_t fewest) {
  if (size() < fewest || rest_lengths_.is_shared() || derives_rest_lengths()) return;
  drawn_ = position;
  dimensions_ = dimensions;
  std::size_t longest = 0, end = 0;
  for (std::size_t link = 0, run = 0; link < size(); ++link) {
    fetch_drawn_ahead(link);
    run = rest_lengths_[link] == drawn_length(link) ? run + 1 : 0;
    if (run <= longest) continue;
    longest = run;
    end = link + 1;
  }
  if (longest < fewest) return;
  first_derived_ = end - longest;
  derived_count_ = longest;
  LinkValues others;
  others.reserve(size() - longest);
  for (std::size_t link = 0; link < size(); ++link)
    if (link < first_derived_ || link >= end) others.push_back(rest_lengths_[link]);
  rest_lengths_ = std::move(others);
}

}  // namespace hooke
