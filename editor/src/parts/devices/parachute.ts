import type { Point } from "../../draw/camera";
import { disc, edgeWidth } from "../../draw/figure";
import { meshes } from "../../draw/meshes";
import { colorOf } from "../../draw/palette";
import type { Drawing } from "../../draw/part-drawing";
import type { Pen } from "../../draw/pen";
import { normalize, placeAt, segment, slab, trace } from "../../draw/shapes";
import type { Stage } from "../../draw/stage";
import type { Attachment, PartLayout } from "../../engine/picture";
import { airVelocity, deviceFigure, trailing, upOf } from "../../figures/device";
import { heightAbove, surfaceOf } from "../../figures/ground";
import { addTie, deviceSolid, floorsUnder, trailingWay } from "../../figures/space/joint";
import { turnedBy } from "../../math/rotations";
import { between, clamp, dot, minus, moved, rounded, scaled, unit } from "../../math/vectors";
import { pointOf, signalOf } from "../../model/geometry";
import { isPointMass } from "../../model/traits";
import { airDensity, carrierAt } from "../../painting/devices";
import type { Build } from "../../painting/draft";
import { icon } from "../../painting/icon";
import type { PartModule } from "../module";

/** Swings a direction up until a disc at that distance along it is clear of the flat grounds. */
function clearOfFloors(stage: Stage, from: Point, direction: Point, distance: number, radius: number): Point {
  if (stage.layout.dimensions !== 2) return direction;
  return stage.plan.floors.reduce((way, ground) => {
    const { normal } = surfaceOf(stage, ground);
    const needed = clamp((radius - heightAbove(stage, ground, from)) / distance, -1, 0.9);
    if (way[0] * normal[0] + way[1] * normal[1] >= needed) return way;
    const side = way[1] * normal[0] - way[0] * normal[1] < 0 ? -1 : 1;
    return placeAt([0, 0], normal)(needed, side * Math.sqrt(1 - needed ** 2));
  }, direction);
}

/** Metres a second. */
const fillingSpeed = 1;
const silk = "#fdf6ee";
const seams = [-1, -0.68, -0.24, 0.24, 0.68, 1];

/** Its sizes in pixels: `half` across its skirt, which is `skirt` from its node, and `dome` from there to its crown. */
function canopyOf(stage: Stage, part: PartLayout, on: Attachment) {
  const open = clamp(signalOf(stage.picture, part, "open") ?? 1, 0, 4);
  const radius = Math.max(Math.sqrt((part.fields.area ?? 0) / Math.PI) * stage.scale, 14 * stage.weight);
  // Only moving air fills it. As drawn, before any run, it shows its size.
  const fill = stage.frame.time === 0 ? 1 : Math.min(1, Math.hypot(...airVelocity(stage, part, on)) / fillingSpeed);
  const paidOut = Math.min(1, 0.15 + 3 * Math.sqrt(open));
  return {
    color: colorOf(part.fields) ?? stage.palette.fabric,
    open,
    radius,
    fill,
    half: radius * Math.max(Math.sqrt(open) * (0.2 + 0.8 * fill), 0.08),
    skirt: 2.1 * radius * paidOut,
    dome: radius * paidOut * (1.25 - 0.5 * Math.min(Math.sqrt(open), 1)),
  };
}

const figure = deviceFigure((stage, part, point, on) => {
  const { palette, weight } = stage;
  const { color, open, radius, fill, half, skirt, dome } = canopyOf(stage, part, on);
  const host = stage.partOf(on.node);
  if (open < 1e-3) {
    // Packed, it rides on its node.
    const size = clamp(0.16 * radius, 6 * weight, 9 * weight);
    const perch = host && isPointMass(host.type) ? stage.particleRadius(host) + 0.5 * size : 0.7 * size;
    const up = placeAt([0, 0], stage.facing(on.node))(...upOf(stage));
    const place = placeAt(placeAt(point, up)(perch, 0), up, size);
    const paint = (pen: Pen) => {
      slab(pen.begin(), place, -0.7, 0.9, 1, 0.7).fill(color).stroke(palette.ink, edgeWidth(weight));
      segment(pen.begin(), place(-0.45, 0), place(0.65, 0)).stroke("#ffffff", 0.45 * size);
    };
    return { outlines: [disc(place(0.1, 0), size)], paint };
  }
  const centre = stage.at({ node: on.node });
  const outward = normalize([point[0] - centre[0], point[1] - centre[1]], [-1, 0]);
  const limp = placeAt(stage.down, outward)(0.1, 0);
  const flying = trailing(stage, part, on, 0.25);
  const way = normalize([fill * flying[0] + (1 - fill) * limp[0], fill * flying[1] + (1 - fill) * limp[1]], flying);
  const direction = clearOfFloors(stage, point, way, skirt, 1.05 * half);
  const place = placeAt(point, direction);
  const gore = (from: number, to: number) => {
    const [left, right, crown] = [from * half, to * half, skirt + dome];
    const scallop = skirt + 0.22 * (right - left);
    return [
      [skirt, left],
      [skirt + 0.6 * dome, 1.03 * left, crown, 0.55 * left, crown, 0],
      [crown, 0.55 * right, skirt + 0.6 * dome, 1.03 * right, skirt, right],
      [scallop, 0.7 * right + 0.3 * left, scallop, 0.3 * right + 0.7 * left, skirt, left],
    ];
  };
  const paint = (pen: Pen) => {
    pen.begin();
    for (const seam of seams) segment(pen, point, place(skirt, seam * half));
    pen.stroke(palette.ink, 1, 0.5);
    for (let index = 1; index < seams.length; index++) {
      trace(pen.begin(), place, gore(seams[index - 1], seams[index])).close();
      pen.fill(index % 2 ? color : silk).stroke(palette.ink, 0.8 * edgeWidth(weight));
    }
  };
  const points = [
    place(skirt, -half),
    place(skirt + 0.7 * dome, -0.7 * half),
    place(skirt + dome, 0),
    place(skirt + 0.7 * dome, 0.7 * half),
    place(skirt, half),
  ];
  return {
    outlines: [
      { points, radius: 1, isClosed: true },
      { points: [point, place(skirt, 0)], radius: 1 },
    ],
    paint,
  };
});

