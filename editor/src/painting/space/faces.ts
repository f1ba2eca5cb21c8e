// Where a ray meets a node's shape, and the point there that draws it. All is in the node's own axes.

import type { PartLayout } from "../../engine/picture";
import { nearestAxis, spatialAxes } from "../../math/rotations";
import { between, clamp, cross3, distance, dot, minus, moved, onGrid, unit, type Vector } from "../../math/vectors";
import { type Face, gapFrom, isDisc, type Polyhedra, polyhedraOf } from "../../model/polyhedra";
import { alongLine, facing, missOf, type Ray } from "./planes";

export interface FaceHit {
  point: number[];
  normal: number[];
  /** The corners of a flat face; none on a round surface. */
  outline?: Vector[];
  /** What the point has snapped to, in the user's words. */
  feature?: "corner" | "centre" | "middle" | "edge";
}

export function shapeOf({ surface, fields: { radius = 0 } }: PartLayout): Polyhedra | undefined {
  if (surface) return polyhedraOf(surface);
  return radius > 0 ? { vertices: [], pieces: [], spheres: [[0, 0, 0, radius]] } : undefined;
}

/** How far a point is outside a node's shape, or from its centre if it has none. */
export function gapTo(part: PartLayout, point: Vector): number {
  const shape = shapeOf(part);
  return shape ? gapFrom(shape, point) : Math.hypot(...point);
}

/** A hull's flat side may come as several triangles, so its outline is gathered from their sharp edges. */
function outlineOf(faces: readonly Face[], face: Face, vertices: readonly Vector[]): Vector[] | undefined {
  const flush = faces.filter(({ normal }) => dot(normal, face.normal) > 1 - 1e-9);
  const corners = [...new Set(flush.flatMap(({ corners }) => corners))].map((corner) => vertices[corner]);
  const isSharp = flush.flatMap(({ creases }) => creases).length >= corners.length;
  if (!isSharp && !isDisc(face)) return undefined;
  const middle = meanOf(corners);
  const first = unit(minus(corners[0], middle));
  const second = cross3(face.normal, first);
  const angleOf = (corner: Vector) => Math.atan2(dot(minus(corner, middle), second), dot(minus(corner, middle), first));
  return corners.sort((a, b) => angleOf(a) - angleOf(b));
}

const meanOf = (points: readonly Vector[]): number[] =>
  points.reduce<number[]>((mean, point, index) => between(mean, point, 1 / (index + 1)), [0, 0, 0]);

/** Clips the ray by each face's plane, moved out by `margin`. */
function castOnPiece({ vertices }: Polyhedra, faces: readonly Face[], ray: Ray, margin: number): FaceHit | undefined {
  let [far, near] = [-Infinity, Infinity];
  let entry: Face | undefined;
  for (const face of faces) {
    const [slope, room] = [dot(face.normal, ray.toward), face.offset + margin - dot(face.normal, ray.origin)];
    if (Math.abs(slope) < 1e-9) {
      if (room < 0) return undefined;
    } else if (slope < 0) far = Math.max(far, room / slope);
    else if (room / slope < near) [near, entry] = [room / slope, face];
  }
  if (!entry || far > near + 1e-9 * Math.abs(near)) return undefined;
  const point = moved(moved(ray.origin, ray.toward, near), entry.normal, -margin);
  // A knife-edged disc has no faces round its rim.
  if (faces.length <= 2 && gapFrom({ vertices, pieces: [[...faces]], spheres: [] }, point) > margin + 1e-9)
    return undefined;
  return { point, normal: entry.normal, outline: outlineOf(faces, entry, vertices) };
}

function castOnSphere([x, y, z, radius]: Vector, ray: Ray, margin: number): FaceHit | undefined {
  const miss = missOf(ray, [x, y, z]);
  if (miss > radius + margin) return undefined;
  const depth = dot(minus([x, y, z], ray.origin), ray.toward) + Math.sqrt(Math.max(0, radius ** 2 - miss ** 2));
  const normal = unit(minus(moved(ray.origin, ray.toward, depth), [x, y, z]));
  return { point: moved([x, y, z], normal, radius), normal };
}

