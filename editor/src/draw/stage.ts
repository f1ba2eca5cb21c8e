import type { Attachment, Frame, Layout, PartLayout, Picture } from "../engine/picture";
import { spatialAxes } from "../math/rotations";
import type { Vector } from "../math/vectors";
import { clamp, dot, moved } from "../math/vectors";
import { pointOf, reachOf, turnedWith } from "../model/geometry";
import { isGenerator, isLink } from "../model/traits";
import type { Point, Projection } from "./camera";
import { verticalAxis } from "./camera";
import { type Palette, palettes, tintSteps } from "./palette";
import { median, type Plan, planOf, sample } from "./plan";
import { type Scales, scalesOf } from "./scales";
import { normalize } from "./shapes";
import type { Spot } from "./solid";
import type { Box, DrawOptions, View } from "./view";

/** One view with its nodes placed on the screen: what figures are drawn from and hit against. */
export class Stage {
  readonly picture: Picture;
  readonly layout: Layout;
  readonly frame: Frame;
  readonly projection: Projection;
  readonly options: DrawOptions;
  readonly palette: Palette;
  readonly plan: Plan;
  readonly scales: Scales;
  /** Pixels per metre. */
  readonly scale: number;
  /** Multiplies the size of lines and symbols, which shrink when the machine is small on the screen. */
  readonly weight: number;
  readonly laneWidth: number;
  /** The view, and a margin that is wider than any symbol. */
  readonly bounds: Box;
  /** Gravity's direction on the screen; zero if there is none. */
  readonly down: Point;
  /** On a rail, the direction across it. */
  readonly across: Point;
  /** Per node, then per offset of the plan. */
  readonly xs: Float64Array;
  readonly ys: Float64Array;
  /** In 3-D and above: pixels toward the viewer. */
  readonly depths?: Float64Array;
  /** In 3-D and above: the world's vertical, as a unit vector in the axes of spots. */
  readonly zenith: Vector;
  private fullLoad?: number;

  constructor(readonly view: View) {
    ({ picture: this.picture, projection: this.projection, options: this.options } = view);
    ({ layout: this.layout, frame: this.frame } = view.picture);
    const { width, height, scale, right } = view.projection;
    this.palette = palettes[view.theme];
    this.plan = planOf(view.picture);
    this.scales = scalesOf(view.picture);
    this.scale = scale;
    const roomy = clamp(Math.min(width, height) / 360, 0.6, 1);
    this.weight =
      roomy * (this.plan.typicalSize > 0 ? clamp(((this.plan.typicalSize * scale) / 110) ** 0.6, 0.3, 1.2) : 1);
    this.laneWidth = 36 * this.weight;
    this.bounds = { left: -40, top: -40, right: width + 40, bottom: height + 40 };
    this.down = normalize(view.projection.turned(this.layout.gravity), [0, 0]);
    this.across = right[0] === 0 ? [1, 0] : [0, 1];

    this.xs = this.along(right, scale, width / 2);
    this.ys = this.along(view.projection.up, -scale, height / 2);
    if (this.layout.dimensions > 2) this.depths = this.along(view.projection.toward, scale, 0);
    this.zenith = this.seen(verticalAxis(this.layout));
    for (const [index, offset] of this.plan.offsets.entries()) {
      const end = this.layout.nodes + index;
      [this.xs[end], this.ys[end]] = view.projection.toScreen(pointOf(view.picture, offset));
      if (this.depths) this.depths[end] = this.spot(offset)[2];
    }
    for (const [node, track] of this.plan.lanes.tracks) {
      this.xs[node] += track * this.laneWidth * this.across[0];
      this.ys[node] += track * this.laneWidth * this.across[1];
    }
  }

  node(node: number): Point {
    return [this.xs[node], this.ys[node]];
  }

  at(attachment: Attachment): Point {
    if (!attachment.at && attachment.node >= 0) return this.node(attachment.node);
    const [x, y] = this.projection.toScreen(pointOf(this.picture, attachment));
    const aside = (this.plan.lanes.tracks.get(attachment.node) ?? 0) * this.laneWidth;
    return [x + aside * this.across[0], y + aside * this.across[1]];
  }

  spotOf(point: Vector): Spot {
    const { centre, width, height } = this.projection;
    const offset = centre.map((middle, axis) => (point[axis] ?? 0) - middle);
    return moved([width / 2, -height / 2, 0], this.seen(offset), this.scale);
  }

