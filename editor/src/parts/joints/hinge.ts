import { negated } from "../../document/formulas";
import type { Editing } from "../../document/part-editing";
import { Refusal } from "../../document/refusal";
import type { Point, Projection } from "../../draw/camera";
import { disc, edgeWidth } from "../../draw/figure";
import { colorOf } from "../../draw/palette";
import type { Pen } from "../../draw/pen";
import { arc, fullTurn, placeAt, polar, polyline, segment } from "../../draw/shapes";
import type { Stage } from "../../draw/stage";
import type { PartLayout, Picture } from "../../engine/picture";
import { jointFigure, paintTie, sizeOf } from "../../figures/joint";
import { addTie, axisOn, jointSolid } from "../../figures/space/joint";
import { clamp, distance, minus, moved, rotated, scaled, tidy } from "../../math/vectors";
import { againstTurn, outputOf, pointOf, turnedWith } from "../../model/geometry";
import { without } from "../../model/scene";
import { hasFrame, traitsOf } from "../../model/traits";
import type { Build } from "../../painting/draft";
import { wholeDegrees } from "../../painting/gestures";
import { icon, ring } from "../../painting/icon";
import { axisFields, layersAt } from "../../painting/joints";
import { normalAt } from "../../painting/space/targets";
import type { Grip, PartModule } from "../module";

/** In pixels. */
const sectorRadius = 36;

/** The heading in the world at which `b`'s arm lies when the hinge's angle is zero, and that angle now. */
function dialOf(picture: Picture, part: PartLayout): { zero: number; angle: number } {
  const { node = -1, at = [0, 0] } = part.fields.b ?? {};
  const [x, y] = turnedWith(picture, node, Math.hypot(...at) > 1e-6 * picture.layout.size ? scaled(at, -1) : [1, 0]);
  const angle = outputOf(picture, part, "angle") ?? Number(part.fields.angle ?? 0);
  return { zero: Math.atan2(y, x) - angle, angle };
}

const limitsOf = ({ fields }: PartLayout) =>
  (["min", "max"] as const).flatMap((name) => (typeof fields[name] === "number" ? { name, limit: fields[name] } : []));

/** The sector that its arm may sweep, with a stop at each limit. */
function paintLimits(pen: Pen, stage: Stage, part: PartLayout, centre: Point): void {
  const limits = limitsOf(part).map(({ limit }) => limit);
  if (limits.length === 0) return;
  const { zero, angle } = dialOf(stage.picture, part);
  const [radius, { ink, driver }] = [sizeOf(stage, sectorRadius), stage.palette];
  const [from, to = angle] = limits;
  polyline(pen.begin(), [centre, ...arc(centre, radius, -zero - from, clamp(from - to, -fullTurn, fullTurn))]);
  pen.close().fill(driver, 0.3).begin();
  for (const limit of limits) segment(pen, centre, polar(centre, radius, -zero - limit));
  pen.stroke(ink, edgeWidth(stage.weight), 0.8);
  segment(pen.begin(), centre, polar(centre, radius, -zero - angle)).stroke(ink, 1, 0.6, [2, 3]);
}

/** A limit stays on its own side of the angle as drawn. */
function grips(part: PartLayout, picture: Picture, view: Projection): Grip[] {
  if (!part.fields.b) return [];
  const [pivot, { zero, angle }] = [pointOf(picture, part.fields.b), dialOf(picture, part)];
  return limitsOf(part).map(({ name, limit }) => ({
    point: moved(pivot, rotated([sectorRadius / view.scale, 0], zero + limit)),
    fieldsAt(to, isFree) {
      const [x, y] = rotated(minus(to, pivot), -zero - limit);
      const degrees = wholeDegrees(limit + Math.atan2(y, x), isFree);
      const isPast = (name === "min" ? 1 : -1) * ((degrees * Math.PI) / 180 - angle) > 0;
      return { [name]: isPast ? angle : `${degrees} deg` };
    },
  }));
}

