import type { Editing } from "../../document/part-editing";
import { Refusal } from "../../document/refusal";
import type { FigureMaker } from "../../draw/figure";
import { disc, edgeWidth } from "../../draw/figure";
import { meshes } from "../../draw/meshes";
import { colorOf } from "../../draw/palette";
import type { Pen } from "../../draw/pen";
import { arc, fullTurn, polar, polyline, segment } from "../../draw/shapes";
import type { SolidMaker } from "../../draw/solid";
import type { PartLayout } from "../../engine/picture";
import { withArms } from "../../figures/node";
import { axisOn } from "../../figures/space/joint";
import { addArms } from "../../figures/space/node";
import { squareTo } from "../../math/rotations";
import type { Vector } from "../../math/vectors";
import { cross3, distance, dot, minus, moved, rounded, scaled, tidy, unit } from "../../math/vectors";
import { nodePosition, partOfNode, reachOf, signalOf, turnedWith } from "../../model/geometry";
import { machineOf, massOf, neighboursOf } from "../../model/nodes";
import type { Part } from "../../model/scene";
import { hasHub, isBody, isPointMass } from "../../model/traits";
import type { Build, Draft, End } from "../../painting/draft";
import { dragged } from "../../painting/gestures";
import { aboveGround } from "../../painting/grounds";
import { icon, ring } from "../../painting/icon";
import { axisFields } from "../../painting/joints";
import type { Preview } from "../../painting/preview";
import { headingAxes, headingOf, mainBody } from "../../painting/space/symmetry";
import { farSideOf, normalAt } from "../../painting/space/targets";
import type { PartModule, Resize, Size } from "../module";

const figure: FigureMaker = (stage, part) => {
  const { firstNode: node } = part;
  const { palette, weight } = stage;
  const centre = stage.node(node);
  const radius = Math.max(reachOf(part) * stage.scale, 2.5) || 12;
  const angle = -(stage.frame.angles[node] ?? 0);
  const rim = 0.7 * radius;
  const isDriven = Boolean(signalOf(stage.picture, part, "torque"));
  const paint = (pen: Pen) => {
    const edge = Math.min(edgeWidth(weight), 0.15 * radius);
    pen
      .begin()
      .circle(...centre, radius - edge / 2)
      .fill(palette.tyre)
      .stroke(palette.ink, edge);
    pen
      .begin()
      .circle(...centre, rim)
      .fill(palette.paper);
    // One coloured sector shows the turning at speeds at which the spokes seem to stand still.
    polyline(pen.begin(), [centre, ...arc(centre, rim, angle, fullTurn / 5)]).fill(
      colorOf(part.fields) ?? palette.driver,
    );
    if (radius < 6) return;
    pen.begin();
    for (let spoke = 0; spoke < 5; spoke++) segment(pen, centre, polar(centre, rim, angle + (spoke * fullTurn) / 5));
    pen.circle(...centre, rim).stroke(colorOf(part.fields) ?? palette.metal, Math.max(1, 0.09 * radius));
    pen
      .begin()
      .circle(...centre, 0.2 * radius)
      .fill(isDriven ? palette.driver : palette.metal)
      .stroke(palette.ink, edge);
  };
  return withArms(stage, node, { outlines: [disc(centre, radius)], paint });
};

/** What takes a wheel's torque: its body; or, as a couple, a neighbour of the mass that it is on. */
function reactionOf(draft: Draft, host: End): string | undefined {
  if (!isPointMass(host.type)) return host.name;
  const { picture } = draft;
  const away = (node: number) => distance(nodePosition(picture, node), host.point);
  const [node] = neighboursOf(picture.layout, host.node ?? -1)
    .filter((other) => massOf(picture, other) > 0 && away(other) > 0.1 * draft.span)
    .sort((a, b) => away(b) - away(a));
  const part = partOfNode(picture, node);
  return part === undefined ? undefined : draft.existing({ node, part }).name;
}

