// The grammar, loosest first:
//   either     = both {"or" both}
//   both       = negation {"and" negation}
//   negation   = "not" negation | comparison
//   comparison = sum [("<" | "<=" | ">" | ">=" | "==" | "!=") sum]
//   sum        = product {("+" | "-") product}
//   product    = factor {("*" | "/") factor}
//   factor     = ("+" | "-") factor | primary ["^" factor]
//   primary    = number [unit] | name | name "(" either {"," either} ")" | "(" either ")"

#include "scene/expression/parser.hpp"

#include <algorithm>
#include <limits>
#include <numbers>
#include <utility>

#include "base/format.hpp"
#include "base/limits.hpp"
#include "base/suggest.hpp"
#include "scene/expression/builder.hpp"
#include "scene/expression/functions.hpp"
#include "scene/expression/lexer.hpp"
#include "scene/text/text_scan.hpp"

namespace hooke {
namespace expression {
namespace {

bool is_keyword(std::string_view name) { return name == "and" || name == "or" || name == "not"; }

std::optional<Operation> comparison_of(std::string_view mark) {
  if (mark == "<") return Operation::less;
  if (mark == "<=") return Operation::less_equal;
  if (mark == ">") return Operation::greater;
  if (mark == ">=") return Operation::greater_equal;
  if (mark == "==") return Operation::equal;
  if (mark == "!=") return Operation::not_equal;
  return std::nullopt;
}

/// Advice on names from other languages that no spelling would lead to.
std::string_view advice_on(std::string_view name) {
  if (name == "ln") return " Write log(x), the natural logarithm.";
  if (name == "log10") return " Write log(x)/log(10).";
  if (name == "pow") return " Write x^y.";
  if (name == "ceil") return " Write -floor(-x).";
  if (name == "round") return " Write floor(x + 0.5).";
  if (name == "e") return " Write exp(x) for a power of e.";
  if (name == "g") return R"( Write gn for standard gravity, or declare it in "parameters".)";
  if (name == "π") return " Write 'pi'.";
  return {};
}

template <class... Values>
[[noreturn]] void fail(fmt::format_string<Values...> format, Values&&... values) {
  throw ExpressionError(formatted(format, std::forward<Values>(values)...));
}

class Parser {
 public:
  Parser(std::string_view text, const Scope& scope, Listener& listener)
      : tokens_(tokenize(text, scope.is_parameter)), scope_(scope), listener_(listener) {}

  void parse() {
    if (peek().kind == Token::Kind::end) fail("the expression is empty. Write a number or a formula.");
    either();
    if (peek().text == ")") fail("a ')' has no '(' to close. Remove it, or add the '('.");
    if (peek().kind != Token::Kind::end) fail_after_value();
  }

 private:
  [[nodiscard]] const Token& peek() const { return tokens_[next_]; }
  [[nodiscard]] const Token& previous() const { return tokens_[next_ - 1]; }

  bool accept(std::string_view text) {
    if (peek().text != text) return false;
    ++next_;
    return true;
  }

  /// Every recursion passes through here.
  void nested(void (Parser::*rule)()) {
    if (++depth_ > limits::expression_depth)
      fail("the expression is nested more than {} deep. Simplify it.", limits::expression_depth);
    (this->*rule)();
    --depth_;
  }

  // `a or b` is if(a, true, b), and `a and b` is if(a, b, false).
  void either() {
    both();
    while (accept("or")) {
      listener_.begin_then();
      push_truth(true);
      listener_.begin_else();
      both();
      listener_.make_truth();
      listener_.end_if();
    }
  }

  void both() {
    negation();
    while (accept("and")) {
      listener_.begin_then();
      negation();
      listener_.make_truth();
      listener_.begin_else();
      push_truth(false);
      listener_.end_if();
    }
  }

  void push_truth(bool truth) {
    listener_.push(truth ? 1.0 : 0.0);
    listener_.make_truth();
  }

  void negation() {
    if (!accept("not")) return comparison();
    nested(&Parser::negation);
    listener_.make_truth();
    listener_.apply(Operation::invert_truth, 1);
  }

  void comparison() {
    sum();
    const std::optional<Operation> operation = comparison_of(peek().text);
    if (!operation) return;
    ++next_;
    sum();
    listener_.apply(*operation, 2);
    if (comparison_of(peek().text)) fail("comparisons cannot be chained. Join them with 'and', as in 0 < t and t < 1.");
  }

