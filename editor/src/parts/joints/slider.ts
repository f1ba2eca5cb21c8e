import type { PosedPart } from "../../document/part-editing";
import { closeJoint } from "../../document/repair";
import { disc, edgeWidth } from "../../draw/figure";
import { colorOf } from "../../draw/palette";
import type { Pen } from "../../draw/pen";
import { normalize, placeAt, polyline, slab } from "../../draw/shapes";
import { jointFigure, sizeOf } from "../../figures/joint";
import { axisOn, jointSolid } from "../../figures/space/joint";
import { squareTo } from "../../math/rotations";
import { distance, dot, minus, moved, rounded, tidy, unit } from "../../math/vectors";
import { againstTurn, turnedWith } from "../../model/geometry";
import { nodeNameOf } from "../../model/nodes";
import { hasHub } from "../../model/traits";
import type { Build } from "../../painting/draft";
import { icon } from "../../painting/icon";
import { layersAt } from "../../painting/joints";
import { aimInSpace } from "../../painting/space/shapes";
import { normalAt } from "../../painting/space/targets";
import type { PartModule } from "../module";

/** A rail from `a` that is always long enough, and a sleeve on it at `b`. */
const figure = jointFigure((stage, part, a, b) => {
  const { palette, weight, picture } = stage;
  const axis = normalize(
    stage.projection.turned(turnedWith(picture, part.fields.a?.node ?? -1, part.fields.axis ?? [1, 0])),
  );
  const place = placeAt(a, axis);
  const travel = (b[0] - a[0]) * axis[0] + (b[1] - a[1]) * axis[1];
  const size = sizeOf(stage, 6);
  const rail = [place(Math.min(-size, travel - 3 * size), 0), place(Math.max(size, travel + 3 * size), 0)];
  const paint = (pen: Pen) => {
    polyline(pen.begin(), rail)
      .stroke(palette.ink, 0.45 * size + 1.4 * edgeWidth(weight))
      .stroke(palette.metal, 0.45 * size);
    slab(pen.begin(), placeAt(b, axis, size), -1.5, 1.5, 0.95, 0.4).fill(colorOf(part.fields) ?? palette.paper);
    pen.circle(...b, 0.25 * size).stroke(palette.ink, edgeWidth(weight));
  };
  return { outlines: [disc(b, 1.5 * size), { points: rail, radius: 0.4 * size }], paint };
});

const build: Build = (draft, from, to) => {
  const { a, b } = layersAt(draft, from);
  const flat = () => (distance(from.point, to.point) < 0.1 * draft.span ? [1, 0] : unit(minus(to.point, b.point)));
  const way = draft.isSpatial ? (aimInSpace(draft, from, to) ?? normalAt(from)) : flat();
  const axis = tidy(againstTurn(draft.picture, a.node ?? -1, way)).map((value) => rounded(value, 4));
  draft.add("slider", { a: a.attachment, b: b.attachment, axis, ...(hasHub(b.type) && { turns: true }) });
};

/** The unit vector of its line, in world axes. */
const axisOf = ({ part, pose }: PosedPart): number[] =>
  unit(pose.inWorld(nodeNameOf(part.a), pose.vector(part.axis ?? [1])));

const solid = jointSolid((solid, { fields }, a, b) => {
  const { stage } = solid;
  const [size, axis] = [sizeOf(stage, 6), axisOn(stage, fields.a, fields.axis ?? [1, 0, 0])];
  const travel = dot(minus(b, a), axis);
  const ends = [Math.min(-size, travel - 3 * size), Math.max(size, travel + 3 * size)].map((way) =>
    moved(a, axis, way),
  );
  const axes = [...solid.across(axis, axisOn(stage, fields.b, squareTo(fields.axis ?? [1, 0, 0])[0])), axis];
  solid.block(b, axes, [0.9 * size, 0.9 * size, 1.5 * size], colorOf(fields) ?? stage.palette.rim);
  solid.cord(ends, 0.35 * size, stage.palette.metal);
});

export default {
  drawing: { layer: "guides", figure, solid, orientsSupports: true },
  editing: { repair: (_, now) => closeJoint(now, axisOf(now)) },
  tools: [
    {
      label: "Slider",
      inSpace: { hint: "Drag along a face, the way that its body may slide. Click to slide along the face's normal." },
      icon: icon("M1 12h6M17 12h6M7 7h10v10H7z"),
      key: "4",
      group: "Joints",
      order: 4,
      hint: "Drag from a body or a mass, along the way that it may slide.",
      isPlanar: true,
      gesture: "drag",
      build,
    },
  ],
  preview: (preview, { a, b, axis }) => preview.arrow(b, axis, a),
} satisfies PartModule;
