import { Circle, Pentagon, RectangleHorizontal } from "lucide-preact";
import { Refusal } from "../../document/refusal";
import type { Point } from "../../draw/camera";
import type { Figure, FigureMaker } from "../../draw/figure";
import { disc, edgeWidth } from "../../draw/figure";
import { colorFor, colorOf } from "../../draw/palette";
import type { Pen } from "../../draw/pen";
import { arc, placeAt, polar, polyline, segment } from "../../draw/shapes";
import type { SolidMaker } from "../../draw/solid";
import type { Stage } from "../../draw/stage";
import type { PartLayout } from "../../engine/picture";
import { cornersAt, withArms } from "../../figures/node";
import { addBodyShape } from "../../figures/space/node";
import { convexHull } from "../../math/hull";
import type { Vector } from "../../math/vectors";
import { between, distance, minus, moved, scaled, tidy } from "../../math/vectors";
import { cornersOf, reachOf } from "../../model/geometry";
import type { Json, JsonObject, Part } from "../../model/scene";
import { isList, isObject } from "../../model/scene";
import type { Brush, Build } from "../../painting/draft";
import { type Draft, grip } from "../../painting/draft";
import { dragged } from "../../painting/gestures";
import { aboveGround } from "../../painting/grounds";
import { areaOf, centroidOf, crossesItself, simplified } from "../../painting/polygons";
import type { Preview } from "../../painting/preview";
import { inLine } from "../../painting/stacking";
import type { PartModule, Resize } from "../module";

function paintCentreOfMass(pen: Pen, { palette }: Stage, centre: Point, angle: number, radius: number): void {
  pen
    .begin()
    .circle(...centre, radius)
    .fill(palette.paper, 0.8)
    .stroke(palette.ink, 1, 0.7)
    .begin();
  for (const start of [0, Math.PI]) polyline(pen, [centre, ...arc(centre, radius, start - angle, Math.PI / 2)]).close();
  pen.fill(palette.ink, 0.7);
}

/** Several shapes in the plane, with ink only round their union. */
function compound(stage: Stage, { firstNode: node, pieces = [] }: PartLayout, color: string): Figure {
  const outlines = pieces.map(({ outline, radius }) => ({
    points: outline.map((at) => stage.at({ node, at })),
    radius: radius * stage.scale,
    isClosed: radius === 0,
  }));
  const paint = (pen: Pen) => {
    const traced = ({ points, radius }: (typeof outlines)[number]) =>
      radius > 0 ? pen.begin().circle(...points[0], radius) : polyline(pen.begin(), points).close();
    for (const outline of outlines) traced(outline).stroke(stage.palette.ink, 2 * edgeWidth(stage.weight) + 0.6);
    for (const outline of outlines) traced(outline).fill(color).stroke(color, 0.6);
    if (stage.options.editing)
      paintCentreOfMass(pen, stage, stage.node(node), stage.frame.angles[node] ?? 0, 4.5 * stage.weight);
  };
  return { outlines, paint };
}

const figure: FigureMaker = (stage, part) => {
  const { firstNode: node } = part;
  const { palette, weight } = stage;
  const color = colorOf(part.fields) ?? colorFor(part.name, palette.bodies);
  if (part.pieces) return withArms(stage, node, compound(stage, part, color));
  const centre = stage.node(node);
  const angle = stage.frame.angles[node] ?? 0;
  const reach = reachOf(part) * stage.scale;
  const corners = reach > 2.5 ? cornersOf(part)?.map((at) => stage.at({ node, at })) : undefined;
  // One with no shape is a small square, which shows how it has turned.
  const side = 11 * weight;
  const points = corners ?? (reach > 0 ? undefined : cornersAt(placeAt(centre, stage.facing(node)), -side, side, side));
  const outline = points ? { points, radius: 0, isClosed: true } : disc(centre, Math.max(reach, 2.5));
  const paint = (pen: Pen) => {
    if (points) polyline(pen.begin(), points).close();
    else pen.begin().circle(...centre, outline.radius);
    pen.fill(color).stroke(palette.ink, edgeWidth(weight));
    if (!points) segment(pen.begin(), centre, polar(centre, reach, -angle)).stroke(palette.ink, edgeWidth(weight), 0.5);
    if (stage.options.editing && (reach === 0 || reach > 16))
      paintCentreOfMass(pen, stage, centre, angle, 4.5 * weight);
  };
  return withArms(stage, node, { outlines: [outline], paint });
};

