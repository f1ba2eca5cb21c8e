// The commands that start from a scene's equilibrium.

#include <fmt/core.h>

#include "command.hpp"
#include "hooke/modes.hpp"
#include "hooke/report.hpp"
#include "hooke/response.hpp"
#include "hooke/results.hpp"
#include "report_option.hpp"
#include "scene_options.hpp"
#include "signals.hpp"
#include "terminal.hpp"

namespace hooke::cli {
namespace {

/// A command's scene, files and progress bar.
class Work {
 public:
  /// `other_file` is the option that names a file besides `--out`, if there is one.
  explicit Work(const Arguments& arguments, std::string_view other_file = "")
      : scene(read_scene(arguments)),
        record(recorded_outputs(arguments)),
        other(arguments.text(other_file).value_or("")),
        out_(arguments.text("--out").value_or("-")),
        report_(report_file(arguments)),
        command_line_(arguments.command_line),
        destinations_({out_, other, report_}, inputs(arguments)),
        bar_(1, !arguments.has("--quiet")) {}

  KeepGoing progress() {
    return [this](double share) {
      bar_.show_share(share);
      return true;
    };
  }

  template <class Result>
  Exit finish(const Result& result, const Equilibrium& equilibrium, const std::string& other_text = "") {
    bar_.clear();
    for (const Diagnostic& warning : equilibrium.warnings) warn(warning);
    const std::string page = report_.empty() ? "" : report_page(scene, result, command_line_);
    // Up to here there was nothing to keep, so Ctrl-C ended the program at once.
    defer_interrupts();
    destinations_.save(other, other_text);
    destinations_.save(out_, to_csv(result));
    destinations_.save(report_, page);
    destinations_.close();
    return Exit::done;
  }

  const Scene scene;
  const std::vector<std::string> record;
  const std::filesystem::path other;

 private:
  [[nodiscard]] std::vector<std::filesystem::path> inputs(const Arguments& arguments) const {
    std::vector<std::filesystem::path> files =
        scene_inputs(scene, arguments, {.until = 0, .start = "as_drawn", .record = record});
    if (arguments.has("--psd")) files.emplace_back(*arguments.text("--psd"));
    return files;
  }

