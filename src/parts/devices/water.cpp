// Each shape displaces the volume V under the surface. At that volume's centre, which moves at w against the current,
//
//     force = −density·V·gravity − ½·density·drag_coefficient·A·|w|·w
//
// with A the wet part's area as seen along w. Its spin ω is damped as that of a flat paddle which reaches as far, R,
// from the axis of spin and is as long, L, along it:
//
//     torque = −¼·density·drag_coefficient·(V/V_whole)·L·R⁴·|ω|·ω

#include <memory>
#include <numbers>
#include <variant>

#include "base/format.hpp"
#include "base/tolerances.hpp"
#include "geometry/immersion.hpp"
#include "parts/fluid.hpp"

namespace hooke {
namespace {

struct WetShape {
  std::variant<immersion::Circle, immersion::Polygon, immersion::Polyhedron, immersion::Round> form;
  Xyz<> centre{};                ///< in its node's axes
  std::vector<Xyz<>> corners{};  ///< from there; it is all within `radius` of their hull
  double radius = 0, reach = 0, volume = 0;

  /// L·R⁴, about a unit axis. In the plane, L is one.
  template <class T>
  [[nodiscard]] T paddle(const Xyz<T>& axis, bool is_spatial) const {
    using immersion::greater, immersion::root;
    T ahead(0.0), behind(0.0), square(0.0);
    for (const Xyz<>& corner : corners) {
      const T along = dot(axis, corner);
      ahead = greater(ahead, along);
      behind = greater(behind, -along);
      square = greater(square, dot(corner, corner) - along * along);
    }
    const auto* round = std::get_if<immersion::Round>(&form);
    const T ends =
        round != nullptr && round->has_flat_ends ? root(1.0 - dot(axis, round->axis) * dot(axis, round->axis)) : T(1.0);
    const T farthest = root(square) + radius, length = is_spatial ? ahead + behind + 2 * radius * ends : T(1.0);
    return length * farthest * farthest * farthest * farthest;
  }
};

using WetShapes = std::vector<WetShape>;

struct Floater {
  Attachment node;
  std::shared_ptr<const WetShapes> shapes;
  Xyz<> up;
  double level, drag_coefficient;
  double density;  ///< times the thickness, in the plane
  VectorSignal current, gravity;

  /// Calls `take(arm, lift, drag, current)` for each shape that is wet.
  template <class T, class Take>
  void for_each_load(const EvalContext<T>& context, const BodyFrame<T>& frame, const Take& take) const {
    const bool is_spatial = context.dimensions == 3;
    const auto in_space = [&](const Vector<T>& vector) {
      return Xyz<T>{vector[0], vector[1], is_spatial ? vector[2] : T(0.0)};
    };
    const auto in_scene = [&](const Xyz<T>& vector) {
      return is_spatial ? vector_of(vector) : Vector<T>(vector.x, vector.y);
    };
    const Xyz<T> x =
        is_spatial ? frame.in_world(unit_xyz(0)) : in_space(turned(Vector<T>(T(1.0), T(0.0)), frame.rotation().value));
    const Xyz<T> y = is_spatial ? frame.in_world(unit_xyz(1)) : Xyz<T>{-x.y, x.x, T(0.0)};
    const Matrix3<T> axes{{x, y, cross(x, y)}};
    const immersion::Surface<T> about_node{axes.into(xyz_as<T>(up)), level - dot(up, in_space(frame.origin()))};

    for (const WetShape& shape : *shapes) {
      const T depth = about_node.depth(shape.centre);
      if (value_of(depth) <= -shape.reach) continue;
      const immersion::Surface<T> surface{about_node.up,
                                          value_of(depth) > 2 * shape.reach ? T(2 * shape.reach) : depth};
      const immersion::Volume<T> wet = std::visit([&](const auto& form) { return form.volume(surface); }, shape.form);
      if (!(value_of(wet.size) > tolerance::exact_solve * shape.volume)) continue;
      const Vector<T> arm = in_scene(axes * (shape.centre + (1.0 / wet.size) * wet.moment)), flow = current(context);
      const Vector<T> w = frame.velocity_at(arm) - flow, spin = frame.spin();
      Wrench<T> drag(context.dimensions);
      if (value_of(dot(w, w)) > 0) {
        const Xyz<T> way = axes.into(in_space(direction_of(w)));
        const T area = std::visit([&](const auto& form) { return form.area(surface, way); }, shape.form);
        drag.force = (-0.5 * density * drag_coefficient * area * norm(w)) * w;
      }
      if (value_of(dot(spin, spin)) > 0) {
        const Xyz<T> axis = is_spatial ? axes.into(xyz_of(direction_of(spin))) : xyz_as<T>(unit_xyz(2));
        drag.torque = (-0.25 * density * drag_coefficient * wet.size / shape.volume * shape.paddle(axis, is_spatial) *
                       norm(spin)) *
                      spin;
      }
      take(arm, (-density * wet.size) * gravity(context), drag, flow);
    }
  }

