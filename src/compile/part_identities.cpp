#include "compile/part_identities.hpp"

#include <algorithm>
#include <string>

#include "model/elements/body_frame.hpp"

namespace hooke {
namespace {

using Renames = std::map<std::string, std::string, std::less<>>;

std::string text_of(const Value& part, std::string_view key) {
  const Value* value = part.find(key);
  return value != nullptr ? value->text : "";
}

/// The part as JSON, with its id and those that it names changed as `renames` says.
Value renamed(Value value, const Renames& renames) {
  // A generator's node, such as "rope_2", goes by the longest id that its name starts with.
  for (std::size_t size = value.key == "type" ? 0 : value.text.size(); size != 0 && size != std::string::npos;
       size = value.text.rfind('_', size - 1)) {
    const auto found = renames.find(std::string_view(value.text).substr(0, size));
    if (found == renames.end()) continue;
    value.text.replace(0, size, found->second);
    break;
  }
  for (Value& item : value.items) item = renamed(std::move(item), renames);
  return value;
}

std::string without_id(Value part) {
  std::erase_if(part.items, [](const Value& item) { return item.key == "id"; });
  return write_json(part);
}

std::string ends_of(Value part) {
  std::erase_if(part.items, [](const Value& item) {
    return item.key != "a" && item.key != "b" && item.key != "at" && item.key != "via" && item.key != "loop";
  });
  return write_json(part);
}

/// Pairs each part with a former one: by id; failing that by content, as after a renaming; failing that by place.
std::vector<int> match(const std::vector<Value>& former, const std::vector<Value>& parts) {
  std::vector<int> matches(parts.size(), -1);
  std::vector<bool> is_taken(former.size());
  const auto pair_by = [&](const auto& key_of) {
    std::multimap<std::string, int> waiting;
    for (int i = 0; i < std::ssize(former); ++i)
      if (!is_taken[i]) waiting.emplace(key_of(former[i], i), i);
    waiting.erase("");
    for (int i = 0; i < std::ssize(parts) && !waiting.empty(); ++i) {
      if (matches[i] >= 0) continue;
      const auto [first, last] = waiting.equal_range(key_of(parts[i], i));
      if (first == last) continue;
      is_taken[matches[i] = first->second] = true;
      waiting.erase(first);
    }
  };
  pair_by([](const Value& part, int /*place*/) {
    return part.find("id") != nullptr ? text_of(part, "type") + " " + text_of(part, "id") : "";
  });
  pair_by([](const Value& part, int /*place*/) { return without_id(part); });
  pair_by([](const Value& part, int place) {
    return part.find("id") == nullptr ? text_of(part, "type") + " " + std::to_string(place) : "";
  });
  return matches;
}

}  // namespace

PartIdentities PartIdentities::edited(const Value& former_parts, const Value& parts, const Model& model,
                                      const EvalContext<double>& pose) const {
  const double* position = pose.position;
  const std::ptrdiff_t each = model.dofs.angles_each();
  std::vector<double> angles = each == 3 ? model.rotations_by_node(pose) : model.angles_by_node(position);
  angles.resize(each * model.nodes.size());
  const std::vector<int> matches = match(former_parts.items, parts.items);
  Renames renames;
  for (std::size_t i = 0; i < matches.size(); ++i)
    if (matches[i] >= 0 && former_parts.items[matches[i]].find("id") != nullptr)
      renames[text_of(former_parts.items[matches[i]], "id")] = text_of(parts.items[i], "id");

  auto now = std::make_shared<Pose>();
  for (const int former : matches) {
    if (former < 0) continue;
    const Directory::Part& part = model.directory[former];
    for (int node = part.first_node; node < part.first_node + part.node_count; ++node) {
      // A fixed anchor is wherever the scene now says.
      if (!model.nodes[node].has_mass() && !model.nodes[node].is_driven && part.node_count == 1) continue;
      std::vector<double>& values = (*now)[(*this)[former].identity];
      values.insert(values.end(), angles.begin() + node * each, angles.begin() + (node + 1) * each);
      values.insert(values.end(), position + model.dofs.first_of(node), position + model.dofs.first_of(node + 1));
    }
  }

  PartIdentities next;
  next.identities_ = std::max(identities_, static_cast<int>(former_parts.items.size()));
  for (std::size_t i = 0; i < matches.size(); ++i) {
    const int former = matches[i];
    if (former >= 0 && ends_of(renamed(former_parts.items[former], renames)) == ends_of(parts.items[i]))
      next.parts_.push_back({(*this)[former].identity, former, (*this)[former].birth});
    else if (const std::optional<Label> link = model.directory.find_link(text_of(parts.items[i], "id")))
      next.parts_.push_back({next.identities_++, -1, (*this)[link->part].birth});
    else
      next.parts_.push_back({next.identities_++, -1, now});
  }
  return next;
}

void PartIdentities::impose(const Pose& pose, const Model& model, const double* frames,
                            std::vector<double>& position) const {
  const int each = model.dofs.angles_each();
  for (int index = 0; index < model.directory.size() && index < std::ssize(parts_); ++index) {
    const Directory::Part& part = model.directory[index];
    const auto found = pose.find(parts_[index].identity);
    if (found == pose.end() || std::ssize(found->second) != std::ptrdiff_t{part.node_count} * (model.dimensions + each))
      continue;
    const double* values = found->second.data();
    for (int node = part.first_node; node < part.first_node + part.node_count; ++node) {
      if (const int angle = model.nodes[node].angle; angle >= 0 && each == 1)
        position[angle] = *values;
      else if (angle >= 0)
        store(rotation_vector(rotation_by(xyz_of(values)) * ReferenceFrame(frames, angle).to_principal.inverse()),
              &position[angle]);
      std::copy_n(values + each, model.dimensions, &position[model.dofs.first_of(node)]);
      values += model.dimensions + each;
    }
  }
}

}  // namespace hooke
