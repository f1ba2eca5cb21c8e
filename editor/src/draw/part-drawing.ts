// How one type of part is drawn. The report page uses this too, and has no declarations, so it reads only layouts.

import type { Attachment, PartLayout, Picture } from "../engine/picture";
import { isNode } from "../model/traits";
import type { Figure, FigureMaker, LinkPiece, SolidLink } from "./figure";
import type { Solid, SolidMaker } from "./solid";

/** From back to front. */
const layers = [
  "terrain",
  "enclosures",
  "balloons",
  "bodies",
  "wheels",
  "guides",
  "generators",
  "bars",
  "links",
  "thrusters",
  "canopies",
  "supports",
  "masses",
  "joints",
  "motors",
  "fluids",
] as const;
export type Layer = (typeof layers)[number];

/** How a link looks, by itself or as one of a generator's. */
export interface LinkStyle {
  body(piece: LinkPiece): Figure;
  solid(solid: Solid, link: SolidLink): void;
  /** The body runs from end to end, with no straight leads. */
  fillsSpan?: boolean;
  /** In pixels: the width of the leads, and of the cord round any pulleys. */
  leadWidth?: number;
}

export interface Drawing {
  layer?: Layer;
  /** By default a link is drawn in its `link` style, a node as a ball, and anything else as a mark on its attachments. */
  figure?: FigureMaker;
  /** Its figure in three dimensions and above, with the same defaults. */
  solid?: SolidMaker;
  /** By default a coil. */
  link?: LinkStyle;
  /** The fields whose attachments the figure reaches; by default, all. */
  attachments?: readonly string[];
  /** A disc in the world that a fitted view takes in, beside the part's nodes and attachments. */
  extent?(picture: Picture, part: PartLayout): { centre: number[]; radius: number } | undefined;
  /** How many times its radius counts toward the typical size of the scene's parts. */
  sizeFactor?: number;
  /** It is no link, and yet a support at its end faces away from it. */
  orientsSupports?: boolean;
  /** On a rail it is set beside the links that it would hide. */
  takesLane?: boolean;
  /** An end that is fixed in the world gets no bracket. */
  hidesSupports?: boolean;
  /** With `render: false` it is not faded while editing. */
  isNeverFaded?: boolean;
  /** In space it fills the view, as a ground does, and has no name written by it. */
  isBackdrop?: boolean;
  /** It may take a machine high up, where clouds are drawn to show the motion. */
  flies?: boolean;
  /** Zoomed out, a generator is a line of even width, or a solid with a skin and one shadow. */
  distantStyle?: "line" | "solid";
}

/** By type. `parts/index.ts` fills it. */
export const partDrawing = new Map<string, Drawing>();
export const drawingOf = (type: string): Drawing => partDrawing.get(type) ?? {};

export const depthOf = (layer: Layer): number => layers.indexOf(layer);
export const layerOf = (type: string): number => depthOf(drawingOf(type).layer ?? (isNode(type) ? "masses" : "links"));

const isAttachment = (value: unknown): value is Attachment =>
  typeof value === "object" && value !== null && "node" in value;

/** The attachments that a part's figure reaches: its own ends, and those in lists, such as pulleys. */
export function drawnAttachments({ type, fields }: PartLayout): { ends: Attachment[]; listed: Attachment[] } {
  const values = drawingOf(type).attachments?.map((name) => fields[name]) ?? Object.values(fields);
  const lists = values.filter((value): value is Attachment[] => Array.isArray(value) && isAttachment(value[0]));
  return { ends: values.filter(isAttachment), listed: lists.flat() };
}
