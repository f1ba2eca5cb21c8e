// What the figures of joints and devices in space share.

import { opacityOf, shareOf } from "../../draw/figure";
import type { Solid, SolidMaker, Spot } from "../../draw/solid";
import type { Stage } from "../../draw/stage";
import type { Attachment, PartLayout } from "../../engine/picture";
import { distance, moved, unit, type Vector } from "../../math/vectors";
import { turnedWith } from "../../model/geometry";
import { airVelocity } from "../device";

/** Makes the figure of a part that has two ends, and fades it as it lets go. */
export function jointSolid(make: (solid: Solid, part: PartLayout, a: Spot, b: Spot) => void): SolidMaker {
  return (solid, part) => {
    const { a = part.fields.b, b } = part.fields;
    solid.opacity *= opacityOf(solid.stage, shareOf(solid.stage, part));
    if (a && b && solid.opacity > 0) make(solid, part, solid.stage.spot(a), solid.stage.spot(b));
  };
}

/** Makes the figure of a part that acts at one point. */
export function deviceSolid(make: (solid: Solid, part: PartLayout, spot: Spot, on: Attachment) => void): SolidMaker {
  return (solid, part) => part.fields.on && make(solid, part, solid.stage.spot(part.fields.on), part.fields.on);
}

/** A direction in the frame of an attachment's node, as a unit vector in the axes of spots. */
export const axisOn = (stage: Stage, end: Attachment | undefined, axis: Vector): number[] =>
  unit(stage.seen(turnedWith(stage.picture, end?.node ?? -1, axis)));

export function addTie(solid: Solid, a: Spot, b: Spot): void {
  if (distance(a, b) > 4) solid.rod(a, b, 0.6, solid.stage.palette.faintText);
}

/** The way that something light trails from a node: with the air that passes it, and `rise` m/s upward. */
export function trailingWay(stage: Stage, part: PartLayout, on: Attachment, rise: number): Vector {
  const way = unit(moved(stage.seen(airVelocity(stage, part, on)), stage.zenith, -rise)).map((value) => -value);
  return way.some(Boolean) ? way : stage.zenith;
}

/** The flat grounds, each with its normal and how many pixels a spot is above it. */
export const floorsUnder = (stage: Stage, spot: Spot): { normal: Vector; height: number }[] =>
  stage.plan.floors.map(({ fields }) => {
    const [normal, point] = [unit(stage.seen(fields.normal ?? [])), stage.spotOf(fields.point ?? [])];
    return { normal, height: normal.reduce((sum, value, axis) => sum + value * (spot[axis] - point[axis]), 0) };
  });
