#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hooke/sweep.hpp"

// The small grammar of a sweep's options.

namespace hooke {

/// name(argument, …)
struct Call {
  std::string name;
  std::vector<std::string> arguments;
};
std::optional<Call> call_in(std::string_view text);

}  // namespace hooke
