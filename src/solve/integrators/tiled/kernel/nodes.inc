// The kick and the drift of one tile. Their multiply-adds are spelled out, so that a step rounds the same way whether
// it begins an `advance` or follows another step.

HWY_INLINE TileContact& contact_of(const Sweep& sweep, const Tile& tile) {
  return sweep.contacts[tile.rank / tile_size];
}

HWY_INLINE TileMask touched_nodes(const Sweep& sweep, const Tile& tile) {
  return sweep.grounds == nullptr ? 0 : contact_of(sweep, tile).touched;
}

/// Stores all lanes but those of the nodes that the grounds move.
HWY_INLINE void store_untouched(Doubles value, double* column, std::size_t lane, TileMask touched) {
  if (HWY_UNLIKELY(touched != 0)) value = hn::IfThenElse(mask_at(touched, lane), load(column + lane), value);
  store(value, column + lane);
}

/// Adds the force −drag·(w − wind), and returns the power that it takes.
template <int Dimensions>
HWY_NOINLINE double add_drag(const Sweep& sweep, const Tile& tile) {
  const int axes = axis_count<Dimensions>(sweep);
  const double* drag = sweep.nodes.drag + tile.slot;
  Doubles power = zero();
  for (int axis = 0; axis < axes; ++axis) {
    const double* predicted = sweep.nodes.predicted[axis] + tile.slot;
    double* force = sweep.nodes.force[axis] + tile.slot;
    const Doubles wind = splat(sweep.wind[axis]);
    for (std::size_t lane = 0, count = tile.count; lane < count; lane += lanes) {
      const Doubles velocity = load(predicted + lane), resistance = load(drag + lane) * (velocity - wind);
      store(load(force + lane) - resistance, force + lane);
      power = hn::MulAdd(resistance, velocity, power);
    }
  }
  return sum_of(power);
}

/// −Σ m·g′·x
HWY_NOINLINE double gravity_power(const Sweep& sweep, const Tile& tile) {
  Doubles power = zero();
  for (std::size_t slot = tile.slot; slot < tile.slot + tile.count; slot += lanes) {
    const Doubles inverse_mass = load(sweep.nodes.inverse_mass + slot);
    Doubles height = zero();
    for (int axis = 0; axis < sweep.dimensions; ++axis)
      height = hn::MulAdd(splat(sweep.gravity_rate[axis]), load(sweep.nodes.position[axis] + slot), height);
    power -= hn::IfThenZeroElse(inverse_mass == zero(), height / inverse_mass);
  }
  return sum_of(power);
}

/// The kick that ends a step, the drift that begins one, or both:
///
///     kick:   a = f/m + g      v = u + h/2·a
///     drift:  u = v + h/2·a    x' = x + h·u    w = u + h/2·a    f = 0
template <int Dimensions, bool Kicks, bool Drifts>
HWY_NOINLINE void integrate(const Sweep& sweep, const Tile& tile) {
  const int axes = axis_count<Dimensions>(sweep);
  const double* inverse_masses = sweep.nodes.inverse_mass + tile.slot;
  const TileMask touched = Kicks && Drifts ? 0 : touched_nodes(sweep, tile);
  const Doubles step = splat(sweep.step), half_step = splat(sweep.step / 2);
  for (int axis = 0; axis < axes; ++axis) {
    double* position = sweep.nodes.position[axis] + tile.slot;
    double* predicted = sweep.nodes.predicted[axis] + tile.slot;
    double* velocities = sweep.nodes.velocity[axis] + tile.slot;
    double* force = sweep.nodes.force[axis] + tile.slot;
    const Doubles gravity = splat(sweep.gravity[axis]);
    for (std::size_t lane = 0, count = tile.count; lane < count; lane += lanes) {
      Doubles acceleration = load(force + lane), velocity = load(velocities + lane);
      if constexpr (Kicks) {
        const Doubles inverse_mass = load(inverse_masses + lane);
        acceleration = hn::IfThenZeroElse(inverse_mass == zero(), hn::MulAdd(acceleration, inverse_mass, gravity));
        velocity = hn::MulAdd(half_step, acceleration, velocity);
      }
      if constexpr (Drifts) {
        velocity = hn::MulAdd(half_step, acceleration, velocity);
        store_untouched(hn::MulAdd(step, velocity, load(position + lane)), position, lane, touched);
        store_untouched(hn::MulAdd(half_step, acceleration, velocity), predicted, lane, touched);
      }
      store_untouched(velocity, velocities, lane, touched);
      store(Drifts ? zero() : acceleration, force + lane);
    }
  }
}

