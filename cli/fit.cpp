#include "hooke/fit.hpp"

#include <fmt/core.h>

#include <cmath>

#include "command.hpp"
#include "hooke/report.hpp"
#include "hooke/results.hpp"
#include "report_option.hpp"
#include "scene_options.hpp"
#include "signals.hpp"
#include "terminal.hpp"

namespace hooke::cli {
namespace {

/// Keeps the data from --data-start, which becomes time 0, for as long as --until.
void trim(Match& match, const Arguments& arguments) {
  match.trim(quantity_option(arguments, "--data-start", "s"),
             quantity_option(arguments, "--until", "s").value_or(INFINITY));
  if (match.time.empty())
    bad_usage("--data-start and --until leave no data for '" + match.output + "'. Widen the span.");
}

FitOptions fit_options(const Arguments& arguments) {
  if (!arguments.has("--match")) bad_usage("--match is missing. Say what was measured, as in --match bob.x=Position.");
  if (!arguments.has("--free")) bad_usage("--free is missing. Name the parameters to find, as in --free k,c.");
  FitOptions options = {.free = names_in(arguments, "--free", "k,c"),
                        .offsets = arguments.has("--offset"),
                        .run = run_options(arguments)};
  const Measurements measurements = Measurements::load(*arguments.text("--data"));
  for (const std::string& pair : arguments.all("--match")) {
    const std::size_t equals = pair.find('=');
    if (equals == 0 || equals == std::string::npos || equals + 1 == pair.size())
      bad_usage("--match " + pair + ": write OUTPUT=COLUMN, as in --match bob.x=Position.");
    const std::string output = pair.substr(0, pair.find_last_not_of(' ', equals - 1) + 1);
    trim(options.matches.emplace_back(
             measurements.match(output, pair.substr(equals + 1), arguments.text("--time").value_or(""))),
         arguments);
  }
  if (arguments.has("--record")) warn({"--record", 0, "", "", "a fit has no use for it: it records what is matched."});
  return options;
}

void summarise(const Fit& result) {
  for (const FittedCurve& curve : result.curves)
    say(fmt::format("{}: {}, residual {:.3g} {} rms, R² = {:.6g}.", curve.data.output,
                    counted(std::ssize(curve.fitted), "point"), curve.rms_residual, curve.unit, curve.explained));
  say(fmt::format(
      fmt::runtime(result.interrupted ? "Interrupted after {}; these are the best values so far." : "Fitted in {}."),
      counted(result.runs, "run")));
}

Exit make_fit(const Arguments& arguments) {
  const Scene scene = read_scene(arguments);
  FitOptions options = fit_options(arguments);
  const std::string out = arguments.text("--out").value_or("-"), residuals = arguments.text("--residuals").value_or("");
  std::vector<std::filesystem::path> inputs = scene_inputs(scene, arguments, options.run);
  inputs.emplace_back(*arguments.text("--data"));
  const std::string report = report_file(arguments);
  Destinations destinations({out, residuals, report}, inputs);

  defer_interrupts();
  const bool is_quiet = arguments.has("--quiet");
  ProgressBar bar(1, !is_quiet);
  options.progress = bar.until_interrupted();
  const Fit result = fit(scene, options);
  bar.clear();
  destinations.save(out, to_csv(result));
  if (!residuals.empty()) destinations.save(residuals, residuals_csv(result));
  if (!report.empty()) destinations.save(report, report_page(scene, result, arguments.command_line));
  destinations.close();
  for (const Diagnostic& warning : result.warnings) warn(warning);
  if (!is_quiet) summarise(result);
  return result.interrupted ? Exit::interrupted : Exit::done;
}

}  // namespace

Command fit_command() {
  return {"fit", "Find the parameters with which a scene best follows measurements",
          scene_options(with_solver_options({
              {"--data", "FILE", "The measurements, as CSV", Option::Count::required},
              {"--match", "OUTPUT=COLUMN", "A column's header or number, and what it measures; repeatable",
               Option::Count::repeatable},
              {"--free", "A,B", "The parameters to find; the scene has their first guesses", Option::Count::repeatable},
              {"--offset", "", "Also find a constant added to each output, such as a sensor's bias"},
              {"--time", "COLUMN", "The time's column; by default the one headed so, or the first"},
              {"--data-start", "T", "The data's time at which the scene starts; earlier rows are left out"},
              {"--until", "T", "Leave out the data after this time of the scene"},
              {"--out", "FILE", "Write the parameters here, not to standard output"},
              {"--residuals", "FILE", "Write the data and the fit as CSV"},
              report_option(),
              {"--quiet", "", "No progress bar or summary; warnings still show"},
          })),
          R"-(  hooke fit spring.json --data lab.csv --match "bob.x=Position (m)" --free k,c
  hooke fit spring.json --data phone.csv --match bob.ax=3 --free k,c,x0 --offset --data-start 2.4)-",
          make_fit};
}

}  // namespace hooke::cli
