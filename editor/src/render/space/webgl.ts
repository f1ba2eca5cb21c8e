// The page's WebGL canvas. Every view shares it, since a browser allows only a few.

import type { Piece, Strands } from "../../draw/solid";
import type { Stage } from "../../draw/stage";
import type { View } from "../../draw/view";
import { Renderer } from "./renderer";

/** By whether it is rough. Null if the browser has no WebGL 2. */
const renderers = new Map<boolean, Renderer | null>();
let isSoftware: boolean | undefined;

function isEmulated(): boolean {
  const context = document.createElement("canvas").getContext("webgl2");
  if (!context) return false;
  const name = context.getParameter(context.RENDERER);
  // Chromium tells the true name only through an extension, which Firefox deprecates.
  const info = /webkit/i.test(name) && context.getExtension("WEBGL_debug_renderer_info");
  return /swiftshader|llvmpipe|basic render/i.test(info ? context.getParameter(info.UNMASKED_RENDERER_WEBGL) : name);
}

/** A context that is lost, as when a phone wakes, is replaced. */
function rendererFor(isRough: boolean): Renderer | null {
  const known = renderers.get(isRough);
  if (known !== undefined && !known?.context.isContextLost()) return known;
  const context = globalThis.document?.createElement("canvas").getContext("webgl2", { antialias: !isRough });
  renderers.set(isRough, context ? new Renderer(context, isRough) : null);
  return renderers.get(isRough) ?? null;
}

export function hasWebGl(): boolean {
  isSoftware ??= isEmulated();
  return rendererFor(isSoftware) !== null;
}

export const webGlApology =
  "This browser has no WebGL 2, so it cannot show a scene in 3-D. Scenes in the plane still work.";

/** Milliseconds. Frames that are closer than this are taken for motion. */
const stillness = 400;
const lastFrames = new WeakMap<() => void, { time: number; timer?: ReturnType<typeof setTimeout> }>();

/** Without a graphics card, motion is drawn without antialiasing or a shadow map, and again finely at rest. */
function mayBeRough(refine: View["refine"]): boolean {
  if (!refine) return false;
  isSoftware ??= isEmulated();
  if (!isSoftware) return false;
  const [last, time] = [lastFrames.get(refine), performance.now()];
  // The first frame is rough too, so that the page is soon usable.
  const isMoving = last === undefined || time - last.time < stillness;
  clearTimeout(last?.timer);
  const frame = { time, timer: undefined as ReturnType<typeof setTimeout> | undefined };
  lastFrames.set(refine, frame);
  // Counted from when this frame is done, since a fine one may itself take that long.
  queueMicrotask(() => {
    frame.time = performance.now();
    if (isMoving && lastFrames.get(refine) === frame) frame.timer = setTimeout(refine, 1.2 * stillness);
  });
  return isMoving;
}

/** The pieces on a clear canvas, which holds them until the next call. `zoom` is its pixels to each of the view's. */
export function rendered(
  stage: Stage,
  pieces: readonly Piece[],
  strands: readonly Strands[],
  zoom: number,
): HTMLCanvasElement | undefined {
  const isRough = mayBeRough(stage.view.refine);
  return rendererFor(isRough)?.draw(stage, pieces, strands, isRough ? Math.min(zoom, 1) : zoom);
}