/** Whether a solid wheel here would jam on another, or on the frame that meets at its hub. */
function wouldCollide({ picture }: Draft, host: End, radius: number): boolean {
  const { layout } = picture;
  const isOverlapped = ({ type, firstNode, fields }: PartLayout) =>
    hasHub(type) && distance(nodePosition(picture, firstNode), host.point) < radius + (fields.radius ?? 0);
  if (layout.parts.some(isOverlapped)) return true;
  if (!isPointMass(host.type) || host.node === undefined) return false;
  const isNear = (node: number) => distance(nodePosition(picture, node), host.point) < 1.3 * radius;
  const isSolidHere = layout.parts.some(
    ({ fields, firstLink, linkCount }) =>
      (fields.link ?? fields).solid &&
      layout.linkEnds.subarray(2 * firstLink, 2 * (firstLink + linkCount)).some(isNear),
  );
  return isSolidHere || neighboursOf(layout, host.node).some(isNear);
}

/** In radians, at a standstill. */
const steeringLock = 0.5;

/** The wheel of a machine that a new one matches: the last with the same axis. */
function fellowOf({ picture }: Draft, host: End, axis: Vector): PartLayout | undefined {
  return picture.layout.parts.findLast(
    ({ type, firstNode, fields }) =>
      hasHub(type) &&
      machineOf(picture.layout, firstNode) === host.machine &&
      Math.abs(dot(turnedWith(picture, firstNode, fields.axis ?? [0, 1, 0]), axis)) > 0.9,
  );
}

/** A knuckle that the arrows turn about a kingpin, by less at speed so that the machine does not roll over. */
function addKnuckle(draft: Draft, host: End, hub: Vector, up: Vector, mass: number, radius: number): string {
  const { gravity } = draft;
  const shape = { sphere: rounded(0.1 * radius) };
  const inertia = rounded(0.1 * mass * radius ** 2);
  const id = draft.add("body", { mass: rounded(0.3 * mass), position: tidy(hub), inertia, shape }, "knuckle");
  const stiffness = rounded(4 * host.machine.mass * gravity * radius);
  const fading = `(1 + (${host.name}.speed / ${rounded(1.6 * Math.sqrt(gravity * draft.span))})^2)`;
  const spring = { stiffness, damping: rounded(0.25 * stiffness * Math.sqrt(draft.span / gravity)) };
  const rest = `${steeringLock} / ${fading} * (${draft.control("left")} - ${draft.control("right")})`;
  draft.add("hinge", { a: host.attachment, b: id, ...axisFields(draft, host, up), ...spring, rest }, "steering");
  return id;
}

