// The forces of links that are not plain. A link flows and breaks as it is evaluated, at the end of a step.

/// The law of one `LawGroup`, which goes through its links in order.
class PiecewiseLaw {
 public:
  using Constants = std::array<Doubles, LawGroup::amplitudes + Muscle::most_waves>;

  HWY_INLINE PiecewiseLaw(const Sweep& sweep, const Slab& slab, const LawGroup& group, Constants& constants,
                          Losses& losses)
      : sweep_(sweep),
        kind_(group.kind),
        varying_(group.varying),
        parameters_(&slab.parameters[group.first_parameter]),
        flags_(slab.states.vectors.data() + group.first_vector),
        links_(slab.states.links.data() + group.first_vector * lanes),
        plastic_(slab.states.plastic.data() + group.first_plastic),
        losses_(losses),
        constants_(constants) {
    for (std::uint32_t left = group.shared; left != 0; left &= left - 1)
      constants_[std::countr_zero(left)] = splat(*parameters_++);
    if (kind_.muscle < 0) return;
    const Muscle& muscle = sweep.links->muscles[kind_.muscle];
    wave_count_ = muscle.amplitudes.size();
    waves_ = &sweep.waves[muscle.first_wave];
    wave_rates_ = &sweep.wave_rates[muscle.first_wave];
  }

  HWY_INLINE void fetch_ahead() const {}

  template <int Dimensions>
  HWY_INLINE Doubles next_tension_per_length(const Measure<Dimensions>& measure, Doubles& power) {
    for (std::uint32_t left = varying_; left != 0; left &= left - 1, parameters_ += lanes) {
      hwy::Prefetch(parameters_ + read_ahead);
      constants_[std::countr_zero(left)] = load(parameters_);
    }
    const auto& constant = constants_;
    const Doubles inverse = measure.length * measure.inverse_square, length_rate = measure.closing * inverse;
    Doubles rest = constant[LawGroup::rest_length], rest_rate = zero();
    if (wave_count_ > 0) {
      for (std::size_t wave = 0; wave < wave_count_; ++wave) {
        rest = hn::MulAdd(constant[LawGroup::amplitudes + wave], splat(waves_[wave]), rest);
        rest_rate = hn::MulAdd(constant[LawGroup::amplitudes + wave], splat(wave_rates_[wave]), rest_rate);
      }
      // A lane that has no link has no inverse, and does no work.
      least_rest_ = smaller(least_rest_, rest * inverse);
      rest_rate = hn::IfThenElseZero(rest * inverse > zero(), rest_rate);
      rest = positive_part(rest);
    }
    const Doubles extension = measure.length - rest, rate = kind_.side != 0 ? length_rate - rest_rate : length_rate;
    const LawConstants<Doubles> law{constant[LawGroup::stiffness], constant[LawGroup::damping],
                                    constant[LawGroup::limit],     constant[LawGroup::beyond],
                                    constant[LawGroup::band],      constant[LawGroup::hardening]};
    const Doubles plastic = kind_.yields ? load(plastic_) : zero();
    const LinkResponse<Doubles> now(kind_, law, extension, rate, plastic);
    Doubles tension = now.tension, elastic = now.elastic;
    if (kind_.has_state()) {
      Mask off = mask_at(flags_->off, 0);
      if (kind_.yields) flow(law, plastic, hn::IfThenElse(off, plastic, now.slid));
      if (kind_.breaks) {
        const auto load_of = [&](Doubles value)
                                 HWY_ATTR { return kind_.side == 0 ? hn::Abs(value) : splat(kind_.side) * value; };
        const Doubles most = smaller(constant[LawGroup::break_extension],
                                     constant[LawGroup::break_strain] * larger(rest, splat(1e-100)));
        const Mask fails =
            hn::AndNot(off, hn::Or(load_of(tension) > constant[LawGroup::break_force], load_of(extension) > most));
        if (HWY_UNLIKELY(!hn::AllFalse(Tag{}, fails))) {
          // The step's trapezium rule gives it only half of the force that it had at the end.
          lost_ += hn::IfThenElseZero(fails, splat(0.5) * (now.twice_energy(kind_, law) -
                                                           splat(sweep_.step) * elastic * (length_rate - rest_rate)));
          break_links(sweep_, links_, bits_of(fails), *flags_, losses_);
          off = hn::Or(off, fails);
        }
      }
      tension = hn::IfThenZeroElse(off, tension);
      elastic = hn::IfThenZeroElse(off, elastic);
      ++flags_;
      links_ += lanes;
    }
    power = hn::MulAdd(tension - elastic, rate, power);
    if (wave_count_ > 0) supply_ = hn::NegMulAdd(kind_.side != 0 ? tension : elastic, rest_rate, supply_);
    return tension * inverse;
  }

