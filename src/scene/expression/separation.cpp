#include "scene/expression/separation.hpp"

#include "base/format.hpp"
#include "base/ranges.hpp"

namespace hooke::expression {
namespace {

using Tokens = std::span<const Token>;
using Terms = std::vector<SeparatedTerm>;

struct Inseparable {};

std::string times(const std::string& left, const std::string& right) {
  return left.empty() || left == "1"     ? right
         : right.empty() || right == "1" ? left
                                         : formatted("({})*({})", left, right);
}

void add(Terms& sum, const SeparatedTerm& term) {
  constexpr std::size_t most_terms = 32, longest = 10'000;
  const auto alike = ranges::find_if(sum, [&](const SeparatedTerm& other) { return other.wave == term.wave; });
  if (sum.size() > most_terms || term.amplitude.size() + term.wave.size() > longest) throw Inseparable();
  if (alike == sum.end()) return sum.push_back(term);
  alike->amplitude = formatted("({}) + ({})", alike->amplitude, term.amplitude);
  alike->uses_place |= term.uses_place;
}

Terms product(const Terms& left, const Terms& right) {
  Terms result;
  for (const SeparatedTerm& first : left)
    for (const SeparatedTerm& second : right) {
      const std::string amplitude = times(first.amplitude, second.amplitude);
      add(result, {amplitude, times(first.wave, second.wave), first.uses_place || second.uses_place});
    }
  return result;
}

Terms negated(const Terms& terms) { return product({{"-1"}}, terms); }

Terms reciprocal(const Terms& terms) {
  if (terms.size() != 1) throw Inseparable();
  const auto& [amplitude, wave, uses_place] = terms.front();
  return {{formatted("1/({})", amplitude), wave.empty() ? "" : formatted("1/({})", wave), uses_place}};
}

/// Of a sum of a time and a place.
Terms function_of(std::string_view name, const Terms& argument) {
  std::string time = "0", place = "0";
  for (const SeparatedTerm& term : argument) {
    if (term.uses_place && !term.wave.empty()) throw Inseparable();
    (term.uses_place ? place : time) += formatted(" + ({})", times(term.amplitude, term.wave));
  }
  const auto term = [&](std::string_view of_place, std::string_view of_time) {
    return SeparatedTerm{formatted("{}({})", of_place, place), formatted("{}({})", of_time, time), true};
  };
  if (name == "sin") return {term("cos", "sin"), term("sin", "cos")};
  if (name == "cos") return {term("cos", "cos"), term("-sin", "sin")};
  if (name == "exp") return {term("exp", "exp")};
  throw Inseparable();
}

/// The last of these binary operators that is outside all brackets; else 0.
std::size_t last_operator(Tokens tokens, std::initializer_list<std::string_view> marks) {
  int depth = 0;
  for (std::size_t i = tokens.size() - 1; i > 0; --i) {
    depth += tokens[i].text == ")" ? 1 : tokens[i].text == "(" ? -1 : 0;
    const bool is_binary = tokens[i - 1].kind != Token::Kind::mark || tokens[i - 1].text == ")";
    if (depth == 0 && is_binary && ranges::contains(marks, tokens[i].text)) return i;
  }
  return 0;
}

struct Separator {
  std::span<const std::string_view> place_names;
  const std::function<bool(std::string_view)>& varies;

  [[nodiscard]] Terms terms_of(Tokens tokens) const {
    std::string text;
    for (const Token& token : tokens) text.append(token.text).append(" ");
    const bool uses_place =
        ranges::any_of(tokens, [&](const Token& token) { return ranges::contains(place_names, token.text); });
    if (!varies(text)) return {{text, "", uses_place}};
    if (!uses_place) return {{"1", text}};
    const std::string_view first = tokens.front().text;
    if (first == "not" || last_operator(tokens, {"<", "<=", ">", ">=", "==", "!=", "and", "or"}) > 0)
      throw Inseparable();
    if (const std::size_t at = last_operator(tokens, {"+", "-"})) {
      Terms sum = terms_of(tokens.first(at));
      const Terms more = terms_of(tokens.subspan(at + 1));
      for (const SeparatedTerm& term : tokens[at].text == "+" ? more : negated(more)) add(sum, term);
      return sum;
    }
    if (const std::size_t at = last_operator(tokens, {"*", "/"})) {
      const Terms factor = terms_of(tokens.subspan(at + 1));
      return product(terms_of(tokens.first(at)), tokens[at].text == "*" ? factor : reciprocal(factor));
    }
    if (first == "+") return terms_of(tokens.subspan(1));
    if (first == "-") return negated(terms_of(tokens.subspan(1)));
    if (const std::size_t at = last_operator(tokens, {"^"})) {
      if (at + 2 != tokens.size() || tokens.back().text != "2") throw Inseparable();
      const Terms base = terms_of(tokens.first(at));
      return product(base, base);
    }
    if (first == "(") return terms_of(tokens.subspan(1, tokens.size() - 2));
    const Tokens argument = tokens.subspan(2, tokens.size() - 3);
    if (last_operator(argument, {","}) > 0) throw Inseparable();
    return function_of(first, terms_of(argument));
  }
};

}  // namespace

std::optional<Terms> separate(Tokens tokens, std::span<const std::string_view> place_names,
                              const std::function<bool(std::string_view)>& varies) {
  constexpr std::size_t most_tokens = 400;
  try {
    if (tokens.size() > most_tokens) throw Inseparable();
    return Separator{place_names, varies}.terms_of(tokens.first(tokens.size() - 1));
  } catch (const Inseparable&) {
    return std::nullopt;
  }
}

}  // namespace hooke::expression
