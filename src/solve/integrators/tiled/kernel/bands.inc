// The forces of bands. Their far ends get a loop of their own: with a short span, or with spans that differ by little,
// those loads would straddle stores just made, and stall.

/// A band's forces on its near ends.
template <int Dimensions>
using Pulls = std::array<Vectors<Dimensions>, tile_size / lanes>;

template <int Dimensions>
HWY_INLINE void pull_far_ends(int axes, const Pulls<Dimensions>& pulls, Columns force) {
  HWY_UNROLL(3)
  for (int axis = 0; axis < axes; ++axis) {
    HWY_UNROLL(8)
    for (std::size_t lane = 0; lane < tile_size; lane += lanes)
      store(load(force[axis] + lane) - pulls[lane / lanes][axis], force[axis] + lane);
  }
}

template <int Dimensions>
HWY_INLINE Measure<Dimensions> measure_band(int axes, Columns position, Columns predicted, std::size_t span,
                                            Mask present) {
  Vectors<Dimensions> offset, motion;
  HWY_UNROLL(3)
  for (int axis = 0; axis < axes; ++axis) {
    offset[axis] = load(position[axis] + span) - load(position[axis]);
    motion[axis] = load(predicted[axis] + span) - load(predicted[axis]);
  }
  Measure<Dimensions> measure;
  measure.take_products(axes, offset.data(), motion.data());
  measure.take_root(present);
  return measure;
}

template <int Dimensions, class Law>
HWY_INLINE void add_band(const Sweep& sweep, const Tile& tile, std::size_t span, TileMask present, Law& law,
                         Prefetcher<Dimensions>& prefetcher, Doubles& power) {
  const int axes = axis_count<Dimensions>(sweep);
  const Columns position = sweep.nodes.position.from(tile.slot), predicted = sweep.nodes.predicted.from(tile.slot);
  const Columns force = sweep.nodes.force.from(tile.slot);
  Measures<Dimensions> measures;
  Pulls<Dimensions> pulls;

  prefetcher.fetch_some();
  for (std::size_t lane = 0; lane < tile_size; lane += lanes) {
    law.fetch_ahead();
    measures[lane / lanes] =
        measure_band<Dimensions>(axes, position.from(lane), predicted.from(lane), span, mask_at(present, lane));
  }
  prefetcher.fetch_some();
  for (std::size_t lane = 0; lane < tile_size; lane += lanes) {
    const Measure<Dimensions>& measure = measures[lane / lanes];
    const Doubles scale = law.next_tension_per_length(measure, power);
    HWY_UNROLL(3)
    for (int axis = 0; axis < axes; ++axis) {
      const Doubles pull = pulls[lane / lanes][axis] = scale * measure.offset[axis];
      store(load(force[axis] + lane) + pull, force[axis] + lane);
    }
  }
  prefetcher.fetch_some();
  pull_far_ends<Dimensions>(axes, pulls, force.from(span));
}

constexpr std::size_t bundle = 4;

HWY_INLINE bool are_uniform(const Band* bands) {
  bool are_all = true;
  for (std::size_t band = 0; band < bundle; ++band) are_all &= bands[band].is_uniform();
  return are_all;
}

/// A `bundle` of uniform bands at once, which share the loads and stores of their near ends.
template <int Dimensions>
HWY_INLINE void add_bundle(const Sweep& sweep, const Slab& slab, const Tile& tile, const Band* bands,
                           Prefetcher<Dimensions>& prefetcher, Doubles& power) {
  const Columns position = sweep.nodes.position.from(tile.slot), predicted = sweep.nodes.predicted.from(tile.slot);
  const Columns force = sweep.nodes.force.from(tile.slot);
  const double* parameters = slab.parameters.data() + bands->parameters.first;  // three to a band
  std::array<Pulls<Dimensions>, bundle> pulls;

  for (const std::size_t ahead : {groups_ahead, groups_ahead + bundle / 2}) {
    hwy::Prefetch(bands + ahead);
    hwy::Prefetch(parameters + 3 * ahead);
  }
  for (std::size_t lane = 0; lane < tile_size; lane += lanes) {
    if (lane % max_lanes == 0) prefetcher.fetch_some();
    std::array<Measure<Dimensions>, bundle> measures;
    HWY_UNROLL(4)
    for (std::size_t band = 0; band < bundle; ++band)
      measures[band] = measure_band<Dimensions>(Dimensions, position.from(lane), predicted.from(lane), bands[band].span,
                                                mask_at(bands[band].present, lane));
    Vectors<Dimensions> total;
    HWY_UNROLL(3)
    for (int axis = 0; axis < Dimensions; ++axis) total[axis] = load(force[axis] + lane);
    HWY_UNROLL(4)
    for (std::size_t band = 0; band < bundle; ++band) {
      const double* own = parameters + 3 * band;
      const Doubles scale = measures[band].tension_per_length(splat(own[0]), splat(own[1]), splat(own[2]), power);
      HWY_UNROLL(3)
      for (int axis = 0; axis < Dimensions; ++axis)
        total[axis] += pulls[band][lane / lanes][axis] = scale * measures[band].offset[axis];
    }
    HWY_UNROLL(3)
    for (int axis = 0; axis < Dimensions; ++axis) store(total[axis], force[axis] + lane);
  }
  for (std::size_t band = 0; band < bundle; ++band)
    pull_far_ends<Dimensions>(Dimensions, pulls[band], force.from(bands[band].span));
}

/// Adds the dampers' power to `total_power`.
template <int Dimensions>
HWY_NOINLINE void add_bands(const Sweep& sweep, const Slab& slab, const Tile& tile, Prefetcher<Dimensions>& prefetcher,
                            Doubles& total_power) {
  Doubles power = zero();
  for (const Band *band = &slab.bands[tile.first_band], *end = &slab.bands[tile.end_band]; band < end;) {
    if constexpr (Dimensions >= 2) {
      if (band + bundle <= end && are_uniform(band)) {
        add_bundle<Dimensions>(sweep, slab, tile, band, prefetcher, power);
        band += bundle;
        continue;
      }
    }
    GroupLaw::Spare spare;
    GroupLaw law(slab, band->parameters, spare);
    hwy::Prefetch(band + groups_ahead);
    add_band<Dimensions>(sweep, tile, band->span, band->present, law, prefetcher, power);
    ++band;
  }
  total_power += power;
}
