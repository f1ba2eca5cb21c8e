import { boundsOf, type Outline } from "../draw/figure";
import { depthOf, layerOf } from "../draw/part-drawing";
import { CanvasPen, type Pen, SvgPen } from "../draw/pen";
import { maxSupports } from "../draw/plan";
import { overlap } from "../draw/shapes";
import { Stage } from "../draw/stage";
import type { View } from "../draw/view";
import type { PartLayout } from "../engine/picture";
import { support } from "../figures/node";
import { isGround } from "../model/traits";
import { paintArrows, paintFaultSign, paintHighlight, paintLabels, paintTrails } from "./annotations";
import { paintBackdrop, paintNumbers, paintScaleBar } from "./backdrop";
import { paintBatch } from "./batches";
import { figureOf, presenceOf } from "./part-figure";
import { paintSpace } from "./space/scene";

export { type Box, type DrawOptions, defaultOptions, type Theme, type Trails, type View } from "../draw/view";

/** Something to paint, with its sort keys. */
interface Item {
  /** Its `z_position`. */
  height: number;
  layer: number;
  opacity: number;
  paint(): void;
}

const itemOf = (part: PartLayout, paint: () => void): Item => ({
  height: part.fields.z_position ?? 0,
  layer: layerOf(part.type),
  opacity: presenceOf(part),
  paint,
});

/** Returns the outlines to write names by. */
function paintPlane(pen: Pen, stage: Stage): [string, Outline][] {
  const { layout, plan, options, bounds, view } = stage;
  const items: Item[] = [];
  const named: [string, Outline][] = [];

  for (const index of plan.singles) {
    const part = layout.parts[index];
    const figure = figureOf(stage, part);
    if (!figure || !overlap(boundsOf(figure.outlines, figure.overhang), bounds)) continue;
    const paint = () => {
      if (!isGround(part.type)) paintHighlight(pen, stage, index, () => figure);
      figure.paint(pen);
      if (isGround(part.type)) paintHighlight(pen, stage, index, () => figure);
    };
    items.push(itemOf(part, paint));
    if (part.name !== part.type && !isGround(part.type)) named.push([part.name, figure.outlines[0]]);
  }
  for (const batch of plan.batches) {
    const part = layout.parts[batch.parts[0]];
    const paint = () => {
      for (const index of batch.parts) paintHighlight(pen, stage, index, () => figureOf(stage, layout.parts[index]));
      paintBatch(pen, stage, batch);
    };
    if (stage.isShown(part)) items.push(itemOf(part, paint));
    const node = batch.particles[batch.particles.length - 1];
    if (batch.parts.length === 1 && node !== undefined)
      named.push([part.name, { points: [stage.node(node)], radius: 4 }]);
  }
  const plain = { height: 0, opacity: 1 };
  for (const [node, part] of [...plan.supports].slice(0, maxSupports)) {
    if (!stage.isShown(part)) continue;
    const bracket = support(stage, node, Math.max(9 * stage.weight, 4));
    items.push({ ...plain, layer: depthOf("supports"), paint: () => bracket.paint(pen) });
  }
  const { trails } = view;
  if (options.trails && trails) items.push({ ...plain, layer: 0.5, paint: () => paintTrails(pen, stage, trails) });
  if (options.grid) items.push({ ...plain, layer: 0.5, paint: () => paintNumbers(pen, stage, view) });

  for (const item of items.sort((a, b) => a.height - b.height || a.layer - b.layer)) {
    pen.opacity = item.opacity;
    item.paint();
  }
  pen.opacity = 1;
  return named;
}

function paintScene(pen: Pen, view: View): void {
  const stage = new Stage(view);
  const { layout, options } = stage;
  paintBackdrop(pen, stage);
  const named = (layout.dimensions > 2 ? paintSpace : paintPlane)(pen, stage);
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
