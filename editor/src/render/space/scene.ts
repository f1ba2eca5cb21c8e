// A scene in three dimensions or more: flat grounds behind, the machine's meshes, and annotations in front.

import type { Outline } from "../../draw/figure";
import { mixed } from "../../draw/palette";
import { drawingOf } from "../../draw/part-drawing";
import type { Pen } from "../../draw/pen";
import { maxSupports } from "../../draw/plan";
import { polyline } from "../../draw/shapes";
import { Solid } from "../../draw/solid";
import type { Stage } from "../../draw/stage";
import { addSupport } from "../../figures/space/node";
import { isGround } from "../../model/traits";
import { paintHighlight, paintTrails } from "../annotations";
import { freeBox } from "../backdrop";
import { figureOf, showsThrough, solidOf } from "../part-figure";
import { addBatch } from "./batches";
import { rendered, webGlApology } from "./webgl";

/** A halo would be hidden by whatever is behind a part, so its colour changes too. */
function highlight({ pieces, stage: { view, palette } }: Solid, parts: readonly number[]): void {
  const isIn = (set?: ReadonlySet<number>) => parts.length === 1 && set?.has(parts[0]);
  const share = isIn(view.faulty) || isIn(view.selected) ? 0.3 : isIn(view.hovered) ? 0.12 : 0;
  const color = isIn(view.faulty) ? palette.danger : palette.accent;
  for (const piece of share > 0 ? pieces : [])
    Object.assign(piece, { color: mixed(piece.color, color, share), ink: color });
}

/** Every figure of a scene. */
export function solidsOf(stage: Stage): { solid: Solid; parts: number[] }[] {
  const { layout, plan } = stage;
  const singles = plan.singles.flatMap((index) => {
    const solid = solidOf(stage, layout.parts[index]);
    return solid ? { solid, parts: [index] } : [];
  });
  const batches = plan.batches.flatMap((batch) => {
    const solid = new Solid(stage);
    if (!stage.isShown(layout.parts[batch.parts[0]])) return [];
    addBatch(solid, batch);
    return { solid, parts: batch.parts };
  });
  const supports = new Solid(stage);
  for (const [end, part] of [...plan.supports].slice(0, maxSupports))
    if (stage.isShown(part)) addSupport(supports, end, Math.max(8 * stage.weight, 4));
  return [...singles, ...batches, { solid: supports, parts: [] }];
}

function paintGhost(pen: Pen, { outlines: [main], stage }: Solid): void {
  if (main) polyline(pen.begin(), main.points).close().stroke(stage.palette.ink, 1, 0.45, [2, 2]);
}

function paintApology(pen: Pen, { view, palette }: Stage): void {
  const { left, top, right, bottom } = freeBox(view);
  for (const [row, line] of webGlApology.split(/(?<=[.,]) /).entries())
    pen.text(line, (left + right) / 2, (top + bottom) / 2 + 22 * (row - 1), {
      color: palette.text,
      rim: palette.background,
      size: 15,
      align: "middle",
    });
}

/** Returns the outlines to write names by. */
export function paintSpace(pen: Pen, stage: Stage): [string, Outline][] {
  const { view, layout, options } = stage;
  const figures = solidsOf(stage);
  const solids = figures.map(({ solid }) => solid);
  for (const solid of solids) solid.paint(pen);
  for (const { solid, parts } of figures) {
    for (const index of parts) paintHighlight(pen, stage, index, () => figureOf(stage, layout.parts[index]));
    highlight(solid, parts);
  }
  const pieces = solids.flatMap((solid) => solid.pieces);
  const trails = () => options.trails && view.trails && paintTrails(pen, stage, view.trails);
  // Trails go behind the machine, unless an uneven ground would hide them there.
  const isRelief = layout.parts.some(({ type, surface }) => surface && isGround(type));
  if (!isRelief) trails();
  const strands = solids.flatMap((solid) => solid.strands);
  const image = rendered(stage, pieces, strands, pen.zoom);
  if (image) pen.image(image, stage.projection.width, stage.projection.height);
  else paintApology(pen, stage);
  if (isRelief) trails();
  for (const solid of solids) solid.caption?.(pen);
  for (const { solid, parts } of figures) if (showsThrough(stage, layout.parts[parts[0]])) paintGhost(pen, solid);

  return (options.labels ? figures : []).flatMap(({ parts }): [string, Outline][] => {
    const part = layout.parts[parts[0]];
    if (parts.length !== 1 || part.name === part.type || drawingOf(part.type).isBackdrop) return [];
    const outline = figureOf(stage, part)?.outlines[0];
    return outline ? [[part.name, outline]] : [];
  });
}
