// What a tool's point lands on.

import type { PartLayout, Picture } from "../engine/picture";
import { clamp, distance, dot, minus, moved, scaled, unit, type Vector } from "../math/vectors";
import { againstTurn, cornersOf, nodePosition, pointOf, reachOf } from "../model/geometry";
import { hasHub, isBody, isImported } from "../model/traits";
import { footingAt } from "./grounds";
import { contains, nearestOf, nearestOn } from "./polygons";

export interface NodeHit {
  node: number;
  part: number;
  /** In the node's frame; absent for its centre. */
  at?: number[];
}

export interface SnapTarget {
  /** After snapping. */
  point: number[];
  /** Topmost first. */
  hits: NodeHit[];
  /** On or in a ground: where a link is fixed to the world. */
  footing?: number[];
  /** In space: the axes of the face or the plane that it is on, of which the third is the normal. */
  axes?: readonly Vector[];
  /** In space: the corners of that face, in its node's frame, and what the point has snapped to. */
  face?: readonly Vector[];
  feature?: string;
  /** Snapping was off. */
  isFree?: boolean;
}

export interface Snapping {
  /** Where the point would go in empty space. */
  snapped: Vector;
  /** How near a node must be to catch it. */
  reach: number;
  /** By how much it may miss a body when it is on nothing else; by default, `reach`. */
  forgiveness?: number;
  /** A body's centre, axes, edges and corners do not draw it. */
  isFree?: boolean;
}

/** The nearest point of a node's outline in its own frame, and how far outside that `local` is. */
export function edgeNear(part: PartLayout, local: Vector): { edge: number[]; outside: number } {
  const corners = cornersOf(part);
  const pieces = part.pieces ?? [{ outline: corners ?? [local.map(() => 0)], radius: corners ? 0 : reachOf(part) }];
  const edges = pieces.map(({ outline, radius }) => {
    const [first] = outline;
    if (outline.length === 1)
      return { edge: moved(first, unit(minus(local, first)), radius), outside: distance(local, first) - radius };
    const edge = nearestOn([...outline, first], local);
    return { edge, outside: distance(edge, local) * (contains(outline, local) ? -1 : 1) };
  });
  return edges.reduce((best, other) => (other.outside < best.outside ? other : best));
}

export const localTo = (picture: Picture, node: number, place: Vector): number[] =>
  againstTurn(picture, node, minus(place, nodePosition(picture, node)));

/** A body's centre and corners draw a point first, then its axes and edges, and last the grid. All in its own frame. */
function placeOnBody(part: PartLayout, local: Vector, onGrid: Vector, { reach, isFree }: Snapping): number[] {
  const { edge, outside } = edgeNear(part, local);
  if (isFree) return outside > reach / 2 ? edge : [...onGrid];
  const corners = cornersOf(part) ?? part.pieces?.flatMap(({ outline }) => outline) ?? [];
  const mark = nearestOf([scaled(local, 0), ...corners], outside > 0 ? edge : local);
  if (distance(mark, outside > 0 ? edge : local) < 0.75 * reach || reachOf(part) === 0) return [...mark];
  const halves = local.map((_, axis) =>
    corners.length > 0 ? Math.max(...corners.map((corner) => Math.abs(corner[axis]))) : reachOf(part),
  );
  // Across a thin bar, the nearer of its axis and its edge wins.
  const isOnAxis = halves.map(
    (half, axis) => Math.abs(local[axis]) < Math.min(clamp(0.4 * half, reach / 2, reach), half / 2),
  );
  const place = onGrid.map((value, axis) => (isOnAxis[axis] ? 0 : value));
  if (outside < -Math.min(reach / 2, Math.min(...halves) / 2))
    return edgeNear(part, place).outside > 0 ? edgeNear(part, place).edge : place;
  // Along the edge only, so that the grid does not choose another edge.
  const across = unit(minus(edge, local));
  const step = minus(place, edge);
  return edgeNear(part, moved(place, across, -dot(step, across))).edge;
}

export function snapTargetAt(picture: Picture, point: Vector, snapping: Snapping): SnapTarget {
  const { snapped, reach, forgiveness = reach, isFree } = snapping;
  const found: (NodeHit & { rank: number })[] = [];
  const missed: typeof found = [];
  picture.layout.parts.forEach((layout, part) => {
    if (isImported(layout.type)) return;
    const farthest = reachOf(layout) + Math.max(reach, forgiveness);
    for (let node = layout.firstNode; node < layout.firstNode + layout.nodeCount; node++) {
      const away = distance(point, nodePosition(picture, node));
      if (away > farthest) continue;
      const [local, onGrid] = [localTo(picture, node, point), localTo(picture, node, snapped)];
      const { outside } = edgeNear(layout, local);
      const isOn = outside < reach / 2 || (away < reach && reachOf(layout) < reach);
      if (isBody(layout.type)) {
        const hit = { node, part, at: placeOnBody(layout, local, onGrid, snapping) };
        if (isOn) found.push({ ...hit, rank: (outside > 0 ? 4 : 3) - part * 1e-6 });
        else if (outside < forgiveness) missed.push({ ...hit, rank: outside });
      } else if (isOn && hasHub(layout.type)) {
        const isHub = away < Math.max(reach, reachOf(layout) / 2);
        found.push({ node, part, at: isHub ? undefined : onGrid, rank: 2 - part * 1e-6 });
      } else if (isOn) found.push({ node, part, rank: away / (away + reach) });
    }
  });
  const byRank = (some: typeof found) => some.sort((a, b) => a.rank - b.rank);
  const footing = footingAt(picture, point, snapped, reach);
  if (found.length > 0) return { point: pointOf(picture, byRank(found)[0]), hits: found, isFree };
  const hits = byRank(missed).slice(0, 1);
  return { point: hits.length > 0 ? pointOf(picture, hits[0]) : [...snapped], hits, footing, isFree };
}
