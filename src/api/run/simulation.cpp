#include "hooke/simulation.hpp"

#include <algorithm>

#include "analysis/statics/static_solution.hpp"
#include "api/run/running.hpp"
#include "api/run/sample_clock.hpp"
#include "base/format.hpp"
#include "base/ranges.hpp"
#include "base/stopwatch.hpp"
#include "base/suggest.hpp"
#include "parts/registry.hpp"
#include "solve/dynamics/diagnosis.hpp"
#include "solve/dynamics/stability.hpp"
#include "solve/integrators/tiled/tiling.hpp"

namespace hooke {

namespace {

void require_fit_to_run(const Model& model) {
  if (!model.unfit_to_run.empty()) throw InputError(model.unfit_to_run);
}

}  // namespace

std::shared_ptr<const Model> Simulation::Implementation::compile(bool may_tune) {
  const Value run = merged_run(scene.document()->root.find("run"), options);
  const auto says = [&](const char* field, const char* word) {
    return run.find(field) != nullptr && run.find(field)->text == word;
  };
  // The search for an equilibrium needs every link's discrete states.
  if (may_tune && says("method", "verlet") && !says("start", "equilibrium")) compiler.tune();
  return compiler.compile([&](ObjectReader& reader, const Model& model) {
    settings = read_settings(reader, model, options);
    if (settings.method == Settings::Method::verlet) compiler.spare_memory();
  });
}

void Simulation::Implementation::start(const std::shared_ptr<const Model>& model) {
  Driver::Origin origin;
  if (settings.starts_at_equilibrium)
    origin.find_equilibrium = [&](const ContactPolicy& policy) { return equilibrium_start(compiler, model, policy); };
  driver = std::make_unique<Driver>(compiler, model, settings, origin);
}

bool Simulation::Implementation::advance(double time, double slack, const std::function<bool(double)>& keep_going) {
  if (time > 0) require_fit_to_run(driver->dynamics().model());
  if (driver->stepper() == nullptr) {
    const Stopwatch stopwatch(setup_seconds);
    driver->begin();
  }
  const Stopwatch stopwatch(step_seconds);
  for (;; restart_solver())
    if (const Driver::Halt halt = driver->advance_to(time, slack, keep_going); halt != Driver::Halt::at_restart_point)
      return halt == Driver::Halt::arrived;
}

std::vector<Event> Simulation::Implementation::take_events() {
  std::vector<Event> events = driver->take_events();
  const auto skipped = static_cast<std::ptrdiff_t>(std::min<std::int64_t>(events_to_skip, std::ssize(events)));
  events.erase(events.begin(), events.begin() + skipped);
  events_to_skip -= skipped;
  return events;
}

void Simulation::Implementation::set(const ParameterValues& values) {
  resumable.reset();
  const Compiler before = compiler;
  const std::shared_ptr<const Model> model = driver->dynamics().shared_model();
  const State state = driver->present();
  try {
    driver->set(values);
  } catch (const InputError&) {
    if (driver->dynamics().shared_model() == model) throw;
    compiler = before;
    driver =
        std::make_unique<Driver>(compiler, model, settings, Driver::Origin{&state, nullptr, driver->has_stopped()});
    throw;
  }
}

const Output& Simulation::Implementation::output(std::string_view name) {
  if (const auto found = known_outputs.find(name); found != known_outputs.end()) return found->second;
  const Dynamics& dynamics = driver->dynamics();
  try {
    const Output found = find_output(dynamics.model(), name);
    if (found.needs_ledger() && !dynamics.policy().keeps_ledger)
      throw ExpressionError(formatted("'{}' is integrated only when it is recorded. Add it to the record.", name));
    return known_outputs.emplace(name, found).first->second;
  } catch (const ExpressionError& error) {
    throw InputError(Diagnostic{dynamics.model().file, 0, "", "", error.what()});
  }
}

void Simulation::Implementation::read(std::span<const Output> outputs, std::span<const std::string> names,
                                      std::span<double> values) const {
  driver->read(outputs, values);
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (std::isfinite(values[i])) continue;
    Dynamics& dynamics = driver->dynamics();
    if (const std::optional<SolverError> error = find_undefined(dynamics, driver->time(), dynamics.state.values))
      throw SolverError(*error);
    throw SolverError(
        driver->time(), outputs[i].formula ? "" : names[i].substr(0, names[i].rfind('.')),
        formatted("the output '{}' has no finite value. Check the signals and laws that act on it.", names[i]));
  }
}

