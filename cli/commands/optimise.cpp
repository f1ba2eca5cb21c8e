#include "hooke/optimise.hpp"

#include <fmt/core.h>

#include "command.hpp"
#include "hooke/report.hpp"
#include "hooke/results.hpp"
#include "report_option.hpp"
#include "scene_options.hpp"
#include "signals.hpp"
#include "terminal.hpp"

namespace hooke::cli {
namespace {

Exit find_optimum(const Arguments& arguments) {
  OptimiseOptions options = {.free = names_in(arguments, "--free", "k,c"),
                             .minimise = arguments.text("--minimise").value_or(""),
                             .maximise = arguments.text("--maximise").value_or(""),
                             .subject_to = arguments.all("--subject-to"),
                             .run = run_options(arguments)};
  if (arguments.has("--record"))
    warn({"--record", 0, "", "", "a search has no use for it: it records what is measured."});
  const Scene scene = read_scene(arguments);
  const std::string out = arguments.text("--out").value_or("-"), report = report_file(arguments);
  Destinations destinations({out, report}, scene_inputs(scene, arguments, {.until = 0, .start = "as_drawn"}));

  defer_interrupts();
  const bool is_quiet = arguments.has("--quiet");
  ProgressBar bar(1, !is_quiet);
  options.progress = bar.until_interrupted();
  const Optimum best = optimise(scene, options);
  bar.clear();
  // Values that miss a condition must not pass for an answer.
  if (best.is_feasible) destinations.save(out, to_csv(best));
  if (!report.empty()) destinations.save(report, report_page(scene, best, arguments.command_line));
  destinations.close();
  for (const Diagnostic& warning : best.warnings) warn(warning);
  if (!best.is_feasible) say("hooke: " + best.shortfall());
  if (!is_quiet)
    say(fmt::format(
        fmt::runtime(best.interrupted ? "Interrupted after {}; the search was not finished." : "Searched in {}."),
        counted(std::ssize(best.trials), "run")));
  return best.interrupted ? Exit::interrupted : best.is_feasible ? Exit::done : Exit::cannot_go_on;
}

}  // namespace

Command optimise_command() {
  return {
      "optimise", "Find the parameters that make a measure least or greatest, on all cores",
      scene_options(with_solver_options({
          {"--free", "A,B", "The parameters to find, each within its min and max", Option::Count::repeatable},
          {"--minimise", "MEASURE", "What is to be least: any measure of `hooke sweep`"},
          {"--maximise", "MEASURE", "Instead, what is to be greatest"},
          {"--subject-to", "CONDITION", "MEASURE <= VALUE, or with >= or =; repeatable", Option::Count::repeatable},
          {"--threads", "N", "How many runs go at once; one for each core by default"},
          {"--out", "FILE", "Write the rows here, not to standard output"},
          report_option(),
          {"--quiet", "", "No progress bar or summary; warnings still show"},
          {"--until", "T", "The end time of each run"},
      })),
      R"-(  hooke optimise mounts.json --free k,c --minimise "max_abs(unit.az)" --subject-to "max_abs(unit.z) <= 5 mm"
  hooke optimize tower.json --free brace --maximize "frequency(1)")-",
      find_optimum};
}

}  // namespace hooke::cli
