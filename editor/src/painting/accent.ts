// Lines and rings in the page's accent colour, for what tools draw over the scene.

import { CanvasPen } from "../draw/pen";
import type { Vector } from "../math/vectors";
import { moved, rotated, unit } from "../math/vectors";

export const accentColor = (name = "--accent"): string =>
  getComputedStyle(document.documentElement).getPropertyValue(name);

/** Sets the pen to the page's accent colour. */
export function takePen(context: CanvasRenderingContext2D, colour = "--accent"): void {
  const accent = accentColor(colour);
  Object.assign(context, { strokeStyle: accent, fillStyle: accent, lineWidth: 2, lineJoin: "round", lineCap: "round" });
}

export function strokeLine(context: CanvasRenderingContext2D, points: readonly Vector[], isFilled = false): void {
  context.beginPath();
  for (const [x, y] of points) context.lineTo(x, y);
  if (isFilled) context.closePath();
  finish(context, isFilled);
}

export function strokeRing(context: CanvasRenderingContext2D, [x, y]: Vector, radius: number, isFilled = true): void {
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  finish(context, isFilled);
}

function finish(context: CanvasRenderingContext2D, isFilled: boolean): void {
  const alpha = context.globalAlpha;
  context.globalAlpha *= 0.16;
  if (isFilled) context.fill();
  context.globalAlpha = alpha;
  context.stroke();
}

export function strokeArrow(context: CanvasRenderingContext2D, from: Vector, way: Vector): void {
  const tip = moved(from, way);
  const barb = (angle: number) => moved(tip, rotated(unit(way), angle), -10);
  strokeLine(context, [from, tip]);
  strokeLine(context, [barb(0.5), tip, barb(-0.5)]);
}

export function writeLabel(context: CanvasRenderingContext2D, text: string, [x, y]: Vector): void {
  context.save();
  context.setLineDash([]);
  new CanvasPen(context).text(text, x, y, { color: accentColor(), size: 12, rim: accentColor("--canvas") });
  context.restore();
}
