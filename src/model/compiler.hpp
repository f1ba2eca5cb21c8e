#pragma once

#include <memory>
#include <string>
#include <vector>

#include "model/part_builder.hpp"
#include "scene/definitions.hpp"
#include "scene/document.hpp"

namespace hooke {

/// Turns one scene into models: the first as it is written, later ones with parameters changed.
class Compiler {
 public:
  Compiler(std::shared_ptr<const Document> document, const std::vector<PartType>& types);

  /// Called with the scene's own reader once the parts are built, to read what is not physics into the same report.
  using Extras = std::function<void(ObjectReader& scene, const Model& model)>;

  /// Throws `InputError` with every problem found.
  std::shared_ptr<const Model> compile(const Extras& extras);
  /// Changes parameters, on top of earlier changes. Throws `InputError`, and then has changed nothing.
  std::shared_ptr<const Model> retune(const ParameterValues& values);

  [[nodiscard]] std::vector<Diagnostic>& warnings() { return warnings_; }
  [[nodiscard]] const SceneFiles& files() const { return files_; }
  [[nodiscard]] const Document& document() const { return *document_; }

 private:
  std::shared_ptr<const Model> build(const ParameterValues& changed, const Extras& extras);

  std::shared_ptr<const Document> document_;
  const std::vector<PartType>* types_;
  SceneFiles files_;
  Tables tables_;
  ParameterValues changed_;
  std::shared_ptr<const Model> first_;
  std::vector<Diagnostic> warnings_;
};

/// Reads the scene's `changes` into the model.
void read_changes(PartBuilder& scene);

}  // namespace hooke
