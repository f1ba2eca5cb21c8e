import type { Editing, PosedPart } from "../../document/part-editing";
import { disc, edgeWidth } from "../../draw/figure";
import { colorOf } from "../../draw/palette";
import type { Pen } from "../../draw/pen";
import { lerp, placeAt, placeFrom, shape, span, trace } from "../../draw/shapes";
import type { Stage } from "../../draw/stage";
import type { PartLayout } from "../../engine/picture";
import { helix, paintCoil, specularOf } from "../../figures/coil";
import { jointFigure, paintTie, sizeOf, spiral } from "../../figures/joint";
import { wireOf } from "../../figures/link";
import { clamp, minus, rounded, tidy } from "../../math/vectors";
import { fieldsOf } from "../../model/declarations";
import { outputOf } from "../../model/geometry";
import { nodeNameOf } from "../../model/nodes";
import type { Json, Part } from "../../model/scene";
import { without } from "../../model/scene";
import type { PartModule } from "../module";

const jaws = [shape("-0.15 -1, -1.15 0, -0.15 1"), shape("0.15 -1, 1.15 0, 0.15 1")];

/** A mount's load is only a size. It counts as compression if it pushes the ends apart. */
function signOfLoad({ picture }: Stage, part: PartLayout): number {
  const read = (name: string) => outputOf(picture, part, name) ?? 0;
  return read("f_x") * read("s_relx") + read("f_y") * read("s_rely") < 0 ? -1 : 1;
}

/** A split diamond, the mark of a mount. One that is rendered has a coil too. */
const figure = jointFigure((stage, part, a, b) => {
  const { palette, weight } = stage;
  const { fields } = part;
  const size = sizeOf(stage, 7);
  const middle = lerp(a, b);
  const isApart = span(a, b) > 1.5 * size;
  const wire = wireOf(stage, colorOf(fields), stage.tint(part.firstLink, signOfLoad(stage, part)), 2.8 * weight);
  const girth =
    fields.radius === undefined ? clamp(0.1 * span(a, b), 5 * weight, 16 * weight) : fields.radius * stage.scale;
  const coil = fields.render && !isApart ? spiral(stage, part, middle, wire) : undefined;
  const centre = fields.render && isApart ? b : middle;
  const paint = (pen: Pen) => {
    if (fields.render && isApart)
      paintCoil(pen, helix(fields, placeFrom(a, b), span(a, b), girth), wire, specularOf(fields));
    else paintTie(pen, stage, a, b);
    coil?.paint(pen);
    pen.begin();
    for (const jaw of jaws) trace(pen, placeAt(centre, stage.facing(fields.a?.node ?? -1), size), jaw).close();
    pen.fill(colorOf(fields) ?? palette.driver).stroke(palette.ink, 0.8 * edgeWidth(weight));
  };
  const line = { points: [a, b], radius: fields.render && isApart ? girth : 0 };
  return { outlines: [disc(centre, 1.2 * size), line, ...(coil?.outlines ?? [])], paint };
});

/** A mount keeps its preload. */
function repairMount(was: PosedPart, now: PosedPart): Part {
  const offsets = ({ part, pose }: PosedPart) => [
    ...minus(pose.point(part.b), pose.point(part.a)),
    pose.frame(nodeNameOf(part.b)).angle - pose.frame(nodeNameOf(part.a)).angle,
  ];
  const growth = minus(offsets(now), offsets(was));
  const changed = ["s_relx0", "s_rely0", "phi_rel0"].flatMap((field, axis) => {
    const size = axis < 2 ? Math.hypot(...now.pose.point(now.part.a)) : 1;
    if (Math.abs(growth[axis]) <= 1e-9 * size) return [];
    return [[field, tidy([now.pose.number(now.part[field]) + growth[axis]], size)[0]]];
  });
  return changed.length > 0 ? { ...now.part, ...Object.fromEntries(changed) } : now.part;
}

/** The bushing that starts with the same springs, dampers and preload. */
const extrude: Editing["extrude"] = (mount, { pose, drawn: { picture, index }, note }) => {
  note("Each mount is now a bushing, whose axes turn with its first end and whose dampers are plain numbers.");
  const { c_x = 1e6, c_y = 1e6, c_phi = 1e4 } = mount;
  const was = pose.scene.parts[index];
  const output = (name: string) => rounded(outputOf(picture, picture.layout.parts[index], name) ?? 0, 9);
  const [first, second] = [was.a, was.b].map((end) => pose.frame(nodeNameOf(end)).angle);
  const rest = [was.s_relx0, was.s_rely0, 0].map((value) => pose.number(value));
  const [twist, ...deflection] = tidy(
    [second - first - pose.number(was.phi_rel0), ...minus([...minus(pose.point(was.b), pose.point(was.a)), 0], rest)],
    picture.layout.size,
  );
  const planar = fieldsOf(mount.type).filter(({ name }) => /^([cmJs]_|zeta|phi_)/.test(name));
  return {
    ...without(
      mount,
      ...planar.map(({ name }) => name),
      "radius",
      "num_windings",
      "N",
      "end_ratio",
      "specular_coefficient",
    ),
    type: "bushing",
    stiffness: [c_x, c_y, c_y],
    damping: [output("d_x"), output("d_y"), output("d_y")],
    rotary_stiffness: c_phi,
    rotary_damping: output("d_phi"),
    ...(first !== 0 && { angle: -first }),
    ...(deflection.some(Boolean) && { deflection }),
    ...(twist !== 0 && { twist: [0, 0, twist] }),
  };
};

/** A bushing gives the load on `b`, and its deflections from rest. */
const spatialOutput: Editing["spatialOutput"] = (output, mount) => {
  const own = (name: string, rest?: Json) =>
    rest === undefined ? `${mount.id}.${name}` : `(${mount.id}.${name} + (${rest}))`;
  const names: Record<string, string | undefined> = {
    f_x: `(-${own("fx")})`,
    f_y: `(-${own("fy")})`,
    tau: `(-${own("tz")})`,
    s_relx: own("dx", mount.s_relx0),
    s_rely: own("dy", mount.s_rely0),
    phi_rel: own("rz", mount.phi_rel0),
  };
  return names[output];
};

export default {
  drawing: { layer: "joints", figure, orientsSupports: true, isNeverFaded: true },
  editing: { extrude, spatialOutput, repair: repairMount },
  handles: { ends: true },
} satisfies PartModule;
