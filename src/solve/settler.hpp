#pragma once

#include <string>
#include <vector>

#include "hooke/simulation.hpp"
#include "model/compiler.hpp"
#include "solve/dynamics.hpp"

namespace hooke {

/// Does all that happens in an instant: brings the modes up to date, fires changes, fits the state to the joints, and
/// books the energy that jumps.
class Settler {
 public:
  Settler(Dynamics& dynamics, Compiler& compiler) : dynamics_(dynamics), compiler_(compiler), state_(dynamics.state) {}

  /// Sets the signals' modes, so that the model can be evaluated at all.
  void start_signals() { settle_signals(); }
  /// Sets the other modes for the starting state, without events. Throws `InputError` if it does not fit its joints.
  void start();
  /// The same for a state carried over from another model, which held `energy`. Whatever has to jump is supplied.
  void take_over(double energy);

  struct Outcome {
    bool has_switched = false;  ///< some mode or status is not what it was
    bool has_changed = false, is_retuned = false, has_stopped = false;
  };
  /// Contacts are looked for on the way from the positions `origin`. `values` are parameters to set as well.
  Outcome settle(const double* origin, std::vector<Event>& events, const ParameterValues& values = {});

  /// The time of the timetable's first change that has not fired, or infinity.
  [[nodiscard]] double next_in_timetable() const;

  bool has_warned_of_jump = false;

 private:
  struct Holdings {
    double total = 0, in_contacts = 0;
    std::vector<Stored> gates{};
  };

  [[nodiscard]] std::vector<double> driven_positions() const;
  /// The anchor that is no longer where it was, or null.
  [[nodiscard]] const Drive* find_jump(const std::vector<double>& before) const;
  Review reviewer(const Pass<double>& pass);
  bool settle_signals();
  bool settle_parts(const double* origin, bool is_starting);
  bool fit_rows();
  bool adjust();
  bool is_due(const Change& change, Outcome& outcome);
  void fire(const Change& change, std::vector<Event>& events, Outcome& outcome);
  bool fire_changes(std::vector<Event>& events, Outcome& outcome);
  void retune(const ParameterValues& values, const std::string& cause, int line);
  void leave_grounds();
  void fit_start(bool may_jump);
  double fit_all(bool may_jump);
  Holdings holdings();
  void book(const Holdings& before);
  [[noreturn]] void give_up() const;

  Dynamics& dynamics_;
  Compiler& compiler_;
  State& state_;
  std::vector<Review::Happening> happenings_;
  std::vector<int> struck_rows_;
  double impact_loss_ = 0;
  int strikes_ = 0;
  std::size_t passed_ = 0;  ///< the timetable's changes before this one have fired
};

}  // namespace hooke
