// A part's figure in space: meshes placed before the viewer. It is plain data, which WebGL draws and the pointer hits.

import { Matrix4, Vector3 } from "three";
import type { PartLayout } from "../engine/picture";
import { convexHull } from "../math/hull";
import { squareTo } from "../math/rotations";
import { cross3, distance, minus, moved, scaled, unit, type Vector } from "../math/vectors";
import type { Point } from "./camera";
import type { Figure, Outline } from "./figure";
import { type Mesh, meshes } from "./meshes";
import type { Pen } from "./pen";
import type { Stage } from "./stage";

/** In pixels from the view's top left corner: to the right, up, and toward the viewer. These axes are right-handed. */
export type Spot = Vector;
export type Axes = readonly Vector[];

export const onScreen = ([x, y]: Spot): Point => [x, -y];

export interface Piece {
  mesh: Mesh;
  origin: Spot;
  /** What the mesh's x, y and z become. They are square to each other, and right-handed. */
  axes: Axes;
  color: string;
  /** Of its sharp edges. */
  ink: string;
  opacity: number;
  /** It takes no light and casts no shadow, as a flame. */
  isUnlit?: boolean;
}

/** Lines of one pixel, for links that are too many for meshes. */
export interface Strands {
  /** Two spots for each. */
  ends: Float32Array;
  /** For each, an index in `colors`. */
  tints: Uint8Array;
  colors: readonly string[];
}

export const spotIn = ({ origin, axes: [u, v, w] }: Pick<Piece, "origin" | "axes">, [x, y, z]: Vector): Spot =>
  origin.map((start, axis) => start + x * u[axis] + y * v[axis] + z * w[axis]);

export function matrixOf({ origin, axes }: Piece): Matrix4 {
  const [u, v, w] = axes.map((axis) => new Vector3(...axis));
  return new Matrix4().makeBasis(u, v, w).setPosition(new Vector3(...origin));
}

/** Builds a part's figure in space. It draws nothing of a part that lacks a field which it needs. */
export type SolidMaker = (solid: Solid, part: PartLayout) => void;

export class Solid implements Figure {
  readonly pieces: Piece[] = [];
  readonly strands: Strands[] = [];
  /** Multiplies the opacity of the pieces that are added. */
  opacity = 1;
  /** Drawn flat, behind every mesh and in front of them all. */
  backdrop?: (pen: Pen) => void;
  caption?: (pen: Pen) => void;
  /** What the pointer hits, in place of its pieces. */
  rim?: Outline[];
  private hulls?: Outline[];

  constructor(readonly stage: Stage) {}

  get outlines(): Outline[] {
    this.hulls ??= this.pieces.flatMap((piece) =>
      piece.mesh.hulls.flatMap((hull) => {
        const points = convexHull(hull.map((point) => onScreen(spotIn(piece, point))));
        return points.length > 0 && !piece.isUnlit ? { points, radius: 0, isClosed: true } : [];
      }),
    );
    return this.rim ?? this.hulls;
  }

  paint(pen: Pen): void {
    this.backdrop?.(pen);
  }

  add(mesh: Mesh, origin: Spot, axes: Axes, color: string, finish: Partial<Piece> = {}): void {
    const sizes = axes.map(([x, y, z]) => Math.abs(x) + Math.abs(y) + Math.abs(z));
    if (!Number.isFinite(origin[0] + origin[1] + origin[2]) || !sizes.every((size) => size > 0 && size < 1e30)) return;
    const opacity = this.opacity * (finish.opacity ?? 1);
    this.pieces.push({ mesh, origin, axes, color, ink: this.stage.palette.barEdge, ...finish, opacity });
  }

  /** Two unit vectors that make right-handed axes with `axis`, and that do not turn as the camera orbits. */
  across(axis: Vector, spoke: Vector = this.stage.seen([0.53, 0.31, 0.79])): [number[], number[]] {
    const second = unit(cross3(axis, spoke));
    return second.some(Boolean) ? [unit(cross3(second, axis)), second] : squareTo(axis);
  }

  /** A mesh that has an axis, from one spot to another. Its x is toward `spoke`. */
  along(
    mesh: Mesh,
    from: Spot,
    to: Spot,
    radius: number,
    color: string,
    finish?: Partial<Piece>,
    spoke?: Vector,
  ): void {
    const axis = minus(to, from);
    const [first, second] = this.across(unit(axis), spoke);
    this.add(mesh, from, [scaled(first, radius), scaled(second, radius), axis], color, finish);
  }

  rod(from: Spot, to: Spot, radius: number, color: string): void {
    this.along(radius < 2.5 ? meshes.wire() : meshes.cylinder(), from, to, Math.max(radius, 0.6), color);
  }

  cord(spots: readonly Spot[], radius: number, color: string): void {
    for (let index = 1; index < spots.length; index++) this.rod(spots[index - 1], spots[index], radius, color);
  }

  /** A cylinder that reaches `half` each way along a unit axis. */
  drum(centre: Spot, axis: Vector, half: number, radius: number, color: string): void {
    const mesh = radius > 4 ? meshes.drum() : meshes.cylinder();
    this.along(mesh, moved(centre, axis, -half), moved(centre, axis, half), radius, color);
  }

  ball(centre: Spot, radius: number, color: string): void {
    const axes = [
      [radius, 0, 0],
      [0, radius, 0],
      [0, 0, radius],
    ];
    this.add(radius < 9 ? meshes.bead() : meshes.ball(), centre, axes, color);
  }

  /** A box that reaches so far each way along unit axes. */
  block(centre: Spot, axes: Axes, halves: Vector, color: string): void {
    const sides = axes.map((axis, index) => scaled(axis, halves[index]));
    this.add(meshes.cube(), centre, sides, color);
  }

  /** Its head ends at the last spot. */
  arrow(spots: readonly Spot[], radius: number, color: string): void {
    const [before, tip] = spots.slice(-2);
    const length = Math.min(7 * radius, spots.length > 2 ? Infinity : distance(before, tip));
    const neck = moved(tip, unit(minus(tip, before)), -length);
    this.cord([...spots.slice(0, -1), neck], radius, color);
    this.along(meshes.cone(), neck, tip, 0.4 * length, color);
  }

  /** The spots of an arc that is right-handed about a unit axis. */
  arc(centre: Spot, axis: Vector, radius: number, sweep = 2 * Math.PI): Spot[] {
    const [first, second] = this.across(axis);
    const steps = Math.ceil(3 * Math.abs(sweep));
    return Array.from({ length: steps + 1 }, (_, step) => {
      const angle = (sweep * step) / steps;
      return moved(moved(centre, first, radius * Math.cos(angle)), second, radius * Math.sin(angle));
    });
  }
}
