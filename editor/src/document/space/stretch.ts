// Resizes a body in space along one of its own axes, and keeps what is on its faces there.

import { distance, dot, minus, moved, scaled, type Vector } from "../../math/vectors";
import { hasMeetingPoint } from "../../model/declarations";
import { nodeNameOf } from "../../model/nodes";
import { isObject, type Json, type JsonObject, type Part, type Scene } from "../../model/scene";
import { isPrescribed, traitsOf } from "../../model/traits";
import { Pose } from "../pose";
import { repairParts } from "../repair";
import { isStageMount } from "../stages";
import { withAttachments } from "../transform";

export interface Stretch {
  /** A unit vector in the body's own axes, out of the side that moves. */
  way: Vector;
  /** From the centre to that side, before and after. */
  half: number;
  newHalf: number;
  /** The centre stays where it is, and else the opposite side does. */
  isCentred: boolean;
  /** The body's new shape. */
  fields: JsonObject;
}

const isJoint = (part: Part): boolean => Boolean(traitsOf(part.type).joins) || isStageMount(part);

/** The nodes that ride on one, short of the body that is stretched. None if they are also held by the world. */
function ridersOf({ parts }: Scene, first: string | undefined, body: string | undefined): Set<string | undefined> {
  const riders = new Set([first]);
  for (const name of riders) {
    if (name === undefined || isPrescribed(parts.find(({ id }) => id === name)?.type)) return new Set();
    for (const ends of parts.filter(isJoint).map(({ a, b }) => [nodeNameOf(a), nodeNameOf(b)]))
      if (ends.includes(name) && !ends.includes(body)) riders.add(ends[0]).add(ends[1]);
  }
  return riders;
}

export function stretched(pose: Pose, index: number, { way, half, newHalf, isCentred, fields }: Stretch): Scene {
  const { scene } = pose;
  const { id } = scene.parts[index];
  const growth = newHalf - half;
  const shift = pose.inWorld(id, scaled(way, isCentred ? 0 : growth));
  /** Points within the body keep their share of it, and those beyond it their distance. */
  const carried = (at: Vector) => moved(at, way, growth * Math.max(-1, Math.min(1, dot(at, way) / half)));
  const isOnBody = (end: Json | undefined): end is JsonObject => id !== undefined && isObject(end) && end.node === id;

  const shifts = new Map<string | undefined, Vector>();
  for (const joint of scene.parts.filter((part) => isJoint(part) && !hasMeetingPoint(part))) {
    const [near, far] = isOnBody(joint.a) ? [joint.a, joint.b] : [joint.b, joint.a];
    if (!isOnBody(near)) continue;
    const at = pose.vector(near.at);
    const travel = moved(shift, pose.inWorld(id, minus(carried(at), at)));
    if (distance(travel, []) > 1e-9 * half)
      for (const name of ridersOf(scene, nodeNameOf(far), id)) shifts.set(name, travel);
  }
  const shifted = (part: Part, by: Vector): Part =>
    by.some(Boolean)
      ? { ...part, position: pose.rewritten(part.position, moved(pose.vector(part.position), by), half) }
      : part;
  const touched = new Set<number>();
  const parts = scene.parts.map((part, other) => {
    if (other === index) return { ...shifted(part, shift), ...fields };
    if (part.id !== undefined && shifts.has(part.id)) return shifted(part, shifts.get(part.id) ?? []);
    return withAttachments(part, (end) => {
      const name = nodeNameOf(end);
      if (name !== undefined && (name === id || shifts.has(name))) touched.add(other);
      return isOnBody(end) && end.at ? { ...end, at: pose.rewritten(end.at, carried(pose.vector(end.at)), half) } : end;
    });
  });
  return repairParts(pose, new Pose({ ...scene, parts }, pose.files), (other) => touched.has(other));
}
