// Plane geometry for strokes and outlines.

import type { Point } from "../draw/camera";
import * as drawn from "../draw/shapes";
import { between, clamp, cross, distance, dot, minus, type Vector } from "../math/vectors";

const edgesOf = (corners: readonly Vector[]): [Vector, Vector][] =>
  corners.map((corner, index) => [corner, corners[(index + 1) % corners.length]]);

const distanceToSegment = ([x, y]: Vector, a: Vector, b: Vector): number =>
  drawn.distanceToSegment(x, y, a[0], a[1], b[0], b[1]);

/** The point of an open line that is nearest. */
export function nearestOn(line: readonly Vector[], point: Vector): number[] {
  const feet = line.slice(1).map((to, index) => {
    const along = minus(to, line[index]);
    return between(line[index], to, clamp(dot(minus(point, line[index]), along) / dot(along, along) || 0, 0, 1));
  });
  return [...nearestOf([line[0], ...feet], point)];
}

export const nearestOf = (places: readonly Vector[], point: Vector): Vector =>
  places.reduce((best, place) => (distance(place, point) < distance(best, point) ? place : best));

export const contains = (corners: readonly Vector[], [x, y]: Vector): boolean =>
  drawn.isInside([x, y], corners as Point[]);

const side = (a: Vector, b: Vector, point: Vector): number => cross(minus(b, a), minus(point, a));

export const segmentsCross = (a: Vector, b: Vector, c: Vector, d: Vector): boolean =>
  side(a, b, c) * side(a, b, d) < 0 && side(c, d, a) * side(c, d, b) < 0;

export function crossesItself(corners: readonly Vector[]): boolean {
  const edges = edgesOf(corners);
  return edges.some(([a, b], index) => edges.slice(index + 2).some(([c, d]) => segmentsCross(a, b, c, d)));
}

/** Positive if the corners go counter-clockwise. */
export const areaOf = (corners: readonly Vector[]): number =>
  edgesOf(corners).reduce((sum, [a, b]) => sum + side(corners[0], a, b), 0) / 2;

export function centroidOf(corners: readonly Vector[]): number[] {
  const [first] = corners;
  const moment = (axis: number) =>
    edgesOf(corners).reduce((sum, [a, b]) => sum + side(first, a, b) * (first[axis] + a[axis] + b[axis]), 0);
  return [0, 1].map((axis) => moment(axis) / (6 * areaOf(corners)));
}

/** Douglas and Peucker's: fewer points, within `tolerance` of the stroke. */
export function simplified(stroke: readonly Vector[], tolerance: number): Vector[] {
  const [first, last] = [stroke[0], stroke[stroke.length - 1]];
  const errors = stroke.map((point) => distanceToSegment(point, first, last));
  const worst = errors.indexOf(Math.max(...errors));
  if (errors[worst] <= tolerance) return [first, last];
  return [...simplified(stroke.slice(0, worst + 1), tolerance), ...simplified(stroke.slice(worst), tolerance).slice(1)];
}

export const lengthOf = (stroke: readonly Vector[]): number =>
  stroke.slice(1).reduce((sum, point, index) => sum + distance(point, stroke[index]), 0);

/** The ends of `count` equal pieces of a stroke. */
export function divided(stroke: readonly Vector[], count: number): Vector[] {
  const step = lengthOf(stroke) / count;
  const points = [stroke[0]];
  let covered = 0;
  for (let index = 1; index < stroke.length; index++) {
    const piece = distance(stroke[index - 1], stroke[index]);
    while (points.length < count && points.length * step <= covered + piece) {
      points.push(between(stroke[index - 1], stroke[index], (points.length * step - covered) / piece));
    }
    covered += piece;
  }
  return [...points, stroke[stroke.length - 1]];
}
