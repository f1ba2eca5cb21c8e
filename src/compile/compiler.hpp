#pragma once

#include <memory>
#include <string>
#include <vector>

#include "compile/part_builder.hpp"
#include "model/model_source.hpp"
#include "scene/definitions.hpp"
#include "scene/document.hpp"

namespace hooke {

/// Turns one scene into models: the first as it is written, later ones with parameters changed.
class Compiler final : public ModelSource {
 public:
  Compiler(std::shared_ptr<const Document> document, const std::vector<PartType>& types);

  /// Called with the scene's own reader once the parts are built, to read what is not physics into the same report.
  using Extras = std::function<void(ObjectReader& scene, const Model& model)>;

  /// Throws `InputError` with every problem found.
  std::shared_ptr<const Model> compile(const Extras& extras);
  /// As much of a model as can be made. It may be run only if there are no `problems`.
  std::shared_ptr<const Model> draft(const Extras& extras, std::vector<Diagnostic>& problems);
  std::shared_ptr<const Model> recompile(const ParameterValues& values) override;

  /// The compiler of an edited scene that is to go on from `model` as it is `now`. Parameters keep their changed
  /// values, but for those `redefined`, and starting values are still read from the definitions of the start.
  [[nodiscard]] Compiler successor(std::shared_ptr<const Document> document, const Model& model,
                                   const EvalContext<double>& now, const std::vector<std::string>& redefined) const;
  /// Has every model end with an element that is in no scene, and goes by the name of `part`.
  void add_last(int part, std::function<void(PartBuilder&)> build);

  /// Has the models, from the one being built, store less and evaluate their plain links more slowly: for a method that
  /// has its own copy of those.
  void spare_memory() { spares_memory_ = true; }

  /// See `Model::is_tuned`. Call it before the first is built.
  void tune() { is_tuned_ = true; }
  [[nodiscard]] bool is_tuned() const { return is_tuned_; }

  /// For reading the scene's fields as the present model has them.
  [[nodiscard]] ReadingContext reading_context(int dimensions) const { return context_with(changed_, dimensions); }
  /// The parameters that `recompile` has set.
  [[nodiscard]] const ParameterValues& changed() const { return changed_; }
  [[nodiscard]] const PartIdentities& identities() const { return identities_of_parts_; }
  [[nodiscard]] std::vector<Diagnostic>& warnings() override { return warnings_; }
  [[nodiscard]] const SceneFiles& files() const { return files_; }
  [[nodiscard]] const Document& document() const { return *document_; }

 private:
  [[nodiscard]] ReadingContext context_with(const ParameterValues& changed, int dimensions) const;
  std::shared_ptr<const Model> build_model(const ParameterValues& changed, const Extras& extras,
                                           std::vector<Diagnostic>& problems);

  std::shared_ptr<const Document> document_;
  const std::vector<PartType>* types_;
  SceneFiles files_;
  Tables tables_;
  ParameterValues changed_, at_start_;
  PartIdentities identities_of_parts_;
  int last_owner_ = -1;
  bool spares_memory_ = false, is_tuned_ = false;
  std::function<void(PartBuilder&)> build_last_;
  std::shared_ptr<const Model> first_;
  std::vector<Diagnostic> warnings_;
};

/// Reads the scene's `states` once its nodes are placed, and gives those of its `signals` that have a good name.
std::vector<const Value*> read_signals_and_states(PartBuilder& scene);
/// Finds the outputs that signals read, once the parts are built.
void bind_signals(PartBuilder& scene, const std::vector<const Value*>& signals);

/// Reads the scene's `changes` into the model.
void read_changes(PartBuilder& scene);

}  // namespace hooke
