// What the figures of devices that act at one point share.

import type { Point } from "../draw/camera";
import type { Figure, FigureMaker } from "../draw/figure";
import { normalize } from "../draw/shapes";
import type { Stage } from "../draw/stage";
import type { Attachment, PartLayout } from "../engine/picture";
import { moved } from "../math/vectors";
import { nodeVector, vectorChannel } from "../model/geometry";

/** Makes the figure of a part that acts at one point. */
export function deviceFigure(
  make: (stage: Stage, part: PartLayout, point: Point, on: Attachment) => Figure,
): FigureMaker {
  return (stage, part) => part.fields.on && make(stage, part, stage.at(part.fields.on), part.fields.on);
}

export const upOf = ({ down }: Stage): Point => normalize([-down[0], -down[1]], [0, -1]);

/** A value as a share of the largest that it has had. */
export function shareOfPeak(stage: Stage, part: PartLayout, value: number): number {
  const name = `${part.type} ${stage.layout.parts.indexOf(part)}`;
  return Math.min(1, Math.abs(value) / stage.scales.peak(name, stage.frame, () => Math.abs(value)) || 0);
}

/** Of a node, through the air. */
export function airVelocity({ picture }: Pick<Stage, "picture">, part: PartLayout, on: Attachment): number[] {
  const velocity = nodeVector(picture.frame.velocities, on.node, picture.layout.dimensions);
  const wind = vectorChannel(picture, part, "wind") ?? [];
  return moved(velocity, wind, -1);
}

/** The way that something light trails from a node: with the air that passes it, and `rise` m/s upward. */
export function trailing(stage: Stage, part: PartLayout, on: Attachment, rise: number): Point {
  const [x, y] = stage.projection.turned(airVelocity(stage, part, on));
  const up = upOf(stage);
  return normalize([rise * up[0] - x, rise * up[1] - y], up);
}
