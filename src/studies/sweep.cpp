#include "hooke/sweep.hpp"

#include <algorithm>
#include <new>
#include <thread>

#include "base/format.hpp"
#include "base/limits.hpp"
#include "base/ranges.hpp"
#include "hooke/scene_files.hpp"
#include "io/parameter_facts.hpp"
#include "parts/registry.hpp"
#include "scene/text/text_scan.hpp"
#include "scene/unit_check.hpp"
#include "studies/in_order.hpp"
#include "studies/measures.hpp"
#include "studies/phrases.hpp"
#include "studies/random_law.hpp"
#include "studies/variant.hpp"

namespace hooke {

using text_scan::refuse;
using text_scan::trimmed;

namespace {

bool has_stop_change(const Value& root) {
  const Value* changes = root.find("changes");
  return changes != nullptr && ranges::any_of(changes->items, [](const Value& change) {
           return change.find("stop") != nullptr && change.find("stop")->flag;
         });
}

bool is_table(const Scene& scene, std::string_view name) {
  const Value* tables = scene.document()->root.find("tables");
  return tables != nullptr && tables->find(name) != nullptr;
}

/// The first number with a unit in "1,2 mm", "1 mm:2 mm:5" or "normal(1 mm,0.1 mm)"; else nothing.
std::string first_quantity(std::string_view values, bool is_law) {
  const std::vector<std::string> items = is_law ? call_in(values).value_or(Call{}).arguments : pieces_of(values, ',');
  for (const std::string& item : items)
    for (const std::string& piece : pieces_of(item, ':'))
      if (parse_quantity(piece)) return piece;
  return {};
}

/// The runs are given bare numbers, which have no unit to check.
void check_written_units(Scene scene, const SweepOptions& options) {
  for (const std::vector<std::string>* settings : {&options.vary, &options.random}) {
    for (const std::string_view setting : *settings) {
      const std::size_t equals = setting.find('=');
      const std::string value = first_quantity(setting.substr(equals + 1), settings == &options.random);
      const std::string_view name = trimmed(setting.substr(0, equals));
      if (!value.empty() && !is_table(scene, name)) scene.set(name, value);
    }
  }
  std::vector<Diagnostic> problems;
  check_units(scene.document()->root, scene.document()->file, declarations_in(part_declarations()), problems);
  if (!problems.empty()) throw InputError(std::move(problems));
}

}  // namespace

struct Sweep::Implementation {
  Implementation(Scene base, const SweepOptions& options);

  /// Enters the parameter of NAME=TEXT, and has `read` take the text and its unit.
  template <class Read>
  void add_parameter(const std::string& option, std::string_view setting, const char* sample, Read read);
  void add_table(const std::string& setting);
  void check_uses(const SweepOptions& options);
  void count_runs(const SweepOptions& options);
  [[nodiscard]] Simulation any_simulation(const RunOptions& options, const std::string& option) const;
  /// The scene of one run. `values` gets its parameters; those that cannot be drawn stay NaN.
  [[nodiscard]] Scene variant(std::int64_t run, std::vector<double>& values) const;
  [[nodiscard]] std::optional<SweepRow> make(std::int64_t run, const std::function<bool()>& keep_going) const;

