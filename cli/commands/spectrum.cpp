#include "hooke/spectrum.hpp"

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

SpectrumOptions spectrum_options(const Arguments& arguments) {
  SpectrumOptions options;
  options.damping = quantity_option(arguments, "--damping", "1").value_or(options.damping);
  options.scale = quantity_option(arguments, "--scale", "1").value_or(options.scale);
  options.periods = values_option(arguments, "--periods", "s");
  return options;
}

Exit find_spectrum(const Arguments& arguments) {
  SpectrumOptions options = spectrum_options(arguments);
  const std::vector<std::filesystem::path> files = input_files(arguments, "RECORD");
  const FileUnits units = {.unit = arguments.text("--unit").value_or(""),
                           .time_unit = arguments.text("--time-unit").value_or(""),
                           .dt = quantity_option(arguments, "--dt", "s")};
  std::vector<Record> records;
  for (const std::filesystem::path& file : files) {
    records.push_back(
        Record::load(file, arguments.text("--column").value_or(""), arguments.text("--time").value_or(""), units));
    if (arguments.has("--scale")) records.back().require_scalable();
  }
  const std::string out = arguments.text("--out").value_or("-"), report = report_file(arguments);
  Destinations destinations({out, report}, files);

  defer_interrupts();
  ProgressBar bar(1, !arguments.has("--quiet"));
  options.progress = bar.until_interrupted();
  const auto finish = [&](const auto& source, const auto& result) {
    bar.clear();
    for (const Record& record : records)
      for (const Diagnostic& warning : record.warnings) warn(warning);
    if (options.damping > 1)
      warn({"--damping", 0, "", "",
            fmt::format("{} is above critical. For {}%, give {}.", options.damping, options.damping,
                        options.damping / 100)});
    destinations.save(out, to_csv(result, arguments.has("--all")));
    if (!report.empty()) destinations.save(report, report_page(source, result, arguments.command_line));
    destinations.close();
    for (const Record& record : records)
      if (!arguments.has("--quiet"))
        say(fmt::format("Read {} over {:.6g} s{}: {}.", counted(std::ssize(record.time), "point"),
                        record.time.back() - record.time.front(), records.size() > 1 ? " from " + record.name : "",
                        record.description));
    return result.interrupted ? Exit::interrupted : Exit::done;
  };
  return records.size() == 1 ? finish(records[0], spectrum(records[0], options))
                             : finish(records, spectra(records, options));
}

}  // namespace

Command spectrum_command() {
  return {
      "spectrum",
      "Find the response spectrum of a ground motion or a shock",
      {
          {"RECORD", "", "A PEER .AT2 or ESM .ASC file, or a CSV of time and acceleration", Option::Count::required},
          {"MORE", "", "Further records: each gets its columns, and so do their mean and envelope",
           Option::Count::repeatable},
          {"--damping", "Z", "The ratio to critical damping; 0.05 by default"},
          {"--periods", "T,T", "A list, or a range such as 0.01:10:200:log", Option::Count::repeatable},
          {"--scale", "S", "Multiply the record by this, once it is in SI"},
          {"--column", "NAME", "The acceleration's header or number; by default the first after the time"},
          {"--time", "NAME", "The time's header or number; by default the one headed so"},
          {"--unit", "UNIT", "The acceleration's unit, such as g, if not the file's; 1 is as written"},
          {"--time-unit", "UNIT", "Likewise for the time"},
          {"--dt", "DT", "The step of a record without times"},
          {"--all", "", "Add sv and sa: the relative velocity and absolute acceleration"},
          {"--out", "FILE", "Write the rows here, not to standard output"},
          report_option(),
          {"--quiet", "", "No progress bar or summary; warnings still show"},
      },
      R"(  hooke spectrum quake.AT2 --damping 0.02 --periods 0,0.1,0.5,1,2
  hooke spectrum drop.csv --column "Acceleration z" --all --periods 1e-4:0.1:100:log
  hooke spectrum records/*.AT2 --report suite.html
  hooke spectrum samples.txt --dt "5 ms" --unit g)",
      find_spectrum};
}

}  // namespace hooke::cli
