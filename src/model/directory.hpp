#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/elements/nodes.hpp"
#include "scene/field.hpp"

namespace hooke {

/// The names of a scene's parts. A generator's nodes and links are named on demand, so a million cost nothing.
class Directory {
 public:
  /// Elements that lie together in a batch, in the order of their ordinals.
  struct Elements {
    int batch = 0, first = 0, end = 0;
  };

  struct Part {
    std::string name;  ///< its id; its type if it has none
    int line = 0;
    const PartDeclaration* declaration = nullptr;
    int first_node = 0, node_count = 0;
    /// A generator's nodes, counted from `first_node`, to and from what follows "ID_" in their names.
    std::function<std::string(int)> suffix_of{};
    std::function<std::optional<int>(std::string_view)> node_with{};
    const PartDeclaration* link_declaration = nullptr;
    std::vector<Elements> elements{};
    std::int64_t link_count = 0;  ///< of a generator

    [[nodiscard]] bool is_large() const { return link_count >= 500; }
  };

  /// Returns the earlier part with this id, if there is one.
  const Part* add(Part part, bool has_id);
  [[nodiscard]] int size() const { return static_cast<int>(parts_.size()); }
  Part& operator[](int part) { return parts_[part]; }
  const Part& operator[](int part) const { return parts_[part]; }

  [[nodiscard]] std::optional<int> find_part(std::string_view id) const;
  [[nodiscard]] std::optional<int> find_node(std::string_view name) const;
  [[nodiscard]] std::optional<int> find_generated_node(std::string_view name) const;
  [[nodiscard]] std::optional<Label> find_link(std::string_view name) const;

  /// The part that made a node; −1 for a bare position.
  [[nodiscard]] int part_of(int node) const;
  [[nodiscard]] std::string name(Label label) const;
  [[nodiscard]] std::string node_name(int node) const;
  /// Whether an event, which may be null, is one to list. A large generator's links go slack too often for that.
  [[nodiscard]] bool reports(Label owner, const char* event) const {
    return event != nullptr && (owner.ordinal == 0 || !parts_[owner.part].is_large() ||
                                (event != std::string_view("taut") && event != std::string_view("slack")));
  }
  /// A message for a name that is no `kind` of thing, with a suggestion.
  [[nodiscard]] std::string unknown(std::string_view name, std::string_view kind) const;

 private:
  std::vector<Part> parts_;
  std::map<std::string, int, std::less<>> ids_;
};

/// The number that `text` is, written without a sign or leading zeros.
std::optional<int> plain_number(std::string_view text);
/// The place, from 0, of the one of `count` things that `text` numbers from 1.
std::optional<int> counted_from_one(std::string_view text, int count);

}  // namespace hooke
