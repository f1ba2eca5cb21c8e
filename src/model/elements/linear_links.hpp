#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace hooke {

/// One parameter of every link. While all the links share its value, as in a lattice, it is stored once.
class LinkValues {
 public:
  [[nodiscard]] double operator[](std::size_t link) const { return values_[link & index_bits_]; }
  [[nodiscard]] bool is_shared() const { return index_bits_ == 0; }
  /// One value if it is shared.
  [[nodiscard]] const double* data() const { return values_.data(); }

  void reserve(std::size_t count) {
    expected_ = count;
    if (index_bits_ != 0) values_.reserve(count);
  }

  void push_back(double value) {
    if (index_bits_ == 0 && count_ > 0 && value != values_.front()) {
      values_.reserve(expected_);
      values_.resize(count_, values_.front());
      index_bits_ = ~std::size_t{0};
    }
    if (index_bits_ != 0 || count_ == 0) values_.push_back(value);
    ++count_;
  }

 private:
  std::vector<double> values_;
  std::size_t index_bits_ = 0;  ///< none while the value is shared
  std::size_t count_ = 0, expected_ = 0;
};

/// The features that a link's law has. With none it is a plain spring.
struct LawKind {
  int side = 0;  ///< the sign of the only force that it can give; zero for both
  bool has_limit = false, yields = false, breaks = false;
  int muscle = -1;  ///< in `LinearLinks::muscles`

  [[nodiscard]] bool has_state() const { return yields || breaks; }
  bool operator==(const LawKind&) const = default;
};

struct LinkLaw {
  LawKind kind{};
  double elastic_limit = INFINITY, stiffness_beyond = 0;
  double yield_force = INFINITY, hardening = 0;
  double break_force = INFINITY, break_extension = INFINITY, break_strain = INFINITY;

  bool operator==(const LinkLaw&) const = default;
};

/// Consecutive links whose rest lengths gain Σ amplitude·wave, in which only the waves vary.
struct Muscle {
  static constexpr std::size_t most_waves = 8;

  std::size_t first_link = 0, first_wave = 0;
  std::vector<LinkValues> amplitudes{};  ///< per wave
};

/// Piecewise linear springs with axial dampers between node centres: the bulk of any large scene. One that can yield or
/// break has one discrete state: its permanent set, or `broken`.
class LinearLinks {
 public:
  static constexpr double broken = INFINITY;

  void reserve(std::size_t count);
  /// `slot` is that of its discrete state, if its law has one.
  void add(int from, int to, double own_stiffness, double own_damping, double own_rest_length,
           const LinkLaw& own_law = {}, int slot = -1);

  /// Stops storing the rest lengths of the longest run of links, if it has at least `fewest`, that are at rest in the
  /// pose `position`. That goes node by node, and must outlive the links. It saves memory, costs time and alters no
  /// bit.
  void derive_rest_lengths(const double* position, int dimensions, std::size_t fewest);

  [[nodiscard]] std::size_t size() const { return a.size(); }
  [[nodiscard]] double rest_length(std::size_t link) const {
    return derives_rest_lengths() ? find_rest_length(link) : rest_lengths_[link];
  }
  [[nodiscard]] bool derives_rest_lengths() const { return derived_count_ > 0; }
  [[nodiscard]] bool has_laws() const { return laws_.size() > 1; }
  [[nodiscard]] const LinkLaw& law(std::size_t link) const { return laws_[static_cast<std::size_t>(law_of_[link])]; }
  /// Of a link whose law has a state.
  [[nodiscard]] int slot(std::size_t link) const;
  [[nodiscard]] bool is_broken(std::size_t link, const double* discrete) const {
    return law(link).kind.breaks && discrete[slot(link)] == broken;
  }
  [[nodiscard]] double greatest_stiffness(std::size_t link) const {
    return std::max(stiffness[link], law(link).stiffness_beyond);
  }
  /// The extension at which it starts to yield.
  [[nodiscard]] double band(std::size_t link) const { return law(link).yield_force / stiffness[link]; }
  /// Of all the links, unless some are derived.
  [[nodiscard]] const LinkValues& stored_rest_lengths() const { return rest_lengths_; }

  /// Asks for the entries, in an array with `stride` to a node, of the ends of a link a little after this one. In a
  /// large mesh that is numbered at random, waiting for those would take most of a loop's time.
  template <class Entry>
  [[gnu::always_inline]] void fetch_ahead(std::size_t link, const Entry* entries, std::size_t stride) const {
    constexpr std::size_t ahead = 12;
    if (link + ahead >= size()) return;
    __builtin_prefetch(entries + a[link + ahead] * stride);
    __builtin_prefetch(entries + b[link + ahead] * stride);
  }
  /// The same for what `rest_length` reads.
  [[gnu::always_inline]] void fetch_drawn_ahead(std::size_t link) const { fetch_ahead(link, drawn_, dimensions_); }
  /// Asks for one link's parameters.
  [[gnu::always_inline]] void fetch_parameters(std::size_t link) const {
    for (const LinkValues* values : {&stiffness, &damping})
      if (!values->is_shared()) __builtin_prefetch(values->data() + link);
    if (!derives_rest_lengths()) return;
    for (const std::int32_t node : {a[link], b[link]}) __builtin_prefetch(drawn_ + std::ptrdiff_t{node} * dimensions_);
  }

  std::vector<std::int32_t> a, b;  ///< node numbers
  LinkValues stiffness, damping;
  std::vector<Muscle> muscles;

 private:
  [[nodiscard]] double drawn_length(std::size_t link) const;
  [[nodiscard]] double find_rest_length(std::size_t link) const;

  LinkValues rest_lengths_, law_of_;
  std::vector<LinkLaw> laws_{LinkLaw{}};
  std::vector<std::pair<std::size_t, int>> slots_;  ///< the first link and slot of each run in which both count up
  std::size_t first_derived_ = 0, derived_count_ = 0;
  const double* drawn_ = nullptr;
  int dimensions_ = 0;
};

}  // namespace hooke
