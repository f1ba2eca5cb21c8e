#pragma once

// Projected Gauss-Seidel, for an island that is a crowd. See `Crowding`.
//
// It works on y = √m·x, in which a row's slopes also tell how its force moves the coordinates. A touch's rows are
// relaxed together, as a block, and blocks of one shape are packed together so that their loop has no branches.

#include <array>
#include <utility>
#include <vector>

#include "solve/row_island.hpp"

namespace hooke {

class RowSweep {
 public:
  /// Writes the island's coordinates of x. `local` numbers them.
  void solve(const RowProblem& problem, const RowIsland& island, const std::vector<int>& local, double* x);

 private:
  /// A row, which wants the force keep·force + offset − gain·(slopes·y).
  struct Line {
    double force = 0, keep = 1, offset = 0, gain = 0;
    double low = 0, high = 0;  ///< for friction, per unit of the normal force
    double coupling = 0;       ///< the product of its slopes and the normal's
    double wanted = 0;
    double last_force = 0, direction = 0;  ///< before the sweep, and the way that the sweeps have been going
    Demand* demand = nullptr;
  };
  struct Block {
    int width, tangents;
  };
  /// A list that keeps its room, and gives it out without clearing it.
  template <class Item>
  class Shelf {
   public:
    Item* extend(std::size_t count) {
      if ((size_ += count) > items_.size()) items_.resize(2 * size_);
      return end() - count;
    }
    void clear() { size_ = 0; }
    Item* begin() { return items_.data(); }
    Item* end() { return items_.data() + size_; }

   private:
    std::vector<Item> items_;
    std::size_t size_ = 0;
  };
  /// Blocks, with their coordinates, their lines and each line's slopes, one after another.
  struct Pack {
    Shelf<Block> blocks;
    Shelf<int> places;
    Shelf<Line> lines;
    Shelf<double> slopes;
  };
  /// Packs are numbered by their blocks' width. The first is for any other shape.
  static constexpr int widest = 7;
  using Packs = std::array<Pack, widest + 1>;

  static Line line_for(Demand& demand, double mobility);
  void pack(const RowProblem& problem, const std::vector<int>& local, int row, int tangents);
  template <int Width>
  void pack(const RowProblem& problem, const std::vector<int>& local, int row, int tangents, Pack& pack);
  template <int Width, int Tangents>
  void relax(Pack& pack);
  template <int Tangents>
  void relax(Packs& packs);
  template <class Visit>
  void for_each_line(Visit visit);
  /// Goes on along the way that the sweeps have been going, and gives the square of the last one's change.
  double accelerate(double last_square);

  Packs joints_, limits_, touches_;           ///< rows with no bounds; other single rows; and rows with friction
  std::vector<std::pair<int, int>> leaders_;  ///< each block's first row, and how many follow it
  std::vector<double> y_, last_y_, direction_, scales_;
  double least_mobility_ = 0;  ///< per square of the slopes; a row with less can move nothing
};

}  // namespace hooke
