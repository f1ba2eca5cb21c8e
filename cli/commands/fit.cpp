#include "hooke/fit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "command.hpp"
#include "hooke/report.hpp"
#include "hooke/results.hpp"
#include "hooke/sweep.hpp"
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

/// What --unit says of an output: its own OUTPUT=UNIT, or else a bare UNIT.
std::string unit_for(const std::string& output, const Arguments& arguments) {
  std::string shared;
  for (const std::string& given : arguments.all("--unit")) {
    if (given.starts_with(output + "=")) return given.substr(output.size() + 1);
    if (given.find('=') != std::string::npos) continue;
    if (!shared.empty()) bad_usage("--unit is given twice. Name the outputs, as in --unit bob.x=cm --unit bob.ax=g.");
    shared = given;
  }
  return shared;
}

FitOptions fit_options(const Arguments& arguments) {
  if (!arguments.has("--match")) bad_usage("--match is missing. Say what was measured, as in --match bob.x=Position.");
  if (!arguments.has("--free")) bad_usage("--free is missing. Name the parameters to find, as in --free k,c.");
  FitOptions options = {.free = names_in(arguments, "--free", "k,c"),
                        .offsets = arguments.has("--offset"),
                        .run = run_options(arguments)};
  const Measurements measurements = Measurements::load(*arguments.text("--data"));
  for (const std::string& pair : arguments.all("--match")) {
    // An expression has its own = only inside brackets.
    const std::size_t equals =
        pair.find('=', pair.find(pieces_of(pair, '=').front()) + pieces_of(pair, '=').front().size());
    if (equals == 0 || equals == std::string::npos || equals + 1 == pair.size())
      bad_usage("--match " + pair + ": write OUTPUT=COLUMN, as in --match bob.x=Position.");
    const std::string output = pair.substr(0, pair.find_last_not_of(' ', equals - 1) + 1);
    const FileUnits units = {unit_for(output, arguments), arguments.text("--time-unit").value_or(""),
                             quantity_option(arguments, "--dt", "s")};
    trim(options.matches.emplace_back(
             measurements.match(output, pair.substr(equals + 1), arguments.text("--time").value_or(""), units)),
         arguments);
  }
  for (const std::string& given : arguments.all("--unit")) {
    const auto is_its = [&](const Match& match) { return given.starts_with(match.output + "="); };
    if (given.find('=') != std::string::npos && std::none_of(options.matches.begin(), options.matches.end(), is_its))
      bad_usage("--unit " + given + ": no --match has that output. Write OUTPUT=UNIT, as in --unit bob.x=cm.");
  }
  if (arguments.has("--record")) warn({"--record", 0, "", "", "a fit has no use for it: it records what is matched."});
  return options;
}

void summarise(const Fit& result) {
  for (const FittedCurve& curve : result.curves) say(fmt::format("{} is {}.", curve.data.output, curve.description));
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
              {"--time", "COLUMN", "The time's column; by default the nearest on the left that is headed so"},
              {"--unit", "UNIT", "The data's unit if not the file's, or OUTPUT=UNIT; 1 is as written",
               Option::Count::repeatable},
              {"--time-unit", "UNIT", "Likewise for the time"},
              {"--dt", "DT", "The step of data without times"},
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
