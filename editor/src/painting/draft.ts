import { Pose } from "../document/pose";
import { nameGiver } from "../document/references";
import type { Host } from "../document/rest-pose";
import { engine } from "../engine/page-engine";
import type { PartLayout, Picture } from "../engine/picture";
import { EngineError, type Files } from "../engine/types";
import { spatialAxes } from "../math/rotations";
import { distance, minus, niceStep, onGrid, rounded, scaled, tidy, unit, type Vector } from "../math/vectors";
import { againstTurn, cornersOf, halfWidthOf, nodePosition, nodeVector, pointOf, reachOf } from "../model/geometry";
import { generatedAnchor, generatedParticle, type Machine, machineOf, massOf, suffixOf } from "../model/nodes";
import type { Json, JsonObject, Part, Scene } from "../model/scene";
import { isObject, textOf } from "../model/scene";
import { hasFrame, isBody, isGround, isNode, isPointMass } from "../model/traits";
import { clearOfGrounds } from "./grounds";
import { areaOf } from "./polygons";
import { type NodeHit, type SnapTarget, snapTargetAt } from "./snap-targets";

/** Something to attach to. */
export interface End {
  attachment: Json;
  point: number[];
  /** "world" for a fixed point. */
  type: string;
  name?: string;
  /** In the picture; absent for a node of the draft. */
  node?: number;
  /** Zero if it is fixed. */
  mass: number;
  machine: Machine;
}

/** What a drag or a click paints. A click has the same snap target twice. */
export type Build = (draft: Draft, from: SnapTarget, to: SnapTarget) => void;
/** What a freehand stroke paints. */
export type Brush = (draft: Draft, stroke: readonly Vector[], from: SnapTarget, to: SnapTarget) => void;

/** The keys that drive what is painted. The tools take the letters and digits. */
export const controlKeys = {
  throttle: "ArrowUp",
  chute: "ArrowDown",
  left: "ArrowLeft",
  right: "ArrowRight",
  forward: "ArrowUp",
  back: "ArrowDown",
  extend: "ArrowUp",
  retract: "ArrowDown",
  release: "Enter",
} as const;

export const grip = { solid: true, contact: { friction: 0.6 } };

/**
 * The parts that one stroke of a tool adds. Its defaults are made of `span`, `unitMass` and `gravity`, so a machine
 * painted at any zoom is a scale model of the same machine.
 */
export class Draft {
  readonly added: Part[] = [];
  /** What it attaches to: points on the picture's nodes, and points fixed in the world. */
  readonly holds: { node?: number; point: Vector }[] = [];
  /** What 100 pixels cover, in metres. */
  readonly span: number;
  readonly gravity: number;
  /** A unit vector against gravity. */
  readonly up: number[];
  readonly unitMass: number;
  host?: Host;
  /** The part that the camera should follow, if it follows none yet. */
  vehicle?: string;
  /** What the user should know of the result. */
  notice?: string;
  /** How many times the stroke is painted, with its mirror images. They share the work of one. */
  copies = 1;
  weldsToFaces = true;
  /** How far the host's machine must rise, to stand on what is added. */
  rise = 0;
  /** Whether that machine may be moved: not during a run. */
  canRise = true;
  private readonly shared = new Map<string, unknown>();
  private base: Scene;
  private readonly giveName: ReturnType<typeof nameGiver>;

  constructor(
    scene: Scene,
    readonly files: Files,
    readonly picture: Picture,
    pixelsPerMetre: number,
  ) {
    const { gravity, parts, dimensions } = picture.layout;
    this.base = scene;
    this.giveName = nameGiver(scene);
    this.span = rounded(100 / pixelsPerMetre);
    this.gravity = Math.hypot(...gravity) || 9.81;
    this.up = gravity.some(Boolean) ? tidy(unit(scaled(gravity, -1))) : ([[1], [0, 1]][dimensions - 1] ?? [0, 0, 1]);
    const heaviest = parts.reduce((most, part) => Math.max(most, this.unitMassLike(part)), 0);
    this.unitMass = rounded(heaviest || niceStep(0.6 * this.span ** 3));
  }

  private unitMassLike(part: PartLayout): number {
    const mass = Number(part.fields.mass ?? 0);
    if (!isBody(part.type)) return isPointMass(part.type) ? mass : 0;
    if (this.isSpatial) {
      const sides = spatialAxes.map((_, axis) => 2 * halfWidthOf(part, axis));
      return Math.min(mass, (mass * this.span ** 3) / (8 * sides[0] * sides[1] * sides[2]));
    }
    const corners = cornersOf(part);
    const area = corners ? Math.abs(areaOf(corners)) : Math.PI * reachOf(part) ** 2;
    return Math.min(mass, (mass * this.span ** 2) / (4 * area));
  }

  get isSpatial(): boolean {
    return this.picture.layout.dimensions === 3;
  }

  /** Makes something that a stroke and its mirror images have in common. */
  once<Value>(key: string, make: () => Value): Value {
    if (!this.shared.has(key)) this.shared.set(key, make());
    return this.shared.get(key) as Value;
  }

  get scene(): Scene {
    return { ...this.base, parts: [...this.base.parts, ...this.added] };
  }

  get pose(): Pose {
    const { layout, frame } = this.picture;
    // A node may have been given its id just now.
    const parts = layout.parts.map((part, index) => ({ ...part, name: this.base.parts[index].id ?? part.name }));
    return new Pose(this.scene, this.files, { layout: { ...layout, parts }, frame });
  }

  /** A square half a span wide weighs one unit. */
  massOfArea(area: number): number {
    return rounded((4 * this.unitMass * area) / this.span ** 2);
  }

  /** And so does a cube. */
  massOfVolume(volume: number): number {
    return rounded((8 * this.unitMass * volume) / this.span ** 3);
  }

