import type { Editing } from "../../document/part-editing";
import { Refusal } from "../../document/refusal";
import type { Point, Projection } from "../../draw/camera";
import type { FigureMaker } from "../../draw/figure";
import { meshes } from "../../draw/meshes";
import { colorOf } from "../../draw/palette";
import type { Pen } from "../../draw/pen";
import { placeAt, polyline, segment } from "../../draw/shapes";
import type { SolidMaker } from "../../draw/solid";
import type { PartLayout, Picture } from "../../engine/picture";
import { upOf } from "../../figures/device";
import { Patch } from "../../figures/space/patch";
import { dot, moved, niceStep, onGrid, rotated, rounded, scaled, unit } from "../../math/vectors";
import type { Part } from "../../model/scene";
import { without } from "../../model/scene";
import type { Build } from "../../painting/draft";
import { icon } from "../../painting/icon";
import type { Preview } from "../../painting/preview";
import type { Grip, PartModule } from "../module";

/** A clear wash over all that is under its surface. */
const figure: FigureMaker = (stage, { fields }) => {
  const { layout, projection } = stage;
  if (fields.level === undefined || Math.hypot(...layout.gravity) === 0) return undefined;
  const up = unit(scaled(layout.gravity, -1));
  const color = colorOf(fields) ?? stage.palette.water;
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

/** It is twice as dense as painted bodies, which so float half out of it. A second click moves its surface. */
const build: Build = (draft, _, to) => {
  const { picture, span } = draft;
  if (!picture.layout.gravity.some(Boolean)) throw new Refusal("Water needs gravity.");
  const [level] = draft.neat([dot(to.point, draft.up)]);
  const present = picture.layout.parts.findIndex(({ type }) => type === "water");
  if (present >= 0) draft.amend(present, { level });
  else if (draft.isSpatial) draft.add("water", { level, density: rounded(2 * draft.massOfVolume(1)) });
  else draft.add("water", { level, density: rounded((2 * draft.massOfArea(span ** 2)) / span ** 3), thickness: span });
};

function grips({ fields: { level = 0 } }: PartLayout, { layout }: Picture, view: Projection): Grip[] {
  const up = unit(scaled(layout.gravity, -1));
  const fieldsAt: Grip["fieldsAt"] = (to, isFree) => ({
    level: onGrid([dot(to, up)], niceStep((isFree ? 0.7 : 7) / view.scale))[0],
  });
  return [{ point: moved(view.centre, up, level - dot(view.centre, up)), fieldsAt }];
}

function previewWater(preview: Preview, { level }: Part): void {
  const { pose, projection } = preview;
  const up = unit(scaled(pose.vector(pose.scene.gravity), -1));
  if (pose.dimensions === 3)
    return void preview.line(new Patch(projection, scaled(up, Number(level)), up, 0.3).rim.points, true);
  const middle = projection.toScreen(moved(projection.centre, up, Number(level) - dot(projection.centre, up)));
  preview.line([-4000, 4000].map((pixels) => moved(middle, rotated(projection.turned(up), Math.PI / 2), pixels)));
}

/** A clear, ruled disc of its surface, which tints what is under it. */
const solid: SolidMaker = (solid, part) => {
  const { stage } = solid;
  const { level } = part.fields;
  if (level === undefined || !stage.layout.gravity.some(Boolean)) return;
  const up = unit(scaled(stage.layout.gravity, -1));
  if (Math.abs(stage.seen(up)[2]) < 0.01) {
    const { outlines, paint } = figure(stage, part) ?? {};
    return void Object.assign(solid, { rim: outlines, caption: paint });
  }
  const color = colorOf(part.fields) ?? stage.palette.water;
  const patch = new Patch(stage.projection, scaled(up, level), up);
  const centre = stage.spotOf(patch.centre);
  const finish = { opacity: 0.35, isUnlit: true };
  solid.along(meshes.sheet(), centre, moved(centre, stage.seen(up)), patch.radius * stage.scale, color, finish);
  solid.rim = [patch.rim];
  solid.backdrop = (pen) => patch.rule(pen, color, 0.25);
};

const extrude: Editing["extrude"] = (water) => without(water, "thickness");

export default {
  traits: { isUnique: true },
  drawing: { layer: "fluids", figure, solid, isBackdrop: true },
  editing: { extrude, transform },
  tools: [
    {
      label: "Water",
      inSpace: { hint: "Click on a face where its surface should be, or drag up from the ground." },
      icon: icon("M2 9q2.5-3 5 0t5 0 5 0 5 0M2 16q2.5-3 5 0t5 0 5 0 5 0"),
      key: "shift+w",
      group: "Ground",
      order: 3,
      hint: "Click where its surface should be.",
      isPlanar: true,
      gesture: "click",
      build,
    },
  ],
  preview: previewWater,
  handles: { grips },
} satisfies PartModule;
