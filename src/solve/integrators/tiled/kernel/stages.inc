// One tile's part in a stage of a Runge-Kutta method.

template <int Dimensions>
HWY_NOINLINE void form_stage(const Sweep& sweep, const Stage& stage, const Tile& tile) {
  constexpr std::size_t together = 4;  // vectors, whose sums stay in registers
  const NodeArrays& nodes = sweep.nodes;
  for (int axis = 0; axis < axis_count<Dimensions>(sweep); ++axis) {
    for (std::size_t slot = tile.slot; slot < tile.slot + tile_size; slot += together * lanes) {
      std::array<Doubles, together> travel, gain;
      HWY_UNROLL(4)
      for (std::size_t i = 0; i < together; ++i) travel[i] = gain[i] = zero();
      for (const Stage::Term& term : stage.terms) {
        const double* acceleration = term.acceleration[axis] + slot;
        HWY_UNROLL(4)
        for (std::size_t i = 0; i < together; ++i) {
          if (i * lanes % per_line == 0) hwy::Prefetch(acceleration + i * lanes + 2 * tile_size);
          travel[i] = hn::MulAdd(splat(term.position_weight), load(acceleration + i * lanes), travel[i]);
          gain[i] = hn::MulAdd(splat(term.velocity_weight), load(acceleration + i * lanes), gain[i]);
        }
      }
      HWY_UNROLL(4)
      for (std::size_t i = 0; i < together; ++i) {
        const std::size_t at = slot + i * lanes;
        const Doubles velocity = load(nodes.velocity[axis] + at),
                      moved = hn::MulAdd(splat(stage.drift), velocity, travel[i]);
        store(stage.is_increment ? moved : load(stage.start[axis] + at) + moved, nodes.position[axis] + at);
        store(stage.is_increment ? gain[i] : velocity + gain[i], nodes.predicted[axis] + at);
        store(zero(), nodes.force[axis] + at);
      }
    }
  }
}

template <int Dimensions>
HWY_NOINLINE void finish_stage(const Sweep& sweep, const Tile& tile) {
  for (int axis = 0; axis < axis_count<Dimensions>(sweep); ++axis) {
    const double* force = sweep.nodes.force[axis];
    double* result = sweep.stage->result[axis];
    const Doubles gravity = splat(sweep.gravity[axis]);
    for (std::size_t slot = tile.slot; slot < tile.slot + tile_size; slot += lanes) {
      const Doubles inverse_mass = load(sweep.nodes.inverse_mass + slot);
      store(hn::IfThenZeroElse(inverse_mass == zero(), hn::MulAdd(load(force + slot), inverse_mass, gravity)),
            result + slot);
    }
  }
  if (!sweep.last) form_stage<Dimensions>(sweep, sweep.stage[1], tile);
}

template <int Dimensions>
void store_stages(const Sweep& sweep, const Slab& slab, std::span<const Stage> stages) {
  for (const Tile& tile : slab.tiles) {
    for (const Stage& stage : stages) {
      form_stage<Dimensions>(sweep, stage, tile);
      store_columns<Dimensions>(sweep, tile, sweep.nodes.position, stage.sum.position.data());
      store_columns<Dimensions>(sweep, tile, sweep.nodes.predicted, stage.sum.velocity.data());
    }
  }
}
