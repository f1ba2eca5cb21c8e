// How far what is drawn reaches, which sets the ranges of the depth buffer and of the shadow map.

import { Sphere as Ball, Box3, Vector3 } from "three";
import { type Piece, type Spot, type Strands, spotIn } from "../../draw/solid";
import type { Stage } from "../../draw/stage";

export interface Sphere {
  centre: Spot;
  radius: number;
}

function sphereOf(piece: Piece): Sphere {
  const { geometry } = piece.mesh;
  if (!geometry.boundingBox) geometry.computeBoundingBox();
  const { min, max } = geometry.boundingBox ?? new Box3();
  const [middle, size] = [min.clone().lerp(max, 0.5).toArray(), max.clone().sub(min).toArray()];
  const sides = piece.axes.map((axis, index) => Math.hypot(...axis) * size[index]);
  return { centre: spotIn(piece, middle), radius: Math.hypot(...sides) / 2 };
}

/** The sphere round all that may cast a shadow into view, and the greatest depth either way of what is in view. */
export function boundsOf(
  { projection: { width, height } }: Stage,
  pieces: readonly Piece[],
  strands: readonly Strands[],
): { casters: Sphere; depth: number } {
  const span = Math.hypot(width, height);
  const [box, point] = [new Box3(), new Vector3()];
  let depth = span;
  const take = (x: number, y: number, z: number, radius: number, casts: boolean) => {
    if (!(Math.hypot(x - width / 2, y + height / 2) < span + radius)) return;
    depth = Math.max(depth, Math.abs(z) + radius);
    if (!casts) return;
    const reach = 0.6 * radius;
    box
      .expandByPoint(point.set(x - reach, y - reach, z - reach))
      .expandByPoint(point.set(x + reach, y + reach, z + reach));
  };
  for (const piece of pieces) {
    const { centre, radius } = sphereOf(piece);
    take(centre[0], centre[1], centre[2], radius, !piece.isUnlit && !piece.mesh.isScenery);
  }
  for (const { ends } of strands)
    for (let at = 0; at < ends.length; at += 3) take(ends[at], ends[at + 1], ends[at + 2], 0, true);
  const { center, radius } = box.getBoundingSphere(new Ball());
  // Zoomed in on a large machine, the shadows cover only what is near the middle of the view.
  const casters =
    radius > 0 && radius < 2 * span
      ? { centre: center.toArray(), radius: 1.02 * radius + 2 }
      : { centre: [width / 2, -height / 2, 0], radius: box.isEmpty() ? 1 : 2 * span };
  return { casters, depth: 1.01 * depth };
}