const FrameExtractor& Simulation::Implementation::frame_extractor() {
  return extractor ? *extractor : extractor.emplace(driver->dynamics().model(), true);
}

Simulation::Simulation(const Scene& scene, const RunOptions& options)
    : implementation_(std::make_unique<Implementation>(Setup{scene, options, {scene.document(), part_types()}})) {
  Implementation& own = *implementation_;
  const Stopwatch stopwatch(own.setup_seconds);
  const std::shared_ptr<const Model> model = own.compile();
  if (own.settings.until > 0) require_fit_to_run(*model);
#ifndef __EMSCRIPTEN__  // a page has no files, and no zlib
  if (options.checkpoints) own.make_resumable();
#endif
  own.start(model);
}

Simulation::Simulation(Simulation&&) noexcept = default;
Simulation& Simulation::operator=(Simulation&&) noexcept = default;
Simulation::~Simulation() = default;

bool Simulation::Implementation::run(Observer& observer, double last) {
  const SampleClock clock(settings.sample);
  const double slack = tolerance::same_time * std::min(settings.sample, settings.until);
  const auto pass_events = [&] {
    for (const Event& event : take_events()) {
      observer.event(event);
    }
  };
  const std::function<bool(double)> keep_going = [&](double time) {
    pass_events();
    return observer.progress(time);
  };
  std::vector<double> values(settings.outputs.size());
  while (clock.time(next_row) < driver->time() - slack) ++next_row;
  while (!has_ended) {
    const bool is_last = clock.time(next_row) >= settings.until - slack;
    const double row_time = std::max(driver->time(), is_last ? settings.until : clock.time(next_row));
    if (row_time > last + slack) break;
    try {
      while (observer.next_look() <= row_time) {
        const double look_time = std::max(driver->time(), observer.next_look());
        if (!advance(look_time, slack, keep_going)) return false;
        if (driver->time() < look_time) break;
        pass_events();
        read(settings.outputs, settings.columns, values);
        observer.look(look_time, values);
      }
      if (!advance(row_time, slack, keep_going)) return false;
    } catch (...) {
      pass_events();
      throw;
    }
    pass_events();
    read(settings.outputs, settings.columns, values);
    if (rows.count == 0 || driver->time() > rows.last_time + slack) {
      observer.row(driver->time(), values);
      rows = {rows.count + 1, driver->time()};
    }
    ++next_row;
    has_ended = is_last || driver->has_stopped();
    if (has_ended) driver->audit_end();
    if (!has_ended && !observer.progress(driver->time())) return false;
  }
  return true;
}

bool Simulation::run(Observer& observer) {
  try {
    return implementation_->run(observer, INFINITY);
  } catch (...) {
    // There is no telling what the observer has kept.
    implementation_->resumable.reset();
    throw;
  }
}

std::vector<Event> Simulation::advance_to(double time, const std::function<bool(double)>& keep_going) {
  if (!(time >= this->time()) || std::isinf(time))
    throw InputError(
        Diagnostic{"", 0, "", "",
                   formatted("cannot advance from t = {} s to {} s. Give a later, finite time.", this->time(), time)});
  // As for rows, an event that rounding has put just after the time counts as at it.
  const double slack = std::min(tolerance::same_time * implementation_->settings.sample, 1e-6 * (time - this->time()));
  implementation_->resumable.reset();
  implementation_->advance(time, std::max(slack, tolerance::last_digit * time), keep_going);
  // The first steps say little of how much energy will be in play.
  if (constexpr int telling_steps = 240; implementation_->driver->stepper()->steps >= telling_steps)
    implementation_->driver->warn_of_drift();
  return implementation_->take_events();
}

void Simulation::set(std::string_view parameter, double value) {
  const Document& document = implementation_->compiler.document();
  const Environment environment(document.root.find("parameters"), {}, nullptr);
  if (!environment.has_parameter(parameter))
    throw InputError(Diagnostic{
        document.file, 0, "", "",
        formatted("there is no parameter '{}'.{}", parameter, did_you_mean(parameter, environment.parameter_names()))});
  implementation_->set({{std::string(parameter), value}});
}

double Simulation::value(std::string_view output) { return values({std::string(output)}).front(); }

