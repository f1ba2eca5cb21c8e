import type { Picture } from "../engine/picture";
import type { Insets, Projection } from "./camera";

export type Theme = "light" | "dark";

export interface DrawOptions {
  /** With its scale bar. */
  grid: boolean;
  /** Tints links blue in compression and orange in tension. */
  loads: boolean;
  forces: boolean;
  velocities: boolean;
  trails: boolean;
  labels: boolean;
  /** Marks the parts that are not rendered, and centres of mass. */
  editing: boolean;
}

export const defaultOptions: DrawOptions = {
  grid: true,
  loads: true,
  forces: false,
  velocities: false,
  trails: false,
  labels: false,
  editing: false,
};

/** For each node, where it has been: the coordinates of one position after another, oldest first. */
export type Trails = ReadonlyMap<number, ArrayLike<number>>;

export interface View {
  picture: Picture;
  projection: Projection;
  theme: Theme;
  options: DrawOptions;
  /** Indices of parts. */
  selected?: ReadonlySet<number>;
  hovered?: ReadonlySet<number>;
  faulty?: ReadonlySet<number>;
  trails?: Trails;
  /** The scale bar and the grid's numbers keep clear of these. */
  insets?: Insets;
  /** Draws the view again. A view that has this may be drawn roughly while it moves. It is always the same function. */
  refine?(): void;
}

/** In the view's pixels. */
export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}
