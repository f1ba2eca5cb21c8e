// The grips on a selection in space: an arrow to move it along each axis, an arc to turn it about each, and a dot
// on each side that sizes it.

import { signal } from "@preact/signals";
import { stretched } from "../../document/space/stretch";
import { scene, selection, sketch } from "../../document/store";
import { measureText } from "../../draw/measures";
import { palettes } from "../../draw/palette";
import { CanvasPen } from "../../draw/pen";
import { arrow } from "../../draw/shapes";
import { spatialAxes } from "../../math/rotations";
import { dot, moved, onGrid, scaled, type Vector } from "../../math/vectors";
import { nodePosition, reachOf, turnedWith } from "../../model/geometry";
import { takePen, writeLabel } from "../../painting/accent";
import { alongLine, facing, inPlane, isEdgeOn, meet } from "../../painting/space/planes";
import { partModules } from "../../parts";
import { theme } from "../../ui";
import { projection } from "../../viewport/view";
import { type Pointer, snappedAngle, stepOf } from "../behaviour";
import { type Drag, editDrag, transformDrag } from "../drags";
import { selectionCentre, selectionExtent } from "../editing";
import type { Handle } from "../handles";
import { rayOf } from "./aids";

/** A drag that writes its present value by the pointer. */
function withReading(drag: Drag, textOf: (pointer: Pointer) => string): Drag {
  const now = signal<Pointer | undefined>(undefined);
  return {
    ...drag,
    move(pointer) {
      drag.move(pointer);
      now.value = pointer;
    },
    draw(context) {
      takePen(context);
      if (now.value) writeLabel(context, textOf(now.value), [now.value.x + 16, now.value.y - 16]);
    },
  };
}

const travelAlong = (point: Vector, way: Vector, start: Pointer, pointer: Pointer): number =>
  alongLine(rayOf(pointer), point, way) - alongLine(rayOf(start), point, way);

const lengthText = (length: number, { isFree }: Pointer): string => measureText(length, "m", stepOf(isFree) / 10);

/** Lines on the screen with arrowheads, in the colour of an axis and rimmed to show on any body. */
const arrowPainter = (ways: Vector[][], axis: number) => (context: CanvasRenderingContext2D) => {
  const [pen, palette] = [new CanvasPen(context), palettes[theme.value]];
  Object.assign(context, { shadowColor: palette.background, shadowBlur: 4 });
  for (const way of ways) arrow(pen, way as [number, number][], palette.axes[axis], 2.8);
  context.shadowBlur = 0;
};

function moveHandle(centre: Vector, halves: Vector, axis: number, way: Vector): Handle[] {
  const view = projection.value;
  const seen = view.turned(way);
  const foreshortening = Math.hypot(...seen);
  if (foreshortening < 0.2) return [];
  const at = (pixels: number) => moved(view.toScreen(moved(centre, way, halves[axis])), seen, pixels / foreshortening);
  const drag = (start: Pointer) => {
    const travel = (pointer: Pointer) =>
      onGrid([travelAlong(centre, spatialAxes[axis], start, pointer)], stepOf(pointer.isFree))[0];
    const moving = transformDrag((pointer) => ({ shift: scaled(spatialAxes[axis], travel(pointer)) }));
    return withReading(moving, (pointer) => lengthText(travel(pointer), pointer));
  };
  return [{ place: at(42), paint: arrowPainter([[at(24), at(52)]], axis), drag }];
}

/** By 15° at a time; with snapping off, by single degrees. */
function turnHandle(middle: Vector, halves: Vector, axis: number, ways: Vector[]): Handle[] {
  const view = projection.value;
  const [first, second] = [(axis + 1) % 3, (axis + 2) % 3];
  const plane = { point: selectionCentre(), axes: [first, second, axis].map((index) => spatialAxes[index]) };
  if (isEdgeOn(plane, view.toward)) return [];
  const radius = Math.hypot(halves[first], halves[second]) + 38 / view.scale;
  const heading = Math.atan2(halves[second] + 38 / view.scale, halves[first] + 38 / view.scale);
  const at = (pixels: number) => {
    const angle = heading + pixels / (radius * view.scale);
    return view.toScreen(
      moved(moved(middle, ways[first], radius * Math.cos(angle)), ways[second], radius * Math.sin(angle)),
    );
  };
  const angleOf = (pointer: Pointer) => {
    const [x, y] = inPlane(plane, meet(rayOf(pointer), plane));
    return Math.atan2(y, x);
  };
  const drag = (start: Pointer) => {
    const turnOf = (pointer: Pointer) => {
      const turn = ((angleOf(pointer) - angleOf(start) + 3 * Math.PI) % (2 * Math.PI)) - Math.PI;
      return pointer.isFree ? snappedAngle(15 * turn) / 15 : snappedAngle(turn);
    };
    const turning = transformDrag((pointer) => ({
      centre: plane.point,
      axis: spatialAxes[axis],
      turn: turnOf(pointer),
    }));
    return withReading(turning, (pointer) => `${Math.round((180 * turnOf(pointer)) / Math.PI)}°`);
  };
  const arcs = [1, -1].map((side) => [0, 8, 22].map((pixels) => at(side * pixels)));
  return [{ place: at(0), paint: arrowPainter(arcs, axis), drag }];
}

/** The opposite side stays where it is, unless the size is a radius. */
function sizeHandles(index: number): Handle[] {
  const [drawn, view] = [sketch.value, projection.value];
  const part = drawn.layout.parts[index];
  // On a small body they would leave nothing to move it by.
  if (part.nodeCount !== 1 || reachOf(part) * view.scale < 24) return [];
  const sizes = partModules.get(part.type)?.handles?.sizes?.(part, scene.value.parts[index]) ?? [];
  return sizes.flatMap(({ axis, half, isRadius = false, fieldsFor }) => {
    const outward = turnedWith(drawn, part.firstNode, axis);
    if (Math.hypot(...view.turned(outward)) < 0.2) return [];
    const side = dot(outward, view.toward) < -1e-9 ? -1 : 1;
    const [way, centre] = [scaled(outward, side), nodePosition(drawn, part.firstNode)];
    const drag = (start: Pointer) => {
      const sizeAt = (pointer: Pointer) => {
        const [size, step] = [
          (isRadius ? half : 2 * half) + travelAlong(centre, way, start, pointer),
          stepOf(pointer.isFree),
        ];
        return Math.max(step, onGrid([size], step)[0]);
      };
      const sizing = editDrag(sizeAt, (size, pose) =>
        stretched(pose, index, {
          way: scaled(axis, side),
          half,
          newHalf: isRadius ? size : size / 2,
          isCentred: isRadius,
          fields: fieldsFor(size),
        }),
      );
      return withReading(sizing, (pointer) => lengthText(sizeAt(pointer), pointer));
    };
    return { place: view.toScreen(moved(centre, way, half)), drag };
  });
}

export function spatialHandles(): Handle[] {
  const extent = selectionExtent();
  if (!extent) return [];
  const { middle, halves } = extent;
  const { toward } = projection.value;
  const ways = spatialAxes.map((axis) => (Math.abs(dot(axis, toward)) < 1e-6 ? axis : facing(axis, toward)));
  const [only, other] = selection.value;
  return [
    ...(other === undefined ? sizeHandles(only) : []),
    ...ways.flatMap((way, axis) => moveHandle(middle, halves, axis, way)),
    ...ways.flatMap((_, axis) => turnHandle(middle, halves, axis, ways)),
  ];
}
