import { engine } from "../engine/page-engine";
import type { Picture } from "../engine/picture";
import type { Files } from "../engine/types";
import { turnedBy } from "../math/rotations";
import { minus, moved, rotated, scaled, tidy, type Vector } from "../math/vectors";
import { nodePosition } from "../model/geometry";
import { nodeNamed, nodeNameOf } from "../model/nodes";
import { rotationAt, rotationOf } from "../model/orientations";
import {
  formatVersion,
  isList,
  isObject,
  type Json,
  type JsonObject,
  type Scene,
  textOf,
  without,
} from "../model/scene";
import { isGenerator, isNode } from "../model/traits";
import { isFormula, withOffset } from "./formulas";

/** Where a scene's nodes and attachments are: as written, or as a picture shows them. */
export class Pose {
  /** Nodes that the picture lacks are where they are written. */
  constructor(
    readonly scene: Scene,
    readonly files: Files,
    private picture?: Picture,
  ) {}

  /** A field's value in SI; NaN if the engine cannot read it. */
  number(value: Json | undefined): number {
    if (typeof value !== "string") return typeof value === "number" ? value : 0;
    const { parameters, tables } = this.scene;
    try {
      return engine.quantity(value, "any", {
        text: textOf({ hooke: formatVersion, parameters, tables, parts: [] }),
        files: this.files,
      });
    } catch {
      return Number.NaN;
    }
  }

  get dimensions(): number {
    return this.number(this.scene.dimensions) || 2;
  }

  vector(value: Json | undefined): number[] {
    return Array.from({ length: this.dimensions }, (_, axis) => this.number(isList(value) ? value[axis] : 0));
  }

  /** The rotation vector of a written `orientation`. */
  rotation(orientation: Json | undefined): number[] {
    const read = (value: Json | undefined) =>
      isList(value) ? value.map((item) => this.number(item)) : this.number(value);
    const entries = Object.entries(isObject(orientation) ? orientation : {});
    return rotationOf(Object.fromEntries(entries.map(([name, value]) => [name, read(value)])));
  }

  frame(name: string | undefined): { position: number[]; angle: number; rotation?: number[] } {
    if (name === undefined) return { position: this.vector([]), angle: 0 };
    const part = this.scene.parts.find(({ id }) => id === name);
    const written = () => ({
      position: this.vector(part?.position),
      angle: this.number(part?.angle),
      rotation: part?.orientation ? this.rotation(part.orientation) : undefined,
    });
    // Generators and moving anchors place their own nodes, so the engine is asked.
    const isPlain = part && !part.displacement && !part.rotation && typeof part.angle !== "string";
    if (!this.picture && isPlain) return written();
    this.picture ??= this.unjoined();
    const node = nodeNamed(this.picture.layout, name);
    if (node === undefined) return written();
    const { angles, rotations } = this.picture.frame;
    const rotation = rotations.length > 0 ? rotationAt(rotations, node) : undefined;
    return { position: nodePosition(this.picture, node), angle: angles[node] ?? 0, rotation };
  }

  /** A vector in a node's frame, in world axes; or with a `way` of −1, the reverse. */
  inWorld(name: string | undefined, vector: Vector, way = 1): number[] {
    const { angle, rotation } = this.frame(name);
    return rotation ? turnedBy(scaled(rotation, way), vector) : rotated(vector, way * angle);
  }

  /** The nodes alone, so that no joint or ground shifts them. */
  private unjoined(): Picture {
    const parts = this.scene.parts.filter((part) => isNode(part.type) || isGenerator(part));
    const text = textOf({ ...without(this.scene, "changes", "record", "run"), parts });
    return engine.sketch({ text, files: this.files });
  }

  point(attachment: Json | undefined): number[] {
    if (isList(attachment)) return this.vector(attachment);
    const name = nodeNameOf(attachment);
    const { position } = this.frame(name);
    return isObject(attachment) ? moved(position, this.inWorld(name, this.vector(attachment.at))) : position;
  }

  /** The radius that an entry of `via` wraps; negative if it goes clockwise. */
  rim({ round, clockwise }: JsonObject): number {
    const wheel = this.scene.parts.find(({ id }) => id === round);
    return this.number(isObject(wheel?.shape) ? wheel.shape.circle : wheel?.radius) * (clockwise ? -1 : 1);
  }

  /** A written vector with a new value. A component that does not change stays as it is, and a formula gets an offset. */
  rewritten(written: Json | undefined, value: Vector, size = 0): Json[] {
    const old = this.vector(written);
    const noise = 1e-10 * Math.max(size, ...value.map(Math.abs));
    return tidy(value, size).map((component, axis) => {
      const [item, offset] = [isList(written) ? written[axis] : undefined, value[axis] - old[axis]];
      if (item !== undefined && Math.abs(offset) <= noise) return item;
      const isKept = isFormula(item, this.scene) && !Number.isNaN(offset);
      return isKept ? withOffset(item, offset, Math.max(size, Math.abs(value[axis]))) : component;
    });
  }

  /** The attachment to the same node, or to the world, that is at `point`. */
  attachmentAt(attachment: Json | undefined, point: Vector): Json {
    const node = nodeNameOf(attachment);
    if (node === undefined) return this.rewritten(attachment, point);
    const local = this.inWorld(node, minus(point, this.frame(node).position), -1);
    return { node, at: this.rewritten(isObject(attachment) ? attachment.at : undefined, local, Math.hypot(...point)) };
  }
}