  /** To a tenth of a pixel, so that the file is easy to read. */
  neat(point: Vector): number[] {
    return onGrid(point, 10 ** Math.floor(Math.log10(this.span / 500)));
  }

  /** Returns its id. */
  add(type: string, fields: JsonObject, stem = type): string {
    const id = this.giveName(stem);
    this.added.push({ type, id, ...fields });
    return id;
  }

  /** The name of a parameter like this one, which is made if the scene has none. */
  parameter(stem: string, entry: JsonObject): string {
    const isAlike = ([name, other]: [string, Json | undefined]) =>
      new RegExp(`^${stem}\\d*$`).test(name) && isObject(other) && other.key === entry.key && other.max === entry.max;
    const name = Object.entries(this.base.parameters ?? {}).find(isAlike)?.[0];
    return name ?? this.newParameter(stem, entry);
  }

  newParameter(stem: string, entry: JsonObject): string {
    const added = this.giveName(stem, true);
    this.base = { ...this.base, parameters: { ...this.base.parameters, [added]: entry } };
    return added;
  }

  /** A parameter that is 1 while its key is down. */
  control(name: keyof typeof controlKeys): string {
    return this.parameter(name, { value: 0, min: 0, max: 1, key: controlKeys[name] });
  }

  /** Returns its name, of which its rate is made. */
  addState(stem: string, rateOf: (name: string) => string): string {
    const name = this.giveName(stem);
    this.base = { ...this.base, states: { ...this.base.states, [name]: { rate: rateOf(name) } } };
    return name;
  }

  addChange(change: JsonObject): void {
    this.base = { ...this.base, changes: [this.base.changes ?? [], change].flat() };
  }

  /** Sets fields of a part that the scene has. */
  amend(index: number, fields: JsonObject): void {
    this.base = { ...this.base, parts: this.base.parts.with(index, { ...this.base.parts[index], ...fields }) };
  }

  particle(place: Vector, mass = this.unitMass, fields: JsonObject = {}, stem = "mass"): End {
    const radius = Number(fields.radius ?? rounded(0.1 * this.span, 1));
    const point = this.neat(clearOfGrounds(this.picture, place, radius, this.up));
    const add = () => this.add("particle", { mass: rounded(mass), position: point, radius, ...grip, ...fields }, stem);
    // A mass on a mirror is its own image.
    const name = this.copies > 1 ? this.once(`${stem} ${point}`, add) : add();
    return { attachment: name, point, type: "particle", name, mass, machine: { mass, hasWheels: false } };
  }

  /** Where a run would start a new node, which it moves out of ramps and terrain. What is tied to it later must agree. */
  clearOfTerrain(node: Part): Json | undefined {
    const { hooke, gravity, parameters, tables, parts } = this.base;
    const grounds = parts.filter(({ type }) => isGround(type));
    if (!grounds.some(({ points }) => points)) return node.position;
    const text = textOf({ hooke, gravity, parameters, tables, parts: [node, ...grounds] });
    try {
      const run = engine.start({ text, files: this.files });
      const position = tidy(nodeVector(run.frame().positions, 0, 2));
      run.dispose();
      return position;
    } catch (error) {
      if (!(error instanceof EngineError)) throw error;
      // The scene's list of problems says what is wrong.
      return node.position;
    }
  }

  fixed(place: Vector): End {
    const point = tidy(place);
    this.holds.push({ point });
    return { attachment: point, point, type: "world", mass: 0, machine: { mass: 0, hasWheels: false } };
  }

  /** A part of the scene with no id is given one. */
  idOf(part: number): string {
    const { type, id = this.giveName(type), ...fields } = this.base.parts[part];
    if (id !== this.base.parts[part].id)
      this.base = { ...this.base, parts: this.base.parts.with(part, { type, id, ...fields }) };
    return id;
  }

  /** The node of the picture at a hit, or at `place` if its frame allows. */
  existing({ node, part, at }: NodeHit, place?: Vector): End {
    const { picture } = this;
    const layout = picture.layout.parts[part];
    const name = `${this.idOf(part)}${suffixOf(layout, node - layout.firstNode)}`;
    const { type } = isNode(layout.type)
      ? layout
      : layout.anchors?.includes(node)
        ? generatedAnchor
        : generatedParticle;
    const centre = nodePosition(picture, node);
    let local = at && this.neat(at);
    if (place) {
      const isCentre = !hasFrame(layout.type) || (!isBody(type) && distance(place, centre) < 1e-9 * this.span);
      local = isCentre ? undefined : tidy(againstTurn(picture, node, minus(place, centre)), this.span);
    }
    const attachment = local ? { node: name, at: local } : name;
    const point = pointOf(picture, { node, at: local });
    const mass = massOf(picture, node);
    this.holds.push({ node, point });
    if (mass > 0) this.host ??= { attachment, velocity: nodeVector(picture.frame.velocities, node, point.length) };
    return { attachment, point, type, name, node, mass, machine: machineOf(picture.layout, node) };
  }

  /** What is at a snap target; in empty space, a new mass. */
  end(target: SnapTarget, mass?: number): End {
    if (target.hits.length > 0) return this.existing(target.hits[0]);
    return target.footing ? this.fixed(target.footing) : this.particle(target.point, mass);
  }

  /** The target or, if that is on nothing, the nearest body within `forgiveness`. */
  forgiven(target: SnapTarget, forgiveness: number): SnapTarget {
    const { point, hits } = target;
    if (hits.length > 0 || this.isSpatial) return target;
    const near = snapTargetAt(this.picture, point, { snapped: point, reach: 0.12 * this.span, forgiveness });
    return near.hits[0]?.at ? near : target;
  }
}
