// "Make it 3-D": a planar scene as one in space that moves as it did. It lies in the plane z = 0, so x and y keep their
// meanings in every formula.

import { type Extrusion, editingOf } from "../document/part-editing";
import { Pose } from "../document/pose";
import { nameGiver } from "../document/references";
import { Refusal } from "../document/refusal";
import { changeWork, sketch, type Work, work } from "../document/store";
import { frontYaw, Projection } from "../draw/camera";
import { fitCamera, savedCamera } from "../draw/fit";
import { median } from "../draw/plan";
import { engine } from "../engine/page-engine";
import type { Picture } from "../engine/picture";
import { rounded } from "../math/vectors";
import { declarationOf, fieldsOf, outputsIn } from "../model/declarations";
import { reachOf } from "../model/geometry";
import {
  emptyScene,
  emptySpace,
  isList,
  isObject,
  type Json,
  type Part,
  type Scene,
  textOf,
  without,
} from "../model/scene";
import { hasFrame, isBody, isGenerator, isPrescribed } from "../model/traits";
import { reset } from "../run/player";
import { notify } from "../ui";
import { withDimensions } from "./dimensions";

/** What the declarations tell: an angle becomes a turn about z, and so does an axis that space requires. */
function withAxes(part: Part): Part {
  const fields = fieldsOf(part.type);
  let next = part;
  if (fields.some(({ name, defaultNote }) => name === "axis" && defaultNote === "required in 3-D"))
    next = { ...next, axis: [0, 0, 1] };
  const { angle, lock, deflection } = part;
  if (angle !== undefined && fields.some(({ name, dimensions }) => name === "angle" && dimensions === 2)) {
    const turn =
      isPrescribed(part.type) && typeof angle === "string"
        ? { rotation: [0, 0, angle] }
        : { orientation: { axis: [0, 0, 1], angle } };
    next = { ...without(next, "angle"), ...turn };
  }
  if (isList(lock)) next = { ...next, lock: lock.map((name) => (name === "angle" ? "orientation" : name)) };
  if (isGenerator(part) && isList(deflection))
    next = { ...next, deflection: deflection.flatMap((value, index) => (index % 2 ? [value, 0] : [value])) };
  return next;
}

function mapStrings<Value extends Json | undefined>(value: Value, change: (text: string) => string): Value {
  const mapped = (_: string, item: unknown) => (typeof item === "string" ? change(item) : item);
  return value === undefined ? value : JSON.parse(JSON.stringify(value), mapped);
}

/** Outputs take their names in space. An angle that a formula reads is integrated, since a yaw does not count turns. */
function withOutputsRenamed(scene: Scene, pose: Pose): Scene {
  const giveName = nameGiver(scene);
  const angles = new Map<string, string>();
  const renamed = (isShown: boolean) => (text: string) =>
    text.replace(/([\p{L}_][\p{L}\p{N}_]*)\.(\w+)/gu, (whole, id: string, output: string) => {
      const part = pose.scene.parts.find((other) => other.id === id);
      if (!part) return whole === "momentum.angular" ? "momentum.angular_z" : whole;
      const own = editingOf(part.type).spatialOutput?.(output, part);
      if (own !== undefined || !hasFrame(part.type)) return own ?? whole;
      if (output !== "angle") return output === "angular_velocity" ? `${id}.wz` : whole;
      if (!isShown && !angles.has(id)) angles.set(id, giveName(`${id}_angle`, true));
      return isShown ? `${id}.yaw` : String(angles.get(id));
    });
  const { record, view } = scene;
  const next = mapStrings(without(scene, "record", "view", "name", "description"), renamed(false));
  const states = [...angles].map(([id, name]) => [name, { start: pose.frame(id).angle, rate: `${id}.wz` }]);
  return {
    ...scene,
    ...next,
    ...(states.length > 0 && { states: { ...next.states, ...Object.fromEntries(states) } }),
    ...(record && { record: mapStrings(record, renamed(true)) }),
    ...(view && { view: mapStrings(view, renamed(true)) }),
  };
}