function addBody(draft: Draft, position: Vector, area: number, shape: JsonObject, stem: string): void {
  const body = { mass: draft.massOfArea(area), position, shape, ...grip };
  draft.add("body", { ...body, position: draft.clearOfTerrain({ type: "body", ...body }) }, stem);
}

const buildBox: Build = (draft, from, to) => {
  const { span, picture } = draft;
  const isClick = distance(from.point, to.point) < 0.1 * span;
  const sides = minus(to.point, from.point).map((side) => Math.max(Math.abs(side), 0.1 * span));
  const size = draft.neat(isClick ? [2 * span, 0.5 * span] : sides);
  const middle = between(from.point, to.point);
  const centre = to.isFree ? middle : inLine(draft, middle, scaled(size, 0.5));
  const position = tidy(aboveGround(picture, centre, size[1] / 2));
  addBody(draft, position, size[0] * size[1], { box: size }, "box");
};

const buildCircle: Build = (draft, from, to) => {
  const radius = dragged(draft, from, to, 0.35 * draft.span);
  const centre = from.isFree ? from.point : inLine(draft, from.point, [radius, radius]);
  const position = draft.neat(aboveGround(draft.picture, centre, radius));
  addBody(draft, position, Math.PI * radius ** 2, { circle: radius }, "ball");
};

const buildPolygon: Brush = (draft, stroke) => {
  const { span } = draft;
  let corners = simplified(stroke, 0.04 * span).map((corner) => draft.neat(corner)) as Vector[];
  if (distance(corners[0], corners[corners.length - 1]) < 0.15 * span) corners.pop();
  if (crossesItself(corners)) corners = convexHull(corners);
  const area = Math.abs(areaOf(corners));
  if (corners.length < 3 || area < (0.1 * span) ** 2) throw new Refusal("Draw a shape that encloses some space.");
  const position = draft.neat(centroidOf(corners));
  addBody(draft, position, area, { polygon: corners.map((corner) => draft.neat(minus(corner, position))) }, "shape");
};

function previewBody(preview: Preview, { position, shape }: Part): void {
  const { box, circle, polygon } = isObject(shape) ? shape : ({} as JsonObject);
  const { pose, projection } = preview;
  const [x, y] = scaled(pose.vector(box), 0.5);
  const corners = box
    ? [
        [-x, -y],
        [x, -y],
        [x, y],
        [-x, y],
      ]
    : polygon;
  const place = (corner: Json) => projection.toScreen(moved(pose.vector(position), pose.vector(corner)));
  if (isList(corners)) preview.line(corners.map(place), true);
  else preview.node(position, circle);
}

function resize({ fields: { shape }, pieces }: PartLayout): Resize | undefined {
  if (pieces) return undefined;
  if (shape?.box) return (offset, snap) => ({ shape: { box: snap(offset.map((half) => 2 * Math.abs(half))) } });
  return shape?.circle ? (offset, snap) => ({ shape: { circle: snap([Math.hypot(...offset)])[0] } }) : undefined;
}

const solid: SolidMaker = (solid, part) =>
  addBodyShape(solid, part, colorOf(part.fields) ?? colorFor(part.name, solid.stage.palette.bodies));

export default {
  traits: { isNode: true, hasFrame: true },
  drawing: { layer: "bodies", figure, solid, sizeFactor: 2 },
  tools: [
    {
      label: "Box",
      icon: RectangleHorizontal,
      key: "b",
      group: "Bodies",
      order: 1,
      hint: "Drag from corner to corner.",
      isPlanar: true,
      gesture: "drag",
      build: buildBox,
    },
    {
      label: "Circle",
      icon: Circle,
      key: "c",
      group: "Bodies",
      order: 2,
      hint: "Drag out from the centre.",
      isPlanar: true,
      gesture: "drag",
      build: buildCircle,
    },
    {
      label: "Polygon",
      icon: Pentagon,
      key: "y",
      group: "Bodies",
      order: 3,
      hint: "Draw round a shape, or click its corners and then the first again.",
      isPlanar: true,
      gesture: "outline",
      build: buildPolygon,
    },
  ],
  preview: previewBody,
  handles: { resize },
} satisfies PartModule;
