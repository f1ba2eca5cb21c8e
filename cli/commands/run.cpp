#include <fmt/core.h>

#include <exception>
#include <utility>

#include "command.hpp"
#include "hooke/report.hpp"
#include "hooke/results.hpp"
#include "hooke/simulation.hpp"
#include "pictures.hpp"
#include "report_option.hpp"
#include "scene_options.hpp"
#include "signals.hpp"
#include "terminal.hpp"

namespace hooke::cli {
namespace {

/// Writes the results, and keeps the user informed.
class Reporter : public ResultWriter {
 public:
  Reporter(const Simulation& simulation, const ResultFiles& files, Pictures& pictures, bool show_progress)
      : ResultWriter(simulation, files),
        simulation_(simulation),
        pictures_(pictures),
        bar_(simulation.until(), show_progress) {
    report_warnings();
    if (simulation.resumed_from()) begin();
  }

  void row(double time, std::span<const double> values) override {
    begin();
    ResultWriter::row(time, values);
    pictures_.row(time, values);
  }
  void event(const Event& event) override {
    begin();
    ResultWriter::event(event);
    pictures_.event(event);
  }
  [[nodiscard]] double next_look() const override { return pictures_.next_look(); }
  void look(double time, std::span<const double> values) override { pictures_.look(time, values); }

  bool progress(double time) override {
    report_warnings();
    bar_.show(time);
    return ResultWriter::progress(time) && !interrupted();
  }

  /// `failure` is why the run could not go on.
  void conclude(const std::string& failure = {}) {
    bar_.clear();
    report_warnings();
    // A scene that cannot even start leaves every file as it was.
    if (!has_begun_) return;
    try {
      finish();
    } catch (const OutputError&) {
      pictures_.finish(failure);
      throw;
    }
    pictures_.finish(failure);
  }

 private:
  /// Until there is something to keep, Ctrl-C ends the program at once.
  void begin() {
    if (!std::exchange(has_begun_, true)) defer_interrupts();
  }

  void report_warnings() {
    for (const std::vector<Diagnostic>& warnings = simulation_.warnings(); warned_ < warnings.size(); ++warned_) {
      bar_.clear();
      warn(warnings[warned_]);
    }
  }

