#include "parts/generators/generator.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>
#include <utility>

#include "base/format.hpp"
#include "base/limits.hpp"
#include "base/ranges.hpp"
#include "base/suggest.hpp"

namespace hooke {
namespace {

const PartType* type_of(PartBuilder& generator, const Value& link) {
  const std::vector<std::string>& choices = generator.declaration("link").choices;
  const Value* name = link.find("type");
  if (link.is(Value::Type::object) && name == nullptr) return generator.build().find_type("spring");
  if (name == nullptr || !ranges::contains(choices, name->text))
    generator.fail("link",
                   formatted(R"(give an object such as {{"type": "spring", "stiffness": 100}}, whose type is {}.{})",
                             listed(choices), name != nullptr ? did_you_mean(name->text, choices) : ""));
  return generator.build().find_type(name->text);
}

const Fields& fields_without_ends(const PartType& type) {
  static std::mutex mutex;
  static std::map<const PartType*, Fields> known;
  const std::lock_guard lock(mutex);
  const auto [entry, is_new] = known.try_emplace(&type);
  if (is_new)
    std::copy_if(type.declaration.fields.begin(), type.declaration.fields.end(), std::back_inserter(entry->second),
                 [](const Field& declared) {
                   return declared.name != "a" && declared.name != "b" && declared.name != "via" &&
                          declared.name != "at";
                 });
  return entry->second;
}

}  // namespace

Field link_field() {
  return field("link", Kind::link, "",
               "A part without its ends, of which each link is a copy. It may use `x0`, `y0` and `z0`, each link's "
               "midpoint as drawn, and `length0`.");
}

std::vector<OutputDeclaration> generator_outputs() {
  return {{"x", "m", "Its centre of mass; likewise `y` and `z`."},
          {"vx", "m/s", "That point's velocity; likewise `vy` and `vz`."},
          {"broken", "1", "How many of its links have broken."}};
}

Field deflection_field() {
  return field("deflection", Kind::numbers, "m",
               "How far each node starts from where it is laid, axis by axis. Rest lengths stay as laid. "
               "`statics --save` writes it.")
      .starting();
}

void deflect_nodes(PartBuilder& part, int first, int last) {
  if (!part.has("deflection")) return;
  const std::vector<double> deflection = part.numbers("deflection");
  BuildContext& build = part.build();
  const int offset = first * part.dimensions(), count = (last - first) * part.dimensions();
  if (std::ssize(deflection) != count)
    part.fail("deflection", formatted("it has {} numbers, and the nodes have {} coordinates. Remove it, or settle "
                                      "the scene again.",
                                      deflection.size(), count));
  build.deflection.resize(build.start.position.size());
  for (int i = 0; i < count; ++i)
    build.start.position[part.model().dofs.first_of(first) + i] += build.deflection[offset + i] = deflection[i];
}

void check_counts(PartBuilder& part, std::string_view name, double nodes, double links) {
  BuildContext& build = part.build();
  const double most_nodes = std::floor(limits::coordinates / part.dimensions());
  if (nodes > most_nodes || links > limits::links)
    part.fail(name,
              formatted("that makes {:.9g} nodes and {:.9g} links, and a scene may have {:.9g} and {:.9g}. Use fewer.",
                        nodes, links, most_nodes, limits::links));
  part.entry().link_count += static_cast<std::int64_t>(links);
  build.generated_nodes += nodes;
  build.generated_links += links;
  if (build.generated_nodes <= most_nodes && build.generated_links <= limits::links) return;
  if (std::exchange(build.is_overfull, true)) throw Abandoned();
  part.report(name, formatted("with the other generators that makes {:.9g} nodes and {:.9g} links, and a scene may "
                              "have {:.9g} and {:.9g}. Use fewer.",
                              build.generated_nodes, build.generated_links, most_nodes, limits::links));
  throw Abandoned();
}

const Value& LinkMaker::link_of(PartBuilder& generator) {
  const Value* link = generator.raw("link");
  if (link == nullptr)
    generator.fail("link", R"(it is missing. Add one, such as {"type": "spring", "stiffness": 100}.)");
  return *link;
}

const Fields& LinkMaker::fields_of(PartBuilder& generator, const Value& link) {
  return fields_without_ends(*type_of(generator, link));
}

LinkMaker::LinkMaker(PartBuilder& generator, const Value& link)
    : type_(type_of(generator, link)),
      reader_(generator.build(), link, fields_without_ends(*type_), generator.label(), "link.", {"type"}) {
  generator.entry().link_declaration = &type_->declaration;
  const Environment& environment = reader_.context().current;
  const auto uses_place = [&](const Value& value) {
    return ranges::any_of(Environment::place_names,
                          [&](std::string_view name) { return environment.uses_undeclared(value, name); });
  };
  uses_place_ = uses_place(link);
  is_tuned_ = generator.model().is_tuned && generator.entry().is_large();
  reader_.require_sound();
  reader_.context().current.place = {{1, 1, 1, 1}};
  obstacle_ = find_obstacle(is_tuned_);
  reader_.context().current.place.reset();
  if (obstacle_ == nullptr && (is_tuned_ || !uses_place_)) {
    if (ranges::none_of(link.items,
                        [&](const Value& item) { return uses_place(item) && !(muscle_ && item.key == "rest_length"); }))
      linear_ = LinearSpring::read(reader_);
    if (reader_.has("collide")) reader_.model().surfaces.ghost_generators.push_back(generator.label().part);
  }
  if (linear_ || !uses_place_) reader_.check_rest();
  reader_.require_sound();
}

const char* LinkMaker::find_obstacle(bool with_laws) {
  if (reader_.flag("solid")) return "solid";
  if (reader_.has("contact")) return "contact";
  if (reader_.has("collide") && reader_.flag("collide")) return "collide";
  if (const char* field = LinearSpring::obstacle(reader_, type_->declaration, with_laws)) return field;
  if (!reader_.varies("rest_length")) return nullptr;
  muscle_ = MuscleMaker::read(reader_);
  return muscle_ ? nullptr : "rest_length";
}

void LinkMaker::reserve(std::size_t count) {
  Model& model = reader_.model();
  if (obstacle_ == nullptr && (is_tuned_ || !uses_place_)) return model.linear->reserve(count);
  if (static_cast<double>(model.link_count - model.linear->size() + count) > limits::intricate_links)
    reader_.fail(
        "", formatted("that makes over {:.9g} links that are off the tuned path. Use fewer, or springs or elastics.",
                      limits::intricate_links));
}

std::array<double, 4> LinkMaker::place_of(const Attachment& a, const Attachment& b, double length) {
  BuildContext& build = reader_.build();
  const EvalContext<double> drawn = build.drawn();
  std::array<double, 4> place{0, 0, 0, length};
  for (const Attachment* end : {&a, &b}) {
    const Point point(drawn, *end);
    for (int axis = 0, first = end->node * drawn.dimensions; axis < std::min(drawn.dimensions, 3); ++axis)
      place[axis] +=
          (point.position[axis] - (first + axis < std::ssize(build.deflection) ? build.deflection[first + axis] : 0)) /
          2;
  }
  return place;
}

template <class Read>
void LinkMaker::read_at(const std::array<double, 4>& place, const Read& read) {
  const auto stand = [&](std::optional<std::array<double, 4>> at) {
    reader_.context().current.place = reader_.context().starting.place = at;
  };
  stand(place);
  try {
    read();
    reader_.check_rest();
    reader_.require_sound();
  } catch (const Abandoned&) {
    stand(std::nullopt);
    throw;
  }
  stand(std::nullopt);
}

void LinkMaker::add_linear(LinearSpring spring, int ordinal, int a, int b, double length) {
  Model& model = reader_.model();
  if (muscle_) muscle_->prepare(reader_, spring, place_of(model.centre_of(a), model.centre_of(b), length));
  spring.add(reader_, {reader_.label().part, ordinal}, a, b, length);
  ++model.link_count;
}

void LinkMaker::add(int ordinal, const Attachment& a, const Attachment& b, double length) {
  const bool is_central = a.at.empty() && b.at.empty();
  if (linear_ && is_central) return add_linear(*linear_, ordinal, a.node, b.node, length);
  if (obstacle_ == nullptr && is_tuned_ && is_central) {
    LinearSpring spring;
    read_at(place_of(a, b, length), [&] { spring = LinearSpring::read(reader_); });
    return add_linear(spring, ordinal, a.node, b.node, length);
  }
  if (obstacle_ != nullptr || !is_central)
    reader_.model().note_untuned(reader_.label().part, obstacle_ != nullptr ? std::string("link.") + obstacle_
                                                       : a.at.empty()       ? "b"
                                                                            : "a");
  const LinkSite site{a, b, length};
  reader_.stand_at(site, {reader_.label().part, ordinal});
  uses_place_ ? read_at(place_of(a, b, length), [&] { type_->build(reader_); }) : type_->build(reader_);
}

}  // namespace hooke