/** Its axis is the normal of its face. On the front half of a body it steers, and its machine rises to stand on it. */
const buildInSpace: Build = (draft, from, to) => {
  const { picture, span, gravity } = draft;
  const { parts } = picture.layout;
  const hit = from.hits.find(({ part }) => !hasHub(parts[part].type));
  if (from.hits.length > 0 && !hit) throw new Refusal("There is a wheel there already.");
  const main = hit ? mainBody(picture, hit.node) : -1;
  const [forward, left, up] = main < 0 ? headingAxes(picture.layout) : headingOf(picture, main);
  const axis = hit?.at ? normalAt(from) : left;
  const seat = hit && draft.existing(hit);
  const fellow = seat && fellowOf(draft, seat, axis);
  const isUpright = Math.abs(dot(axis, up)) < 0.5;

  let foot = from.point;
  const step = fellow && isUpright && hit?.at ? dot(up, minus(nodePosition(picture, fellow.firstNode), foot)) : 0;
  if (Math.abs(step) < 0.25 * span) foot = moved(foot, up, step);
  const belly =
    hit?.at && isUpright ? distance(foot, farSideOf(picture, hit, moved(foot, axis, -0.01 * span), scaled(up, -1))) : 0;
  const radius = dragged(
    draft,
    from,
    to,
    fellow?.fields.radius ?? Math.max(0.3 * span, Math.min(belly + 0.15 * span, 0.6 * span)),
  );
  // It stands far enough off to steer without touching its body.
  const wanted = hit?.at ? moved(foot, axis, (isUpright ? 0.7 : 0.35) * radius) : foot;
  const clear = isUpright ? aboveGround(picture, wanted, radius) : wanted;
  const rises = Boolean(seat?.mass) && draft.canRise;
  const hub = draft.neat(rises || (hit && !hit.at) ? wanted : clear);
  if (parts.some(({ type, firstNode }) => hasHub(type) && distance(nodePosition(picture, firstNode), hub) < 0.1 * span))
    throw new Refusal("There is a wheel there already.");
  if (rises) draft.rise = Math.max(draft.rise, distance(aboveGround(picture, hub, isUpright ? radius : 0), hub));

  const host = hit && draft.existing(hit, hub);
  const width = rounded(0.5 * radius);
  const own = draft.massOfVolume(Math.PI * radius ** 2 * width);
  const mass = Number(fellow?.fields.mass ?? (host?.mass ? rounded(host.mass * (isBody(host.type) ? 0.1 : 1)) : own));
  const ahead = main < 0 ? 0 : dot(forward, minus(hub, nodePosition(picture, parts[main].firstNode)));
  const steers = host && isBody(host.type) && Math.abs(dot(axis, left)) > 0.9 && ahead > 0.1 * reachOf(parts[main]);
  const knuckle = steers ? addKnuckle(draft, host, hub, up, mass, radius) : undefined;
  const way = dot(cross3(axis, up), forward) < -1e-6 ? -1 : 1;
  const torque = rounded(0.08 * way * ((host?.machine.mass ?? 0) + mass) * gravity * radius);
  const against = knuckle ?? (host && reactionOf(draft, host));
  const id = draft.add("wheel", {
    mass,
    radius,
    // A tyre meets the ground at one point. A roller would scrub in every turn, at four times the solver's work.
    ...(!host && { width }),
    position: hub,
    axis: tidy(axis),
    torque: `${torque} * (${draft.control("forward")} - ${draft.control("back")})`,
    ...(against && { against }),
    solid: !host || !wouldCollide(draft, { ...host, point: hub }, 0.5 * radius),
    contact: { friction: 1 },
  });
  if (knuckle) draft.add("hinge", { a: knuckle, b: id, axis: tidy(axis) }, "axle");
  else if (host && isPointMass(host.type)) draft.add("pin", { a: host.attachment, b: id }, "axle");
  else if (host) draft.add("hinge", { a: host.attachment, b: id, ...axisFields(draft, host, axis) }, "axle");
  if (host?.mass) draft.vehicle = main < 0 ? host.name : draft.idOf(main);
};

const build: Build = (draft, from, to) => {
  if (draft.isSpatial) return buildInSpace(draft, from, to);
  const { picture, gravity } = draft;
  const radius = dragged(draft, from, to, rounded(0.3 * draft.span, 1));
  // A wheel that overlaps a body looks attached, so it is.
  const hit = draft.forgiven(from, 0.9 * radius).hits.find(({ part }) => !hasHub(picture.layout.parts[part].type));
  const hub = hit && !hit.at ? nodePosition(picture, hit.node) : draft.neat(aboveGround(picture, from.point, radius));
  const isHere = ({ type, firstNode }: PartLayout) =>
    hasHub(type) && distance(nodePosition(picture, firstNode), hub) < 0.1 * draft.span;
  if (picture.layout.parts.some(isHere)) throw new Refusal("There is a wheel there already.");
  const host = hit && draft.existing(hit, hub);
  const mass = host?.mass
    ? rounded(host.mass * (isBody(host.type) ? 0.15 : 1))
    : draft.massOfArea(Math.PI * radius ** 2);
  const torque = rounded(0.2 * ((host?.machine.mass ?? 0) + mass) * gravity * radius);
  const against = host && reactionOf(draft, host);
  const id = draft.add("wheel", {
    mass,
    radius,
    position: tidy(hub),
    torque: `${torque} * (${draft.control("left")} - ${draft.control("right")})`,
    ...(against && { against }),
    solid: !host || !wouldCollide(draft, host, radius),
    contact: { friction: 1 },
  });
  if (host) draft.add("pin", { a: host.attachment, b: id }, "axle");
  if (host?.mass) draft.vehicle = host.name;
};

