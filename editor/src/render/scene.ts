import { boundsOf, type Figure, type Outline } from "../draw/figure";
import { depthOf, drawingOf, drawnAttachments, layerOf } from "../draw/part-drawing";
import { CanvasPen, type Pen, SvgPen } from "../draw/pen";
import { maxSupports } from "../draw/plan";
import { overlap } from "../draw/shapes";
import { type Cover, flatCover } from "../draw/solid";
import { Stage } from "../draw/stage";
import type { View } from "../draw/view";
import type { PartLayout } from "../engine/picture";
import { support } from "../figures/node";
import { isGround, isLink } from "../model/traits";
import { paintArrows, paintFaultSign, paintHalo, paintLabels, paintTrails } from "./annotations";
import { paintBackdrop, paintNumbers, paintScaleBar } from "./backdrop";
import { paintBatch } from "./batches";
import { inDepthOrder, type Layered, paintPiercing } from "./occlusion";
import { figureOf } from "./part-figure";

export { type Box, type DrawOptions, defaultOptions, type Theme, type Trails, type View } from "../draw/view";

/** Something to paint, with its sort keys. */
interface Item extends Layered {
  nearness: number;
  layer: number;
  opacity: number;
  paint(): void;
}

function nearnessOf({ nearness }: Stage, part: PartLayout): number {
  const { type, firstNode, nodeCount } = part;
  if (!nearness || isGround(type) || drawingOf(type).isBackdrop) return nearness ? -1 : 1;
  // A node goes in front of the links that end at it.
  if (nodeCount > 0) return nodeCount > 1 ? 0.5 : nearness[firstNode] + 1e-6;
  return Math.min(1, ...drawnAttachments(part).ends.map(({ node }) => nearness[node] ?? 1));
}

/** What a figure that is no solid covers. A symbol stands a little forward, so that it shows on the face that it is on. */
function coverOf(stage: Stage, part: PartLayout, { outlines }: Figure): Cover | undefined {
  const ends = part.nodeCount > 0 ? [{ node: part.firstNode }] : drawnAttachments(part).ends;
  const [from, to] = ends.map((end) => stage.spot(end));
  const lift = isLink(part) ? 0 : Math.max(outlines[0].radius, part.nodeCount > 0 ? 0 : 12 * stage.weight);
  for (const spot of [from, to]) if (spot) spot[2] += lift;
  return from && flatCover(outlines, from, to);
}

function itemOf(stage: Stage, part: PartLayout, paint: () => void): Item {
  const { type, fields } = part;
  const nearness = nearnessOf(stage, part);
  const isFaded = fields.render === false && !drawingOf(type).isNeverFaded;
  // Solids show depth by themselves.
  const haze = part.nodeCount === 0 && nearness >= 0 && !stage.plan.hasSolids ? 0.55 + 0.45 * nearness : 1;
  return { height: fields.z_position ?? 0, nearness, layer: layerOf(type), opacity: isFaded ? 0.22 : haze, paint };
}

function paintHighlight(
  pen: Pen,
  { palette }: Stage,
  view: View,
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

function paintScene(pen: Pen, view: View): void {
  const stage = new Stage(view);
  const { layout, plan, options, bounds } = stage;
  const items: Item[] = [];
  const named: [string, Outline][] = [];
  const { hasSolids } = plan;
  for (const index of plan.singles) {
    const part = layout.parts[index];
    const figure = figureOf(stage, part);
    if (!figure || !overlap(boundsOf(figure.outlines, figure.overhang), bounds)) continue;
    let isBegun = false;
    const painter = (piece: Pick<Figure, "paint">) => () => {
      if (!isGround(part.type) && !isBegun) paintHighlight(pen, stage, view, index, () => figure);
      isBegun = true;
      piece.paint(pen);
      if (isGround(part.type)) paintHighlight(pen, stage, view, index, () => figure);
    };
    for (const solid of figure.solids ?? []) items.push({ ...itemOf(stage, part, painter(solid)), cover: solid });
    if (!figure.solids)
      items.push({
        ...itemOf(stage, part, painter(figure)),
        cover: hasSolids ? coverOf(stage, part, figure) : undefined,
      });
    if (part.name !== part.type && !isGround(part.type)) named.push([part.name, figure.outlines[0]]);
  }
  for (const batch of plan.batches) {
    const part = layout.parts[batch.parts[0]];
    const paint = () => {
      for (const index of batch.parts)
        paintHighlight(pen, stage, view, index, () => figureOf(stage, layout.parts[index]));
      paintBatch(pen, stage, batch);
    };
    if (stage.isShown(part)) items.push(itemOf(stage, part, paint));
    const node = batch.particles[batch.particles.length - 1];
    if (batch.parts.length === 1 && node !== undefined)
      named.push([part.name, { points: [stage.node(node)], radius: 4 }]);
  }
  const plain = { height: 0, nearness: stage.nearness ? -0.5 : 1, opacity: 1 };
  for (const [node, part] of [...plan.supports].slice(0, maxSupports)) {
    if (!stage.isShown(part)) continue;
    const bracket = support(stage, node, Math.max(9 * stage.weight, 4));
    const paint = () => bracket.paint(pen);
    const cover = hasSolids ? flatCover(bracket.outlines, stage.spot(plan.offsets[node - layout.nodes])) : undefined;
    items.push({ ...plain, nearness: stage.nearness?.[node] ?? 1, layer: depthOf("supports"), cover, paint });
  }
  const { trails } = view;
  if (options.trails && trails) items.push({ ...plain, layer: 0.5, paint: () => paintTrails(pen, stage, trails) });

  if (options.grid) items.push({ ...plain, layer: 0.5, paint: () => paintNumbers(pen, stage, view) });

  paintBackdrop(pen, stage);
  items.sort((a, b) => a.height - b.height || a.nearness - b.nearness || a.layer - b.layer);
  for (const { item, under } of inDepthOrder(items)) {
    pen.opacity = item.opacity;
    item.paint();
    for (const earlier of under) paintPiercing(pen, item.cover, earlier);
  }
  pen.opacity = 1;
  paintArrows(pen, stage, view);
  if (options.labels) paintLabels(pen, stage, named);
  for (const index of [...(view.faulty ?? [])].slice(0, 200)) {
    const outline = layout.parts[index] && figureOf(stage, layout.parts[index])?.outlines[0];
    if (outline) paintFaultSign(pen, stage, outline);
  }
  if (options.grid) paintScaleBar(pen, stage, view);
}

/** Paints the whole view, background included, in CSS pixels: the caller scales the context for the screen. */
export function drawScene(context: CanvasRenderingContext2D, view: View): void {
  context.save();
  paintScene(new CanvasPen(context), view);
  context.restore();
}

export function sceneSvg(view: View): string {
  const pen = new SvgPen();
  paintScene(pen, view);
  return pen.document(view.projection.width, view.projection.height);
}
