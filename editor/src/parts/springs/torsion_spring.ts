import type { Editing } from "../../document/part-editing";
import { turnedAngle } from "../../document/roles";
import { helixMesh } from "../../draw/meshes";
import type { Pen } from "../../draw/pen";
import { jointFigure, paintTie, pivotOf, rotaryWire, sizeOf, spiral } from "../../figures/joint";
import { axisOn, jointSolid } from "../../figures/space/joint";
import { moved } from "../../math/vectors";
import { nodeNameOf } from "../../model/nodes";
import { isPrescribed } from "../../model/traits";
import type { Build } from "../../painting/draft";
import { icon } from "../../painting/icon";
import { hingeAt, rotarySpring } from "../../painting/joints";
import type { PartModule } from "../module";

const figure = jointFigure((stage, part, a, b) => {
  // Between a body and an anchor, it sits at the anchor, where the hinge usually is.
  const isAtA = isPrescribed(stage.partOf(part.fields.a?.node ?? -1)?.type) && !part.fields.b?.at;
  const pivot = pivotOf(stage, part);
  const coil = spiral(stage, part, pivot ? stage.at(pivot) : isAtA ? a : b, rotaryWire(stage, part, 2 * stage.weight));
  const paint = (pen: Pen) => {
    if (!isAtA && !pivot) paintTie(pen, stage, a, b);
    coil.paint(pen);
  };
  return { outlines: coil.outlines, paint };
});

const build: Build = (draft, _, to) => {
  const { ends, turning, arm } = hingeAt(draft, to);
  draft.add("torsion_spring", { ...ends, ...rotarySpring(draft, turning.mass, arm) }, "torsion");
};

const solid = jointSolid((solid, part, _, b) => {
  const { stage } = solid;
  const { a, axis = [0, 0, 1], radius } = part.fields;
  const pivot = pivotOf(stage, part);
  const [centre, about] = [pivot ? stage.spot(pivot) : b, axisOn(stage, a, axis)];
  const size = radius === undefined ? sizeOf(stage, 14) : radius * stage.scale;
  const [from, to] = [-0.6, 0.6].map((side) => moved(centre, about, side * size));
  solid.along(helixMesh(4, 0, 1.2, 0.1), from, to, size, rotaryWire(stage, part, 0).color);
});

/** In space its angle is counted from as drawn. */
const extrude: Editing["extrude"] = (spring, { pose }) => {
  const [a, b] = [spring.a, spring.b].map((end) => pose.frame(nodeNameOf(end)).angle);
  const { rest_angle: rest } = spring;
  return rest === undefined || a === b ? spring : { ...spring, rest_angle: turnedAngle(rest, a - b, pose) };
};

export default {
  drawing: { figure, solid, hidesSupports: true },
  editing: { extrude },
  tools: [
    {
      label: "Torsion",
      icon: icon("M12 12a2 2 0 0 1 4 0 4.5 4.5 0 0 1-9 0 7 7 0 0 1 14 0v8"),
      key: "q",
      group: "Springs",
      order: 5,
      hint: "Click on a body, to hinge it there on a torsion spring.",
      isPlanar: true,
      gesture: "click",
      build,
    },
  ],
  preview: (preview, part) => preview.ring(preview.pivot(part), 16, false),
} satisfies PartModule;