/** The hit that is nearest to the viewer. A ray that misses by less than `margin` still hits. */
export function castOn(shape: Polyhedra, ray: Ray, margin = 0): FaceHit | undefined {
  return [
    ...shape.pieces.flatMap((faces) => castOnPiece(shape, faces, ray, margin) ?? []),
    ...shape.spheres.flatMap((ball) => castOnSphere(ball, ray, margin) ?? []),
  ].sort((a, b) => dot(minus(b.point, a.point), ray.toward))[0];
}

/** The body's own planes of symmetry draw a point first, and then the grid. */
const onOwnGrid = (point: Vector, middle: Vector, halves: Vector, reach: number, step: number): number[] =>
  onGrid(point, step).map((value, axis) =>
    Math.abs(point[axis] - middle[axis]) < Math.min(0.6 * reach, 0.4 * halves[axis]) ? middle[axis] : value,
  );

function snappedOnFlat(hit: FaceHit, outline: Vector[], ray: Ray, reach: number, step: number): FaceHit {
  const edges = outline.map((corner, index) => [corner, outline[(index + 1) % outline.length]]);
  const middle = meanOf(outline);
  const halves = middle.map((centre, axis) => Math.max(...outline.map((corner) => Math.abs(corner[axis] - centre))));
  const isRound = outline.length >= 24;
  const marks = [
    { point: middle, feature: "centre" as const },
    ...(isRound ? [] : outline).map((point) => ({ point: [...point], feature: "corner" as const })),
    ...(isRound ? [] : edges).map(([a, b]) => ({ point: between(a, b), feature: "middle" as const })),
  ].sort((a, b) => missOf(ray, a.point) - missOf(ray, b.point));
  if (missOf(ray, marks[0].point) < 0.75 * reach) return { ...hit, ...marks[0] };

  const free = onOwnGrid(hit.point, middle, halves, reach, step);
  const point = moved(free, hit.normal, dot(hit.normal, minus(middle, free)));
  const [{ a, way, miss }] = edges
    .map(([a, b]) => ({ a, way: minus(b, a) }))
    .map((edge) => ({
      ...edge,
      miss: missOf(ray, moved(edge.a, edge.way, clamp(alongLine(ray, edge.a, edge.way), 0, 1))),
    }))
    .sort((first, second) => first.miss - second.miss);
  const isInside = edges.every(([from, to]) => dot(cross3(minus(to, from), minus(point, from)), hit.normal) >= 0);
  if (isInside && miss > Math.min(0.4 * reach, 0.5 * missOf(ray, point) + 0.25 * reach)) return { ...hit, point };
  return { ...hit, point: moved(a, way, clamp(dot(minus(point, a), way) / dot(way, way), 0, 1)), feature: "edge" };
}

/** On a round surface, the lines and points that face along the body's own axes draw it. */
function snappedOnRound(hit: FaceHit, shape: Polyhedra, reach: number, step: number): FaceHit {
  const index = nearestAxis(spatialAxes, hit.normal);
  const axis = facing(spatialAxes[index], hit.normal);
  const isSquare = dot(axis, hit.normal) > 0.9;
  const isSideways = (other: number) => isSquare && other !== index && Math.abs(hit.normal[other]) > 1e-6;
  const free = hit.point.map((value, other) => {
    if (isSideways(other) || (Math.abs(value) < 0.6 * reach && other !== index)) return 0;
    return Math.abs(hit.normal[other]) < 1e-6 ? onGrid([value], step)[0] : value;
  });
  const again = castOn(shape, { origin: free, toward: isSquare ? axis : hit.normal }, 1e-6 * reach);
  if (!again || distance(again.point, hit.point) > 0.5 * Math.hypot(...hit.point) + step) return hit;
  return { point: again.point, normal: isSquare ? axis : hit.normal };
}

export const snappedOn = (hit: FaceHit, shape: Polyhedra, ray: Ray, reach: number, step: number): FaceHit =>
  hit.outline ? snappedOnFlat(hit, hit.outline, ray, reach, step) : snappedOnRound(hit, shape, reach, step);
