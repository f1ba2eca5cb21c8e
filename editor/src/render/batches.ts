// Many links and particles at once. The closer they are on the screen, the less of each is drawn: coils, then lines
// batched by tint, then a mosaic.

import { colorOf } from "../draw/palette";
import { drawingOf } from "../draw/part-drawing";
import type { Pen } from "../draw/pen";
import { type Batch, sample } from "../draw/plan";
import type { Stage } from "../draw/stage";
import { linkFigure } from "../figures/link";
import { paintBall, support } from "../figures/node";
import { clamp } from "../math/vectors";
import { reachOf } from "../model/geometry";
import { isGenerator } from "../model/traits";

export const maxCoils = 160;
const maxThickLines = 700;
const maxLines = 30_000;
export const maxDots = 2500;

/** A test of whether a link is attached and may cross the view. */
export function linkTest({ xs, ys, plan: { ends }, frame: { shares }, bounds }: Stage): (link: number) => boolean {
  const { left, top, right, bottom } = bounds;
  return (link) => {
    const a = ends[2 * link];
    const b = ends[2 * link + 1];
    const isAcross = (xs[a] > left || xs[b] > left) && (xs[a] < right || xs[b] < right);
    return isAcross && (ys[a] > top || ys[b] > top) && (ys[a] < bottom || ys[b] < bottom) && !(shares[link] < 0.02);
  };
}

export function nodesInView({ xs, ys, bounds }: Stage, nodes: Int32Array, radius: number): Int32Array {
  const [left, top, right, bottom] = [
    bounds.left - radius,
    bounds.top - radius,
    bounds.right + radius,
    bounds.bottom + radius,
  ];
  return nodes.filter((node) => xs[node] > left && xs[node] < right && ys[node] > top && ys[node] < bottom);
}

/** One path for each tint. */
function paintLines(pen: Pen, stage: Stage, links: Int32Array, width: number, color?: string): void {
  const { xs, ys } = stage;
  const { ends } = stage.plan;
  const paths: number[][] = [];
  for (const link of links) {
    const path = color ? 0 : stage.tint(link);
    paths[path] ??= [];
    paths[path].push(link);
  }
  paths.forEach((path, index) => {
    pen.begin();
    for (const link of path)
      pen.move(xs[ends[2 * link]], ys[ends[2 * link]]).line(xs[ends[2 * link + 1]], ys[ends[2 * link + 1]]);
    pen.stroke(color ?? stage.palette.tints[index], width);
  });
}

/** Cells of a few pixels, merged along rows. Each has the tint of its most loaded link. */
function paintMosaic(pen: Pen, stage: Stage, links: Int32Array, seen: number, color?: string): void {
  const { xs, ys } = stage;
  const { ends } = stage.plan;
  const { loads } = stage.frame;
  const cell = 4;
  const [columns, rows] = [Math.ceil(stage.projection.width / cell), Math.ceil(stage.projection.height / cell)];
  const [ranks, winners] = [new Float32Array(columns * rows).fill(-1), new Int32Array(columns * rows)];
  const isSeen = linkTest(stage);
  const step = Math.max(1, seen / 250_000 + 0.118);
  for (let index = 0; index < links.length; index += step) {
    const link = links[Math.floor(index)];
    if (!isSeen(link)) continue;
    const a = ends[2 * link];
    const b = ends[2 * link + 1];
    const marks = Math.min(24, 1 + Math.ceil((Math.abs(xs[b] - xs[a]) + Math.abs(ys[b] - ys[a])) / cell));
    const rank = Math.abs(loads[link]) || 0;
    for (let mark = 0; mark < marks; mark++) {
      const share = mark / (marks - 1 || 1);
      const column = Math.floor((xs[a] + (xs[b] - xs[a]) * share) / cell);
      const place = Math.floor((ys[a] + (ys[b] - ys[a]) * share) / cell) * columns + column;
      if (column < 0 || column >= columns || place < 0 || place >= ranks.length || rank <= ranks[place]) continue;
      ranks[place] = rank;
      winners[place] = link;
    }
  }
  const tints = winners.map((link, place) => (ranks[place] < 0 ? -1 : color ? 0 : stage.tint(link)));
  const runs: number[][] = [];
  for (let row = 0; row < rows; row++) {
    const tintAt = (column: number) => tints[row * columns + column];
    for (let start = 0, end = 1; start < columns; start = end++) {
      const tint = tintAt(start);
      if (tint < 0) continue;
      while (end < columns && tintAt(end) === tint) end++;
      runs[tint] ??= [];
      runs[tint].push(start, row, end - start);
    }
  }
  runs.forEach((run, tint) => {
    pen.begin();
    for (let index = 0; index < run.length; index += 3)
      pen.rectangle(run[index] * cell, run[index + 1] * cell, run[index + 2] * cell, cell);
    pen.fill(color ?? stage.palette.tints[tint], 0.85);
  });
}