  void sum() {
    product();
    while (accept("+") || accept("-")) {
      const Operation operation = previous().text == "+" ? Operation::add : Operation::subtract;
      product();
      listener_.apply(operation, 2);
    }
  }

  void product() {
    factor();
    while (accept("*") || accept("/")) {
      const Operation operation = previous().text == "*" ? Operation::multiply : Operation::divide;
      if (operation == Operation::divide) refuse_fraction_with_unit();
      factor();
      listener_.apply(operation, 2);
    }
  }

  /// People write "3/4 in" for 0.75 in, and "1/50 ms" for a rate.
  void refuse_fraction_with_unit() const {
    const Token& numerator = tokens_[next_ - 2];
    if (numerator.kind != Token::Kind::number || peek().kind != Token::Kind::quantity) return;
    if (next_ > 2 && tokens_[next_ - 3].text == "^") return;
    const std::string unit = quantity_of(peek()).unit;
    if (parse_quantity("1 " + unit).value_or(Quantity{}).value == 1) return;
    const std::string_view denominator = text_scan::trimmed(peek().text.substr(0, peek().text.size() - unit.size()));
    fail("'{0}/{1} {2}' can be read in two ways. Write ({0}/{1})*1 {2}, or {0}/({1} {2}).", numerator.text, denominator,
         unit);
  }

  static Quantity quantity_of(const Token& token) { return parse_quantity(token.text).value_or(Quantity{}); }

  [[nodiscard]] bool has_time() const {
    try {
      return scope_.find && scope_.find("t", false).value_or(Symbol{}).kind == Symbol::Kind::time;
    } catch (const ExpressionError&) {
      return false;
    }
  }

  void quantity(const Token& token) {
    const Quantity quantity = quantity_of(token);
    const bool is_tonnes = quantity.unit.starts_with('t') && quantity.dimension != dimension_of("N");
    if (is_tonnes && has_time())
      fail("'{0}' would be in tonnes. To multiply by the time, write {1}*{2}; for a mass, use kg.", token.text,
           text_scan::trimmed(token.text.substr(0, token.text.size() - quantity.unit.size())), quantity.unit);
    listener_.push(quantity);
  }

  void factor() {
    if (accept("+")) return nested(&Parser::factor);
    if (accept("-")) {
      nested(&Parser::factor);
      return listener_.apply(Operation::negate, 1);
    }
    primary();
    if (!accept("^")) return;
    nested(&Parser::factor);
    listener_.apply(Operation::power, 2);
  }

  void primary() {
    if (accept("(")) {
      nested(&Parser::either);
      return close_bracket();
    }
    const Token token = peek();
    if (token.kind == Token::Kind::quantity) return quantity(tokens_[next_++]);
    if (token.kind != Token::Kind::number && (token.kind != Token::Kind::name || is_keyword(token.text))) {
      fail_without_value();
    }
    ++next_;
    if (token.kind == Token::Kind::number) return listener_.push(token.value);
    if (!accept("(")) return variable(token.text);
    if (const Function* function = find_function(token.text)) return call(*function);
    call_table(token.text);
  }

  void variable(std::string_view name) {
    if (name == "pi") return listener_.push(std::numbers::pi);
    if (name == "inf") return listener_.push(std::numeric_limits<double>::infinity());
    if (const Function* function = find_function(name)) {
      fail("'{0}' is a function. Call it: {0}({1}).", name, function->arguments);
    }
    // Not a built-in name: a scene's own `gn` comes first.
    if (name == "gn" && !(scope_.find && scope_.find(name, false)))
      return listener_.push(Quantity{gn_value, {1, 0, -2}, "gn"});
    const Symbol symbol = look_up(name, false);
    if (symbol.kind == Symbol::Kind::table) fail("'{0}' is a table. Call it, as in {0}(t).", name);
    if (symbol.kind == Symbol::Kind::definition) return expand(name, symbol.text);
    listener_.push(symbol, name);
  }

  void expand(std::string_view name, std::string_view text) {
    if (std::find(open_.begin(), open_.end(), name) != open_.end())
      fail("the signal '{}' depends on itself. For a value that has a memory, use one of the \"states\".", name);
    if ((expanded_ += text.size() + 1) > limits::expression_length)
      fail("with its signals written out, the expression is longer than {} characters. Simplify it.",
           limits::expression_length);
    open_.push_back(name);
    std::vector<Token> outer = std::exchange(tokens_, tokenize(text, scope_.is_parameter));
    const std::size_t resume = std::exchange(next_, 0);
    nested(&Parser::parse);
    tokens_ = std::move(outer);
    next_ = resume;
    open_.pop_back();
  }

