// A written `orientation`, and what a turn or a mirror does to it.

import { composed, spatialAxes } from "../../math/rotations";
import { rounded, scaled, tidy, unit, type Vector } from "../../math/vectors";
import { isList, isObject, type Json, type JsonObject, type Part, without } from "../../model/scene";
import { isFormula, negated } from "../formulas";
import type { Motion } from "../motion";
import type { Pose } from "../pose";
import { Refusal } from "../refusal";

/** Undefined if it is no turn. */
export function orientationField(rotation: Vector): JsonObject | undefined {
  const degrees = rounded((Math.hypot(...rotation) * 180) / Math.PI, 12);
  return degrees < 1e-9 ? undefined : { axis: tidy(unit(rotation)), angle: `${degrees} deg` };
}

export function withOrientation(part: Part, rotation: Vector): Part {
  const orientation = orientationField(rotation);
  return orientation ? { ...part, orientation } : without(part, "orientation");
}

/** The part with its `orientation` turned further, about the world's axes. */
export function reoriented(part: Part, { turn = 0, axis = spatialAxes[2] }: Motion, pose: Pose): Part {
  const values = isObject(part.orientation) ? Object.values(part.orientation).flat() : [];
  if (values.some((value) => isFormula(value, pose.scene)))
    throw new Refusal(`The orientation of ${part.id ?? part.type} is a formula. Change it in its form.`);
  return withOrientation(part, composed(scaled(axis, turn), pose.rotation(part.orientation)));
}

/** A mirror keeps a turn about its normal, and reverses those about the other two axes. */
export const mirroredSpin = (vector: readonly Json[], flip: number): Json[] =>
  vector.map((item, axis) => (axis === flip ? item : negated(item)));

export function mirroredOrientation({ axis, angle, quaternion, rpy }: JsonObject, flip: number): JsonObject {
  if (isList(axis)) return { axis: mirroredSpin(axis, flip), angle };
  if (isList(quaternion)) return { quaternion: [quaternion[0], ...mirroredSpin(quaternion.slice(1), flip)] };
  return isList(rpy) ? { rpy: mirroredSpin(rpy, flip) } : {};
}
