import type { Editing } from "../../document/part-editing";
import { turnedAngle } from "../../document/roles";
import { reoriented } from "../../document/space/orientations";
import { isEngine, scaledThrust } from "../../document/stages";
import type { Projection } from "../../draw/camera";
import { disc, edgeWidth } from "../../draw/figure";
import { colorOf, tintSteps } from "../../draw/palette";
import type { Pen } from "../../draw/pen";
import type { Stage } from "../../draw/stage";
import type { PartLayout, Picture } from "../../engine/picture";
import { jointFigure, paintTie, sizeOf } from "../../figures/joint";
import { axisOn, jointSolid } from "../../figures/space/joint";
import { nearestAxis, spatialAxes, turnedBy } from "../../math/rotations";
import type { Vector } from "../../math/vectors";
import { between, distance, dot, minus, moved, rounded, unit } from "../../math/vectors";
import { nodePosition, partOfNode, pointOf, turnedWith } from "../../model/geometry";
import { type Machine, machineOf, massOf } from "../../model/nodes";
import { rotationOf } from "../../model/orientations";
import type { JsonObject } from "../../model/scene";
import { isPointMass } from "../../model/traits";
import type { Build, Draft, End } from "../../painting/draft";
import { icon, ring } from "../../painting/icon";
import { layersAt } from "../../painting/joints";
import { linkSpanOf } from "../../painting/links";
import { facing } from "../../painting/space/planes";
import { farSideOf, rigidNear } from "../../painting/space/targets";
import type { Grip, PartModule } from "../module";

const rubberOf = (stage: Stage, { fields, linkCount, firstLink }: PartLayout): string =>
  colorOf(fields) ?? stage.palette.tints[linkCount > 0 ? stage.tint(firstLink) : tintSteps];

/** A rubber ring on `a`, and a core on `b`. The rubber is tinted by the size of its force. */
const figure = jointFigure((stage, part, a, b) => {
  const { palette, weight } = stage;
  const size = sizeOf(stage, 8);
  const rubber = rubberOf(stage, part);
  const paint = (pen: Pen) => {
    const edge = edgeWidth(weight);

    pen
      .begin()
      .circle(...a, size)
      .fill(rubber)
      .stroke(palette.ink, edge);
    paintTie(pen, stage, a, b);
    pen
      .begin()
      .circle(...b, 0.4 * size)
      .fill(palette.paper)
      .stroke(palette.ink, 0.8 * edge);
  };
  return { outlines: [disc(a, size), { points: [a, b], radius: 0.4 * size }], paint };
});

/** Its axes are written against those of `a`. If those stay behind in a turn, its own must turn, with its preload. */
const transform: Editing["transform"] = (bushing, { part, pose }, motion, isFrameCarried) => {
  const { turn, axis } = motion;
  const { deflection, twist } = part;
  const preload = { ...(deflection && { deflection }), ...(twist && { twist }) };
  if (!turn) return bushing;
  if (isFrameCarried) return { ...bushing, ...preload };
  if (axis) return reoriented({ ...bushing, ...preload }, motion, pose);
  return { ...bushing, angle: turnedAngle(part.angle, turn, pose), ...preload };
};

/** That weight moves it by `give` spans, and turns it by as many radians on an arm of one. */
function springsFor({ span, copies, isSpatial }: Draft, ends: End[], weight: number, give: number): JsonObject {
  const stiffness = rounded(weight / (give * span));
  // Each one's ratio refers to the whole mass, and in space a body often has several.
  const damping_ratio = isSpatial ? rounded(0.2 / Math.sqrt(copies)) : 0.5;
  const turns = !ends.some(({ type }) => isPointMass(type));
  return { stiffness, ...(turns && { rotary_stiffness: rounded(stiffness * span ** 2) }), damping_ratio };
}

/** A booster's engines keep their share of the weight that they now have to lift. */
function strengthenEngines(draft: Draft, booster: Machine, stage: Machine): void {
  const { layout } = draft.picture;
  if (booster === stage || booster.mass === 0) return;
  layout.parts.forEach(({ fields: { on } }, index) => {
    const part = draft.scene.parts[index];
    if (on && isEngine(part) && machineOf(layout, on.node) === booster)
      draft.amend(index, { thrust: scaledThrust(part, 1 + stage.mass / booster.mass) });
  });
}

