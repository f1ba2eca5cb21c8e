import { edgeWidth } from "../../draw/figure";
import { colorOf } from "../../draw/palette";
import type { Pen } from "../../draw/pen";
import { polyline } from "../../draw/shapes";
import type { PartLayout } from "../../engine/picture";
import { alongAxis, axisOn } from "../../figures/axis";
import { deviceFigure } from "../../figures/device";
import { squareTo, turnedBy } from "../../math/rotations";
import { dot, moved, rotated, scaled, unit, type Vector } from "../../math/vectors";
import { extremesOf, reachOf, signalOf, turnedWith } from "../../model/geometry";
import type { PartModule } from "../module";

/** Whether a body in space is itself a sheet across this normal, as a sail is. */
function isSheet(host: PartLayout | undefined, normal: Vector): boolean {
  if (!host?.surface) return false;
  const { balls = [] } = extremesOf(host) ?? {};
  return balls.every(({ at, radius }) => Math.abs(dot(at, normal)) + radius < 0.05 * reachOf(host));
}

/** A square plate of its area; in the plane, that seen from its edge. On a sheet, it only marks where it acts. */
const figure = deviceFigure((stage, part, point, on) => {
  const { normal = [0, 1], axis, area = 0 } = part.fields;
  const deflection = signalOf(stage.picture, part, "deflection") ?? 0;
  const side = isSheet(stage.partOf(on.node), unit(normal)) ? 0 : Math.sqrt(area);
  const half = Math.max(0.5 * side * stage.scale, 8 * stage.weight);
  let corners: number[][];
  if (stage.layout.dimensions === 2) {
    const across = axisOn(stage, on, rotated(normal, deflection));
    const [along, thickness] = [rotated(across, Math.PI / 2), Math.min(0.16, (3.5 * stage.weight) / half)];
    corners = [along, scaled(across, thickness), scaled(along, -1), scaled(across, -thickness)];
  } else {
    // Its edges follow the body's axes where they can.
    const own = unit(normal);
    const edge =
      axis ??
      [
        [1, 0, 0],
        [0, 1, 0],
      ].find((way) => Math.abs(dot(way, own)) < 0.75) ??
      squareTo(own)[0];
    const first = unit(moved(edge, own, -dot(edge, own)));
    const second = turnedBy(scaled(own, Math.PI / 2), first);
    const turn = scaled(first, deflection);
    corners = [
      [1, 1],
      [-1, 1],
      [-1, -1],
      [1, -1],
    ].map(([x, y]) => turnedWith(stage.picture, on.node, turnedBy(turn, moved(scaled(first, x), second, y))));
  }
  const points = corners.map((corner) => alongAxis(stage, point, corner, half));
  const paint = (pen: Pen) =>
    polyline(pen.begin(), points)
      .close()
      .fill(colorOf(part.fields) ?? stage.palette.fabric, 0.85)
      .stroke(stage.palette.ink, 0.8 * edgeWidth(stage.weight));
  return { outlines: [{ points, radius: 1, isClosed: true }], paint };
});

export default {
  drawing: { layer: "thrusters", figure },
} satisfies PartModule;
