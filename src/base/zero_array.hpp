#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <new>

namespace hooke {

/// Doubles that start as zeros. Unlike a vector's, a long array's pages take no memory until they are written.
class ZeroArray {
 public:
  ZeroArray() = default;
  explicit ZeroArray(std::size_t count)
      : values_(static_cast<double*>(std::calloc(count + 1, sizeof(double)))), count_(count) {
    if (!values_) throw std::bad_alloc();
  }

  [[nodiscard]] std::size_t size() const { return count_; }
  [[nodiscard]] double* data() const { return values_.get(); }
  [[nodiscard]] double* begin() const { return data(); }
  [[nodiscard]] double* end() const { return data() + count_; }
  [[nodiscard]] double& operator[](std::size_t index) const { return data()[index]; }

 private:
  struct Release {
    void operator()(double* values) const { std::free(values); }
  };

  std::unique_ptr<double, Release> values_;
  std::size_t count_ = 0;
};

}  // namespace hooke
