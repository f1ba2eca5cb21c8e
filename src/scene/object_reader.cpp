#include "scene/object_reader.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/format.hpp"
#include "base/ranges.hpp"
#include "base/suggest.hpp"

namespace hooke {
namespace {

using Kind = Field::Kind;
using Type = Value::Type;

bool is_among(std::string_view word, const std::vector<std::string>& words) { return ranges::contains(words, word); }

std::string allowed_range(const Field& declared) {
  if (std::isfinite(declared.maximum)) return formatted("from {} to {}", declared.minimum, declared.maximum);
  if (declared.above_minimum) return "greater than zero";
  return declared.minimum == 0 ? "of zero or more" : formatted("of {} or more", declared.minimum);
}

double stand_in(const Field& declared) { return std::clamp(1.0, declared.minimum, declared.maximum); }

}  // namespace

ObjectReader::ObjectReader(ReadingContext& context, const Value& object, const Fields& fields, std::string part,
                           std::string prefix, const std::vector<std::string>& known)
    : context_(&context),
      object_(&object),
      fields_(&fields),
      part_(std::move(part)),
      prefix_(std::move(prefix)),
      was_read_(fields.size()),
      earlier_problems_(context.problems.size()) {
  if (expect("", object, Type::object, "an object in { }")) check_keys(known);
}

void ObjectReader::check_keys(const std::vector<std::string>& known) {
  std::string suggested;
  for (const Value& entry : object_->items) {
    const auto is_named = [&](const Field& declared) { return declared.name == entry.key; };
    if (is_among(entry.key, known) || std::any_of(fields_->begin(), fields_->end(), is_named)) continue;
    std::vector<std::string> names = known;
    for (const Field& declared : *fields_) names.push_back(declared.name);
    const std::string suggestion = did_you_mean(entry.key, names);
    suggested += suggestion;
    report(entry.key, "there is no such field." + (suggestion.empty() ? " Use " + listed(names) + "." : suggestion));
  }
  for (const Field& declared : *fields_) {
    if (!has(declared.name)) {
      if (declared.is_required && suggested.find("'" + declared.name + "'") == std::string::npos)
        report(declared.name, "it is missing. Add it: " + declared.help);
      continue;
    }
    if (declared.dimensions != 0 && declared.dimensions != context_->dimensions)
      report(declared.name, formatted("it exists only in {} dimensions, and the scene has {}. Remove it.",
                                      declared.dimensions == 2 ? "two" : "three", context_->dimensions));
    for (const std::string& other : declared.excluded)
      if (has(other)) report(declared.name, formatted("it cannot stand beside '{}'. Keep one of the two.", other));
    for (const std::string& other : declared.needed)
      if (!has(other))
        report(declared.name, formatted("it means nothing without '{}'. Add that, or remove it.", other));
  }
}

const Field& ObjectReader::declaration(std::string_view name) const {
  for (const Field& declared : *fields_)
    if (declared.name == name) return declared;
  throw std::logic_error(formatted("field '{}' is not declared", name));
}

const Value* ObjectReader::raw(std::string_view name) {
  const Value* value = object_->find(name);
  if (value != nullptr) was_read_[&declaration(name) - fields_->data()] = true;
  return value;
}

bool ObjectReader::says(std::string_view name, std::string_view word) const {
  const Value* value = object_->find(name);
  return value != nullptr && value->is(Type::text) && value->text == word;
}

int ObjectReader::line(std::string_view name) const {
  const Value* value = name.empty() ? nullptr : object_->find(name);
  return value != nullptr ? value->line : object_->line;
}

Diagnostic ObjectReader::place_of(std::string_view name, int at_line) const {
  std::string path = prefix_ + std::string(name);
  if (path.ends_with('.')) path.pop_back();
  return {context_->file, at_line > 0 ? at_line : line(name), part_, path, ""};
}

void ObjectReader::report(std::string_view name, const std::string& message, int at_line) {
  context_->problems.emplace_back(place_of(name, at_line)).message = message;
}

void ObjectReader::warn(std::string_view name, const std::string& message) {
  context_->warnings.push_back({context_->file, line(name), part_, prefix_ + std::string(name), message});
}

void ObjectReader::require_sound() const {
  if (is_faulty_ || context_->problems.size() > earlier_problems_) throw Abandoned();
}

void ObjectReader::fail(std::string_view name, const std::string& message) {
  require_sound();
  report(name, message);
  throw Abandoned();
}

bool ObjectReader::expect(std::string_view name, const Value& value, Type type, std::string_view wanted) {
  if (!value.is(type)) report(name, formatted("it is {}. Give {}.", described(value), wanted), value.line);
  return value.is(type);
}

bool ObjectReader::expect_vector(std::string_view name, const Value& value) {
  const int dimensions = context_->dimensions;
  if (value.is(Type::list) && std::ssize(value.items) == dimensions) return true;
  report(name,
         formatted("it is {}, and the scene's \"dimensions\" is {}. Give a list of {} in [ ].", described(value),
                   dimensions, dimensions),
         value.line);
  return false;
}

double ObjectReader::bounded(const Field& declared, double number, int at_line) {
  std::string fault;
  if (std::isnan(number))
    fault = "it has no value. Look for 0/0, or the root or logarithm of a negative number.";
  else if (std::isinf(number) && !declared.may_be_infinite)
    fault = "it is infinite. Give a finite value.";
  else if (number < declared.minimum || number > declared.maximum ||
           (declared.above_minimum && number == declared.minimum))
    fault = formatted("it is {}. Give a value {}.", number, allowed_range(declared));
  else if (declared.kind == Kind::integer && number != std::floor(number))
    fault = formatted("it is {}. Give a whole number.", number);
  if (fault.empty()) return number;
  report(declared.name, fault, at_line);
  return stand_in(declared);
}

double ObjectReader::checked(const Field& declared, const Value& value) {
  try {
    Environment& environment = declared.is_starting ? context_->starting : context_->current;
    return bounded(declared, environment.evaluate(value, declared.unit), value.line);
  } catch (const ExpressionError& error) {
    report(declared.name, error.what(), value.line);
    return stand_in(declared);
  }
}

double ObjectReader::number(std::string_view name) {
  const Field& declared = declaration(name);
  if (const Value* value = raw(name)) return checked(declared, *value);
  if (declared.fallback.empty()) return declared.is_required ? stand_in(declared) : 0;
  return declared.fallback == R"("inf")" ? INFINITY : parse_json(declared.fallback, "").number;
}

bool ObjectReader::flag(std::string_view name) {
  const Value* value = raw(name);
  if (value == nullptr) return declaration(name).fallback == "true";
  return expect(name, *value, Type::flag, "true or false") && value->flag;
}

std::string ObjectReader::text(std::string_view name) {
  const Field& declared = declaration(name);
  const Value* value = raw(name);
  if (value != nullptr && expect(name, *value, Type::text, "text in double quotes")) {
    if (declared.choices.empty() || is_among(value->text, declared.choices)) return value->text;
    report(name, formatted("it is '{}'. Use {}.{}", value->text, listed(declared.choices),
                           did_you_mean(value->text, declared.choices)));
  }
  return declared.fallback.empty() ? "" : parse_json(declared.fallback, "").text;
}

std::vector<double> ObjectReader::numbers(std::string_view name) {
  std::vector<double> numbers;
  const Value* value = raw(name);
  if (value != nullptr && expect(name, *value, Type::list, "a list of numbers in [ ]"))
    for (const Value& item : value->items) numbers.push_back(checked(declaration(name), item));
  return numbers;
}

std::vector<double> ObjectReader::vector(std::string_view name) {
  const Value* value = raw(name);
  if (value != nullptr && declaration(name).kind_in(context_->dimensions) == Kind::spacing && !value->is(Type::list))
    return std::vector<double>(context_->dimensions, number(name));
  if (value != nullptr && expect_vector(name, *value)) return numbers(name);
  return std::vector<double>(context_->dimensions);
}

std::vector<double> ObjectReader::direction(std::string_view name) {
  std::vector<double> components = vector(name);
  double length = 0;
  for (const double component : components) length = std::hypot(length, component);
  if (length == 0) fail(name, "it is zero, so it has no direction. Give a vector that is not zero.");
  for (double& component : components) component /= length;
  return components;
}

std::vector<std::array<double, 2>> ObjectReader::points(std::string_view name) {
  std::vector<std::array<double, 2>> points;
  const Value* value = raw(name);
  if (value == nullptr || !expect(name, *value, Type::list, "a list of points, [[x, y], …]")) return points;
  const Field& declared = declaration(name);
  for (const Value& item : value->items) {
    if (item.is(Type::list) && item.items.size() == 2)
      points.push_back({checked(declared, item.items[0]), checked(declared, item.items[1])});
    else
      report(name, formatted("a point is {}. Write each as [x, y].", described(item)), item.line);
  }
  return points;
}

std::vector<double> ObjectReader::axial(std::string_view name) {
  return context_->dimensions == 3 ? vector(name) : std::vector{number(name)};
}

std::vector<std::vector<double>> ObjectReader::rows(std::string_view name, std::size_t width) {
  std::vector<std::vector<double>> rows;
  const Value* value = raw(name);
  if (value == nullptr || !expect(name, *value, Type::list, "a list of lists of numbers, [[…], …]")) return rows;
  for (const Value& row : value->items) {
    if (width == 0) width = row.items.size();
    if (!row.is(Type::list) || row.items.size() != width) {
      report(
          name,
          formatted("an entry is {}. Make each a list of {} numbers.", described(row), std::max<std::size_t>(width, 2)),
          row.line);
      return {};
    }
    rows.emplace_back();
    for (const Value& item : row.items) rows.back().push_back(checked(declaration(name), item));
  }
  return rows;
}

std::vector<std::string> ObjectReader::names(std::string_view name) {
  std::vector<std::string> names;
  const Value* value = raw(name);
  if (value != nullptr && expect(name, *value, Type::list, "a list of names in [ ]"))
    for (const Value& item : value->items)
      if (expect(name, item, Type::text, "a name in double quotes")) names.push_back(item.text);
  return names;
}

ObjectReader ObjectReader::member(std::string_view name) {
  static const Value nothing{.type = Type::object};
  const Value* value = raw(name);
  return {*context_, value != nullptr ? *value : nothing, declaration(name).members, part_,
          prefix_ + std::string(name) + "."};
}

std::vector<ObjectReader> ObjectReader::members(std::string_view name) {
  const Value* value = raw(name);
  if (value == nullptr) return {};
  if (!value->is(Type::list)) return {member(name)};
  std::vector<ObjectReader> readers;
  for (const Value& item : value->items)
    readers.emplace_back(*context_, item, declaration(name).members, part_, prefix_ + std::string(name) + ".");
  return readers;
}

void ObjectReader::check_color(const Field& declared, const Value& value) {
  if (value.is(Type::text)) return;
  if (value.is(Type::list) && (value.items.size() == 3 || value.items.size() == 4))
    numbers(declared.name);
  else
    report(declared.name, formatted("it is {}. Give a CSS colour or [r, g, b, a].", described(value)));
}

void ObjectReader::check_rest() {
  for (std::size_t i = 0; i < fields_->size(); ++i) {
    const Field& declared = (*fields_)[i];
    if (was_read_[i] || !has(declared.name) || declared.is_signal) continue;
    switch (declared.kind_in(context_->dimensions)) {
      case Kind::number:
      case Kind::integer:
        if (!is_among(raw(declared.name)->text, declared.choices)) number(declared.name);
        break;
      case Kind::flag: flag(declared.name); break;
      case Kind::text:
      case Kind::choice: text(declared.name); break;
      case Kind::vector: vector(declared.name); break;
      case Kind::color: check_color(declared, *raw(declared.name)); break;
      case Kind::object:
        for (ObjectReader& each : declared.may_be_list ? members(declared.name) : std::vector{member(declared.name)})
          each.check_rest();
        break;
      default: break;
    }
  }
}

}  // namespace hooke
