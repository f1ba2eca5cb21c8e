// What builders read from a drag or a stroke.

import { Refusal } from "../document/refusal";
import { distance, minus, rotated, rounded, tidy, unit } from "../math/vectors";
import type { Draft } from "./draft";
import type { SnapTarget } from "./snap-targets";

/** The length of a drag; `otherwise` for a click. */
export function dragged(draft: Draft, from: SnapTarget, to: SnapTarget, otherwise: number): number {
  const length = distance(from.point, to.point);
  return rounded(length < 0.1 * draft.span ? otherwise : length);
}

/** The way of a drag, to the nearest 15°; undefined for a click. */
export function draggedAim(draft: Draft, from: SnapTarget, to: SnapTarget, frameAngle: number): number[] | undefined {
  if (distance(from.point, to.point) < 0.2 * draft.span) return undefined;
  const way = minus(to.point, from.point);
  if (way.length === 1) return unit(way);
  const notch = Math.PI / 12;
  const angle = notch * Math.round((Math.atan2(way[1], way[0]) - frameAngle) / notch);
  return tidy(rotated([1, 0], angle)).map((value) => rounded(value, 4));
}

/** To 5°, or if it `isFree` to 1°. */
export function wholeDegrees(angle: number, isFree: boolean): number {
  const notch = isFree ? 1 : 5;
  return notch * Math.round((180 * angle) / Math.PI / notch);
}

export function requireLength(draft: Draft, length: number): void {
  if (length < 0.3 * draft.span) throw new Refusal("Draw a longer line.");
}
