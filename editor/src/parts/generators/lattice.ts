// A lattice is laid along the axes. Mirrored, it is numbered from its other side; turned, it has a `deflection`.

import type { Motion } from "../../document/motion";
import { movePoint, turnVector } from "../../document/motion";
import type { PosedPart } from "../../document/part-editing";
import type { Pose } from "../../document/pose";
import { Refusal } from "../../document/refusal";
import { engine } from "../../engine/page-engine";
import type { Vector } from "../../math/vectors";
import { distance, minus, moved, rounded } from "../../math/vectors";
import type { Json, Part } from "../../model/scene";
import { isList, textOf, without } from "../../model/scene";
import type { Generator } from "../../model/traits";
import { numberedSuffixes } from "../../model/traits";
import type { Build } from "../../painting/draft";
import { type Draft, grip } from "../../painting/draft";
import { aboveGround } from "../../painting/grounds";
import { icon } from "../../painting/icon";
import type { Preview } from "../../painting/preview";
import type { SnapTarget } from "../../painting/snap-targets";
import { fromPlane } from "../../painting/space/planes";
import { footprintOf } from "../../painting/space/shapes";
import { normalAt, planeOf } from "../../painting/space/targets";
import type { PartModule } from "../module";

/** A drag gives its footprint, along the world's axes. */
function sidesInSpace(draft: Draft, from: SnapTarget, to: SnapTarget): { sides: number[]; corner: number[] } {
  const [x, y] = footprintOf(draft, from, to) ?? [draft.span, draft.span];
  const far = fromPlane(planeOf(from), [x, y, Math.max(0.6 * Math.min(Math.abs(x), Math.abs(y)), 0.5 * draft.span)]);
  const near = moved(from.point, normalAt(from), from.hits.length > 0 ? 0.07 * draft.span : 0);
  return { sides: minus(far, from.point).map(Math.abs), corner: near.map((value, axis) => Math.min(value, far[axis])) };
}

const build: Build = (draft, from, to) => {
  const { span, gravity } = draft;
  const isClick = distance(from.point, to.point) < 0.1 * span;
  const block = draft.isSpatial ? sidesInSpace(draft, from, to) : undefined;
  const sides = block?.sides ?? (isClick ? [1.5 * span, span] : minus(to.point, from.point).map(Math.abs));
  // At most about a hundred particles, so that it plays in real time.
  const spacing = rounded(
    Math.max(
      0.5 * span,
      (sides.reduce((product, side) => product * side) / (block ? 30 : 80)) ** (1 / sides.length),
      Math.max(...sides) / 30,
    ),
    2,
  );
  const counts = sides.map((side) => Math.max(2, Math.round(side / spacing) + 1));
  const radius = rounded(0.06 * span, 1);
  const corner = block?.corner ?? from.point.map((value, axis) => Math.min(value, to.point[axis]));
  const nodeMass = rounded((block ? draft.massOfVolume(spacing ** 3) : draft.massOfArea(spacing ** 2)) / 4);
  const stiffness = rounded((25 * nodeMass * gravity * Math.max(...counts)) / spacing);
  draft.add("lattice", {
    counts,
    spacing,
    origin: draft.neat(aboveGround(draft.picture, corner, radius)),
    node_mass: nodeMass,
    neighbours: "diagonals",
    link: { type: "spring", stiffness, damping_ratio: 0.15, num_windings: 0 },
    radius,
    ...grip,
  });
};

/** A longer `deflection` would make the scene unwieldy. */
const maxTurned = 10_000;

const placeOf = (node: number, counts: Vector): number[] => [node % counts[0], Math.floor(node / counts[0])];

/** The node that is as far from the other side. */
function mirroredNode(node: number, counts: Vector, flip: Motion["flip"]): number {
  const [i, j] = placeOf(node, counts).map((index, axis) => (axis === flip ? counts[axis] - 1 - index : index));
  return i + counts[0] * j;
}

function deflectionAfter(part: Part, motion: Motion, pose: Pose, counts: Vector, spacing: Vector): Json | undefined {
  const { deflection } = part;
  const nodes = counts[0] * counts[1];
  if (!motion.turn && !isList(deflection)) return deflection;
  if (!isList(deflection) && nodes > maxTurned)
    throw new Refusal(`A lattice of over ${maxTurned} particles cannot be turned.`);
  const laid = (node: number) =>
    placeOf(node, counts).map((index, axis) => (index - (counts[axis] - 1) / 2) * spacing[axis]);
  const values = Array.from({ length: nodes }, (_, node) => {
    const former = mirroredNode(node, counts, motion.flip);
    const own = pose.vector(isList(deflection) ? deflection.slice(2 * former, 2 * former + 2) : []);
    return minus(turnVector(motion, moved(laid(former), own)), laid(node));
  }).flat();
  const noise = 1e-10 * Math.hypot(...laid(0));
  const tidied = values.map((value) => (Math.abs(value) < noise ? 0 : rounded(value, 13)));
  return tidied.some(Boolean) ? tidied : undefined;
}

