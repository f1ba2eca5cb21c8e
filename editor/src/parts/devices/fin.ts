import type { Editing } from "../../document/part-editing";
import { Refusal } from "../../document/refusal";
import type { Point, Projection } from "../../draw/camera";
import { edgeWidth } from "../../draw/figure";
import { colorOf } from "../../draw/palette";
import type { Pen } from "../../draw/pen";
import { polyline } from "../../draw/shapes";
import type { PartLayout, Picture } from "../../engine/picture";
import { deviceFigure } from "../../figures/device";
import { axisOn, deviceSolid } from "../../figures/space/joint";
import { nearestAxis, spatialAxes, turnedBy } from "../../math/rotations";
import {
  between,
  cross3,
  distance,
  dot,
  minus,
  moved,
  rotated,
  rounded,
  scaled,
  tidy,
  unit,
  type Vector,
} from "../../math/vectors";
import {
  againstTurn,
  cornersOf,
  extremesOf,
  halfWidthOf,
  pointOf,
  reachOf,
  signalOf,
  turnedWith,
} from "../../model/geometry";
import { nodeNameOf } from "../../model/nodes";
import type { JsonObject, Part } from "../../model/scene";
import { isObject } from "../../model/scene";
import { isRigid } from "../../model/traits";
import type { Build } from "../../painting/draft";
import { wholeDegrees } from "../../painting/gestures";
import { icon } from "../../painting/icon";
import type { Preview } from "../../painting/preview";
import { axesAbout, fromPlane } from "../../painting/space/planes";
import { aimInSpace } from "../../painting/space/shapes";
import { planeOf } from "../../painting/space/targets";
import type { Grip, PartModule } from "../module";

/** Whether a body in space is itself a sheet across this normal, as a sail is. */
function isSheet(host: PartLayout | undefined, normal: Vector): boolean {
  if (!host?.surface) return false;
  const { balls = [] } = extremesOf(host) ?? {};
  return balls.every(({ at, radius }) => Math.abs(dot(at, normal)) + radius < 0.05 * reachOf(host));
}

/** A square plate of its area, seen from its edge. */
const figure = deviceFigure((stage, part, point, on) => {
  const { normal = [0, 1], area = 0 } = part.fields;
  const deflection = signalOf(stage.picture, part, "deflection") ?? 0;
  const half = Math.max(0.5 * Math.sqrt(area) * stage.scale, 8 * stage.weight);
  const across = unit(turnedWith(stage.picture, on.node, rotated(normal, deflection)));
  const [along, thickness] = [rotated(across, Math.PI / 2), Math.min(0.16, (3.5 * stage.weight) / half)];
  const corners = [along, scaled(across, thickness), scaled(along, -1), scaled(across, -thickness)];
  const points = corners.map((corner) => moved(point, stage.projection.turned(corner), half) as Point);
  const paint = (pen: Pen) =>
    polyline(pen.begin(), points)
      .close()
      .fill(colorOf(part.fields) ?? stage.palette.fabric, 0.85)
      .stroke(stage.palette.ink, 0.8 * edgeWidth(stage.weight));
  return { outlines: [{ points, radius: 1, isClosed: true }], paint };
});

/** A square blade that reaches `half` each way along `along`, in its body's frame. */
function bladeOf([x, y]: Vector, half: number, isFree = false): JsonObject {
  const heading = (wholeDegrees(Math.atan2(y, x), isFree) * Math.PI) / 180;
  const normal = tidy(rotated([0, 1], heading)).map((value) => rounded(value, 4));
  return { normal, area: rounded(4 * half ** 2) };
}

/** It stands out from its face, along the drag or else along the body. */
const buildInSpace: Build = (draft, from, to) => {
  const { picture, span } = draft;
  const hit = from.hits.find(({ part }) => isRigid(picture.layout.parts[part].type));
  if (!hit) throw new Refusal("Start on a body.");
  const [first, second, outward] = planeOf(from).axes;
  const width = (way: Vector) =>
    halfWidthOf(picture.layout.parts[hit.part], nearestAxis(spatialAxes, againstTurn(picture, hit.node, way)));
  const aim = aimInSpace(draft, from, to);
  const side = aim ? rounded(distance(from.point, to.point)) : 0.4 * span;
  const along = aim ?? (width(second) > width(first) ? second : first);
  const { attachment } = draft.existing(
    hit,
    moved(aim ? between(from.point, to.point) : from.point, outward, side / 2),
  );
  const normal = tidy(againstTurn(picture, hit.node, cross3(outward, along)));
  draft.add("fin", { on: attachment, normal, area: rounded(side ** 2), drag_coefficient: 0.02 });
};