  Scene scene;
  std::vector<std::string> names;
  std::vector<SweepColumn> parameter_columns, measure_columns;
  std::vector<std::vector<double>> grid;
  struct Draw {
    std::string law, unit;
  };
  std::vector<Draw> laws;
  std::filesystem::path table_folder;  ///< the working folder, as it was
  std::uint64_t seed;
  std::int64_t draws = 1, size = 1;
  int threads;
  bool has_stop;
  Measures measures;
  RunOptions run_options;
  std::vector<Diagnostic> warnings;
  std::vector<std::filesystem::path> input_files;
};

Sweep::Implementation::Implementation(Scene base, const SweepOptions& options)
    : scene(std::move(base)),
      seed(options.seed),
      threads(options.run.threads.value_or(static_cast<int>(std::thread::hardware_concurrency()))),
      has_stop(has_stop_change(scene.document()->root)),
      run_options(options.run) {
  for (const std::string& setting : options.vary) {
    if (const std::size_t equals = setting.find('=');
        equals != std::string::npos && is_table(scene, trimmed(std::string_view(setting).substr(0, equals))))
      add_table(setting);
    else
      add_parameter("--vary", setting, "k=100:200:11", [&](std::string_view text, std::string_view unit) {
        grid.push_back(value_list(text, unit, &scene));
      });
  }
  for (const std::string& setting : options.random)
    add_parameter("--random", setting, "wind=uniform(0,8)", [&](std::string_view text, std::string_view unit) {
      const RandomLaw checked(text, unit, scene);
      laws.push_back({std::string(text), std::string(unit)});
    });
  count_runs(options);
  check_written_units(scene, options);

  run_options.threads = 1;
  std::vector<std::string> texts = options.measures;
  if (texts.empty()) {
    const Simulation recorded = any_simulation(run_options, "--record");
    for (const std::string& output : recorded.columns()) {
      texts.push_back("last(" + output + ")");
      if (ranges::count(texts, texts.back()) > 1)
        texts.pop_back();
      else
        measures.add_last(output);
    }
  } else if (!run_options.record.empty()) {
    warnings.push_back({"--record", 0, "", "", "a sweep with --measure has no use for it."});
  }
  for (const std::string& text : options.measures) {
    if (ranges::count(texts, text) > 1)
      refuse("--measure", 0, formatted("{} is given twice. Remove one.", text_scan::excerpt(text)));
    measures.add(text, scene, "--measure");
  }
  run_options = measures.prepared(run_options);
  const Simulation model = any_simulation(run_options, "--measure");
  for (std::size_t i = 0; i < texts.size(); ++i) measure_columns.push_back({texts[i], measures.unit(i, model)});
  run_options = without_rows(run_options, model);
  for (const std::filesystem::path& file : model.input_files())
    if (!ranges::contains(input_files, file)) input_files.push_back(file);
  has_stop &= measures.needs_run();
  check_uses(options);
}

void Sweep::Implementation::add_table(const std::string& setting) {
  const std::size_t equals = setting.find('=');
  const std::string name(trimmed(std::string_view(setting).substr(0, equals)));
  if (ranges::contains(names, name))
    refuse("--vary " + setting, 0, formatted("'{}' is swept twice. Give all its files in one place.", name));
  const std::vector<std::string> files = pieces_of(std::string_view(setting).substr(equals + 1), ',');
  std::vector<double>& places = grid.emplace_back();
  for (const std::string& file : files) {
    if (std::error_code ignored; !std::filesystem::is_regular_file(file, ignored))
      refuse("--vary " + name, 0,
             formatted("there is no file {}. Give the table's files from the working folder, with commas between them.",
                       text_scan::excerpt(file)));
    places.push_back(static_cast<double>(places.size()));
    input_files.push_back(std::filesystem::absolute(file));
  }
  table_folder = std::filesystem::current_path();
  scene = with_table_file(scene, name, files.front());
  names.push_back(name);
  parameter_columns.push_back({name, "", files});
}

/// A value may use only those that are known before it, and each parameter should be used somewhere.
void Sweep::Implementation::check_uses(const SweepOptions& options) {
  std::vector<std::string> settings = options.vary;
  settings.insert(settings.end(), options.random.begin(), options.random.end());
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (!parameter_columns[i].files.empty()) continue;
    const auto uses = [&](std::string_view text) { return find_name(text, names[i]) != std::string_view::npos; };
    std::vector<std::string> texts = options.measures.empty() ? options.run.record : options.measures;
    for (std::size_t other = 0; other < names.size(); ++other) {
      const std::string& setting = settings[other];
      if (other == i || !parameter_columns[other].files.empty() || !uses(setting.substr(setting.find('=') + 1)))
        continue;
      if (other < std::max(i, grid.size()))
        refuse((other < grid.size() ? "--vary " : "--random ") + setting, 0,
               formatted("'{}' is swept too, and has no value yet. {}", names[i],
                         other < grid.size() ? "Vary their ratio as a parameter of its own." : "Draw it first."));
      texts.push_back(setting);
    }
    if (is_used(scene, names[i], texts, input_files)) continue;
    warnings.push_back({scene.document()->file, parameter_facts(*scene.document(), names[i], "").line, "",
                        "parameters." + names[i],
                        "nothing in the scene or its files uses it, so sweeping it changes nothing."});
  }
}

template <class Read>
void Sweep::Implementation::add_parameter(const std::string& option, std::string_view setting, const char* sample,
                                          Read read) {
  const std::string place = option + " " + std::string(setting);
  const std::size_t equals = setting.find('=');
  if (equals == std::string_view::npos) refuse(place, 0, formatted("write it as in {} '{}'.", option, sample));
  const std::string name(trimmed(setting.substr(0, equals)));
  const ParameterFacts facts = parameter_facts(*scene.document(), name, option);
  if (ranges::contains(names, name))
    refuse(place, 0, formatted("'{}' is swept twice. Give all its values in one place.", name));
  try {
    read(setting.substr(equals + 1), facts.checked_unit);
  } catch (const InputError& error) {
    refuse(place, 0, error.problems().front().message);
  }
  names.push_back(name);
  parameter_columns.push_back({name, facts.unit});
}

