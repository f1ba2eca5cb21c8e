// What is under the pointer. It is tested against the outlines of the very figures that are drawn.

import { boundsOf, type Outline } from "../draw/figure";
import { drawingOf, layerOf } from "../draw/part-drawing";
import type { Batch } from "../draw/plan";
import { distanceToSegment, isInside } from "../draw/shapes";
import { Solid } from "../draw/solid";
import { type Stage, stageOf } from "../draw/stage";
import type { Box, View } from "../draw/view";
import type { PartLayout } from "../engine/picture";
import { isGround, isRigid } from "../model/traits";
import { dotRadius } from "./batches";
import { figureOf, showsThrough } from "./part-figure";
import { depthAt } from "./space/depth";

export type { Box };

export interface Hit {
  part: number;
  node?: number;
  link?: number;
  /** In space: how many pixels toward the viewer it is, at the pointer. */
  depth?: number;
}

interface Candidate {
  hit: Hit;
  /** From the edge of what is drawn, and from its middle. */
  gap: number;
  offset: number;
}

function offsetFrom({ points, isClosed }: Outline, x: number, y: number): number {
  if (isClosed && isInside([x, y], points)) return 0;
  return points.reduce((least, point, index) => {
    const next = points[index + 1] ?? (isClosed ? points[0] : point);
    return Math.min(least, distanceToSegment(x, y, ...point, ...next));
  }, Infinity);
}

/** A batch's nearest node and nearest link. In 3-D, of two nodes under the pointer the nearer to the viewer wins. */
function batchCandidates(stage: Stage, batch: Batch, x: number, y: number, tolerance: number): Candidate[] {
  const { xs, ys, plan, frame, depths } = stage;
  const found: Candidate[] = [];
  let best = Infinity;
  const radius = dotRadius(stage, batch, batch.particles[0]);
  for (const nodes of [batch.particles, batch.anchors]) {
    for (const node of nodes) {
      if (Math.abs(xs[node] - x) > radius + tolerance) continue;
      const offset = Math.hypot(xs[node] - x, ys[node] - y);
      const cost = offset - 0.1 * (depths?.[node] ?? 0);
      if (!(offset <= radius + tolerance && cost < best)) continue;
      best = cost;
      found[0] = {
        hit: { part: plan.nodeParts[node], node, depth: depths && depths[node] + radius },
        gap: Math.max(0, offset - radius),
        offset,
      };
    }
  }
  best = Infinity;
  const slot = found.length;
  for (const link of batch.links) {
    const a = plan.ends[2 * link];
    const b = plan.ends[2 * link + 1];
    if (Math.min(xs[a], xs[b]) > x + tolerance || Math.max(xs[a], xs[b]) < x - tolerance) continue;
    const offset = distanceToSegment(x, y, xs[a], ys[a], xs[b], ys[b]);
    if (!(offset < best) || frame.shares[link] < 0.02) continue;
    best = offset;
    found[slot] = {
      hit: { part: plan.linkParts[link], link, depth: depths && (depths[a] + depths[b]) / 2 },
      gap: Math.max(0, offset - 1),
      offset,
    };
  }
  return found;
}

function candidates(stage: Stage, x: number, y: number, tolerance: number): Candidate[] {
  const { layout, plan } = stage;
  const singles = plan.singles.flatMap((index): Candidate[] => {
    const part = layout.parts[index];
    const figure = figureOf(stage, part);
    const { outlines = [] } = figure ?? {};
    const offsets = outlines.map((outline) => offsetFrom(outline, x, y));
    const gap = Math.max(0, Math.min(...offsets.map((offset, order) => offset - outlines[order].radius)));
    const hit: Hit = { part: index };
    if (part.nodeCount > 0) hit.node = part.firstNode;
    if (part.linkCount > 0) hit.link = part.firstLink;
    if (figure instanceof Solid && gap <= tolerance) hit.depth = depthAt(figure, x, y);
    return [{ hit, gap, offset: Math.min(...offsets) }];
  });
  const batches = plan.batches.filter(({ parts }) => stage.isShown(layout.parts[parts[0]]));
  const all = [...singles, ...batches.flatMap((batch) => batchCandidates(stage, batch, x, y, tolerance))];
  return all.filter(({ gap }) => gap <= tolerance);
}

