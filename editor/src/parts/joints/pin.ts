import { disc, edgeWidth } from "../../draw/figure";
import { colorOf } from "../../draw/palette";
import type { Pen } from "../../draw/pen";
import { jointFigure, paintTie, sizeOf } from "../../figures/joint";
import { addTie, jointSolid } from "../../figures/space/joint";
import { icon, ring } from "../../painting/icon";
import { jointBuilder } from "../../painting/joints";
import type { PartModule } from "../module";

const figure = jointFigure((stage, part, a, b) => {
  const { palette, weight } = stage;
  const radius = sizeOf(stage, 5);
  const paint = (pen: Pen) => {
    paintTie(pen, stage, a, b);
    pen
      .begin()
      .circle(...b, radius)
      .fill(colorOf(part.fields) ?? palette.paper)
      .stroke(palette.ink, edgeWidth(weight));
    pen
      .begin()
      .circle(...b, 0.35 * radius)
      .fill(palette.ink);
  };
  return { outlines: [disc(b, radius), { points: [a, b], radius: 0 }], paint };
});

const build = jointBuilder("pin");

const solid = jointSolid((solid, { fields }, a, b) => {
  solid.ball(b, sizeOf(solid.stage, 6), colorOf(fields) ?? solid.stage.palette.metal);
  addTie(solid, a, b);
});

export default {
  traits: { joins: "points" },
  drawing: { layer: "joints", figure, solid },
  tools: [
    {
      label: "Pin",
      icon: icon(ring(12, 12, 8), ring(12, 12, 2.5)),
      key: "j",
      group: "Joints",
      order: 1,
      hint: "Click to hinge a body to what is under it, or to the world.",
      isPlanar: true,
      gesture: "click",
      build,
    },
  ],
} satisfies PartModule;
