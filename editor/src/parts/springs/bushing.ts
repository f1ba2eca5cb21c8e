import type { Editing } from "../../document/part-editing";
import { turnedAngle } from "../../document/roles";
import { isEngine, scaledThrust } from "../../document/stages";
import type { Projection } from "../../draw/camera";
import { disc, edgeWidth } from "../../draw/figure";
import { colorOf, tintSteps } from "../../draw/palette";
import type { Pen } from "../../draw/pen";
import type { Stage } from "../../draw/stage";
import type { PartLayout, Picture } from "../../engine/picture";
import { jointFigure, paintTie, sizeOf } from "../../figures/joint";
import { axisOn, jointSolid } from "../../figures/space/joint";
import { turnedBy } from "../../math/rotations";
import type { Vector } from "../../math/vectors";
import { between, distance, dot, minus, moved, rounded, unit } from "../../math/vectors";
import { pointOf } from "../../model/geometry";
import { type Machine, machineOf, massOf } from "../../model/nodes";
import { rotationOf } from "../../model/orientations";
import type { JsonObject } from "../../model/scene";
import { isPointMass } from "../../model/traits";
import type { Build, Draft, End } from "../../painting/draft";
import { icon, ring } from "../../painting/icon";
import { layersAt } from "../../painting/joints";
import { linkSpanOf } from "../../painting/links";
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
const transform: Editing["transform"] = (bushing, { part, pose }, { turn }, isFrameCarried) => {
  if (!turn || isFrameCarried) return bushing;
  const { deflection } = part;
  return { ...bushing, angle: turnedAngle(part.angle, turn, pose), ...(deflection && { deflection }) };
};

/** That weight moves it by `give` spans, and turns it by as many radians on an arm of one. */
function springsFor({ span }: Draft, ends: End[], weight: number, give: number): JsonObject {
  const stiffness = rounded(weight / (give * span));
  const turns = !ends.some(({ type }) => isPointMass(type));
  return { stiffness, ...(turns && { rotary_stiffness: rounded(stiffness * span ** 2) }), damping_ratio: 0.5 };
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

/** It holds until its key is pressed, and then stays released. Its `a` is the fixed end, or else the lower. */
const buildMount: Build = (draft, from, to) => {
  const span = linkSpanOf(draft, from, to);
  const rise = dot(unit(minus(span.b.point, span.a.point)), draft.up);
  const isReversed = span.a.mass > 0 && (span.b.mass === 0 || rise < -0.5);
  const [a, b] = isReversed ? [span.b, span.a] : [span.a, span.b];
  const held = draft.newParameter("held", { value: 1 });
  draft.addChange({ when: `${draft.control("release")} > 0.5`, set: { [held]: 0 } });
  strengthenEngines(draft, a.machine, b.machine);
  const springs = springsFor(draft, [a, b], span.weight, 0.01);
  draft.add("bushing", { a: a.attachment, b: b.attachment, ...springs, attached: held }, "mount");
};

const build: Build = (draft, _, to) => {
  const { a, b } = layersAt(draft, to);
  draft.add("bushing", {
    a: a.attachment,
    b: b.attachment,
    ...springsFor(draft, [a, b], b.mass * draft.gravity, 0.08),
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
