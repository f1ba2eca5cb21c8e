// Mirror symmetry while painting: the images of a stroke in the planes through a machine's main body.

import { verticalAxis } from "../../draw/camera";
import type { Layout, Picture } from "../../engine/picture";
import { nearestAxis, reflected, spatialAxes, turnedBy } from "../../math/rotations";
import { cross3, distance, dot, minus, moved, scaled, tidy, type Vector } from "../../math/vectors";
import { halfWidthOf, nodePosition, reachOf, turnedWith } from "../../model/geometry";
import { machineOf, nodeMass } from "../../model/nodes";
import { rotationOf } from "../../model/orientations";
import { hasHub, isBody } from "../../model/traits";
import type { NodeHit, SnapTarget } from "../snap-targets";
import { gapTo } from "./faces";
import { axesAbout, type Plane } from "./planes";
import { planeOf, rigidNear } from "./targets";

export interface Symmetry {
  /** Left and right; front and back. */
  sides: boolean;
  ends: boolean;
}

export interface Mirror extends Plane {
  /** How far its body reaches. */
  size: number;
}

/** Forward, left and up, in the world. */
export const headingAxes = (layout: Layout): number[][] => axesAbout(verticalAxis(layout));

/**
 * The same for a body, along its own axes as they now lie. Up is the one that is nearest to that as it is drawn. Forward
 * is across its wheels' axles; without any, along its length, or else the one that is nearest to x.
 */
export function headingOf(picture: Picture, part: number): number[][] {
  const { fields, firstNode } = picture.layout.parts[part];
  const drawn = spatialAxes.map((axis) => turnedBy(rotationOf(fields.orientation), axis));
  const own = (way: Vector, among: number[]) => {
    const index =
      among[
        nearestAxis(
          among.map((one) => drawn[one]),
          way,
        )
      ];
    return {
      index,
      axis: turnedWith(picture, firstNode, scaled(spatialAxes[index], Math.sign(dot(drawn[index], way)) || 1)),
    };
  };
  const [ahead, aside, above] = headingAxes(picture.layout);
  const up = own(above, [0, 1, 2]);
  const level = [0, 1, 2].filter((index) => index !== up.index);
  const first = own(ahead, level);
  const second = own(
    aside,
    level.filter((index) => index !== first.index),
  );
  const { parts } = picture.layout;
  const wheel = parts.find(
    (other) =>
      hasHub(other.type) && machineOf(picture.layout, other.firstNode) === machineOf(picture.layout, firstNode),
  );
  const isAcross = wheel
    ? Math.abs(dot(turnedWith(picture, wheel.firstNode, wheel.fields.axis ?? [0, 1, 0]), first.axis)) > 0.9
    : halfWidthOf(parts[part], second.index) > 1.1 * halfWidthOf(parts[part], first.index);
  const forward = isAcross ? second : first;
  return [forward.axis, cross3(up.axis, forward.axis), up.axis];
}

/** The heaviest body of the machine that a node is in, or else of the scene; -1 if there is none. */
export function mainBody({ layout }: Picture, node?: number): number {
  const bodies = [...layout.parts.entries()].filter(([, part]) => isBody(part.type) && part.nodeCount > 0);
  const own = bodies.filter(
    ([, { firstNode }]) => node !== undefined && machineOf(layout, firstNode) === machineOf(layout, node),
  );
  return (own.length > 0 ? own : bodies).sort(([, a], [, b]) => nodeMass(b) - nodeMass(a))[0]?.[0] ?? -1;
}

export function mirrorsOf(picture: Picture, { sides, ends }: Symmetry, node?: number): Mirror[] {
  const part = sides || ends ? mainBody(picture, node) : -1;
  if (part < 0) return [];
  const [forward, left, up] = headingOf(picture, part);
  const body = picture.layout.parts[part];
  const mirror = (axes: Vector[]) => ({ point: nodePosition(picture, body.firstNode), axes, size: reachOf(body) });
  return [...(sides ? [mirror([up, forward, left])] : []), ...(ends ? [mirror([left, up, forward])] : [])];
}

export const sideOf = ({ point, axes }: Plane, place: Vector): number => dot(axes[2], minus(place, point));

export const imageOf = (mirror: Plane, place: Vector): number[] =>
  tidy(moved(place, mirror.axes[2], -2 * sideOf(mirror, place)), Math.hypot(...mirror.point));

/** The node that is at the image of a hit, as that is: with its centre there, or its surface. */
function counterpart(picture: Picture, hit: NodeHit, point: Vector, reach: number): NodeHit | undefined {
  const { parts } = picture.layout;
  if (hit.at) return rigidNear(picture, point, reach).find(({ part, at = [] }) => gapTo(parts[part], at) > -reach);
  for (const [part, { firstNode, nodeCount }] of parts.entries())
    for (let node = firstNode; node < firstNode + nodeCount; node++)
      if (distance(nodePosition(picture, node), point) < reach) return { node, part };
  return undefined;
}

/** Undefined if the target is on something that has no twin there. */
export function mirroredTarget(
  picture: Picture,
  mirror: Plane,
  target: SnapTarget,
  reach: number,
): SnapTarget | undefined {
  const point = imageOf(mirror, target.point);
  const hit = target.hits[0] && counterpart(picture, target.hits[0], point, reach);
  if (target.hits.length > 0 && !hit) return undefined;
  const [first, , normal] = planeOf(target).axes.map((axis) => tidy(reflected(axis, mirror.axes[2])));
  const footing = target.footing && imageOf(mirror, target.footing);
  return { point, hits: hit ? [hit] : [], axes: [first, cross3(normal, first), normal], footing };
}