  std::filesystem::path out_, report_;
  std::string command_line_;
  Destinations destinations_;
  ProgressBar bar_;
};

Exit statics(const Arguments& arguments) {
  Work work(arguments, "--save");
  const Equilibrium found =
      find_equilibrium(work.scene, {.record = work.record,
                                    .redraw = !work.other.empty(),
                                    .folder = work.other.has_parent_path() ? work.other.parent_path() : ".",
                                    .progress = work.progress()});
  return work.finish(found, found, found.scene ? found.scene->json() : "");
}

Exit modes(const Arguments& arguments) {
  constexpr int most = 500;
  const std::optional<std::int64_t> count = count_option(arguments, "--count", most);
  Work work(arguments, "--shapes");
  if (!work.record.empty() && work.other.empty())
    warn({"--record", 0, "", "", "it chooses the rows of the shapes' file. Add --shapes FILE."});
  const Modes found = find_modes(work.scene, {.count = count ? std::optional(static_cast<int>(*count)) : std::nullopt,
                                              .record = work.record,
                                              .progress = work.progress()});
  return work.finish(found, found.equilibrium, work.other.empty() ? "" : shapes_csv(found));
}

std::vector<double> frequencies(const Arguments& arguments) {
  constexpr int usual_points = 200, most_points = 1000000;
  const std::optional<double> from = quantity_option(arguments, "--from", "Hz"),
                              to = quantity_option(arguments, "--to", "Hz");
  const bool has_range = from || to || arguments.has("--points") || arguments.has("--linear");
  if (arguments.has("--at") ? has_range : !from || !to)
    bad_usage(
        "Give the frequencies either as a list, --at 1,2,5, or as a range, --from 1 --to 100 --points 200; or a random "
        "input, --psd FILE.");
  if (from && to) {
    const std::int64_t points = count_option(arguments, "--points", most_points).value_or(usual_points);
    return frequency_range(*from, *to, static_cast<int>(points), arguments.has("--linear"));
  }
  return values_option(arguments, "--at", "Hz");
}

Exit random_response(const Arguments& arguments) {
  for (const std::string option : {"--at", "--from", "--to", "--points", "--linear"})
    if (arguments.has(option))
      bad_usage(option + " does not go with --psd, whose file gives the frequencies. Remove it.");
  const Psd psd = Psd::load(*arguments.text("--psd"), arguments.text("--column").value_or(""),
                            arguments.text("--unit").value_or(""));
  Work work(arguments);
  const RandomResponse found = find_random_response(
      work.scene,
      {.input = *arguments.text("--input"), .psd = psd, .record = work.record, .progress = work.progress()});
  const Exit status = work.finish(found, found.equilibrium);
  if (!arguments.has("--quiet"))
    say(fmt::format("The input is {:.6g}{}{} rms, from {:.6g} to {:.6g} Hz: {}.", psd.rms(),
                    psd.unit.empty() ? "" : " ", psd.unit, psd.frequencies_hz.front(), psd.frequencies_hz.back(),
                    psd.description));
  return status;
}

Exit response(const Arguments& arguments) {
  if (arguments.has("--psd")) return random_response(arguments);
  for (const std::string option : {"--column", "--unit"})
    if (arguments.has(option)) bad_usage(option + " is for the file of --psd. Add that, or remove it.");
  std::vector<double> at = frequencies(arguments);
  Work work(arguments);
  const Response found = find_response(work.scene, {.input = *arguments.text("--input"),
                                                    .frequencies_hz = std::move(at),
                                                    .record = work.record,
                                                    .progress = work.progress()});
  return work.finish(found, found.equilibrium);
}

std::vector<Option> with_common_options(std::vector<Option> options) {
  options.push_back({"--out", "FILE", "Write the rows here, not to standard output"});
  options.push_back(report_option());
  options.push_back({"--quiet", "", "No progress bar; warnings still show"});
  return scene_options(options);
}

}  // namespace

Command statics_command() {
  return {"statics", "Find where a scene comes to rest, and the forces there",
          with_common_options({{"--save", "SCENE2", "Write the scene, redrawn at rest"}}),
          R"(  hooke statics bridge.json --record deck.y,tie.force
  hooke statics tent.json --save pitched.json)",
          statics};
}

Command modes_command() {
  return {"modes", "Find the natural frequencies, damping ratios and mode shapes",
          with_common_options({{"--count", "N", "The lowest N; by default all, or 10 if there are over 50"},
                               {"--shapes", "FILE", "Write the shapes as CSV: output,mode_1,mode_2…"}}),
          R"(  hooke modes tower.json --count 5 --shapes shapes.csv
  hooke modes tower.json --shapes forces.csv --record brace.force,ground.fx)",
          modes};
}

Command response_command() {
  return {"response", "Find the response to a force or a moving base, harmonic or random",
          with_common_options({
              {"--input", "PARAMETER", "What is shaken: a parameter in a force or an anchor's motion",
               Option::Count::required},
              {"--at", "F,F", "The frequencies, in Hz or with a unit", Option::Count::repeatable},
              {"--from", "F", "Instead, the lowest frequency of a range"},
              {"--to", "F", "Its highest"},
              {"--points", "N", "Its number of frequencies, in equal ratios; 200 by default"},
              {"--linear", "", "In equal steps instead, as they are from 0 Hz"},
              {"--psd", "FILE", "Instead, a random input's density against Hz; prints output,rms,three_sigma"},
              {"--column", "NAME", "The density's header or number in that file; by default the second"},
              {"--unit", "UNIT", "Its unit, such as g^2/Hz, if not the file's; 1 is SI"},
          }),
          R"(  hooke response isolator.json --input u --at 1,6,25
  hooke response isolator.json --input u --from 1 --to 100 --record unit.ay,floor.fy
  hooke response isolator.json --input u --psd launch.csv --record unit.ay/9.81)",
          response};
}

}  // namespace hooke::cli
