// What is drawn about the machine: trails, arrows, names and highlights.

import type { Point } from "../draw/camera";
import type { Figure, Outline } from "../draw/figure";
import { gridStep, measureText } from "../draw/measures";
import { colorOf } from "../draw/palette";
import type { Pen } from "../draw/pen";
import { sample } from "../draw/plan";
import { arrow, boxAround, lerp, overlap, polyline, smoothLine, span } from "../draw/shapes";
import type { Stage } from "../draw/stage";
import type { Box, Trails, View } from "../draw/view";
import { nodeVector } from "../model/geometry";
import { isPrescribed } from "../model/traits";
import { freeBox } from "./backdrop";

/** Each trail fades toward its old end. */
export function paintTrails(pen: Pen, stage: Stage, trails: Trails): void {
  const { dimensions } = stage.layout;
  const pieces = trails.size > 20 ? 2 : 6;
  for (const [order, [node, places]] of [...trails].entries()) {
    const part = stage.partOf(node);
    const color = (part && colorOf(part.fields)) ?? stage.palette.trails[order % stage.palette.trails.length];
    const count = Math.floor(places.length / dimensions);
    const points: Point[] = [];
    // The indices in `points` at which the line starts again after a gap.
    const starts = [0];
    const isGap = (index: number) => index >= count || Number.isNaN(places[index * dimensions]);
    for (let index = 0; index < count; index++) {
      if (isGap(index)) {
        starts.push(points.length);
        continue;
      }
      const point = stage.projection.toScreen(nodeVector(places, index, dimensions));
      const isEnd = points.length === starts[starts.length - 1] || isGap(index + 1);
      if (isEnd || span(point, points[points.length - 1]) > 3) points.push(point);
    }
    const lines = starts.map((start, line) => ({ start, points: points.slice(start, starts[line + 1]) }));
    for (let piece = 0; piece < pieces && count > 1; piece++) {
      const [first, last] = [piece, piece + 1].map((edge) => Math.floor(((points.length - 1) * edge) / pieces));
      pen.begin();
      for (const line of lines) {
        const [from, to] = [Math.max(first - line.start, 0), Math.min(last - line.start, line.points.length - 1)];
        if (from < to) smoothLine(pen, line.points, from, to);
      }
      pen.stroke(color, trails.size > 8 ? pen.hairline : 1.6, (0.8 * (piece + 1)) / pieces);
    }
  }
}

const longestArrow = 110;

/** The nodes in view that get arrows: at most a few hundred, and the same ones from frame to frame. */
function arrowNodes(stage: Stage): number[] {
  const { layout, plan } = stage;
  const singles = plan.singles
    .map((index) => layout.parts[index])
    .filter(({ type, nodeCount }) => nodeCount > 0 && !isPrescribed(type));
  return [
    ...singles.map(({ firstNode }) => firstNode),
    ...plan.batches.flatMap(({ particles }) => sample(particles, 150)),
  ].slice(0, 600);
}

/** Arrows of net force and of velocity, each kind to one scale, with a key. */
export function paintArrows(pen: Pen, stage: Stage, view: View): void {
  const { frame, layout, palette, options } = stage;
  const gravity = Math.hypot(...layout.gravity);
  const kinds = [
    {
      isShown: options.forces,
      values: frame.forces,
      unit: "N",
      color: palette.force,
      least: () => 1.5 * stage.typicalWeight(),
    },
    {
      isShown: options.velocities,
      values: frame.velocities,
      unit: "m/s",
      color: palette.velocity,
      least: () => Math.sqrt(gravity * stage.plan.typicalSize),
    },
  ].filter(({ isShown }) => isShown);
  const nodes = kinds.length > 0 ? arrowNodes(stage) : [];
  const free = freeBox(view);
  for (const [row, { values, unit, color, least }] of kinds.entries()) {
    const vectors = nodes.map((node) => nodeVector(values, node, layout.dimensions));
    const full = stage.scales.peak(unit, frame, () =>
      Math.max(least(), ...vectors.map((vector) => Math.hypot(...vector))),
    );
    if (!(full > 0)) continue;
    const scale = longestArrow / full;
    for (const [index, node] of nodes.entries()) {
      const [x, y] = stage.projection.turned(vectors[index]).map((value) => value * scale);
      const from = stage.node(node);
      if (Math.hypot(x, y) > 3)
        arrow(pen, [from, [from[0] + x, from[1] + y]], color, nodes.length > 40 ? 1.2 : 2.2, unit !== "N");
    }
    const step = gridStep(scale, 24);
    const [right, y] = [free.right - 18, free.bottom - 32 - 20 * row];
    arrow(
      pen,
      [
        [right - step * scale, y],
        [right, y],
      ],
      color,
      2,
      unit !== "N",
    );
    pen.text(measureText(step, unit), right - step * scale - 8, y, {
      color,
      size: 12,
      align: "end",
      rim: palette.background,
    });
  }
}

