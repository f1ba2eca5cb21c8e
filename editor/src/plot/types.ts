/** Its values are NaN where there are none. */
export interface Curve {
  label: string;
  /** Curves share an axis if they share a unit. */
  unit?: string;
  x: ArrayLike<number>;
  y: ArrayLike<number>;
  style?: "line" | "dashed" | "points";
  /** An index in the palette; by default the curve's place in the list. */
  colour?: number;
  /** Its axis spans at least this, so that a drift that is nothing beside it looks level. */
  leastSpan?: number;
}

export type Range = readonly [number, number];

export interface Axis {
  label?: string;
  unit?: string;
  isLog?: boolean;
  /** By default it fits the data. */
  range?: Range;
}

/** An upright line, such as an event. */
export interface Mark {
  at: number;
  label: string;
}

export interface Figure {
  x: Axis;
  /** Its unit comes from the curves. */
  y?: Omit<Axis, "unit">;
  curves: readonly Curve[];
  /** The curves' x may double back, as in a phase plot. Otherwise it must never fall. */
  isParametric?: boolean;
  marks?: readonly Mark[];
  /** The present instant: a value of x or, in a parametric plot, an index in the curves. */
  now?: number;
}
