import { Mountain } from "lucide-preact";
import type { Motion } from "../../document/motion";
import type { Editing, PosedPart } from "../../document/part-editing";
import { Refusal } from "../../document/refusal";
import { turnedField } from "../../document/roles";
import type { Point } from "../../draw/camera";
import { verticalOf } from "../../draw/camera";
import type { Figure, FigureMaker } from "../../draw/figure";
import { edgeWidth } from "../../draw/figure";
import { colorOf, mixed } from "../../draw/palette";
import type { Pen } from "../../draw/pen";
import { clipped, normalize, placeAt, polyline, segment, span } from "../../draw/shapes";
import type { Solid, SolidMaker } from "../../draw/solid";
import type { Stage } from "../../draw/stage";
import type { PartLayout, Surface } from "../../engine/picture";
import { heightAbove, scatter, surfaceOf } from "../../figures/ground";
import { Patch } from "../../figures/space/patch";
import { reliefMesh } from "../../figures/space/surface";
import { convexHull } from "../../math/hull";
import type { Vector } from "../../math/vectors";
import { distance, minus, moved, rotated, rounded, scaled, tidy, unit } from "../../math/vectors";
import { verticesOf } from "../../model/polyhedra";
import type { Part } from "../../model/scene";
import { isList, without } from "../../model/scene";
import { isLand } from "../../model/terrain";
import { isHalfSpace } from "../../model/traits";
import type { Brush, Build, Draft } from "../../painting/draft";
import { requireLength } from "../../painting/gestures";
import { icon } from "../../painting/icon";
import { lengthOf, nearestOn, simplified } from "../../painting/polygons";
import type { Preview } from "../../painting/preview";
import type { SnapTarget } from "../../painting/snap-targets";
import type { PartModule } from "../module";

/**
 * Grains in the soil under a stretch of surface, which starts `offset` pixels along it. They are fixed to the ground
 * and have no period, so that speed shows where regular hatching would seem to stand still.
 */
function addGrains(
  pen: Pen,
  stage: Stage,
  [from, to]: [Point, Point],
  offset: number,
  inward: Point,
  seed: number,
): void {
  const pitch = stage.scale * 2 ** Math.ceil(Math.log2(14 / stage.scale));
  const direction = normalize([to[0] - from[0], to[1] - from[1]]);
  const first = Math.ceil(offset / pitch);
  for (let count = 0; count < span(from, to) / pitch - 1; count++) {
    const grain = (first + count) % 2 ** 31;
    const along = first * pitch - offset + (count + scatter(grain, seed)) * pitch;
    const start = placeAt(placeAt(from, direction)(along, 0), inward)(7 + 46 * scatter(grain, seed + 1) ** 2, 0);
    segment(pen, start, placeAt(start, direction)(1 + 7 * scatter(grain, seed + 2) ** 2, 0));
  }
}

function paintSoil(pen: Pen, stage: Stage, part: PartLayout, soil: Point[], opacity = 1): void {
  const color = colorOf(part.fields);
  polyline(pen.begin(), soil)
    .close()
    .fill(color ?? stage.palette.soil, color ? 0.35 * opacity : opacity);
}

function flat(stage: Stage, part: PartLayout): Figure {
  const { width, height } = stage.projection;
  const { point, normal } = surfaceOf(stage, part);
  const middle: Point = [width / 2, height / 2];
  const reach = Math.hypot(width, height) / 2 + 60;
  const above = heightAbove(stage, part, middle);
  const place = placeAt(middle, normal);
  const level = Math.min(-above, reach);
  const surface: [Point, Point] = [place(level, -reach), place(level, reach)];
  const paint = (pen: Pen) => {
    if (level < -reach) return;
    paintSoil(pen, stage, part, [...surface, place(-reach, reach), place(-reach, -reach)]);
    const offset = (middle[1] - point[1]) * normal[0] - (middle[0] - point[0]) * normal[1] - reach;
    const color = colorOf(part.fields) ?? stage.palette.soilEdge;
    addGrains(pen.begin(), stage, surface, offset, [-normal[0], -normal[1]], 0);
    pen.stroke(color, 2, 0.35);
    segment(pen.begin(), place(level - 1, -reach), place(level - 1, reach)).stroke(color, 2);
  };
  return {
    outlines: [{ points: [place(-above - 6, -reach), place(-above - 6, reach)], radius: 6 }],
    overhang: Infinity,
    paint,
  };
}

