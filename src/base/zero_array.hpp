#pragma once

#include <cstddef>
#include <memory>
#include <span>

namespace hooke {

/// Doubles that start as zeros. Unlike a vector's, a long array's pages take no memory until they are written.
class ZeroArray {
 public:
  ZeroArray() : values_(nullptr, Release{0}) {}
  explicit ZeroArray(std::size_t count);
  /// A copy, which writes only what is not zero.
  explicit ZeroArray(std::span<const double> values);

  [[nodiscard]] std::size_t size() const { return values_.get_deleter().count; }
  [[nodiscard]] double* data() const { return values_.get(); }
  [[nodiscard]] double* begin() const { return data(); }
  [[nodiscard]] double* end() const { return data() + size(); }
  [[nodiscard]] double& operator[](std::size_t index) const { return data()[index]; }

  /// Back to zeros, in the same place. A long array gives up its pages.
  void clear() const;

 private:
  struct Release {
    std::size_t count;
    void operator()(double* values) const;
  };

  std::unique_ptr<double, Release> values_;
};

}  // namespace hooke
