import { Refusal } from "../../document/refusal";
import type { Point } from "../../draw/camera";
import type { Figure, FigureMaker } from "../../draw/figure";
import { edgeWidth } from "../../draw/figure";
import { colorOf } from "../../draw/palette";
import type { Pen } from "../../draw/pen";
import { placeAt, shape, slab, trace } from "../../draw/shapes";
import type { SolidMaker } from "../../draw/solid";
import type { Stage } from "../../draw/stage";
import type { PartLayout } from "../../engine/picture";
import { blockOf, cornersAt, support, withArms } from "../../figures/node";
import { addArms, addSupport } from "../../figures/space/node";
import { tidy } from "../../math/vectors";
import { massOf } from "../../model/nodes";
import type { Build } from "../../painting/draft";
import { icon, ring } from "../../painting/icon";
import type { PartModule } from "../module";

const isDriven = ({ fields, channels }: PartLayout): boolean =>
  ["displacement", "velocity", "acceleration", "rotation"].some((name) => {
    const fixed = fields[name];
    return Array.isArray(fixed) ? fixed.some(Boolean) : `signal.${name}` in channels;
  });

const chevrons = [shape("0.3 -0.3, 0.6 0, 0.3 0.3"), shape("-0.3 -0.3, -0.6 0, -0.3 0.3")];

/** An anchor that moves is a carriage, with no wall. */
function carriage(stage: Stage, node: number, size: number, color: string): Figure {
  const isOnRail = stage.layout.dimensions === 1;
  const direction: Point = isOnRail ? [stage.across[1], stage.across[0]] : stage.facing(node);
  const block = blockOf(stage, node);
  const place = placeAt(block.middle, direction, size);
  const half = isOnRail ? block.half / size : 0.8;
  const paint = (pen: Pen) => {
    slab(pen.begin(), place, -1, 1, half, 0.35).fill(color).stroke(stage.palette.ink, edgeWidth(stage.weight)).begin();
    for (const chevron of chevrons) trace(pen, place, chevron);
    pen.stroke("#33354a", edgeWidth(stage.weight));
  };
  return { outlines: [{ points: cornersAt(place, -1, 1, half), radius: 0, isClosed: true }], paint };
}

const figure: FigureMaker = (stage, part) => {
  const { firstNode: node } = part;
  const size = Math.max(12 * stage.weight, 5);
  const color = colorOf(part.fields);
  const figure = isDriven(part)
    ? carriage(stage, node, size, color ?? stage.palette.driver)
    : support(stage, node, size, color);
  return withArms(stage, node, figure);
};

/** On something that moves it is a nail. */
const build: Build = (draft, _, to) => {
  const [hit] = to.hits;
  if (hit && massOf(draft.picture, hit.node) === 0) throw new Refusal("That is fixed already.");
  const position = tidy(to.point);
  const id = draft.add("anchor", { position });
  if (hit) draft.add("pin", { a: id, b: draft.existing(hit, position).attachment });
};

const solid: SolidMaker = (solid, part) => {
  const { stage } = solid;
  const { firstNode: node } = part;
  const [size, color] = [Math.max(11 * stage.weight, 5), colorOf(part.fields)];
  if (isDriven(part))
    solid.block(stage.nodeSpot(node), stage.axesOf(node), [size, size, size], color ?? stage.palette.driver);
  else addSupport(solid, node, size, color);
  addArms(solid, part);
};

export default {
  traits: { isNode: true, hasFrame: true, isPrescribed: true },
  drawing: { layer: "supports", figure, solid },
  tools: [
    {
      label: "Anchor",
      inSpace: { hint: "Click to place a fixed point, or drag up from the ground to put it in the air." },
      icon: icon("M3 20h18M6.5 20 12 9l5.5 11", ring(12, 7, 3.5)),
      key: "a",
      group: "Masses",
      order: 2,
      hint: "Click to place a fixed point, or to nail something to the world.",
      gesture: "click",
      build,
    },
  ],
} satisfies PartModule;
