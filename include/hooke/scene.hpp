#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

namespace hooke {

struct Document;

/// A scene as its author wrote it. Reading checks the syntax; a `Simulation` checks the meaning.
class Scene {
 public:
  Scene() = default;
  explicit Scene(std::shared_ptr<const Document> document) : document_(std::move(document)) {}

  /// Throws `InputError`.
  static Scene load(const std::filesystem::path& file);
  /// `name` stands for the file in messages; tables and meshes are looked for in `folder`.
  static Scene parse(std::string_view json, std::string name = "scene", std::filesystem::path folder = ".");

  /// Gives a parameter another value: a number, a number with a unit, or an expression. For a table's name, the value
  /// is another file, from the working folder. Throws `InputError`.
  void set(std::string_view parameter, std::string_view value);
  void set(std::string_view parameter, double value);

  /// As `quantity`, and the text may use the scene's parameters.
  [[nodiscard]] double evaluate(std::string_view text, std::string_view unit) const;

  [[nodiscard]] std::string json() const;
  [[nodiscard]] const std::shared_ptr<const Document>& document() const { return document_; }

 private:
  std::shared_ptr<const Document> document_;
};

/// The SI value of text such as "2.5", "40 ms" or "1/240", checked against `unit` ("s"; "1" for a pure number).
/// Throws `InputError`.
double quantity(std::string_view text, std::string_view unit);

}  // namespace hooke
