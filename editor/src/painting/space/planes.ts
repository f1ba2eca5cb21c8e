// The planes that strokes in space are drawn on, and the pointer's ray.

import { spatialAxes } from "../../math/rotations";
import { cross3, dot, minus, moved, onGrid, scaled, tidy, unit, type Vector } from "../../math/vectors";

export interface Plane {
  point: Vector;
  /** Right-handed. The third is its normal. */
  axes: readonly Vector[];
}

export interface Ray {
  origin: Vector;
  /** A unit vector toward the viewer. */
  toward: Vector;
}

/** Axes for a plane with this normal, whose first follows one of the `guides`. */
export function axesAbout(normal: Vector, guides: readonly Vector[] = spatialAxes): number[][] {
  const guide = guides.find((axis) => Math.abs(dot(axis, normal)) < 0.75) ?? guides[0];
  const first = unit(moved(guide, normal, -dot(guide, normal)));
  return [first, cross3(normal, first), normal].map((axis) => tidy(axis));
}

/** Seen more nearly from its edge than this cosine, a plane cannot be drawn on. */
const grazing = 0.12;

export const isEdgeOn = ({ axes }: Pick<Plane, "axes">, toward: Vector): boolean =>
  Math.abs(dot(axes[2], toward)) < grazing;

export const meet = ({ origin, toward }: Ray, { point, axes }: Plane): number[] =>
  moved(origin, toward, dot(axes[2], minus(point, origin)) / dot(axes[2], toward));

export const inPlane = ({ point, axes }: Plane, place: Vector): number[] =>
  axes.map((axis) => dot(axis, minus(place, point)));

export const fromPlane = ({ point, axes }: Plane, coordinates: Vector): number[] =>
  coordinates.reduce<number[]>((sum, along, index) => moved(sum, axes[index], along), [...point]);

/** The nearest point of a plane's grid, which passes through its `point`. */
export const onPlaneGrid = (plane: Plane, place: Vector, step: number): number[] =>
  tidy(fromPlane(plane, onGrid(inPlane(plane, place).slice(0, 2), step)), step);

/** How far a point is from a ray, which is how far it looks to be from the pointer. */
export function missOf({ origin, toward }: Ray, point: Vector): number {
  const offset = minus(point, origin);
  return Math.hypot(...moved(offset, toward, -dot(offset, toward)));
}

/** The multiple of `way` from a point at which that line passes nearest to a ray. Zero if it is seen from its end. */
export function alongLine({ origin, toward }: Ray, point: Vector, way: Vector): number {
  const seen = moved(way, toward, -dot(way, toward));
  return dot(seen, seen) > 1e-4 * dot(way, way) ? dot(seen, minus(origin, point)) / dot(seen, seen) : 0;
}

/** A normal, or its opposite, so that it faces the viewer. */
export const facing = (normal: Vector, toward: Vector): number[] => scaled(normal, dot(normal, toward) < 0 ? -1 : 1);
