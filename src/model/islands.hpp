#pragma once

#include "base/disjoint_sets.hpp"
#include "model/model.hpp"

namespace hooke {

/// The groups of nodes with mass that parts, or joints alone, tie together.
DisjointSets node_islands(const Model& model, bool only_joints);

}  // namespace hooke
