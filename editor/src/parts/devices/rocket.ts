import { Rocket } from "lucide-preact";
import type { Editing } from "../../document/part-editing";
import type { Point } from "../../draw/camera";
import { edgeWidth } from "../../draw/figure";
import { meshes } from "../../draw/meshes";
import { colorOf } from "../../draw/palette";
import type { Pen } from "../../draw/pen";
import type { Place } from "../../draw/shapes";
import { normalize, placeAt, shape, trace } from "../../draw/shapes";
import type { Stage } from "../../draw/stage";
import type { Attachment, PartLayout, Picture } from "../../engine/picture";
import { deviceFigure, shareOfPeak } from "../../figures/device";
import { heightAbove, scatter, surfaceOf } from "../../figures/ground";
import { deviceSolid } from "../../figures/space/joint";
import type { Vector } from "../../math/vectors";
import { dot, minus, moved, rotated, rounded, scaled, tidy, unit } from "../../math/vectors";
import {
  againstTurn,
  cornersOf,
  nodePosition,
  outputOf,
  partOfNode,
  pointOf,
  reachOf,
  turnedWith,
} from "../../model/geometry";
import type { Json } from "../../model/scene";
import { isObject, without } from "../../model/scene";
import { isBody, isPointMass } from "../../model/traits";
import { carrierAt } from "../../painting/devices";
import type { Build, Draft, End } from "../../painting/draft";
import { draggedAim } from "../../painting/gestures";
import type { SnapTarget } from "../../painting/snap-targets";
import { edgeNear } from "../../painting/snap-targets";
import { aimInSpace } from "../../painting/space/shapes";
import { farSideOf, normalAt } from "../../painting/space/targets";
import type { PartModule } from "../module";

const hull = shape("-1.9 -0.75, 1.4 -0.75, 1.4 0.75, -1.9 0.75");

const nose = shape("1.4 -0.75, 2.1 -0.7 2.6 -0.35 3 0, 2.6 0.35 2.1 0.7 1.4 0.75");

const fins = shape("-0.7 -0.75, -1.7 -1.55, -2.3 -1.55, -1.9 -0.75, -1.9 0.75, -2.3 1.55, -1.7 1.55, -0.7 0.75");

const bell = shape("0.15 -0.42, -0.3 -0.45 -0.7 -0.62 -1 -0.72, -1 0.72, -0.7 0.62 -0.3 0.45 0.15 0.42");

const flames = [
  { color: "#ff5a2b", opacity: 0.8, length: 1, width: 1 },
  { color: "#ffab24", opacity: 1, length: 0.68, width: 0.76 },
  { color: "#fff4c2", opacity: 1, length: 0.36, width: 0.48 },
];

/** A flame that leaves the place's origin backward. It flickers with the scene's time, so a paused one is still. */
function paintFlame(pen: Pen, place: Place, strength: number, time: number, room: number): void {
  const tick = Math.floor(time * 40);
  for (const [index, { color, opacity, ...flame }] of flames.entries()) {
    const length = flame.length * Math.min(1 + 7 * strength, room) * (0.86 + 0.28 * scatter(tick, index));
    const width = flame.width * (0.45 + 0.25 * strength);
    const sway = 0.05 * length * (scatter(tick, 7) - 0.5);
    trace(pen.begin(), place, [
      [0, -width],
      [-0.25 * length, -2 * width, -0.6 * length, sway - 0.7 * width, -length, sway],
      [-0.6 * length, sway + 0.7 * width, -0.25 * length, 2 * width, 0, width],
    ]).fill(color, opacity);
  }
}

/** How many pixels there are from a point back to a flat ground. */
function roomBehind(stage: Stage, point: Point, forward: Point): number {
  const [x, y] = normalize(forward);
  return stage.plan.floors.reduce((least, ground) => {
    const { normal } = surfaceOf(stage, ground);
    const steepness = x * normal[0] + y * normal[1];
    return steepness > 0 ? Math.min(least, heightAbove(stage, ground, point) / steepness) : least;
  }, Infinity);
}

