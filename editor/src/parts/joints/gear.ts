import type { Point } from "../../draw/camera";
import { edgeWidth } from "../../draw/figure";
import { colorOf } from "../../draw/palette";
import type { Pen } from "../../draw/pen";
import { fullTurn, polyline } from "../../draw/shapes";
import type { Stage } from "../../draw/stage";
import type { Attachment } from "../../engine/picture";
import { alongAxis, axisOn } from "../../figures/axis";
import { jointFigure } from "../../figures/joint";
import { turnedBy } from "../../math/rotations";
import { dot, minus, moved, rotated, scaled, unit, type Vector } from "../../math/vectors";
import { pointOf, turnedWith } from "../../model/geometry";
import type { PartModule } from "../module";

/** A tooth's corners: shares of the pitch from its middle, and how far out they are. */
const profile = [
  [-0.32, -1],
  [-0.16, 1],
  [0.16, 1],
  [0.32, -1],
];

/** The plane of a pair of gears, with angles counted from the way to their pitch point. */
function planeOf(stage: Stage, a: Attachment, offset: Vector, axis: Vector | undefined) {
  const flat = (vector: Vector) => (axis ? moved(vector, axis, -dot(vector, axis)) : vector);
  const line = unit(flat(offset));
  const wayAt = (angle: number) => (axis ? turnedBy(scaled(axis, angle), line) : rotated(line, angle));
  const own = (index: number) =>
    turnedWith(
      stage.picture,
      a.node,
      line.map((_, other) => Number(other === index)),
    );
  const spoke = axis && Math.abs(dot(own(0), axis)) > 0.75 ? own(1) : own(0);
  const turn = Math.atan2(dot(spoke, wayAt(Math.PI / 2)), dot(spoke, line));
  return { apart: Math.hypot(...flat(offset)), wayAt, turn };
}

/** Two toothed discs behind their bodies. The teeth of `a` turn with it, and those of `b` are laid between them. */
const figure = jointFigure((stage, { fields }) => {
  const { a, b, ratio = 1, internal } = fields;
  const rings: Point[][] = [];
  if (a && b && !(internal && ratio === 1)) {
    const offset = scaled(minus(pointOf(stage.picture, b), pointOf(stage.picture, a)), internal ? -1 : 1);
    const { apart, wayAt, turn } = planeOf(stage, a, offset, fields.axis && axisOn(stage, a, fields.axis));
    const radius = (apart * stage.scale) / Math.abs(internal ? ratio - 1 : ratio + 1);
    const [near, far] = [1, ratio].map((times) => Math.min(Math.round((12 * times) / Math.min(1, ratio)), 240));
    const depth = Math.min(radius / near, 9);
    const ring = (end: Attachment, pitchRadius: number, count: number, first: number) =>
      Array.from({ length: 4 * count }, (_, corner): Point => {
        const [share, side] = profile[corner % 4];
        const way = wayAt(first + (fullTurn * ((corner >> 2) + share)) / count);
        return alongAxis(stage, stage.at(end), way, pitchRadius + side * depth);
      });
    const meshed = internal ? (turn * near) / far : Math.PI - (turn * near + Math.PI) / far;
    rings.push(ring(a, radius, near, turn), ring(b, ratio * radius, far, meshed));
  }
  const paint = (pen: Pen) => {
    const { palette, weight } = stage;
    for (const [index, ring] of rings.entries()) {
      polyline(pen.begin(), ring).close();
      if (!(internal && index === 1)) pen.fill(colorOf(fields) ?? palette.metal, 0.55);
      pen.stroke(palette.ink, 0.8 * edgeWidth(weight));
    }
  };
  return { outlines: rings.map((ring) => ({ points: [...ring, ring[0]], radius: 2 })), paint };
});

export default {
  drawing: { layer: "enclosures", figure, hidesSupports: true },
} satisfies PartModule;
