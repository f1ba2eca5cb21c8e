import { Cog } from "lucide-preact";
import { Refusal } from "../../document/refusal";
import type { Point } from "../../draw/camera";
import { edgeWidth } from "../../draw/figure";
import { colorOf } from "../../draw/palette";
import type { Pen } from "../../draw/pen";
import { fullTurn, polyline } from "../../draw/shapes";
import type { Stage } from "../../draw/stage";
import type { Attachment, PartLayout, Picture } from "../../engine/picture";
import { jointFigure } from "../../figures/joint";
import { jointSolid } from "../../figures/space/joint";
import { nearestAxis, spatialAxes, turnedBy } from "../../math/rotations";
import { clamp, distance, dot, minus, moved, rotated, rounded, scaled, unit, type Vector } from "../../math/vectors";
import { againstTurn, halfWidthOf, nodePosition, pointOf, reachOf, turnedWith } from "../../model/geometry";
import { traitsOf } from "../../model/traits";
import { addAxle, isRound } from "../../painting/discs";
import type { Build, Draft } from "../../painting/draft";
import { clearOfGrounds } from "../../painting/grounds";
import { axisFields } from "../../painting/joints";
import type { SnapTarget } from "../../painting/snap-targets";
import type { Grip, PartModule } from "../module";

/** A tooth's corners: shares of the pitch from its middle, and how far out they are. */
const profile = [
  [-0.32, -1],
  [-0.16, 1],
  [0.16, 1],
  [0.32, -1],
];

/** The plane of a pair of gears, with angles counted from the way to their pitch point. */
function planeOf(stage: Stage, a: Attachment, offset: Vector, axis: Vector | undefined) {
  const flat = (vector: Vector) => (axis ? moved(vector, axis, -dot(vector, axis)) : vector);
  const line = unit(flat(offset));
  const wayAt = (angle: number) => (axis ? turnedBy(scaled(axis, angle), line) : rotated(line, angle));
  const own = (index: number) =>
    turnedWith(
      stage.picture,
      a.node,
      line.map((_, other) => Number(other === index)),
    );
  const spoke = axis && Math.abs(dot(own(0), axis)) > 0.75 ? own(1) : own(0);
  const turn = Math.atan2(dot(spoke, wayAt(Math.PI / 2)), dot(spoke, line));
  return { apart: Math.hypot(...flat(offset)), wayAt, turn };
}

/**
 * The outlines of two toothed discs, as vectors from their centres in world axes and pixels. The teeth of `a` turn with
 * it, and those of `b` are laid between them.
 */
function teethOf(stage: Stage, { fields }: PartLayout): number[][][] {
  const { a, b, ratio = 1, internal } = fields;
  const rings: number[][][] = [];
  if (a && b && !(internal && ratio === 1)) {
    const offset = scaled(minus(pointOf(stage.picture, b), pointOf(stage.picture, a)), internal ? -1 : 1);
    const { apart, wayAt, turn } = planeOf(
      stage,
      a,
      offset,
      fields.axis && unit(turnedWith(stage.picture, a.node, fields.axis)),
    );
    const radius = (apart * stage.scale) / Math.abs(internal ? ratio - 1 : ratio + 1);
    const [near, far] = [1, ratio].map((times) => Math.min(Math.round((12 * times) / Math.min(1, ratio)), 240));
    const depth = Math.min(radius / near, 9);
    const ring = (pitchRadius: number, count: number, first: number) =>
      Array.from({ length: 4 * count }, (_, corner) => {
        const [share, side] = profile[corner % 4];
        const way = wayAt(first + (fullTurn * ((corner >> 2) + share)) / count);
        return scaled(way, pitchRadius + side * depth);
      });
    const meshed = internal ? (turn * near) / far : Math.PI - (turn * near + Math.PI) / far;
    rings.push(ring(radius, near, turn), ring(ratio * radius, far, meshed));
  }
  return rings;
}

const figure = jointFigure((stage, part, ...centres) => {
  const { fields } = part;
  const { internal } = fields;
  const rings = teethOf(stage, part).map((ring, index) =>
    ring.map((way) => moved(centres[index], stage.projection.turned(way)) as Point),
  );
  const paint = (pen: Pen) => {
    const { palette, weight } = stage;
    for (const [index, ring] of rings.entries()) {
      polyline(pen.begin(), ring).close();
      if (!(internal && index === 1)) pen.fill(colorOf(fields) ?? palette.metal, 0.55);
      pen.stroke(palette.ink, 0.8 * edgeWidth(weight));
    }
  };
  return { outlines: rings.map((ring) => ({ points: [...ring, ring[0]], radius: 2 })), paint };
});

