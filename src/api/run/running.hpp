#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>

#include "api/read_settings.hpp"
#include "compile/compiler.hpp"
#include "compile/frame_extractor.hpp"
#include "hooke/simulation.hpp"
#include "io/checkpoint/content.hpp"
#include "parts/devices/hand.hpp"
#include "solve/run/driver.hpp"

namespace hooke {

/// What is being run, as a plain value.
struct Setup {
  Scene scene;  ///< as last written; the compiler's may have older values for the parameters
  RunOptions options;
  Compiler compiler;
  Settings settings{};
  std::optional<Grip> grip{};
  bool is_edited = false;  ///< or has been held, so that the scene alone no longer gives the model
};

struct Snapshot::Content {
  Setup setup;
  std::shared_ptr<const Model> model;
  State state;  ///< at the start of the step in which `time` lies
  double time;
  bool has_stopped;
};

struct Simulation::Implementation : Setup {
  explicit Implementation(Setup setup) : Setup(std::move(setup)) {}

  /// Reads the settings too.
  std::shared_ptr<const Model> compile(bool may_tune = true);
  /// Makes the driver, at time zero.
  void start(const std::shared_ptr<const Model>& model);
  /// Gives the rows up to the time `last`, but for those that `rows` has counted.
  bool run(Observer& observer, double last);
  /// Those up to now that nobody has been given.
  std::vector<Event> take_events();
  bool advance(double time, double slack, const std::function<bool(double)>& keep_going);
  void set(const ParameterValues& values);
  const Output& output(std::string_view name);
  void read(std::span<const Output> outputs, std::span<const std::string> names, std::span<double> values) const;
  const FrameExtractor& frame_extractor();
  /// Another scene, or another grip, that goes on from now.
  std::unique_ptr<Implementation> followed_by(const Scene& next_scene, std::optional<Grip> next_grip,
                                              const std::function<void(State&)>& adjust = {});

  void make_resumable();
  /// Replaces the driver, which stands at a restart point.
  void restart_solver();
  void resume_at_restart_point(std::shared_ptr<const Model> model, const CheckpointContent& checkpoint);
  void keep(const RestartPoint& point, const Model& model);
  void go_on(std::shared_ptr<const Model> model, RestartPoint point, Driver::Handover handover);

  double setup_seconds = 0, step_seconds = 0;
  std::unique_ptr<Driver> driver;
  std::map<std::string, Output, std::less<>> known_outputs;
  std::optional<FrameExtractor> extractor;
  std::int64_t next_row = 0;
  bool has_ended = false;

  /// What a checkpoint needs. It is kept only while `run` alone would lead from there to the present.
  struct Resumable {
    std::map<std::string, std::string> facts;
    std::shared_ptr<const SavedRestartPoint> restart_point{};
  };
  std::optional<Resumable> resumable;
  std::optional<Checkpoint> resumed_from;
  RowCount rows;
  std::int64_t events_to_skip = 0;
};

}  // namespace hooke
