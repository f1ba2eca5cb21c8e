#pragma once

// Verlet's neighbour lists (Verlet 1967), over a hashed grid. They are kept by blocks of slots, and a block is listed
// again only when one of its own particles has used up its half of the skin. A pair belongs to whichever of its two
// blocks was listed last.

#include <array>
#include <cstdint>
#include <functional>
#include <vector>

#include "contact/particles/facets.hpp"

namespace hooke::particles {

/// The caller's particles, one array for each axis, by slot and padded to whole blocks.
struct Arrays {
  int dimensions = 0;
  std::array<double*, 3> position{}, velocity{}, predicted{};
  const double* inverse_mass = nullptr;

  [[nodiscard]] Xyz<> read(const std::array<double*, 3>& axes, std::size_t slot) const {
    return {axes[0][slot], axes[1][slot], dimensions == 3 ? axes[2][slot] : 0};
  }
  void write(const Xyz<>& value, const std::array<double*, 3>& axes, std::size_t slot) const {
    axes[0][slot] = value.x;
    axes[1][slot] = value.y;
    if (dimensions == 3) axes[2][slot] = value.z;
  }
};

using Pair = std::array<std::uint32_t, 2>;

class Neighbours {
 public:
  static constexpr std::size_t block_size = 64;
  using IsJoined = std::function<bool(std::uint32_t, std::uint32_t)>;

  struct Block {
    /// Pairs whose two slots both count up by one.
    struct Run {
      std::uint32_t own, other, count;
      double reach;
    };
    std::uint64_t present = 0, solid = 0;  ///< a bit for each slot
    Box bounds{};                          ///< that its particles' surfaces keep within
    double travel = 0;                     ///< no particle moves further in this step
    std::int64_t listed_at = -1;           ///< the round; negative if it must be listed again
    std::vector<Run> runs{};
  };

  Neighbours(std::size_t slots, double skin);
  void add(std::size_t slot, double radius, bool is_solid);
  [[nodiscard]] double radius(std::size_t slot) const { return radii_[slot]; }
  [[nodiscard]] double skin() const { return skin_; }

  /// The phases of a round, in order. Different blocks may be given to different threads at once.
  ///@{
  void measure(const Arrays& arrays, std::size_t block, double step);
  void move_stale_blocks(const Arrays& arrays);
  [[nodiscard]] bool is_fresh(std::size_t block) const { return blocks[block].listed_at == round_; }
  /// Of a block that is fresh.
  void list(std::size_t block, const IsJoined& is_joined);
  /// Appends the block's pairs that may touch in this step, the lesser slot first.
  void find_near(const Arrays& arrays, std::size_t block, std::vector<Pair>& near) const;
  ///@}

  /// Contacts are made when their gaps are under this share of the radii, as other contacts may close them.
  static constexpr double slop = 0.02;
  std::vector<Block> blocks;

 private:
  [[nodiscard]] Xyz<> listed(std::size_t slot) const { return {listed_[0][slot], listed_[1][slot], listed_[2][slot]}; }
  [[nodiscard]] std::int64_t cell_of(double place) const;
  [[nodiscard]] std::size_t bucket_of(std::int64_t x, std::int64_t y, std::int64_t z) const;
  [[nodiscard]] std::size_t bucket_of(const Xyz<>& point) const {
    return bucket_of(cell_of(point.x), cell_of(point.y), cell_of(point.z));
  }

  double skin_, greatest_radius_ = 0;
  std::int64_t round_ = 0;
  std::vector<double> radii_;
  std::array<std::vector<double>, 3> listed_;  ///< where each slot was when its block was listed
  std::vector<std::int32_t> heads_, next_;     ///< the buckets' lists of solid slots
};

}  // namespace hooke::particles
