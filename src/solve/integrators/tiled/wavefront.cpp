#include "solve/integrators/tiled/wavefront.hpp"

#include <algorithm>
#include <atomic>

#include "base/stopwatch.hpp"
#include "base/waiting.hpp"

namespace hooke::tiled {
namespace {

/// Deeper passes spare little more of memory's time, and crowd the cache.
constexpr std::size_t best_depth = 6;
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

/// Takes the fronts through all the tiles, each behind the one before it. Returns the seconds for which it waited.
double make_pass(std::span<Front> fronts, const Layout& layout, const Trail& followed, Trail& left, Waiting& waiting) {
  std::size_t known = 0;
  double waited = 0;
  while (fronts.back().passed() < layout.tile_count) {
    const std::size_t wanted = std::min(layout.tile_count, fronts.front().passed() + layout.lag + gap);
    if (known < wanted) {
      const Stopwatch stopwatch(waited);
      waiting.wait([&] { return (known = followed.passed) >= wanted; });
    }
    std::size_t before = known, most = stride;
    for (Front& front : fronts) {
      front.follow(before, most);
      before = front.passed();
      most = 2 * stride;  // to catch up after a slab's end
    }
    left.passed = before;
    waiting.notify();
  }
  return waited;
}

std::size_t choose_depth(const Layout& layout, std::size_t threads, const TiledProblem& problem) {
  if (!problem.is_steady || !problem.outside.empty() || problem.wave_count > 0 || problem.has_contacts) return 1;
  // Nothing is gained while the nodes fit in the cores' own caches and a small share of the last.
  if (layout.slot_count <= (problem.has_stages ? 1 : threads + 14) * cached_nodes) return 1;
  // All the passes under way fill no more than half the tiles, so that a thread may stall and hold up no other.
  const std::size_t room = layout.tile_count / (2 * threads);
  // A step trails by about half the lag, and a pass that spans much more than the core's cache loses more than it
  // spares.
  const std::size_t longest_pass = std::min(room - std::min(room, gap), 4 * cached_nodes / tile_size);
  return std::clamp<std::size_t>(longest_pass / layout.lag, 1, best_depth);
}

}  // namespace

Wavefront::Wavefront(const Kernel& kernel, const Layout& layout, ThreadTeam& team, const TiledProblem& problem)
    : kernel_(kernel),
      layout_(layout),
      team_(team),
      depth_(choose_depth(layout, team.size(), problem)),
      dealer_(team.size()) {}

std::size_t Wavefront::window_count() const { return depth_ == 1 ? 0 : PassDealer::deepest(depth_) * team_.size(); }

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
  const std::size_t steps = std::min(left, most);
  return depth_for(steps) > 1 ? steps : 1;
}

void Wavefront::take_steps(const Sweep& sweep, std::span<const Window> windows, std::span<Losses> losses) {
  dealer_.begin(losses.size(), depth_for(losses.size()));
  std::vector<Trail> trails(losses.size() + 1);  // by the step that follows
  trails[0].passed = layout_.tile_count;
  Waiting waiting;
  const std::size_t deepest = PassDealer::deepest(depth_);
  // Passes are dealt in order, so the one that a thread waits for is always under way.
  team_.for_each(team_.size(), [&](std::size_t thread) {
    std::vector<Front> fronts;
    fronts.reserve(deepest);  // nothing may throw once a pass is dealt
    for (PassDealer::Steps steps = dealer_.deal(thread); steps.first < steps.end; steps = dealer_.deal(thread)) {
      fronts.clear();
      for (std::size_t step = steps.first; step < steps.end; ++step) {
        Sweep own = sweep;
        own.first = sweep.first && step == 0;
        own.last = sweep.last && step + 1 == losses.size();
        own.prefetch = fronts.empty() && sweep.stage == nullptr;
        if (sweep.stage != nullptr) own.stage += step;
        fronts.emplace_back(kernel_, layout_, own, windows[thread * deepest + fronts.size()], losses[step]);
      }
      double seconds = 0, waited = 0;
      {
        const Stopwatch stopwatch(seconds);
        waited = make_pass(fronts, layout_, trails[steps.first], trails[steps.end], waiting);
      }
      dealer_.report(thread, steps, seconds - waited);
    }
  });
}

}  // namespace hooke::tiled
