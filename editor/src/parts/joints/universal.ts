import type { Editing } from "../../document/part-editing";
import { colorOf } from "../../draw/palette";
import { sizeOf } from "../../figures/joint";
import { addTie, axisOn, jointSolid } from "../../figures/space/joint";
import type { Vector } from "../../math/vectors";
import type { PartModule } from "../module";

/** A cross, with one arm on the axis of each end. */
const solid = jointSolid((solid, { fields }, a, b) => {
  const { stage } = solid;
  const size = sizeOf(stage, 6.5);
  const arm = (axis: Vector, color: string) => solid.drum(b, axis, 2 * size, 0.45 * size, colorOf(fields) ?? color);
  arm(axisOn(stage, fields.a, fields.axis_a ?? [1, 0, 0]), stage.palette.metal);
  arm(axisOn(stage, fields.b, fields.axis_b ?? [0, 1, 0]), stage.palette.driver);
  addTie(solid, a, b);
});

/** The roles take both axes to be in the frame of `a`, but the second is in that of `b`, which has turned with it. */
const transform: Editing["transform"] = (joint, { part }, { turn }) =>
  turn ? { ...joint, axis_b: part.axis_b } : joint;

export default {
  traits: { joins: "points" },
  drawing: { layer: "joints", solid },
  editing: { transform },
} satisfies PartModule;
