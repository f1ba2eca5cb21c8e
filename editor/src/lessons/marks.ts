// What lessons draw over the scene. Points are in the view's pixels.

import type { Point } from "../draw/camera";
import { theme } from "../ui";

type Context = CanvasRenderingContext2D;

const font = "600 13px system-ui, sans-serif";

const mutedInk = (): string => (theme.value === "dark" ? "#a9a9ba" : "#5f5f70");
/** The colour that an exact solution has in the plots too. */
export const exactInk = (): string => (theme.value === "dark" ? "#f59a42" : "#cf6405");

export function write(
  context: Context,
  text: string,
  [x, y]: Point,
  align: CanvasTextAlign,
  colour = mutedInk(),
): void {
  context.font = font;
  context.textAlign = align;
  context.textBaseline = "middle";
  context.fillStyle = colour;
  context.fillText(text, x, y);
}

/** Dark writing on a light object, squeezed to its width. */
export function stamp(context: Context, text: string, [x, y]: Point, width: number): void {
  Object.assign(context, { font, textAlign: "center", textBaseline: "middle", fillStyle: "#1d1d27" });
  context.fillText(text, x, y, width);
}

export function stroke(context: Context, path: (context: Context) => void, colour = mutedInk(), width = 1, dash = 0) {
  context.beginPath();
  path(context);
  context.setLineDash(dash ? [dash, dash * 0.8] : []);
  context.lineWidth = width;
  context.strokeStyle = colour;
  context.stroke();
  context.setLineDash([]);
}

export const line =
  (from: Point, to: Point) =>
  (context: Context): void => {
    context.moveTo(...from);
    context.lineTo(...to);
  };

/** A dashed level through a point, named at its right end or, with a negative `reach`, its left. */
export function level(context: Context, text: string, [x, y]: Point, reach: number): void {
  stroke(context, line([x - reach, y], [x + reach, y]), mutedInk(), 1, 4);
  write(context, text, [x + reach + 6 * Math.sign(reach), y], reach > 0 ? "left" : "right");
}

/** A hatched beam that things hang from. */
export function ceiling(context: Context, [x, y]: Point, reach: number): void {
  if (reach > 5000) return;
  stroke(context, line([x - reach, y], [x + reach, y]), mutedInk(), 2.5);
  for (let at = x - reach; at < x + reach - 6; at += 9) stroke(context, line([at, y], [at + 7, y - 8]));
}
