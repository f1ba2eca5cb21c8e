// Restart points, checkpoints, and going on from either.

#include <tuple>
#include <utility>

#include "api/run/run_facts.hpp"
#include "api/run/running.hpp"
#include "api/run/sample_clock.hpp"
#include "base/format.hpp"
#include "base/stopwatch.hpp"
#include "io/checkpoint/entries.hpp"
#include "io/checkpoint/restart_entries.hpp"
#include "parts/registry.hpp"
#include "solve/integrators/tiled/tiling.hpp"

namespace hooke {
namespace {

RunOptions resumed_options(const Scene& scene, RunOptions options, const CheckpointContent& checkpoint) {
  for (const auto& [is_wanted, is_kept, name] : {std::tuple{&options.peaks, checkpoint.has_peaks, "peaks"},
                                                 std::tuple{&options.averages, checkpoint.has_averages, "averages"},
                                                 std::tuple{&options.ledger, checkpoint.has_ledger, "ledger"}}) {
    if (*is_wanted && !is_kept)
      checkpoint.refuse(
          formatted("the checkpoint is of a run that kept no {}. Go on without, or start the run again.", name));
    *is_wanted = is_kept;
  }
  // The usual sample follows `until`, and the rows must keep their spacing when that is put off.
  const Value* run = scene.document()->root.find("run");
  if (!options.sample && (run == nullptr || run->find("sample") == nullptr)) options.sample = checkpoint.sample;
  options.checkpoints = true;
  return options;
}

void check_progress(const CheckpointContent& checkpoint, const Settings& settings) {
  if (checkpoint.time > settings.until)
    checkpoint.refuse(formatted("the checkpoint is at t = {:.9g} s, past the end at {:.9g} s. Give a later --until.",
                                checkpoint.time, settings.until));
  if (checkpoint.rows.last_time > checkpoint.time) checkpoint.refuse_as_unsound("rows");
}

RestartPoint read_restart_point(const CheckpointContent& checkpoint, const Model& model, const Settings& settings) {
  try {
    RestartPoint point = decode_restart_point(*checkpoint.restart_point, model);
    const double time = point.state.time, row_time = SampleClock(settings.sample).time(point.next_row);
    if (time > checkpoint.time + settings.sample || std::abs(row_time - time) > 2 * settings.sample)
      checkpoint.refuse_as_unsound("time");
    if (point.events > checkpoint.events) checkpoint.refuse_as_unsound("events");
    for (const auto& entry : point.parameters)
      if (!checkpoint.facts.contains("parameter " + entry.first)) checkpoint.refuse_as_unsound("parameters");
    return point;
  } catch (const entries::Fault& fault) {
    checkpoint.refuse_as_unsound(fault.name);
  }
}

/// Takes the rows that have been given already. A sound checkpoint's time comes before the next restart point, but
/// another release may space those otherwise, so it allows far more steps than that.
class Replay : public Observer {
 public:
  Replay(const CheckpointContent& checkpoint, const std::unique_ptr<Driver>& driver, const Settings& settings)
      : checkpoint_(checkpoint),
        driver_(driver),
        most_steps_((driver->stepper() != nullptr ? driver->stepper()->steps : 0) +
                    100 * restart_spacing(driver->dynamics().model(), settings, driver->tiled_nodes())) {}

  void row(double /*time*/, std::span<const double> /*values*/) override {}
  bool progress(double /*time*/) override {
    if (driver_->stepper()->steps > most_steps_) checkpoint_.refuse_as_unsound("time");
    return true;
  }

