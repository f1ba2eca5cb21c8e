#include "model/illustration.hpp"

#include <algorithm>

#include "scene/value_builder.hpp"

namespace hooke {
namespace {

/// A link's place among its part's.
int place_of(Label label) { return std::max(0, label.ordinal - 1); }

int load_output(const PartDeclaration& declaration) {
  for (const char* name : {"force", "torque"})
    for (int which = 0; which < std::ssize(declaration.outputs); ++which)
      if (declaration.outputs[which].name == name) return which;
  return -1;
}

}  // namespace

Illustration::Illustration(const Model& model, bool is_sound) : parts_(model.directory.size()) {
  list_links(model);
  if (!is_sound) return;
  list_outputs(model);
  list_signals(model);
}

void Illustration::list_links(const Model& model) {
  const auto count = [&](Label label) {
    parts_[label.part].link_count = std::max(parts_[label.part].link_count, place_of(label) + 1);
  };
  for (int element = 0; element < model.linear->size(); ++element) count(model.linear->label(element));
  for (const Joining& joining : model.joinings) count(joining.label);
  for (Part& part : parts_) {
    part.first_link = static_cast<int>(links_.size());
    links_.resize(links_.size() + part.link_count);
  }
  const auto link_of = [&](Label label) -> Link& { return links_[parts_[label.part].first_link + place_of(label)]; };
  for (int element = 0; element < model.linear->size(); ++element)
    link_of(model.linear->label(element)).load = {0, element, static_cast<int>(SpringOutput::force)};
  for (int index = 0; index < std::ssize(model.joinings); ++index) link_of(model.joinings[index].label).joining = index;
}

void Illustration::list_outputs(const Model& model) {
  for (int batch = 0; batch < std::ssize(model.batches); ++batch) {
    for (int element = 0; element < model.batches[batch]->size(); ++element) {
      const Label label = model.batches[batch]->label(element);
      const Directory::Part& entry = model.directory[label.part];
      Part& part = parts_[label.part];
      if (label.ordinal > 0) {
        if (batch > 0)
          links_[part.first_link + place_of(label)].load = {batch, element, load_output(*entry.link_declaration)};
        continue;
      }
      if (entry.node_count > 0) continue;
      if (part.link_count > 0) links_[part.first_link].load = {batch, element, load_output(*entry.declaration)};
      for (int which = 0; which < std::ssize(entry.declaration->outputs); ++which) {
        part.channels.emplace_back(entry.declaration->outputs[which].name, channels_.size());
        channels_.push_back({batch, element, which});
      }
    }
  }
}

void Illustration::list_signals(const Model& model) {
  for (int index = 0; index < std::ssize(model.signals); ++index) {
    const FieldSignal& signal = model.signals[index];
    Part& part = parts_[signal.part];
    if (signal.axis == 0) part.channels.emplace_back("signal." + signal.field->name, channels_.size());
    channels_.push_back({.which = index});
    if (signal.signal.formula() != nullptr && (part.varying.empty() || part.varying.back() != signal.field->name))
      part.varying.push_back(signal.field->name);
  }
  for (int index = 0; index < model.directory.size(); ++index)
    if (model.directory[index].declaration->group == "Devices")
      parts_[index].channels.emplace_back("wind", channels_.size());
  for (int axis = 0; axis < model.dimensions; ++axis)
    channels_.push_back({.which = static_cast<int>(model.signals.size()) + axis});
}

Value Illustration::fields_of(ReadingContext& context, const Model& model, int index, const Value& written) const {
  Value fields = resolved_fields(context, model, index, written);
  const Part& part = parts_[index];
  for (const auto& [name, channel] : part.channels) {
    if (!name.starts_with("signal.")) continue;
    const FieldSignal* signal = &model.signals[channels_[channel].which];
    const Field& declared = *signal->field;
    if (std::count(part.varying.begin(), part.varying.end(), declared.name) > 0 ||
        fields.find(declared.name) != nullptr)
      continue;
    std::vector<double> components(declared.kind == Field::Kind::vector ? model.dimensions : 1);
    for (double& component : components) component = (signal++)->signal.constant();
    if (std::isfinite(components[0]))
      add_member(fields, declared.name,
                 declared.kind == Field::Kind::vector ? json_of(components) : json_of(components[0]));
  }
  return fields;
}

Layout Illustration::layout(const Compiler& compiler, const Model& model) const {
  Layout layout{.dimensions = model.dimensions, .nodes = model.node_count()};
  layout.link_ends.reserve(2 * links_.size());
  const LinearLinks& plain = model.linear->links();
  for (const auto& [load, joining] : links_) {
    const bool is_plain = joining < 0 && load.batch == 0;
    layout.link_ends.push_back(is_plain ? plain.a[load.element] : joining < 0 ? 0 : model.joinings[joining].a);
    layout.link_ends.push_back(is_plain ? plain.b[load.element] : joining < 0 ? 0 : model.joinings[joining].b);
  }

  ReadingContext context = compiler.reading_context(model.dimensions);
  Value parts{.type = Value::Type::list};
  const Value* written = compiler.document().root.find("parts");
  int index = 0;
  for (std::size_t place = 0; written != nullptr && place < written->items.size(); ++place) {
    const Value &text = written->items[place], *type = text.find("type");
    const bool is_known =
        index < model.directory.size() && type != nullptr && type->text == model.directory[index].declaration->type;
    const Directory::Part none;
    const Directory::Part& entry = is_known ? model.directory[index] : none;
    const Part part = is_known ? parts_[index] : Part{};
    Value channels = json_object({});
    for (const auto& [name, channel] : part.channels)
      if (channels.find(name) == nullptr) add_member(channels, name, json_of(channel));
    std::vector<int> anchors;
    for (int node = entry.first_node; node < entry.first_node + entry.node_count && entry.node_with; ++node)
      if (!model.nodes[node].has_mass()) anchors.push_back(node);
    parts.items.push_back(json_object({{"type", json_of(is_known ? type->text : "")},
                                       {"name", json_of(entry.name)},
                                       {"fields", is_known ? fields_of(context, model, index, text) : json_object({})},
                                       {"firstNode", json_of(entry.first_node)},
                                       {"nodeCount", json_of(entry.node_count)},
                                       {"anchors", json_of(anchors)},
                                       {"firstLink", json_of(part.first_link)},
                                       {"linkCount", json_of(part.link_count)},
                                       {"channels", std::move(channels)}}));
    index += is_known ? 1 : 0;
  }
  layout.json = write_json(json_object({{"dimensions", json_of(model.dimensions)},
                                        {"size", json_of(model.size)},
                                        {"gravity", json_of(model.starting_gravity)},
                                        {"nodes", json_of(model.node_count())},
                                        {"parts", std::move(parts)}}));
  return layout;
}

void Illustration::read_motion(const Model& model, const Pass<double>& pass, Frame& frame) {
  frame.time = pass.time;
  frame.positions.assign(pass.position + model.angle_count, pass.position + model.coordinate_count());
  frame.velocities.assign(pass.velocity + model.angle_count, pass.velocity + model.coordinate_count());
  frame.angles.clear();
  for (int node = 0; node < model.node_count(); ++node)
    frame.angles.push_back(model.nodes[node].angle < 0 ? 0 : pass.position[model.nodes[node].angle]);
}

std::vector<double> Illustration::read_rest(const Model& model, const Reading& reading) const {
  const Pass<double>& pass = reading.pass;
  const auto read = [&](const Source& source) {
    if (source.which < 0) return 0.0;
    if (source.batch >= 0) return model.batches[source.batch]->output(source.element, source.which, reading);
    const std::ptrdiff_t axis = source.which - std::ssize(model.signals);
    return axis < 0 ? model.signals[source.which].signal(pass) : model.wind.components[axis](pass);
  };
  std::vector<double> rest;
  rest.reserve(model.coordinate_count() + 2 * links_.size() + channels_.size());
  rest.assign(pass.force + model.angle_count, pass.force + model.coordinate_count());
  for (const Link& link : links_) rest.push_back(read(link.load));
  for (const Link& link : links_) {
    const Joining* joining = link.joining < 0 ? nullptr : &model.joinings[link.joining];
    rest.push_back(joining == nullptr                                         ? 1
                   : joining->broken >= 0 && pass.modes[joining->broken] != 0 ? 0
                                                                              : joining->attached(pass));
  }
  for (const Source& channel : channels_) rest.push_back(read(channel));
  return rest;
}

void Illustration::fill(const Model& model, std::span<const double> rest, Frame& frame) const {
  const auto take = [&](std::vector<double>& values, std::size_t count, double otherwise) {
    if (rest.empty()) return values.assign(count, otherwise);
    values.assign(rest.data(), rest.data() + count);
    rest = rest.subspan(count);
  };
  take(frame.forces, model.coordinate_count() - model.angle_count, 0);
  take(frame.loads, links_.size(), 0);
  take(frame.shares, links_.size(), 1);
  take(frame.channels, channels_.size(), 0);
}

}  // namespace hooke
