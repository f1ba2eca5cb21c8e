import { Refusal } from "../../document/refusal";
import type { FigureMaker } from "../../draw/figure";
import { measureText } from "../../draw/measures";
import { colorOf } from "../../draw/palette";
import type { Pen } from "../../draw/pen";
import { lerp } from "../../draw/shapes";
import { jointFigure, paintTie } from "../../figures/joint";
import { minus, tidy, type Vector } from "../../math/vectors";
import { outputOf, pointOf, reachOf } from "../../model/geometry";
import type { Json, Part } from "../../model/scene";
import { isGround } from "../../model/traits";
import type { Build, Draft } from "../../painting/draft";
import { feetOf } from "../../painting/grounds";
import { icon } from "../../painting/icon";
import type { Preview } from "../../painting/preview";
import type { SnapTarget } from "../../painting/snap-targets";
import type { PartModule } from "../module";

/** A dotted line between its two ends, with the distance. */
const between = jointFigure((stage, part, a, b) => {
  const { palette, layout } = stage;
  const distance = outputOf(stage.picture, part, "distance");
  const paint = (pen: Pen) => {
    paintTie(pen, stage, a, b);
    if (distance === undefined) return;
    const color = distance < 0 ? palette.danger : (colorOf(part.fields) ?? palette.faintText);
    const text = measureText(distance, "m", Math.max(Math.abs(distance) / 100, 1e-4 * layout.size));
    pen.text(text, ...lerp(a, b), { color, size: 11, align: "middle", rim: palette.background });
  };
  return { outlines: [{ points: [a, b], radius: 2 }], overhang: 30, paint };
});

/** The layout leaves out an end that is a ground. In the plane, it is the one that is about that far from the node. */
const figure: FigureMaker = (stage, part) => {
  const { picture, layout } = stage;
  const { a, b } = part.fields;
  const end = a ?? b;
  const gap = outputOf(picture, part, "distance");
  if ((a && b) || !end || gap === undefined || layout.dimensions !== 2) return between(stage, part);
  const [centre, node] = [pointOf(picture, end), stage.partOf(end.node)];
  const reach = node && !end.at ? reachOf(node) : 0;
  const misfit = (foot: Vector) => Math.abs(Math.hypot(...minus(foot, centre)) - gap - reach / 2);
  const [nearest] = feetOf(picture, centre).sort((one, other) => misfit(one.foot) - misfit(other.foot));
  return nearest && between(stage, { ...part, fields: { ...part.fields, a: end, b: { node: -1, at: nearest.foot } } });
};

/** A node stands for its whole shape, and a ground for its whole surface. */
function endAt(draft: Draft, { hits: [hit], footing, point }: SnapTarget): Json {
  if (hit) return draft.existing({ ...hit, at: undefined }).attachment;
  const [ground] = footing ? feetOf(draft.picture, footing) : [];
  if (!footing || !ground) return tidy(point);
  draft.holds.push({ point: footing });
  return draft.idOf(ground.part);
}

const build: Build = (draft, from, to) => {
  const [first, last] = from.hits.length > 0 ? [from, to] : [to, from];
  if (first.hits.length === 0) throw new Refusal("Start or end on a body, a wheel or a mass.");
  if (first.hits[0].node === last.hits[0]?.node) throw new Refusal("Measure between two different things.");
  draft.add("clearance", { a: endAt(draft, first), b: endAt(draft, last) }, "gap");
};

/** A ground has no place to draw a line to, and its bracket marks it. */
function previewClearance(preview: Preview, part: Part): void {
  const other = preview.pose.scene.parts.find(({ id }) => id === part.b);
  if (!isGround(other?.type)) preview.link(part);
}

export default {
  traits: { onlyMeasures: true },
  drawing: { layer: "joints", figure, hidesSupports: true },
  tools: [
    {
      label: "Clearance",
      icon: icon("M3 4v16M21 4v16M6 12h12M9 9l-3 3 3 3M15 9l3 3-3 3"),
      key: "shift+c",
      group: "Ground",
      hint: "Drag between two things, or from one to a ground, to measure the gap.",
      isPlanar: true,
      gesture: "link",
      build,
    },
  ],
  preview: previewClearance,
} satisfies PartModule;
