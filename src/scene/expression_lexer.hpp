#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace hooke::expression {

struct Token {
  enum class Kind : std::uint8_t { number, name, mark, end };
  Kind kind = Kind::end;
  std::string_view text{};
  double value = 0;
};

/// The tokens of a text, which they point into, and then one of kind `end`. Throws `ExpressionError`.
std::vector<Token> tokenize(std::string_view text);

}  // namespace hooke::expression
