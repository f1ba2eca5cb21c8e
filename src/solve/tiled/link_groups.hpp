#pragma once

#include <cstdint>
#include <vector>

#include "model/linear_links.hpp"
#include "solve/tiled/layout.hpp"

namespace hooke::tiled {

struct PlacedLink {
  LinkEnds ends;
  std::uint32_t link = 0;  ///< its number in `LinearLinks`
};

/// Sorts the links of one tile into bands and packs, which it appends to the slab. Uses `placed` as scratch.
void group_links(const LinearLinks& links, std::vector<PlacedLink>& placed, Tile& tile, Slab& slab);

}  // namespace hooke::tiled
