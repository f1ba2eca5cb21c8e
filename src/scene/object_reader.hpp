#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "hooke/error.hpp"
#include "scene/environment.hpp"
#include "scene/field.hpp"

namespace hooke {

/// What every reader of one scene shares.
struct ReadingContext {
  std::string file;
  int dimensions = 2;
  Environment current{}, starting{};  ///< with the run's changes, and without
  std::vector<Diagnostic> problems{}, warnings{};
};

/// Thrown to give up on an object whose problem has been noted.
struct Abandoned : std::exception {};

/// Reads a JSON object by its declared fields. A faulty field is noted and reads as a harmless stand-in, so that one
/// pass finds every problem.
class ObjectReader {
 public:
  /// Checks the keys. `known` are further keys that the caller reads; `prefix` goes before field names in messages.
  ObjectReader(ReadingContext& context, const Value& object, const Fields& fields, std::string part = "",
               std::string prefix = "", const std::vector<std::string>& known = {});

  [[nodiscard]] bool has(std::string_view name) const { return object_->find(name) != nullptr; }
  /// Whether the field holds this word.
  [[nodiscard]] bool says(std::string_view name, std::string_view word) const;
  [[nodiscard]] int line(std::string_view name = "") const;

  double number(std::string_view name);
  double number_or(std::string_view name, double otherwise) { return has(name) ? number(name) : otherwise; }
  int integer(std::string_view name) { return static_cast<int>(number(name)); }
  bool flag(std::string_view name);
  /// Also reads a choice.
  std::string text(std::string_view name);
  /// One number per dimension; zero if absent.
  std::vector<double> vector(std::string_view name);
  /// A vector scaled to length one.
  std::vector<double> direction(std::string_view name);
  std::vector<double> numbers(std::string_view name);
  std::vector<std::array<double, 2>> points(std::string_view name);
  /// A torque or an angular velocity: one number in the plane, and three in space.
  std::vector<double> axial(std::string_view name);
  /// A list of lists of `width` numbers each, or of as many as the first has.
  std::vector<std::vector<double>> rows(std::string_view name, std::size_t width = 0);
  std::vector<std::string> names(std::string_view name);
  /// A reader of a field that is an object; of an empty one if absent.
  ObjectReader member(std::string_view name);
  /// The same for each object of a field that may be a list; none if absent.
  std::vector<ObjectReader> members(std::string_view name);
  /// The JSON as written, or null.
  const Value* raw(std::string_view name);

  /// Checks the fields that nothing has read.
  void check_rest();

  /// A message that says only where a field is.
  [[nodiscard]] Diagnostic place_of(std::string_view name, int at_line = 0) const;
  void report(std::string_view name, const std::string& message, int at_line = 0);
  void warn(std::string_view name, const std::string& message);
  /// Gives up on the object. The message is dropped if a stand-in may have caused it.
  [[noreturn]] void fail(std::string_view name, const std::string& message);
  /// Gives up on the object if anything in it was faulty.
  void require_sound() const;
  /// Problems noted between these two are other objects'.
  void pause() { is_faulty_ |= context_->problems.size() > earlier_problems_; }
  void resume() { earlier_problems_ = context_->problems.size(); }

  [[nodiscard]] const Field& declaration(std::string_view name) const;
  [[nodiscard]] ReadingContext& context() const { return *context_; }
  [[nodiscard]] const std::string& part() const { return part_; }

 protected:
  /// One number of a field, checked against its unit and bounds.
  double checked(const Field& declared, const Value& value);
  double bounded(const Field& declared, double number, int at_line);
  /// Whether `value` is of the type; if not, says what is `wanted`.
  bool expect(std::string_view name, const Value& value, Value::Type type, std::string_view wanted);
  bool expect_vector(std::string_view name, const Value& value);

 private:
  void check_keys(const std::vector<std::string>& known);
  void check_color(const Field& declared, const Value& value);

  ReadingContext* context_;
  const Value* object_;
  const Fields* fields_;
  std::string part_, prefix_;
  std::vector<bool> was_read_;
  std::size_t earlier_problems_;
  bool is_faulty_ = false;
};

}  // namespace hooke