  void call(const Function& function) {
    int count = 0;
    for (bool more = peek().text != ")"; more; more = accept(",")) {
      if (function.name == "if" && count == 1) listener_.begin_then();
      if (function.name == "if" && count == 2) listener_.begin_else();
      if (function.name == "clamp" && count == 2) listener_.apply(Operation::max, 2);
      if (function.takes_more() && count >= 2) listener_.apply(function.operation, 2);
      nested(&Parser::either);
      ++count;
    }
    close_bracket();
    if (count < function.arity || (count > function.arity && !function.takes_more())) {
      fail("'{0}' takes {1}{2} argument{3}, not {4}. Write {0}({5}).", function.name, function.arity,
           function.takes_more() ? " or more" : "", function.arity == 1 ? "" : "s", count, function.arguments);
    }
    if (function.name == "if") return listener_.end_if();
    listener_.apply(function.operation, function.name == "clamp" ? 2 : function.arity);
  }

  void call_table(std::string_view name) {
    const Symbol symbol = Expression::is_built_in(name) ? Symbol{} : look_up(name, true);
    if (symbol.kind != Symbol::Kind::table) fail("'{0}' is not a function. To multiply, write {0}*(...).", name);
    const bool empty = peek().text == ")";
    if (!empty) nested(&Parser::either);
    if (empty || peek().text == ",") fail("the table '{0}' takes 1 argument. Write {0}(x).", name);
    close_bracket();
    listener_.apply(symbol.table);
  }

  [[nodiscard]] Symbol look_up(std::string_view name, bool called) const {
    if (std::optional<Symbol> symbol = scope_.find ? scope_.find(name, called) : std::nullopt) return *symbol;
    std::vector<std::string> known = scope_.names ? scope_.names() : std::vector<std::string>();
    if (called) {
      for (const Function& function : functions) known.emplace_back(function.name);
    } else {
      known.insert(known.end(), {"pi", "inf"});
    }
    std::string advice(advice_on(name));
    if (advice.empty()) advice = did_you_mean(name, known);
    if (advice.empty()) advice = called ? R"( Declare a table in "tables".)" : R"( Declare it in "parameters".)";
    fail("unknown {} '{}'.{}", called ? "function or table" : "name", name, advice);
  }

  void close_bracket() {
    if (peek().kind == Token::Kind::end) fail("a '(' is never closed. Add the ')'.");
    if (!accept(")")) fail_after_value();
  }

  [[noreturn]] void fail_after_value() const {
    if (peek().text == ",") fail("a ',' belongs only between a function's arguments. For a decimal point, write '.'.");
    if (peek().text == "not") fail("'not' cannot follow a value. Write 'and not' or 'or not'.");
    const std::string hint = previous().kind == Token::Kind::number ? unit_hint(formatted("1 {}", peek().text)) : "";
    fail("an operator is missing between '{0}' and '{1}'. To multiply, write {0}*{1}.{2}", previous().text, peek().text,
         text_scan::contains(hint, "Did you mean") ? " " + hint : "");
  }

  [[noreturn]] void fail_without_value() const {
    if (peek().text == "not") fail("'not' cannot follow '{}'. Put it in brackets: (not ...).", previous().text);
    if (next_ == 0) fail("a value is missing before '{}'.", peek().text);
    fail("a value is missing after '{}'.", previous().text);
  }

  std::vector<Token> tokens_;
  const Scope& scope_;
  Listener& listener_;
  std::vector<std::string_view> open_;  ///< the definitions that are being read
  std::size_t next_ = 0, expanded_ = 0;
  int depth_ = 0;
};

}  // namespace

void parse(std::string_view text, const Scope& scope, Listener& listener) { Parser(text, scope, listener).parse(); }

}  // namespace expression

Expression Expression::compile(std::string_view text, const Scope& scope) {
  if (text.size() > limits::expression_length) {
    expression::fail("the expression is longer than {} characters. Put its data in a table.",
                     limits::expression_length);
  }
  expression::Builder builder;
  expression::parse(text, scope, builder);
  Expression compiled;
  compiled.program_ = std::make_shared<const Program>(builder.finish());
  return compiled;
}

bool Expression::is_built_in(std::string_view name) {
  return name == "pi" || name == "inf" || expression::is_keyword(name) || expression::find_function(name) != nullptr;
}

}  // namespace hooke
