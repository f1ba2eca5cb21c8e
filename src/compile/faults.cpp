#include "compile/faults.hpp"

#include <algorithm>

#include "base/limits.hpp"

namespace hooke {

bool is_faulty(const Model& model, const ReadingContext& context, std::string_view name) {
  // The limit keeps a huge scene that is wrong throughout from taking quadratic time.
  const auto searched = std::min<std::ptrdiff_t>(std::ssize(context.problems), 1000);
  return std::any_of(context.problems.begin(), context.problems.begin() + searched, [&](const Diagnostic& problem) {
    if (problem.part.empty() || !name.starts_with(problem.part)) return false;
    if (name == problem.part) return true;
    const std::optional<int> part = model.directory.find_part(problem.part);
    return name[problem.part.size()] == '_' && (!part || model.directory[*part].declaration->group == "Generators");
  });
}

std::string missing_node(const Model& model, const ReadingContext& context, std::string_view name) {
  const bool is_other_kind = model.directory.find_part(name).has_value();
  if (!is_other_kind && is_faulty(model, context, name)) return "";
  if (context.problems.size() > limits::suggestions) return "there is no node '" + std::string(name) + "'.";
  return model.directory.unknown(name, "node");
}

Output find_plain_output(const Model& model, const ReadingContext& context, std::string_view name) {
  const std::string_view owner = name.substr(0, name.rfind('.'));
  try {
    if (context.problems.size() > limits::suggestions && owner != "energy" && owner != "momentum" && owner != name &&
        !model.directory.find_part(owner) && !model.directory.find_node(owner) && !model.find_element(owner))
      throw ExpressionError("there is no node or link '" + std::string(owner) + "'.");
    return find_plain_output(model, name);
  } catch (const ExpressionError&) {
    if (!is_faulty(model, context, owner)) throw;
    return {};
  }
}

Output find_output(const Model& model, const ReadingContext& context, std::string_view text) {
  return find_output(model, text, [&](std::string_view name) { return find_plain_output(model, context, name); });
}

}  // namespace hooke
