#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/tolerances.hpp"
#include "model/elements/linear_links.hpp"

namespace hooke {

class ThreadTeam;
namespace tiled {
struct NodeArrays;
struct TileSet;
}  // namespace tiled

/// A rigid half-space that the tiled nodes meet by their radii.
struct TiledGround {
  std::vector<double> point, normal;
  double friction = 0, static_friction = 0, restitution = 0;
};

/// Arrays "per coordinate" are indexed node·dimensions + axis. Everything is copied.
struct TiledProblem {
  int dimensions = 2;
  const LinearLinks* links = nullptr;
  std::span<const double> inverse_mass{};   ///< per node; zero holds it still
  std::span<const std::int32_t> outside{};  ///< nodes that the caller moves, in rising order
  std::span<const double> drag{};           ///< per node, N·s/m against the wind; or empty
  std::span<const double> radius{};         ///< per node; or empty
  std::vector<TiledGround> grounds{};
  int threads = 1;
  std::string instruction_set{};  ///< by default the best
  std::size_t wave_count = 0;     ///< of all the links' muscles
  bool has_contacts = false;      ///< the surroundings correct each drift
  bool has_stages = false;        ///< of a Runge-Kutta method, which take several times the memory
  bool weighs = false;            ///< gravity changes, and the work of that is wanted
  bool is_steady = false;         ///< gravity and the wind never change, so the tiles may run ahead of the surroundings
};

struct LinkEvent {
  /// It has yielded for the first time; or its muscle has a rest length that is being held at zero.
  enum class Kind : std::uint8_t { yielded, broke, bottomed };
  std::uint32_t link;
  Kind kind;
  auto operator<=>(const LinkEvent&) const = default;  // NOLINT(modernize-use-nullptr): it misreads the default
};

/// The rest of the scene, called on the caller's thread. Its arrays are indexed (place in `outside`)·dimensions + axis.
class TiledSurroundings {
 public:
  TiledSurroundings() = default;
  TiledSurroundings(const TiledSurroundings&) = delete;
  TiledSurroundings& operator=(const TiledSurroundings&) = delete;
  virtual ~TiledSurroundings() = default;

  struct Ahead {
    std::span<double> position, velocity;  ///< of the outside nodes; the velocity is the predicted one
    std::span<double> gravity, wind, gravity_rate{};
    std::span<double> waves{}, wave_rates{};
  };
  /// Fills in the surroundings as they are at the end of step number `step` (from 0) of this `advance`.
  virtual void begin_step(std::int64_t step, const Ahead& ahead) = 0;
  /// If the problem `has_contacts`: the nodes have drifted, and no force has been summed. It may change `ahead` too.
  virtual void correct_drift(std::int64_t /*step*/, const tiled::NodeArrays& /*nodes*/, const Ahead& /*ahead*/) {}

  struct Outcome {
    std::span<const double> force;        ///< of the links on the outside nodes, at the end of the step
    double dissipation = 0;               ///< W, in dampers and drag at the end of the step
    double loss = 0, link_loss = 0;       ///< J over the step: to the grounds; and to yield and breaks
    double supply = 0;                    ///< W, by muscles and a changing gravity at the end of the step
    std::span<const LinkEvent> events{};  ///< in the order of the links
  };
  virtual void end_step(std::int64_t step, const Outcome& outcome) = 0;
};

/// Per coordinate. Entries of outside nodes are neither read nor written.
struct TiledState {
  std::span<double> position, velocity;
  std::span<double> acceleration;  ///< from links, gravity and drag
  std::span<double> support{};     ///< if not empty, receives the grounds' force at the end
  std::span<double> pressure{};    ///< if not empty, receives per node the sum of their normal forces
  /// To go on from where the last `advance` or `load` ended: the tiles still hold that state, so none of this one is
  /// read, and `acceleration` is not written either.
  bool is_as_left = false;
  double* discrete = nullptr;  ///< has the links' states, at their slots
  bool is_written = true;      ///< or else its nodes wait for `store`
};

/// Velocity Verlet for linear links, vectorised and threaded:
///
///     u = v + h/2·a      x' = x + h·u      w = u + h/2·a      a' = f(x', w)/m      v' = u + h/2·a'
///
/// The dampers see the predicted velocity w, which keeps the order at two. The result is the same to the bit for any
/// number of threads, and however the steps are shared among calls.
class TiledVerlet {
 public:
  static constexpr double greatest_value = tolerance::diverged;

  explicit TiledVerlet(const TiledProblem& problem);
  TiledVerlet(const TiledVerlet&) = delete;
  TiledVerlet& operator=(const TiledVerlet&) = delete;
  ~TiledVerlet();

  /// Takes in a state, from which an `advance` may go on as if it had left it.
  void load(const TiledState& state);

  /// Writes the nodes of a state that was not `is_written`.
  void store(const TiledState& state);

  /// An exception from `surroundings` passes through. `state` is written before the last `end_step`.
  /// Returns false if a position or a velocity may have passed `greatest_value`, or is not a number.
  bool advance(const TiledState& state, std::int64_t steps, double step, TiledSurroundings& surroundings);

  /// For each slot of the `NodeArrays`, the node that moves there; else −1.
  [[nodiscard]] std::vector<std::int32_t> nodes_by_slot() const;
  [[nodiscard]] ThreadTeam& team();
  /// For another method to sweep.
  [[nodiscard]] tiled::TileSet& tile_set() { return *tiles_; }

  /// The threads in use: fewer than asked for when the scene is too small to share.
  [[nodiscard]] int threads() const;
  /// Over memory, at most.
  [[nodiscard]] int steps_per_pass() const;
  /// The instruction set in use.
  [[nodiscard]] std::string simd() const;
  /// Those that this processor can use, the best first.
  [[nodiscard]] static std::vector<std::string> instruction_sets();

 private:
  std::unique_ptr<tiled::TileSet> tiles_;
};

}  // namespace hooke
