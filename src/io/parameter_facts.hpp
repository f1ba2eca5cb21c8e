#pragma once

#include <cmath>
#include <string>

#include "scene/document.hpp"

namespace hooke {

/// What a scene says of one of its parameters.
struct ParameterFacts {
  double value = 0;
  double minimum = -INFINITY, maximum = INFINITY;
  std::string unit{};  ///< SI: that of the first field that it fills, or as it is written; empty if neither tells
  std::string checked_unit{};  ///< against which a new value is checked; "any" if there is none
  bool is_mentioned = false;   ///< by a part, a change, another parameter or the like
  int line = 0;
};

/// Where an expression, or a file of them, first has that name; else `npos`.
std::size_t find_name(std::string_view text, std::string_view name);

/// Throws `InputError` if there is no such parameter or it is faulty; `option` is what named it.
ParameterFacts parameter_facts(const Document& document, const std::string& name, const std::string& option);

}  // namespace hooke
