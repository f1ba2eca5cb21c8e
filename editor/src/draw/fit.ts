// Cameras that frame a scene, whatever the size of the view.

import type { Picture } from "../engine/picture";
import { clamp, dot, moved } from "../math/vectors";
import { cornersOf, extremesOf, nodePosition, pointOf, reachOf } from "../model/geometry";
import { isGround } from "../model/traits";
import type { Insets } from "./camera";
import { type Camera, limitedScale, Projection, panned, zoomed } from "./camera";
import { drawingOf, drawnAttachments } from "./part-drawing";
import { sample, spread } from "./plan";

/** A scene's `view.camera`. It names the metres in view, so it suits any screen. */
type SavedCamera = { centre: number[]; size: number[]; yaw?: number; pitch?: number };

const firstOrbit = { yaw: 0.5, pitch: 0.4 };
/** What is shown of a scene that has no extent, in metres. */
const emptySpan = 6;

/** A box in a projection's axes: right, up and toward the viewer. */
class Extent {
  readonly low = [Infinity, Infinity, Infinity];
  readonly high = [-Infinity, -Infinity, -Infinity];
  private readonly axes: number[][];

  constructor({ right, up, toward }: Projection) {
    this.axes = [right, up, toward];
  }

  add(point: readonly number[], radius = 0): void {
    this.axes.forEach((axis, index) => {
      const along = dot(axis, point);
      if (!Number.isFinite(along + radius)) return;
      this.low[index] = Math.min(this.low[index], along - radius);
      this.high[index] = Math.max(this.high[index], along + radius);
    });
  }

  get isEmpty(): boolean {
    return this.low[0] > this.high[0];
  }

  get size(): number[] {
    return this.isEmpty ? [0, 0] : [this.high[0] - this.low[0], this.high[1] - this.low[1]];
  }

  get centre(): number[] {
    const origin = this.axes[0].map(() => 0);
    if (this.isEmpty) return origin;
    return this.axes.reduce(
      (point, axis, index) => moved(point, axis.slice(0, 3), (this.low[index] + this.high[index]) / 2),
      origin,
    );
  }
}

function addMachine(extent: Extent, picture: Picture): void {
  const { layout } = picture;
  for (const part of layout.parts) {
    const { ends, listed } = drawnAttachments(part);
    for (const end of [...ends, ...listed]) extent.add(pointOf(picture, end));
    const beyond = drawingOf(part.type).extent?.(picture, part);
    if (beyond) extent.add(beyond.centre, beyond.radius);

    if (part.nodeCount === 0) continue;
    const balls = extremesOf(part)?.balls ?? cornersOf(part)?.map((at) => ({ at, radius: 0 }));
    for (const { at, radius } of sample(balls ?? [], 600))
      extent.add(pointOf(picture, { node: part.firstNode, at }), radius);
    for (const index of balls ? [] : spread(part.nodeCount, 20_000))
      extent.add(nodePosition(picture, part.firstNode + index), reachOf(part));
  }
}

/** Takes in the ground near the machine, but not a floor far below or the whole of a long road. */
function addGrounds(extent: Extent, { layout }: Picture): void {
  const { centre, isEmpty } = extent;
  const reach = 3 * Math.hypot(...extent.size) || Infinity;
  for (const part of layout.parts) {
    const { type, fields } = part;
    if (!isGround(type)) continue;
    for (const point of fields.points ?? sample(extremesOf(part)?.balls ?? [], 2000).map(({ at }) => at)) {
      if (isEmpty || Math.hypot(...moved(point, centre, -1)) < reach / 3) extent.add(point);
    }
    if (fields.points || !fields.normal) continue;
    const height = dot(fields.normal, moved(centre, fields.point ?? [], -1));
    if (Math.abs(height) < reach) extent.add(moved(centre, fields.normal, -height));
    if (isEmpty) extent.add(moved(centre, fields.normal, emptySpan * 0.6 - height));
  }
}

function framed(saved: SavedCamera, picture: Picture, width: number, height: number, insets: Insets): Camera {
  const { left = 0, top = 0, right = 0, bottom = 0 } = insets;
  const free = [Math.max(width - left - right, width / 4, 1), Math.max(height - top - bottom, height / 4, 1)];
  const scale = limitedScale(Math.min(free[0] / saved.size[0], free[1] / saved.size[1]));
  const { yaw = firstOrbit.yaw, pitch = firstOrbit.pitch } = saved;
  const camera = { centre: saved.centre, scale, yaw, pitch };
  const projection = new Projection(camera, width, height, picture.layout);
  return { ...camera, centre: projection.toWorld((width - left + right) / 2, (height - top + bottom) / 2) };
}