/** In the plane it turns by 45° each way, and in space freely, about the normal of its face. A pin that is there already becomes the hinge. */
const build: Build = (draft, _, to) => {
  const limits = { min: "-45 deg", max: "45 deg" };
  const { picture } = draft;
  const pinned = picture.layout.parts.findIndex(
    ({ type, fields: { b } }) =>
      traitsOf(type).joins === "points" && b && distance(pointOf(picture, b), to.point) < 0.15 * draft.span,
  );
  if (pinned >= 0) {
    if (limitsOf(picture.layout.parts[pinned]).length > 0)
      throw new Refusal("That is a hinge already. Select it to change its limits.");
    const { a, axis } = picture.layout.parts[pinned].fields;
    const about = draft.isSpatial && !axis && { axis: tidy(againstTurn(picture, a?.node ?? -1, normalAt(to))) };
    return draft.amend(pinned, { type: "hinge", ...about, ...limits });
  }
  const hits = to.hits.filter(({ part }) => hasFrame(picture.layout.parts[part].type));
  if (hits.length === 0) throw new Refusal("Click on a body or a wheel, where it should turn.");
  const { a, b } = layersAt(draft, { ...to, hits });
  draft.add("hinge", {
    a: a.attachment,
    b: b.attachment,
    ...(draft.isSpatial ? axisFields(draft, a, normalAt(to)) : limits),
  });
};

/** A drive makes it yellow. */
function colorFor({ palette }: Stage, { fields, channels }: PartLayout, plain = palette.paper): string {
  const isDriven = fields.effort !== 0 && ["effort", "motion", "speed"].some((name) => `signal.${name}` in channels);
  return colorOf(fields) ?? (isDriven ? palette.driver : plain);
}

/** A disc with a slot that turns with `b`. */
const figure = jointFigure((stage, part, a, b) => {
  const { palette, weight } = stage;
  const { fields } = part;
  const color = colorFor(stage, part);
  const size = sizeOf(stage, 6.5);
  const tie = { points: [a, b], radius: 0 };
  const place = placeAt(b, stage.facing(fields.b?.node ?? -1), size);
  const paint = (pen: Pen) => {
    paintLimits(pen, stage, part, b);
    paintTie(pen, stage, a, b);
    pen
      .begin()
      .circle(...b, size)
      .fill(color);
    segment(pen, place(-0.55, 0), place(0.55, 0)).stroke(palette.ink, edgeWidth(weight));
  };
  return { outlines: [disc(b, size), tie], overhang: 1.2 * sectorRadius, paint };
});

/** A mirror reverses its angle, so its limits change places. */
const transform: Editing["transform"] = (hinge, _, { flip }) => {
  if (flip === undefined) return hinge;
  const { min, max } = hinge;
  return {
    ...without(hinge, "min", "max"),
    ...(max !== undefined && { min: negated(max) }),
    ...(min !== undefined && { max: negated(min) }),
  };
};

/** A barrel on its pin. */
const solid = jointSolid((solid, part, a, b) => {
  const { stage } = solid;
  const [size, axis] = [sizeOf(stage, 6.5), axisOn(stage, part.fields.a, part.fields.axis ?? [0, 0, 1])];
  solid.drum(b, axis, 1.2 * size, 0.8 * size, colorFor(stage, part, stage.palette.rim));
  solid.drum(b, axis, 2.2 * size, 0.25 * size, stage.palette.faintText);
  addTie(solid, a, b);
});

export default {
  traits: { joins: "points", hasHandedCoordinate: true },
  drawing: { layer: "joints", figure, solid },
  editing: { transform },
  tools: [
    {
      label: "Hinge",
      inSpace: {
        hint: "Click on a face. Its body turns about the face's normal, on what is behind it or on the world.",
      },
      icon: icon("M5 12 18 3M5 12l13 9M17 7a13 13 0 0 1 0 10", ring(5, 12, 3)),
      key: "shift+j",
      group: "Joints",
      order: 2,
      hint: "Click for a pin that turns only so far. Select it to drag its limits.",
      isPlanar: true,
      gesture: "click",
      build,
    },
  ],
  preview: (preview, part) => (part.axis ? preview.axis(part.b, part.axis, part.a) : preview.plain(part)),
  handles: { grips },
} satisfies PartModule;
