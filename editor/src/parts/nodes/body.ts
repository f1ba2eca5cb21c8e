import { Box, Circle, Cylinder, Pentagon, RectangleHorizontal } from "lucide-preact";
import { negated } from "../../document/formulas";
import type { Editing } from "../../document/part-editing";
import { Refusal } from "../../document/refusal";
import { turnedField } from "../../document/roles";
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
import { nearestAxis, spatialAxes } from "../../math/rotations";
import type { Vector } from "../../math/vectors";
import { between, distance, minus, moved, rotated, rounded, scaled, tidy } from "../../math/vectors";
import { cornersOf, halfWidthOf, reachOf } from "../../model/geometry";
import type { Json, JsonObject, Part } from "../../model/scene";
import { isList, isObject, without } from "../../model/scene";
import type { Brush, Build } from "../../painting/draft";
import { type Draft, grip } from "../../painting/draft";
import { dragged } from "../../painting/gestures";
import { aboveGround } from "../../painting/grounds";
import { areaOf, centroidOf, crossesItself, simplified } from "../../painting/polygons";
import type { Preview } from "../../painting/preview";
import { fromPlane, inPlane } from "../../painting/space/planes";
import { addStanding, footprintOf, prismOf } from "../../painting/space/shapes";
import { normalAt, planeOf } from "../../painting/space/targets";
import { inLine } from "../../painting/stacking";
import type { PartModule, Resize, Size } from "../module";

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

/** A drag gives its footprint, and it is about half as high as it is wide. */
const buildBlock: Build = (draft, from, to) => {
  const { span } = draft;
  const drawn = footprintOf(draft, from, to);
  const [x, y] = drawn?.map((side) => Math.max(Math.abs(side), 0.1 * span)) ?? [span, span];
  const size = draft.neat([x, y, Math.max(rounded(0.4 * Math.min(x, y), 1), 0.1 * span)]);
  const plane = planeOf(from);
  const centre = fromPlane(plane, [...scaled(drawn ?? [0, 0], 0.5), size[2] / 2]);
  // One that lies along the world's axes needs no orientation.
  const isSquare = plane.axes.every((axis) => axis.filter(Boolean).length === 1);
  const box = isSquare ? spatialAxes.map((axis) => size[nearestAxis(plane.axes, axis)]) : size;
  const [[left, near], [right, far]] = drawn ? [[0, 0], drawn] : [-0.5, 0.5].map((half) => scaled([x, y], half));
  const axes = isSquare ? spatialAxes : plane.axes;
  addStanding(draft, from, {
    stem: "box",
    shape: { box },
    volume: x * y * size[2],
    centre,
    axes,
    halves: scaled(box, 0.5),
    foot: [left, right, right, left].map((along, corner) => [along, corner < 2 ? near : far]),
  });
};

const buildSphere: Build = (draft, from, to) => {
  const radius = dragged(draft, from, to, 0.35 * draft.span);
  const [volume, centre] = [(4 / 3) * Math.PI * radius ** 3, moved(from.point, normalAt(from), radius)];
  const halves = [radius, radius, radius];
  addStanding(draft, from, {
    stem: "ball",
    shape: { sphere: radius },
    volume,
    centre,
    axes: spatialAxes,
    halves,
    foot: [[0, 0]],
  });
};

/** It is twice as long as it is wide. A click on the end of another makes one as wide as that. */
const buildCylinder: Build = (draft, from, to) => {
  const [hit] = from.hits;
  const end =
    from.feature === "centre" && from.face && from.face.length >= 24 && hit.at && distance(from.face[0], hit.at);
  const radius = dragged(draft, from, to, end || 0.3 * draft.span);
  const length = rounded(4 * radius);
  const plane = planeOf(from);
  addStanding(draft, from, {
    stem: "cylinder",
    shape: { cylinder: { radius, length } },
    volume: Math.PI * radius ** 2 * length,
    centre: fromPlane(plane, [0, 0, length / 2]),
    axes: plane.axes,
    halves: [radius, radius, length / 2],
    foot: Array.from({ length: 24 }, (_, corner) => rotated([0, -radius], (corner * Math.PI) / 12)),
  });
};