/** The way that it pushes, in world axes; its host's reach if that is a body, and its own size, in pixels. */
function engineOf(stage: Stage, part: PartLayout, on: Attachment) {
  const { picture, weight, frame } = stage;
  const { toward, direction = [1, 0] } = part.fields;
  const aim = toward
    ? moved(pointOf(picture, toward), pointOf(picture, on), -1)
    : turnedWith(picture, on.node, direction);
  const thrust = outputOf(picture, part, "thrust") ?? 0;

  const host = stage.partOf(on.node);
  const reach = host && isBody(host.type) ? reachOf(host) * stage.scale : 0;
  const size =
    reach > 0
      ? Math.max(0.12 * reach, 2.5)
      : Math.max(11 * weight, host && isPointMass(host.type) ? Math.min(1.25 * stage.particleRadius(host), 40) : 0);
  const strength = frame.time > 0 ? shareOfPeak(stage, part, thrust) : 0;
  return { push: scaled(aim, thrust < 0 ? -1 : 1), reach, size, strength };
}

/** On a body it is a nozzle; on anything else, a whole small rocket. */
const figure = deviceFigure((stage, part, point, on) => {
  const { palette, weight, frame } = stage;
  const { push, reach, size, strength } = engineOf(stage, part, on);
  const forward = stage.projection.turned(push);
  const place = placeAt(point, forward, size);
  const tail = reach > 0 ? 0 : -1.6;
  const paint = (pen: Pen) => {
    const edge = Math.min(edgeWidth(weight), 0.2 * size);
    const color = colorOf(part.fields);
    if (strength > 1e-3)
      paintFlame(
        pen,
        placeAt(place(tail - 0.9, 0), forward, Math.max(size, 4)),
        Math.sqrt(strength),
        frame.time,
        Math.max(0.5, roomBehind(stage, place(tail - 0.9, 0), forward) / size),
      );
    trace(pen.begin(), placeAt(place(tail, 0), forward, size), bell)
      .close()
      .fill((reach > 0 && color) || palette.metal)
      .stroke(palette.ink, edge);
    if (reach > 0) return;
    trace(trace(pen.begin(), place, fins).close(), place, nose)
      .close()
      .fill(color ?? palette.fabric)
      .stroke(palette.ink, edge);
    trace(pen.begin(), place, hull).close().fill(palette.paper).stroke(palette.ink, edge);
  };
  const points = [place(tail - 0.4, 0), place(reach > 0 ? -0.3 : 2.2, 0)];
  return { outlines: [{ points, radius: 0.9 * size }], overhang: 12 * size, paint };
});

const angleOf = ({ picture }: Draft, { node, type }: End): number =>
  isPointMass(type) ? 0 : (picture.frame.angles[node ?? -1] ?? 0);

/** In the carrier's frame. On a car or a long body it pushes from the end that it is on; otherwise up. */
function likelyAim(draft: Draft, end: End): number[] {
  const { picture } = draft;
  if (end.point.length === 1) return draft.up;
  const part = picture.layout.parts[partOfNode(picture, end.node ?? -1) ?? -1];
  const extent = (axis: number) =>
    Math.max(0, ...((part && cornersOf(part)) ?? []).map((corner) => Math.abs(corner[axis])));
  if (!end.machine.hasWheels && !(extent(0) > 1.2 * extent(1))) return isBody(end.type) ? [0, 1] : draft.up;
  const [x] = draft.pose.vector(isObject(end.attachment) ? end.attachment.at : []);
  return [x > 0.3 * extent(0) ? -1 : 1, 0];
}

/** Slides an attachment back along the line of thrust to the body's outline, where the nozzle shows. */
function atTail(draft: Draft, { attachment, node, type }: End, direction: Vector): Json {
  if (!isBody(type) || !isObject(attachment)) return attachment;
  const part = draft.picture.layout.parts[partOfNode(draft.picture, node ?? -1) ?? -1];
  const isInside = (point: Vector) => edgeNear(part, point).outside < 0;
  const at = draft.pose.vector(attachment.at);
  // From just inside, so that a point on the side of a box slides too.
  const behind = (length: number) => moved(scaled(at, 0.999), direction, -length);
  let length = 0;
  for (let step = reachOf(part) / 8; step > draft.span / 1e4; step /= 2) {
    while (isInside(behind(length + step))) length += step;
  }
  return { ...attachment, at: draft.neat(edgeNear(part, moved(at, direction, -length)).edge) };
}

/**
 * Its flame points away from its face. Dragged along a face it pushes that way instead, from the tail: in line with the
 * centre of mass, unless it has mirror images to balance it.
 */
