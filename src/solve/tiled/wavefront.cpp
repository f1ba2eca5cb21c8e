#include "solve/tiled/wavefront.hpp"

#include <algorithm>
#include <atomic>

#include "base/waiting.hpp"

namespace hooke::tiled {
namespace {

/// Deeper passes spare little more of memory's time, and crowd the cache.
constexpr std::size_t deepest = 6;
/// The tiles that a step takes at a turn, and that a thread keeps clear of the one before it.
constexpr std::size_t stride = 16, gap = 64;

/// One step, on its way through all the slabs.
class Front {
 public:
  Front(const Kernel& kernel, const Layout& layout, const Sweep& sweep, const Window& window, Losses& losses)
      : kernel_(kernel), slabs_(layout.slabs), sweep_(sweep), window_(window), losses_(losses) {}

  /// In tiles, counted over all slabs.
  [[nodiscard]] std::size_t passed() const { return passed_; }

  /// Goes as far as it may, now that the step before has passed so many tiles, but by no more than `most`.
  void follow(std::size_t before, std::size_t most) {
    while (!slabs_.empty()) {
      const Slab& slab = slabs_.front();
      const std::size_t begin = progress_.swept, stop = begin < slab.end_shared ? slab.end_shared : slab.tiles.size();
      std::size_t end = begin;
      for (; end < stop && most > 0 && slab.tiles[end].awaits <= before; --most) ++end;
      if (end == begin) return;
      kernel_.sweep(sweep_, slab, window_, end, progress_);
      if (end == slab.end_shared) progress_.close = kernel_.close(sweep_, slab);
      passed_ = slab.first_tile + end;
      if (end < slab.tiles.size()) return;
      progress_.add_to(losses_);
      progress_ = {};
      slabs_ = slabs_.subspan(1);
    }
  }

 private:
  const Kernel& kernel_;
  std::span<const Slab> slabs_;  ///< those that are left
  Sweep sweep_;
  const Window& window_;
  Losses& losses_;
  SlabProgress progress_;
  std::size_t passed_ = 0;
};

/// How many tiles a pass has taken through all its steps, for the thread that has the next pass.
struct alignas(64) Trail {
  std::atomic<std::size_t> passed = 0;
};

/// Takes the fronts through all the tiles, each behind the one before it.
void make_pass(std::span<Front> fronts, const Layout& layout, const Trail& followed, Trail& left, Waiting& waiting) {
  std::size_t known = 0;
  while (fronts.back().passed() < layout.tile_count) {
    const std::size_t wanted = std::min(layout.tile_count, fronts.front().passed() + layout.lag + gap);
    if (known < wanted) waiting.wait([&] { return (known = followed.passed) >= wanted; });
    std::size_t before = known, most = stride;
    for (Front& front : fronts) {
      front.follow(before, most);
      before = front.passed();
      most = 2 * stride;  // to catch up after a slab's end
    }
    left.passed = before;
    waiting.notify();
  }
}

std::size_t choose_depth(const Layout& layout, std::size_t threads, const TiledProblem& problem) {
  if (!problem.is_steady || !problem.outside.empty()) return 1;
  // Nothing is gained while the nodes fit in the cores' own caches and a small share of the last.
  if (layout.slot_count <= (threads + 14) * cached_nodes) return 1;
  // All the passes under way fill no more than half the tiles, so that a thread may stall and hold up no other.
  const std::size_t room = layout.tile_count / (2 * threads);
  return std::clamp<std::size_t>((room - std::min(room, gap)) / layout.lag, 1, deepest);
}

}  // namespace

Wavefront::Wavefront(const Kernel& kernel, const Layout& layout, ThreadTeam& team, const TiledProblem& problem)
    : kernel_(kernel), layout_(layout), team_(team), depth_(choose_depth(layout, team.size(), problem)) {
  if (depth_ == 1) return;
  std::size_t places = 0;
  for (const Slab& slab : layout.slabs) places = std::max(places, slab.ring_size + slab.gathered_ghosts);
  for (std::size_t count = depth_ * team.size(); count > 0; --count) windows_.emplace_back(places, problem.dimensions);
}

std::size_t Wavefront::depth_for(std::size_t steps) const {
  const std::size_t threads = team_.size();
  // The threads start one after another. That may cost a tenth of what each has to do, counted in steps of a tile.
  const auto delay = [&](std::size_t depth) { return (threads - 1) * depth * (depth * layout_.lag + gap); };
  std::size_t depth = std::min(depth_, steps / threads);
  while (depth > 1 && 10 * delay(depth) > steps / threads * layout_.tile_count) --depth;
  return depth;
}

std::size_t Wavefront::steps_together(std::size_t left) const {
  constexpr std::size_t most = 1024;
  const std::size_t steps = std::min(left, most) / team_.size() * team_.size();
  return depth_for(steps) > 1 ? steps : 1;
}

void Wavefront::take_steps(const Sweep& sweep, std::span<Losses> losses) {
  const std::size_t steps = losses.size(), threads = team_.size(), depth = depth_for(steps);
  const std::size_t passes = round_up(steps, threads * depth) / depth;
  // The passes of a round, one for each thread, are equally deep.
  const auto first_step = [&](std::size_t pass) {
    const auto each_before = [&](std::size_t round) { return steps * round / passes; };
    const std::size_t round = pass / threads;
    return each_before(round) * threads + (each_before(round + 1) - each_before(round)) * (pass % threads);
  };
  std::vector<Trail> trails(passes + 1);
  trails[0].passed = layout_.tile_count;
  Waiting waiting;
  // Passes are claimed in order, so the one that a thread waits for is always under way.
  std::atomic<std::size_t> next_pass = 0;
  team_.for_each(threads, [&](std::size_t thread) {
    std::vector<Front> fronts;
    fronts.reserve(depth);  // nothing may throw once a pass is claimed
    for (std::size_t pass = next_pass++; pass < passes; pass = next_pass++) {
      fronts.clear();
      for (std::size_t step = first_step(pass); step < first_step(pass + 1); ++step) {
        Sweep own = sweep;
        own.first = sweep.first && step == 0;
        own.last = sweep.last && step == steps - 1;
        own.prefetch = fronts.empty() || layout_.lag * tile_size > cached_nodes;
        fronts.emplace_back(kernel_, layout_, own, windows_[thread * depth_ + fronts.size()], losses[step]);
      }
      make_pass(fronts, layout_, trails[pass], trails[pass + 1], waiting);
    }
  });
}

}  // namespace hooke::tiled
