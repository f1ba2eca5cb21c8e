// Where things are in the world.

import type { Attachment, PartLayout, Picture } from "../engine/picture";
import { turnedBy } from "../math/rotations";
import { moved, rotated, scaled } from "../math/vectors";
import { rotationAt } from "./orientations";
import { verticesOf } from "./polyhedra";

/** One vector of a frame's `positions`, `velocities` or `forces`. */
export function nodeVector(values: ArrayLike<number>, node: number, dimensions: number): number[] {
  const vector = [];
  for (let axis = 0; axis < dimensions; axis++) vector.push(values[node * dimensions + axis] ?? 0);
  return vector;
}

export function nodePosition({ layout, frame }: Picture, node: number): number[] {
  return nodeVector(frame.positions, node, layout.dimensions);
}

/** A vector in a node's frame, in world axes. */
export function turnedWith({ layout, frame }: Picture, node: number, vector: readonly number[]): number[] {
  if (frame.rotations.length > 0) return turnedBy(rotationAt(frame.rotations, node), vector);
  const angle = layout.dimensions === 2 ? frame.angles[node] : 0;
  if (!angle) return [...vector];
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return [cos * vector[0] - sin * vector[1], sin * vector[0] + cos * vector[1]];
}

/** A vector in world axes, in a node's frame. */
export const againstTurn = ({ frame }: Picture, node: number, vector: readonly number[]): number[] =>
  frame.rotations.length > 0
    ? turnedBy(scaled(rotationAt(frame.rotations, node), -1), vector)
    : rotated(vector, -(frame.angles[node] ?? 0));

export function pointOf(picture: Picture, { node, at }: Attachment): number[] {
  const origin = nodePosition(picture, node);
  return at ? moved(origin, turnedWith(picture, node, at)) : origin;
}

/** The part that made a node; undefined for a point fixed in the world. */
export function partOfNode({ layout }: Picture, node: number): number | undefined {
  const index = layout.parts.findIndex(({ firstNode, nodeCount }) => node >= firstNode && node < firstNode + nodeCount);
  return index < 0 ? undefined : index;
}

/** A planar body's corners in its own frame, if it is one polygon. */
export function cornersOf({ fields: { shape }, surface, pieces }: PartLayout): [number, number][] | undefined {
  if (surface || pieces) return undefined;
  if (!shape?.box) return shape?.polygon;
  const [x, y] = [shape.box[0] / 2, shape.box[1] / 2];
  return [
    [-x, -y],
    [x, -y],
    [x, y],
    [-x, y],
  ];
}

interface Extremes {
  balls: { at: number[]; radius: number }[];
  reach: number;
}

const knownExtremes = new WeakMap<PartLayout, Extremes>();

/** The corners and balls of a part's `surface` or `pieces`, and how far they reach from its origin. */
export function extremesOf(part: PartLayout): Extremes | undefined {
  const { surface, pieces } = part;
  if ((!surface && !pieces) || knownExtremes.has(part)) return knownExtremes.get(part);
  const balls = [
    ...(surface ? verticesOf(surface) : []).map((at) => ({ at, radius: 0 })),
    ...(surface?.spheres ?? []).map(([x, y, z, radius]) => ({ at: [x, y, z], radius })),
    ...(pieces ?? []).flatMap(({ outline, radius }) => outline.map((at) => ({ at, radius }))),
  ];
  const reach = balls.reduce((most, { at, radius }) => Math.max(most, Math.hypot(...at) + radius), 0);
  knownExtremes.set(part, { balls, reach });
  return knownExtremes.get(part);
}

/** How far a node's shape reaches from its centre along one of its own axes, either way. */
export const halfWidthOf = (part: PartLayout, axis: number): number =>
  extremesOf(part)?.balls.reduce((most, { at, radius }) => Math.max(most, Math.abs(at[axis]) + radius), 0) ??
  reachOf(part);

/** How far each of a part's nodes reaches from its centre. */
export function reachOf(part: PartLayout): number {
  const corners = cornersOf(part);
  if (corners) return corners.reduce((most, [x, y]) => Math.max(most, Math.hypot(x, y)), 0);
  return extremesOf(part)?.reach ?? part.fields.shape?.circle ?? part.fields.radius ?? 0;
}

export function outputOf({ frame }: Picture, part: PartLayout, name: string): number | undefined {
  const value = frame.channels[part.channels[name]];
  return Number.isFinite(value) ? value : undefined;
}

/** The present value of a field that may be a signal. */
export function signalOf(picture: Picture, part: PartLayout, name: string): number | undefined {
  const fixed = part.fields[name];
  return outputOf(picture, part, `signal.${name}`) ?? (typeof fixed === "number" ? fixed : undefined);
}

/** A vector that takes one channel for each dimension. */
export function vectorChannel({ layout, frame }: Picture, part: PartLayout, name: string): number[] | undefined {
  const first = part.channels[name];
  return first === undefined ? undefined : Array.from(frame.channels.subarray(first, first + layout.dimensions));
}
