// What the builders and the previews of shapes in space share.

import { ShapeUtils, Vector2 } from "three";
import { orientationField } from "../../document/space/orientations";
import { convexHull } from "../../math/hull";
import { rotationOfAxes } from "../../math/rotations";
import { dot, minus, moved, rotated, tidy, unit, type Vector } from "../../math/vectors";
import { nodePosition } from "../../model/geometry";
import type { JsonObject } from "../../model/scene";
import { isBody, isRigid } from "../../model/traits";
import { type Draft, grip } from "../draft";
import { aboveGround } from "../grounds";
import { centroidOf, contains, nearestOn } from "../polygons";
import { localTo, type NodeHit, type SnapTarget } from "../snap-targets";
import { gapTo } from "./faces";
import { fromPlane, inPlane, type Plane } from "./planes";
import { planeOf } from "./targets";

/** A drag in the axes of the plane that it started on. Undefined for a click. */
export function footprintOf(draft: Draft, from: SnapTarget, to: SnapTarget): number[] | undefined {
  const sides = inPlane(planeOf(from), to.point).slice(0, 2);
  return Math.hypot(...sides) < 0.1 * draft.span ? undefined : sides;
}

/** The way of a drag in the world, to the nearest `notch` from its plane's axes. Undefined for a click. */
export function aimInSpace(draft: Draft, from: SnapTarget, to: SnapTarget, notch = Math.PI / 12): number[] | undefined {
  const { axes } = planeOf(to);
  const [x, y] = inPlane({ point: from.point, axes }, to.point);
  if (Math.hypot(x, y) < 0.2 * draft.span) return undefined;
  return tidy(fromPlane({ point: [0, 0, 0], axes }, rotated([1, 0], notch * Math.round(Math.atan2(y, x) / notch))));
}

/** A polygon drawn out evenly along z, as one hull; or as several if it is concave. */
export function prismOf(corners: readonly Vector[], depth: number): JsonObject | JsonObject[] {
  const prism = (outline: readonly Vector[]) => ({
    hull: [-depth / 2, depth / 2].flatMap((z) => outline.map(([x, y]) => [x, y, z])),
  });
  if (convexHull(corners).length === corners.length) return prism(corners);
  const triangles = ShapeUtils.triangulateShape(
    corners.map(([x, y]) => new Vector2(x, y)),
    [],
  );
  return triangles.map((triangle) => prism(triangle.map((corner) => corners[corner])));
}

export interface NewBody {
  stem: string;
  shape: JsonObject | JsonObject[];
  volume: number;
  centre: Vector;
  /** Its own axes in the world, and how far it reaches along each. */
  axes: readonly Vector[];
  halves: Vector;
  /** The corners of what it stands on, in the plane that it is drawn on. It is welded to its face at the first. */
  foot: readonly Vector[];
}

/** The bodies behind a plane that bear on a foot in it, and where. */
function supportsOf(
  { picture, span }: Draft,
  plane: Plane,
  foot: readonly Vector[],
): { hit: NodeHit; place: Vector }[] {
  const touch = 0.005 * span;
  const middle = foot.length < 3 ? foot[0] : centroidOf(foot);
  return picture.layout.parts.flatMap((layout, part) => {
    if (!isBody(layout.type) || layout.nodeCount === 0) return [];
    const node = layout.firstNode;
    const [x, y, height] = inPlane(plane, nodePosition(picture, node));
    const nearest = contains(foot, [x, y]) ? [x, y] : nearestOn([...foot, foot[0]], [x, y]);
    // A body that only meets the foot's rim bears nothing.
    const within = moved(nearest, unit(minus(middle, nearest)), 4 * touch);
    const gapAt = (depth: number) => gapTo(layout, localTo(picture, node, fromPlane(plane, [...within, depth])));
    const isUnder = height < 0 && gapAt(0) < touch && gapAt(4 * touch) > touch;
    return isUnder ? { hit: { node, part }, place: fromPlane(plane, nearest) } : [];
  });
}

/** Adds a body that stands on a target, welded to each body that is under it. It is lifted clear of flat grounds. */
export function addStanding(
  draft: Draft,
  on: SnapTarget,
  { stem, shape, volume, centre, axes, halves, foot }: NewBody,
): void {
  const depth = axes.reduce((sum, axis, index) => sum + halves[index] * Math.abs(dot(axis, draft.up)), 0);
  const position = tidy(aboveGround(draft.picture, centre, depth), draft.span);
  const orientation = orientationField(rotationOfAxes(axes));
  const body = { mass: draft.massOfVolume(volume), position, ...(orientation && { orientation }), shape, ...grip };
  const id = draft.add("body", body, stem);
  if (!draft.weldsToFaces) return;
  const [[hit], seam] = [on.hits, fromPlane(planeOf(on), foot[0])];
  const drawnOn = hit && isRigid(draft.picture.layout.parts[hit.part].type) ? [{ hit, place: seam }] : [];
  const others = supportsOf(draft, planeOf(on), foot).filter((other) => other.hit.node !== hit?.node);
  // Bodies that touch during a run may be apart at rest.
  for (const { hit, place } of [...drawnOn, ...others].slice(0, draft.canRise ? undefined : 1)) {
    const at = draft.neat(inPlane({ point: position, axes }, place));
    const point = axes.reduce((sum, axis, index) => moved(sum, axis, at[index]), position);
    draft.add("weld", { a: draft.existing(hit, point).attachment, b: { node: id, at } }, seamStem);
  }
}

/** The welds that come with a body drawn on a face. They give way to any joint or link between the same two bodies. */
const seamStem = "seam";
export const isSeam = (id: string | undefined): boolean => /^seam\d+$/.test(id ?? "");
