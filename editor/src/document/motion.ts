import { turnedBy } from "../math/rotations";
import { minus, moved, rotated, scaled, type Vector } from "../math/vectors";

/** A turn or a mirror about `centre`; or a shift. */
export interface Motion {
  shift?: Vector;
  centre?: Vector;
  turn?: number;
  /** In space, the unit vector that it turns about. */
  axis?: Vector;
  /** The axis whose direction is reversed. */
  flip?: number;
}

export const turnVector = ({ turn = 0, axis, flip }: Motion, vector: Vector): number[] =>
  (axis ? turnedBy(scaled(axis, turn), vector) : rotated(vector, turn)).map((value, index) =>
    index === flip ? -value : value,
  );

export function movePoint(motion: Motion, point: Vector): number[] {
  const { centre = [], shift = [] } = motion;
  return moved(moved(turnVector(motion, minus(point, centre)), centre), shift);
}
