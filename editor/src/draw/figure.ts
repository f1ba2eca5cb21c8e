import type { Fields, PartLayout } from "../engine/picture";
import type { Vector } from "../math/vectors";
import type { Point } from "./camera";
import type { Pen } from "./pen";
import { boxAround } from "./shapes";
import type { Stage } from "./stage";
import type { Box } from "./view";

/** All that lies within `radius` of a point, a line or a polygon. */
export interface Outline {
  points: Point[];
  radius: number;
  isClosed?: boolean;
}

/** A part on the screen. Its outlines are what is hit, boxed and highlighted. */
export interface Figure {
  outlines: Outline[];
  /** How far beyond its outlines it paints, if that is far. */
  overhang?: number;
  paint(pen: Pen): void;
}

/** Returns nothing for a part that is gone, or that lacks a field which it needs. */
export type FigureMaker = (stage: Stage, part: PartLayout) => Figure | undefined;

export const disc = (centre: Point, radius: number): Outline => ({ points: [centre], radius });

/** The width of the ink line round a solid shape. */
export const edgeWidth = (weight: number): number => Math.max(1, 1.5 * Math.min(weight, 1.1));

/** The share of a link that is attached. */
export function shareOf({ frame }: Stage, { firstLink, linkCount }: PartLayout): number {
  return linkCount > 0 ? (frame.shares[firstLink] ?? 1) : 1;
}

/** A part fades as it lets go. While editing it stays faintly there, so that it can be picked. */
export function opacityOf({ options, frame }: Stage, share: number): number {
  if (!(share < 1)) return 1;
  const opacity = Math.max(share, options.editing && frame.time === 0 ? 0.25 : 0);
  return opacity < 0.02 ? 0 : opacity;
}

export function faded(stage: Stage, share: number, figure: Figure): Figure | undefined {
  const opacity = opacityOf(stage, share);
  if (opacity === 1) return figure;
  if (opacity === 0) return undefined;
  const paint = (pen: Pen) => {
    const before = pen.opacity;
    pen.opacity *= opacity;
    figure.paint(pen);
    pen.opacity = before;
  };
  return { ...figure, paint };
}

export function boundsOf(outlines: readonly Outline[], margin = 0): Box {
  return outlines.reduce((box, { points, radius }) => boxAround(points, radius + margin, box), boxAround([]));
}

export interface Wire {
  color: string;
  width: number;
  /** A part that has a colour of its own shows its load as a glow round it. */
  glow?: { color: string; opacity: number };
}

/** The stretch of a link that shows what it is. Lengths are in pixels. */
export interface LinkPiece {
  stage: Stage;
  fields: Fields;
  a: Point;
  b: Point;
  /** Its length at rest, and how much shorter than that it is. */
  rest: number;
  slack: number;
  weight: number;
  /** Its length is told to vary, as a ram's is. */
  isDriven: boolean;
  /** Its length as drawn. */
  drawn: number;
  /** How far it may reach to each side. */
  room: number;
  wire(width: number): Wire;
}

/** The same in space. */
export interface SolidLink extends Omit<LinkPiece, "stage" | "a" | "b" | "wire"> {
  a: Vector;
  b: Vector;
  /** With the tint of its load. */
  color: string;
}
