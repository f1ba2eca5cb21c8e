// The forces of packs. Their ends are gathered and scattered one by one, so links may share nodes.

static_assert(end_scale == 4, "an end counts the doubles of the window's motion");

template <int Dimensions>
constexpr int most_pairs = (axis_capacity<Dimensions> + 1) / 2;

/// Reads the window's motion at a vector of ends: x and w along two axes.
template <class End>
HWY_INLINE void gather(const double* motion, const End* ends, Doubles* position, Doubles* predicted) {
#if HWY_TARGET == HWY_AVX3
  // In this order it takes eight shuffles, to Highway's twelve.
  const auto two = [&](std::size_t first) HWY_ATTR {
    const hn::Half<Tag> half;
    return hn::Combine(Tag{}, hn::LoadU(half, motion + ends[first + 2]), hn::LoadU(half, motion + ends[first]));
  };
  const auto part = [](Doubles low, Doubles high, Doubles* axes) HWY_ATTR {
    axes[0] = Doubles{_mm512_shuffle_f64x2(low.raw, high.raw, 0b10'00'10'00)};
    axes[1] = Doubles{_mm512_shuffle_f64x2(low.raw, high.raw, 0b11'01'11'01)};
  };
  const Doubles low_even = two(0), low_odd = two(1), high_even = two(4), high_odd = two(5);
  part(hn::InterleaveLower(Tag{}, low_even, low_odd), hn::InterleaveLower(Tag{}, high_even, high_odd), position);
  part(hn::InterleaveUpper(Tag{}, low_even, low_odd), hn::InterleaveUpper(Tag{}, high_even, high_odd), predicted);
#else
  alignas(64) std::array<double, 4 * lanes> records;  // the compiler keeps them in registers
  HWY_UNROLL(4)
  for (std::size_t first = 0; first < 4 * lanes; first += lanes)
    store(load(motion + ends[first / 4] + first % 4), &records[first]);
  hn::LoadInterleaved4(Tag{}, records.data(), position[0], predicted[0], position[1], predicted[1]);
#endif
}

/// Sets two axes' forces down link by link. It is quickest to put the even links before the odd ones.
HWY_INLINE void store_pairs(Doubles first, Doubles second, double* to) {
#if HWY_TARGET == HWY_SCALAR
  hn::StoreInterleaved2(first, second, Tag{}, to);
#else
  store(hn::InterleaveLower(Tag{}, first, second), to);
  store(hn::InterleaveUpper(Tag{}, first, second), to + lanes);
#endif
}

/// Adds what `store_pairs` left, with a sign, to the window's forces at a vector of ends.
template <int Sign, class End>
HWY_INLINE void scatter(const double* pulls, const End* ends, double* forces) {
  const hn::CappedTag<double, 2> pair;
  HWY_UNROLL(8)
  for (std::size_t link = 0; link < lanes; ++link) {
    const double* pull = pulls + link % 2 * lanes + link / 2 * 2;
    auto* force =
        reinterpret_cast<double*>(reinterpret_cast<char*>(forces) + ends[link] * (2 * sizeof(double) / end_scale));
    HWY_UNROLL(2)
    for (std::size_t i = 0; i < 2; i += hn::MaxLanes(pair)) {
      const auto sum = hn::LoadU(pair, force + i), more = hn::LoadU(pair, pull + i);
      hn::StoreU(Sign > 0 ? sum + more : sum - more, pair, force + i);
    }
  }
}

/// Works through a pack a vector at a time. It holds copies, which the compiler knows that no store can change.
template <int Dimensions, bool IsInStrips>
class PackWalk {
 public:
  HWY_INLINE PackWalk(const Sweep& sweep, const Slab& slab, const Window& window, const Tile& tile, const Pack& pack)
      : axes_(axis_count<Dimensions>(sweep)),
        position_(sweep.nodes.position.from(tile.slot)),
        predicted_(sweep.nodes.predicted.from(tile.slot)),
        force_(sweep.nodes.force.from(tile.slot)),
        window_motion_(window.motion()),
        window_force_(window.force()),
        place_(tile.place),
        near_(slab.near_ends.data() + pack.first_near),
        far_(slab.far_ends.data() + pack.first_far) {}

  /// Of the vector that is so many `ahead` of the present one.
  [[nodiscard]] HWY_INLINE Measure<Dimensions> measure(std::size_t ahead) const {
    const std::uint8_t* near = near_ + ahead * near_stride;
    const int count = axes();
    std::array<Doubles, 2 * most_pairs<Dimensions>> offset, motion, position, predicted;
    HWY_UNROLL(2)
    for (int axis = 0; axis < count; axis += 2) {
      gather(window_motion_[axis], far_ + ahead * lanes, &offset[axis], &motion[axis]);
      if (!IsInStrips) gather(window_motion_[axis] + 4 * place_, near, &position[axis], &predicted[axis]);
    }
    HWY_UNROLL(3)
    for (int axis = 0; axis < count; ++axis) {
      offset[axis] -= IsInStrips ? load(position_[axis] + *near / end_scale) : position[axis];
      motion[axis] -= IsInStrips ? load(predicted_[axis] + *near / end_scale) : predicted[axis];
    }
    Measure<Dimensions> measure;
    measure.take_products(count, offset.data(), motion.data());
    return measure;
  }

  /// Adds the present vector's forces, and moves on.
  HWY_INLINE void pull(const Measure<Dimensions>& measure, Doubles scale) {
    const std::size_t lane = *near_ / end_scale;
    const int count = axes();
    HWY_UNROLL(2)
    for (int axis = 0; axis < count; axis += 2) {
      const bool is_pair = axis + 1 < count;
      const Doubles first = scale * measure.offset[axis], second = is_pair ? scale * measure.offset[axis + 1] : zero();
      alignas(64) std::array<double, 2 * lanes> pulls;
      store_pairs(first, second, pulls.data());
      if (IsInStrips) store(load(force_[axis] + lane) + first, force_[axis] + lane);
      if (IsInStrips && is_pair) store(load(force_[axis + 1] + lane) + second, force_[axis + 1] + lane);
      if (!IsInStrips) scatter<1>(pulls.data(), near_, window_force_[axis] + 2 * place_);
      scatter<-1>(pulls.data(), far_, window_force_[axis]);
    }
    hwy::Prefetch(far_ + read_ahead);
    near_ += near_stride;
    far_ += lanes;
  }

 private:
  static constexpr std::size_t near_stride = IsInStrips ? 1 : lanes;

  [[nodiscard]] HWY_INLINE int axes() const { return Dimensions == any_dimensions ? axes_ : Dimensions; }

  int axes_;
  Columns position_, predicted_, force_;  ///< of the tile
  Columns window_motion_, window_force_;  ///< for even axes
  std::size_t place_;
  const std::uint8_t* near_;
  const std::uint32_t* far_;
};

/// Three vectors are under way at once: one is measured, one has its root taken and one pulls. Each stage finds its
/// inputs ready, and the divider works while the ends are gathered and scattered. The two vectors past the pack's last,
/// which belong to the next pack or to the padding, are measured in vain.
template <int Dimensions, bool IsInStrips, class Law>
HWY_INLINE void walk_pack(const Sweep& sweep, const Slab& slab, const Window& window, const Tile& tile,
                          const Pack& pack, Law& law, Prefetcher<Dimensions>& prefetcher, Doubles& power) {
  constexpr std::size_t links_between_fetches = 32;
  PackWalk<Dimensions, IsInStrips> walk(sweep, slab, window, tile, pack);
  hwy::Prefetch(&slab.near_ends[pack.first_near + read_ahead]);
  Measure<Dimensions> first = walk.measure(0), second = walk.measure(1);
  first.take_root();
  for (std::size_t left = pack.count; left > 0;) {
    prefetcher.fetch_some();
    for (const std::size_t stop = left - std::min(left, links_between_fetches); left > stop; left -= lanes) {
      const Doubles scale = law.next_tension_per_length(first, power);
      second.take_root();
      const Measure<Dimensions> third = walk.measure(2);
      law.fetch_ahead();
      walk.pull(first, scale);
      first = second;
      second = third;
    }
  }
}

/// Adds the dampers' power to `total_power`.
template <int Dimensions, bool IsInStrips>
HWY_NOINLINE void add_pack(const Sweep& sweep, const Slab& slab, const Window& window, const Tile& tile,
                           const Pack& pack, Prefetcher<Dimensions>& prefetcher, Doubles& total_power) {
  GroupLaw::Spare spare;
  GroupLaw law(slab, pack.parameters, spare);
  hwy::Prefetch(&pack + groups_ahead);
  Doubles power = zero();
  walk_pack<Dimensions, IsInStrips>(sweep, slab, window, tile, pack, law, prefetcher, power);
  total_power += power;
}
