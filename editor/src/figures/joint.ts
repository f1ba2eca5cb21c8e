// What the figures of joints and rotary springs share.

import type { Point } from "../draw/camera";
import { disc, type Figure, type FigureMaker, faded, shareOf, type Wire } from "../draw/figure";
import { colorOf, tintSteps } from "../draw/palette";
import type { Pen } from "../draw/pen";
import { clipped, fullTurn, polar, segment, span } from "../draw/shapes";
import { type Stage, tintOf } from "../draw/stage";
import type { Attachment, PartLayout } from "../engine/picture";
import { clamp } from "../math/vectors";
import { outputOf } from "../model/geometry";
import { isPrescribed, traitsOf } from "../model/traits";
import { paintsOf, pointsPerTurn, specularOf, windingsOf } from "./coil";
import { wireOf } from "./link";

/** Makes the figure of a part that has two ends, and fades it as it lets go. */
export function jointFigure(make: (stage: Stage, part: PartLayout, a: Point, b: Point) => Figure): FigureMaker {
  return (stage, part) => {
    const { a = part.fields.b, b } = part.fields;
    return a && b && faded(stage, shareOf(stage, part), make(stage, part, stage.at(a), stage.at(b)));
  };
}

/** Where a motor's or a rotary spring's `b` turns: at its joint with `a`, or else with something fixed. */
export function pivotOf(stage: Stage, { fields: { a, b } }: PartLayout): Attachment | undefined {
  if (!b || b.at) return undefined;
  const isFixed = (node = -1) => node < 0 || isPrescribed(stage.partOf(node)?.type);
  const isBase = ({ node }: Attachment) => node === a?.node || (isFixed(node) && isFixed(a?.node));
  for (const { type, fields } of stage.layout.parts) {
    if (traitsOf(type).joins !== "points" || !fields.a || !fields.b) continue;
    if (fields.b.node === b.node && isBase(fields.a)) return fields.b;
    if (fields.a.node === b.node && isBase(fields.b)) return fields.a;
  }
  return undefined;
}

export function paintTie(pen: Pen, stage: Stage, a: Point, b: Point): void {
  const seen = span(a, b) > 4 && clipped(a, b, stage.bounds);
  if (seen) segment(pen.begin(), ...seen).stroke(stage.palette.ink, 1.2, 0.55, [2, 4]);
}

export const sizeOf = ({ weight }: Stage, pixels: number): number => Math.max(pixels * weight, 0.4 * pixels);

/** A rotary spring's wire, tinted by the size of its torque. */
export function rotaryWire(stage: Stage, part: PartLayout, width: number): Wire {
  const torque = () => Math.abs(outputOf(stage.picture, part, "torque") ?? 0);
  const floor = 0.01 * (part.fields.stiffness ?? 0);
  const full = stage.scales.peak(`torque ${part.name}`, stage.frame, () => Math.max(floor, torque()));
  return wireOf(stage, colorOf(part.fields), stage.options.loads ? tintOf(torque() / full) : tintSteps, width);
}

/** A clock spring, whose outer end turns with `a` and whose inner end turns with `b`. */
export function spiral(stage: Stage, part: PartLayout, centre: Point, wire: Wire): Figure {
  const { fields } = part;
  const radius = fields.radius === undefined ? sizeOf(stage, 24) : fields.radius * stage.scale;
  const [outer, inner] = [fields.a, fields.b].map((end) => -(stage.frame.angles[end?.node ?? -1] ?? 0));
  const turns = Math.min(windingsOf(fields), radius / 1.5);
  const sweep = fullTurn * Math.round(turns) + clamp(outer - inner, -0.8 * fullTurn * turns, fullTurn * turns);
  const steps = Math.ceil((turns + 1) * pointsPerTurn(fields, 4 * radius));
  const hub = clamp(fields.end_ratio ?? 0.1, 0, 0.9);
  const paint = (pen: Pen) => {
    const points = Array.from({ length: steps + 1 }, (_, step) =>
      polar(centre, radius * (hub + ((1 - hub) * step) / steps), inner + (sweep * step) / steps),
    );
    const width = Math.min(wire.width, (0.45 * radius) / Math.max(turns, 1));
    pen.wires(
      [[centre, ...points, polar(centre, 1.3 * radius, inner + sweep)]],
      paintsOf(pen, { ...wire, width }, specularOf(fields)),
    );
  };
  return { outlines: [disc(centre, radius)], paint };
}
