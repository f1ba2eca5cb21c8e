import type { Editing } from "../../document/part-editing";
import { colorOf } from "../../draw/palette";
import type { Pen } from "../../draw/pen";
import { arc, arrow, placeAt } from "../../draw/shapes";
import type { Stage } from "../../draw/stage";
import type { Attachment, PartLayout } from "../../engine/picture";
import { deviceFigure, shareOfPeak } from "../../figures/device";
import { deviceSolid } from "../../figures/space/joint";
import type { Vector } from "../../math/vectors";
import { distance, moved, rounded, scaled, unit } from "../../math/vectors";
import { signalOf, turnedWith, vectorChannel } from "../../model/geometry";
import { carrierAt } from "../../painting/devices";
import type { Build } from "../../painting/draft";
import { draggedAim } from "../../painting/gestures";
import { icon, ring } from "../../painting/icon";
import { aimInSpace } from "../../painting/space/shapes";
import { normalAt } from "../../painting/space/targets";
import type { PartModule } from "../module";

/** The present value of a vector field, in world axes. */
function inWorld({ picture }: Stage, part: PartLayout, on: Attachment, name: string): number[] {
  const fixed = part.fields[name];
  const given = vectorChannel(picture, part, `signal.${name}`) ?? (Array.isArray(fixed) ? fixed : []);
  return part.fields.axes === "own" && given.length > 0 ? turnedWith(picture, on.node, given) : given;
}

const arrowLength = (stage: Stage, part: PartLayout, force: Vector): number =>
  75 * Math.max(stage.weight, 0.5) * shareOfPeak(stage, part, Math.hypot(...force));

/** An arrow for the force and a curled one for the torque, each on its own scale. */
const figure = deviceFigure((stage, part, point, on) => {
  const { picture, weight } = stage;
  const vector = inWorld(stage, part, on, "force");
  const torque = signalOf(picture, part, "torque") ?? 0;
  const length = arrowLength(stage, part, vector);
  const line = [point, placeAt(point, stage.projection.turned(vector))(length, 0)];
  const curl = arc(point, 20 * weight, 0, -4.5 * Math.sign(torque));
  const paint = (pen: Pen) => {
    const color = colorOf(part.fields) ?? stage.palette.force;
    pen
      .begin()
      .circle(...point, 3.5 * weight)
      .fill(color);
    if (length > 2) arrow(pen, line, color, 3 * weight);
    if (torque) arrow(pen, curl, color, 2.2 * weight);
  };
  return { outlines: [line, ...(torque ? [curl] : [])].map((points) => ({ points, radius: 5 * weight })), paint };
});

/** A drag of one span pulls with the machine's weight. */
const build: Build = (draft, from, to) => {
  const end = carrierAt(draft, from);
  const aim = draft.isSpatial ? aimInSpace(draft, from, to) : draggedAim(draft, from, to, 0);
  const inward = draft.isSpatial && from.hits[0]?.at ? scaled(normalAt(from), -1) : undefined;
  const spans = aim ? distance(from.point, to.point) / draft.span : 1;
  const size = rounded(spans * end.machine.mass * draft.gravity);
  const vector = scaled(aim ?? inward ?? end.point.map((_, axis) => Number(axis === 0)), size);
  draft.add("force", { on: end.attachment, force: vector.map((value) => rounded(value, 4)) });
};

const solid = deviceSolid((solid, part, spot, on) => {
  const { stage } = solid;
  const { weight } = stage;
  const color = colorOf(part.fields) ?? stage.palette.force;
  const [force, torque] = ["force", "torque"].map((name) => inWorld(stage, part, on, name));
  const length = arrowLength(stage, part, force);
  solid.ball(spot, 3.5 * weight, color);
  if (length > 2) solid.arrow([spot, moved(spot, unit(stage.seen(force)), length)], 2 * weight, color);
  if (torque.some(Boolean))
    solid.arrow(solid.arc(spot, unit(stage.seen(torque)), 22 * weight, 4.5), 1.4 * weight, color);
});

/** What is written in a body's own axes turns with it as it is. */
const transform: Editing["transform"] = (force, { part }, { turn }, isFrameCarried) =>
  turn && isFrameCarried && part.axes === "own" ? { ...part, on: force.on } : force;

export default {
  drawing: { layer: "thrusters", figure, solid },
  editing: { transform },
  tools: [
    {
      label: "Force",
      icon: icon("M5 12h17M16 6l6 6-6 6", ring(5, 12, 3.5)),
      key: "f",
      group: "Rockets and parachutes",
      order: 4,
      hint: "Drag from a body or a mass. A longer drag pulls harder.",
      gesture: "drag",
      build,
    },
  ],
  preview: (preview, { on, force }) => preview.arrow(on, force),
} satisfies PartModule;
