import { disc } from "../../draw/figure";
import { colorOf } from "../../draw/palette";
import type { Pen } from "../../draw/pen";
import { lerp, normalize, placeAt, polyline, shape, trace } from "../../draw/shapes";
import { jointFigure, sizeOf } from "../../figures/joint";
import { inLane } from "../../figures/link";
import { jointSolid } from "../../figures/space/joint";
import { between, minus, moved, rounded, tidy, unit } from "../../math/vectors";
import type { Build } from "../../painting/draft";
import { icon } from "../../painting/icon";
import { linkSpanOf } from "../../painting/links";
import type { PartModule } from "../module";

const teeth = shape("-1.5 0, -1.25 -0.3, -0.75 0.3, -0.25 -0.3, 0.25 0.3, 0.75 -0.3, 1.25 0.3, 1.5 0");

/** Two plates, one on each end, with a rough face between them. */
const figure = jointFigure((stage, part, a, b) => {
  const size = sizeOf(stage, 7);
  const axis = normalize(stage.projection.turned(part.fields.axis ?? [1]));
  const ends = [0, 1].map((side) => stage.node(stage.plan.ends[2 * part.firstLink + side]));
  const [from, to] = part.linkCount > 0 ? inLane(stage, part.firstLink, ends[0], ends[1]) : [a, b];
  const middle = lerp(from, to);
  const way = (b[0] - a[0]) * axis[0] + (b[1] - a[1]) * axis[1] < 0 ? -1 : 1;
  const place = placeAt(middle, [way * axis[0], way * axis[1]], size);
  const arms = [
    [from, place(-2.1, 0), place(-2.1, -0.7), place(1.5, -0.7)],
    [to, place(2.1, 0), place(2.1, 0.7), place(-1.5, 0.7)],
  ];
  const paint = (pen: Pen) => {
    polyline(polyline(pen.begin(), arms[0]), arms[1]).stroke(colorOf(part.fields) ?? stage.palette.ink, 0.28 * size);
    trace(pen.begin(), place, teeth).stroke(stage.palette.fabric, 0.24 * size);
  };
  return { outlines: [disc(middle, 1.6 * size), ...arms.map((points) => ({ points, radius: 1 }))], paint };
});

/** From the thing that slides, along its way, to what it rubs on; in empty space that is the world. */
const build: Build = (draft, from, to) => {
  const isFixed = to.hits.length === 0;
  const { a, b, weight } = linkSpanOf(draft, from, isFixed ? { ...to, footing: to.footing ?? to.point } : to);
  const axis = tidy(unit(minus(b.point, a.point)).map((value) => rounded(value, 4)));
  draft.add("friction", { a: a.attachment, b: b.attachment, axis, sliding_force: rounded(0.3 * weight) });
};

const solid = jointSolid((solid, { fields }, a, b) => {
  const { stage } = solid;
  const [size, axis, middle] = [sizeOf(stage, 7), unit(stage.seen(fields.axis ?? [1])), between(a, b)];
  const axes = [...solid.across(axis, stage.zenith), axis];
  for (const [index, end] of [a, b].entries()) {
    const plate = moved(middle, axes[0], (index - 0.5) * 0.7 * size);
    const color = index > 0 ? stage.palette.fabric : (colorOf(fields) ?? stage.palette.metal);
    solid.block(plate, axes, [0.3 * size, size, 1.8 * size], color);
    solid.rod(end, plate, stage.weight, stage.palette.metal);
  }
});

export default {
  drawing: { layer: "guides", figure, solid, orientsSupports: true, takesLane: true },
  tools: [
    {
      label: "Friction",
      icon: icon("M7 5h10v9H7zM2 20l2.5-2.5L7 20l2.5-2.5L12 20l2.5-2.5L17 20l2.5-2.5L22 20"),
      key: "5",
      group: "Joints",
      order: 5,
      hint: "Drag from a body or a mass, along the way that it rubs.",
      gesture: "link",
      build,
    },
  ],
} satisfies PartModule;
