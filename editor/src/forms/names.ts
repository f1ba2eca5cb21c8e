// The names that a field may refer to, to offer as it is typed.

import { scene } from "../document/store";
import { outputsIn } from "../model/declarations";
import { isNode } from "../model/traits";
import { ledgerOutputs } from "../plot";
import { dimensionCount } from "./quantity";

export const axisNames = (count = dimensionCount()): string[] =>
  Array.from({ length: count }, (_, axis) => (count <= 3 ? "xyz"[axis] : `x${axis + 1}`));

export const nodeNames = (): string[] =>
  scene.value.parts.flatMap(({ type, id }) => (id && isNode(type) ? [String(id)] : []));

export function outputNames(): string[] {
  const ofParts = scene.value.parts
    .slice(0, 200)
    .flatMap(({ type, id }) => (id ? outputsIn(type, dimensionCount()).map(({ name }) => `${id}.${name}`) : []));
  return [
    ...new Set([...ledgerOutputs, "energy.total"]),
    ...ofParts,
    ...Object.keys({ ...scene.value.signals, ...scene.value.states }),
  ];
}
