import type { Layout } from "../engine/picture";
import { clamp, dot, moved } from "../math/vectors";

/** The pixels at each edge that panels cover. */
export interface Insets {
  left?: number;
  top?: number;
  right?: number;
  bottom?: number;
}

export interface Camera {
  /** The point of the world in the middle of the view. */
  centre: number[];
  /** Pixels per metre. */
  scale: number;
  /** The orbit, in three dimensions and above: the turn about the vertical, and the angle above the horizon. */
  yaw: number;
  pitch: number;
}

export type Point = [x: number, y: number];

export const limitedScale = (scale: number): number => clamp(scale, 1e-12, 1e18);

/** The axis among the first three that points most nearly against gravity, and its sign. */
export function verticalOf({ dimensions, gravity }: Layout): { axis: number; sign: number } {
  let axis = Math.min(dimensions, 3) - 1;
  for (let other = 0; other < Math.min(dimensions, 3); other++) {
    if (Math.abs(gravity[other] ?? 0) > Math.abs(gravity[axis] ?? 0)) axis = other;
  }
  return { axis, sign: gravity[axis] > 0 ? -1 : 1 };
}

/** That axis as a unit vector in space, pointing up. */
export function verticalAxis(layout: Layout): number[] {
  const { axis, sign } = verticalOf(layout);
  return [0, 1, 2].map((other) => (other === axis ? sign : 0));
}

/** The yaw at which x goes to the right, if it is not the vertical. */
export const frontYaw = (layout: Layout): number =>
  verticalOf(layout).axis === 1 ? (verticalOf(layout).sign * Math.PI) / 2 : 0;

function axesOf({ yaw, pitch }: Camera, layout: Layout): number[][] {
  const { axis, sign } = verticalOf(layout);
  if (layout.dimensions === 1) return layout.gravity[0] ? [[0], [sign], [0]] : [[1], [0], [0]];
  const [cosYaw, sinYaw, cosPitch, sinPitch] = [Math.cos(yaw), Math.sin(yaw), Math.cos(pitch), Math.sin(pitch)];
  const isPlanar = layout.dimensions === 2;
  // Right, up and toward the viewer, in axes whose third is the vertical.
  const rows = [
    [cosYaw, sinYaw, 0],
    [-sinYaw * sinPitch, cosYaw * sinPitch, cosPitch],
    [sinYaw * cosPitch, -cosYaw * cosPitch, sinPitch],
  ];
  return rows.map((row, index) => {
    if (isPlanar) return [Number(index === 0), Number(index === 1)];
    const vector = [0, 0, 0];
    vector[(axis + 1) % 3] = row[0];
    vector[(axis + 2) % 3] = row[1] * sign;
    vector[axis] = row[2] * sign;
    // Further axes slant through the first three, each in its own direction.
    for (let extra = 3; extra < layout.dimensions; extra++) {
      vector.push(0.4 * dot(row, [Math.cos(2.4 * extra), Math.sin(2.4 * extra), 0.7]));
    }
    return vector;
  });
}

/** A parallel projection between the world and a view's CSS pixels, whose y points down. */
export class Projection {
  /** How far a metre along each of the world's axes goes to the right, up, and toward the viewer. */
  readonly right: number[];
  readonly up: number[];
  readonly toward: number[];
  readonly centre: number[];

  constructor(
    readonly camera: Camera,
    readonly width: number,
    readonly height: number,
    readonly layout: Layout,
  ) {
    [this.right, this.up, this.toward] = axesOf(camera, layout);
    this.centre = this.right.map((_, axis) => camera.centre[axis] ?? 0);
  }

  get scale(): number {
    return this.camera.scale;
  }

  toScreen(point: readonly number[]): Point {
    const [x, y] = this.turned(this.centre.map((middle, axis) => (point[axis] ?? 0) - middle));
    return [this.width / 2 + x * this.scale, this.height / 2 + y * this.scale];
  }

  /** The point under a pixel: on the rail in 1-D; in 3-D and above, in the plane through `through` that faces us. */
  toWorld(x: number, y: number, through: readonly number[] = this.centre): number[] {
    const start = this.layout.dimensions > 2 ? through : this.centre;
    const [fromX, fromY] = this.toScreen(start);
    const [right, up] = [(x - fromX) / this.scale, (fromY - y) / this.scale];
    return moved(moved(start, this.right.slice(0, 3), right), this.up.slice(0, 3), up);
  }

  /** A vector of the world in the screen's axes, unscaled. */
  turned(vector: readonly number[]): Point {
    return [dot(this.right, vector), -dot(this.up, vector)];
  }
}

/** In space the centre keeps its height, by moving along the line of sight. So the ground stays under the view. */
function levelled({ layout, centre, toward }: Projection, next: number[]): number[] {
  const up = verticalAxis(layout);
  const slope = dot(up, toward);
  return layout.dimensions === 3 && Math.abs(slope) > 0.2
    ? moved(next, toward, dot(up, moved(centre, next, -1)) / slope)
    : next;
}

/** The camera after the world is dragged by so many pixels. */
export function panned(projection: Projection, right: number, down: number): Camera {
  const { camera, width, height } = projection;
  return { ...camera, centre: levelled(projection, projection.toWorld(width / 2 - right, height / 2 - down)) };
}

/** The camera magnified about a pixel, which keeps its place. */
export function zoomed(
  projection: Projection,
  factor: number,
  x = projection.width / 2,
  y = projection.height / 2,
): Camera {
  const { camera, width, height } = projection;
  const scale = limitedScale(camera.scale * factor);
  const share = 1 - camera.scale / scale;
  const centre = projection.toWorld(width / 2 + (x - width / 2) * share, height / 2 + (y - height / 2) * share);
  return { ...camera, scale, centre: levelled(projection, centre) };
}

/** The camera after the world is turned by a drag of so many pixels. */
export function orbited({ camera }: Projection, right: number, down: number): Camera {
  const rate = 0.008;
  const pitch = clamp(camera.pitch + down * rate, -Math.PI / 2, Math.PI / 2);
  return { ...camera, yaw: camera.yaw - right * rate, pitch };
}
