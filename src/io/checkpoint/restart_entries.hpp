#pragma once

// A restart point as a checkpoint holds it, in two sections. The physical state goes by node and by part, and every
// later release reads it. The solver cache has a version, and a release that has another drops it.

#include <string>

#include "io/checkpoint/entries.hpp"
#include "solve/run/restart_point.hpp"

namespace hooke {

struct SavedRestartPoint {
  int format = 0;  ///< of the checkpoint. Format 1 has no sections: `physical_state` is the whole of it
  std::string physical_state{}, solver_cache{};
};

SavedRestartPoint encode_restart_point(const RestartPoint& point, const Model& model);
/// Throws `entries::Fault`. Each number is checked by itself, and `restart_point_fault` checks them together.
RestartPoint decode_restart_point(const SavedRestartPoint& saved, const Model& model);

// The parts of a snapshot. What reads throws `entries::Fault`.
void write_parameters(entries::Writer& file, const ParameterValues& parameters);
ParameterValues read_parameters(const entries::Reader& file);
/// The whole of it, in an order that only this release knows.
void write_state(entries::Writer& file, const State& state);
State read_state(const entries::Reader& file, const Model& model);

}  // namespace hooke