/** Those that rank lowest first; among equals, the nearest, then the last drawn. */
function ranked(
  view: View,
  x: number,
  y: number,
  tolerance: number,
  rank: (part: PartLayout, hit: Hit) => number,
): Hit[] {
  const { parts } = view.picture.layout;
  const ranks = ({ hit }: Candidate) => rank(parts[hit.part], hit);
  const layer = ({ hit }: Candidate) => layerOf(parts[hit.part].type);
  const lead = (a: Candidate, b: Candidate) => (a.hit.depth ?? 0) - (b.hit.depth ?? 0);
  return candidates(stageOf(view), x, y, tolerance)
    .sort(
      (a, b) =>
        ranks(a) - ranks(b) ||
        a.gap - b.gap ||
        lead(b, a) ||
        layer(b) - layer(a) ||
        a.offset - b.offset ||
        b.hit.part - a.hit.part,
    )
    .map(({ hit }) => hit);
}

const isWide = ({ type }: PartLayout): boolean => isRigid(type);
const backgroundRank = ({ type }: PartLayout): number =>
  isGround(type) ? 4 : drawingOf(type).layer === "enclosures" ? 3 : 2;

/** All that is within `tolerance` pixels of a point: nodes, then links and devices, then grounds. */
export function hitsAt(view: View, x: number, y: number, tolerance: number): Hit[] {
  return ranked(view, x, y, tolerance, (part, { node }) =>
    node === undefined ? backgroundRank(part) : Number(isWide(part)),
  );
}

/** In space, what is right under the pointer and nearest to the viewer; else what is nearest to the pointer. */
function frontHit(view: View, x: number, y: number, tolerance: number, isWanted = (_: Hit) => true): Hit | undefined {
  const { parts } = view.picture.layout;
  const stage = stageOf(view);
  // Something thin is caught from a little way off, over a body behind it.
  const miss = ({ hit, gap }: Candidate) => (isWide(parts[hit.part]) || gap > 3 ? gap : 0);
  const rank = ({ hit }: Candidate) => Number(drawingOf(parts[hit.part].type).isBackdrop === true);
  const depth = ({ hit, gap }: Candidate) =>
    gap === 0 && showsThrough(stage, parts[hit.part])
      ? Number.MAX_VALUE
      : (hit.depth ?? 0) + (hit.node === undefined ? 2 : 0);
  return candidates(stage, x, y, tolerance)
    .filter(({ hit }) => isWanted(hit))
    .sort((a, b) => rank(a) - rank(b) || miss(a) - miss(b) || depth(b) - depth(a))[0]?.hit;
}

export function hitTest(view: View, x: number, y: number, tolerance: number): Hit | undefined {
  if (view.picture.layout.dimensions < 3) return hitsAt(view, x, y, tolerance)[0];
  return frontHit(view, x, y, tolerance, ({ node }) => node !== undefined) ?? frontHit(view, x, y, tolerance);
}

/** For selecting: as `hitTest`, but a pin, a spring or a rocket that lies on a body goes before that body. */
export function topmostHit(view: View, x: number, y: number, tolerance: number): Hit | undefined {
  if (view.picture.layout.dimensions > 2) return frontHit(view, x, y, tolerance);
  const [first] = hitsAt(view, x, y, tolerance);
  const { parts } = view.picture.layout;
  if (!first || !isWide(parts[first.part])) return first;
  const over = hitsAt(view, x, y, Math.min(tolerance, 2)).filter(
    ({ part }) => layerOf(parts[part].type) > layerOf(parts[first.part].type),
  );
  return over.sort((a, b) => layerOf(parts[b.part].type) - layerOf(parts[a.part].type))[0] ?? first;
}

/** The box round a part on the screen; none if it is not drawn. */
export function partBounds(view: View, part: number): Box | undefined {
  const layout = view.picture.layout.parts[part];
  const figure = layout && figureOf(stageOf(view), layout);
  return figure && boundsOf(figure.outlines);
}

/** The parts whose points and lines lie wholly in a box, whichever way round its corners are given. */
export function partsInBox(view: View, box: Box): number[] {
  const stage = stageOf(view);
  const isBetween = (value: number, from: number, to: number) => (value - from) * (value - to) <= 0;
  const isWithin = ({ points }: Outline) =>
    points.every(([x, y]) => isBetween(x, box.left, box.right) && isBetween(y, box.top, box.bottom));
  return stage.layout.parts.flatMap((part, index) => (figureOf(stage, part)?.outlines.every(isWithin) ? [index] : []));
}
