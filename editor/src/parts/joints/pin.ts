import type { Editing } from "../../document/part-editing";
import { disc, edgeWidth } from "../../draw/figure";
import { colorOf } from "../../draw/palette";
import type { Pen } from "../../draw/pen";
import { jointFigure, paintTie, sizeOf } from "../../figures/joint";
import { addTie, jointSolid } from "../../figures/space/joint";
import { partOfNode } from "../../model/geometry";
import { hasFrame } from "../../model/traits";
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

/** In space a pin is a ball joint, so one between two frames becomes a hinge. */
const extrude: Editing["extrude"] = (pin, { drawn: { picture, index } }) => {
  const { a, b } = picture.layout.parts[index].fields;
  const turns = (node = -1) => node < 0 || hasFrame(picture.layout.parts[partOfNode(picture, node) ?? -1]?.type);
  return turns(a?.node) && turns(b?.node) ? { ...pin, type: "hinge" } : pin;
};

export default {
  traits: { joins: "points" },
  drawing: { layer: "joints", figure, solid },
  editing: { extrude },
  tools: [
    {
      label: "Pin",
      inSpace: { label: "Ball joint", hint: "Click to let a body swivel there, on what is behind it or on the world." },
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
