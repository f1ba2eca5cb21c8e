// What the builders and the previews of shapes in space share.

import { ShapeUtils, Vector2 } from "three";
import { orientationField } from "../../document/space/orientations";
import { convexHull } from "../../math/hull";
import { rotationOfAxes } from "../../math/rotations";
import { dot, moved, rotated, tidy, type Vector } from "../../math/vectors";
import type { JsonObject } from "../../model/scene";
import { isRigid } from "../../model/traits";
import { type Draft, grip } from "../draft";
import { aboveGround } from "../grounds";
import type { SnapTarget } from "../snap-targets";
import { fromPlane, inPlane } from "./planes";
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
  /** Where it is welded to the body that it stands on. */
  seam: Vector;
}

/** Adds a body that stands on a target. It is lifted clear of flat grounds. */
export function addStanding(
  draft: Draft,
  on: SnapTarget,
  { stem, shape, volume, centre, axes, halves, seam }: NewBody,
): void {
  const depth = axes.reduce((sum, axis, index) => sum + halves[index] * Math.abs(dot(axis, draft.up)), 0);
  const position = tidy(aboveGround(draft.picture, centre, depth), draft.span);
  const orientation = orientationField(rotationOfAxes(axes));
  const body = { mass: draft.massOfVolume(volume), position, ...(orientation && { orientation }), shape, ...grip };
  const id = draft.add("body", body, stem);
  const [hit] = on.hits;
  if (!hit || !draft.weldsToFaces || !isRigid(draft.picture.layout.parts[hit.part].type)) return;
  const at = draft.neat(inPlane({ point: position, axes }, seam));
  const point = axes.reduce((sum, axis, index) => moved(sum, axis, at[index]), position);
  draft.add("weld", { a: draft.existing(hit, point).attachment, b: { node: id, at } }, seamStem);
}

/** The welds that come with a body drawn on a face. They give way to any joint or link between the same two bodies. */
const seamStem = "seam";
export const isSeam = (id: string | undefined): boolean => /^seam\d+$/.test(id ?? "");