  /// Only its slopes count: those of shapes at the surface, at their terminal speed or the present one.
  template <class T>
  void add_stiffest(const EvalContext<T>& context, const BodyFrame<T>& frame) const {
    const double weight = value_of(norm(gravity(context))), mass = context.mass[node.first];
    const double speed = value_of(norm(frame.velocity() - current(context)));
    for (const WetShape& shape : *shapes) {
      const double area = context.dimensions == 3 ? std::numbers::pi * shape.reach * shape.reach : 2 * shape.reach;
      const double factor = density * drag_coefficient * area;
      const double damping = factor * speed + std::sqrt(2 * factor * weight * std::max(mass, density * shape.volume));
      frame.add_force(frame.velocity(), T(-damping));
      frame.add_force(frame.origin(), T(-density * weight * area));
    }
  }

  template <class T>
  void apply(const EvalContext<T>& context) const {
    const BodyFrame frame(context, node);
    for_each_load(context, frame,
                  [&](const Vector<T>& arm, const Vector<T>& lift, const Wrench<T>& drag, const Vector<T>& /*flow*/) {
                    frame.add_force(lift + drag.force, T(1.0), arm);
                    frame.add_torque(drag.torque);
                  });
    if (context.is_stiffest) add_stiffest(context, frame);
  }
  void add_power(const EvalContext<double>& context, Power& power) const {
    const BodyFrame frame(context, node);
    using V = Vector<double>;
    for_each_load(context, frame, [&](const V& arm, const V& lift, const Wrench<double>& drag, const V& flow) {
      power.supplied += dot(lift, frame.velocity_at(arm)) + dot(drag.force, flow);
      power.dissipated -= dot(drag.force, frame.velocity_at(arm) - flow) + dot(drag.torque, frame.spin());
    });
  }
};

WetShapes planar_wet_shapes(const Model& model, int node) {
  WetShapes shapes;
  for (const auto& [outline, radius] : planar_pieces(model, node)) {
    immersion::Polygon polygon;
    for (const auto& [x, y] : outline) polygon.corners.push_back({x, y, 0});
    if (polygon.corners.size() == 1) {
      shapes.push_back({immersion::Circle{radius}, polygon.corners[0], {{}}, radius});
      continue;
    }
    const immersion::Volume whole = polygon.volume(immersion::Surface<double>{{}, 1});
    const Xyz<> centre = 1 / whole.size * whole.moment;
    for (Xyz<>& corner : polygon.corners) corner = corner - centre;
    shapes.push_back({polygon, centre, polygon.corners});
  }
  return shapes;
}

WetShapes spatial_wet_shapes(const Model& model, int node) {
  const Node& own = model.nodes[node];
  if (own.compound < 0) return {{immersion::Round{{}, own.radius, 0, false}, {}, {{}}, own.radius}};
  const Solid& solid = *model.surfaces.solids[own.compound];
  WetShapes shapes;
  for (const Solid::Piece& piece : solid.pieces) {
    const auto from_centre = [&](IndexRange range) {
      std::vector<Xyz<>> corners;
      for (const Xyz<>& corner : solid.vectors(range)) corners.push_back(corner - piece.centre);
      return corners;
    };
    immersion::Polyhedron polyhedron;
    for (const int feature : piece.features)
      if (solid.features[feature].corners.size() > 0)
        polyhedron.faces.push_back(from_centre(solid.features[feature].corners));
    WetShape& shape = shapes.emplace_back(WetShape{polyhedron, piece.centre, from_centre(piece.corners), piece.radius});
    if (piece.radius > 0)
      shape.form = immersion::Round{direction_of(shape.corners[0]), piece.radius, norm(shape.corners[0]),
                                    piece.form == Solid::Piece::Form::cylinder};
  }
  return shapes;
}

/// Those that have a volume.
WetShapes wet_shapes(const Model& model, int node) {
  WetShapes shapes = model.dimensions == 2 ? planar_wet_shapes(model, node) : spatial_wet_shapes(model, node);
  for (WetShape& shape : shapes) {
    for (const Xyz<>& corner : shape.corners) shape.reach = std::max(shape.reach, norm(corner) + shape.radius);
    const immersion::Surface<double> above{unit_xyz(1), 2 * shape.reach};
    shape.volume = std::visit([&](const auto& form) { return form.volume(above).size; }, shape.form);
  }
  std::erase_if(shapes, [](const WetShape& shape) { return !(shape.volume > 0); });
  return shapes;
}

void build_water(PartBuilder& part) {
  const Model& model = part.model();
  BuildContext& build = part.build();
  if (build.water.has_value()) part.fail("type", "the scene has water already. Keep one.");
  part.measure_height(part.height_probe(std::nullopt));
  const WaterBody water{part, part.number("level"), part.number("density"), part.vector_signal("current")};
  const double density = water.density * (model.dimensions == 2 ? part.number("thickness") : 1);
  const double drag_coefficient = part.number("drag_coefficient");
  part.require_sound();
  build.water = water;
  std::vector<double> up = build.up();
  up.resize(3);

  std::shared_ptr<const WetShapes> shapes;
  std::vector<int> unbuoyed;
  for (int node = 0; node < model.named_nodes; ++node) {
    if (node == 0 || &model.nodes[node] != &model.nodes[node - 1])
      shapes = std::make_shared<WetShapes>(wet_shapes(model, node));
    if (shapes->empty() && model.nodes[node].has_mass()) unbuoyed.push_back(node);
    if (shapes->empty() || !model.nodes[node].has_mass()) continue;
    part.forget_touched();
    part.touch(node);
    part.depend_on(model.gravity);
    const Attachment centre = model.centre_of(node);
    part.add(Floater{centre, shapes, xyz_of(up), water.level, drag_coefficient, density, water.current_at(part, centre),
                     model.gravity});
  }
  if (!unbuoyed.empty() && !build.batch_numbers.contains(typeid(Floater)))
    part.warn("type", formatted(R"(no node has a volume, so none floats. Give '{}' a "radius" or a "shape".)",
                                model.directory.node_name(unbuoyed[0])));
}

}  // namespace

PartType water_type() {
  const Fields fields = {
      number("level", "m", "The height of its surface.").otherwise("0"),
      number("density", "kg/m^3", "Of the water.").non_negative().otherwise("1000"),
      field("current", Kind::vector, "m/s", "Its velocity. It may use `height`.")
          .as(Role::direction)
          .signal()
          .otherwise_as("still"),
      number("drag_coefficient", "1", "On a shape's wet area, as seen along the flow.").non_negative().otherwise("0.5"),
      number("thickness", "m", "Of every shape, into the page.").positive().otherwise("1").planar(),
  };
  return {
      .declaration = {.type = "water",
                      .group = "Contact",
                      .summary = "Fills all below a level, and buoys and drags every shape in it.",
                      .details = "Each shape of a body counts by itself, at the centre of its wet volume. Parachutes, "
                                 "fins and balloons under it use its density and current. It has no waves and no "
                                 "added mass. [Equations](equations.md#air-and-water) has the forces.",
                      .fields = fields + drawing_fields(),
                      .dimensions = {2, 3}},
      .build = build_water,
      .stage = PartType::Stage::tanks};
}

}  // namespace hooke
