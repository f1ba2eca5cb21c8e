// A sweep reads more streams, in shorter bursts, than the processor's own prefetcher keeps up with.

/// Fetches the nodes that a later tile will need. It goes a little at a time between the loops over links, since a
/// burst of requests would stall as surely as the misses.
template <int Dimensions>
class Prefetcher {
 public:
  HWY_INLINE Prefetcher(const Sweep& sweep, const Slab& slab, const Tile& tile) : sweep_(sweep) {
    if (!sweep.prefetch) return;
    const int axes = axis_count<Dimensions>(sweep);
    const NodeArrays& nodes = sweep.nodes;
    const std::size_t near = (tile.slot - slab.slot) / tile_size + tiles_ahead, far = near + slab.longest_reach;
    if (near >= slab.tiles.size()) return;
    add_row(nodes.inverse_mass + slab.slot + near * tile_size);
    for (int axis = 0; axis < axes; ++axis) add_row(nodes.velocity[axis] + slab.slot + near * tile_size);
    if (far >= slab.tiles.size()) return;
    if (far + groups_ahead < slab.tiles.size()) {
      hwy::Prefetch(&slab.tiles[far + groups_ahead].slot);
      hwy::Prefetch(&slab.tiles[far + groups_ahead].reach);
    }
    const Tile& front = slab.tiles[far];
    for (int axis = 0; axis < axes; ++axis) {
      add_row(nodes.position[axis] + front.slot);
      add_row(nodes.predicted[axis] + front.slot);
      add_row(nodes.force[axis] + front.slot);
    }
    if (!sweep.first) return;
    // Loading touches at the front what other steps need only later.
    rows_[0] = nodes.inverse_mass + front.slot;
    for (int axis = 0; axis < axes; ++axis) rows_[1 + axis] = nodes.velocity[axis] + front.slot;
    if (sweep.state.is_as_left && !(sweep.last && sweep.state.is_written)) return;
    rank_ = front.rank;
    end_rank_ = front.rank + front.count;
  }

  HWY_INLINE void fetch_some() {
    if (row_count_ == 0) return;
    const double* row = rows_[--row_count_];
    HWY_UNROLL(8)
    for (std::size_t lane = 0; lane < tile_size; lane += per_line) hwy::Prefetch(row + lane);
    if (rank_ < end_rank_) fetch_state();
  }

  HWY_INLINE void fetch_the_rest() {
    while (row_count_ > 0) fetch_some();
    while (rank_ < end_rank_) fetch_state();
  }

 private:
  static constexpr std::size_t tiles_ahead = 2;

  HWY_INLINE void add_row(const double* row) { rows_[row_count_++] = row; }

  HWY_INLINE void fetch_coordinate(std::size_t index) const {
    hwy::Prefetch(&sweep_.state.position[index]);
    hwy::Prefetch(&sweep_.state.velocity[index]);
    if (!sweep_.state.is_as_left) hwy::Prefetch(&sweep_.state.acceleration[index]);
  }

  HWY_INLINE void fetch_state() {
    const std::size_t axes = axis_count<Dimensions>(sweep_), end = std::min(end_rank_, rank_ + per_line);
    if (sweep_.numbering->is_given()) {
      for (std::size_t index = rank_ * axes; index < end * axes; index += per_line) fetch_coordinate(index);
    } else {
      for (std::size_t rank = rank_; rank < end; ++rank) fetch_coordinate(sweep_.numbering->nodes[rank] * axes);
    }
    rank_ = end;
  }

  const Sweep& sweep_;
  std::array<const double*, 4 * axis_capacity<Dimensions> + 1> rows_;
  std::size_t row_count_ = 0;
  std::size_t rank_ = 0, end_rank_ = 0;  ///< of the caller's nodes that are still to be fetched
};