function terrain(stage: Stage, part: PartLayout, line: [number, number][]): Figure {
  const points = line.map((point) => stage.projection.toScreen(point));
  const [first, last] = [points[0], points[points.length - 1]];
  const color = colorOf(part.fields) ?? stage.palette.soilEdge;
  const paint = (pen: Pen) => {
    if (isLand(stage.layout, line)) {
      const bottom = points.reduce((lowest, [, y]) => Math.max(lowest, y), stage.bounds.bottom);
      paintSoil(pen, stage, part, [...points, [last[0], bottom], [first[0], bottom]]);
      pen.begin();
      for (let index = 1; index < points.length; index++) {
        const seen = clipped(points[index - 1], points[index], stage.bounds);
        if (seen) addGrains(pen, stage, seen, span(points[index - 1], seen[0]), [0, 1], 3 * index);
      }
      pen.stroke(color, 2, 0.35);
    } else {
      if (points.length > 3 && span(first, last) < 1) paintSoil(pen, stage, part, points, 0.6);
      polyline(pen.begin(), points).stroke(color, 9 * stage.weight, 0.2);
    }
    polyline(pen.begin(), points).stroke(color, 1.6 * edgeWidth(stage.weight));
  };
  return { outlines: [{ points, radius: 3 }], overhang: Infinity, paint };
}

const figure: FigureMaker = (stage, part) => {
  const { points, normal } = part.fields;
  if (points) return points.length > 1 ? terrain(stage, part, points) : undefined;
  return normal && flat(stage, part);
};

/** The outline of an uneven ground as seen from above, by its surface. */
const rims = new WeakMap<Surface, number[][]>();

function addRelief(solid: Solid, part: PartLayout, surface: Surface): void {
  const { stage } = solid;
  const { axis } = verticalOf(stage.layout);
  const fromAbove = (vertex: number[]) => [vertex[(axis + 1) % 3], vertex[(axis + 2) % 3], ...vertex];
  const rim = rims.get(surface) ?? convexHull(verticesOf(surface).map(fromAbove)).map((corner) => corner.slice(2));
  rims.set(surface, rim);
  if (rim.length === 0) return;
  const color = colorOf(part.fields) ?? stage.palette.relief;
  const axes = stage.axesOf(-1).map((way) => scaled(way, stage.scale));
  solid.add(reliefMesh(surface), stage.spotOf([]), axes, color, { ink: mixed(color, stage.palette.soilEdge, 0.45) });
  solid.rim = [{ points: [...rim, rim[0]].map((corner) => stage.projection.toScreen(corner)), radius: 4 }];
}

/** A half-space is a ruled disc behind the machine; seen from its edge, it is drawn as in the plane. */
const solid: SolidMaker = (solid, part) => {
  const { stage } = solid;
  const { point = [], normal = [] } = part.fields;
  if (part.surface) return addRelief(solid, part, part.surface);
  if (Math.hypot(...normal.slice(0, 3)) < 1e-6) return;
  if (Math.abs(stage.seen(normal)[2]) < 0.01) {
    const { outlines, paint } = flat(stage, part);
    return void Object.assign(solid, { rim: outlines, backdrop: paint });
  }
  const patch = new Patch(stage.projection, point, normal);
  const color = colorOf(part.fields);
  solid.rim = [patch.rim];
  solid.backdrop = (pen) => {
    polyline(pen.begin(), patch.rim.points).fill(color ?? stage.palette.soil, color ? 0.2 : 0.75);
    patch.rule(pen, color ?? stage.palette.soilEdge, 0.12);
  };
};

const surface = { contact: { friction: 0.8 } };

/** A height field over the box round some points. `heightAt` takes a point of its plan. */
function addHeights(
  draft: Draft,
  corners: readonly Vector[],
  cells: number,
  heightAt: (place: Vector) => number,
  stem: string,
): void {
  if (draft.up[2] < 0.99) throw new Refusal("Ramps and hills need gravity along −z.");
  const [low, high] = [Math.min, Math.max].map((pick) =>
    [0, 1, 2].map((axis) => pick(...corners.map((corner) => corner[axis]))),
  );
  const spacing = [0, 1].map((axis) => rounded(Math.max(high[axis] - low[axis], 0.5 * draft.span) / cells, 3));
  const marks = Array.from({ length: cells + 1 }, (_, index) => index);
  const heights = marks.map((row) =>
    draft.neat(marks.map((column) => heightAt([low[0] + column * spacing[0], low[1] + row * spacing[1]]))),
  );
  draft.add("ground", { heights, spacing, origin: draft.neat(low), ...surface }, stem);
}

/** It rises by 1 in 4, along the longer side of the drag. */
function addRamp(draft: Draft, { point: from }: SnapTarget, { point: to }: SnapTarget): void {
  const axis = Number(Math.abs(to[1] - from[1]) > Math.abs(to[0] - from[0]));
  addHeights(draft, [from, to], 1, (place) => Math.abs(place[axis] - from[axis]) / 4, "ramp");
}

