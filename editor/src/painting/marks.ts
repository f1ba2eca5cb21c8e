// Shows what a stroke is about to attach to.

import type { Projection } from "../draw/camera";
import type { Picture } from "../engine/picture";
import { moved, type Vector } from "../math/vectors";
import { cornersOf, partOfNode, pointOf, reachOf } from "../model/geometry";
import { strokeLine, strokeRing } from "./accent";
import type { Draft } from "./draft";
import type { SnapTarget } from "./snap-targets";

type Hold = Draft["holds"][number];

/** What a link's end would take hold of. */
export function holdsAt({ hits: [top], point, footing }: SnapTarget): Hold[] {
  if (top) return [{ node: top.node, point }];
  return footing ? [{ point: footing }] : [];
}

function markFixed(context: CanvasRenderingContext2D, place: Vector): void {
  const at = (x: number, y: number) => moved(place, [x, y]);
  strokeLine(context, [place, at(8, 12), at(-8, 12)], true);
  strokeLine(context, [at(-13, 12), at(13, 12)]);
  for (const x of [-8, 0, 8]) strokeLine(context, [at(x + 2, 12), at(x - 3, 18)]);
}

/** Outlines a node, or draws a bracket for the world. */
export function markHold(context: CanvasRenderingContext2D, view: Projection, picture: Picture, hold: Hold): void {
  const { node = -1, point } = hold;
  const part = picture.layout.parts[partOfNode(picture, node) ?? -1];
  context.save();
  context.globalAlpha = 1;
  strokeRing(context, view.toScreen(point), 3);
  // In space the face is marked instead.
  if (part && point.length < 3) {
    const place = (at?: number[]) => view.toScreen(pointOf(picture, { node, at }));
    const corners = cornersOf(part);
    context.lineWidth = 3;
    for (const { outline, radius } of part.pieces ?? [{ outline: corners ?? [undefined], radius: reachOf(part) }]) {
      if (outline.length > 1) strokeLine(context, outline.map(place), true);
      else strokeRing(context, place(outline[0]), Math.max(14, radius * view.scale));
    }
  } else if (!part) markFixed(context, view.toScreen(point));
  context.restore();
}
