// What a tool's point lands on in space: a face, a mass, a ground or the work plane.

import { Ray as Beam, Vector3 } from "three";
import type { Picture } from "../../engine/picture";
import { nearestAxis, spatialAxes } from "../../math/rotations";
import { dot, minus, moved, onGrid, scaled, tidy, type Vector } from "../../math/vectors";
import { againstTurn, nodePosition, pointOf, reachOf, turnedWith } from "../../model/geometry";
import { hasHub, isGround, isImported, isRigid } from "../../model/traits";
import { footingAt } from "../grounds";
import { localTo, type NodeHit, type SnapTarget } from "../snap-targets";
import { castOn, type FaceHit, gapTo, shapeOf, snappedOn } from "./faces";
import { alongLine, axesAbout, facing, isEdgeOn, meet, missOf, onPlaneGrid, type Plane, type Ray } from "./planes";

export interface SpaceSnapping {
  ray: Ray;
  /** The work plane. */
  plane: Plane;
  up: Vector;
  reach: number;
  /** Of the grid. */
  step: number;
  /** Corners, edges and centres do not draw it. */
  isFree?: boolean;
}

/** The plane that a target lies in. */
export const planeOf = ({ point, axes = spatialAxes }: SnapTarget): Plane => ({ point, axes });

export const normalAt = (target: SnapTarget): Vector => planeOf(target).axes[2];

/** The upright plane along the world's axes that most nearly faces the viewer. */
function uprightAxes(toward: Vector, up: Vector): number[][] {
  const level = spatialAxes.filter((axis) => Math.abs(dot(axis, up)) < 0.75);
  const axes = axesAbout(facing(level[nearestAxis(level, toward)], toward));
  return isEdgeOn({ axes }, toward) ? axesAbout(facing(up, toward)) : axes;
}

function onFace(picture: Picture, hit: NodeHit, face: FaceHit): SnapTarget {
  const { node } = hit;
  const axes = axesAbout(face.normal).map((axis) => tidy(turnedWith(picture, node, axis)));
  return { point: pointOf(picture, hit), hits: [hit], axes, feature: face.feature, face: face.outline };
}

function nodeTarget(picture: Picture, { ray, reach, step, isFree, up }: SpaceSnapping): SnapTarget | undefined {
  const found: { depth: number; isMiss: boolean; target(): SnapTarget }[] = [];
  picture.layout.parts.forEach((layout, part) => {
    if (isImported(layout.type)) return;
    const [size, shape] = [reachOf(layout), isRigid(layout.type) ? shapeOf(layout) : undefined];
    for (let node = layout.firstNode; node < layout.firstNode + layout.nodeCount; node++) {
      const centre = nodePosition(picture, node);
      const miss = missOf(ray, centre);
      if (miss > size + reach) continue;
      if (!shape) {
        const target = () => ({ point: centre, hits: [{ node, part }], axes: uprightAxes(ray.toward, up) });
        const depth = dot(centre, ray.toward) + size + reach - miss;
        if (miss < Math.max(size, reach)) found.push({ depth, isMiss: false, target });
        continue;
      }
      const own = { origin: localTo(picture, node, ray.origin), toward: againstTurn(picture, node, ray.toward) };
      const exact = castOn(shape, own);
      const face = exact ?? castOn(shape, own, 0.6 * reach);
      if (!face) continue;
      const target = () => {
        const drawn = isFree && exact ? face : snappedOn(face, shape, own, reach, step);
        const isHub = hasHub(layout.type) && drawn.feature === "centre";
        return onFace(picture, { node, part, at: isHub ? undefined : tidy(drawn.point, size) }, drawn);
      };
      // A knife edge is drawn as a tyre, which covers what is at its hub.
      const tyre = hasHub(layout.type) && !layout.fields.width ? 0.15 * size : 0;
      found.push({ depth: dot(pointOf(picture, { node, at: face.point }), ray.toward) + tyre, isMiss: !exact, target });
    }
  });
  return found.sort((a, b) => Number(a.isMiss) - Number(b.isMiss) || b.depth - a.depth)[0]?.target();
}

/** Where a ray first meets a mesh or a height field. */
function onRelief({ layout }: Picture, { origin, toward }: Ray): number[] | undefined {
  const start = new Vector3(...moved(origin, toward, 1e3 * (layout.size + Math.hypot(...origin) + 1)));
  const beam = new Beam(start, new Vector3(...scaled(toward, -1)));
  const [a, b, c, point] = [0, 1, 2, 3].map(() => new Vector3());
  let best: Vector3 | undefined;
  for (const { type, surface } of layout.parts) {
    for (const face of surface && isGround(type) ? surface.faces : []) {
      for (let last = 2; surface && last < face.length; last++) {
        a.fromArray(surface.vertices, 3 * face[0]);
        b.fromArray(surface.vertices, 3 * face[last - 1]);
        c.fromArray(surface.vertices, 3 * face[last]);
        if (
          beam.intersectTriangle(a, b, c, false, point) &&
          !(best && best.distanceTo(start) < point.distanceTo(start))
        )
          best = point.clone();
      }
    }
  }
  return best?.toArray();
}

