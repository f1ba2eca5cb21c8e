#pragma once

// Separation of variables: writes f(place, t) as Σ aₖ(place)·wₖ(t), by expanding products and by the addition theorems
// of sin, cos and exp.

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "scene/expression/lexer.hpp"

namespace hooke::expression {

struct SeparatedTerm {
  std::string amplitude = "1";
  std::string wave{};  ///< empty for the one term that does not vary
  bool uses_place = false;
};

/// `tokens` are those of a valid expression. `varies` tells whether a piece of it changes during a run. Nothing if it
/// cannot be separated.
std::optional<std::vector<SeparatedTerm>> separate(std::span<const Token> tokens,
                                                   std::span<const std::string_view> place_names,
                                                   const std::function<bool(std::string_view)>& varies);

}  // namespace hooke::expression
