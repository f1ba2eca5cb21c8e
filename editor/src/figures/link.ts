// Any link: its leads, its pulleys, and the bodies that several types share.

import type { Point } from "../draw/camera";
import type { LinkPiece } from "../draw/figure";
import { disc, edgeWidth, type Figure, faded, type Wire } from "../draw/figure";
import { colorOf, tintSteps } from "../draw/palette";
import { drawingOf } from "../draw/part-drawing";
import type { Pen } from "../draw/pen";
import { lerp, normalize, pathLength, placeAt, placeFrom, polyline, segment, span, trace } from "../draw/shapes";
import type { Stage } from "../draw/stage";
import type { Attachment, Fields, PartLayout } from "../engine/picture";
import { clamp, distance } from "../math/vectors";
import { touchedPath } from "../math/wrapping";
import { outputOf, pointOf, signalOf } from "../model/geometry";
import { isGenerator, isPointMass } from "../model/traits";
import { helix, paintCoil, specularOf, strokeWire, windingsOf } from "./coil";
import { pulleyPath, sagging } from "./cord";
import { aboveFloors } from "./ground";

export function wireOf(stage: Stage, own: string | undefined, tint: number, width: number): Wire {
  const color = stage.palette.tints[tint];
  const opacity = 0.4 * Math.abs(tint / tintSteps - 1);
  const glow =
    own && opacity > 0.1 ? { color: stage.palette.tints[tint < tintSteps ? 0 : 2 * tintSteps], opacity } : undefined;
  return { color: own ?? color, width: Math.max(width, 0.9), glow };
}

export function coilRadius(piece: Pick<LinkPiece, "stage" | "fields" | "rest" | "weight" | "room">): number {
  const { stage, fields, rest, weight, room } = piece;
  if (fields.radius !== undefined) return fields.radius * stage.scale;
  return Math.min(4 * weight + 0.07 * rest, room, Math.max(0.25 * rest, 4 * weight));
}

function hanging({ stage, a, b, slack }: LinkPiece): Point[] {
  if (stage.layout.dimensions === 1) return sagging(a, b, Math.min(slack, 3), [0, 0]);
  return slack > 0 ? aboveFloors(stage, sagging(a, b, slack, stage.down)) : [a, b];
}

export function cord(piece: LinkPiece, width: number, shine = 0): Figure {
  const points = hanging(piece);
  return {
    outlines: [{ points, radius: width / 2 }],
    paint: (pen) => strokeWire(polyline(pen.begin(), points), piece.wire(width), shine),
  };
}

export function bar(piece: LinkPiece, width: number): Figure {
  const { a, b, stage, weight } = piece;
  const paint = (pen: Pen) => {
    const wire = piece.wire(width);
    segment(pen.begin(), a, b);
    if (wire.glow) pen.stroke(wire.glow.color, width + 7, wire.glow.opacity);
    if (width > 3) pen.stroke(stage.palette.barEdge, width + 1.2 * edgeWidth(weight));
    pen.stroke(wire.color, wire.width);
    if (width > 3) pen.stroke("#ffffff", 0.25 * width, 0.6 * specularOf(piece.fields));
  };
  return { outlines: [{ points: [a, b], radius: width / 2 + 1 }], paint };
}

export function coiled(piece: LinkPiece, belly = 0, radius = coilRadius(piece)): Figure {
  const { fields, a, b, slack, weight, stage } = piece;
  if (windingsOf(fields) === 0) return bar(piece, fields.radius === undefined ? 4 * weight : 2 * radius);
  // A spring that only pushes stands off from its far end, and one that only pulls hangs in a curve.
  const length = fields.acts === "compression" ? Math.max(0, span(a, b) + Math.min(slack, 0)) : span(a, b);
  const curve = fields.acts === "tension" ? hanging(piece) : [a, b];
  const straight = placeFrom(a, b);
  const bent = (along: number, across: number) => {
    const reach = (along / (length || 1)) * (curve.length - 1);
    const index = clamp(Math.floor(reach), 0, curve.length - 2);
    const [from, to] = [curve[index], curve[index + 1]];
    return placeFrom(from, to)((reach - index) * span(from, to), across);
  };
  const paint = (pen: Pen) => {
    const wire = piece.wire(
      clamp(Math.min(0.26 * radius, (0.4 * piece.rest) / windingsOf(fields)), 1.4 * weight, 3.2 * weight),
    );
    if (radius < 1.2) return strokeWire(polyline(pen.begin(), curve), wire);
    paintCoil(pen, helix(fields, curve.length > 2 ? bent : straight, length, radius, belly), wire, specularOf(fields));
    if (fields.acts !== "compression") return;
    segment(pen.begin(), straight(length, -radius), straight(length, radius)).stroke(stage.palette.ink, wire.width);
  };
  const points = fields.acts === "compression" ? [a, straight(length, 0)] : curve;
  return { outlines: [{ points, radius }], paint };
}

