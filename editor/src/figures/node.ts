// What the figures of nodes share.

import type { Point } from "../draw/camera";
import { disc, edgeWidth, type Figure, type FigureMaker, type Outline } from "../draw/figure";
import { colorOf } from "../draw/palette";
import type { Pen } from "../draw/pen";
import { distanceToSegment, isInside, type Place, placeAt, segment, shape, slab, trace } from "../draw/shapes";
import type { Stage } from "../draw/stage";

export function paintBall(pen: Pen, stage: Stage, node: number, radius: number, color: string): void {
  const [x, y] = stage.node(node);
  pen.begin().circle(x, y, radius).fill(color);
  pen.stroke(stage.palette.ink, Math.min(edgeWidth(stage.weight), 0.35 * radius));
  if (radius > 4)
    pen
      .begin()
      .circle(x - 0.32 * radius, y - 0.34 * radius, 0.27 * radius)
      .fill("#ffffff", 0.5);
}

/** On a rail a node is a block that reaches all its links: its middle, and half its breadth. */
export function blockOf(stage: Stage, node: number): { middle: Point; half: number } {
  const [least, most] = stage.plan.lanes.reaches.get(node) ?? [0, 0];
  const middle = placeAt(stage.node(node), stage.across, stage.laneWidth)((least + most) / 2, 0);
  return { middle, half: ((most - least) / 2 + 0.55) * stage.laneWidth };
}

export const cornersAt = (place: Place, from: number, to: number, half: number): Point[] => [
  place(from, -half),
  place(to, -half),
  place(to, half),
  place(from, half),
];

/** A point mass: a ball, or on a rail a block. */
export const ball: FigureMaker = (stage, part) => {
  const { firstNode: node } = part;
  const radius = stage.particleRadius(part);
  const color = colorOf(part.fields) ?? stage.palette.particle;
  if (stage.layout.dimensions > 1) {
    return { outlines: [disc(stage.node(node), radius)], paint: (pen) => paintBall(pen, stage, node, radius, color) };
  }
  const { middle, half } = blockOf(stage, node);
  const place = placeAt(middle, [stage.across[1], stage.across[0]]);
  return {
    outlines: [{ points: cornersAt(place, -radius, radius, half), radius: 0, isClosed: true }],
    paint: (pen) =>
      slab(pen.begin(), place, -radius, radius, half, 4).fill(color).stroke(stage.palette.ink, edgeWidth(stage.weight)),
  };
};

/** The points that things are attached to outside a node's outlines. */
function farPoints(stage: Stage, node: number, outlines: readonly Outline[]): Point[] {
  const isClear = (place: Point, { points, radius, isClosed }: Outline) =>
    !(isClosed && isInside(place, points)) &&
    points.every(
      (point, index) => distanceToSegment(...place, ...point, ...points[(index + 1) % points.length]) > radius + 3,
    );
  const isFar = (place: Point) => outlines.every((outline) => isClear(place, outline));
  return (stage.plan.attachmentPoints.get(node) ?? []).map((at) => stage.at({ node, at })).filter(isFar);
}

/** A figure with arms out to its far attachment points, so that no link ends in empty space. */
export function withArms(stage: Stage, node: number, figure: Figure): Figure {
  const far = farPoints(stage, node, figure.outlines);
  if (far.length === 0) return figure;
  const centre = stage.node(node);
  const width = 4 * stage.weight;
  const paint = (pen: Pen) => {
    pen.begin();
    for (const point of far) segment(pen, centre, point);
    pen.stroke(stage.palette.ink, width + 1.4 * edgeWidth(stage.weight)).stroke(stage.palette.metal, width);
    figure.paint(pen);
  };
  return {
    outlines: [...figure.outlines, ...far.map((point) => ({ points: [centre, point], radius: width / 2 }))],
    paint,
  };
}

/** The side on which an anchor's wall is: in the ground, away from its links, or else below. */
function wallSide(stage: Stage, node: number): Point {
  const inward = stage.plan.footings.get(node);
  if (inward) return stage.projection.turned(inward);
  const [x, y] = stage.projection.turned(stage.plan.pulls.get(node) ?? []);
  if (stage.layout.dimensions === 1) {
    const [alongX, alongY] = [stage.across[1], stage.across[0]];
    return x * alongX + y * alongY < 0 ? [alongX, alongY] : [-alongX, -alongY];
  }
  const side: Point = Math.abs(x) > 3 * Math.abs(y) ? [-Math.sign(x), 0] : [0, y > 0 ? -1 : 1];
  return placeAt([0, 0], stage.facing(node))(...side);
}

const bracket = shape("0 0, 1 0.75, 1 -0.75");

function hatching(pen: Pen, place: Place, from: number, half: number, pitch: number): Pen {
  const count = Math.min(Math.round((2 * half) / pitch), 400);
  for (let index = 0; index < count; index++) {
    const across = half * ((2 * index) / count - 1);
    segment(pen, place(from, across + pitch), place(from + pitch, across));
  }
  return pen;
}

/** A bracket on a hatched wall: an anchor, or a point fixed in the world. */
export function support(stage: Stage, node: number, size: number, color?: string): Figure {
  const { palette } = stage;
  const centre = stage.node(node);
  const side = wallSide(stage, node);
  const block = blockOf(stage, node);
  const place = placeAt(block.middle, side);
  const isOnRail = stage.layout.dimensions === 1;
  const [depth, half] = isOnRail ? [0, block.half + 4] : [size, 1.15 * size];
  const edge = edgeWidth(size / 12);
  const paint = (pen: Pen) => {
    hatching(pen.begin(), place, depth, half, 0.45 * size).stroke(color ?? palette.ink, 1, 0.6);
    if (!isOnRail)
      trace(pen.begin(), placeAt(centre, side, size), bracket)
        .close()
        .fill(color ?? palette.metal)
        .stroke(palette.ink, edge);
    segment(pen.begin(), place(depth, -half), place(depth, half)).stroke(palette.ink, 1.3 * edge);
    if (!isOnRail)
      pen
        .begin()
        .circle(...centre, 0.3 * size)
        .fill(palette.paper)
        .stroke(palette.ink, edge);
  };
  const points = cornersAt(place, -0.3 * size, depth + 0.4 * size, isOnRail ? half : 0.8 * size);
  return { outlines: [{ points, radius: 0, isClosed: true }], paint };
}
