#include "base/zero_array.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <new>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace hooke {
namespace {

// So that no vector of a short array's values lies across two lines of the cache.
constexpr std::align_val_t line_alignment{64};

bool is_long(std::size_t count) { return count * sizeof(double) >= std::size_t{1} << 20U; }

double* allocate(std::size_t count) {
  if (!is_long(count)) {
    auto* values = static_cast<double*>(::operator new(count * sizeof(double), line_alignment, std::nothrow));
    if (values != nullptr) std::fill_n(values, count, 0.0);
    return values;
  }
#ifdef __linux__
  // `calloc` may hand out a freed block, whose pages it then has to write.
  void* pages = mmap(nullptr, count * sizeof(double), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) return nullptr;
  madvise(pages, count * sizeof(double), MADV_NOHUGEPAGE);  // or one entry would cost megabytes
  return static_cast<double*>(pages);
#else
  return static_cast<double*>(std::calloc(count, sizeof(double)));
#endif
}

}  // namespace

ZeroArray::ZeroArray(std::size_t count) : values_(allocate(count), Release{count}) {
  if (!values_) throw std::bad_alloc();
}

ZeroArray::ZeroArray(std::span<const double> values) : ZeroArray(values.size()) {
  for (std::size_t i = 0; i < values.size(); ++i)
    if (values[i] != 0 || std::signbit(values[i])) data()[i] = values[i];
}

void ZeroArray::clear() const {
#ifdef __linux__
  if (is_long(size()) && madvise(data(), size() * sizeof(double), MADV_DONTNEED) == 0) return;
#endif
  std::fill(begin(), end(), 0.0);
}

void ZeroArray::Release::operator()(double* values) const {
  if (!is_long(count)) return ::operator delete(values, line_alignment);
#ifdef __linux__
  munmap(values, count * sizeof(double));
#else
  std::free(values);
#endif
}

}  // namespace hooke
