import type { FigureMaker } from "../../draw/figure";
import { disc, edgeWidth } from "../../draw/figure";
import { colorOf } from "../../draw/palette";
import type { Pen } from "../../draw/pen";
import { arc, arrow } from "../../draw/shapes";
import type { SolidMaker } from "../../draw/solid";
import { pivotOf, sizeOf } from "../../figures/joint";
import { axisOn } from "../../figures/space/joint";
import { rounded } from "../../math/vectors";
import { reachOf, signalOf } from "../../model/geometry";
import { hasHub } from "../../model/traits";
import type { Build } from "../../painting/draft";
import { icon, ring } from "../../painting/icon";
import { hingeAt } from "../../painting/joints";
import type { PartModule } from "../module";

/** A hub with an arrow that turns with the driven body and points the way that it is told to go. */
const figure: FigureMaker = (stage, part) => {
  const { b } = part.fields;
  if (!b) return undefined;
  const { palette, weight } = stage;
  const centre = stage.at(pivotOf(stage, part) ?? b);
  const host = stage.partOf(b.node);
  const radius = host && hasHub(host.type) ? 0.45 * reachOf(host) * stage.scale : sizeOf(stage, 12);
  const way = (signalOf(stage.picture, part, "speed") ?? 0) > 0 ? -1 : 1;
  const paint = (pen: Pen) => {
    pen
      .begin()
      .circle(...centre, radius)
      .fill(colorOf(part.fields) ?? palette.driver)
      .stroke(palette.ink, edgeWidth(weight));
    if (radius > 5)
      arrow(pen, arc(centre, 0.55 * radius, -(stage.frame.angles[b.node] ?? 0), way * 4.6), "#33354a", 0.11 * radius);
  };
  return { outlines: [disc(centre, radius)], paint };
};

/** It holds still until a key turns it. */
const build: Build = (draft, _, to) => {
  const { ends, turning, arm } = hingeAt(draft, to);
  const speed = rounded((hasHub(turning.type) ? 2 : 0.8) * Math.sqrt(draft.gravity / arm));
  const keys = `${draft.control("left")} - ${draft.control("right")}`;
  const torque = rounded((hasHub(turning.type) ? 0.5 : 4) * turning.machine.mass * draft.gravity * arm);
  draft.add("motor", { ...ends, speed: `${speed} * (${keys})`, max_torque: torque });
};

const solid: SolidMaker = (solid, part) => {
  const { stage } = solid;
  const { a, b, axis } = part.fields;
  if (!b || !axis) return;
  const [centre, about, size] = [stage.spot(pivotOf(stage, part) ?? b), axisOn(stage, a, axis), sizeOf(stage, 9)];
  const way = (signalOf(stage.picture, part, "speed") ?? 0) < 0 ? -1 : 1;
  solid.drum(centre, about, 0.6 * size, size, colorOf(part.fields) ?? stage.palette.driver);
  solid.arrow(solid.arc(centre, about, 1.7 * size, 4.6 * way), 0.1 * size, stage.palette.ink);
};

export default {
  drawing: { layer: "motors", figure, solid },
  tools: [
    {
      label: "Motor",
      icon: icon("M21 12a9 9 0 1 1-3-6.7L21 8M21 3v5h-5", ring(12, 12, 3)),
      key: "6",
      group: "Wheels",
      order: 2,
      hint: "Click on a body or a wheel. [ArrowLeft] and [ArrowRight] turn it.",
      isPlanar: true,
      gesture: "click",
      build,
    },
  ],
  preview: (preview, part) => preview.ring(preview.pivot(part), 16, false),
} satisfies PartModule;