const buildBox: Build = (draft, from, to) => {
  if (draft.isSpatial) return buildBlock(draft, from, to);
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
  if (draft.isSpatial) return buildSphere(draft, from, to);
  const radius = dragged(draft, from, to, 0.35 * draft.span);
  const centre = from.isFree ? from.point : inLine(draft, from.point, [radius, radius]);
  const position = draft.neat(aboveGround(draft.picture, centre, radius));
  addBody(draft, position, Math.PI * radius ** 2, { circle: radius }, "ball");
};

const buildPolygon: Brush = (draft, drawn, from) => {
  const { span, isSpatial } = draft;
  const plane = planeOf(from);
  const stroke = isSpatial ? drawn.map((point) => inPlane(plane, point).slice(0, 2)) : drawn;
  let corners = simplified(stroke, 0.04 * span).map((corner) => draft.neat(corner)) as Vector[];
  if (distance(corners[0], corners[corners.length - 1]) < 0.15 * span) corners.pop();
  if (crossesItself(corners)) corners = convexHull(corners);
  const area = Math.abs(areaOf(corners));
  if (corners.length < 3 || area < (0.1 * span) ** 2) throw new Refusal("Draw a shape that encloses some space.");
  const position = draft.neat(centroidOf(corners));
  const polygon = corners.map((corner) => draft.neat(minus(corner, position)));
  if (!isSpatial) return addBody(draft, position, area, { polygon }, "shape");
  const depth = Math.max(rounded(0.25 * Math.sqrt(area), 1), rounded(0.1 * span));
  addStanding(draft, from, {
    stem: "shape",
    shape: prismOf(polygon, depth),
    volume: area * depth,
    centre: fromPlane(plane, [...position, depth / 2]),
    axes: plane.axes,
    halves: [...[0, 1].map((axis) => Math.max(...polygon.map((corner) => Math.abs(corner[axis])))), depth / 2],
    foot: corners,
  });
};

function previewShape(preview: Preview, id: string | undefined, { box, sphere, cylinder, hull }: JsonObject): void {
  const { pose } = preview;
  if (sphere) preview.node(id, sphere);
  if (isObject(cylinder)) preview.drum(id, spatialAxes[2], Number(cylinder.radius), Number(cylinder.length));
  if (isList(hull)) {
    const corners = hull.map((corner) => pose.vector(corner));
    preview.prism(id, corners.slice(0, hull.length / 2), corners.slice(hull.length / 2));
  }
  if (!box) return;
  const [x, y, z] = scaled(pose.vector(box), 0.5);
  const [near, far] = [-z, z].map((height) =>
    [0, 1, 2, 3].map((corner) => [corner % 3 ? x : -x, corner < 2 ? -y : y, height]),
  );
  preview.prism(id, near, far);
  preview.sizes(id, pose.vector(box));
}

