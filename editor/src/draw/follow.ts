// A camera that follows a part: on the canvas, in films and in thumbnails.

import type { Picture } from "../engine/picture";
import { clamp } from "../math/vectors";
import { nodePosition } from "../model/geometry";
import { nodeNamed } from "../model/nodes";
import type { Camera, Insets, Projection } from "./camera";

/** The share of the free view, either side of its middle, in which a followed part moves and the camera does not. */
const slack = [0.1, 0.14];

export function placeOf(shown: Picture, name: unknown): number[] | undefined {
  if (typeof name !== "string") return undefined;
  const part = shown.layout.parts.find((other) => other.name === name && other.nodeCount > 0);
  const node = part ? part.firstNode + Math.floor(part.nodeCount / 2) : nodeNamed(shown.layout, name);
  return node === undefined ? undefined : nodePosition(shown, node);
}

/** Keeps a part within the dead zone, or no further out than it was. One that is out of view is brought back. */
export function trackingCamera(view: Projection, from?: number[], to?: number[], insets: Insets = {}): Camera {
  if (!from || !to) return view.camera;
  const { left = 0, top = 0, right = 0, bottom = 0 } = insets;
  const [was, now] = [view.toScreen(from), view.toScreen(to)];
  const [x, y] = [
    [left, view.width - right],
    [top, view.height - bottom],
  ].map(([low, high], axis) => {
    const [middle, size] = [(low + high) / 2, Math.abs(high - low)];
    const offset = Math.abs(was[axis] - middle);
    const allowed = Math.max(slack[axis] * size, offset > size / 2 ? 0.85 * offset : offset);
    return clamp(now[axis], middle - allowed, middle + allowed) - now[axis];
  });
  if ((x === 0 && y === 0) || !Number.isFinite(x + y)) return view.camera;
  // In space the centre keeps to the part's depth, so that the ground stays under it and an orbit goes round it.
  return { ...view.camera, centre: view.toWorld(view.width / 2 - x, view.height / 2 - y, to) };
}
