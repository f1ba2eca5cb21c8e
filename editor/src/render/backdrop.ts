// What is behind the machine and tells its size and place: the grid, the rail, the sky and the scale bar.

import { type Point, verticalAxis } from "../draw/camera";
import { gridStep, measureText } from "../draw/measures";
import { drawingOf } from "../draw/part-drawing";
import type { Pen } from "../draw/pen";
import { arrow, placeAt, polyline, segment } from "../draw/shapes";
import type { Stage } from "../draw/stage";
import type { Box, View } from "../draw/view";
import { scatter } from "../figures/ground";
import { Patch } from "../figures/space/patch";
import { clamp, dot, minus } from "../math/vectors";
import { isGround } from "../model/traits";

/** The part of a view that no panel covers. */
export function freeBox({ projection, insets = {} }: View): Box {
  const { left = 0, top = 0, right = 0, bottom = 0 } = insets;
  return { left, top, right: projection.width - right, bottom: projection.height - bottom };
}

const majorPixels = 90;

interface GridLines {
  /** Along the screen's x or y. */
  isAcross: boolean;
  lines: { pixel: number; value: number }[];
}

/** Where the multiples of `step` are on each axis of the screen that shows an axis of the world. */
function gridLines({ projection, scale }: Stage, step: number): GridLines[] {
  return [projection.right, projection.up].flatMap((row, index) => {
    const axis = row.findIndex(Boolean);
    if (axis < 0) return [];
    const size = index === 0 ? projection.width : projection.height;
    const way = (index === 0 ? 1 : -1) * row[axis];
    const first = Math.ceil((projection.centre[axis] - size / 2 / scale) / step);
    const lines = Array.from({ length: Math.ceil(size / scale / step) }, (_, line) => {
      const value = (first + line) * step;
      return { value, pixel: size / 2 + way * (value - projection.centre[axis]) * scale };
    });
    return [{ isAcross: index === 0, lines }];
  });
}

function paintSquares(pen: Pen, stage: Stage): void {
  const { width, height } = stage.projection;
  const major = gridStep(stage.scale, majorPixels);
  const isHalved = Math.round(major / 10 ** Math.floor(Math.log10(major) + 1e-9)) === 2;
  for (const [step, opacity] of [
    [major / (isHalved ? 4 : 5), 0.04],
    [major, 0.07],
  ]) {
    for (const { isAcross, lines } of gridLines(stage, step)) {
      // Whole pixels, one path each: sharp, and the quickest thing that a canvas draws.
      for (const { pixel } of lines) {
        if (isAcross) pen.begin().rectangle(Math.floor(pixel), 0, 1, height);
        else pen.begin().rectangle(0, Math.floor(pixel), width, 1);
        pen.fill(stage.palette.grid, opacity);
      }
    }
  }
}

/** Far clouds, which pass slowly enough to be followed by eye when the grid is a blur. */
function paintClouds(pen: Pen, stage: Stage, altitude: number): void {
  const { width, height } = stage.projection;
  const [x, y] = stage.projection.turned(stage.projection.centre);
  const [cell, pixelsPerMetre] = [260, 7];
  const [left, top] = [x * pixelsPerMetre - width / 2, y * pixelsPerMetre - height / 2];
  pen.begin();
  for (let column = Math.floor(left / cell) - 1, across = 0; across < width / cell + 2; across++, column++) {
    for (let row = Math.floor(top / cell) - 1, down = 0; down < height / cell + 2; down++, row++) {
      const chance = (index: number) => scatter(column * 8 + index, row);
      if (chance(0) > 0.45) continue;
      const [x, y, size] = [(column + chance(1)) * cell - left, (row + chance(2)) * cell - top, 12 + 12 * chance(3)];
      pen.circle(x - 1.6 * size, y - 0.7 * size, 0.7 * size).circle(x - 0.4 * size, y - 1.2 * size, 1.2 * size);
      pen
        .circle(x + 1.2 * size, y - 0.85 * size, 0.85 * size)
        .rectangle(x - 1.6 * size, y - 0.7 * size, 2.8 * size, 0.7 * size);
    }
  }
  pen.fill(stage.palette.cloud, clamp((altitude - 5) / 20, 0, 0.8));
}

