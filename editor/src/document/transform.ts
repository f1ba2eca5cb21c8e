// Moves, turns and mirrors parts.

import { attachmentsOf, fieldsOf, hasMeetingPoint, isAttaching } from "../model/declarations";
import { isRim, nodeNameOf } from "../model/nodes";
import { ownerFinder } from "../model/owners";
import type { Json, Part, Scene } from "../model/scene";
import { isList, isObject } from "../model/scene";
import { hasFrame, isGenerator, isImported, isPrescribed, traitsOf } from "../model/traits";
import { type Motion, movePoint } from "./motion";
import { editingOf } from "./part-editing";
import { Pose } from "./pose";
import { rewriteScene } from "./references";
import { repairParts } from "./repair";
import { placed, transformedFields, turnedField } from "./roles";
import { reoriented } from "./space/orientations";
import { isStageMount } from "./stages";

/** The parts with nodes that move when these parts do: links bring their ends, and joints what rides on them. */
function carriedBy({ parts }: Scene, chosen: ReadonlySet<number>): Set<number> {
  const ownerOf = ownerFinder(parts);
  const owner = (end: Json | undefined) => ownerOf(nodeNameOf(end) ?? "") ?? -1;
  const isAtCentre = (part: Part, end: Json | undefined) =>
    isRim(end) || (typeof end === "string" && !(hasMeetingPoint(part) && hasFrame(parts[owner(end)]?.type)));
  const carried = new Set([...chosen].filter((index) => !isImported(parts[index].type)));
  for (const index of chosen) {
    for (const end of attachmentsOf(parts[index])) if (isAtCentre(parts[index], end)) carried.add(owner(end));
  }
  const joints = parts.filter((part) => traitsOf(part.type).joins || isStageMount(part));
  for (let count = -1; count < carried.size; ) {
    carried.delete(-1);
    count = carried.size;
    for (const joint of joints) {
      const { type, a, b } = joint;
      for (const [near, far] of [
        [a, b],
        [b, a],
      ]) {
        if (!carried.has(owner(near)) || owner(far) < 0) continue;
        if (isStageMount(joint) && isPrescribed(parts[owner(far)].type)) continue;
        const isFixedTo =
          isStageMount(joint) || traitsOf(type).joins === "frames" || isPrescribed(parts[owner(near)].type);
        if (isFixedTo || isAtCentre(joint, far)) carried.add(owner(far));
      }
    }
  }
  return carried;
}

export function withAttachments(part: Part, change: (attachment: Json) => Json): Part {
  const entries = fieldsOf(part.type).flatMap(({ name, kind }) => {
    const value = part[name];
    if (value === undefined || (kind !== "attachment" && kind !== "attachments")) return [];
    return [[name, kind === "attachments" && isList(value) ? value.map(change) : change(value)]];
  });
  return { ...part, ...Object.fromEntries(entries) };
}

/** Makes whatever names a node or link of a mirrored generator name its image. */
function withMirroredNames(scene: Scene, mirrored: ReadonlySet<number>, pose: Pose, flip: number): Scene {
  const ownerOf = ownerFinder(scene.parts);
  return rewriteScene(scene, (name, kind) => {
    const owner = (kind === "part" ? ownerOf(name) : undefined) ?? -1;
    const part = scene.parts[owner];
    if (!mirrored.has(owner) || name === part.id) return name;
    return editingOf(part.type).mirrorName?.(name, { part, pose }, flip) ?? name;
  });
}

/** The scene with these parts moved, and with its joints still closed. */
export function transformParts(pose: Pose, indices: Iterable<number>, motion: Motion): Scene {
  const { scene, files } = pose;
  const chosen = new Set(indices);
  const carried = carriedBy(scene, chosen);
  const ownerOf = ownerFinder(scene.parts);
  const owner = (end: Json | undefined) => ownerOf(nodeNameOf(end) ?? "") ?? -1;
  const isCarried = (end: Json | undefined) => carried.has(owner(end));
  const isTouched = (index: number) => carried.has(index) || attachmentsOf(scene.parts[index]).some(isCarried);

  const reversed = new Set<Json | undefined>();
  const transformed = scene.parts.map((part, index) => {
    if (!isTouched(index)) return part;
    const attached = withAttachments(part, (end) => {
      const wheel = end;
      if (isRim(wheel))
        return motion.flip !== undefined && isCarried(wheel) ? { ...wheel, clockwise: !wheel.clockwise } : wheel;
      if (!isCarried(end)) {
        const follows = typeof end !== "string" && (chosen.has(index) || traitsOf(part.type).joins);
        return follows ? pose.attachmentAt(end, movePoint(motion, pose.point(end))) : end;
      }
      return motion.flip !== undefined && isObject(end) && end.at
        ? { ...end, at: turnedField(end.at, motion, pose) }
        : end;
    });
    const ends = attachmentsOf(part);
    if (!carried.has(index) && !ends.every((end) => isList(end) || isCarried(end))) {
      const follows = hasMeetingPoint(part) && traitsOf(part.type).joins;
      return follows ? { ...attached, at: placed(part.at, motion, pose) } : attached;
    }
    // The first attachment may be left out, for the world.
    const first = part[fieldsOf(part.type).find(isAttaching)?.name ?? ""];
    const isFrameCarried = hasFrame(part.type) || (isCarried(first) && hasFrame(scene.parts[owner(first)].type));
    if (motion.flip !== undefined && traitsOf(part.type).hasHandedCoordinate) reversed.add(part.id);
    const fitted = transformedFields(attached, fieldsOf(part.type), { motion, pose, isFrameCarried });
    const moved = motion.axis && motion.turn && hasFrame(part.type) ? reoriented(fitted, motion, pose) : fitted;
    return editingOf(part.type).transform?.(moved, { part, pose }, motion, isFrameCarried) ?? moved;
  });
  const isReversed = (id: Json | undefined) => id !== undefined && reversed.has(id);
  const parts = transformed.map(
    (part) => (reversed.size > 0 && editingOf(part.type).reverse?.(part, isReversed)) || part,
  );
  // A generator that is strung between two ends moves with either, and so does what is joined to its nodes.
  const isStrung = (index: number) => index >= 0 && isGenerator(parts[index]) && attachmentsOf(parts[index]).length > 0;
  const isOnStrung = (index: number) =>
    attachmentsOf(parts[index]).some((end) => isStrung(owner(end)) && isTouched(owner(end)));
  const next = { ...scene, parts };
  const named = motion.flip === undefined ? next : withMirroredNames(next, carried, pose, motion.flip);
  return repairParts(pose, new Pose(named, files), (index) => isTouched(index) || isOnStrung(index));
}
