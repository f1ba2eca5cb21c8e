// What the builders of gears and pulleys share.

import type { PartLayout } from "../engine/picture";
import type { Vector } from "../math/vectors";
import { cornersOf, reachOf } from "../model/geometry";
import { isBody, isRigid } from "../model/traits";
import type { Draft } from "./draft";
import type { NodeHit } from "./snap-targets";

/** A wheel, or a body that is one circle. */
export const isRound = (part: PartLayout): boolean =>
  isRigid(part.type) && !part.pieces && !cornersOf(part) && reachOf(part) > 0;

/** Pins a node's centre, which is at `point`, to the first body among `hits`, or else to the world. */
export function addAxle(draft: Draft, id: string, point: Vector, hits: readonly NodeHit[]): void {
  const under = hits.find(({ part }) => isBody(draft.picture.layout.parts[part].type));
  const { attachment } = under ? draft.existing(under, point) : draft.fixed(point);
  draft.add("pin", { a: attachment, b: id }, "axle");
}
