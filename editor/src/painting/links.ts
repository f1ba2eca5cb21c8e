// What the builders of links share.

import { Refusal } from "../document/refusal";
import { between, distance, rounded, type Vector } from "../math/vectors";
import { partOfNode } from "../model/geometry";
import type { JsonObject } from "../model/scene";
import { isBody, isRigid } from "../model/traits";
import type { Build, Draft, End } from "./draft";
import { edgeNear, localTo, type SnapTarget } from "./snap-targets";
import { gapTo } from "./space/faces";

export interface LinkSpan {
  a: End;
  b: End;
  length: number;
  /** The weight that a link here may have to carry. */
  weight: number;
}

/** The two ends of a link. In empty space they are new masses. */
export function linkSpanOf(draft: Draft, from: SnapTarget, to: SnapTarget, hasOwnMass = false): LinkSpan {
  if (from.hits.length > 0 && from.hits[0].node === to.hits[0]?.node) {
    throw new Refusal("Join two different things.");
  }
  if (distance(from.point, to.point) < 0.1 * draft.span) throw new Refusal("Drag from one end to the other.");
  const [a, b] = [draft.end(from), draft.end(to)];
  if (a.mass + b.mass === 0 && !hasOwnMass) throw new Refusal("Both ends are fixed. One must be free to move.");
  const lighter = Math.min(a.mass ? a.machine.mass : Infinity, b.mass ? b.machine.mass : Infinity);
  const mass = a.mass + b.mass > 0 ? Math.max(lighter / 2, a.mass, b.mass) : draft.unitMass;
  return {
    a,
    b,
    length: distance(a.point, b.point),
    weight: (mass * draft.gravity) / (a.node === undefined && b.node === undefined ? 1 : draft.copies),
  };
}

export function linkBuilder(type: string, fieldsFor: (span: LinkSpan, draft: Draft) => JsonObject, stem = type): Build {
  return (draft, from, to) => {
    const span = linkSpanOf(draft, from, to);
    draft.add(type, { a: span.a.attachment, b: span.b.attachment, ...fieldsFor(span, draft) }, stem);
  };
}

/** The stiffness at which its weight stretches it by this share of its length. */
export const stiffnessFor = ({ weight, length }: LinkSpan, share: number): number => rounded(weight / (share * length));

/** How far a point is outside the node that an end is on; infinite if it is on none of the picture's. */
function outside({ picture }: Draft, { node = -1 }: End, point: Vector): number {
  const part = picture.layout.parts[partOfNode(picture, node) ?? -1];
  if (!part) return Infinity;
  const local = localTo(picture, node, point);
  return point.length > 2 ? gapTo(part, local) : edgeNear(part, local).outside;
}

/** Whether a piece of a rope or a truss lies within what that is tied to, which it would fight if it were solid. */
export function isBuried(draft: Draft, ties: readonly End[], points: readonly Vector[], radius = 0): boolean {
  const isWithin = (tie: End) => points.some((point) => outside(draft, tie, point) < radius - 1e-3 * draft.span);
  return ties.some((tie) => isRigid(tie.type) && isWithin(tie));
}

/** Where the way from an end toward a point is first `margin` clear of the end's node; undefined if it always or never is. */
export function exitOf(draft: Draft, end: End, toward: Vector, margin: number): number[] | undefined {
  const isWithin = (share: number) => outside(draft, end, between(end.point, toward, share)) < margin;
  if (!isWithin(0) || isWithin(1)) return undefined;
  let share = 0;
  for (let step = 1 / 64; step > 1e-6; step /= 2) while (isWithin(share + step)) share += step;
  return between(end.point, toward, share);
}

/** An end on a body, moved toward a point until it leaves that body. */
export function atOutline(draft: Draft, end: End, toward: Vector): End {
  const { picture } = draft;
  const { node = -1, type } = end;
  const exit = isBody(type) && exitOf(draft, end, toward, 1e-3 * draft.span);
  if (!exit) return end;
  const part = partOfNode(picture, node) ?? -1;
  if (draft.isSpatial) return draft.existing({ node, part }, exit);
  return draft.existing({ node, part, at: edgeNear(picture.layout.parts[part], localTo(picture, node, exit)).edge });
}