void Sweep::Implementation::count_runs(const SweepOptions& options) {
  constexpr std::int64_t most = limits::sweep_runs;
  if (names.empty()) refuse("", 0, "a sweep needs --vary or --random, as in --vary k=100:200:11.");
  if (laws.empty() && options.runs != 0)
    refuse("--runs", 0, "it counts random draws, and nothing is drawn. Add --random, or leave it out.");
  if (!laws.empty() && options.runs < 1) refuse("--random", 0, "it needs the number of draws, as in --runs 1000.");
  size = draws = std::max<std::int64_t>(options.runs, 1);
  for (const std::vector<double>& axis : grid) size = std::min(size, most + 1) * std::ssize(axis);
  if (size > most) refuse("", 0, formatted("that makes over {} runs. Give fewer values or draws.", most));
}

/// The values as written may be mere placeholders, so the scene is at fault only if no others mend it.
Simulation Sweep::Implementation::any_simulation(const RunOptions& options, const std::string& option) const {
  for (const std::int64_t run : {std::int64_t{0}, size / 2, size - 1}) {
    try {
      std::vector<double> values;
      return Simulation(variant(run, values), options);
    } catch (const InputError&) {   // NOLINT(bugprone-empty-catch): that run's row tells of it
    } catch (const SolverError&) {  // NOLINT(bugprone-empty-catch): likewise
    }
  }
  return simulation_for(scene, options, option);
}

Scene Sweep::Implementation::variant(std::int64_t run, std::vector<double>& values) const {
  values.assign(names.size(), NAN);
  std::int64_t point = run / draws;
  for (std::size_t axis = grid.size(); axis-- > 0; point /= std::ssize(grid[axis]))
    values[axis] = grid[axis][point % std::ssize(grid[axis])];
  Scene changed = scene;
  for (std::size_t i = 0; i < names.size(); ++i) {
    // Every point of the grid meets the same draws, so that chance does not blur the points' differences.
    if (i >= grid.size()) {
      const auto& [law, unit] = laws[i - grid.size()];
      values[i] = RandomLaw(law, unit, changed).quantile(random_share(seed, names[i], run % draws));
    }
    if (const std::vector<std::string>& files = parameter_columns[i].files; files.empty())
      changed.set(names[i], values[i]);
    else
      changed = with_table_file(changed, names[i], table_folder / files[static_cast<std::size_t>(values[i])]);
  }
  return changed;
}

std::optional<SweepRow> Sweep::Implementation::make(std::int64_t run, const std::function<bool()>& keep_going) const {
  SweepRow row = {.run = run};
  if (!measures.take([&] { return variant(run, row.parameters); }, run_options, keep_going, row)) return std::nullopt;
  return row;
}

Sweep::Sweep(const Scene& scene, const SweepOptions& options)
    : implementation_(std::make_shared<Implementation>(scene, options)) {}

std::int64_t Sweep::size() const { return implementation_->size; }
const std::vector<SweepColumn>& Sweep::parameters() const { return implementation_->parameter_columns; }
const std::vector<SweepColumn>& Sweep::measures() const { return implementation_->measure_columns; }
const std::vector<std::vector<double>>& Sweep::grid() const { return implementation_->grid; }
bool Sweep::has_stop() const { return implementation_->has_stop; }
const std::vector<Diagnostic>& Sweep::warnings() const { return implementation_->warnings; }
const std::vector<std::filesystem::path>& Sweep::input_files() const { return implementation_->input_files; }

SweepRow Sweep::row(std::int64_t run) const {
  if (run < 0 || run >= size()) refuse("", 0, formatted("there is no run {}. Give 0 to {}.", run, size() - 1));
  return implementation_->make(run, {}).value_or(SweepRow{});
}

bool Sweep::run(const std::function<void(const SweepRow&)>& take, const std::function<bool(double)>& progress) const {
  const Implementation& own = *implementation_;
  const auto make = [&](std::int64_t run, const std::function<bool()>& keep_going) {
    return own.make(run, keep_going);
  };
  return make_in_order(own.size, own.threads, make, take, progress);
}

}  // namespace hooke