std::vector<double> Simulation::values(const std::vector<std::string>& outputs) {
  std::vector<Output> found;
  found.reserve(outputs.size());
  for (const std::string& name : outputs) found.push_back(implementation_->output(name));
  std::vector<double> results(found.size());
  implementation_->read(found, outputs, results);
  return results;
}

Layout Simulation::layout() const {
  return implementation_->frame_extractor().layout(implementation_->compiler,
                                                   implementation_->driver->dynamics().model());
}

Frame Simulation::frame() {
  const FrameExtractor& extractor = implementation_->frame_extractor();
  const auto [sampler, instant] = implementation_->driver->sampler();
  Dynamics& dynamics = implementation_->driver->dynamics();
  const Model& model = dynamics.model();
  Frame frame;
  extractor.fill(
      model,
      sampler.read(instant, [&](const Evaluation& evaluation) { return extractor.read_loads(model, evaluation); }),
      frame);
  FrameExtractor::read_motion(model, dynamics.context_at(instant, sampler.values_at(instant).data()), frame);
  frame.time = time();
  return frame;
}

std::string Simulation::unit(std::string_view output) const {
  const Model& model = implementation_->driver->dynamics().model();
  try {
    return output_unit(model, output);
  } catch (const ExpressionError& error) {
    throw InputError(Diagnostic{model.file, 0, "", "", error.what()});
  }
}

double Simulation::time() const { return implementation_->driver->time(); }
double Simulation::sample() const { return implementation_->settings.sample; }
double Simulation::until() const { return implementation_->settings.until; }
bool Simulation::stopped() const { return implementation_->driver->has_stopped(); }
const std::vector<std::string>& Simulation::columns() const { return implementation_->settings.columns; }
const std::vector<Diagnostic>& Simulation::warnings() const { return implementation_->compiler.warnings(); }
std::vector<std::filesystem::path> Simulation::input_files() const { return implementation_->compiler.files().paths(); }
std::vector<std::string> Simulation::input_notes() const { return implementation_->compiler.files().notes(); }

std::vector<Peak> Simulation::peaks() const {
  std::vector<Peak> peaks = implementation_->driver->peaks();
  std::erase_if(peaks, [](const Peak& peak) { return peak.min > peak.max; });
  return peaks;
}

std::vector<Average> Simulation::averages() const { return implementation_->driver->averages(); }

Statistics Simulation::statistics() const {
  const Implementation& own = *implementation_;
  const Dynamics& dynamics = own.driver->dynamics();
  const Stepper* stepper = own.driver->stepper();
  const Model& model = dynamics.model();
  const bool is_verlet = own.settings.method == Settings::Method::verlet;
  const bool is_whole = own.settings.method <= Settings::Method::dop853 && fits_tiles_whole(model);
  const std::int64_t tuned = is_whole || !own.driver->tiled_nodes().empty() ? model.linear->size() : 0;
  std::string part, field = !is_verlet && !is_whole                   ? "run.method"
                            : model.linear->size() < model.link_count ? "type"
                                                                      : "";
  for (std::int64_t most = 0; const auto& [name, links] : model.untuned) {
    if (!is_verlet || links.first <= most) continue;
    most = links.first;
    part = model.directory[links.second].name;
    field = own.settings.starts_at_equilibrium && model.directory[links.second].is_large() ? "run.start" : name;
  }
  return {.method = own.settings.method_name,
          .simd = stepper != nullptr ? stepper->simd() : "none",
          .steps = stepper != nullptr ? stepper->steps : 0,
          .rejected = stepper != nullptr ? stepper->rejected : 0,
          .evaluations = own.driver->dynamics().forces().evaluations(),
          .events = own.driver->event_count(),
          .nodes = dynamics.model().named_nodes,
          .links = dynamics.model().link_count,
          .threads = stepper != nullptr ? stepper->threads() : 1,
          .setup_seconds = own.setup_seconds,
          .step_seconds = own.step_seconds,
          .energy_drift = own.driver->energy_drift(),
          .stepped_over = own.driver->stepped_over(),
          .tuned_links = tuned,
          .untuned_part = part,
          .untuned_field = field};
}

Scales Simulation::scales() const {
  Dynamics& dynamics = implementation_->driver->dynamics();
  const Stability stability = find_stability(dynamics);
  return {dynamics.model().dimensions, dynamics.model().size, 1 / stability.rate, stability.step, stability.part};
}

}  // namespace hooke
