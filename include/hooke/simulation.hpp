#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "hooke/checkpoint.hpp"
#include "hooke/error.hpp"
#include "hooke/picture.hpp"
#include "hooke/scene.hpp"

namespace hooke {

/// Takes the recorded outputs as straight pieces, one after the other: a duration, and their values at its ends.
/// The pieces follow the solver's steps, not the samples, and a rigid impact is a very short one with its impulse.
using Tracer = std::function<void(double duration, std::span<const double> first, std::span<const double> last)>;

/// Overrides of the scene's `run` and `record`.
struct RunOptions {
  std::optional<double> until{}, sample{}, tolerance{}, step{};
  std::optional<std::string> method{};  ///< auto, dop853, radau, verlet, realtime, rk4 or euler
  std::optional<std::string> start{};   ///< as_drawn or equilibrium
  std::optional<int> threads{};
  std::vector<std::string> record{};
  bool peaks = false;        ///< find the recorded outputs' extremes, between samples too
  bool averages = false;     ///< integrate the recorded outputs over time
  bool ledger = false;       ///< keep the energy ledger though it is not recorded, which leaves the motion as it is
  bool checkpoints = false;  ///< keep what `Simulation::checkpoint` needs, which does so too
  Tracer trace{};
};

struct Event {
  double time = 0;
  std::string part, name;
};

struct Peak {
  std::string output;
  double min = 0, time_of_min = 0, max = 0, time_of_max = 0;
  /// It is that of a rigid impact, whose force counts as its impulse over the scene's `impact_time`.
  bool is_min_nominal = false, is_max_nominal = false;
};

/// Over the time that has been run.
struct Average {
  std::string output;
  double mean = 0, rms = 0;
};

struct Statistics {
  std::string method, simd;
  std::int64_t steps = 0, rejected = 0, evaluations = 0, events = 0, nodes = 0, links = 0;
  int threads = 1;
  double setup_seconds = 0, step_seconds = 0;
  /// At a fixed step: `energy.error` as a share of the energy in play, when last checked. Over 1% draws a warning.
  double energy_drift = 0;
  /// The simulated seconds in which an error-controlled method took impulse steps, and did not locate each contact.
  double stepped_over = 0;
  /// How many links are on the tuned path; and the field that keeps the most of the rest off it, with its part.
  std::int64_t tuned_links = 0;
  std::string untuned_part{}, untuned_field{};

  [[nodiscard]] double tuned_share() const {
    return links > 0 ? static_cast<double>(tuned_links) / static_cast<double>(links) : 0;
  }
};

/// A scene's scales at its start. A time or step that nothing limits is infinite.
struct Scales {
  int dimensions = 0;
  double size = 0;
  double fastest_time = 0;  ///< 1 / the fastest rate of oscillation or decay
  double stable_step = 0;   ///< for `verlet`
  std::string limiting_part;
};

/// Receives a run's results as they are made.
class Observer {
 public:
  Observer() = default;
  Observer(const Observer&) = delete;
  Observer& operator=(const Observer&) = delete;
  virtual ~Observer() = default;
  /// One value per `Simulation::columns()`.
  virtual void row(double time, std::span<const double> values) = 0;
  virtual void event(const Event& /*event*/) {}
  /// Called often, between rows too. Returning false interrupts the run.
  virtual bool progress(double /*time*/) { return true; }
  /// The next time, besides the rows', at which to call `look`; each `look` must move it on. The simulation then
  /// stands at that time, so it can be asked for more. Looking never alters the solution.
  [[nodiscard]] virtual double next_look() const { return std::numeric_limits<double>::infinity(); }
  virtual void look(double /*time*/, std::span<const double> /*values*/) {}
};

/// An instant of a simulation, with the scene and the parameters that it had. Copies are cheap.
class Snapshot {
 public:
  [[nodiscard]] double time() const;

  /// For another process of the same release, on any system. Throws `InputError` after an `edit` or a `grab`.
  [[nodiscard]] std::string bytes() const;
  /// `scene` and `options` are those that its simulation was made with. Throws `InputError` if they are not, or the
  /// bytes are damaged.
  static Snapshot from_bytes(std::string_view bytes, const Scene& scene, const RunOptions& options = {});

