#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace hooke {

/// " Did you mean 'x'?" for the nearest of `known`, or nothing if none is near.
std::string did_you_mean(std::string_view word, const std::vector<std::string>& known);

/// "a, b or c"
std::string listed(const std::vector<std::string>& words, std::string_view last_link = "or");

}  // namespace hooke
