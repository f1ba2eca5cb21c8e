import { Refusal } from "../../document/refusal";
import type { Point } from "../../draw/camera";
import type { FigureMaker } from "../../draw/figure";
import { measureText } from "../../draw/measures";
import { colorOf } from "../../draw/palette";
import type { Pen } from "../../draw/pen";
import { lerp } from "../../draw/shapes";
import type { SolidMaker } from "../../draw/solid";
import { onScreen } from "../../draw/solid";
import type { Stage } from "../../draw/stage";
import type { Attachment, PartLayout } from "../../engine/picture";
import { jointFigure, paintTie } from "../../figures/joint";
import { addTie } from "../../figures/space/joint";
import { between, distance, tidy } from "../../math/vectors";
import { cornersOf, extremesOf, outputOf, pointOf } from "../../model/geometry";
import type { Json, Part } from "../../model/scene";
import { isGround } from "../../model/traits";
import type { Build, Draft } from "../../painting/draft";
import { feetOf } from "../../painting/grounds";
import { icon } from "../../painting/icon";
import type { Preview } from "../../painting/preview";
import { edgeNear, localTo, type SnapTarget } from "../../painting/snap-targets";
import type { PartModule } from "../module";

function paintReading(pen: Pen, stage: Stage, part: PartLayout, place: Point): void {
  const { palette, layout } = stage;
  const gap = outputOf(stage.picture, part, "distance");
  if (gap === undefined) return;
  const color = gap < 0 ? palette.danger : (colorOf(part.fields) ?? palette.faintText);
  const text = measureText(gap, "m", Math.max(Math.abs(gap) / 100, 1e-4 * layout.size));
  pen.text(text, ...place, { color, size: 11, align: "middle", rim: palette.background });
}

/** A dotted line between its two ends, with the distance. */
const dotted = jointFigure((stage, part, a, b) => {
  const paint = (pen: Pen) => {
    paintTie(pen, stage, a, b);
    paintReading(pen, stage, part, lerp(a, b));
  };
  return { outlines: [{ points: [a, b], radius: 2 }], overhang: 30, paint };
});

/** For each ground, its point that is nearest to an end's shape, and how near that is. */
function gapsToGrounds({ picture }: Stage, { node, at }: Attachment, owner?: PartLayout) {
  const shape = at ? undefined : owner;
  const centre = pointOf(picture, { node, at });
  const corners = shape && (cornersOf(shape) ?? extremesOf(shape)?.balls.map((ball) => ball.at));
  const places = [centre, ...(corners ?? []).slice(0, 64).map((corner) => pointOf(picture, { node, at: corner }))];
  const gaps = new Map<number, { foot: number[]; gap: number }>();
  for (const { part, foot } of places.flatMap((place) => feetOf(picture, place))) {
    const gap = shape ? edgeNear(shape, localTo(picture, node, foot)).outside : distance(foot, centre);
    if (gap < (gaps.get(part)?.gap ?? Infinity)) gaps.set(part, { foot, gap });
  }
  return [...gaps.values()];
}

/** The layout leaves out an end that is a ground. In the plane, it is the one that is that far from the other end. */
const figure: FigureMaker = (stage, part) => {
  const { a, b } = part.fields;
  const [end, measured] = [a ?? b, outputOf(stage.picture, part, "distance")];
  if ((a && b) || !end || measured === undefined || stage.layout.dimensions !== 2) return dotted(stage, part);
  const [ground] = gapsToGrounds(stage, end, stage.partOf(end.node)).sort(
    (one, other) => Math.abs(one.gap - measured) - Math.abs(other.gap - measured),
  );
  return ground && dotted(stage, { ...part, fields: { ...part.fields, a: end, b: { node: -1, at: ground.foot } } });
};

/** One to a ground is drawn to the nearest flat one. */
const solid: SolidMaker = (solid, part) => {
  const { stage } = solid;
  const { a, b } = part.fields;
  const end = a ?? b;
  const far = end && (a && b ? pointOf(stage.picture, b) : feetOf(stage.picture, pointOf(stage.picture, end))[0]?.foot);
  if (!end || !far) return;
  const [from, to] = [stage.spot(end), stage.spotOf(far)];
  addTie(solid, from, to);
  solid.caption = (pen) => paintReading(pen, stage, part, onScreen(between(from, to)));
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
  drawing: { layer: "joints", figure, solid, hidesSupports: true },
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