  const Simulation& simulation_;
  Pictures& pictures_;
  ProgressBar bar_;
  std::size_t warned_ = 0;
  bool has_begun_ = false;
};

std::string summary(const Simulation& simulation, bool completed, std::int64_t rows) {
  const Statistics run = simulation.statistics();
  const char* outcome = simulation.stopped() ? "Stopped by a change at" : "Ran to";
  const std::string drift = std::abs(run.energy_drift) > 0.01 ? fmt::format(" It {} {:.3g}% of the energy in play.",
                                                                            run.energy_drift < 0 ? "lost" : "gained",
                                                                            100 * std::abs(run.energy_drift))
                                                              : "";
  std::string notes =
      run.stepped_over > 0 ? fmt::format(" It stepped over the contacts for {:.3g} s.", run.stepped_over) : "";
  std::vector<std::string> nominal;
  for (const Peak& peak : simulation.peaks())
    if (peak.is_min_nominal || peak.is_max_nominal) nominal.push_back(peak.output);
  if (!nominal.empty())
    notes +=
        fmt::format(" The peak of '{}'{} is nominal: a rigid impact's impulse over the scene's impact_time.",
                    nominal.front(), nominal.size() > 1 ? fmt::format(", and of {} more,", nominal.size() - 1) : "");
  return fmt::format("{} t = {:.6g} s: {}, {}, {} of {}, in {}.{}", completed ? outcome : "Interrupted at",
                     simulation.time(), counted(rows, "row"), counted(run.events, "event"), counted(run.steps, "step"),
                     run.method, duration_text(run.setup_seconds + run.step_seconds), drift + notes);
}

void say_input_notes(const Simulation& simulation) {
  constexpr std::size_t most = 10;
  const std::vector<std::string> notes = simulation.input_notes();
  for (std::size_t i = 0; i < std::min(notes.size(), most); ++i) say(notes[i]);
  if (notes.size() > most) say(fmt::format("`hooke check` describes all {} files.", notes.size()));
}

void announce_resumption(const Simulation& simulation, const ResultWriter& writer, bool quiet) {
  if (!quiet) say(fmt::format("Resuming at t = {:.9g} s.", simulation.time()));
  for (const std::filesystem::path& file : writer.partial_files())
    if (std::error_code ignored; file == "-" ? !quiet : std::filesystem::is_regular_file(file, ignored))
      warn({file == "-" ? "standard output" : file.string(), 0, "", "",
            fmt::format("it gets only what comes after t = {:.9g} s.", simulation.time())});
}

Simulation make_simulation(const Scene& scene, RunOptions options, const Arguments& arguments) {
  options.checkpoints = arguments.has("--checkpoint");
  if (const std::optional<std::string> file = arguments.text("--resume"))
    return {scene, options, Checkpoint::load(*file)};
  return arguments.has("--report") ? RunReport::simulation(scene, options) : Simulation(scene, options);
}

Exit run(const Arguments& arguments) {
  const RunOptions options = run_options(arguments);
  const Scene scene = read_scene(arguments);
  const std::string report = report_file(arguments);
  Simulation simulation = make_simulation(scene, options, arguments);

  const ResultFiles files = {.rows = arguments.text("--out").value_or("-"),
                             .events = arguments.text("--events").value_or(""),
                             .peaks = arguments.text("--peaks").value_or(""),
                             .stats = arguments.text("--stats").value_or(""),
                             .checkpoint = arguments.text("--checkpoint").value_or(""),
                             .inputs = {scene_location(arguments)},
                             .others = {report}};
  const bool quiet = arguments.has("--quiet");
  // Rows on the terminal show the progress themselves, and a bar would garble them.
  const bool rows_on_terminal = files.rows == "-" && output_is_terminal();
  Pictures pictures(simulation, scene, arguments, files);
  Reporter reporter(simulation, files, pictures, !quiet && !rows_on_terminal);
  if (simulation.resumed_from()) announce_resumption(simulation, reporter, quiet);

  bool completed = false;
  try {
    completed = simulation.run(reporter);
  } catch (const std::exception& failure) {
    try {
      reporter.conclude(failure.what());
    } catch (const ClosedPipe&) {
      // Nobody is reading, and the run's own failure follows.
    } catch (const OutputError& error) {
      say(std::string("hooke: ") + error.what());
    }
    throw;
  }
  reporter.conclude();
  if (!quiet) say_input_notes(simulation);
  if (!quiet) say(summary(simulation, completed, reporter.rows()));
  if (!quiet && !completed && !files.checkpoint.empty())
    say(fmt::format("To go on, give the same command with --resume {}.", files.checkpoint.string()));
  return completed ? Exit::done : Exit::interrupted;
}

}  // namespace

Command run_command() {
  return {"run", "Simulate a scene and write its motion as CSV",
          scene_options({
              {"--out", "FILE", "Write the rows here, not to standard output"},
              {"--until", "T", "The end time: 2.5, \"40 ms\" or 1/240, like every time"},
              {"--sample", "DT", "The time between rows"},
              {"--method", "NAME", "auto, dop853, radau, verlet, realtime, rk4 or euler"},
              {"--tolerance", "E", "The error allowed per step (auto, dop853, radau)"},
              {"--step", "H", "The fixed step (verlet, realtime, rk4, euler)"},
              {"--start", "POSE", "as_drawn, or equilibrium: settled under its loads at t = 0"},
              {"--threads", "N", "The number of threads, for large scenes"},
              {"--events", "FILE", "Write the events as CSV: t,part,event"},
              {"--peaks", "FILE", "Write each output's true extremes as CSV"},
              {"--stats", "FILE", "Write the solver's counts and times as JSON"},
              report_option(),
              {"--vtk", "DIR", "Write each row's pose and loads there, as a time series for ParaView"},
              {"--checkpoint", "FILE", "Save how far the run has got: now and then, on Ctrl-C and at the end"},
              {"--resume", "FILE", "Go on from that checkpoint, with the same results"},
              {"--quiet", "", "No progress bar or summary; warnings still show"},
          }),
          R"(  hooke run scene.json --out motion.csv
  hooke run scene.json --set "k=40 kN/m" --record bob.y,energy.total
  hooke run scene.json --until 2 --sample "10 ms" --peaks peaks.csv
  hooke run sheet.json --method verlet --threads 2 --stats stats.json
  hooke run sheet.json --out motion.csv --checkpoint run.checkpoint --resume run.checkpoint
  hooke examples bouncing-elastic | hooke run -)",
          run};
}

}  // namespace hooke::cli
