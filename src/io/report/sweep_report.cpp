#include <algorithm>
#include <cmath>
#include <set>

#include "base/format.hpp"
#include "hooke/report.hpp"
#include "io/report/page.hpp"

namespace hooke {

using namespace report;

namespace {

/// A measure over all the runs that went through, by Welford's method.
struct Summary {
  void add(double value, const Numbers& parameters) {
    const double former_mean = mean;
    mean += (value - mean) / ++count;
    squares += (value - former_mean) * (value - mean);
    if (value < min) std::tie(min, at_min) = std::tie(value, parameters);
    if (value > max) std::tie(max, at_max) = std::tie(value, parameters);
  }

  [[nodiscard]] Value json() const {
    if (count == 0) return {};
    return json_object({{"min", json_of(min)},
                        {"max", json_of(max)},
                        {"atMin", json_of(at_min)},
                        {"atMax", json_of(at_max)},
                        {"mean", json_of(mean)},
                        {"deviation", json_of(std::sqrt(squares / std::max(count - 1, 1.0)))}});
  }

  double count = 0, mean = 0, squares = 0, min = INFINITY, max = -INFINITY;
  Numbers at_min, at_max;
};

}  // namespace

struct SweepReport::Implementation {
  Implementation(Sweep observed, Scene source)
      : sweep(std::move(observed)),
        scene(std::move(source)),
        summaries(std::min<std::size_t>(sweep.measures().size(), 48)),
        columns(sweep.parameters().size() + summaries.size()) {
    const auto room = static_cast<std::int64_t>(std::min<std::size_t>(450'000 / columns.size(), 50'000));
    draws = sweep.size() / grid_points(1);
    kept_draws = std::min(draws, std::max<std::int64_t>(room / grid_points(1), 100));
    while (grid_points(stride) * kept_draws > room && grid_points(stride) > 1) ++stride;
  }

  /// How many there are at every so many values of each axis.
  [[nodiscard]] std::int64_t grid_points(std::int64_t every) const {
    std::int64_t points = 1;
    for (const Numbers& axis : sweep.grid()) points *= (std::ssize(axis) + every - 1) / every;
    return points;
  }

  /// Too many rows are thinned to the first draws, and then to a coarser grid.
  [[nodiscard]] bool keeps(std::int64_t run) const {
    std::int64_t point = run / draws;
    for (auto axis = sweep.grid().rbegin(); axis != sweep.grid().rend(); point /= std::ssize(*axis++))
      if (point % std::ssize(*axis) % stride != 0) return false;
    return run % draws < kept_draws;
  }

  Sweep sweep;
  Scene scene;
  std::vector<Summary> summaries;
  std::vector<Numbers> columns;  ///< the kept rows' parameters and measures
  std::int64_t draws = 1, kept_draws = 1, stride = 1, row_count = 0, failure_count = 0, unstopped_count = 0;
  std::vector<Value> failures;
  std::set<std::string> warnings;
};

SweepReport::SweepReport(const Sweep& sweep, const Scene& scene)
    : implementation_(std::make_unique<Implementation>(sweep, scene)) {
  require_report_page();
}

SweepReport::~SweepReport() = default;

void SweepReport::add(const SweepRow& row) {
  constexpr std::size_t most_failures = 100, most_warnings = 20;
  Implementation& own = *implementation_;
  ++own.row_count;
  for (const Diagnostic& warning : row.warnings)
    if (own.warnings.size() < most_warnings) own.warnings.insert(warning.text());
  if (!row.failure.empty()) {
    ++own.failure_count;
    if (own.failures.size() < most_failures)
      own.failures.push_back(
          json_object({{"at", json_of(row.parameters)}, {"reason", json_of(shortened(row.failure))}}));
  }
  if (row.failure.empty() && !row.stopped) ++own.unstopped_count;
  for (std::size_t i = 0; i < own.summaries.size() && row.failure.empty(); ++i)
    own.summaries[i].add(row.measures[i], row.parameters);
  if (!own.keeps(row.run)) return;
  Numbers cells = row.parameters;
  cells.insert(cells.end(), row.measures.begin(), row.measures.end());
  cells.resize(own.columns.size(), NAN);
  for (std::size_t i = 0; i < cells.size(); ++i) own.columns[i].push_back(cells[i]);
}

std::string SweepReport::page(const std::string& command) const {
  const Implementation& own = *implementation_;
  const Sweep& sweep = own.sweep;
  Page page("sweep", command);
  page.set_scene(own.scene);
  std::size_t column = 0;
  const auto column_json = [&](const SweepColumn& named) {
    return json_object({{"name", json_of(shortened(named.name, 100))},
                        {"unit", json_of(named.unit)},
                        {"files", json_of(named.files)},
                        {"values", packed(own.columns[column++])}});
  };
  std::vector<Value> varied, drawn, measures;
  for (const SweepColumn& parameter : sweep.parameters())
    (varied.size() < sweep.grid().size() ? varied : drawn).push_back(column_json(parameter));
  for (std::size_t i = 0; i < own.summaries.size(); ++i)
    add_member(measures.emplace_back(column_json(sweep.measures()[i])), "summary", own.summaries[i].json());
  page.set("varied", json_of(varied));
  page.set("drawn", json_of(drawn));
  page.set("measures", json_of(measures));
  page.set("runCount", json_of(own.row_count));
  page.set("failures", json_of(own.failures));
  page.set("failureCount", json_of(own.failure_count));

  if (own.row_count < sweep.size())
    page.set("failure",
             json_of(formatted("The sweep was interrupted after {} of {} runs.", own.row_count, sweep.size())));
  if (std::ssize(own.columns.front()) < own.row_count)
    page.add_note(formatted("The plots and the list show {} of the {} runs; the summary counts them all.",
                            own.columns.front().size(), own.row_count));
  if (measures.size() < sweep.measures().size())
    page.add_note(formatted("These are the first {} of the {} measures.", measures.size(), sweep.measures().size()));
  page.add_inputs(sweep.input_files());
  if (sweep.has_stop() && own.unstopped_count > 0)
    page.add_warning(formatted(
        "The scene's stop did not fire in {} of the {} runs. Their measures are of a run that ended at \"until\".",
        own.unstopped_count, own.row_count));
  page.add_warnings(sweep.warnings());
  for (const std::string& warning : own.warnings) page.add_warning(warning);
  return page.finish();
}

}  // namespace hooke
