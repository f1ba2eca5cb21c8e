// Hooke's law with an axial damper, and its piecewise linear kin. SIMD code must be compiled once per instruction set,
// so this file has no include guard and no namespace: it is included wherever a number type (double, Dual or a SIMD
// pack) needs the law. That type brings its `larger`, `smaller`, `positive_part` and `where_signed`.

/// k·e
template <class T, class Parameter>
inline T elastic_force(const Parameter& stiffness, const T& extension) {
  return stiffness * extension;
}

/// c·rate
template <class T, class Parameter>
inline T damping_force(const Parameter& damping, const T& rate) {
  return damping * rate;
}

/// Positive in tension.
template <class T, class Parameter>
inline T linear_tension(const Parameter& stiffness, const Parameter& damping, const T& extension, const T& rate) {
  return elastic_force(stiffness, extension) + damping_force(damping, rate);
}

/// Yield is a spring of hardening·k beside one of (1 − hardening)·k that has a slider in series. By return mapping
/// (Simo and Hughes 1998, §1.4), the slider stays at `plastic` unless that is further than `band` from the extension.
template <class T>
inline T slid_within(const T& band, int side, const T& plastic, const T& extension) {
  const T pulled = side >= 0 ? larger(plastic, extension - band) : plastic;
  return side <= 0 ? smaller(pulled, extension + band) : pulled;
}

/// The extension from where the elastic force is zero.
template <class T>
inline T stretch_of(const T& hardening, const T& slid, const T& extension) {
  return extension - (slid - hardening * slid);
}

/// With the slope `beyond` for as much of the stretch as is `past` the elastic limit.
template <class T>
inline T kinked_force(const T& stiffness, const T& beyond, const T& stretch, const T& past) {
  return elastic_force(stiffness, stretch - past) + elastic_force(beyond, past);
}

/// Twice the energy of that force.
template <class T>
inline T twice_kinked_energy(const T& stiffness, const T& beyond, const T& stretch, const T& past) {
  return stiffness * stretch * stretch + (beyond - stiffness) * past * past;
}

/// Twice what hardening has locked in.
template <class T>
inline T twice_locked_energy(const T& stiffness, const T& hardening, const T& slid) {
  return (hardening - hardening * hardening) * stiffness * slid * slid;
}

/// Those that its `LawKind` does not use may be anything.
template <class T>
struct LawConstants {
  T stiffness, damping, limit, beyond, band, hardening;
};

/// A link at one extension and rate. Its only branches are on its kind.
template <class T>
struct LinkResponse {
  LinkResponse(const LawKind& kind, const LawConstants<T>& law, const T& extension, const T& rate, const T& plastic)
      : slid(kind.yields ? slid_within(law.band, kind.side, plastic, extension) : plastic),
        stretch(kind.yields ? stretch_of(law.hardening, slid, extension) : extension),
        past(kind.has_limit ? positive_part(extension - law.limit) : plastic),
        elastic(kind.has_limit ? kinked_force(law.stiffness, law.beyond, stretch, past)
                               : elastic_force(law.stiffness, stretch)),
        tension(elastic + damping_force(law.damping, rate)) {
    if (kind.side == 0) return;
    elastic = where_signed(kind.side, stretch, elastic);
    tension = where_signed(kind.side, stretch, where_signed(kind.side, tension, tension));
  }

  [[nodiscard]] T twice_energy(const LawKind& kind, const LawConstants<T>& law) const {
    const T held = kind.has_limit ? twice_kinked_energy(law.stiffness, law.beyond, stretch, past) : elastic * stretch;
    const T acting = kind.side != 0 ? where_signed(kind.side, stretch, held) : held;
    return kind.yields ? acting + twice_locked_energy(law.stiffness, law.hardening, slid) : acting;
  }

  T slid, stretch, past, elastic, tension;
};