function movedLattice(part: Part, { part: was, pose }: PosedPart, motion: Motion): Part {
  const counts = pose.vector(part.counts);
  const spacing = counts.map((_, axis) => pose.number(isList(part.spacing) ? part.spacing[axis] : part.spacing));
  const half = counts.map((count, axis) => ((count - 1) * spacing[axis]) / 2);
  const origin = minus(movePoint(motion, moved(pose.vector(was.origin), half)), half);
  const placed: Part = { ...part, origin: pose.rewritten(was.origin, origin, Math.hypot(...half)) };
  if (motion.shift) return placed;
  if (pose.dimensions > 2) throw new Refusal("A lattice in space cannot be turned or mirrored.");
  const deflection = deflectionAfter(part, motion, pose, counts, spacing);
  const face = typeof part.fixed === "string" ? part.fixed : "";
  const isFaceFlipped = [/^[-+]x1?$/, /^[-+](y|x2)$/][motion.flip ?? -1]?.test(face);
  return {
    ...(deflection === undefined ? without(placed, "deflection") : { ...placed, deflection }),
    ...(isFaceFlipped && { fixed: (face[0] === "+" ? "-" : "+") + face.slice(1) }),
  };
}

/** The number, from 1, of the mirror image of a link. */
function mirroredLink(part: Part, link: number, pose: Pose, flip: Motion["flip"]): number {
  const alone = { ...without(pose.scene, "changes", "record", "run"), parts: [part] };
  const { linkEnds } = engine.sketch({ text: textOf(alone), files: pose.files }).layout;
  const ends = [...linkEnds.subarray(2 * link - 2, 2 * link)].map((node) =>
    mirroredNode(node, pose.vector(part.counts), flip),
  );
  const first = linkEnds.findIndex(
    (node, end) => end % 2 === 0 && ends.includes(node) && ends.includes(linkEnds[end + 1]),
  );
  return first < 0 ? link : first / 2 + 1;
}

function mirrorName(name: string, { part, pose }: PosedPart, flip: number): string {
  const [first, second] = name.slice(`${part.id}_`.length).split("_").map(Number);
  if (Number.isNaN(first)) return `${part.id}_link_${mirroredLink(part, second, pose, flip)}`;
  const counts = pose.vector(part.counts);
  return [part.id, ...placeOf(mirroredNode(first + counts[0] * second, counts, flip), counts)].join("_");
}

/** A node's suffix has its index along each axis, and the first axis counts fastest. */
const numbering: Generator["numbering"] = {
  suffixOf({ fields: { counts = [] } }, offset) {
    let [suffix, rest] = ["", offset];
    for (const count of counts) [suffix, rest] = [`${suffix}_${rest % count}`, Math.floor(rest / count)];
    return suffix;
  },
  offsetOf: ({ fields: { counts = [] } }, indices) =>
    indices.reduceRight((sum, index, axis) => sum * (counts[axis] ?? 0) + index, 0),
};

function previewLattice(preview: Preview, { counts, origin, spacing }: Part): void {
  const { pose } = preview;
  const sides = pose.vector(counts);
  const layer = sides[0] * sides[1];
  for (let node = 0; node < layer * (sides[2] ?? 1); node++) {
    const place = [...placeOf(node % layer, sides), Math.floor(node / layer)];
    preview.ring(preview.at(moved(pose.vector(origin), place, Number(spacing))), 4);
  }
}

export default {
  traits: { generator: { suffixes: numberedSuffixes, numbering } },
  drawing: { layer: "generators", distantStyle: "solid" },
  editing: { transform: movedLattice, mirrorName },
  tools: [
    {
      label: "Lattice",
      isShape: true,
      icon: icon("M4 4h16v16H4zM12 4v16M4 12h16M4 12l8-8 8 8-8 8z"),
      key: "l",
      group: "Bodies",
      order: 5,
      hint: "Drag from corner to corner, for a jelly of springs.",
      isPlanar: true,
      gesture: "drag",
      build,
    },
  ],
  preview: previewLattice,
} satisfies PartModule;