  HWY_INLINE void add_to(Doubles& lost, Doubles& supply) const {
    lost += lost_;
    supply += supply_;
    if (wave_count_ > 0 && !hn::AllFalse(Tag{}, least_rest_ < splat(-1e-6)))
      losses_.events.push_back(
          {static_cast<std::uint32_t>(sweep_.links->muscles[kind_.muscle].first_link), LinkEvent::Kind::bottomed});
  }

 private:
  HWY_INLINE void flow(const LawConstants<Doubles>& law, Doubles plastic, Doubles slid) {
    if (const Mask flows = slid != plastic; !hn::AllFalse(Tag{}, flows)) {
      store(slid, plastic_);
      lost_ = hn::MulAdd(hn::Abs(slid - plastic) * law.band, hn::NegMulAdd(law.hardening, law.stiffness, law.stiffness),
                         lost_);
      flags_->has_flowed = true;
      if (const Mask is_first = hn::And(flows, plastic == zero()); HWY_UNLIKELY(!hn::AllFalse(Tag{}, is_first)))
        note_yield(links_, bits_of(is_first), losses_);
    }
    if (sweep_.last && flags_->has_flowed) store_sets(sweep_, links_, plastic_, *flags_);
    plastic_ += lanes;
  }

  static HWY_NOINLINE void note_yield(const std::uint32_t* links, TileMask which, Losses& losses) {
    for (; which != 0; which &= which - 1)
      losses.events.push_back({links[std::countr_zero(which)], LinkEvent::Kind::yielded});
  }

  static HWY_NOINLINE void store_sets(const Sweep& sweep, const std::uint32_t* links, const double* plastic,
                                      LinkStates::Flags& flags) {
    for (std::size_t lane = 0; lane < lanes; ++lane)
      if ((flags.off >> lane & 1U) == 0) sweep.state.discrete[sweep.links->slot(links[lane])] = plastic[lane];
    flags.has_flowed = false;
  }

  static HWY_NOINLINE void break_links(const Sweep& sweep, const std::uint32_t* links, TileMask which,
                                       LinkStates::Flags& flags, Losses& losses) {
    flags.off |= which;
    for (; which != 0; which &= which - 1) {
      const std::uint32_t link = links[std::countr_zero(which)];
      sweep.state.discrete[sweep.links->slot(link)] = LinearLinks::broken;
      losses.events.push_back({link, LinkEvent::Kind::broke});
    }
  }

  const Sweep& sweep_;
  const LawKind kind_;
  const std::uint32_t varying_;
  const double* parameters_;
  LinkStates::Flags* flags_;
  const std::uint32_t* links_;
  double* plastic_;
  Losses& losses_;
  std::size_t wave_count_ = 0;
  const double *waves_ = nullptr, *wave_rates_ = nullptr;
  Doubles lost_ = zero(), supply_ = zero(), least_rest_ = zero();
  /// It is apart from the rest, which can then stay in registers.
  Constants& constants_;
};

template <int Dimensions>
HWY_NOINLINE void add_law_groups(const Sweep& sweep, const Slab& slab, const Window& window, const Tile& tile,
                                 Prefetcher<Dimensions>& prefetcher, Losses& losses) {
  Doubles power = zero(), lost = zero(), supply = zero();
  PiecewiseLaw::Constants constants;
  std::fill_n(constants.begin(), LawGroup::amplitudes, zero());
  for (const LawGroup& group : std::span(slab.law_groups).subspan(tile.first_law, tile.end_law - tile.first_law)) {
    PiecewiseLaw law(sweep, slab, group, constants, losses);
    if (group.pack.count == 0)
      add_band<Dimensions>(sweep, tile, group.span, group.present, law, prefetcher, power);
    else if (group.pack.is_in_strips)
      walk_pack<Dimensions, true>(sweep, slab, window, tile, group.pack, law, prefetcher, power);
    else
      walk_pack<Dimensions, false>(sweep, slab, window, tile, group.pack, law, prefetcher, power);
    law.add_to(lost, supply);
  }
  losses.dissipation += sum_of(power);
  losses.in_links += sum_of(lost);
  losses.supply += sum_of(supply);
}