/** A coil in a belly, which swells as it shortens. */
function muscle(piece: LinkPiece, relaxed: number): Figure {
  const { a, b, stage, fields } = piece;
  const length = span(a, b);
  const radius =
    coilRadius({ ...piece, rest: relaxed, room: 10 * piece.weight }) * clamp((relaxed / length) ** 1.5 || 1, 0.6, 1.6);
  const coil = coiled(piece, 0.85, 0.9 * radius);
  const [near, far, wide] = [0.4 * length, 0.6 * length, 1.65 * radius];
  const belly = [
    [0, 0],
    [near, wide, far, wide, length, 0],
    [far, -wide, near, -wide, 0, 0],
  ];
  const paint = (pen: Pen) => {
    const color = colorOf(fields) ?? stage.palette.muscle;
    trace(pen.begin(), placeFrom(a, b), belly).fill(color, 0.32).stroke(color, 1, 0.8);
    coil.paint(pen);
  };
  return { outlines: coil.outlines, paint };
}

export const isMuscle = ({ fields, channels }: PartLayout): boolean =>
  "signal.rest_length" in channels && fields.rest_length === undefined;

/** A link's length now and at rest, in metres. */
export function lengthsOf(stage: Stage, part: PartLayout, link: number): [number, number] {
  const { picture, plan } = stage;
  const ends = [0, 1].map((side) => plan.endPoint(picture, plan.ends[2 * link + side]));
  const path = [ends[0], ...(part.fields.via ?? []).map((pulley) => pointOf(picture, pulley)), ends[1]];
  const straight = path.slice(1).reduce((sum, point, index) => sum + distance(point, path[index]), 0);
  const wraps = part.fields.via?.some(({ rim }) => rim);
  const length = wraps ? (outputOf(picture, part, "length") ?? straight) : straight;
  if (isGenerator(part)) return [length, Math.min(plan.firstLength(link) ?? length, length)];
  const extension = outputOf(picture, part, "extension");
  if (extension !== undefined) return [length, Math.max(0, length - extension)];
  return [
    length,
    signalOf(picture, part, "rest_length") ??
      signalOf(picture, part, "length") ??
      (wraps ? length : undefined) ??
      plan.firstLength(link) ??
      length,
  ];
}

/** A link's `via`, without the wheels that it has lifted off. */
function touchedVia({ picture, plan }: Stage, part: PartLayout, link: number): Attachment[] {
  const { via = [] } = part.fields;
  const length = via.some(({ rim }) => rim) ? outputOf(picture, part, "length") : undefined;
  if (length === undefined) return via;
  const [a, b] = [0, 1].map((side) => ({ point: plan.endPoint(picture, plan.ends[2 * link + side]), entries: [] }));
  const between = via.map((entry) => ({ point: pointOf(picture, entry), rim: entry.rim, entries: [entry] }));
  return touchedPath([a, ...between, b], length).flatMap(({ entries }) => entries);
}

/** How far from a link's end its coil starts, to be clear of the particle there. */
export function clearance(stage: Stage, end: number, weight: number): number {
  const part = end < stage.layout.nodes ? stage.partOf(end) : undefined;
  if (part && isPointMass(part.type)) return stage.particleRadius(part) + 2 * weight;
  return (stage.layout.dimensions === 1 ? 10 : 6) * weight;
}

