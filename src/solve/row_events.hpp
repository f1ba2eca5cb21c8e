#pragma once

// Strings, friction, brakes and motors, for the methods that locate events: each row keeps its status through a step,
// and a guard tells when it cannot.

#include <vector>

#include "solve/dynamics.hpp"

namespace hooke {

/// Adds the rows' guards. The dynamics have been evaluated at `review.pass`.
void watch_rows(const Dynamics& dynamics, Review& review);

/// Holds the rows whose sliding has just come to a stop. To be called before anything jumps.
void catch_stopped_rows(Dynamics& dynamics);

/// Gives every row the status that it is to keep from now on.
void choose_statuses(Dynamics& dynamics);

/// Adds `taut`, `slack`, `stick` and `slip` for what changed since `before`. `struck` rows were taut for an instant at
/// least.
void report_statuses(const Dynamics& dynamics, const std::vector<RowState>& before, const std::vector<int>& struck,
                     std::vector<Review::Happening>& happenings);

}  // namespace hooke
