// Paints a stroke and its mirror images as one draft.

import { Refusal } from "../../document/refusal";
import { distance, type Vector } from "../../math/vectors";
import type { Draft } from "../../painting/draft";
import type { SnapTarget } from "../../painting/snap-targets";
import { imageOf, type Mirror, mirroredTarget, mirrorsOf, sideOf } from "../../painting/space/symmetry";
import { isSpatial, symmetry } from "./aids";

export interface Gesture {
  from: SnapTarget;
  to: SnapTarget;
  /** Of a freehand stroke. */
  points?: readonly Vector[];
  /** Its two ends are both attached, so one of them may be on a mirror. */
  isLink?: boolean;
}

/** What lies on a mirror or across it is its own image. */
function isOwnImage(mirror: Mirror, { from, to, points = [], isLink }: Gesture, reach: number): boolean {
  const sides = [from.point, to.point, ...points].map((point) => sideOf(mirror, point));
  if (isLink)
    return sides.every((side) => Math.abs(side) < reach) || distance(imageOf(mirror, from.point), to.point) < reach;
  return Math.abs(sides[0]) < reach || (Math.min(...sides) < -reach && Math.max(...sides) > reach);
}

function imagesOf(draft: Draft, gesture: Gesture): Gesture[] {
  const { picture } = draft;
  const reach = 0.03 * draft.span;
  const node = (gesture.from.hits[0] ?? gesture.to.hits[0])?.node;
  const all = [gesture];
  for (const mirror of isSpatial.value ? mirrorsOf(picture, symmetry.value, node) : []) {
    for (const one of isOwnImage(mirror, gesture, reach) ? [] : [...all]) {
      const [from, to] = [one.from, one.to].map((target) => mirroredTarget(picture, mirror, target, reach));
      if (from && to) all.push({ from, to, points: one.points?.map((point) => imageOf(mirror, point)) });
      else draft.notice = "It has no mirror image, as there is nothing on the other side to attach that to.";
    }
  }
  return all;
}

/** An image that is refused, as where its wheel is there already, is left out. */
export function buildMirrored(draft: Draft, gesture: Gesture, build: (gesture: Gesture) => void): void {
  const [first, ...images] = imagesOf(draft, gesture);
  draft.copies = 1 + images.length;
  build(first);
  for (const image of images) {
    const count = draft.added.length;
    try {
      build(image);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      draft.added.length = count;
    }
  }
}