/** A work plane that is seen from its edge gives way to an upright one through its point. */
export function planeTarget(picture: Picture, { ray, plane: given, reach, step, up }: SpaceSnapping): SnapTarget {
  const plane = isEdgeOn(given, ray.toward) ? { ...given, axes: uprightAxes(ray.toward, up) } : given;
  const free = meet(ray, plane);
  const point = onPlaneGrid(plane, free, step);
  const relief = onRelief(picture, ray);
  const footing = footingAt(picture, free, point, reach);
  const isBare = !picture.layout.parts.some(({ type, surface }) => isGround(type) && !surface);
  if (
    relief &&
    (dot(minus(relief, free), ray.toward) > -reach || (isBare && given.point.every((value) => value === 0)))
  ) {
    const place = onGrid(relief, step / 10);
    return { point: place, hits: [], axes: axesAbout(up), footing: place };
  }
  return { point, hits: [], axes: plane.axes, footing };
}

/** A node goes before the work plane; but for a new shape, only if it is in front of that. */
export function targetInSpace(picture: Picture, snapping: SpaceSnapping, isForShape = false): SnapTarget {
  const [onNode, onPlane] = [nodeTarget(picture, snapping), planeTarget(picture, snapping)];
  if (!onNode) return onPlane;
  const isBehind = dot(minus(onPlane.point, onNode.point), snapping.ray.toward) > 2 * snapping.reach;
  return isForShape && isBehind && !onPlane.footing && !isEdgeOn(snapping.plane, snapping.ray.toward)
    ? onPlane
    : onNode;
}

/** The far end of a drag that stays in the plane of its start. The corners and edges of the same face draw it. */
export function targetInPlaneOf(picture: Picture, from: SnapTarget, snapping: SpaceSnapping): SnapTarget {
  const { ray, step, reach, up } = snapping;
  const axes = isEdgeOn(planeOf(from), ray.toward) ? uprightAxes(ray.toward, up) : planeOf(from).axes;
  const plane = { point: from.point, axes };
  const { point, feature } = nodeTarget(picture, snapping) ?? {};
  if (point && feature && Math.abs(dot(minus(point, from.point), axes[2])) < 1e-3 * reach)
    return { point, hits: [], axes, feature };
  return { point: onPlaneGrid(plane, meet(ray, plane), step), hits: [], axes };
}

/**
 * The far end of a link. In empty space it keeps straight above or below its start, if it looks to be there, and so
 * ends in the air or on the ground below. If it `keepsToAxis`, it keeps to the nearest of the world's axes.
 */
export function farTarget(
  picture: Picture,
  from: SnapTarget,
  snapping: SpaceSnapping,
  keepsToAxis: boolean,
): SnapTarget {
  const { ray, up, reach, step, isFree } = snapping;
  const free = targetInSpace(picture, snapping);
  if (free.hits.length > 0 && free.hits[0].node !== from.hits[0]?.node) return free;
  const [{ way, along, miss }] = (keepsToAxis ? spatialAxes : [up])
    .map((way) => ({ way, along: alongLine(ray, from.point, way) }))
    .map((line) => ({ ...line, miss: missOf(ray, moved(from.point, line.way, line.along)) }))
    .sort((a, b) => a.miss - b.miss);
  if (!keepsToAxis && (isFree || miss > reach || free.hits.length > 0)) return free;
  const point = tidy(moved(from.point, way, onGrid([along], step)[0]), step);
  const footing = footingAt(picture, point, point, 2 * reach);
  return { point: footing ?? point, hits: [], axes: snapping.plane.axes, footing };
}

/** The rigid nodes whose shapes are within `reach` of a point, nearest first. */
export function rigidNear(picture: Picture, point: Vector, reach: number): NodeHit[] {
  return picture.layout.parts
    .flatMap((layout, part) => {
      if (!isRigid(layout.type) || layout.nodeCount === 0) return [];
      const at = localTo(picture, layout.firstNode, point);
      const gap = gapTo(layout, at);
      return gap < reach ? { hit: { node: layout.firstNode, part, at: tidy(at, reach) }, gap: Math.abs(gap) } : [];
    })
    .sort((a, b) => a.gap - b.gap)
    .map(({ hit }) => hit);
}

/** The point at which a line along a direction leaves a node. */
export function farSideOf(picture: Picture, { node, part }: NodeHit, point: Vector, way: Vector): number[] {
  const shape = shapeOf(picture.layout.parts[part]);
  const ray = { origin: localTo(picture, node, point), toward: againstTurn(picture, node, way) };
  const face = shape && castOn(shape, ray, 1e-6 * reachOf(picture.layout.parts[part]));
  return face ? pointOf(picture, { node, at: face.point }) : [...point];
}