/** Drops the records and plots of outputs that a part no longer has. */
function withoutLostOutputs(scene: Scene, notes: Set<string>): Scene {
  const isKept = (entry: Json) =>
    [...JSON.stringify(entry).matchAll(/([\p{L}_][\p{L}\p{N}_]*)\.(\w+)/gu)].every(([whole, id, output]) => {
      const part = scene.parts.find((other) => other.id === id);
      const exists = !part || isGenerator(part) || outputsIn(part.type, 3).some(({ name }) => name === output);
      if (!exists) notes.add(`There is no ${whole} in space, so it is no longer recorded.`);
      return exists;
    });
  const [record, plots] = [scene.record?.filter(isKept), scene.view?.plots];
  const rest = record?.length ? { ...scene, record } : without(scene, "record");
  return isList(plots) ? { ...rest, view: { ...rest.view, plots: plots.filter(isKept) } } : rest;
}

/** A lattice's nodes gain a third index. */
function withNodesRenamed(scene: Scene): Scene {
  const ids = scene.parts.flatMap(({ id, counts }) => (id !== undefined && counts ? id : []));
  const name = /([\p{L}_][\p{L}\p{N}_]*?)(_\d+_\d+)(?![\p{L}\p{N}_])/gu;
  return mapStrings(scene, (text) =>
    text.replace(name, (whole, id: string) => (ids.includes(id) ? `${whole}_0` : whole)),
  );
}

/** Throws a `Refusal` if a part has no counterpart in space. The notes say what may move otherwise. */
export function extruded(
  { scene, files }: Pick<Work, "scene" | "files">,
  drawn: Picture,
): Pick<Work, "scene" | "files"> & { notes: string[] } {
  if (textOf(without(scene, "name")) === textOf(emptyScene))
    return { scene: { ...without(scene, "view"), ...emptySpace }, files, notes: [] };
  const pose = new Pose(scene, files);
  const layouts = drawn.layout.parts;
  const notes = new Set<string>();
  const nextFiles = { ...files };
  const thickness = layouts.map(({ fields }) => fields.thickness).find(Boolean);
  const typical = median(layouts.filter(({ type }) => isBody(type)).map(reachOf)) || 0.1 * drawn.layout.size || 1;
  const resized = withDimensions(scene, 3);
  if (resized.parts.length !== scene.parts.length)
    throw new Refusal("Give the ground a normal, or the scene gravity, first.");
  const parts = resized.parts.map((part, index) => {
    const extrusion: Extrusion = {
      pose,
      drawn: { picture: drawn, index },
      depth: Number(thickness ?? rounded(0.8 * typical)),
      isDepthFixed: thickness !== undefined,
      note: (text) => notes.add(text),
      addFile(stem, extension, text) {
        let path = `${stem}.${extension}`;
        for (let count = 2; path in nextFiles; count++) path = `${stem}${count}.${extension}`;
        nextFiles[path] = new TextEncoder().encode(text);
        return path;
      },
    };
    const next = editingOf(part.type).extrude?.(part, extrusion) ?? part;
    const { dimensions = [] } = declarationOf(next.type) ?? {};
    if (dimensions.length > 0 && !dimensions.includes(3))
      throw new Refusal(`A ${part.type} exists only in the plane. Delete it first.`);
    return withAxes(next);
  });
  const next = withoutLostOutputs(withOutputsRenamed(withNodesRenamed({ ...resized, parts }), pose), notes);
  const picture = engine.sketch({ text: textOf(next), files: nextFiles });
  const { layout, problems } = picture;
  const [problem] = problems;
  if (problem) throw new Refusal(`It cannot be made 3-D. ${problem.part ? `${problem.part}: ` : ""}${problem.message}`);
  // With no gravity z is up, and the machine lies flat.
  const orbit = layout.gravity.some(Boolean)
    ? { yaw: rounded(frontYaw(layout) - 0.45, 4), pitch: 0.3 }
    : { yaw: 0, pitch: 1 };
  const fitted = () => savedCamera(new Projection(fitCamera(picture, 800, 500, {}, orbit), 800, 500, layout));
  const camera = isObject(scene.view?.camera) ? { ...scene.view.camera, ...orbit } : fitted();
  return { scene: { ...next, view: { ...next.view, camera } }, files: nextFiles, notes: [...notes] };
}

/** Returns whether it could. */
export function makeSpatial(): boolean {
  try {
    const { notes, ...next } = extruded(work.peek(), sketch.peek());
    // A run cannot go on in another number of dimensions.
    reset();
    changeWork({ ...work.peek(), ...next });
    if (notes.length > 0) notify(notes.join(" "), "warning");
    return true;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    notify(error.message, "warning");
    return false;
  }
}
