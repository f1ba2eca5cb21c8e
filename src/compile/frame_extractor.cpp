#include "compile/frame_extractor.hpp"

#include <algorithm>

#include "base/ranges.hpp"
#include "compile/drawn_shapes.hpp"
#include "scene/json/value_builder.hpp"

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

FrameExtractor::FrameExtractor(const Model& model, bool is_sound) : parts_(model.directory.size()) {
  list_links(model);
  if (!is_sound) return;
  list_outputs(model);
  list_signals(model);
}

void FrameExtractor::list_links(const Model& model) {
  const auto count = [&](Label label) {
    parts_[label.part].link_count = std::max(parts_[label.part].link_count, place_of(label) + 1);
  };
  for (int element = 0; element < model.linear->size(); ++element) count(model.linear->label(element));
  for (const DrawnLink& drawn_link : model.drawn_links) count(drawn_link.label);
  for (Part& part : parts_) {
    part.first_link = static_cast<int>(links_.size());
    links_.resize(links_.size() + part.link_count);
  }
  const auto link_of = [&](Label label) -> Link& { return links_[parts_[label.part].first_link + place_of(label)]; };
  for (int element = 0; element < model.linear->size(); ++element)
    link_of(model.linear->label(element)).load = {0, element, static_cast<int>(SpringOutput::force)};
  for (int index = 0; index < std::ssize(model.drawn_links); ++index)
    link_of(model.drawn_links[index].label).drawn_link = index;
}

void FrameExtractor::list_outputs(const Model& model) {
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
        const OutputDeclaration& output = entry.declaration->outputs[which];
        if (output.reaction >= 0 || model.dimensions < output.fewest_dimensions) continue;
        part.channels.emplace_back(output.name, channels_.size());
        channels_.push_back({batch, element, which});
      }
    }
  }
}

void FrameExtractor::list_signals(const Model& model) {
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

Value FrameExtractor::fields_of(ReadingContext& context, const Model& model, int index, const Value& written) const {
  Value fields = resolved_fields(context, model, index, written);
  const Part& part = parts_[index];
  for (const auto& [name, channel] : part.channels) {
    if (!name.starts_with("signal.")) continue;
    const FieldSignal* signal = &model.signals[channels_[channel].which];
    const Field& declared = *signal->field;
    if (ranges::count(part.varying, declared.name) > 0 || fields.find(declared.name) != nullptr) continue;
    const bool is_vector = declared.kind_in(model.dimensions) == Field::Kind::vector;
    std::vector<double> components(is_vector ? model.dimensions : 1);
    for (double& component : components) component = (signal++)->signal.constant();
    if (std::isfinite(components[0]))
      add_member(fields, declared.name, is_vector ? json_of(components) : json_of(components[0]));
  }
  return fields;
}

Layout FrameExtractor::layout(const Compiler& compiler, const Model& model) const {
  Layout layout{.dimensions = model.dimensions, .nodes = model.node_count()};
  layout.link_ends.reserve(2 * links_.size());
  const LinearLinks& plain = model.linear->links();
  for (const auto& [load, drawn_link] : links_) {
    const bool is_plain = drawn_link < 0 && load.batch == 0;
    layout.link_ends.push_back(is_plain ? plain.a[load.element] : drawn_link < 0 ? 0 : model.drawn_links[drawn_link].a);
    layout.link_ends.push_back(is_plain ? plain.b[load.element] : drawn_link < 0 ? 0 : model.drawn_links[drawn_link].b);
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
    if (is_known) add_drawn_shapes(model, index++, parts.items.back());
  }
  layout.json = write_json(json_object({{"dimensions", json_of(model.dimensions)},
                                        {"size", json_of(model.size)},
                                        {"gravity", json_of(model.starting_gravity)},
                                        {"nodes", json_of(model.node_count())},
                                        {"parts", std::move(parts)}}));
  return layout;
}

void FrameExtractor::read_motion(const Model& model, const EvalContext<double>& context, Frame& frame) {
  frame.time = context.time;
  const std::span positions = model.dofs.translations(context.position),
                  velocities = model.dofs.translations(context.velocity);
  frame.positions.assign(positions.begin(), positions.end());
  frame.velocities.assign(velocities.begin(), velocities.end());
  frame.angles = model.angles_by_node(context.position);
  frame.rotations = model.rotations_by_node(context);
}

std::vector<double> FrameExtractor::read_loads(const Model& model, const Evaluation& evaluation) const {
  const EvalContext<double>& context = evaluation.context;
  const auto read = [&](const Source& source) {
    if (source.which < 0) return 0.0;
    if (source.batch >= 0) return model.batches[source.batch]->output(source.element, source.which, evaluation);
    const std::ptrdiff_t axis = source.which - std::ssize(model.signals);
    return axis < 0 ? model.signals[source.which].signal(context) : model.wind.components[axis](context);
  };
  std::vector<double> loads;
  loads.reserve(model.dofs.count() + 2 * links_.size() + channels_.size());
  for (const int i : model.dofs.positions()) loads.push_back(context.force[i]);
  for (const Link& link : links_) loads.push_back(read(link.load));
  for (const Link& link : links_) {
    const DrawnLink* drawn_link = link.drawn_link < 0 ? nullptr : &model.drawn_links[link.drawn_link];
    loads.push_back(
        drawn_link == nullptr
            ? (link.load.batch == 0 && model.linear->links().is_broken(link.load.element, context.discrete) ? 0 : 1)
        : drawn_link->broken >= 0 && context.discrete[drawn_link->broken] != 0 ? 0
                                                                               : drawn_link->attached(context));
  }
  for (const Source& channel : channels_) loads.push_back(read(channel));
  return loads;
}

void FrameExtractor::fill(const Model& model, std::span<const double> loads, Frame& frame) const {
  const auto take = [&](std::vector<double>& values, std::size_t count, double otherwise) {
    if (loads.empty()) return values.assign(count, otherwise);
    values.assign(loads.data(), loads.data() + count);
    loads = loads.subspan(count);
  };
  take(frame.forces, model.dofs.positions().size(), 0);
  take(frame.loads, links_.size(), 0);
  take(frame.shares, links_.size(), 1);
  take(frame.channels, channels_.size(), 0);
}

}  // namespace hooke
