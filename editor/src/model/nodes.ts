// Between a picture's numbered nodes and the names that a scene gives them.

import type { Attachment, Layout, PartLayout, Picture } from "../engine/picture";
import { partOfNode } from "./geometry";
import type { Json, JsonObject } from "./scene";
import { isObject } from "./scene";
import { hasHub, isNode, traitsOf } from "./traits";

/** The nodes that generators make. */
export const generatedParticle = { type: "particle" };
export const generatedAnchor = { type: "anchor" };

/** What follows a part's id in the name of one of its nodes; undefined if files name them. */
export function suffixOf(part: PartLayout, offset: number): string | undefined {
  const { generator } = traitsOf(part.type);
  return generator ? generator.numbering?.suffixOf(part, offset) : "";
}

export function nodeNamed({ parts }: Layout, name: string): number | undefined {
  const plain = parts.find((part) => part.name === name && isNode(part.type));
  if (plain) return plain.nodeCount > 0 ? plain.firstNode : undefined;
  for (const part of parts) {
    if (!name.startsWith(`${part.name}_`)) continue;
    const numbers = name
      .slice(part.name.length + 1)
      .split("_")
      .map(Number);
    const offset = traitsOf(part.type).generator?.numbering?.offsetOf(part, numbers) ?? -1;
    if (offset >= 0 && offset < part.nodeCount) return part.firstNode + offset;
  }
  return undefined;
}

/** Of one node; zero for an anchor and for the world. */
export function massOf(picture: Picture, node: number): number {
  const part = picture.layout.parts[partOfNode(picture, node) ?? -1];
  return part && !part.anchors?.includes(node) ? nodeMass(part) : 0;
}

export function nodeMass({ fields, nodeCount }: PartLayout): number {
  return Number(fields.mass ?? fields.node_mass ?? Number(fields.total_mass ?? 0) / nodeCount);
}

/** The nodes that a link joins to this one. */
export function neighboursOf({ linkEnds }: Layout, node: number): number[] {
  const found = new Set<number>();
  linkEnds.forEach((end, index) => {
    if (end === node) found.add(linkEnds[index ^ 1]);
  });
  return [...found].filter((other) => other >= 0 && other !== node);
}

export interface Machine {
  mass: number;
  hasWheels: boolean;
}

const machinesByLayout = new WeakMap<Layout, (node: number) => Machine>();

function findMachines(layout: Layout): (node: number) => Machine {
  const machines: Machine[] = [];
  const parent = Int32Array.from({ length: layout.nodes }, (_, node) => node);
  for (const part of layout.parts) {
    for (let node = part.firstNode; node < part.firstNode + part.nodeCount; node++) {
      if (nodeMass(part) > 0) machines[node] = { mass: nodeMass(part), hasWheels: hasHub(part.type) };
    }
    for (const node of part.anchors ?? []) delete machines[node];
  }
  const rootOf = (start: number): number => {
    let node = start;
    while (parent[node] !== node) node = parent[node] = parent[parent[node]];
    return node;
  };
  for (let end = 0; end < layout.linkEnds.length; end += 2) {
    const ends = [layout.linkEnds[end], layout.linkEnds[end + 1]];
    if (!ends.every((node) => machines[node])) continue;
    const [a, b] = ends.map(rootOf);
    if (a === b) continue;
    parent[b] = a;
    machines[a].mass += machines[b].mass;
    machines[a].hasWheels ||= machines[b].hasWheels;
  }
  return (node) => (machines[node] ? machines[rootOf(node)] : { mass: 0, hasWheels: false });
}

/** All that is linked to a node, short of anchors. */
export function machineOf(layout: Layout, node: Attachment["node"]): Machine {
  const find = machinesByLayout.get(layout) ?? findMachines(layout);
  machinesByLayout.set(layout, find);
  return find(node);
}

/** The id of the node that an attachment names; undefined for a point in the world. */
export function nodeNameOf(attachment: Json | undefined): string | undefined {
  const name = isObject(attachment) ? (attachment.node ?? attachment.round) : attachment;
  return typeof name === "string" ? name : undefined;
}

/** An entry of `via` that wraps a wheel. */
export const isRim = (entry: Json | undefined): entry is JsonObject => isObject(entry) && entry.round !== undefined;
