// The outline of a part that is about to be painted. The engine has not seen it, so it is drawn from its JSON.

import type { Pose } from "../document/pose";
import type { Projection } from "../draw/camera";
import { measureText } from "../draw/measures";
import { circleAt } from "../draw/meshes";
import { convexHull } from "../math/hull";
import { squareTo } from "../math/rotations";
import type { Vector } from "../math/vectors";
import { between, distance, minus, moved, rotated, scaled, unit } from "../math/vectors";
import { nodeNameOf } from "../model/nodes";
import type { Json, Part } from "../model/scene";
import { traitsOf } from "../model/traits";
import { strokeArrow, strokeLine, strokeRing, writeLabel } from "./accent";
import { fromPlane } from "./space/planes";

function coil(a: Vector, b: Vector): Vector[] {
  const across = rotated(unit(minus(b, a)), Math.PI / 2);
  const bends = Array.from({ length: 13 }, (_, i) =>
    moved(between(a, b, 0.14 + 0.06 * i), across, i % 12 === 0 ? 0 : i % 2 ? 7 : -7),
  );
  return [a, ...bends, b];
}

export class Preview {
  constructor(
    private readonly context: CanvasRenderingContext2D,
    readonly projection: Projection,
    readonly pose: Pose,
    /** A unit vector against gravity. */
    private readonly up: Vector,
  ) {}

  /** Where an attachment or a position is on the screen. */
  at(attachment: Json | undefined): Vector {
    return this.projection.toScreen(this.pose.point(attachment ?? []));
  }

  /** Where the latest joint on a part's `b` is on the screen. */
  pivot({ b }: Part): Vector {
    const ends = this.pose.scene.parts.flatMap((part) =>
      traitsOf(part.type).joins === "points" ? [part.a, part.b] : [],
    );
    return this.at(ends.findLast((end) => nodeNameOf(end) === nodeNameOf(b)) ?? b);
  }

  line(points: readonly Vector[], isFilled = false): void {
    strokeLine(this.context, points, isFilled);
  }

  ring(centre: Vector, pixels: number, isFilled = true): void {
    strokeRing(this.context, centre, pixels, isFilled);
  }

  /** A node, of a radius in metres if it has one. */
  node(position: Json | undefined, radius: Json | undefined): void {
    this.ring(this.at(position), Math.max(3, Number(radius ?? 0) * this.projection.scale || 7));
  }

  /** An arrow from an attachment. `direction` is in the frame of the attachment `frame`, or else in world axes. */
  arrow(from: Json | undefined, direction: Json | undefined, frame?: Json): void {
    const way = this.pose.inWorld(nodeNameOf(frame), this.pose.vector(direction));
    strokeArrow(this.context, this.at(from), scaled(unit(this.projection.turned(way)), 64));
  }

  /** A line through an attachment, along a direction in the frame of another. */
  axis(through: Json | undefined, direction: Json, frame?: Json): void {
    const way = this.projection.turned(this.pose.inWorld(nodeNameOf(frame), this.pose.vector(direction)));
    this.line([-40, 40].map((pixels) => moved(this.at(through), way, pixels)));
    this.ring(this.at(through), 6);
  }

  /** In space: the outline of a shape between two loops of points in a node's own axes, such as a box's ends. */
  prism(node: string | undefined, near: readonly Vector[], far: readonly Vector[]): void {
    const place = (at: Vector) => this.at({ node, at: [...at] });
    const [first, second] = [near, far].map((loop) => loop.map(place));
    this.line(convexHull([...first, ...second]), true);
    for (const loop of [first, second]) this.line([...loop, loop[0]]);
    if (near.length < 12) for (const [index, corner] of first.entries()) this.line([corner, second[index]]);
  }

  /** In space: a cylinder about an axis of a node. */
  drum(node: string | undefined, axis: Vector, radius: number, length: number): void {
    const plane = { point: [0, 0, 0], axes: [...squareTo(axis), axis] };
    const [near, far] = [-0.5, 0.5].map((side) =>
      circleAt(side * length, radius, 24).map((at) => fromPlane(plane, at)),
    );
    this.prism(node, near, far);
  }

  /** Lengths in metres, written under a node. */
  sizes(node: string | undefined, lengths: Vector): void {
    const text = lengths.map((length) => measureText(length, "m", length / 100)).join(" × ");
    writeLabel(
      this.context,
      text,
      moved(this.at(node), [-3 * text.length, 14 + 0.35 * Math.hypot(...lengths) * this.projection.scale]),
    );
  }

  link({ a, b }: Part, isCoil = false): void {
    const [from, to] = [this.at(a), this.at(b)];
    if (distance(from, to) < 2) this.ring(from, 5);
    this.line(isCoil ? coil(from, to) : [from, to]);
  }

  /** For a part whose module has no preview: a node, something that floats above a point, or a link. */
  plain(part: Part): void {
    if (part.position) this.node(part.position, part.radius);
    else if (part.on) {
      const above = (pixels: number) => moved(this.at(part.on), this.projection.turned(this.up), pixels);
      this.line([above(0), above(28)]);
      this.ring(above(44), 16);
    } else if (part.a && part.b) this.link(part);
  }
}
