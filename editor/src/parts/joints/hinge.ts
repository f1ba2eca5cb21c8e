import { negated } from "../../document/formulas";
import type { Editing } from "../../document/part-editing";
import { disc, edgeWidth } from "../../draw/figure";
import { colorOf } from "../../draw/palette";
import type { Pen } from "../../draw/pen";
import { placeAt, segment } from "../../draw/shapes";
import { alongAxis, axisOn, barrel } from "../../figures/axis";
import { jointFigure, paintTie, sizeOf } from "../../figures/joint";
import { without } from "../../model/scene";
import type { PartModule } from "../module";

/** In space a barrel on its pin; in the plane that seen from its end, with a slot that turns with `b`. A drive makes it yellow. */
const figure = jointFigure((stage, part, a, b) => {
  const { palette, weight } = stage;
  const { fields, channels } = part;
  const isDriven = fields.effort !== 0 && ["effort", "motion", "speed"].some((name) => `signal.${name}` in channels);
  const color = colorOf(fields) ?? (isDriven ? palette.driver : palette.paper);
  const size = sizeOf(stage, 6.5);
  const tie = { points: [a, b], radius: 0 };
  if (fields.axis) {
    const axis = axisOn(stage, fields.a, fields.axis);
    const knuckle = barrel(stage, b, axis, 1.2 * size, 0.7 * size);
    const paint = (pen: Pen) => {
      paintTie(pen, stage, a, b);
      segment(pen.begin(), alongAxis(stage, b, axis, -2.4 * size), alongAxis(stage, b, axis, 2.4 * size));
      pen.stroke(palette.ink, 1.2 * edgeWidth(weight));
      knuckle.paint(pen, color);
    };
    return { outlines: [knuckle.outline, tie], paint };
  }
  const place = placeAt(b, stage.facing(fields.b?.node ?? -1), size);
  const paint = (pen: Pen) => {
    paintTie(pen, stage, a, b);
    pen
      .begin()
      .circle(...b, size)
      .fill(color);
    segment(pen, place(-0.55, 0), place(0.55, 0)).stroke(palette.ink, edgeWidth(weight));
  };
  return { outlines: [disc(b, size), tie], paint };
});

/** A mirror reverses its angle, so its limits change places. */
const transform: Editing["transform"] = (hinge, _, { flip }) => {
  if (flip === undefined) return hinge;
  const { min, max } = hinge;
  return {
    ...without(hinge, "min", "max"),
    ...(max !== undefined && { min: negated(max) }),
    ...(min !== undefined && { max: negated(min) }),
  };
};

export default {
  traits: { joins: "points", hasHandedCoordinate: true },
  drawing: { layer: "joints", figure },
  editing: { transform },
} satisfies PartModule;