/** The height of the view's middle above a ground that is out of sight below it. */
function altitudeOf(stage: Stage): number | undefined {
  const { layout, projection } = stage;
  const up = layout.dimensions > 2 ? verticalAxis(layout) : [0, 1];
  const ground = stage.plan.floors.find(({ fields }) => dot(up, fields.normal ?? []) > 0.99);
  const altitude = ground && dot(up, minus(projection.centre, ground.fields.point ?? []));
  return altitude !== undefined && altitude * stage.scale > projection.height / 2 ? altitude : undefined;
}

export function paintBackdrop(pen: Pen, stage: Stage): void {
  const { palette, layout, projection, options } = stage;
  const { width, height } = projection;
  pen.begin().rectangle(0, 0, width, height).fill(palette.background);
  const altitude = altitudeOf(stage) ?? 0;
  const isClose = altitude * stage.scale > height;
  if (altitude > 5 && isClose && layout.parts.some(({ type }) => drawingOf(type).flies))
    paintClouds(pen, stage, altitude);
  if (options.grid && layout.dimensions <= 2) paintSquares(pen, stage);
  if (options.grid && layout.dimensions > 2 && !layout.parts.some(({ type }) => isGround(type))) {
    new Patch(projection, [], verticalAxis(layout)).rule(pen, palette.grid, 0.06);
  }
  if (layout.dimensions === 1) {
    const place = placeAt([width / 2, height / 2], stage.across);
    const reach = Math.max(width, height);
    segment(pen.begin(), place(0, -reach), place(0, reach)).stroke(palette.metal, 5, 0.4);
  }
}

function paintAxes(pen: Pen, { projection, palette }: Stage, origin: Point): void {
  for (const [axis, name] of ["x", "y", "z"].entries()) {
    const [x, y] = projection.turned([0, 1, 2].map((other) => Number(other === axis)));
    if (Math.hypot(x, y) < 0.2) continue;
    arrow(pen, [origin, [origin[0] + 24 * x, origin[1] + 24 * y]], palette.axes[axis], 1.3);
    pen.text(name, origin[0] + 33 * x, origin[1] + 33 * y, { color: palette.faintText, size: 11, align: "middle" });
  }
}

/** The grid's coordinates, along the left and bottom edges. */
export function paintNumbers(pen: Pen, stage: Stage, view: View): void {
  const { left, top, right, bottom } = freeBox(view);
  const step = gridStep(stage.scale, majorPixels);
  const style = { color: stage.palette.faintText, size: 11 };
  for (const { isAcross, lines } of gridLines(stage, step)) {
    for (const { pixel, value } of lines) {
      const text = measureText(value, "m", step);
      if (isAcross && pixel > left + 40 && pixel < right - 40) pen.text(text, pixel + 4, bottom - 9, style);
      if (!isAcross && pixel > top + 16 && pixel < bottom - 50) pen.text(text, left + 6, pixel - 7, style);
    }
  }
}

export function paintScaleBar(pen: Pen, stage: Stage, view: View): void {
  const { palette, layout } = stage;
  const free = freeBox(view);
  const step = gridStep(stage.scale, layout.dimensions > 2 ? 36 : majorPixels);
  const [left, base] = [free.left + 16, free.bottom - 26];
  const right = left + step * stage.scale;
  polyline(pen.begin(), [
    [left, base - 4],
    [left, base],
    [right, base],
    [right, base - 4],
  ]).stroke(palette.faintText, 1.5);
  pen.text(measureText(step, "m"), (left + right) / 2, base - 10, { color: palette.text, size: 12, align: "middle" });
  if (layout.dimensions > 2) paintAxes(pen, stage, [left + 30, base - 62]);
}
