// Turns in space. Each is a rotation vector: along its axis, and as long as its angle.

import { cross3, dot, moved, scaled, unit, type Vector } from "./vectors";

type Quaternion = [w: number, xyz: number[]];

function quaternionOf(rotation: Vector): Quaternion {
  const half = Math.hypot(...rotation) / 2;
  return [Math.cos(half), scaled(unit(rotation), Math.sin(half))];
}

/** The shorter way round. The quaternion may be of any size. */
export const rotationOfQuaternion = ([w, ...xyz]: Vector): number[] =>
  scaled(unit(xyz), (w < 0 ? -2 : 2) * Math.atan2(Math.hypot(...xyz), Math.abs(w)));

/** The turn by `first`, and then by `second` about the fixed axes. */
export function composed(second: Vector, first: Vector): number[] {
  const [[a, u], [b, v]] = [quaternionOf(second), quaternionOf(first)];
  return rotationOfQuaternion([a * b - dot(u, v), ...moved(moved(cross3(u, v), v, a), u, b)]);
}

export function turnedBy(rotation: Vector, [x = 0, y = 0, z = 0]: Vector): number[] {
  const [w, u] = quaternionOf(rotation);
  const twice = scaled(cross3(u, [x, y, z]), 2);
  return moved(moved([x, y, z], twice, w), cross3(u, twice));
}

/** A share of the shortest way from one orientation to another. It may be above 1. */
export const turnBetween = (from: Vector, to: Vector, share: number): number[] =>
  composed(scaled(composed(to, scaled(from, -1)), share), from);

export const spatialAxes: readonly Vector[] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

/** Two unit vectors that make right-handed axes with `axis` as the third. */
export function squareTo(axis: Vector): [number[], number[]] {
  const least = [0, 1, 2].reduce((best, next) => (Math.abs(axis[next]) < Math.abs(axis[best]) ? next : best));
  const first = unit(cross3(axis, spatialAxes[least]));
  return [first, unit(cross3(axis, first))];
}

/** The shortest turn that takes one unit vector to another. If they are opposite, it is about `otherwise`. */
export function rotationBetween(from: Vector, to: Vector, otherwise: Vector = squareTo(from)[0]): number[] {
  const normal = cross3(from, to);
  const sine = Math.hypot(...normal);
  return scaled(sine > 1e-9 ? unit(normal) : otherwise, Math.atan2(sine, dot(from, to)));
}

/** The turn that takes the world's axes to these. */
export function rotationOfAxes([first, , third]: readonly Vector[]): number[] {
  const tilt = rotationBetween(spatialAxes[2], third);
  return composed(rotationBetween(turnedBy(tilt, spatialAxes[0]), first, third), tilt);
}

/** The index of the axis that is most nearly along a vector, either way. */
export const nearestAxis = (axes: readonly Vector[], vector: Vector): number =>
  axes.reduce(
    (best, axis, index) => (Math.abs(dot(axis, vector)) > Math.abs(dot(axes[best], vector)) ? index : best),
    0,
  );

/** A vector's image in a plane with this unit normal. */
export const reflected = (vector: Vector, normal: Vector): number[] => moved(vector, normal, -2 * dot(vector, normal));
