#pragma once

#include <cstddef>
#include <cstdint>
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

/// Constant, two-sided springs with axial dampers between node centres: the bulk of any large scene.
struct LinearLinks {
  std::vector<std::int32_t> a, b;  ///< node numbers
  LinkValues stiffness, damping, rest_length;

  [[nodiscard]] std::size_t size() const { return a.size(); }
};

}  // namespace hooke
