import type { Point } from "../../draw/camera";
import { edgeWidth } from "../../draw/figure";
import { colorOf } from "../../draw/palette";
import type { Pen } from "../../draw/pen";
import { fullTurn, polyline } from "../../draw/shapes";
import type { Stage } from "../../draw/stage";
import type { Attachment } from "../../engine/picture";
import { alongAxis, axisOn } from "../../figures/axis";
import { jointFigure } from "../../figures/joint";
import { squareTo, turnedBy } from "../../math/rotations";
import { dot, minus, moved, rotated, scaled, unit, type Vector } from "../../math/vectors";
import { pointOf, turnedWith } from "../../model/geometry";
import type { PartModule } from "../module";

/** Teeth on a pitch circle, which turn with their body. The radius and the depth are in pixels. */
function teeth(stage: Stage, end: Attachment, axis: Vector | undefined, radius: number, count: number, depth: number) {
  const own = (vector: Vector) => turnedWith(stage.picture, end.node, vector);
  const spokes = axis
    ? [
        [1, 0, 0],
        [0, 1, 0],
      ].map(own)
    : [own([1, 0])];
  const spoke = axis ? (spokes.find((way) => Math.abs(dot(way, axis)) < 0.75) ?? squareTo(axis)[0]) : spokes[0];
  const first = axis ? unit(moved(spoke, axis, -dot(spoke, axis))) : spoke;
  const profile = [
    [0, -1],
    [0.15, 1],
    [0.45, 1],
    [0.6, -1],
  ];
  return Array.from({ length: 4 * count }, (_, corner): Point => {
    const [share, side] = profile[corner % 4];
    const angle = (fullTurn * ((corner >> 2) + share)) / count;
    const way = axis ? turnedBy(scaled(axis, angle), first) : rotated(first, angle);
    return alongAxis(stage, stage.at(end), way, radius + side * depth);
  });
}

const figure = jointFigure((stage, { fields }) => {
  const { a, b, ratio = 1, internal } = fields;
  const axis = fields.axis && axisOn(stage, a, fields.axis);
  const rings: Point[][] = [];
  if (a && b) {
    const offset = minus(pointOf(stage.picture, b), pointOf(stage.picture, a));
    const apart = Math.hypot(...(axis ? moved(offset, axis, -dot(offset, axis)) : offset));
    const radius = (apart * stage.scale) / Math.abs(internal ? ratio - 1 : ratio + 1);
    const count = Math.max(10, 10 / ratio);
    const depth = Math.min((0.9 * radius) / count, 8);
    for (const [end, times] of [
      [a, 1],
      [b, ratio],
    ] as const)
      rings.push(teeth(stage, end, axis, times * radius, Math.min(Math.round(times * count), 240), depth));
  }
  const paint = (pen: Pen) => {
    for (const ring of rings)
      polyline(pen.begin(), ring)
        .close()
        .stroke(colorOf(fields) ?? stage.palette.ink, edgeWidth(stage.weight));
  };
  return { outlines: rings.map((ring) => ({ points: [...ring, ring[0]], radius: 2 })), paint };
});

export default {
  drawing: { layer: "guides", figure, hidesSupports: true },
} satisfies PartModule;