/// More than any node of the tile can move in this step, rounding included.
template <int Dimensions>
HWY_INLINE double travel_bound(const Sweep& sweep, const Tile& tile) {
  const int axes = axis_count<Dimensions>(sweep);
  const Columns velocity = sweep.nodes.velocity.from(tile.slot), acceleration = sweep.nodes.force.from(tile.slot);
  const Doubles step = splat(sweep.step);
  Doubles fastest = zero();
  for (std::size_t lane = 0; lane < tile.count; lane += lanes) {
    Doubles speed = zero();
    HWY_UNROLL(3)
    for (int axis = 0; axis < axes; ++axis) {
      speed += hn::MulAdd(step, hn::Abs(load(acceleration[axis] + lane)), hn::Abs(load(velocity[axis] + lane)));
    }
    fastest = hn::Max(fastest, speed);
  }
  return 2 * sweep.step * hn::GetLane(hn::MaxOfLanes(Tag{}, fastest));
}

/// The moving nodes that might meet a ground in this step. Measures gaps only once the tile's clearance is used up.
template <int Dimensions>
HWY_INLINE TileMask near_nodes(const Sweep& sweep, const Tile& tile, double& clearance) {
  const int axes = axis_count<Dimensions>(sweep);
  const double travel = travel_bound<Dimensions>(sweep, tile);
  clearance -= travel;
  if (clearance > 0) return 0;

  const Columns position = sweep.nodes.position.from(tile.slot);
  const std::span<const Grounds::Surface> surfaces = sweep.grounds->surfaces();
  const Doubles far = splat(std::numeric_limits<double>::max());
  Doubles least = far;
  TileMask near = 0;
  for (std::size_t lane = 0; lane < tile.count; lane += lanes) {
    const Doubles radius = load(sweep.nodes.radius + tile.slot + lane);
    Doubles gap = far, size = radius;
    for (const Grounds::Surface& surface : surfaces) {
      Doubles height = splat(-surface.level);
      HWY_UNROLL(3)
      for (int axis = 0; axis < axes; ++axis) {
        height = hn::MulAdd(splat(surface.normal[axis]), load(position[axis] + lane), height);
      }
      gap = hn::Min(gap, height);
    }
    HWY_UNROLL(3)
    for (int axis = 0; axis < axes; ++axis) size += hn::Abs(load(position[axis] + lane));
    // Well beyond what the grounds count as touching.
    gap = hn::NegMulAdd(splat(1e-12), size, gap - radius);
    gap = hn::IfThenElse(load(sweep.nodes.inverse_mass + tile.slot + lane) == zero(), far, gap);
    least = hn::Min(least, gap);
    near |= bits_of(gap <= splat(travel)) << lane;
  }
  clearance = hn::GetLane(hn::MinOfLanes(Tag{}, least)) - travel;
  return near;
}

template <int Dimensions>
HWY_NOINLINE void drift(const Sweep& sweep, const Tile& tile) {
  if (sweep.grounds != nullptr) {
    TileContact& contact = contact_of(sweep, tile);
    contact.touched = 0;
    contact.loss = 0;
    const TileMask near = near_nodes<Dimensions>(sweep, tile, contact.clearance);
    if (near != 0) sweep.grounds->drift(tile, near, sweep.step, contact);
    // A node that started inside a ground has jumped.
    if (contact.touched != 0) contact.clearance = 0;
  }
  integrate<Dimensions, false, true>(sweep, tile);
}
