// Keeps joints and written lengths true after nodes have moved.

import { distance, dot, minus, moved, rounded, type Vector } from "../math/vectors";
import { wrappedLength } from "../math/wrapping";
import { hasMeetingPoint } from "../model/declarations";
import { isRim } from "../model/nodes";
import { isList, isObject, type Json, type Part, type Scene, without } from "../model/scene";
import { hasFrame, traitsOf } from "../model/traits";
import { isFormula, withOffset } from "./formulas";
import { editingOf, type PosedPart } from "./part-editing";
import type { Pose } from "./pose";

const differs = (a: Vector, b: Vector): boolean => distance(a, b) > 1e-9 * Math.max(Math.hypot(...a), Math.hypot(...b));

function pathLength({ part, pose }: PosedPart): number {
  const ends = [part.a, ...(isList(part.via) ? part.via : []), part.b];
  return wrappedLength(ends.map((end) => ({ point: pose.point(end), rim: isRim(end) ? pose.rim(end) : 0 })));
}

/** Moves whichever end can move so as to close `gap`, which is from `a` to `b`. */
function closed({ part, pose }: PosedPart, gap: Vector): Part {
  const freedom = (end: Json | undefined) =>
    isList(end) ? 3 : isObject(end) ? 2 : Number(hasFrame(pose.scene.parts.find(({ id }) => id === end)?.type));
  const end = freedom(part.a) >= freedom(part.b) ? "a" : "b";
  if (freedom(part[end]) === 0) return part;
  return { ...part, [end]: pose.attachmentAt(part[end], moved(pose.point(part[end]), gap, end === "a" ? 1 : -1)) };
}

/** Brings a joint's two ends together again. They may stay apart along `freeAxis`, a unit vector in world axes. */
export function closeJoint(now: PosedPart, freeAxis?: Vector): Part {
  const { part, pose } = now;
  // Such a joint is closed wherever its nodes are.
  if (part.a === undefined || hasMeetingPoint(part)) return part;
  const a = pose.point(part.a);
  let gap = minus(pose.point(part.b), a);
  if (freeAxis) gap = moved(gap, freeAxis, -dot(gap, freeAxis));
  return differs(a, moved(a, gap)) ? closed(now, gap) : part;
}

/** As the muscle tool writes it: a length, times how it pulses. */
const pulsingLength = /^[\d.e-]+(?= \* \(1 \+ )/;

function repairedLength(was: PosedPart, now: PosedPart): Part {
  const { part, pose } = now;
  const [before, after] = [pathLength(was), pathLength(now)];
  if (!differs([before], [after]) || !(after > 0)) return part;
  if (typeof part.rest_length === "string") {
    const grown = (length: string) => String(rounded((Number(length) * after) / (before || after), 4));
    return { ...part, rest_length: part.rest_length.replace(pulsingLength, grown) };
  }
  // A ram or a winch goes on moving as it did, from its new length.
  if (typeof part.length === "string" && Number.isNaN(pose.number(part.length)))
    return /\blength0\b/.test(part.length) ? part : { ...part, length: withOffset(part.length, after - before, after) };
  if (traitsOf(part.type).isRigidLink) return without(part, "length");
  // A string or a chain keeps its slack.
  const length = pose.number(part.length) + after - before;
  if (!(length > 0)) return without(part, "length");
  const written = part.length;
  return {
    ...part,
    length: isFormula(written, pose.scene) ? withOffset(written, after - before, length) : rounded(length, 11),
  };
}

function repairedPart(was: PosedPart, now: PosedPart): Part {
  const { type, length, rest_length: rest } = now.part;
  const { repair } = editingOf(type);
  if (repair) return repair(was, now);
  if (traitsOf(type).joins) return closeJoint(now);
  const hasLength = length !== undefined || (typeof rest === "string" && pulsingLength.test(rest));
  return hasLength && now.part.a !== undefined ? repairedLength(was, now) : now.part;
}

/** `after`'s scene, with the chosen parts fitted to its pose as they fitted `before`. Both have the same parts. */
export function repairParts(before: Pose, after: Pose, isChosen: (index: number) => boolean): Scene {
  const parts = after.scene.parts.map((part, index) =>
    isChosen(index) ? repairedPart({ part: before.scene.parts[index], pose: before }, { part, pose: after }) : part,
  );
  return { ...after.scene, parts };
}
