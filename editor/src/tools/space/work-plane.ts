import { signal } from "@preact/signals";
import { onGrid } from "../../math/vectors";
import { takePen } from "../../painting/accent";
import { alongLine, type Plane } from "../../painting/space/planes";
import { planeOf, targetInSpace } from "../../painting/space/targets";
import { picture } from "../../run/player";
import { type Behaviour, isDrag, type Pointer, stepOf } from "../behaviour";
import { layPlane, liftPlane, movedPlane, rayOf, snappingOf, workPlane } from "./aids";
import { markInSpace } from "./marks";

/** A click lays the work plane on a face, or back on the ground. A drag slides it along its normal. */
export function workPlaneTool(onDone: () => void): Behaviour {
  const now = signal<Pointer | undefined>(undefined);
  let start: { pointer: Pointer; plane: Plane; before?: Plane; isDragged?: boolean } | undefined;
  const faceAt = (pointer: Pointer) => {
    const target = targetInSpace(picture.value, snappingOf(pointer));
    return target.hits.length > 0 ? target : undefined;
  };

  return {
    press(pointer) {
      start = { pointer, plane: workPlane.peek(), before: movedPlane.peek() };
    },
    move(pointer) {
      now.value = start ? undefined : pointer;
      if (!start) return;
      start.isDragged ||= isDrag(start.pointer, pointer);
      if (!start.isDragged) return;
      const { point, axes } = start.plane;
      const [from, to] = [start.pointer, pointer].map((end) => alongLine(rayOf(end), point, axes[2]));
      liftPlane(onGrid([to - from], stepOf(pointer.isFree))[0], start.plane);
    },
    release(pointer) {
      if (!start) return;
      const face = faceAt(pointer);
      if (!start.isDragged) layPlane(face && planeOf(face));
      start = now.value = undefined;
      onDone();
    },
    cancel() {
      const wasBusy = start !== undefined;
      if (start) layPlane(start.before);
      start = undefined;
      return wasBusy;
    },
    leave() {
      now.value = undefined;
    },
    draw(context) {
      const face = now.value && faceAt(now.value);
      takePen(context);
      if (face) markInSpace(context, face);
    },
  };
}