/** The round thing at a snap target, or else the place for a new gear. */
function siteAt({ picture }: Draft, { hits, point }: SnapTarget) {
  const hit = hits.find(({ part }) => isRound(picture.layout.parts[part]));
  const centre = hit ? nodePosition(picture, hit.node) : point;
  return {
    hit,
    centre,
    radius: hit && reachOf(picture.layout.parts[hit.part]),
    under: hits.filter((one) => one !== hit),
  };
}

/** The id of the gear at a site, which is given an axle if it has none. */
function gearAt(draft: Draft, { hit, centre, under }: ReturnType<typeof siteAt>, radius: number): string {
  const position = draft.neat(centre);
  if (!hit && distance(clearOfGrounds(draft.picture, position, radius, draft.up), position) > 0.01 * draft.span)
    throw new Refusal("A gear there would reach into the ground.");
  const disc = { mass: draft.massOfArea(Math.PI * radius ** 2), position, shape: { circle: rounded(radius, 3) } };
  const id = hit ? String(draft.existing(hit).name) : draft.add("body", disc, "cog");
  const isHeld = ({ type, fields: { a, b } }: PartLayout) =>
    traitsOf(type).joins && [a, b].some((end) => end?.node === hit?.node);
  if (!hit || !draft.picture.layout.parts.some(isHeld)) addAxle(draft, id, hit ? centre : position, under);
  return id;
}

/** In space, two things that turn on parallel hinges mesh as their radii. */
const buildInSpace: Build = (draft, from, to) => {
  const { picture } = draft;
  const [a, b] = [from, to].map(({ hits: [hit] }) => {
    const axle = picture.layout.parts.find(
      ({ type, fields }) => traitsOf(type).joins && fields.axis && fields.b?.node === hit?.node,
    );
    const { a: base, b: hub, axis } = axle?.fields ?? {};
    if (!hit || !hub || !axis) throw new Refusal("Drag from one wheel or hinged body to another.");
    const part = picture.layout.parts[hit.part];
    const way = turnedWith(picture, base?.node ?? -1, axis);
    const spoke = (nearestAxis(spatialAxes, againstTurn(picture, hit.node, way)) + 1) % 3;
    return { end: draft.existing({ ...hit, at: hub.at }), way, radius: halfWidthOf(part, spoke) };
  });
  if (a.end.node === b.end.node || Math.abs(dot(a.way, b.way)) < 0.9999)
    throw new Refusal("Gears need two parallel axles.");
  const ends = { a: a.end.attachment, b: b.end.attachment };
  draft.add("gear", {
    ...ends,
    ...axisFields(draft, a.end, a.way),
    ratio: rounded(b.radius / a.radius, 3),
    collide: false,
  });
};

/** A new gear fills the room up to the other. Two new ones are as 1 to 2. */
const build: Build = (draft, from, to) => {
  if (draft.isSpatial) return buildInSpace(draft, from, to);
  const [a, b] = [siteAt(draft, from), siteAt(draft, to)];
  const apart = distance(a.centre, b.centre);
  const first = a.radius ?? (b.radius ? apart - b.radius : apart / 3);
  const second = b.radius ?? apart - first;
  if (Math.min(apart, first, second) < 0.1 * draft.span)
    throw new Refusal("Drag from the centre of one gear to that of the next.");
  const ends = { a: gearAt(draft, a, first), b: gearAt(draft, b, second) };
  draft.add("gear", { ...ends, ratio: rounded(second / first, 3), collide: false });
};

/** The pitch point slides along the line of the centres. */
function grips({ fields: { a, b, ratio = 1, internal } }: PartLayout, picture: Picture): Grip[] {
  if (!a || !b || internal) return [];
  const [from, line] = [pointOf(picture, a), minus(pointOf(picture, b), pointOf(picture, a))];
  const fieldsAt: Grip["fieldsAt"] = (to, isFree) => {
    const share = clamp(dot(minus(to, from), line) / dot(line, line), 0.05, 0.95);
    return { ratio: rounded(1 / share - 1, isFree ? 3 : 2) };
  };
  return [{ point: moved(from, line, 1 / (1 + ratio)), fieldsAt }];
}

const solid = jointSolid((solid, part, ...centres) => {
  const { stage } = solid;
  for (const [index, ring] of teethOf(stage, part).entries()) {
    const spots = [...ring, ring[0]].map((way) => moved(centres[index], stage.seen(way)));
    solid.cord(spots, 1.5 * stage.weight, colorOf(part.fields) ?? stage.palette.faintText);
  }
});

export default {
  drawing: { layer: "enclosures", figure, solid, hidesSupports: true },
  tools: [
    {
      label: "Gears",
      inSpace: { hint: "Drag between two wheels or hinged bodies whose axles are parallel." },
      icon: Cog,
      key: "shift+g",
      group: "Wheels",
      order: 3,
      hint: "Drag from centre to centre. Wheels and circles mesh; elsewhere a gear is added.",
      isPlanar: true,
      gesture: "link",
      build,
    },
  ],
  handles: { grips },
} satisfies PartModule;
