#include "parts/nodes/node.hpp"

namespace hooke {
namespace {

/// In space its θ is its `rotation`, and its `orientation` takes the place of a body's principal axes.
void place_anchor(PartBuilder& part) {
  const bool is_turned = part.has("angle") || part.has("rotation");
  const bool moves = part.has("displacement") || part.has("velocity") || part.has("acceleration");
  const std::vector<double> position = part.vector("position");
  part.build().add_node({.node = {.kind = Node::Kind::anchor, .is_driven = moves || is_turned},
                         .position = position,
                         .turns = part.dimensions() == 3 ? part.has("rotation") || part.has("orientation")
                                                         : part.dimensions() == 2 && part.has("angle"),
                         .to_principal = read_orientation(part)});
}

/// Anchors are moved in the order of the file, so what places one must have been placed already.
void check_leaders(PartBuilder& part, const Formula& formula, int coordinate) {
  const Model& model = part.model();
  const int own = part.entry().first_node;
  for (const Probe& probe : formula.probes) {
    if ((probe.kind == Probe::Kind::position && probe.coordinate == coordinate) ||
        (probe.reads_rotation() && probe.node == own && model.dofs.is_angle(coordinate)))
      part.fail(formula.field, "it depends on itself. Move the anchor by its \"velocity\" instead.");
    if (probe.node > own && model.nodes[probe.node].is_driven && !probe.follows_forces())
      part.fail(formula.field, "it follows '" + model.directory.node_name(probe.node) +
                                   "', which has not been moved yet. List that anchor before this one.");
  }
}

void add_drive(PartBuilder& part, Drive::Kind kind, int coordinate, const Signal& signal) {
  BuildContext& build = part.build();
  double& position = build.start.position[coordinate];
  part.model().drives.push_back({kind, coordinate, position, signal, part.label()});
  const double at_start = part.at_start(signal);
  if (const Formula* formula = signal.formula()) {
    if (kind == Drive::Kind::displacement) check_leaders(part, *formula, coordinate);
    const auto is_of_link = [](const Probe& probe) {
      return probe.kind > Probe::Kind::height && probe.gauge != nullptr;
    };
    if (kind != Drive::Kind::acceleration && formula->has_slope_in(is_of_link))
      part.fail(formula->field,
                R"(an anchor cannot follow the output of a link. Use those of nodes, or one of the "states".)");
    // Following another node takes that node's acceleration.
    part.model().has_feedback |= kind != Drive::Kind::acceleration && !formula->probes.empty();
    if (!std::isfinite(at_start)) part.fail(formula->field, "it has no finite value at t = 0. Give it one there.");
  }
  if (kind == Drive::Kind::displacement) position += at_start;
  if (kind == Drive::Kind::velocity) build.start.velocity[coordinate] = at_start;
}

void build_anchor(PartBuilder& part) {
  part.require_sound();
  const Attachment centre = part.model().centre_of(part.entry().first_node);
  for (const auto& [name, kind] :
       {std::pair{"displacement", Drive::Kind::displacement}, std::pair{"velocity", Drive::Kind::velocity},
        std::pair{"acceleration", Drive::Kind::acceleration}}) {
    if (!part.has(name)) continue;
    const VectorSignal signal = part.vector_signal(name);
    for (int axis = 0; axis < part.dimensions(); ++axis)
      add_drive(part, kind, centre.first + axis, signal.components[axis]);
  }
  if (part.has("angle")) add_drive(part, Drive::Kind::displacement, centre.angle, part.signal("angle"));
  if (!part.has("rotation")) return;
  const VectorSignal rotation = part.vector_signal("rotation");
  for (int axis = 0; axis < 3; ++axis)
    add_drive(part, Drive::Kind::displacement, centre.angle + axis, rotation.components[axis]);
}

}  // namespace

PartType anchor_type() {
  std::vector<OutputDeclaration> outputs = frame_outputs();
  std::erase_if(outputs, [](const OutputDeclaration& output) { return output.name == "mass"; });
  outputs.push_back({"fx", "N", "The force that the machine puts on it; likewise `fy`, `fz` and `f1`…"});
  return {
      .declaration = {.type = "anchor",
                      .group = "Nodes",
                      .summary = "A point that is fixed, or that moves as it is told. No force moves it.",
                      .details = "Whatever defaults to \"as drawn\" sees the anchor where it is at t = 0.",
                      .fields =
                          Fields{
                              field("position", Kind::vector, "m", "Before any displacement.")
                                  .as(Role::point)
                                  .otherwise_as("the origin")
                                  .starting(),
                              field("displacement", Kind::vector, "m", "From `position`.")
                                  .as(Role::direction)
                                  .signal()
                                  .excludes({"velocity", "acceleration"}),
                              field("velocity", Kind::vector, "m/s", "Its velocity.")
                                  .as(Role::direction)
                                  .signal()
                                  .excludes({"acceleration"}),
                              field("acceleration", Kind::vector, "m/s^2", "Its acceleration, from rest.")
                                  .as(Role::direction)
                                  .signal(),
                              number("angle", "rad", "Of its frame.").as(Role::angle).signal().otherwise("0").planar(),
                              orientation_field("Of its frame, before any rotation."),
                              field("rotation", Kind::vector, "rad",
                                    "The rotation vector by which it has turned from there, in world axes.")
                                  .as(Role::handed)
                                  .signal()
                                  .spatial(),
                          } +
                          drawing_fields(),
                      .outputs = outputs},
      .build = build_anchor,
      .place = place_anchor,
      .stage = PartType::Stage::anchors};
}

}  // namespace hooke
