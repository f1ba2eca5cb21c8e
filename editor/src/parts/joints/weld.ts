import { disc, edgeWidth } from "../../draw/figure";
import { colorOf } from "../../draw/palette";
import type { Pen } from "../../draw/pen";
import { placeAt, segment, slab } from "../../draw/shapes";
import { jointFigure, paintTie, sizeOf } from "../../figures/joint";
import { addTie, jointSolid } from "../../figures/space/joint";
import { icon } from "../../painting/icon";
import { jointBuilder } from "../../painting/joints";
import type { PartModule } from "../module";

const figure = jointFigure((stage, part, a, b) => {
  const { palette, weight } = stage;
  const size = sizeOf(stage, 5);
  const place = placeAt(b, stage.facing(part.fields.b?.node ?? -1), size);
  const paint = (pen: Pen) => {
    paintTie(pen, stage, a, b);
    slab(pen.begin(), place, -1, 1, 1, 0.3).fill(colorOf(part.fields) ?? palette.metal);
    segment(pen, place(-0.45, -0.45), place(0.45, 0.45));
    segment(pen, place(-0.45, 0.45), place(0.45, -0.45)).stroke(palette.ink, edgeWidth(weight));
  };
  return { outlines: [disc(b, 1.3 * size), { points: [a, b], radius: 0 }], paint };
});

const build = jointBuilder("weld");

const solid = jointSolid((solid, { fields }, a, b) => {
  const { stage } = solid;
  const size = sizeOf(stage, 4.5);
  solid.block(b, stage.axesOf(fields.b?.node ?? -1), [size, size, size], colorOf(fields) ?? stage.palette.metal);
  addTie(solid, a, b);
});

export default {
  traits: { joins: "frames" },
  drawing: { layer: "joints", figure, solid },
  tools: [
    {
      label: "Weld",
      icon: icon("M4 4h16v16H4zM9 9l6 6M15 9l-6 6"),
      key: "3",
      group: "Joints",
      order: 3,
      hint: "Click to fix a body to what is under it, or to the world.",
      isPlanar: true,
      gesture: "click",
      build,
    },
  ],
} satisfies PartModule;
