#include "hooke/scene.hpp"

#include <cmath>

#include "api/migration.hpp"
#include "base/format.hpp"
#include "base/suggest.hpp"
#include "hooke/error.hpp"
#include "hooke/scene_files.hpp"
#include "scene/document.hpp"
#include "scene/environment.hpp"
#include "scene/text/text_file.hpp"
#include "scene/unit_inference.hpp"

namespace hooke {
namespace {

double finite_value(const Value* parameters, std::string_view text, std::string_view unit) {
  try {
    Environment environment(parameters, {}, nullptr);
    if (const auto fault = UnitInference(parameters).fault(text, unit)) throw ExpressionError(fault->message);
    const double value = environment.evaluate({.type = Value::Type::text, .text = std::string(text)}, unit);
    if (!std::isfinite(value)) throw ExpressionError("it has no finite value. Give a number.");
    return value;
  } catch (const ExpressionError& error) {
    throw InputError(Diagnostic{"", 0, "", "", error.what()});
  }
}

}  // namespace

Scene Scene::load(const std::filesystem::path& file) {
  return parse(read_text_file(file), file.string(), file.has_parent_path() ? file.parent_path() : ".");
}

Scene Scene::parse(std::string_view json, std::string name, std::filesystem::path folder) {
  std::string text;
  try {
    text = decode_text(json);
  } catch (const InputError& error) {
    Diagnostic problem = error.problems().front();
    problem.file = name;
    throw InputError(std::move(problem));
  }
  Value root = parse_json(text, name);
  auto document = std::make_shared<Document>(Document{std::move(root), std::move(name), std::move(folder)});
  if (migrate(*document)) document->format_1 = std::make_shared<const std::string>(std::move(text));
  return Scene(std::move(document));
}

void Scene::set(std::string_view parameter, std::string_view value) {
  if (const Value* tables = document_->root.find("tables"); tables != nullptr && tables->find(parameter) != nullptr) {
    *this = with_table_file(*this, std::string(parameter), value);
    return;
  }
  auto changed = std::make_shared<Document>(*document_);
  Value* parameters = changed->root.find("parameters");
  Environment environment(parameters, {}, nullptr);
  const auto refuse = [&](const std::string& message) {
    return InputError(Diagnostic{changed->file, parameters != nullptr ? parameters->line : changed->root.line, "", "",
                                 formatted("cannot set '{}' to '{}': {}", parameter, value, message)});
  };
  Value* entry = parameters != nullptr ? parameters->find(parameter) : nullptr;
  if (entry == nullptr) {
    const std::vector<std::string> names = environment.parameter_names();
    throw refuse(
        "there is no such parameter." + did_you_mean(parameter, names) +
        (names.empty() ? " The scene has no \"parameters\"." : " The scene has " + listed(names, "and") + "."));
  }
  try {
    environment.measured(value, environment.unit_of(parameter));
  } catch (const ExpressionError& error) {
    throw refuse(error.what());
  }
  UnitInference units(parameters);
  if (const auto fault = units.fault(value, units.unit_of(parameter))) throw refuse(fault->message);
  entry = &definition_of(*entry);
  *entry = {.type = Value::Type::text, .line = entry->line, .text = std::string(value), .key = entry->key};
  document_ = std::move(changed);
}

void Scene::set(std::string_view parameter, double value) { set(parameter, formatted("{}", value)); }

std::string Scene::json() const { return write_json(document_->root); }

double Scene::evaluate(std::string_view text, std::string_view unit) const {
  return finite_value(document_->root.find("parameters"), text, unit);
}

double quantity(std::string_view text, std::string_view unit) { return finite_value(nullptr, text, unit); }

}  // namespace hooke
