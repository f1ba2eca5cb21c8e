#pragma once

#include <vector>

#include "scene/field.hpp"

namespace hooke {

struct PartType;

/// Every type of part, in the order of the reference.
const std::vector<PartType>& part_types();
const std::vector<PartDeclaration>& part_declarations();

}  // namespace hooke
