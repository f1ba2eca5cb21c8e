// Drawing data that is computed once per layout.

import type { Attachment, Layout, PartLayout, Picture } from "../engine/picture";
import { distance, moved } from "../math/vectors";
import { nodePosition, pointOf, reachOf } from "../model/geometry";
import { rotationOf } from "../model/orientations";
import { isGenerator, isGround, isLink, isPointMass } from "../model/traits";
import { intoGround } from "./footing";
import { type Lanes, parallelLanes, railLanes } from "./lanes";
import { drawingOf, drawnAttachments } from "./part-drawing";

/** Links and particles that look alike and are drawn together: a generator's, or those of a scene of many parts. */
export interface Batch {
  /** Their parts. The first says how they look. */
  parts: number[];
  links: Int32Array;
  particles: Int32Array;
  anchors: Int32Array;
  /** The typical length of a link. */
  spacing: number;
}

const maxSingleParts = 400;
/** No more brackets than this are drawn. */
export const maxSupports = 500;

export function median(values: number[]): number {
  const positive = values.filter((value) => value > 0 && value < Infinity).sort((a, b) => a - b);
  return positive[Math.floor(positive.length / 2)] ?? 0;
}

/** At most `most` indices below `length`, spread evenly. The step is fractional, to avoid aliasing with a lattice. */
export function spread(length: number, most: number): number[] {
  const step = length > most ? (length - 1) / (most + 0.618) : 1;
  return Array.from({ length: Math.min(length, most) }, (_, index) => Math.floor(index * step));
}

export const sample = <Item>(items: ArrayLike<Item>, most: number): Item[] =>
  spread(items.length, most).map((index) => items[index]);

function range(first: number, count: number): Int32Array {
  const numbers = new Int32Array(count);
  for (let index = 0; index < count; index++) numbers[index] = first + index;
  return numbers;
}

export class Plan {
  /** As the layout's `linkEnds`, but an end that is off its node's centre is `layout.nodes` + its index in `offsets`. */
  readonly ends: Int32Array;
  readonly offsets: Attachment[] = [];
  /** The ends that are points fixed in the world, and a part that is tied to each. */
  readonly supports = new Map<number, PartLayout>();
  /** The part of each node (-1 for a point fixed in the world) and of each link. */
  readonly nodeParts: Int32Array;
  readonly linkParts: Int32Array;
  /** For each node, the points off its centre at which something is attached. */
  readonly attachmentPoints = new Map<number, number[][]>();
  /** For each end, the sum of the directions in which its links leave it. */
  readonly pulls = new Map<number, number[]>();
  /** For each of the `supports` that is on a ground in the plane, the way into that. */
  readonly footings = new Map<number, number[]>();
  readonly batches: Batch[] = [];
  /** The parts that are in no batch. */
  readonly singles: number[] = [];
  readonly lanes: Lanes;
  /** The typical size of a part, which sets the weight of lines and symbols; 0 if nothing has a size. */
  readonly typicalSize: number;
  readonly floors: PartLayout[];
  private readonly layout: Layout;
  private readonly offsetNames = new Map<string, number>();
  private readonly lengths = new Map<number, number>();

  constructor(picture: Picture) {
    const { layout } = picture;
    this.layout = layout;
    this.ends = layout.linkEnds.slice();
    this.nodeParts = new Int32Array(layout.nodes).fill(-1);
    this.linkParts = new Int32Array(layout.linkEnds.length / 2);
    this.floors = layout.parts.filter(({ type, fields }) => isGround(type) && fields.normal && !fields.points);
    for (const [index, part] of layout.parts.entries()) this.enter(part, index);
    this.gather(picture);

    const own = layout.parts.filter((part) => isLink(part) && part.linkCount > 0);
    const few = this.batches.flatMap(({ links }) => (links.length <= 400 ? [...links] : []));
    const joints = layout.parts.filter(({ type, linkCount }) => drawingOf(type).orientsSupports && linkCount > 0);
    for (const link of [...[...own, ...joints].map(({ firstLink }) => firstLink), ...few]) this.measure(picture, link);
    if (layout.dimensions === 2) this.findFootings(picture);
    const sizes = own.map(({ firstLink, fields }) =>
      Math.max(this.lengths.get(firstLink) ?? 0, Number(fields.rest_length) || 0),
    );
    this.typicalSize = median([
      ...sizes,
      ...layout.parts.map((part) => (drawingOf(part.type).sizeFactor ?? 0) * reachOf(part)),
    ]);

    const straight = own.filter(({ fields }) => !fields.via?.length).map(({ firstLink }) => firstLink);
    if (layout.dimensions > 1) this.lanes = parallelLanes(straight, this.ends);
    else {
      const rubbing = joints.filter(({ type }) => drawingOf(type).takesLane).map(({ firstLink }) => firstLink);
      const places = [...picture.frame.positions, ...this.offsets.map((offset) => pointOf(picture, offset)[0])];
      // The engine's own node for a fixed point is never drawn, so it takes no room.
      const drawn = places.map((place, end) => (this.nodeParts[end] === -1 ? Number.NaN : place));
      this.lanes = railLanes([...straight, ...rubbing, ...few], this.ends, drawn);
    }
  }

  /** A link's length as drawn, through its pulleys. */
  firstLength(link: number): number | undefined {
    return this.lengths.get(link);
  }

