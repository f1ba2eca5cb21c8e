// The vocabulary of the kernel. Like the other files here, it is part of kernel.cpp.

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<double, max_lanes>;
using Doubles = hn::Vec<Tag>;
using Mask = hn::Mask<Tag>;
constexpr std::size_t lanes = hn::MaxLanes(Tag{});
/// Doubles in a line of the cache.
constexpr std::size_t per_line = 8;

template <int Dimensions>
using Vectors = std::array<Doubles, axis_capacity<Dimensions>>;

template <int Dimensions>
HWY_INLINE int axis_count(const Sweep& sweep) {
  return Dimensions == any_dimensions ? sweep.dimensions : Dimensions;
}

HWY_INLINE Doubles zero() { return hn::Zero(Tag{}); }
HWY_INLINE Doubles splat(double value) { return hn::Set(Tag{}, value); }
HWY_INLINE Doubles load(const double* from) { return hn::LoadU(Tag{}, from); }
HWY_INLINE void store(Doubles value, double* to) { hn::StoreU(value, Tag{}, to); }
HWY_INLINE double sum_of(Doubles value) { return hn::GetLane(hn::SumOfLanes(Tag{}, value)); }

/// The bits of the vector that starts at `lane`.
HWY_INLINE Mask mask_at(TileMask bits, std::size_t lane) {
  const std::array<std::uint8_t, 8> bytes{static_cast<std::uint8_t>(bits >> lane)};
  return hn::LoadMaskBits(Tag{}, bytes.data());
}

HWY_INLINE TileMask bits_of(Mask mask) {
  std::array<std::uint8_t, 8> bytes{};
  hn::StoreMaskBits(Tag{}, mask, bytes.data());
  return bytes[0];
}

HWY_INLINE Doubles larger(Doubles first, Doubles second) { return hn::Max(first, second); }
HWY_INLINE Doubles smaller(Doubles first, Doubles second) { return hn::Min(first, second); }
HWY_INLINE Doubles positive_part(Doubles value) { return hn::Max(value, zero()); }
/// `value` where `test` has that sign, and else zero.
HWY_INLINE Doubles where_signed(int sign, Doubles test, Doubles value) {
  return hn::IfThenElseZero(splat(sign) * test > zero(), value);
}
