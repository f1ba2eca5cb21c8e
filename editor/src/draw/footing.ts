// Which way the bracket of a point that is fixed on a ground faces, in the plane.

import type { Layout } from "../engine/picture";
import { between, clamp, distance, dot, minus, moved, rotated, scaled, unit, type Vector } from "../math/vectors";
import { isLand } from "../model/terrain";
import { isGround } from "../model/traits";

/** The directions in which a line leaves a point on it: none, one at its end, or else two. */
function waysFrom(line: readonly Vector[], point: Vector, slack: number): number[][] {
  return line.slice(1).flatMap((to, index) => {
    const [from, along] = [line[index], minus(to, line[index])];
    const foot = between(from, to, clamp(dot(minus(point, from), along) / dot(along, along) || 0, 0, 1));
    if (distance(foot, point) > slack) return [];
    return [from, to].filter((end) => distance(end, point) > slack).map((end) => unit(minus(end, point)));
  });
}

/** A unit vector into the ground that a point is on, if it is on one. Its links leave it along `pull`. */
export function intoGround(layout: Layout, point: Vector, pull: Vector): number[] | undefined {
  const slack = 1e-3 * layout.size;
  const grounds = layout.parts.filter(({ type }) => isGround(type)).map(({ fields }) => fields);
  const flatAt = (place: Vector, reach: number) =>
    grounds.find(({ points, normal, point = [] }) => !points && normal && dot(normal, minus(place, point)) < reach);
  const flat = flatAt(point, slack)?.normal;
  if (flat) return scaled(flat, -1);
  for (const { points: line = [] } of grounds) {
    const [first, second] = waysFrom(line, point, slack);
    if (!first) continue;
    const isCorner = second !== undefined && dot(first, second) > -0.9;
    const normal = isCorner ? unit(moved(first, second)) : rotated(first, Math.PI / 2);
    const [away, down] = [dot(normal, unit(pull)) || 0, dot(normal, unit(layout.gravity)) || 0];
    // A line has no inside. One that stands on something is solid underneath, unless a load plainly hangs there.
    const stands = isLand(layout, line) || [line[0], line[line.length - 1]].some((end) => flatAt(end, 20 * slack));
    const isUnder = Math.abs(away) < 0.01 || (stands && Math.abs(down) > 0.5 && Math.abs(away) < Math.SQRT1_2);
    return scaled(normal, (isUnder ? down >= 0 : away < 0) ? 1 : -1);
  }
  return undefined;
}