  spot(attachment: Attachment): Spot {
    return this.spotOf(pointOf(this.picture, attachment));
  }

  /** Of a node, or of an offset of the plan. */
  nodeSpot(end: number): Spot {
    return [this.xs[end], -this.ys[end], this.depths?.[end] ?? 0];
  }

  /** A vector of the world in the axes of spots, unscaled. */
  seen(vector: Vector): number[] {
    const { right, up, toward } = this.projection;
    return [dot(right, vector), dot(up, vector), dot(toward, vector)];
  }

  /** A node's own axes, in those of spots. */
  axesOf(node: number): number[][] {
    return spatialAxes.map((axis) => this.seen(turnedWith(this.picture, node, axis)));
  }

  /** The direction on the screen of a node's own x axis. */
  facing(node: number): Point {
    const angle = this.frame.angles[node] ?? 0;
    return [Math.cos(angle), -Math.sin(angle)];
  }

  partOf(node: number): PartLayout | undefined {
    return this.layout.parts[this.plan.nodeParts[node]];
  }

  /** The radius of a particle on the screen. One that has none of its own grows a little with its mass. */
  particleRadius(part: PartLayout, weight = this.weight): number {
    const own = reachOf(part) * this.scale;
    if (own > 0) return Math.max(own, 2.5 * Math.min(1, 2 * weight));
    const mass = part.fields.mass ?? 1;
    return Math.max(weight * clamp(9.5 + 2.2 * Math.log10(mass), 5.5, 11.5), 2.5);
  }

  /** Whether a part is drawn at all: while editing, those that are not rendered are faint. */
  isShown({ fields }: PartLayout): boolean {
    return fields.render !== false || this.options.editing;
  }

  /** A link's tint, as an index in the palette's. `sign` is for a load that is only a size. */
  tint(link: number, sign = 1): number {
    if (!this.options.loads) return tintSteps;
    this.fullLoad ??= this.scales.peak("load", this.frame, () => this.largestLoad());
    return tintOf((sign * this.frame.loads[link]) / this.fullLoad);
  }

  /** The weight of a typical node. No scale of force is finer, so that rounding errors take no colour. */
  typicalWeight(): number {
    const masses = sample(this.layout.parts, 200).map(({ fields }) => Number(fields.mass ?? fields.node_mass));
    return median(masses) * Math.hypot(...this.layout.gravity);
  }

  private largestLoad(): number {
    const { loads } = this.frame;
    let largest = this.typicalWeight();
    for (const part of this.layout.parts) {
      if (!isLink(part) && !isGenerator(part)) continue;
      const { stiffness = 0, rigidity = 0 } = part.fields.link ?? part.fields;
      largest = Math.max(largest, 1e-9 * stiffness * this.layout.size, 1e-9 * Number(rigidity));
      for (let link = part.firstLink, end = link + part.linkCount; link < end; link++) {
        if (Math.abs(loads[link]) > largest) largest = Math.abs(loads[link]);
      }
    }
    return largest;
  }

  private along(axis: readonly number[], scale: number, middle: number): Float64Array {
    const { nodes, dimensions } = this.layout;
    const { positions } = this.frame;
    const places = new Float64Array(nodes + this.plan.offsets.length).fill(middle);
    for (const [index, centre] of this.projection.centre.entries()) {
      const factor = axis[index] * scale;
      if (factor === 0) continue;
      for (let node = 0; node < nodes; node++) places[node] += (positions[node * dimensions + index] - centre) * factor;
    }
    return places;
  }
}

/** The tint of a load that is this share of the full scale. The power lets small loads show. */
export function tintOf(share: number): number {
  return tintSteps + (Math.round(Math.sign(share) * Math.min(Math.abs(share), 1) ** 0.7 * tintSteps) || 0);
}

const stages = new WeakMap<Projection, Stage>();

/** A pointer is tested against the same view many times over, so the last stage of each projection is kept. */
export function stageOf(view: View): Stage {
  const known = stages.get(view.projection);
  if (known?.picture === view.picture && known.options === view.options && known.view.theme === view.theme)
    return known;
  const stage = new Stage(view);
  stages.set(view.projection, stage);
  return stage;
}