function placeInSpace(draft: Draft, end: End, from: SnapTarget, to: SnapTarget): { on: Json; push: Vector } {
  const { picture } = draft;
  const hit = from.hits.find(({ node }) => node === end.node);
  const aim = aimInSpace(draft, from, to, hit?.at ? Math.PI / 2 : undefined);
  if (!hit?.at) return { on: end.attachment, push: aim ?? draft.up };
  if (!aim) return { on: end.attachment, push: scaled(normalAt(from), -1) };
  const start = draft.copies > 1 ? end.point : nodePosition(picture, hit.node);
  return { on: draft.existing(hit, farSideOf(picture, hit, start, scaled(aim, -1))).attachment, push: aim };
}

/** `push` is in world axes, and `direction` in the carrier's frame. */
function placeOf(
  draft: Draft,
  end: End,
  from: SnapTarget,
  to: SnapTarget,
): { on: Json; push: Vector; direction: Vector } {
  if (draft.isSpatial) {
    const { on, push } = placeInSpace(draft, end, from, to);
    return { on, push, direction: tidy(againstTurn(draft.picture, end.node ?? -1, push)) };
  }
  const angle = angleOf(draft, end);
  const direction = draggedAim(draft, from, to, angle) ?? likelyAim(draft, end);
  return { on: atTail(draft, end, direction), push: rotated(direction, angle), direction };
}

const build: Build = (draft, from, to) => {
  const end = carrierAt(draft, from);
  const { on, push, direction } = placeOf(draft, end, from, to);
  // Enough to lift its machine, and as much again; along the ground, too little to tip it over.
  const lift = Math.max(0, dot(push, draft.up));
  const thrust = rounded(((0.9 + 1.1 * lift) * end.machine.mass * draft.gravity) / draft.copies);
  draft.add("rocket", { on, direction, thrust: `${thrust} * ${draft.control("throttle")}` });
  draft.vehicle = end.name;
};

/** Where a rocket aimed `toward` something points, in the frame of its node. */
function aimOf(picture: Picture, index: number): number[] {
  const { on, toward } = picture.layout.parts[index].fields;
  if (!on || !toward) return Array.from({ length: picture.layout.dimensions }, (_, axis) => Number(axis === 0));
  const aim = unit(minus(pointOf(picture, toward), pointOf(picture, on)));
  return tidy(againstTurn(picture, on.node, aim));
}

/** It keeps its aim when what it pointed toward is deleted. */
const detach: Editing["detach"] = (part, field, drawn) =>
  field === "toward"
    ? { ...without(part, field), direction: drawn ? aimOf(drawn.picture, drawn.index) : [1, 0] }
    : undefined;

const solid = deviceSolid((solid, part, spot, on) => {
  const { stage } = solid;
  const { palette } = stage;
  const { push, reach, size, strength } = engineOf(stage, part, on);
  const [forward, color] = [unit(stage.seen(push)), colorOf(part.fields)];
  const at = (sizes: number) => moved(spot, forward, sizes * size);
  const tail = reach > 0 ? 0 : -1.8;
  solid.along(meshes.nozzle(), at(tail - 1.4), at(tail + 0.1), 0.9 * size, (reach > 0 && color) || palette.tyre);
  if (reach === 0) {
    solid.rod(at(-1.9), at(1.4), 0.85 * size, palette.rim);
    solid.along(meshes.cone(), at(1.4), at(3), 0.85 * size, color ?? palette.fabric);
  }
  const tick = Math.floor(stage.frame.time * 40);
  for (const [index, flame] of strength > 1e-3 ? flames.entries() : []) {
    const length = flame.length * (1 + 8 * Math.sqrt(strength)) * (0.86 + 0.28 * scatter(tick, index));
    const finish = { opacity: 0.9 - 0.1 * index, isUnlit: true };
    solid.along(
      meshes.cone(),
      at(tail - 1.42),
      at(tail - 1.42 - length),
      0.9 * flame.width * size,
      flame.color,
      finish,
    );
  }
});

export default {
  drawing: { layer: "thrusters", figure, solid, attachments: ["on"], flies: true },
  editing: { detach },
  tools: [
    {
      label: "Rocket",
      inSpace: { hint: "Click on a face, or drag along a body the way that it should go. Hold [ArrowUp] to fire it." },
      icon: Rocket,
      key: "r",
      group: "Rockets and parachutes",
      order: 1,
      hint: "Click on a body or a mass, or drag to aim. Hold [ArrowUp] to fire it.",
      gesture: "drag",
      build,
    },
  ],
  preview: (preview, { on, direction }) => preview.arrow(on, direction, on),
} satisfies PartModule;