/** In space, where one body stands on the other, the middle of its foot. On their sides a lone mount would tip it. */
function stackedEnds(draft: Draft, a: End, b: End): End[] | undefined {
  const { picture } = draft;
  if (!draft.isSpatial || draft.copies > 1 || a.node === undefined || b.node === undefined) return undefined;
  const upper = { node: b.node, part: partOfNode(picture, b.node) ?? -1 };
  const centre = nodePosition(picture, b.node);
  const toward = minus(nodePosition(picture, a.node), centre);
  const axes = spatialAxes.map((axis) => turnedWith(picture, upper.node, axis));
  const foot = farSideOf(picture, upper, centre, facing(axes[nearestAxis(axes, toward)], toward));
  const lower = rigidNear(picture, foot, 0.03 * draft.span).find(({ node }) => node === a.node);
  return lower && [lower, upper].map((hit) => draft.existing(hit, foot));
}

/** It holds until its key is pressed, and then stays released. Its `a` is the fixed end, or else the lower. */
const buildMount: Build = (draft, from, to) => {
  const span = linkSpanOf(draft, from, to);
  const rise = dot(unit(minus(span.b.point, span.a.point)), draft.up);
  const isReversed = span.a.mass > 0 && (span.b.mass === 0 || rise < -0.5);
  const [lower, upper] = isReversed ? [span.b, span.a] : [span.a, span.b];
  const [a, b] = stackedEnds(draft, lower, upper) ?? [lower, upper];
  // Mirror images let go together.
  const held = draft.once("held", () => {
    const name = draft.newParameter("held", { value: 1 });
    draft.addChange({ when: `${draft.control("release")} > 0.5`, set: { [name]: 0 } });
    strengthenEngines(draft, a.machine, b.machine);
    return name;
  });
  const springs = springsFor(draft, [a, b], span.weight, 0.01);
  draft.add("bushing", { a: a.attachment, b: b.attachment, ...springs, attached: held }, "mount");
};

const build: Build = (draft, _, to) => {
  const { a, b } = layersAt(draft, to);
  draft.add("bushing", {
    a: a.attachment,
    b: b.attachment,
    ...springsFor(draft, [a, b], (b.mass * draft.gravity) / draft.copies, 0.08),
  });
};

/** One whose ends meet has a grip below it, which goes down by as much as its load sinks. */
function grips({ fields }: PartLayout, picture: Picture, view: Projection): Grip[] {
  const { a, b, stiffness: given, rotary_stiffness: rotary } = fields;
  const [stiffness, ...others] = [given ?? []].flat();
  if (!b || !stiffness || others.some((other) => other !== stiffness)) return [];
  const [seat, pixel] = [pointOf(picture, b), 1 / view.scale];
  if (a && distance(pointOf(picture, a), seat) > 14 * pixel) return [];
  const { gravity } = picture.layout;
  const down = gravity.some(Boolean) ? unit(gravity) : [0, -1];
  const weight = massOf(picture, b.node) * (Math.hypot(...gravity) || 9.81);
  const start = moved(seat, down, 22 * pixel);
  const fieldsAt = (to: Vector) => {
    const next = rounded(weight / Math.max(dot(minus(to, start), down), 0.5 * pixel));
    return {
      stiffness: next,
      ...(Number(rotary) > 0 && { rotary_stiffness: rounded((Number(rotary) * next) / stiffness) }),
    };
  };
  return weight > 0 ? [{ point: moved(start, down, weight / stiffness), fieldsAt }] : [];
}

/** Its sleeve lies along its own z, or along the way to an end that is apart from it. */
const solid = jointSolid((solid, part, a, b) => {
  const { stage } = solid;
  const [size, apart] = [sizeOf(stage, 8), distance(a, b)];
  const own = axisOn(stage, part.fields.a, turnedBy(rotationOf(part.fields.orientation), [0, 0, 1]));
  solid.drum(between(a, b), apart > size ? unit(minus(b, a)) : own, 0.7 * size, size, rubberOf(stage, part));
  solid.rod(a, b, 0.3 * size, stage.palette.metal);
  for (const end of [a, b]) solid.ball(end, 0.45 * size, stage.palette.metal);
});

export default {
  drawing: { layer: "joints", figure, solid, orientsSupports: true },
  editing: { transform },
  tools: [
    {
      label: "Mount",
      icon: icon("M4 3h16M4 21h16M12 3v2l4 2-8 3.3 8 3.4L8 17l4 2v2"),
      key: "z",
      group: "Joints",
      order: 6,
      hint: "Drag from a booster to its stage, or between any two things. [Enter] releases it.",
      isPlanar: true,
      gesture: "link",
      build: buildMount,
    },
    {
      label: "Bushing",
      icon: icon(ring(12, 12, 9.5) + ring(12, 12, 6), ring(12, 12, 2.5)),
      key: "shift+z",
      group: "Springs",
      order: 7,
      hint: "Click to set a body in rubber, on what is under it or on the world.",
      isPlanar: true,
      gesture: "click",
      build,
    },
  ],
  handles: { ends: true, grips },
} satisfies PartModule;
