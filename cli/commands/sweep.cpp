#include "hooke/sweep.hpp"

#include <fmt/core.h>

#include <charconv>
#include <chrono>
#include <set>
#include <utility>

#include "cluster.hpp"
#include "command.hpp"
#include "hooke/report.hpp"
#include "hooke/results.hpp"
#include "report_option.hpp"
#include "scene_options.hpp"
#include "signals.hpp"
#include "terminal.hpp"

namespace hooke::cli {
namespace {

using Clock = std::chrono::steady_clock;

SweepOptions sweep_options(const Arguments& arguments) {
  SweepOptions options = {.vary = arguments.all("--vary"),
                          .random = arguments.all("--random"),
                          .runs = count_option(arguments, "--runs", 1'000'000'000).value_or(0),
                          .measures = arguments.all("--measure"),
                          .run = run_options(arguments)};
  if (const std::optional<std::string> seed = arguments.text("--seed")) {
    const char* end = seed->data() + seed->size();
    const auto [stop, error] = std::from_chars(seed->data(), end, options.seed);
    if (error != std::errc() || stop != end) bad_usage("--seed " + *seed + ": give a whole number from 0 to 2^64 - 1.");
    if (options.random.empty()) warn({"--seed", 0, "", "", "a sweep without --random has no use for it."});
  }
  if (options.run.threads && arguments.has("--scheduler"))
    warn({"--threads", 0, "", "", "a sweep on a cluster has no use for it: each worker has its own."});
  return options;
}

/// Counts the rows, and gives each kind of warning once.
class Tally {
 public:
  void add(const SweepRow& row, ProgressBar& bar) {
    ++rows_;
    if (!row.failure.empty() && failures_++ == 0) first_failure_ = row.failure;
    if (row.failure.empty() && !row.stopped) ++unstopped_;
    for (Diagnostic warning : row.warnings) {
      if (!warned_.insert(Diagnostic{warning.file, warning.line, warning.part, warning.field, ""}.text()).second)
        continue;
      bar.clear();
      warning.message += fmt::format(" (First in run {}.)", row.run);
      warn(warning);
    }
  }

  void conclude(const Sweep& sweep, bool is_quiet) const {
    if (failures_ > 0) say(fmt::format("warning: {} failed. The first: {}", counted(failures_, "run"), first_failure_));
    if (sweep.has_stop() && unstopped_ > 0)
      say(
          fmt::format("warning: the scene's stop did not fire in {} of {}. Where `stopped` is 0, the measures are of a "
                      "run that ended at `until`.",
                      unstopped_, counted(rows_, "run")));
    if (is_quiet) return;
    const std::string time = duration_text(std::chrono::duration<double>(Clock::now() - start_).count());
    say(rows_ == sweep.size()
            ? fmt::format("Made {} in {}.", counted(rows_, "run"), time)
            : fmt::format("Interrupted after {} of {}, in {}.", counted(rows_, "run"), sweep.size(), time));
  }

 private:
  std::int64_t rows_ = 0, failures_ = 0, unstopped_ = 0;
  std::string first_failure_;
  std::set<std::string> warned_;
  Clock::time_point start_ = Clock::now();
};

Exit make_sweep(const Arguments& arguments) {
  const SweepOptions options = sweep_options(arguments);
  const Scene scene = read_scene(arguments);
  const Sweep sweep(scene, options);
  const std::string out = arguments.text("--out").value_or("-");
  std::vector<std::filesystem::path> inputs = sweep.input_files();
  inputs.push_back(scene_location(arguments));
  const std::string page_file = report_file(arguments);
  Destinations destinations({out, page_file}, inputs);
  std::optional<SweepReport> report;
  if (!page_file.empty()) report.emplace(sweep, scene);
  for (const Diagnostic& warning : sweep.warnings()) warn(warning);

  defer_interrupts();
  destinations.reserve(out);
  const bool is_quiet = arguments.has("--quiet");
  ProgressBar bar(1, !is_quiet && !(out == "-" && output_is_terminal()));
  Tally tally;
  Clock::time_point next_flush;
  // The header waits for a row, so that a cluster that cannot be reached leaves the file as it was.
  std::string header = csv_header(sweep);
  const auto take = [&](const SweepRow& row) {
    destinations.write(out, std::exchange(header, {}) + to_csv(sweep, row));
    tally.add(row, bar);
    if (report) report->add(row);
  };
  const auto progress = [&](double share) {
    if (Clock::now() >= next_flush) {
      next_flush = Clock::now() + std::chrono::milliseconds(100);
      destinations.flush();
      bar.show_share(share);
    }
    return !interrupted();
  };
  const bool is_complete = arguments.has("--scheduler")
                               ? run_on_cluster(arguments, scene, options, sweep, take, progress)
                               : sweep.run(take, progress);
  bar.clear();
  destinations.write(out, header);
  destinations.flush();
  if (report) destinations.save(page_file, report->page(arguments.command_line));
  destinations.close();
  tally.conclude(sweep, is_quiet);
  return is_complete ? Exit::done : Exit::interrupted;
}

}  // namespace

Command sweep_command() {
  return {"sweep", "Run a scene over a grid of parameters, or at random, on all cores",
          scene_options(with_solver_options({
              {"--vary", "NAME=VALUES",
               "1,2,5 or 100:200:11 (11 values) or 1:1000:4:log; for a table, FILE,FILE; repeatable",
               Option::Count::repeatable},
              {"--random", "NAME=LAW",
               "uniform(LOW,HIGH), normal(MEAN,DEVIATION), lognormal, loguniform, triangular, exponential, weibull or "
               "choice; repeatable",
               Option::Count::repeatable},
              {"--runs", "N", "How many draws, at each point of the grid"},
              {"--seed", "S", "The same seed gives the same draws; 0 by default"},
              {"--measure", "F(OUTPUT)",
               "max, min, max_abs, last, mean, rms, t_max, t_min or static; also psa(OUTPUT,PERIOD), frequency(N) and "
               "damping_ratio(N); repeatable",
               Option::Count::repeatable},
              {"--threads", "N", "How many runs go at once; one for each core by default"},
              {"--scheduler", "ADDRESS", "Make the runs on the Dask cluster with this address or scheduler file"},
              {"--out", "FILE", "Write the rows here, not to standard output"},
              report_option(),
              {"--quiet", "", "No progress bar or summary; warnings still show"},
              {"--until", "T", "The end time of each run"},
              {"--sample", "DT", "Only sets the step of rk4 and euler: no measure depends on samples"},
          })),
          R"-(  hooke sweep scene.json --vary k=100:200:11 --vary c=1,2 --measure "max(m.x)"
  hooke sweep scene.json --random "wind=uniform(0,8)" --runs 1000 --seed 1 --measure "last(probe.x)"
  hooke sweep building.json --vary quake=a.AT2,b.AT2 --measure "psa(roof.ax, 0.2)" --measure "frequency(1)")-",
          make_sweep};
}

}  // namespace hooke::cli
