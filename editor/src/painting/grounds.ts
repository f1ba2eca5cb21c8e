// Where the grounds are, for what is painted on or near them.

import type { Picture } from "../engine/picture";
import { between, distance, dot, minus, moved, unit, type Vector } from "../math/vectors";
import { isLand } from "../model/terrain";
import { isGround } from "../model/traits";
import { contains, nearestOf, nearestOn, segmentsCross } from "./polygons";

const flatGrounds = ({ layout }: Picture): { point: number[]; normal: number[] }[] =>
  layout.parts.flatMap(({ type, fields: { point = [], normal, points } }) =>
    isGround(type) && normal && !points ? [{ point, normal }] : [],
  );

const linesOf = ({ layout }: Picture): Vector[][] =>
  layout.parts.flatMap(({ type, fields: { points = [] } }) => (isGround(type) && points.length > 1 ? [points] : []));

/** The nearest place where a ball of this radius is clear of every flat ground. */
export function aboveGround(picture: Picture, place: Vector, radius: number): number[] {
  return flatGrounds(picture).reduce(
    (lifted, { point, normal }) => moved(lifted, normal, Math.max(0, radius - dot(normal, minus(lifted, point)))),
    [...place],
  );
}

/** The same, clear of ramps and terrain too. On the line itself, it goes `up`. */
export function clearOfGrounds(picture: Picture, place: Vector, radius: number, up: Vector): number[] {
  const clear = linesOf(picture).reduce((point, line) => {
    const foot = nearestOn(line, point);
    const away = distance(foot, point);
    return away < radius ? moved(foot, away > 0.05 * radius ? unit(minus(point, foot)) : up, 1.02 * radius) : point;
  }, place);
  return aboveGround(picture, clear, radius);
}

const flatNear = (picture: Picture, place: Vector, reach: number) =>
  flatGrounds(picture).find(({ point, normal }) => dot(normal, minus(place, point)) < reach);

/** Under the land, in a loop, or in a hill that stands on a flat ground. */
function isEnclosed(picture: Picture, line: Vector[], point: Vector, reach: number): boolean {
  const ends = [line[0], line[line.length - 1]];
  if (isLand(picture.layout, line)) {
    const bottom = line.reduce((lowest, [, y]) => Math.min(lowest, y), point[1]) - reach;
    return contains([...line, [ends[1][0], bottom], [ends[0][0], bottom]], point);
  }
  const isClosed = distance(ends[0], ends[1]) < 2 * reach || ends.every((end) => flatNear(picture, end, reach));
  return isClosed && contains(line, point);
}

/** Where an end at `point` is fixed, if that is on or in a ground. `snapped` is its place on the grid. */
export function footingAt(picture: Picture, point: Vector, snapped: Vector, reach: number): number[] | undefined {
  const lines = linesOf(picture);
  const near = lines.filter((line) => distance(nearestOn(line, point), point) < reach);
  if (near.length > 0) {
    const corner = nearestOf(near.flat(), point);
    if (distance(corner, point) < reach) return [...corner];
    const feet = near.map((line) => nearestOn(line, snapped));
    return [...nearestOf(feet, point)];
  }
  const flat = flatNear(picture, point, reach / 2);
  if (flat) return aboveGround(picture, moved(snapped, flat.normal, -dot(flat.normal, minus(snapped, flat.point))), 0);
  return lines.some((line) => isEnclosed(picture, line, point, reach)) ? [...snapped] : undefined;
}

/** Whether a link passes through a ramp or terrain, and does not just end on it. */
export function crossesTerrain(picture: Picture, a: Vector, b: Vector): boolean {
  const [from, to] = [between(a, b, 0.02), between(a, b, 0.98)];
  return linesOf(picture).some((line) => line.slice(1).some((end, index) => segmentsCross(from, to, line[index], end)));
}

/** The point of each ground that is nearest to a place, the nearest first. */
export function feetOf({ layout }: Picture, place: Vector): { part: number; foot: number[] }[] {
  const feet = layout.parts.flatMap(({ type, fields: { point = [], normal, points } }, part) => {
    if (!isGround(type)) return [];
    if (points) return { part, foot: nearestOn(points, place) };
    return normal ? { part, foot: moved(place, normal, -dot(normal, minus(place, point))) } : [];
  });
  return feet.sort((a, b) => distance(a.foot, place) - distance(b.foot, place));
}
