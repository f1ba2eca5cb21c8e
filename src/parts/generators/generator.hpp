#pragma once

// What the generators share.

#include <optional>

#include "parts/generators/muscle.hpp"
#include "parts/nodes/node.hpp"
#include "parts/springs/spring.hpp"

namespace hooke {

Field link_field();
Field deflection_field();
std::vector<OutputDeclaration> generator_outputs();

/// Moves the generator's nodes, which have been laid, by its `deflection`. They are those from `first` up to `last`.
void deflect_nodes(PartBuilder& part, int first, int last);

/// Counts these, once, before any memory goes to them. Gives up if the scene would be past the limits.
void check_counts(PartBuilder& part, std::string_view name, double nodes, double links);

/// Makes a generator's links from its `link`.
class LinkMaker {
 public:
  /// `link` is the field's value, or a copy with other values.
  LinkMaker(PartBuilder& generator, const Value& link);
  /// The generator's `link`; gives up without one.
  static const Value& link_of(PartBuilder& generator);

  /// The fields that such a link may have.
  static const Fields& fields_of(PartBuilder& generator, const Value& link);

  /// `length` counts as the drawn length.
  void add(int ordinal, const Attachment& a, const Attachment& b, double length);
  /// Null unless its links are linear; a caller may then alter a copy and give it to `add_linear`.
  [[nodiscard]] const LinearSpring* linear() const { return linear_ ? &*linear_ : nullptr; }
  void add_linear(LinearSpring spring, int ordinal, int a, int b, double length);
  void reserve(std::size_t count);
  [[nodiscard]] PartBuilder& reader() { return reader_; }

 private:
  /// The field for which its links cannot be linear, or null.
  const char* find_obstacle(bool with_laws);
  [[nodiscard]] std::array<double, 4> place_of(const Attachment& a, const Attachment& b, double length);
  /// Reads the fields by `read`, as they are at that place.
  template <class Read>
  void read_at(const std::array<double, 4>& place, const Read& read);

  const PartType* type_;
  PartBuilder reader_;
  const char* obstacle_ = nullptr;
  std::optional<LinearSpring> linear_;  ///< if all the links have the same constants
  std::optional<MuscleMaker> muscle_;
  bool uses_place_ = false, is_tuned_ = false;
};

}  // namespace hooke