/** The ends of a link's own lane. */
export function inLane(stage: Stage, link: number, a: Point, b: Point): [Point, Point] {
  const aside = (stage.plan.lanes.links.get(link) ?? 0) * stage.laneWidth;
  if (aside === 0) return [a, b];
  const [x, y] = normalize([b[0] - a[0], b[1] - a[1]], [stage.across[1], stage.across[0]]);
  const isFlipped = stage.layout.dimensions === 1 && x * stage.across[1] - y * stage.across[0] < 0;
  const shifted = (point: Point) => placeAt(point, [x, y])(0, isFlipped ? -aside : aside);
  return [shifted(a), shifted(b)];
}

function paintPulley(pen: Pen, { palette, weight }: Stage, [x, y]: Point, radius: number): void {
  pen.begin().circle(x, y, radius).fill(palette.metal).stroke(palette.ink, edgeWidth(weight));
  pen
    .begin()
    .circle(x, y, 0.6 * radius)
    .fill(palette.paper);
  pen
    .begin()
    .circle(x, y, 0.22 * radius)
    .fill(palette.ink);
}

/** One link of a part or of a generator. */
export function linkFigure(stage: Stage, part: PartLayout, link: number, weight = stage.weight): Figure | undefined {
  const { type, ...own } = isGenerator(part)
    ? (part.fields.link ?? { type: "spring" })
    : { ...part.fields, type: part.type };
  const fields: Fields = own;
  const [endA, endB] = [stage.plan.ends[2 * link], stage.plan.ends[2 * link + 1]];
  const [from, to] = [stage.node(endA), stage.node(endB)];
  const [length, rest] = lengthsOf(stage, part, link).map((metres) => metres * stage.scale);
  const color = colorOf(fields) ?? colorOf(part.fields);
  const wire = (width: number) => wireOf(stage, color, stage.tint(link), width);

  const via = touchedVia(stage, part, link);
  const pulleys = via.filter(({ rim }) => !rim).map((pulley) => stage.at(pulley));
  const rims = [undefined, ...via.map(({ rim }) => rim && -rim * stage.scale)];
  const pulleyRadius = 11 * weight;
  const [start, end] = inLane(stage, link, from, to);
  const { stretches, wraps } = pulleyPath([start, ...via.map((entry) => stage.at(entry)), end], pulleyRadius, rims);
  const [first, ...others] = stretches;
  const style = drawingOf(type).link;
  const isCord = style?.fillsSpan || windingsOf(fields) === 0;
  const share = (node: number) => (isCord ? 0 : Math.min(clearance(stage, node, weight) / span(...first) || 0, 0.25));
  const [a, b] = [lerp(...first, share(endA)), lerp(...first, 1 - share(endB))];
  const slack = rest - length;
  const room = (stage.layout.dimensions === 1 || start !== from ? 13 : 24) * weight;
  const isDriven = "signal.length" in part.channels && fields.length === undefined;
  const drawn = span(a, b) + (stage.plan.firstLength(link) ?? 0) * stage.scale - length;
  const rested = Math.max(0, span(a, b) + slack);
  const piece = { stage, fields, a, b, slack, weight, room, wire, isDriven, drawn, rest: rested };

  let main: Figure;
  if (style) main = style.body(piece);
  else if (isMuscle(part)) main = muscle(piece, drawn);
  else main = coiled(piece);

  const isLoose = fields.acts === "compression" && slack < -1;
  const tail = [b, first[1], ...others.flatMap((stretch, index) => [...wraps[index], ...stretch]), to];
  const leads = [[from, start, a], isLoose ? [] : tail].filter((lead) => pathLength(lead) > 0.5);
  const paint = (pen: Pen) => {
    for (const pulley of pulleys) paintPulley(pen, stage, pulley, pulleyRadius - weight);
    pen.begin();
    for (const lead of leads) polyline(pen, lead);
    if (leads.length > 0) strokeWire(pen, wire((style?.leadWidth ?? 2.2) * weight));
    main.paint(pen);
  };
  const outlines = [
    ...main.outlines,
    ...leads.map((points) => ({ points, radius: weight })),
    ...pulleys.map((pulley) => disc(pulley, pulleyRadius)),
  ];
  return faded(stage, stage.frame.shares[link] ?? 1, { outlines, paint });
}