/** A camera that keeps clear of more panels what was in view of the machine, and moves no more than it must. */
export function clearedCamera(view: Projection, picture: Picture, before: Insets, after: Insets): Camera {
  const extent = new Extent(view);
  addMachine(extent, picture);
  if (extent.isEmpty) return view.camera;
  const margin = 16;
  const middle = view.toScreen(extent.centre);
  const free = ({ left = 0, top = 0, right = 0, bottom = 0 }: Insets) => [
    [left, view.width - right],
    [top, view.height - bottom],
  ];
  const seen = free(before).map(([low, high], axis) =>
    [-1, 1].map((side) => clamp(middle[axis] + side * ((extent.size[axis] * view.scale) / 2 + margin), low, high)),
  );
  const room = free(after);
  const lengthOf = ([low, high]: number[]) => high - low;
  if (seen.some((span) => lengthOf(span) <= 0) || room.some((span) => lengthOf(span) < 3 * margin)) return view.camera;
  const factor = Math.min(1, ...seen.map((span, axis) => lengthOf(room[axis]) / lengthOf(span)));
  const [x, y] = seen.map(([low, high]) => (low + high) / 2);
  const [right, down] = [x, y].map((centre, axis) => {
    const half = (factor * lengthOf(seen[axis])) / 2;
    return clamp(centre, room[axis][0] + half, room[axis][1] - half) - centre;
  });
  if (factor === 1 && right === 0 && down === 0) return view.camera;
  return panned(new Projection(zoomed(view, factor, x, y), view.width, view.height, picture.layout), right, down);
}

/** Shows the whole machine, with a margin, in the part of the view that is free. */
export function fitCamera(
  picture: Picture,
  width: number,
  height: number,
  insets: Insets = {},
  { yaw, pitch }: Pick<Camera, "yaw" | "pitch"> = firstOrbit,
): Camera {
  const extent = new Extent(new Projection({ centre: [], scale: 1, yaw, pitch }, width, height, picture.layout));
  addMachine(extent, picture);
  const isPoint = !extent.isEmpty && Math.max(...extent.size) === 0;
  addGrounds(extent, picture);
  const margin = (isPoint ? 1.5 : 0.35) * Math.max(...extent.size) || emptySpan;
  const size = extent.size.map((side) => side + margin);
  return framed({ centre: extent.centre, size, yaw, pitch }, picture, width, height, insets);
}

/** What to keep in a scene's `view.camera`. */
export function savedCamera(projection: Projection, insets: Insets = {}): SavedCamera {
  const { camera, width, height, layout } = projection;
  const { left = 0, top = 0, right = 0, bottom = 0 } = insets;
  const free = [Math.max(width - left - right, width / 4, 1), Math.max(height - top - bottom, height / 4, 1)];
  const size = free.map((pixels) => Number((pixels / camera.scale).toPrecision(5)));
  const step = 10 ** Math.floor(Math.log10(0.1 / camera.scale));
  const centre = projection
    .toWorld((width + left - right) / 2, (height + top - bottom) / 2)
    .map((value) => Number((Math.round(value / step) * step).toPrecision(15)));
  const orbit = { yaw: Number(camera.yaw.toFixed(4)), pitch: Number(camera.pitch.toFixed(4)) };
  return layout.dimensions > 2 ? { centre, size, ...orbit } : { centre, size };
}

function isSavedCamera(value: unknown): value is SavedCamera {
  const { centre, size, yaw = 0, pitch = 0 } = (value ?? {}) as SavedCamera;
  if (!Array.isArray(centre) || !Array.isArray(size) || size.length !== 2) return false;
  return [...centre, ...size, yaw, pitch].every(Number.isFinite) && size.every((side) => side > 0);
}

/** The camera that a scene's `view.camera` asks for; the fitted one if that is missing or makes no sense. */
export function restoredCamera(
  saved: unknown,
  picture: Picture,
  width: number,
  height: number,
  insets: Insets = {},
): Camera {
  if (!isSavedCamera(saved)) return fitCamera(picture, width, height, insets);
  return framed(saved, picture, width, height, insets);
}