  endPoint(picture: Picture, end: number): number[] {
    const { nodes } = this.layout;
    return end < nodes ? nodePosition(picture, end) : pointOf(picture, this.offsets[end - nodes]);
  }

  private enter(part: PartLayout, index: number): void {
    this.nodeParts.fill(index, part.firstNode, part.firstNode + part.nodeCount);
    this.linkParts.fill(index, part.firstLink, part.firstLink + part.linkCount);
    const { a, b } = part.fields;
    const { ends, listed } = drawnAttachments(part);
    for (const end of [...ends, ...listed]) {
      if (end.at && end.node >= 0)
        this.attachmentPoints.set(end.node, [...(this.attachmentPoints.get(end.node) ?? []), end.at].slice(-64));
    }
    for (const end of drawingOf(part.type).hidesSupports ? [] : ends) {
      if (end.node === -1 && (part.fields.render !== false || !this.supports.has(this.offsetEnd(end))))
        this.supports.set(this.offsetEnd(end), part);
    }
    if (part.linkCount === 0) return;
    if (a?.at) this.ends[2 * part.firstLink] = this.offsetEnd(a);
    if (b?.at) this.ends[2 * (part.firstLink + part.linkCount) - 1] = this.offsetEnd(b);
  }

  private offsetEnd(attachment: Attachment): number {
    const name = `${attachment.node} ${attachment.at}`;
    const end = this.offsetNames.get(name) ?? this.layout.nodes + this.offsets.push(attachment) - 1;
    this.offsetNames.set(name, end);
    return end;
  }

  private endPoints(picture: Picture, link: number): [number[], number[]] {
    return [this.endPoint(picture, this.ends[2 * link]), this.endPoint(picture, this.ends[2 * link + 1])];
  }

  private measure(picture: Picture, link: number): void {
    const [a, b] = this.endPoints(picture, link);
    const { via = [] } = this.layout.parts[this.linkParts[link]].fields;
    const path = [a, ...via.map((pulley) => pointOf(picture, pulley)), b];
    this.lengths.set(
      link,
      path.slice(1).reduce((sum, point, index) => sum + distance(point, path[index]), 0),
    );
    for (const [end, from, to] of [
      [2 * link, a, path[1]],
      [2 * link + 1, b, path[path.length - 2]],
    ] as const) {
      const node = this.ends[end];
      const sum = this.pulls.get(node) ?? from.map(() => 0);
      this.pulls.set(node, moved(sum, moved(to, from, -1), 1 / (distance(to, from) || 1)));
    }
  }

  private findFootings(picture: Picture): void {
    for (const end of [...this.supports.keys()].slice(0, maxSupports)) {
      const inward = intoGround(this.layout, this.endPoint(picture, end), this.pulls.get(end) ?? [0, 0]);
      if (inward) this.footings.set(end, inward);
    }
  }

  private gather(picture: Picture): void {
    const { parts } = this.layout;
    const alike = new Map<string, number[]>();
    const add = (members: number[], links: Int32Array, particles: Int32Array, anchors: Int32Array) => {
      const spacing = median(sample(links, 60).map((link) => distance(...this.endPoints(picture, link))));
      this.batches.push({ parts: members, links, particles, anchors, spacing });
    };
    for (const [index, part] of parts.entries()) {
      const { type, fields } = part;
      if (isGenerator(part)) {
        const anchors = new Set(part.anchors);
        const nodes = range(part.firstNode, part.nodeCount);
        const particles = anchors.size > 0 ? nodes.filter((node) => !anchors.has(node)) : nodes;
        add([index], range(part.firstLink, part.linkCount), particles, Int32Array.from(anchors));
      } else if (parts.length > maxSingleParts && (isPointMass(type) || isLink(part)) && !fields.via?.length) {
        const look = `${type} ${fields.color} ${fields.render} ${fields.z_position}`;
        alike.get(look)?.push(index) ?? alike.set(look, [index]);
      } else this.singles.push(index);
    }
    for (const members of alike.values()) {
      const links = members.flatMap((index) => (parts[index].linkCount > 0 ? [parts[index].firstLink] : []));
      const nodes = members.flatMap((index) => (parts[index].nodeCount > 0 ? [parts[index].firstNode] : []));
      add(members, Int32Array.from(links), Int32Array.from(nodes), new Int32Array());
    }
  }
}

/** A picture with each single node back at its start, so that every layout of a run gets the same plan. */
function asDrawn({ layout, frame }: Picture): Picture {
  const [positions, angles, rotations] = [frame.positions, frame.angles, frame.rotations].map((all) => all.slice());
  for (const part of layout.parts) {
    if (part.nodeCount === 0 || isGenerator(part)) continue;
    const { position, angle, orientation } = part.fields;
    for (let axis = 0; axis < layout.dimensions; axis++) {
      positions[part.firstNode * layout.dimensions + axis] = (Array.isArray(position) && position[axis]) || 0;
    }
    angles[part.firstNode] = Number(angle) || 0;
    if (rotations.length > 0) rotations.set(rotationOf(orientation), 3 * part.firstNode);
  }
  return { layout, frame: { ...frame, positions, angles, rotations } };
}

const plans = new WeakMap<Layout, Plan>();

export function planOf(picture: Picture): Plan {
  const plan = plans.get(picture.layout) ?? new Plan(asDrawn(picture));
  plans.set(picture.layout, plan);
  return plan;
}