const resize: Resize = (offset, snap) => ({ radius: snap([Math.hypot(...offset)])[0] });

/** A knife edge is drawn as a crowned tyre, which reaches this share of its radius to each side. */
const crown = 0.14;

/** Each side has what a planar wheel shows: a tyre, spokes, and one coloured sector. */
const solid: SolidMaker = (solid, part) => {
  const { stage } = solid;
  const { firstNode: node, fields } = part;
  const own = unit(fields.axis ?? [0, 1, 0]);
  const [axis, spoke] = [own, squareTo(own)[0]].map((way) => axisOn(stage, { node }, way));
  const radius = Math.max((fields.radius ?? 0) * stage.scale, 2.5);
  const half = fields.width ? Math.max((Number(fields.width) * stage.scale) / 2, 0.5) : crown * radius;
  const roller = radius > 40 ? meshes.drum() : meshes.roller();
  const at = (pixels: number) => moved(stage.nodeSpot(node), axis, pixels);
  solid.along(fields.width ? roller : meshes.tyre(), at(-half), at(half), radius, stage.palette.tyre, {}, spoke);
  const faces = [
    [meshes.spokes(), stage.palette.rim],
    [meshes.sector(), colorOf(fields) ?? stage.palette.driver],
  ] as const;
  // Only on the side that is in view.
  for (const [order, [mesh, color]] of faces.entries()) {
    const out = (axis[2] < 0 ? -1 : 1) * (half + 0.3 * (order + 1));
    solid.along(mesh, at(out), at(out + 1), 0.72 * radius, color, {}, spoke);
  }
  addArms(solid, part);
};

function sizes({ fields: { axis = [0, 1, 0], radius } }: PartLayout): Size[] {
  const fieldsFor = (size: number) => ({ radius: size });
  return radius ? squareTo(unit(axis)).map((spoke) => ({ axis: spoke, half: radius, isRadius: true, fieldsFor })) : [];
}

function previewWheel(preview: Preview, part: Part): void {
  if (part.axis)
    preview.drum(
      part.id,
      preview.pose.vector(part.axis),
      Number(part.radius),
      Number(part.width ?? 2 * crown * Number(part.radius)),
    );
  else preview.plain(part);
}

/** It becomes a roller, wide enough to show beside its body and to keep that upright. */
const extrude: Editing["extrude"] = (wheel, { pose, depth, isDepthFixed }) => ({
  ...wheel,
  axis: [0, 0, 1],
  width: isDepthFixed ? depth : rounded(Math.min(1.2 * depth, 6 * pose.number(wheel.radius))),
});

export default {
  traits: { isNode: true, hasFrame: true, hasHub: true },
  drawing: { layer: "wheels", figure, solid, attachments: [], sizeFactor: 4 },
  editing: { extrude },
  tools: [
    {
      label: "Wheel",
      inSpace: {
        hint: "Click on a face; drag for the size. [ArrowUp] and [ArrowDown] drive, and front wheels steer by [ArrowLeft] and [ArrowRight].",
      },
      icon: icon(`${ring(12, 12, 9.5)}M12 3v18M4.2 7.5l15.6 9M4.2 16.5l15.6-9`, ring(12, 12, 3)),
      key: "w",
      group: "Wheels",
      order: 1,
      hint: "Click on a body or a mass; drag for the size. [ArrowLeft] and [ArrowRight] drive it.",
      isPlanar: true,
      gesture: "drag",
      build,
    },
  ],
  preview: previewWheel,
  handles: { sizes, resize: ({ fields }) => (fields.radius ? resize : undefined) },
} satisfies PartModule;
