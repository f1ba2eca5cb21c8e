import type { Editing } from "../../document/part-editing";
import type { Point } from "../../draw/camera";
import type { FigureMaker } from "../../draw/figure";
import { colorOf } from "../../draw/palette";
import type { Pen } from "../../draw/pen";
import { placeAt, polyline, segment } from "../../draw/shapes";
import { upOf } from "../../figures/device";
import { Patch } from "../../figures/floor";
import { dot, scaled, unit } from "../../math/vectors";
import type { PartModule } from "../module";

/** A clear wash over all that is under its surface; in space, a ruled patch of that surface. */
const figure: FigureMaker = (stage, { fields }) => {
  const { layout, projection } = stage;
  if (fields.level === undefined || Math.hypot(...layout.gravity) === 0) return undefined;
  const up = unit(scaled(layout.gravity, -1));
  const color = colorOf(fields) ?? stage.palette.water;
  if (layout.dimensions > 2) {
    const patch = new Patch(stage, scaled(up, fields.level), up);
    const rim = patch.rim(1);
    const paint = (pen: Pen) => {
      polyline(pen.begin(), rim).fill(color, 0.16);
      patch.rule(pen, color, 0.18);
    };
    return { outlines: [{ points: [...rim, rim[0]], radius: 4 }], overhang: Infinity, paint };
  }
  const reach = Math.hypot(projection.width, projection.height);
  const place = placeAt([projection.width / 2, projection.height / 2], upOf(stage));
  const level = Math.min((fields.level - dot(up, projection.centre)) * stage.scale, reach);
  const surface: [Point, Point] = [place(level, -reach), place(level, reach)];
  const paint = (pen: Pen) => {
    if (level < -reach) return;
    polyline(pen.begin(), [...surface, place(-reach, reach), place(-reach, -reach)]).fill(color, 0.2);
    segment(pen.begin(), ...surface).stroke(color, 2, 0.9);
  };
  return { outlines: [{ points: surface, radius: 4 }], overhang: Infinity, paint };
};

/** It stays level, and only rises or falls. */
const transform: Editing["transform"] = (water, { pose }, { shift }) => {
  const rise = shift ? -dot(shift, unit(pose.vector(pose.scene.gravity))) : 0;
  if (!rise) return water;
  const [level] = pose.rewritten([water.level ?? 0], [pose.number(water.level ?? 0) + rise]) as readonly number[];
  return { ...water, level };
};

export default {
  traits: { isUnique: true },
  drawing: { layer: "fluids", figure, isBackdrop: true },
  editing: { transform },
} satisfies PartModule;