function previewBody(preview: Preview, { id, position, shape }: Part): void {
  if (preview.pose.dimensions === 3) {
    for (const piece of [shape].flat().filter(isObject)) previewShape(preview, id, piece);
    return;
  }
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

/** Of a body of one plain shape about its centre. The sizes that are not dragged keep their units and formulas. */
function sizes(part: PartLayout, { shape }: Part): Size[] {
  if (!isObject(shape) || shape.at || shape.orientation) return [];
  const { box, sphere } = shape;
  const round = ["cylinder", "capsule"].find((name) => isObject(shape[name]));
  return spatialAxes.flatMap((axis, index): Size[] => {
    const half = halfWidthOf(part, index);
    if (isList(box)) return [{ axis, half, fieldsFor: (size) => ({ shape: { box: box.with(index, size) } }) }];
    if (sphere) return [{ axis, half, isRadius: true, fieldsFor: (size) => ({ shape: { sphere: size } }) }];
    if (!round) return [];
    const caps = round === "capsule" ? 2 * halfWidthOf(part, 0) : 0;
    const sized = (size: number) => (index < 2 ? { radius: size } : { length: Math.max(0, rounded(size - caps, 9)) });
    const fieldsFor = (size: number) => ({ shape: { [round]: { ...(shape[round] as JsonObject), ...sized(size) } } });
    return [{ axis, half, isRadius: index < 2, fieldsFor }];
  });
}

/** In space a mirror also reverses a hull, and the products of inertia with the axis that it reverses. */
const transform: Editing["transform"] = (body, { pose }, { flip }) => {
  if (flip === undefined || pose.dimensions !== 3) return body;
  const mirrored = (shape: Json): Json => {
    if (isList(shape)) return shape.map(mirrored);
    if (!isObject(shape) || shape.hull === undefined) return shape;
    if (!isList(shape.hull)) throw new Refusal("A hull from a file cannot be mirrored.");
    return { ...shape, hull: shape.hull.map((corner) => turnedField(corner, { flip }, pose)) };
  };
  const { shape, inertia } = body;
  const product = (row: Json, first: number) =>
    isList(row) ? row.map((item, second) => ((first === flip) === (second === flip) ? item : negated(item))) : row;
  return {
    ...body,
    ...(shape && { shape: mirrored(shape) }),
    ...(isList(inertia) && { inertia: inertia.map(product) }),
  };
};

/** Each shape is drawn out along z by the same depth, which keeps the centre of mass and the inertia about z. */
const extrude: Editing["extrude"] = (body, { pose, drawn, depth: typical, isDepthFixed }) => {
  const layout = drawn.picture.layout.parts[drawn.index];
  const corners = cornersOf(layout) ?? [];
  const widths = [0, 1].map(
    (axis) => Math.max(...corners.map((corner) => corner[axis])) - Math.min(...corners.map((corner) => corner[axis])),
  );
  const depth = isDepthFixed
    ? typical
    : rounded(Math.min(typical, corners.length > 0 ? 3 * Math.min(...widths) : 1.5 * reachOf(layout) || typical));
  const solidsOf = ({ box, circle, polygon, angle, ...rest }: JsonObject): JsonObject[] => {
    const placing = { ...rest, ...(angle !== undefined && { orientation: { axis: [0, 0, 1], angle } }) };
    if (isList(box)) return [{ box: [...box, depth], ...placing }];
    if (!isList(polygon)) return [{ cylinder: { radius: circle, length: depth }, ...placing }];
    return [
      prismOf(
        polygon.map((corner) => pose.vector(corner)),
        depth,
      ),
    ]
      .flat()
      .map((hull) => ({ ...hull, ...placing }));
  };
  const flat = body.shape ?? (reachOf(layout) > 0 ? { circle: body.radius } : []);
  const shapes = [flat].flat().filter(isObject).flatMap(solidsOf);
  return shapes.length === 0 ? body : { ...without(body, "radius"), shape: shapes.length > 1 ? shapes : shapes[0] };
};

/** The knuckle that the wheel tool paints goes with its wheel. */
const goesWith: Editing["goesWith"] = ({ id = "" }, parts, deleted) => {
  const wheels = /^knuckle\d+$/.test(id) ? [...parts.keys()].filter((index) => parts[index].against === id) : [];
  return wheels.length > 0 && wheels.every((index) => deleted.has(index));
};

export default {
  traits: { isNode: true, hasFrame: true },
  drawing: { layer: "bodies", figure, solid, sizeFactor: 2 },
  tools: [
    {
      label: "Box",
      isShape: true,
      inSpace: { icon: Box, hint: "Drag out its footprint, on the ground or on a face. Select it to drag its height." },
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
      isShape: true,
      inSpace: { label: "Ball", hint: "Drag out from where it should stand." },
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
      label: "Cylinder",
      icon: Cylinder,
      key: "shift+y",
      group: "Bodies",
      order: 2.5,
      hint: "Drag out from the centre of its foot, on the ground or on a face.",
      only: "space",
      isShape: true,
      gesture: "drag",
      build: buildCylinder,
    },
    {
      label: "Polygon",
      inSpace: { label: "Prism" },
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
  editing: { extrude, transform, goesWith },
  handles: { resize, sizes },
} satisfies PartModule;