 private:
  friend class Simulation;
  struct Content;
  Snapshot() = default;
  std::shared_ptr<const Content> content_;
};

/// A scene in motion. Whatever advances it may throw `SolverError`, or `InputError` for a change that is bad input.
class Simulation {
 public:
  /// Throws `InputError` with every problem in the scene.
  explicit Simulation(const Scene& scene, const RunOptions& options = {});
  /// Stands where the checkpoint's run had got to, and `run` gives the rest. `until` and `threads` may differ from that
  /// run's; anything else that matters is an `InputError`. It takes again the last few seconds' worth of steps.
  Simulation(const Scene& scene, const RunOptions& options, const Checkpoint& checkpoint);
  Simulation(Simulation&&) noexcept;
  Simulation& operator=(Simulation&&) noexcept;
  ~Simulation();

  /// Runs to the end, giving a row at each sample time. Returns false if the observer interrupted it.
  bool run(Observer& observer);
  /// How far `run` has got; ask before it, after it, or in `Observer::progress`. Empty without
  /// `RunOptions::checkpoints`, after `run` has thrown, and once anything but `run` has moved or altered the
  /// simulation.
  [[nodiscard]] std::optional<Checkpoint> checkpoint() const;
  [[nodiscard]] const std::optional<Checkpoint>& resumed_from() const;

  /// Moves on to `time`, or to an earlier `stop`, and returns the events on the way. `keep_going` is told the time
  /// before each step, and stops it there by returning false.
  std::vector<Event> advance_to(double time, const std::function<bool(double)>& keep_going = {});
  /// Changes a parameter now, as an entry of `changes` does. If that is bad input, nothing changes.
  void set(std::string_view parameter, double value);
  /// The parameters that changes, `set` and edits have given new values, in SI.
  [[nodiscard]] std::vector<std::pair<std::string, double>> changed_parameters() const;
  /// Any output's value now. `energy.supplied`, `energy.dissipated` and `energy.error` must be among the recorded,
  /// unless `RunOptions::ledger` was set.
  double value(std::string_view output);
  std::vector<double> values(const std::vector<std::string>& outputs);
  /// An output's SI unit, such as "m/s". Throws `InputError` if there is no such output.
  [[nodiscard]] std::string unit(std::string_view output) const;

  [[nodiscard]] Layout layout() const;
  /// The present instant. Like any reading, it leaves the solution as it is.
  Frame frame();
  /// Likewise.
  Snapshot snapshot();

  /// These replace the running model, so an observer must not call them. Peaks, averages and statistics start again.
  ///@{
  void restore(const Snapshot& snapshot);
  /// Goes on with an edited scene. The parts that it shares with the running one keep their motion and their state,
  /// new nodes start as written, and a new link's "as drawn" is the present pose. If that is bad input, nothing
  /// changes.
  void edit(const Scene& scene);
  /// Takes hold of a node, by its number in the layout, at a point of the world. It lags behind the hand by about
  /// `response_time`. The hand's work counts as supplied. An edit that does more than set parameters lets go.
  void grab(int node, std::span<const double> point, double response_time = 1.0 / 60);
  /// Lets go, and gives the node this velocity as far as its joints allow.
  void release(std::span<const double> velocity);
  ///@}
  /// Puts the hand at `point`, from where it coasts for a few response times.
  void drag(std::span<const double> point, std::span<const double> velocity);

  [[nodiscard]] double time() const;
  [[nodiscard]] double until() const;
  [[nodiscard]] double sample() const;
  [[nodiscard]] bool stopped() const;
  /// The recorded outputs' names.
  [[nodiscard]] const std::vector<std::string>& columns() const;
  /// Grows if the run finds more to warn of.
  [[nodiscard]] const std::vector<Diagnostic>& warnings() const;
  /// The tables and meshes that were read.
  [[nodiscard]] std::vector<std::filesystem::path> input_files() const;
  /// A sentence for each, with the columns and units that were used.
  [[nodiscard]] std::vector<std::string> input_notes() const;
  /// Empty unless `RunOptions::peaks` was set.
  [[nodiscard]] std::vector<Peak> peaks() const;
  /// Empty unless `RunOptions::averages` was set.
  [[nodiscard]] std::vector<Average> averages() const;
  [[nodiscard]] Statistics statistics() const;
  [[nodiscard]] Scales scales() const;

 private:
  friend class Snapshot;
  struct Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace hooke