/** The weight of a batch's lines and dots. */
export function batchWeight(stage: Stage, { spacing }: Batch): number {
  return spacing > 0 ? clamp(((spacing * stage.scale) / 130) ** 0.6, 0.1, 1) : 0.4;
}

function paintLinks(pen: Pen, stage: Stage, batch: Batch): void {
  const { layout, plan } = stage;
  const part = layout.parts[batch.parts[0]];
  const fields = part.fields.link ?? part.fields;
  if (fields.render === false && !stage.options.editing) return;
  const color = colorOf(fields) ?? colorOf(part.fields);
  const isSeen = linkTest(stage);
  const probes = sample(batch.links, 2000);
  const seen = (batch.links.length * probes.filter(isSeen).length) / probes.length;
  const pitch = batch.spacing * stage.scale;
  if (seen > maxLines || (seen > 4000 && pitch < 2.5)) {
    paintMosaic(pen, stage, batch.links, seen, color);
    return;
  }
  const links = batch.links.filter(isSeen);
  const weight = isGenerator(part) ? batchWeight(stage, batch) : stage.weight;
  if (links.length > maxCoils || pitch < 26) {
    const width = drawingOf(part.type).distantStyle === "line" ? Math.max(2.4 * stage.weight, 1.5) : 3.6 * weight;
    paintLines(pen, stage, links, links.length > maxThickLines || width < 1.2 ? pen.hairline : width, color);
    return;
  }
  for (const link of links) linkFigure(stage, layout.parts[plan.linkParts[link]], link, weight)?.paint(pen);
}

/** The radius of a batch's particles on the screen. */
export function dotRadius(stage: Stage, batch: Batch, node: number): number {
  const part = stage.partOf(node) ?? stage.layout.parts[batch.parts[0]];
  if (!isGenerator(part)) return stage.particleRadius(part, 0.6 * stage.weight);
  const size = batch.spacing > 0 ? Math.min(6, 0.14 * batch.spacing * stage.scale) : 3;
  return Math.max(reachOf(part) * stage.scale, size);
}

function paintParticles(pen: Pen, stage: Stage, batch: Batch): void {
  const { xs, ys, palette } = stage;
  const radius = dotRadius(stage, batch, batch.particles[0]);
  const { fields } = stage.layout.parts[batch.parts[0]];
  const color = colorOf(fields) ?? colorOf(fields.link ?? {}) ?? palette.particle;
  // Dots that are too small or too many are left out where links show the shape.
  const isAlone = batch.links.length === 0 || fields.link?.render === false;
  const dots = isAlone || radius > 2 ? nodesInView(stage, batch.particles, radius) : new Int32Array();
  if (dots.length <= 200 && radius > 3) {
    for (const node of dots) paintBall(pen, stage, node, dotRadius(stage, batch, node), color);
  } else if (dots.length <= maxDots) {
    // A path for each: a canvas fills a lone circle far faster than a path of many.
    for (const node of dots) {
      pen
        .begin()
        .circle(xs[node], ys[node], Math.max(1.5, dotRadius(stage, batch, node)))
        .fill(color);
    }
  } else if (isAlone) {
    const half = Math.max(1, 0.8 * radius);
    pen.begin();
    for (const node of sample(dots, maxLines)) pen.rectangle(xs[node] - half, ys[node] - half, 2 * half, 2 * half);
    pen.fill(color);
  }
}

function paintAnchors(pen: Pen, stage: Stage, batch: Batch): void {
  const { xs, ys, palette } = stage;
  const anchors = sample(nodesInView(stage, batch.anchors, 0), maxDots);
  const size = Math.min(11, 0.25 * batch.spacing * stage.scale);
  if (size > 7 && anchors.length < 60) for (const node of anchors) support(stage, node, size).paint(pen);
  else {
    const half = clamp(0.6 * size, 1.5, 4);
    pen.begin();
    for (const node of anchors) pen.rectangle(xs[node] - half, ys[node] - half, 2 * half, 2 * half);
    pen.fill(palette.ink);
  }
}

export function paintBatch(pen: Pen, stage: Stage, batch: Batch): void {
  if (batch.links.length > 0) paintLinks(pen, stage, batch);
  paintParticles(pen, stage, batch);
  paintAnchors(pen, stage, batch);
}
