#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "hooke/scene.hpp"
#include "hooke/simulation.hpp"

namespace hooke {

struct SweepOptions {
  /// The axes of a grid, the last changing fastest: "k=100:200:11", "k=1:1000:4:log" or "c=1,2.5,4 N*s/m".
  /// For a table they are its files: "quake=a.AT2,b.AT2".
  std::vector<std::string> vary{};
  /// Parameters drawn for each run: "wind=uniform(0,8)". docs/studies.md lists the laws.
  std::vector<std::string> random{};
  std::int64_t runs = 0;  ///< how many draws, at each point of the grid
  std::uint64_t seed = 0;
  /// "max(m.x)", or `min`, `max_abs`, `last`, `mean`, `rms`, `t_max` or `t_min`; "last(t)" is when the run ended.
  /// Also "psa(floor.ax, 0.2)", "static(m.x)", "frequency(1)" and "damping_ratio(1)".
  /// By default, `last` of each recorded output.
  std::vector<std::string> measures{};
  RunOptions run{};  ///< its `threads` is how many runs go at once; by default one for each core
};

struct SweepColumn {
  std::string name, unit;            ///< the unit is SI, and empty if it is not known
  std::vector<std::string> files{};  ///< of a table that is varied, whose value is the file's place here, from 0
};

struct SweepRow {
  std::int64_t run = 0;  ///< from 0
  std::vector<double> parameters{};
  std::vector<double> measures{};  ///< empty if the run failed
  std::string failure{};           ///< the reason
  std::vector<Diagnostic> warnings{};
  bool stopped = false;  ///< a `stop` change ended the run; if not, `last` is the value at `until`
};

/// Many runs of one scene. A row depends on the scene, the options and its number alone.
class Sweep {
 public:
  /// Throws `InputError` for what is wrong with the options, or with the scene whatever its parameters.
  Sweep(const Scene& scene, const SweepOptions& options);

  [[nodiscard]] std::int64_t size() const;
  /// Those varied, then those drawn.
  [[nodiscard]] const std::vector<SweepColumn>& parameters() const;
  [[nodiscard]] const std::vector<SweepColumn>& measures() const;
  /// The values of each parameter that is varied.
  [[nodiscard]] const std::vector<std::vector<double>>& grid() const;
  /// Whether the scene has a `stop` change.
  [[nodiscard]] bool has_stop() const;
  /// About the options; each row has the scene's own.
  [[nodiscard]] const std::vector<Diagnostic>& warnings() const;
  /// The tables and meshes that the scene reads.
  [[nodiscard]] const std::vector<std::filesystem::path>& input_files() const;

  /// Makes one run. Any thread may call this.
  [[nodiscard]] SweepRow row(std::int64_t run) const;
  /// Makes all the runs, and gives `take` their rows in order. `progress` gets the share that is done, and interrupts
  /// by returning false; the runs that have ended are still given, and this returns false. Both are called on the
  /// caller's thread.
  bool run(const std::function<void(const SweepRow&)>& take, const std::function<bool(double)>& progress = {}) const;

 private:
  struct Implementation;
  std::shared_ptr<const Implementation> implementation_;
};

/// The parameters, the measures and `status`: "ok", or "failed: " and the reason. A scene with a `stop` change then
/// has `stopped`: 1, or 0 if the run reached `until` without it.
std::string csv_header(const Sweep& sweep);
std::string to_csv(const Sweep& sweep, const SweepRow& row);

/// The SI values of "1,2.5,40 ms", "0:10:11" (11 evenly spaced) or "0.01:10:4:log", checked against `unit`.
/// They may use the parameters of `scene`. Throws `InputError`.
std::vector<double> value_list(std::string_view text, std::string_view unit, const Scene* scene = nullptr);

/// The trimmed pieces between the separators that no bracket encloses: "a.x, max(b.x, 0)" has two.
std::vector<std::string> pieces_of(std::string_view text, char separator);

}  // namespace hooke