/** A ridge along the stroke, which falls away to the level of the stroke on each side. */
function addRidge(draft: Draft, stroke: readonly Vector[]): void {
  const { span } = draft;
  const line = stroke.map((point) => point.slice(0, 2));
  const corners = stroke.flatMap((point) => [-1.2, 1.2].map((side) => moved(point, [span, span], side)));
  const heightAt = (place: Vector) =>
    0.2 * span * (1 + Math.cos(Math.PI * Math.min(1, distance(nearestOn(line, place), place) / (1.2 * span))));
  addHeights(draft, corners, 12, heightAt, "terrain");
}

/** A click lays level ground; a drag, a ramp, or on a rail a wall that faces the way of the drag. */
const build: Build = (draft, from, to) => {
  const isClick = distance(from.point, to.point) < 0.1 * draft.span;
  if (isClick || from.point.length === 1) {
    const normal = isClick ? draft.up : unit(minus(to.point, from.point));
    draft.add("ground", { point: draft.neat(from.point), normal, ...surface });
  } else if (draft.isSpatial) addRamp(draft, from, to);
  else draft.add("ground", { points: [draft.neat(from.point), draft.neat(to.point)], ...surface }, "ramp");
};

const buildTerrain: Brush = (draft, stroke) => {
  requireLength(draft, lengthOf(stroke));
  if (draft.isSpatial) return addRidge(draft, stroke);
  const points = simplified(stroke, 0.025 * draft.span).map((point) => draft.neat(point));
  draft.add("ground", { points, ...surface }, "terrain");
};

/** A mesh or a height field moves by its `origin`. A half-space with no `normal` needs one once it is turned. */
function transform(ground: Part, { pose }: PosedPart, motion: Motion): Part {
  if (!isHalfSpace(ground) && !isList(ground.points) && !motion.shift)
    throw new Refusal("A mesh or a height field cannot be turned or mirrored.");
  if (!isHalfSpace(ground) && !isList(ground.points) && motion.shift)
    return { ...ground, origin: pose.rewritten(ground.origin, moved(pose.vector(ground.origin), motion.shift)) };
  if (motion.shift || isList(ground.points) || ground.normal !== undefined) return ground;
  return { ...ground, normal: turnedField(tidy(unit(scaled(pose.vector(pose.scene.gravity), -1))), motion, pose) };
}

function previewGround(preview: Preview, { points, point, normal, heights, spacing, origin }: Part): void {
  const { pose, projection } = preview;
  if (isList(heights)) {
    const [[x, y], corner] = [pose.vector(spacing), pose.vector(origin)];
    const rows = heights.map((row, j) =>
      [row].flat().map((z, i) => preview.at(moved(corner, [i * x, j * y, Number(z)]))),
    );
    for (const line of [...rows, ...rows[0].map((_, column) => rows.map((row) => row[column]))]) preview.line(line);
    return;
  }
  if (pose.dimensions === 3)
    return void preview.line(new Patch(projection, pose.vector(point), pose.vector(normal), 0.3).rim.points, true);
  const along = rotated(preview.projection.turned(preview.pose.vector(normal)), Math.PI / 2);
  if (isList(points)) preview.line(points.map((corner) => preview.at(corner)));
  else preview.line([-4000, 4000].map((pixels) => moved(preview.at(point), along, pixels)));
}

/** A line becomes a ribbon, in a mesh file of its own. */
const extrude: Editing["extrude"] = (ground, { drawn: { picture, index }, depth, addFile }) => {
  const { points } = picture.layout.parts[index].fields;
  if (!points) return ground;
  const half = rounded(Math.max(4 * depth, 0.1 * picture.layout.size));
  const vertices = points.flatMap(([x, y]) => [`v ${x} ${y} ${-half}`, `v ${x} ${y} ${half}`]);
  const faces = points.slice(1).map((_, edge) => `f ${[1, 2, 4, 3].map((corner) => 2 * edge + corner).join(" ")}`);
  return { ...without(ground, "points"), mesh: addFile("ground", "obj", `${[...vertices, ...faces].join("\n")}\n`) };
};

export default {
  traits: { isGround: true },
  drawing: { layer: "terrain", figure, solid, isBackdrop: true },
  editing: { extrude, transform },
  tools: [
    {
      label: "Ground",
      inSpace: { hint: "Drag out a ramp, from its foot to its top. Click for level ground." },
      icon: icon("M2 10h20M7 10l-4 7M13 10l-4 7M19 10l-4 7"),
      key: "g",
      group: "Ground",
      order: 1,
      hint: "Drag for a ramp or a wall. Click for level ground.",
      gesture: "drag",
      build,
    },
    {
      label: "Terrain",
      inSpace: { hint: "Draw on the ground, and a ridge rises there." },
      icon: Mountain,
      key: "8",
      group: "Ground",
      order: 2,
      hint: "Draw hills and hollows.",
      isPlanar: true,
      gesture: "stroke",
      build: buildTerrain,
    },
  ],
  preview: previewGround,
} satisfies PartModule;