/** A drag draws the blade. A click lays one along the body. */
const build: Build = (draft, from, to) => {
  if (draft.isSpatial) return buildInSpace(draft, from, to);
  const { picture, span } = draft;
  const target = draft.forgiven(from, 0.22 * span);
  const hit = target.hits.find(({ part }) => isRigid(picture.layout.parts[part].type));
  if (!hit) throw new Refusal("Start on a body.");
  const length = distance(from.point, to.point);
  const corners = cornersOf(picture.layout.parts[hit.part]) ?? [];
  const [wide, tall] = [0, 1].map((axis) => Math.max(0, ...corners.map((corner) => Math.abs(corner[axis]))));
  const isClick = length < 0.2 * span;
  const blade = isClick
    ? bladeOf(tall > wide ? [0, 1] : [1, 0], 0.25 * span)
    : bladeOf(rotated(minus(to.point, from.point), -picture.frame.angles[hit.node]), length / 2);
  const { attachment } = isClick ? draft.existing(hit) : draft.existing(hit, between(from.point, to.point));
  draft.add("fin", { on: attachment, ...blade, drag_coefficient: 0.02 });
};

/** Either tip turns and sizes it. */
function grips({ fields: { on, normal, area = 0 } }: PartLayout, picture: Picture, view: Projection): Grip[] {
  if (!on || !normal) return [];
  const centre = pointOf(picture, on);
  const along = turnedWith(picture, on.node, rotated(unit(normal), -Math.PI / 2));
  return [1, -1].map((side) => ({
    point: moved(centre, along, side * Math.max(Math.sqrt(area) / 2, 16 / view.scale)),
    fieldsAt(to, isFree) {
      const reach = rotated(scaled(minus(to, centre), side), -(picture.frame.angles[on.node] ?? 0));
      return bladeOf(reach, Math.hypot(...reach), isFree);
    },
  }));
}

function previewFin(preview: Preview, { on, normal, area }: Part): void {
  const { pose, projection } = preview;
  if (pose.dimensions === 3) {
    const plane = { point: pose.vector(isObject(on) ? on.at : []), axes: axesAbout(pose.vector(normal)) };
    const corners = [1, 3, 5, 7].map((eighth) =>
      fromPlane(plane, rotated([Math.sqrt(Number(area) / 2), 0], (eighth * Math.PI) / 4)),
    );
    return void preview.prism(nodeNameOf(on), corners, corners);
  }
  const along = pose.inWorld(nodeNameOf(on), rotated(pose.vector(normal), Math.PI / 2));
  const tip = (side: number) => projection.toScreen(moved(pose.point(on), along, side * Math.sqrt(Number(area))));
  preview.line([tip(-0.5), tip(0.5)]);
}

/** Its edges follow the body's axes where they can. On a sheet, it only marks where it acts. */
const solid = deviceSolid((solid, part, spot, on) => {
  const { stage } = solid;
  const { normal = [0, 1, 0], axis, area = 0 } = part.fields;
  const own = unit(normal);
  const side = isSheet(stage.partOf(on.node), own) ? 0 : Math.sqrt(area);
  const half = Math.max(0.5 * side * stage.scale, 8 * stage.weight);
  const edge = axis ?? spatialAxes.find((way) => Math.abs(dot(way, own)) < 0.75) ?? spatialAxes[0];
  const turned = turnedBy(scaled(unit(edge), signalOf(stage.picture, part, "deflection") ?? 0), own);
  const across = axisOn(stage, on, turned);
  const axes = [...solid.across(across, axisOn(stage, on, edge)), across];
  solid.block(spot, axes, [half, half, 1.5 * stage.weight], colorOf(part.fields) ?? stage.palette.fabric);
});

const extrude: Editing["extrude"] = (fin) => (fin.deflection === undefined ? fin : { ...fin, axis: [0, 0, 1] });

export default {
  drawing: { layer: "thrusters", figure, solid },
  editing: { extrude },
  tools: [
    {
      label: "Fin",
      icon: icon("M2 14C6 6 14 8 22 15 14 14 7 17 2 14z"),
      key: "shift+n",
      group: "Rockets and parachutes",
      order: 5,
      hint: "Drag from a body to draw a fin, a wing or a paddle.",
      isPlanar: true,
      gesture: "drag",
      build,
    },
  ],
  preview: previewFin,
  handles: { grips },
} satisfies PartModule;
