#include "compile/part_builder.hpp"

#include <algorithm>
#include <numbers>

#include "base/format.hpp"
#include "base/ranges.hpp"
#include "base/suggest.hpp"
#include "base/tolerances.hpp"
#include "compile/faults.hpp"

namespace hooke {

using Type = Value::Type;

PartBuilder::PartBuilder(BuildContext& build, const Value& object, const Fields& fields, Label label,
                         std::string prefix, const std::vector<std::string>& known)
    : ObjectReader(build.context, object, fields, build.model.directory.name(label), std::move(prefix), known),
      build_(&build),
      label_(label) {}

void PartBuilder::stand_at(const LinkSite& site, Label label) {
  site_ = &site;
  label_ = label;
  forget_touched();
}

double PartBuilder::mass_of(int node) const {
  if (!model().nodes[node].has_mass()) return INFINITY;
  double mass = model().mass_of(node);
  for (const Tank& tank : model().tanks)
    if (tank.node == node) mass += model().starting_internals[tank.slot];
  return mass;
}

int PartBuilder::add_discrete(std::initializer_list<double> values) {
  std::vector<double>& discrete = model().starting_discrete;
  const int first = static_cast<int>(discrete.size());
  discrete.insert(discrete.end(), values);
  model().reservations.push_back({label_, first, static_cast<int>(values.size())});
  return first;
}

int PartBuilder::add_link_state(Label link) {
  std::vector<Reservation>& reserved = model().reservations;
  const int slot = static_cast<int>(model().starting_discrete.size());
  model().starting_discrete.push_back(0);
  if (const Reservation* last = reserved.empty() ? nullptr : &reserved.back();
      last == nullptr || !last->is_per_link || last->first + last->count != slot ||
      Label{last->owner.part, last->owner.ordinal + last->count} != link)
    reserved.push_back({.owner = link, .first = slot, .is_per_link = true});
  ++reserved.back().count;
  return slot;
}

int PartBuilder::add_internal(double value) {
  const int slot = static_cast<int>(model().starting_internals.size());
  model().starting_internals.push_back(value);
  model().reservations.push_back({label_, slot, 1, true});
  return slot;
}

DrawnLink* PartBuilder::drawn_link() {
  std::vector<DrawnLink>& drawn_links = model().drawn_links;
  return !drawn_links.empty() && drawn_links.back().label == label_ ? &drawn_links.back() : nullptr;
}

Attachment PartBuilder::point_at(std::span<const double> position) {
  return model().centre_of(build_->add_node({.node = {.kind = Node::Kind::point}, .position = position}));
}

Attachment PartBuilder::attachment_from(std::string_view name, const Value& value) {
  const auto read_vector = [&](const Value& list) {
    const Field declared = hooke::number(declaration(name).name.c_str(), "m", "").starting();
    std::vector<double> components(dimensions());
    if (expect_vector(name, list))
      for (int axis = 0; axis < dimensions(); ++axis) components[axis] = checked(declared, list.items[axis]);
    return components;
  };
  const bool is_node_only = declaration(name).kind == Field::Kind::node || declaration(name).kind == Field::Kind::names;
  if (value.is(Type::list) && !is_node_only) return point_at(read_vector(value));

  const Value *id = &value, *at = nullptr;
  if (value.is(Type::object) && !is_node_only) {
    id = value.find("node");
    at = value.find("at");
    if (id == nullptr || value.items.size() != (at != nullptr ? 2U : 1U)) {
      report(name, R"(an attachment in { } has "node" and "at" only, as in {"node": "beam", "at": [0.5, 0]}.)",
             value.line);
      return point_at({});
    }
  }
  if (!expect(name, *id, Type::text, is_node_only ? "a node's id" : R"(a node's id, {"node", "at"} or a position)"))
    return point_at({});
  const std::optional<int> node = model().directory.find_node(id->text);
  if (!node) {
    report(name, missing_node(model(), context(), id->text), id->line);
    return point_at({});
  }
  Attachment attachment = model().centre_of(*node);
  if (at != nullptr) attachment.at = read_vector(*at);
  if (ranges::all_of(attachment.at, [](double part) { return part == 0; })) attachment.at.clear();
  if (!attachment.at.empty() && node_of(attachment).kind == Node::Kind::particle)
    report(name, formatted("'{}' is a particle, which has no frame for \"at\". Make it a body.", id->text), value.line);
  return attachment;
}

Attachment PartBuilder::attachment(std::string_view name) {
  const Value* value = raw(name);
  Attachment found = site_ != nullptr   ? (name == "a" ? site_->a : site_->b)
                     : value != nullptr ? attachment_from(name, *value)
                                        : point_at({});
  touch(found.node);
  return found;
}

std::vector<Attachment> PartBuilder::attachments(std::string_view name) {
  std::vector<Attachment> found;
  const Value* value = raw(name);
  if (value == nullptr || !expect(name, *value, Type::list, "a list in [ ]")) return found;
  for (const Value& item : value->items) touch(found.emplace_back(attachment_from(name, item)).node);
  return found;
}

std::pair<Attachment, Attachment> PartBuilder::ends() {
  Attachment a = attachment("a");
  return join(std::move(a), attachment("b"));
}

void PartBuilder::attach_at(std::string_view name, Attachment& end, const Vector<double>& point) {
  const EvalContext<double> drawn = build_->drawn();
  const BodyFrame frame(drawn, end);
  Vector<double> arm = point - frame.origin();
  if (!end.at.empty() || node_of(end).kind == Node::Kind::point)
    return report("at", formatted("'{}' has a point of its own too. Give it as a node's id, or remove \"at\".", name));
  if (norm(arm) <= tolerance::closed_gap * norm(point)) return;
  if (node_of(end).kind == Node::Kind::particle)
    return report("at", formatted("'{}' is a particle, and {:.3g} from there. Move it there, or make it a body.",
                                  model().directory.node_name(end.node), norm(arm)));
  if (frame.turns())
    arm = dimensions() == 3 ? vector_of(orientation_at(drawn.frames, drawn.position, end.angle).inverse() * xyz_of(arm))
                            : turned(arm, -frame.rotation().value);
  end.at.assign(arm.begin(), arm.end());
}

std::pair<Attachment, Attachment> PartBuilder::joint_ends(bool is_apart) {
  if (site_ != nullptr || (has("a") && !has("at"))) return ends();
  if (is_apart && !has("a") && !has("at")) fail("a", R"(it is missing. Add it, or the world's point as "at".)");
  Attachment a = has("a") ? attachment("a") : Attachment{}, b = attachment("b");
  const Vector<double> point = has("at") ? Vector<double>(vector("at")) : Point(build_->drawn(), b).position;
  require_sound();
  if (has("at") && (has("a") || !is_apart)) attach_at("b", b, point);
  if (has("a"))
    attach_at("a", a, point);
  else
    touch((a = point_at({point.begin(), point.end()})).node);
  model().found_ends[label_.part] = {a, b};
  return join(std::move(a), std::move(b));
}

std::pair<Attachment, Attachment> PartBuilder::join(Attachment a, Attachment b) {
  if (a.node == b.node && !has("via"))
    report("b", formatted("both ends are on '{}'. Join two different nodes.", model().directory.node_name(a.node)));
  model().drawn_links.push_back({label_, a.node, b.node});
  if (has("collide")) drawn_link()->collides = flag("collide");
  ++model().link_count;
  return {std::move(a), std::move(b)};
}

std::pair<Attachment, Attachment> PartBuilder::ends_or_world() {
  if (has("a")) return ends();
  if (has("collide")) warn("collide", "it has no effect without \"a\".");
  ++model().link_count;
  return {Attachment{}, attachment("b")};
}

void PartBuilder::read_rim(Path& path, const Value& entry) {
  ObjectReader rim(context(), entry, declaration("via").members, part(), "via.");
  if (dimensions() != 2)
    rim.fail("round", R"(a link wraps a wheel only in two dimensions. Give points that it runs through.)");
  const std::string id = rim.text("round");
  const bool is_clockwise = rim.flag("clockwise");
  rim.require_sound();
  const std::optional<int> node = model().directory.find_node(id);
  if (!node) rim.fail("round", missing_node(model(), context(), id));
  const double radius = model().nodes[*node].radius;
  if (radius == 0) rim.fail("round", formatted("'{}' has no rim. Name a wheel, or a node with a \"radius\".", id));
  path.rims.resize(path.points.size());
  path.rims.push_back({.radius = is_clockwise ? -radius : radius});
  path.points.push_back(model().centre_of(*node));
}

/// As drawn, the link lies on each rim for less than a whole turn.
void PartBuilder::lay_round_rims(Path& path) {
  constexpr double whole = 2 * std::numbers::pi, grazing = 1e-9;
  path.rims.resize(path.points.size());
  require_sound();
  const EvalContext<double> drawn = build_->drawn();
  for (std::size_t end = 1; end < path.points.size(); ++end) {
    Path::Rim &from = path.rims[end - 1], &to = path.rims[end];
    const double least = std::abs(to.radius - from.radius);
    if (least > 0 && norm(Pair(drawn, path.points[end - 1], path.points[end]).offset) <= least)
      fail("via", formatted("no straight line leads from point {} of its path to the next, as one is within the "
                            "other's rim. Move them apart.",
                            end));
    to.heading = path.heading(drawn, end - 1, end);
    if (const double way = std::copysign(1.0, from.radius); from.radius != 0)
      to.heading += way * whole * std::ceil((way * (from.heading - to.heading) - grazing) / whole);
    to.near = add_discrete({to.heading});
    if (to.radius != 0) to.lift = add_discrete({0});
  }
}

Path PartBuilder::path_between(std::pair<Attachment, Attachment> both) {
  auto [a, b] = std::move(both);
  Path path{{std::move(a)}};
  if (const Value* via = has("via") ? raw("via") : nullptr;
      via != nullptr && expect("via", *via, Type::list, "a list in [ ]")) {
    for (const Value& entry : via->items) {
      entry.find("round") != nullptr ? read_rim(path, entry) : path.points.push_back(attachment_from("via", entry));
      touch(path.points.back().node);
    }
  }
  path.points.push_back(std::move(b));
  if (!path.rims.empty()) lay_round_rims(path);
  if (has("axis")) path.axis = direction("axis");
  for (const char* name : {"length", "rest_length"}) {
    if (site_ != nullptr || !has(name) || !context().current.uses_undeclared(*raw(name), "length0")) continue;
    require_sound();
    context().current.place = context().starting.place = {{NAN, NAN, NAN, drawn_length(path)}};
  }
  return path;
}

double PartBuilder::drawn_length(const Path& path) const {
  if (site_ != nullptr && site_->length && path.axis.empty()) return *site_->length;
  if (site_ != nullptr && !path.axis.empty() && site_->a.at.empty() && site_->b.at.empty())
    return dot(Vector<double>(std::span<const double>(path.axis)), build_->laid_offset(site_->a.node, site_->b.node));
  return path.measure(build_->drawn()).value;
}

int PartBuilder::material() {
  if (!has("contact")) return 0;
  ObjectReader contact = member("contact");
  const double friction = contact.number("friction");
  const Material material{friction, contact.number_or("static_friction", friction), contact.number("restitution"),
                          contact.number_or("stiffness", 0)};
  if (material.static_friction < friction)
    contact.report("static_friction", "it is below \"friction\". Give at least that, or leave it out.");
  model().surfaces.materials.push_back(material);
  return static_cast<int>(model().surfaces.materials.size()) - 1;
}

void PartBuilder::add_link_surface(const Path& path) {
  if (!flag("solid")) {
    if (has("contact")) warn("contact", "it has no effect on a link that is not solid. Add \"solid\": true.");
    return;
  }
  if (dimensions() != 2 && dimensions() != 3)
    fail("solid", "links can be solid only in two or three dimensions. Remove it, and make the nodes solid.");
  if (!path.rims.empty()) fail("solid", "a link that wraps a wheel cannot be solid. Remove this, or use a `chain`.");
  const int surface = material();
  for (std::size_t i = 1; i < path.points.size(); ++i)
    model().surfaces.links.push_back(
        {label_, surface, path.points[i - 1], path.points[i], static_cast<int>(model().drawn_links.size()) - 1});
}

std::vector<int> PartBuilder::touched_coordinates() {
  ranges::sort(touched_);
  touched_.erase(std::unique(touched_.begin(), touched_.end()), touched_.end());
  std::vector<int> coordinates;
  for (const int node : touched_) {
    for (const int angle : model().angles_of(node)) coordinates.push_back(angle);
    for (int axis = 0; axis < dimensions(); ++axis) coordinates.push_back(model().dofs.first_of(node) + axis);
  }
  return coordinates;
}

}  // namespace hooke
