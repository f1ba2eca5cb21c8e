// What the builders of joints, motors and rotary springs share.

import { Refusal } from "../document/refusal";
import type { Vector } from "../math/vectors";
import { distance, rounded, scaled, tidy } from "../math/vectors";
import { againstTurn, partOfNode, pointOf, reachOf, turnedWith } from "../model/geometry";
import { hasFrame, hasHub, isRigid, traitsOf } from "../model/traits";
import type { Build, Draft, End } from "./draft";
import type { NodeHit } from "./snap-targets";
import { type SnapTarget, snapTargetAt } from "./snap-targets";
import { isSeam } from "./space/shapes";
import { farSideOf, normalAt, rigidNear } from "./space/targets";

/** In space, what is under a node: what lies behind the face or beside the point, or else what it was drawn on. */
function hitsUnder(draft: Draft, target: SnapTarget, top: NodeHit, point: Vector): NodeHit[] {
  const { picture, span } = draft;
  const behind = farSideOf(picture, top, point, scaled(normalAt(target), -1));
  const seated = picture.layout.parts.flatMap(({ name, fields: { a, b } }) =>
    isSeam(name) && a && b?.node === top.node ? { node: a.node, part: partOfNode(picture, a.node) ?? -1 } : [],
  );
  return [...rigidNear(picture, behind, 0.03 * span), ...rigidNear(picture, point, 0.03 * span), ...seated];
}

/** In space, a joint's `axis`: a direction in the world, in the frame of its `a`. */
export function axisFields({ picture, isSpatial }: Draft, a: End | undefined, way: Vector): { axis?: number[] } {
  return isSpatial ? { axis: tidy(againstTurn(picture, a?.node ?? -1, way)) } : {};
}

/** The top thing at a snap target as `b`, and what lies under it, or else the world, as `a`. */
export function layersAt(draft: Draft, target: SnapTarget): { a: End; b: End } {
  const [top, ...below] = target.hits;
  if (!top) throw new Refusal("Click on a body, a wheel or a mass.");
  const b = draft.existing(top);
  // Snapping may have moved the point onto something that the pointer was not on.
  const snapping = { snapped: b.point, reach: 0.02 * draft.span, forgiveness: 0 };
  const hits = draft.isSpatial
    ? hitsUnder(draft, target, top, b.point)
    : snapTargetAt(draft.picture, b.point, snapping).hits;
  const under = [...below, ...hits].find(
    ({ node, part }) => node !== top.node && hasFrame(draft.picture.layout.parts[part].type),
  );
  const a = under ? draft.existing(under, b.point) : draft.fixed(b.point);
  if (a.mass + b.mass === 0) throw new Refusal("That is fixed already.");
  return b.mass === 0 ? { a: b, b: a } : { a, b };
}

export function jointBuilder(type: string): Build {
  return (draft, _, to) => {
    const { a, b } = layersAt(draft, to);
    draft.add(type, { a: a.attachment, b: b.attachment });
  };
}

/** A body or wheel that turns about a snap target, and what it turns against. It is hinged there unless it has a joint. */
export function hingeAt(
  draft: Draft,
  target: SnapTarget,
): { ends: { a?: string; b?: string; axis?: number[] }; turning: End; arm: number } {
  const { picture } = draft;
  const { parts } = picture.layout;
  const hit = target.hits.find(({ part }) => isRigid(parts[part].type));
  if (!hit) throw new Refusal("Click on a body or a wheel, where it should turn.");
  const arm = reachOf(parts[hit.part]) || draft.span;
  const [hinge] = parts
    .flatMap(({ type, fields: { a, b, axis } }) => {
      if (traitsOf(type).joins !== "points" || !a || !b) return [];
      const way = axis && turnedWith(picture, a.node, axis);
      return [[a, b, way] as const, [b, a, way] as const];
    })
    .filter(([own]) => own.node === hit.node)
    .map(([own, other, way]) => ({ other, way, away: distance(pointOf(picture, own), target.point) }))
    .filter(({ away }) => away < (hasHub(parts[hit.part].type) ? 1.2 * arm : 0.3 * draft.span))
    .sort((first, second) => first.away - second.away);
  let ends: { a?: End; b: End };
  if (hinge) {
    const part = partOfNode(picture, hinge.other.node);
    ends = {
      b: draft.existing(hit),
      a: part === undefined ? undefined : draft.existing({ node: hinge.other.node, part }),
    };
  } else {
    ends = layersAt(draft, { ...target, hits: [hit, ...target.hits.filter((other) => other !== hit)] });
    const joint = { a: ends.a?.attachment, b: ends.b.attachment };
    if (draft.isSpatial) draft.add("hinge", { ...joint, ...axisFields(draft, ends.a, normalAt(target)) });
    else draft.add("pin", joint);
  }
  const { a, b } = ends;
  return {
    ends: {
      ...(hasFrame(a?.type) && { a: a?.name }),
      b: b.name,
      ...axisFields(draft, a, hinge?.way ?? normalAt(target)),
    },
    turning: b,
    arm,
  };
}

/** A rotary spring that a weight on this arm turns by a fifth of a radian, damped to a tenth of critical. */
export function rotarySpring(draft: Draft, mass: number, arm: number): { stiffness: number; damping: number } {
  const stiffness = 5 * mass * draft.gravity * arm;
  return { stiffness: rounded(stiffness), damping: rounded(0.2 * arm * Math.sqrt(stiffness * mass)) };
}