/** Writes each name beside its outline, where it covers no other. */
export function paintLabels(pen: Pen, { palette }: Stage, named: readonly [string, Outline][]): void {
  const taken: Box[] = [];
  for (const [name, { points, radius, isClosed }] of named.slice(0, 300)) {
    const text = name.length > 40 ? `${name.slice(0, 39)}…` : name;
    const middle = lerp(points[Math.floor((points.length - 1) / 2)], points[Math.ceil((points.length - 1) / 2)]);
    const box = boxAround(isClosed ? points : [middle], radius + 4);
    const [half, x, y] = [3.4 * text.length, (box.left + box.right) / 2, (box.top + box.bottom) / 2];
    const [above, beside]: Point[] = [
      [x, box.top - 7],
      [box.right + half, y],
    ];
    const isUpright = !isClosed && Math.abs(points[0][1] - middle[1]) >= Math.abs(points[0][0] - middle[0]);
    const places: Point[] = [
      ...(isUpright ? [beside, above] : [above, beside]),
      [x, box.bottom + 7],
      [box.left - half, y],
    ];
    const boxAt = ([across, down]: Point) => ({
      left: across - half,
      right: across + half,
      top: down - 7,
      bottom: down + 7,
    });
    const place = places.find((candidate) => !taken.some((other) => overlap(other, boxAt(candidate))));
    if (!place) continue;
    taken.push(boxAt(place));
    pen.text(text, ...place, { color: palette.text, size: 12, align: "middle", rim: palette.background });
  }
}

/** A halo round some outlines. Those of one radius share a path, so that it is no darker where they overlap. */
function paintHalo(pen: Pen, outlines: readonly Outline[], color: string, opacity: number): void {
  for (const radius of new Set(outlines.map((outline) => outline.radius))) {
    pen.begin();
    for (const { points, isClosed } of outlines.filter((outline) => outline.radius === radius)) {
      polyline(pen, points.length > 1 ? points : [points[0], [points[0][0] + 0.02, points[0][1]]]);
      if (isClosed) pen.close();
    }
    pen.stroke(color, 2 * radius + 10, opacity);
  }
}

/** The halo of a part that is faulty, selected or pointed at. */
export function paintHighlight(
  pen: Pen,
  { palette, view }: Stage,
  index: number,
  figure: () => Figure | undefined,
): void {
  const [isFaulty, isSelected] = [view.faulty?.has(index), view.selected?.has(index)];
  if (!isFaulty && !isSelected && !view.hovered?.has(index)) return;
  const before = pen.opacity;
  pen.opacity = 1;
  paintHalo(
    pen,
    figure()?.outlines ?? [],
    isFaulty ? palette.danger : palette.accent,
    isFaulty || isSelected ? 0.36 : 0.16,
  );
  pen.opacity = before;
}

/** A warning sign, so that a fault does not show by colour alone. */
export function paintFaultSign(pen: Pen, { palette }: Stage, { points, radius }: Outline): void {
  const [x, y] = lerp(points[0], points[Math.floor(points.length / 2)]);
  const centre: Point = [x + 0.7 * radius + 11, y - 0.7 * radius - 11];
  pen
    .begin()
    .circle(...centre, 9)
    .fill(palette.danger)
    .stroke(palette.background, 2);
  pen
    .begin()
    .move(centre[0], centre[1] - 4.5)
    .line(centre[0], centre[1] + 1)
    .circle(centre[0], centre[1] + 4.6, 0.2)
    .stroke(palette.background, 2.2);
}
