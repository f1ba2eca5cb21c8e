#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "hooke/simulation.hpp"
#include "resources.hpp"

namespace hooke::fmu {

/// One instance of a unit. Whatever fails throws, with a message for the host's log.
class Unit {
 public:
  enum class Phase : std::uint8_t { instantiated, initialising, running, terminated, failed };

  struct State {
    Phase phase = Phase::instantiated;
    std::vector<double> parameters{};  ///< and inputs, as the host last gave them
    std::vector<double> starting{};    ///< those that the simulation was made with
    double start_time = 0;
    std::optional<double> stop_time{}, tolerance{};
  };

  struct Saved {
    State state;
    std::optional<Snapshot> snapshot;
  };

  using Log = std::function<void(const std::string&)>;

  Unit(Resources resources, Log warn, Log tell_event);

  void set_up(std::optional<double> tolerance, double start_time, std::optional<double> stop_time);
  void enter_initialisation();
  void exit_initialisation();
  void terminate();
  void reset();
  /// From now on only `reset` and `restore` work.
  void fail() { state_.phase = Phase::failed; }

  double get(std::size_t reference);
  void set(std::size_t reference, double value);
  /// False if the scene has stopped itself.
  bool step(double from, double size);

  Saved save();
  void restore(const Saved& saved);

  [[nodiscard]] const Resources& resources() const { return resources_; }
  [[nodiscard]] double time() const { return simulation_ ? simulation_->time() : state_.start_time; }
  [[nodiscard]] bool has_stopped() const { return simulation_ && simulation_->stopped(); }

 private:
  void require(Phase first, Phase last) const;
  /// Before the run, it is made anew for each set of parameters, since they may be starting values.
  Simulation& simulation();
  void advance(double time);
  void read_outputs();

  Resources resources_;
  Log warn_, tell_event_;
  State state_;
  std::optional<Simulation> simulation_;
  std::vector<double> outputs_;
  std::size_t warnings_told_ = 0;
};

}  // namespace hooke::fmu