 private:
  const CheckpointContent& checkpoint_;
  const std::unique_ptr<Driver>& driver_;  ///< which each restart replaces
  std::int64_t most_steps_;
};

}  // namespace

void Simulation::Implementation::keep(const RestartPoint& point, const Model& model) {
  if (!resumable) return;
  resumable->restart_point.reset();
  resumable->restart_point = std::make_shared<const SavedRestartPoint>(encode_restart_point(point, model));
}

void Simulation::Implementation::go_on(std::shared_ptr<const Model> model, RestartPoint point,
                                       Driver::Handover handover) {
  keep(point, *model);
  driver = std::make_unique<Driver>(compiler, std::move(model), settings, std::move(point.state));
  driver->go_on(std::move(point), std::move(handover));
}

void Simulation::Implementation::restart_solver() {
  auto [point, handover] = driver->hand_over();
  point.parameters = compiler.changed();
  point.next_row = next_row;
  settings.span = settings.until;
  go_on(driver->dynamics().shared_model(), std::move(point), std::move(handover));
}

void Simulation::Implementation::make_resumable() {
  resumable = Resumable{.facts = run_facts(scene, compiler, settings)};
}

void Simulation::Implementation::resume_at_restart_point(std::shared_ptr<const Model> model,
                                                         const CheckpointContent& checkpoint) {
  RestartPoint point = read_restart_point(checkpoint, *model, settings);
  Driver::Handover handover;
  if (settings.method == Settings::Method::verlet) handover.is_tiled = find_tiled_nodes(*model, settings.outputs);
  try {
    if (!point.parameters.empty()) model = compiler.recompile(point.parameters);
  } catch (const InputError&) {
    checkpoint.refuse_as_unsound("parameters");
  }
  if (const std::string fault = restart_point_fault(point, *model, settings, handover.is_tiled); !fault.empty())
    checkpoint.refuse_as_unsound(fault);
  next_row = point.next_row;
  go_on(std::move(model), std::move(point), std::move(handover));
}

Simulation::Simulation(const Scene& scene, const RunOptions& options, const Checkpoint& checkpoint)
    : implementation_(std::make_unique<Implementation>(
          Setup{scene, resumed_options(scene, options, checkpoint.content()), {scene.document(), part_types()}})) {
  Implementation& own = *implementation_;
  const CheckpointContent& content = checkpoint.content();
  own.setup_seconds = content.setup_seconds;
  own.step_seconds = content.step_seconds;
  {
    const Stopwatch stopwatch(own.setup_seconds);
    std::shared_ptr<const Model> model = own.compile(content.facts.contains("tuned"));
    own.make_resumable();
    require_same_facts(content, run_facts_for(content, scene, own.compiler, own.settings));
    check_progress(content, own.settings);
    own.settings.span = content.span;
    content.restart_point ? own.resume_at_restart_point(std::move(model), content) : own.start(model);
  }
  own.resumed_from = checkpoint;
  own.rows = content.rows;
  own.events_to_skip = content.events - own.driver->event_count();
  // The rows are read again, so that the solver is asked just what it was asked the first time.
  Replay replay(content, own.driver, own.settings);
  own.run(replay, content.rows.last_time);
  if (time() >= content.time) return;
  own.advance(content.time, 0, [&](double now) {
    own.take_events();
    return replay.progress(now);
  });
}

std::optional<Checkpoint> Simulation::checkpoint() const {
  const Implementation& own = *implementation_;
  if (!own.resumable) return std::nullopt;
  const Settings& settings = own.settings;
  return Checkpoint(std::make_shared<const CheckpointContent>(
      CheckpointContent{.facts = own.resumable->facts,
                        .span = settings.span,
                        .sample = settings.sample,
                        .has_peaks = settings.wants_peaks,
                        .has_averages = settings.wants_averages,
                        .has_ledger = settings.wants_ledger,
                        .time = time(),
                        .rows = own.rows,
                        .events = own.driver->event_count() + own.events_to_skip,
                        .setup_seconds = own.setup_seconds,
                        .step_seconds = own.step_seconds,
                        .restart_point = own.resumable->restart_point}));
}

const std::optional<Checkpoint>& Simulation::resumed_from() const { return implementation_->resumed_from; }

}  // namespace hooke
