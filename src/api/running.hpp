#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>

#include "hooke/simulation.hpp"
#include "io/checkpoint_content.hpp"
#include "model/illustration.hpp"
#include "parts/hand.hpp"
#include "solve/driver.hpp"

namespace hooke {

/// What is being run, as a plain value.
struct Setup {
  Scene scene;  ///< as last written; the compiler's may have older values for the parameters
  RunOptions options;
  Compiler compiler;
  Settings settings{};
  std::optional<Grip> grip{};
};

struct Simulation::Implementation : Setup {
  explicit Implementation(Setup setup) : Setup(std::move(setup)) {}

  /// Reads the settings too.
  std::shared_ptr<const Model> compile();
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
  const Illustration& illustrated();
  /// Another scene, or another grip, that goes on from now.
  std::unique_ptr<Implementation> followed_by(const Scene& next_scene, std::optional<Grip> next_grip,
                                              const std::function<void(State&)>& adjust = {});

  void begin_trail();
  /// Replaces the driver, which stands at a waypoint.
  void pass_waypoint();
  void resume_at_waypoint(std::shared_ptr<const Model> model, const CheckpointContent& checkpoint);
  void go_on(std::shared_ptr<const Model> model, Waypoint waypoint, Driver::Fittings fittings);

  double setup_seconds = 0, step_seconds = 0;
  std::unique_ptr<Driver> driver;
  std::map<std::string, Output, std::less<>> known_outputs;
  std::optional<Illustration> illustration;
  std::int64_t next_row = 0;
  bool has_ended = false;

  /// What a checkpoint needs. It is kept only while `run` alone would lead from there to the present.
  struct Trail {
    std::map<std::string, std::string> facts;
    std::shared_ptr<const Waypoint> waypoint{};
  };
  std::optional<Trail> trail;
  std::optional<Checkpoint> resumed_from;
  RowTally rows;
  std::int64_t events_to_skip = 0;
};

}  // namespace hooke
