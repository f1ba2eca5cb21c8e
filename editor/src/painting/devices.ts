// What the builders of devices share.

import { Refusal } from "../document/refusal";
import { isObject } from "../model/scene";
import { hasHub } from "../model/traits";
import type { Draft, End } from "./draft";
import type { SnapTarget } from "./snap-targets";

/** What a device is put on: a body before its wheels; in empty space, a new mass. */
export function carrierAt(draft: Draft, aimed: SnapTarget): End {
  // Any nearer, a new mass would look like a part of the body.
  const target = draft.forgiven(aimed, 0.22 * draft.span);
  const { parts } = draft.picture.layout;
  const hit = target.hits.find(({ part }) => !hasHub(parts[part].type)) ?? target.hits[0];
  const end = hit ? draft.existing(hit) : draft.particle(target.point);
  if (end.mass === 0) throw new Refusal("An anchor does not move. Put it on a body or a mass.");
  return end;
}

export function airDensity(draft: Draft): number {
  const { air } = draft.scene;
  return (isObject(air) && draft.pose.number(air.density)) || 1.225;
}