/** Its machine falls at 1.5·√(g·span) under it. */
const build: Build = (draft, _, to) => {
  const end = carrierAt(draft, to);
  const area = rounded((2 * end.machine.mass) / draft.copies / (1.5 * airDensity(draft) * 1.5 ** 2 * draft.span));
  draft.add("parachute", { on: end.attachment, area, open: draft.control("chute") });
};

const solid = deviceSolid((solid, part, spot, on) => {
  const { stage } = solid;
  const { color, open, radius, fill, half, skirt, dome } = canopyOf(stage, part, on);
  if (open < 1e-3) {
    const size = clamp(0.16 * radius, 6 * stage.weight, 9 * stage.weight);
    const host = stage.partOf(on.node);
    const perch = moved(spot, stage.zenith, host && isPointMass(host.type) ? stage.particleRadius(host) : 0);
    solid.block(perch, stage.axesOf(on.node), [size, size, 0.8 * size], color);
    solid.block(perch, stage.axesOf(on.node), [1.05 * size, 0.25 * size, 0.85 * size], silk);
    return;
  }
  const limp = moved(scaled(stage.zenith, -1), unit(minus(spot, stage.nodeSpot(on.node))), 0.3);
  // It swings up until it is clear of the flat grounds.
  const way = floorsUnder(stage, spot).reduce(
    (direction, { normal, height }) => {
      const [rise, needed] = [dot(direction, normal), clamp((1.05 * half - height) / skirt, -1, 0.9)];
      const level = unit(moved(moved(direction, normal, -rise), solid.across(normal)[0], 1e-3));
      return rise >= needed ? direction : moved(scaled(normal, needed), level, Math.sqrt(1 - needed ** 2));
    },
    unit(between(limp, trailingWay(stage, part, on, 0.25), fill)),
  );
  const mouth = moved(spot, way, skirt);
  const [first] = solid.across(way);
  const spokes = Array.from({ length: 12 }, (_, seam) => turnedBy(scaled(way, (seam * Math.PI) / 6), first));
  for (const [index, cloth] of [color, silk].entries())
    solid.along(meshes.gores(), mouth, moved(mouth, way, dome), half, cloth, {}, spokes[index]);
  for (const spoke of spokes) addTie(solid, spot, moved(mouth, spoke, half));
});

/** An open canopy, which trails through the air, or else stands above its node. */
const extent: Drawing["extent"] = (picture, part) => {
  const { on, area = 0 } = part.fields;
  if (!on || (signalOf(picture, part, "open") ?? 1) < 1e-3) return undefined;
  const radius = Math.sqrt(area / Math.PI);
  const against = unit(moved(airVelocity({ picture }, part, on), unit(picture.layout.gravity), 0.25));
  return { centre: moved(pointOf(picture, on), against, -2.1 * radius), radius };
};

export default {
  drawing: { layer: "canopies", figure, solid, extent, flies: true },
  tools: [
    {
      label: "Parachute",
      icon: icon("M2.5 11a9.5 8.5 0 0 1 19 0zM3 11.5 12 21l9-9.5M12 11v10"),
      key: "p",
      group: "Rockets and parachutes",
      order: 2,
      hint: "Click on a body or a mass. Hold [ArrowDown] to open it.",
      gesture: "click",
      build,
    },
  ],
} satisfies PartModule;
