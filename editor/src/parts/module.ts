// What a part's module may say. Every member is optional, and so is the module.

import type { Editing } from "../document/part-editing";
import type { Projection } from "../draw/camera";
import type { Drawing } from "../draw/part-drawing";
import type { PartLayout, Picture } from "../engine/picture";
import type { Vector } from "../math/vectors";
import type { JsonObject, Part } from "../model/scene";
import type { Traits } from "../model/traits";
import type { Brush, Build } from "../painting/draft";
import type { Preview } from "../painting/preview";
import type { Icon } from "../ui";

export interface PartModule {
  traits?: Traits;
  drawing?: Drawing;
  editing?: Editing;
  tools?: readonly PartTool[];
  /** Outlines the part while a tool is about to paint it. By default, `preview.plain`. */
  preview?(preview: Preview, part: Part): void;
  handles?: {
    /** Its ends `a` and `b` can be dragged onto something else, as any link's can. */
    ends?: boolean;
    /** Undefined if this node has no size to drag. */
    resize?(part: PartLayout): Resize | undefined;
    /** In space, the sizes that can be dragged. `written` is the part as the scene has it. */
    sizes?(part: PartLayout, written: Part): Size[];
    /** Any other points to drag, in the plane. */
    grips?(part: PartLayout, picture: Picture, view: Projection): Grip[];
  };
}

export interface Size {
  /** One of the node's own axes, and how far it reaches along that. */
  axis: Vector;
  half: number;
  /** The size is a radius, and else the whole length along the axis. */
  isRadius?: boolean;
  fieldsFor(size: number): JsonObject;
}

export interface Grip {
  /** In the world. */
  point: Vector;
  /** The part's fields when it is dragged to a point. Unless it `isFree`, they are round numbers. */
  fieldsAt(to: Vector, isFree: boolean): JsonObject;
}

/** The fields for a handle at `offset` in the node's frame. `snap` takes lengths to the grid. */
export type Resize = (offset: Vector, snap: (lengths: Vector) => number[]) => JsonObject;

/** In the toolbar's order. */
export const toolGroupLabels = [
  "Bodies",
  "Masses",
  "Springs",
  "Rods and ropes",
  "Joints",
  "Wheels",
  "Rockets and parachutes",
  "Ground",
] as const;

export type PartTool = {
  label: string;
  icon: Icon;
  /** A letter, a digit, or such as "shift+g", that no other tool has. */
  key: string;
  group: (typeof toolGroupLabels)[number];
  /** Its place in the group; by default, last. */
  order?: number;
  /** One line. A key is written in square brackets. */
  hint: string;
  /** The part needs two dimensions. Other tools work in one too. */
  isPlanar?: boolean;
  /** It paints only in the plane, or only in space. By default it does in both. */
  only?: "plane" | "space";
  /** What differs in space. There, a `drag` stays in the plane of the face that it starts on. */
  inSpace?: { label?: string; hint?: string; icon?: Icon };
  /** It makes a new shape, which a work plane takes before a face that is behind that. */
  isShape?: boolean;
} & (
  | /** A `link` is a drag, or a click on each end. */ { gesture: "click" | "drag" | "link"; build: Build }
  | /** An `outline` is a stroke that closes. */ { gesture: "stroke" | "outline"; build: Brush }
);
