// What tools in space draw over the scene: the work plane, the mirrors, and what the pointer has snapped to.

import { measureText } from "../../draw/measures";
import { CanvasPen } from "../../draw/pen";
import { polyline } from "../../draw/shapes";
import { Patch } from "../../figures/space/patch";
import { dot, minus, moved } from "../../math/vectors";
import { pointOf } from "../../model/geometry";
import { accentColor, strokeLine, strokeRing, takePen, writeLabel } from "../../painting/accent";
import type { SnapTarget } from "../../painting/snap-targets";
import { fromPlane } from "../../painting/space/planes";
import { mirrorsOf } from "../../painting/space/symmetry";
import { normalAt } from "../../painting/space/targets";
import { picture } from "../../run/player";
import { projection } from "../../viewport/view";
import { stepOf } from "../behaviour";
import { groundPlane, isSpatial, movedPlane, symmetry } from "./aids";

function drawWorkPlane(context: CanvasRenderingContext2D): void {
  const [plane, ground, view] = [movedPlane.value, groundPlane.value, projection.value];
  if (!plane) return;
  const patch = new Patch(view, [...plane.point], [...plane.axes[2]], 0.3);
  const pen = new CanvasPen(context);
  polyline(pen.begin(), patch.rim.points).fill(accentColor(), 0.06).stroke(accentColor(), 1, 0.5);
  patch.rule(pen, accentColor(), 0.08);
  context.globalAlpha = 1;
  const isLevel = dot(plane.axes[2], ground.axes[2]) > 0.9999;
  const height = measureText(dot(minus(plane.point, ground.point), ground.axes[2]), "m", stepOf() / 10);
  const nearest = patch.rim.points.reduce((lowest, point) => (point[1] > lowest[1] ? point : lowest));
  writeLabel(context, isLevel ? `Work plane, ${height} up` : "Work plane", moved(nearest, [-60, 0]));
}

function drawMirrors(context: CanvasRenderingContext2D): void {
  context.lineWidth = 1;
  context.setLineDash([6, 4]);
  for (const mirror of mirrorsOf(picture.value, symmetry.value)) {
    const halves = mirror.axes.map(
      (axis) => (Math.abs(dot(axis, groundPlane.value.axes[2])) > 0.7 ? 0.6 : 1.15) * mirror.size,
    );
    const corners = [0, 1, 2, 3, 0].map((corner) => [
      corner % 3 ? halves[0] : -halves[0],
      corner < 2 ? halves[1] : -halves[1],
    ]);
    strokeLine(
      context,
      corners.map((corner) => projection.value.toScreen(fromPlane(mirror, corner))),
    );
  }
}

export function drawAids(context: CanvasRenderingContext2D): void {
  if (!isSpatial.value) return;
  context.save();
  drawWorkPlane(context);
  takePen(context);
  drawMirrors(context);
  context.restore();
}

/** The face that a target is on, with its normal; and, for one in the air, a plumb line to the ground. */
export function markInSpace(context: CanvasRenderingContext2D, target: SnapTarget): void {
  const { point, face, feature, hits } = target;
  const view = projection.value;
  const place = view.toScreen(point);
  context.save();
  context.globalAlpha = 1;
  context.lineWidth = 1.5;
  if (face && hits.length > 0)
    strokeLine(
      context,
      face.map((at) => view.toScreen(pointOf(picture.value, { node: hits[0].node, at: [...at] }))),
      true,
    );
  if (hits[0]?.at) strokeLine(context, [place, moved(place, view.turned(normalAt(target)), 22)]);
  strokeRing(context, place, hits.length > 0 && !hits[0].at ? 13 : feature ? 5 : 3);
  if (feature) writeLabel(context, feature, moved(place, [10, 16]));
  const { point: level, axes } = groundPlane.value;
  const height = dot(minus(point, level), axes[2]);
  if (hits.length === 0 && height * view.scale > 4) {
    const foot = view.toScreen(moved(point, axes[2], -height));
    strokeRing(context, foot, 2);
    context.setLineDash([2, 4]);
    strokeLine(context, [place, foot]);
  }
  context.restore();
}
