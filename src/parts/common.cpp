#include "parts/common.hpp"

#include <numbers>

namespace hooke {

Fields end_fields() {
  return {field("a", Kind::attachment, "", "One end.").required(),
          field("b", Kind::attachment, "", "The other end.").required()};
}

Field contact_field() {
  return field("contact", Kind::object, "", "Its surface. Two that meet use the larger of each value.")
      .having({
          number("friction", "1", "The coefficient while sliding.").non_negative().otherwise("0"),
          number("static_friction", "1", "The coefficient at rest.").non_negative().otherwise_as("`friction`"),
          number("restitution", "1", "The ratio of normal speeds after and before.").between(0, 1).otherwise("0"),
          number("stiffness", "N/m", "Per point of contact.").positive().otherwise_as("rigid"),
      });
}

Fields solid_fields() {
  return {field("solid", Kind::flag, "", "It meets other solids.").otherwise("false"), contact_field()};
}

Fields drawing_fields(bool is_rendered) {
  return {
      field("render", Kind::flag, "", "Whether it is drawn.").otherwise(is_rendered ? "true" : "false").drawing(),
      field("color", Kind::color, "1", "A CSS colour or [r, g, b, a].").between(0, 255).drawing(),
      number("z_position", "m", "Its depth in the drawing.").otherwise("0").drawing(),
  };
}

Fields coil_fields(bool is_rendered) {
  return drawing_fields(is_rendered) +
         Fields{
             number("specular_coefficient", "1", "The coil's shine.").non_negative().otherwise("1.5").drawing(),
             number("radius", "m", "The coil's radius.").non_negative().drawing(),
             number("num_windings", "1", "The coil's turns.").between(0, 1000).otherwise("6").drawing(),
             field("N", Kind::integer, "1", "Points per turn.").between(1, 10000).otherwise("200").drawing(),
             number("end_ratio", "1", "The share of the length in the tapered ends.")
                 .between(0, 1)
                 .otherwise("0.1")
                 .drawing(),
         };
}

Field orientation_field(const char* help) {
  return field("orientation", Kind::object, "", help)
      .otherwise_as("not turned")
      .spatial()
      .having(
          {field("axis", Kind::vector, "1", "Turned about this.")
               .needs({"angle"})
               .excludes({"quaternion", "rpy"})
               .starting(),
           number("angle", "rad", "By this, right-handed.").needs({"axis"}).starting(),
           field("quaternion", Kind::numbers, "1", "Or [w, x, y, z], of any size.").excludes({"rpy"}).starting(),
           field("rpy", Kind::vector, "rad", "Or roll, pitch and yaw: about the fixed x, then y, then z.").starting()});
}

Quaternion<> read_orientation(ObjectReader& owner) {
  if (!owner.has("orientation") || owner.context().dimensions != 3) return {};
  ObjectReader given = owner.member("orientation");
  if (given.has("axis")) return rotation_by(given.number("angle") * xyz_of(given.direction("axis")));
  if (given.has("rpy")) return rotation_of_rpy(xyz_of(given.vector("rpy")));
  if (!given.has("quaternion")) given.fail("", R"(it is empty. Give "axis" and "angle", a "quaternion", or "rpy".)");
  const std::vector<double> parts = given.numbers("quaternion");
  const Quaternion<> unit = parts.size() == 4 ? normalised(quaternion_at(parts.data())) : Quaternion<>{0};
  if (!(unit.w * unit.w + dot(unit.v, unit.v) > 0.5))
    given.fail("quaternion", "give four numbers, [w, x, y, z], that are not all zero.");
  return unit;
}

Fields joint_end_fields() {
  return {field("a", Kind::attachment, "", "One end.").otherwise_as("the world"),
          field("b", Kind::attachment, "", "The other end.").required(),
          field("at", Kind::vector, "m", "A point in the world, as drawn, at which both ends attach.")
              .as(Role::point)
              .starting()};
}

std::vector<OutputDeclaration> reaction_outputs() {
  return {{"fx", "N", "The force that it puts on `b`, in world axes.", 0, 1},
          {"fy", "N", "Likewise.", 1, 2},
          {"fz", "N", "Likewise.", 2, 3},
          {"tx", "N·m", "The torque that it puts on `b`, about b's point.", 3, 3},
          {"ty", "N·m", "Likewise.", 4, 3},
          {"tz", "N·m", "Likewise; in the plane, the only one.", 5, 2}};
}

Field turning_axis_field() {
  return field("axis", Kind::vector, "1", "In `a`'s frame. Positive angles are right-handed about it.")
      .as(Role::local)
      .otherwise_as("required in 3-D")
      .spatial()
      .starting();
}

std::vector<double> read_turning_axis(PartBuilder& part) {
  if (part.dimensions() != 3) return {};
  if (!part.has("axis")) part.fail("axis", "it is missing. In three dimensions, add the axis, such as [0, 0, 1].");
  return part.direction("axis");
}

Field collide_field() {
  return field("collide", Kind::flag, "", "Whether its two ends, if solid, collide while it holds.")
      .otherwise_as("never for a joint at a point or on a line; else if they are drawn apart");
}

Field attached_field() {
  return number("attached", "1", "The share of the force that acts.").between(0, 1).otherwise("1").signal();
}

Field break_force_field() {
  return number("break_force", "N", "It is gone for good when the size of its force reaches this.")
      .positive()
      .or_infinite()
      .otherwise(R"("inf")");
}

Field via_field() {
  return field("via", Kind::attachments, "",
               "Points that it runs through without friction; what reaches one stops there. In the plane, an entry may "
               "instead be a wheel that it wraps.")
      .having({field("round", Kind::node, "",
                     "A wheel, or any node with a radius. The link may lift off it, and land again.")
                   .required(),
               field("clockwise", Kind::flag, "", "The way round, going from `a` to `b`.")
                   .as(Role::handed)
                   .otherwise("false")});
}

Field rayleigh_field() {
  return field("rayleigh", Kind::flag, "", "Whether the scene's `damping` adds β·k to its damper.").otherwise("true");
}

Fields loss_fields() {
  return {
      number("loss_factor", "1", "η, as for rubber: its stiffness is k·(1 + i·η) at every frequency.").non_negative(),
      number("loss_frequency", "Hz", "A run needs it, and has the damper η·k/(2π·`loss_frequency`).")
          .positive()
          .needs({"loss_factor"})};
}

ProportionalDamping ProportionalDamping::read(PartBuilder& part) {
  if (!part.has("loss_factor")) return {part.stiffness_damping()};
  Model& model = part.model();
  model.has_loss_factors = true;
  const double factor = part.number("loss_factor");
  if (!part.has("loss_frequency") && factor > 0 && model.unfit_to_run.empty())
    model.unfit_to_run.emplace_back(part.place_of("loss_factor")).message =
        "no damper loses the same share of its energy at every frequency, so a run needs to know at which one to match "
        R"(it. Add "loss_frequency", such as the natural frequency that `hooke modes` gives.)";
  return {part.stiffness_damping(), factor, 1 / (2 * std::numbers::pi * part.number_or("loss_frequency", INFINITY))};
}

std::vector<Surfaces::Piece> planar_pieces(const Model& model, int node) {
  const Node& own = model.nodes[node];
  if (own.compound >= 0) return model.surfaces.compounds[own.compound];
  return {{own.outline >= 0 ? model.surfaces.outlines[own.outline] : Outline{{0, 0}}, own.radius}};
}

PartType device_type(const char* name, const char* summary, const char* details, const Fields& fields,
                     std::vector<OutputDeclaration> outputs, void (*build)(PartBuilder&)) {
  return {.declaration = {.type = name,
                          .group = "Devices",
                          .summary = summary,
                          .details = details,
                          .fields = Fields{field("on", Kind::attachment, "", "Where it acts.").required()} + fields +
                                    drawing_fields(),
                          .outputs = std::move(outputs)},
          .build = build};
}

Attachment carrier(PartBuilder& part) {
  Attachment on = part.attachment("on");
  if (!part.node_of(on).has_mass()) part.warn("on", "it acts on a point that no force can move.");
  return on;
}

std::vector<double> first_axis(int dimensions) {
  std::vector<double> axis(dimensions);
  axis[0] = 1;
  return axis;
}

void require_frame(PartBuilder& part, std::string_view name, const Attachment& attachment) {
  if (part.node_of(attachment).kind == Node::Kind::particle)
    part.fail(name, "'" + part.model().directory.node_name(attachment.node) +
                        "' is a particle, which has no angle to turn. Make it a body or a wheel.");
}

}  // namespace hooke
