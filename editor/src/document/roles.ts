// What a move, a turn or a mirror does to a field, by the role that the engine declares for it.

import type { FieldDeclaration } from "../engine/types";
import { tidy } from "../math/vectors";
import { membersIn } from "../model/declarations";
import type { Json, JsonObject } from "../model/scene";
import { isList, isObject } from "../model/scene";
import { isFormula, negated, withOffset } from "./formulas";
import type { Motion } from "./motion";
import { movePoint, turnVector } from "./motion";
import type { Pose } from "./pose";
import { unitOfQuantity } from "./quantities";
import { mirroredOrientation, mirroredSpin } from "./space/orientations";

/** Turns a written vector. Expressions stay expressions, since they may be signals. */
export function turnedField(written: Json, motion: Motion, pose: Pose): Json {
  if (!isList(written)) return written;
  if (!motion.turn) return written.map((item, axis) => (axis === motion.flip ? negated(item) : item));
  const items = written.map((item) =>
    typeof item === "string" && !unitOfQuantity(item, pose.scene.parameters) ? item : pose.number(item),
  );
  if (items.every((item) => typeof item === "number")) return tidy(turnVector(motion, items));
  const columns = items.map((_, axis) =>
    tidy(
      turnVector(
        motion,
        items.map((_, other) => Number(other === axis)),
      ),
    ),
  );
  const sum = (factors: number[]) =>
    factors.flatMap((factor, axis) => (factor && items[axis] ? `${factor} * (${items[axis]})` : [])).join(" + ") || 0;
  return items.map((_, row) => sum(columns.map((column) => column[row])));
}

export function placed(written: Json | undefined, motion: Motion, pose: Pose): Json {
  // In a mirror, a formula's parameters move the point the other way.
  const reflect = (item: Json, axis: number) =>
    axis === motion.flip && isFormula(item, pose.scene) ? negated(item) : item;
  return pose.rewritten(
    isList(written) ? written.map(reflect) : written,
    movePoint(motion, pose.vector(written)),
    Math.hypot(...(motion.shift ?? motion.centre ?? [])),
  );
}

/** The right arrow still drives a mirrored car to the right. */
const steeredByKeys = /\(left\d* - right\d*\)$/;

export interface Transform {
  motion: Motion;
  pose: Pose;
  /** The frame that the part's `local` fields are in turns with it. */
  isFrameCarried: boolean;
}

export function turnedAngle(written: Json | undefined, turn: number, pose: Pose): Json {
  const angle = pose.number(written) + turn;
  const isKept = Number.isNaN(angle) || isFormula(written, pose.scene);
  return isKept ? withOffset(String(written), turn, 1) : tidy([angle], 1)[0];
}

/** The defaults that depend on the dimensions, which declarations give in words. */
export const defaultVectors: Record<string, number[] | undefined> = { "the origin": [], x: [1, 0, 0], y: [0, 1, 0] };

/** Undefined if the field stays as it is. */
function transformedField(object: JsonObject, field: FieldDeclaration, transform: Transform): Json | undefined {
  const { motion, pose, isFrameCarried } = transform;
  const { role, kind } = field;
  if (field.dimensions && field.dimensions !== pose.dimensions) return undefined;
  const isExcluded = field.excludes.some((name) => object[name] !== undefined);
  const fallback = isExcluded ? undefined : defaultVectors[field.defaultNote]?.slice(0, pose.dimensions);
  const value = object[field.name] ?? fallback;
  if (role === "angle" && motion.turn) return turnedAngle(value, motion.turn, pose);
  if (value === undefined) return undefined;
  const each = (change: (vector: Json) => Json) =>
    kind === "points" && isList(value) ? value.map(change) : change(value);
  if (role === "point") return each((point) => placed(point, motion, pose));
  if (motion.shift) return undefined;
  if (role === "direction" || (role === "local" && !(isFrameCarried && motion.turn))) {
    const turned = each((vector) => turnedField(vector, motion, pose));
    // A mirrored outline keeps its winding.
    return kind === "points" && isList(turned) && motion.flip !== undefined ? turned.toReversed() : turned;
  }
  if (role === "handed" && isList(value))
    return motion.flip === undefined ? turnedField(value, motion, pose) : mirroredSpin(value, motion.flip);
  if (field.name === "orientation" && isObject(value))
    return motion.flip === undefined ? undefined : mirroredOrientation(value, motion.flip);
  if (role === "angle" || role === "handed")
    return motion.flip === undefined || steeredByKeys.test(String(value)) ? undefined : negated(value);
  const inner = (item: Json) => (isObject(item) ? transformedFields(item, membersIn(field, item), transform) : item);
  if (kind === "object" && isList(value)) return value.map(inner);
  return isObject(value) && kind !== "attachment" ? inner(value) : undefined;
}

/** The same object if none of its fields has anything to change. */
export function transformedFields<T extends JsonObject>(
  object: T,
  fields: readonly FieldDeclaration[],
  transform: Transform,
): T {
  const changed = fields
    .map((field) => [field.name, transformedField(object, field, transform)] as const)
    .filter(([name, value]) => value !== undefined && value !== object[name]);
  return changed.length > 0 ? { ...object, ...Object.fromEntries(changed) } : object;
}
