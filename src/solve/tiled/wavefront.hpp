// Several steps in one pass over memory. A slab may take its next step as soon as those whose nodes it borrows have
// ended this one, so the later steps follow the first a few slabs behind, while those are still in the cache. Only the
// order of the work changes, and not one bit of the result.

#pragma once

#include <algorithm>
#include <cstddef>

namespace hooke::tiled {

/// Calls `take(step, first, end)` to take slabs from `first` to before `end` through a step, at most `width` at a time.
/// No slab borrows from one more than `lag` ahead.
template <class Take>
void in_wavefront(std::size_t slabs, std::size_t steps, std::size_t width, std::size_t lag, const Take& take) {
  for (std::size_t front = 0; front < slabs + (steps - 1) * lag; front += width) {
    for (std::size_t step = 0; step < steps; ++step) {
      const auto behind = [&](std::size_t slab) { return std::min(slabs, slab - std::min(slab, step * lag)); };
      if (behind(front) < behind(front + width)) take(step, behind(front), behind(front + width));
    }
  }
}

}  // namespace hooke::tiled
