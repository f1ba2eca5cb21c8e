// Two wheels that roll on each other without slip. With p = b − a and the common axis n, the pitch point is
//
//     P = a + p/(1 + ratio), or for a ring P = a − p/(ratio − 1)
//     rate = t·(v_b(P) − v_a(P)), with t = n × p/|n × p|
//
// As the constraint is on the rate alone, gears that are attached in mid-run mesh wherever they are.

#include "base/format.hpp"
#include "base/tolerances.hpp"
#include "parts/joints/joint.hpp"

namespace hooke {
namespace {

struct Gear : Joint {
  Attachment a, b;
  std::vector<double> axis;  ///< axial, in `a`'s frame
  double pitch_share;        ///< of p, from `a`

  /// What a unit tooth force does to `b`, at its centre.
  template <class T>
  [[nodiscard]] Wrench<T> unit(const Pair<T>& ends) const {
    const Vector<T> tangent = direction_of(about(ends.a.frame.axial_in_world(axis), ends.offset));
    return {tangent, T(pitch_share - 1) * moment(ends.offset, tangent)};
  }
  template <class T>
  void residual(const EvalContext<T>& context, Measure<T>* rows) const {
    const Pair<T> ends(context, a, b);
    const auto [tangent, torque] = unit(ends);
    rows[0] = {T(0.0), dot(tangent, ends.velocity) + dot(torque, ends.b.frame.spin()) -
                           pitch_share * dot(moment(ends.offset, tangent), ends.a.frame.spin())};
  }
  template <class T>
  void apply_multipliers(const EvalContext<T>& context, const double* forces) const {
    const Pair<T> ends(context, a, b);
    Wrench<T> load(context.dimensions);
    load.add(T(forces[0]), unit(ends));
    load.act_between(ends);
  }
  void set_bounds(const EvalContext<double>& context, Constraint* rows) const {
    switch_rows(context, rows, Constraint::Kind::friction);
  }
  [[nodiscard]] Wrench<double> reaction(const Evaluation& evaluation) const {
    Wrench<double> load(evaluation.context.dimensions);
    load.add(evaluation.multipliers[first_row], unit(Pair(evaluation.context, a, b)));
    return load;
  }
  [[nodiscard]] double output(int /*which*/, const Evaluation& evaluation) const {
    return force(evaluation.multipliers);
  }
};

void build_gear(PartBuilder& part) {
  const auto [a, b] = part.ends();
  require_frame(part, "a", a);
  require_frame(part, "b", b);
  part.drawn_link()->collides = part.drawn_link()->collides.value_or(false);
  const double ratio = part.number("ratio");
  const bool is_internal = part.flag("internal");
  if (is_internal && ratio <= 1)
    part.fail("ratio", R"(a ring has more teeth than the gear inside it. Make "b" the ring, and the ratio above 1.)");
  const std::vector<double> axis = part.dimensions() == 3 ? read_turning_axis(part) : std::vector{1.0};
  const EvalContext<double> drawn = part.build().drawn();
  const Pair ends(drawn, a, b);
  if (norm(about(ends.a.frame.axial_in_world(axis), ends.offset)) <= tolerance::closed_gap * norm(ends.offset))
    part.fail("b", "the two gears are on one axis, so they have no pitch point. Move them apart, or use a `coupling`.");
  for (const Attachment& end : {a, b}) {
    const auto [first, last] = part.build().hinge_axes.equal_range(end.node);
    const auto is_along = [&](const auto& hinge) {
      return norm(cross(hinge.second, xyz_of(ends.a.frame.axial_in_world(axis)))) < tolerance::closable_gap;
    };
    if (first != last && part.node_of(end).has_mass() && std::none_of(first, last, is_along))
      part.fail("axis",
                formatted("'{}' is hinged about another axis. Give that one; for bevel gears, use a `coupling`.",
                          part.model().directory.node_name(end.node)));
  }
  part.add(Gear{Joint::read(part, 1, 1), a, b, axis, 1 / (is_internal ? 1 - ratio : 1 + ratio)});
}

}  // namespace

PartType gear_type() {
  PartType type = joint_type(
      "gear", "Meshes two bodies, which turn about parallel axes.",
      "The pitch point divides the line of their centres as 1 to `ratio`. The tooth force acts there along the common "
      "tangent, so bearings feel it and planets orbit. It holds nothing together: give each gear a hinge.",
      {number("ratio", "1", "`b`'s teeth over `a`'s.").positive().required(),
       field("internal", Kind::flag, "", "`b` is a ring round `a`.").otherwise("false"), turning_axis_field()},
      {{"force", "N", "The size of the tooth force."}}, build_gear);
  Fields& fields = type.declaration.fields;
  std::erase_if(fields, [](const Field& declared) { return declared.name == "at"; });
  fields[0] = field("a", Kind::attachment, "", "One gear's centre. A position is that of a fixed gear.").required();
  fields[1].help = "The other's.";
  type.declaration.dimensions = {2, 3};
  type.stage = PartType::Stage::couplings;
  return type;
}

}  // namespace hooke
