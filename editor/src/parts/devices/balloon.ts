import { disc, edgeWidth } from "../../draw/figure";
import { meshes } from "../../draw/meshes";
import { colorOf } from "../../draw/palette";
import type { Drawing } from "../../draw/part-drawing";
import type { Pen } from "../../draw/pen";
import { placeAt, segment, shape, trace } from "../../draw/shapes";
import type { PartLayout, Picture } from "../../engine/picture";
import { deviceFigure, trailing } from "../../figures/device";
import { addTie, deviceSolid, trailingWay } from "../../figures/space/joint";
import { moved, rounded } from "../../math/vectors";
import { pointOf, signalOf } from "../../model/geometry";
import { isPointMass } from "../../model/traits";
import { airDensity, carrierAt } from "../../painting/devices";
import type { Build } from "../../painting/draft";
import { icon } from "../../painting/icon";
import type { PartModule } from "../module";

/** The radius of a sphere of the balloon's volume. */
function balloonRadius(picture: Picture, part: PartLayout): number {
  return Math.cbrt((3 * Math.max(0, signalOf(picture, part, "volume") ?? 0)) / (4 * Math.PI));
}

const skin = shape(
  "-1.15 0, -0.9 0.35 -0.5 0.95 0.1 0.95, 0.7 0.95 1.05 0.5 1.05 0, 1.05 -0.5 0.7 -0.95 0.1 -0.95, -0.5 -0.95 -0.9 -0.35 -1.15 0",
);

const knot = shape("-1.12 0, -1.28 0.11, -1.28 -0.11");

const gleam = shape("0.2 -0.68, 0.45 -0.66 0.68 -0.5 0.76 -0.26");

const figure = deviceFigure((stage, part, point, on) => {
  const { palette, weight } = stage;
  const color = colorOf(part.fields) ?? palette.fabric;
  const radius = Math.max(balloonRadius(stage.picture, part) * stage.scale, 6 * weight);
  const host = stage.partOf(on.node);
  const tether = Math.max(
    1.1 * radius,
    (host && isPointMass(host.type) ? stage.particleRadius(host) : 0) + 10 * weight,
  );
  const direction = trailing(stage, part, on, 9);
  const centre = placeAt(point, direction)(tether + 1.28 * radius, 0);
  const place = placeAt(centre, direction, radius);
  const paint = (pen: Pen) => {
    segment(pen.begin(), point, place(-1.2, 0)).stroke(palette.ink, 1, 0.7);
    for (const piece of [knot, skin])
      trace(pen.begin(), place, piece).close().fill(color).stroke(palette.ink, edgeWidth(weight));
    trace(pen.begin(), place, gleam).stroke("#ffffff", 0.11 * radius, 0.6);
  };
  return { outlines: [disc(centre, radius), { points: [point, centre], radius: 1 }], paint };
});

/** It lifts its machine, slowly. */
const build: Build = (draft, _, to) => {
  const end = carrierAt(draft, to);
  draft.add("balloon", {
    on: end.attachment,
    volume: rounded((1.15 * end.machine.mass) / draft.copies / airDensity(draft)),
  });
};

const extent: Drawing["extent"] = (picture, part) => {
  const { on } = part.fields;
  const { gravity } = picture.layout;
  const radius = balloonRadius(picture, part);
  const rise = (-2.4 * radius) / (Math.hypot(...gravity) || 1);
  return on && { centre: moved(pointOf(picture, on), gravity, rise), radius: 1.2 * radius };
};

const solid = deviceSolid((solid, part, spot, on) => {
  const { stage } = solid;
  const color = colorOf(part.fields) ?? stage.palette.fabric;
  const radius = Math.max(balloonRadius(stage.picture, part) * stage.scale, 6 * stage.weight);
  const way = trailingWay(stage, part, on, 9);
  const neck = moved(spot, way, Math.max(1.1 * radius, 20 * stage.weight));
  solid.ball(moved(neck, way, 1.28 * radius), radius, color);
  solid.along(meshes.cone(), moved(neck, way, 0.5 * radius), neck, 0.62 * radius, color);
  addTie(solid, spot, neck);
});

export default {
  drawing: { layer: "balloons", figure, solid, extent, flies: true },
  tools: [
    {
      label: "Balloon",
      icon: icon("M12 16c-4-1-6.5-4-6.5-7.5a6.5 6.5 0 0 1 13 0C18.5 12 16 15 12 16c-2 3 2 3 0 6"),
      key: "7",
      group: "Rockets and parachutes",
      order: 3,
      hint: "Click on whatever it should lift.",
      gesture: "click",
      build,
    },
  ],
} satisfies PartModule;
