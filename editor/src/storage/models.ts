// What the editor makes of a robot or a solid, beyond what `hooke import` does.

import { nameGiver } from "../document/references";
import { Refusal } from "../document/refusal";
import { engine } from "../engine/page-engine";
import type { Diagnostic, Files, Imported } from "../engine/types";
import { baseName } from "../files/paths";
import { sceneText } from "../files/write";
import { cross3, dot, rounded } from "../math/vectors";
import { partsNamedBy } from "../model/declarations";
import { verticesOf } from "../model/polyhedra";
import { emptySpace, type JsonObject, type Scene, textOf, without } from "../model/scene";

const noteOn = (file: string, message: string): Diagnostic => ({
  file,
  line: 0,
  part: "",
  field: "",
  message,
  text: message,
});

/** Per second. A joint cannot jump, so it goes to its slider at this rate, and starts from rest. */
const servoRate = 8;

/** Each free joint gets a slider over its range, and a servo that follows that. Its `effort` is what holds it. */
function withJointSliders(imported: Imported): Imported {
  const scene: Scene = JSON.parse(imported.text);
  const giveName = nameGiver({ ...scene, parts: [] });
  const followers = scene.parts.flatMap((part) => partsNamedBy(part).slice(1));
  const parameters: Record<string, JsonObject> = {};
  const efforts = new Map<string, string>();
  const parts = scene.parts.map((part) => {
    const { id = "", min, max } = part;
    const coordinate = ["angle", "travel"].find((name) => typeof part[name] === "number");
    if (!coordinate || part.motion !== undefined) return part;
    // Limits and friction would take an unknown share of the effort, or lock the servo of a joint that this one mimics.
    const free = without(part, "min", "max", "friction");
    if (followers.includes(id)) return free;
    const [value, reach] = [Number(part[coordinate]), coordinate === "angle" ? Math.PI : 1];
    const name = giveName(`${id}_${coordinate}`, true);
    const written = coordinate === "angle" ? `${rounded((180 * value) / Math.PI, 15)} deg` : `${value} m`;
    parameters[name] = {
      value: written,
      min: Math.min(Number(min ?? value - reach), value),
      max: Math.max(Number(max ?? value + reach), value),
    };
    efforts.set(`${id}.${coordinate}`, `${id}.effort`);
    return {
      ...free,
      speed: `${servoRate} * smoothstep(t, 0, 0.2) * (${name} - ${id}.${coordinate})`,
    };
  });
  if (efforts.size === 0) return imported;
  const record = scene.record?.flatMap((output) => [output, efforts.get(output) ?? []].flat());
  const message =
    "each joint follows its slider while the scene plays, without limits or friction. Clear a joint's speed to let it swing";
  // It plays on without end, in a view that holds all that it can reach.
  const { size } = engine.sketch({ text: imported.text, files: {} }).layout;
  const view = {
    camera: { centre: [0, 0, rounded(0.25 * size)], size: [2.2, 1.8].map((times) => rounded(times * size)) },
  };
  const text = sceneText({ ...without(scene, "run", "parts"), parameters, parts, record, view });
  return { ...imported, text, assumed: [...imported.assumed, noteOn("", message)] };
}

/** A browser gives a file's name and not its folder, so each mesh is looked for by the last part of its path. */
export function robotModel(urdf: string, files: Files): Imported | undefined {
  const found = (path: string) =>
    Object.keys(files).find((name) => name.toLowerCase() === baseName(path).toLowerCase());
  const text = engine
    .decodeText(files[urdf])
    .replace(/(?<=\bfilename\s*=\s*["'])[^"']*/g, (path) => found(path) ?? path);
  const imported = engine.importModel({ ...files, [urdf]: new TextEncoder().encode(text) }, [urdf]);
  return imported && withJointSliders(imported);
}

const waterDensity = 1000;
/** A model that is more units long than this is taken to be in millimetres, as CAD programs write them. */
const longestInMetres = 10;

/** One rigid body, the convex hull of an STL or OBJ file, on a ground. */
export function solidModel(file: string, bytes: Uint8Array): Imported {
  const sceneWith = (fields: JsonObject): Scene => ({
    ...emptySpace,
    name: file.replace(/\.\w+$/, ""),
    parts: [...emptySpace.parts, { type: "body", id: "model", ...fields, solid: true }],
  });
  const { layout, problems } = engine.sketch({
    text: textOf(sceneWith({ mass: 1, shape: { hull: file } })),
    files: { [file]: bytes },
  });
  const surface = layout.parts.at(-1)?.surface;
  if (problems.length > 0 || !surface) throw new Refusal(problems[0]?.message ?? "it encloses no space.");
  const vertices = verticesOf(surface);
  const reach = (axis: number, side: number) =>
    vertices.reduce((most, vertex) => Math.max(most, side * vertex[axis]), 0);
  const scale = [0, 1, 2].some((axis) => reach(axis, 1) + reach(axis, -1) > longestInMetres) ? 0.001 : 1;
  let volume = 0;
  for (const [first, ...others] of surface.faces.map((face) => face.map((corner) => vertices[corner])))
    for (let last = 1; last < others.length; last++) volume += dot(first, cross3(others[last - 1], others[last])) / 6;
  const mass = rounded(waterDensity * volume * scale ** 3, 4);
  // An OBJ has y up, as it does when it is opened as a shell.
  const isYUp = /\.obj$/i.test(file);
  const body = {
    mass,
    position: [0, 0, rounded(reach(isYUp ? 1 : 2, -1) * scale, 9)],
    ...(isYUp && { orientation: { axis: [1, 0, 0], angle: "90 deg" } }),
    shape: { hull: file, ...(scale !== 1 && { scale }) },
  };
  const assumed = [
    `its lengths are in ${scale === 1 ? "metres" : "millimetres"}, and ${isYUp ? "y" : "z"} is up`,
    `it is as dense as water, which makes ${mass} kg`,
  ];
  return {
    text: textOf(sceneWith(body)),
    nodes: 1,
    links: 0,
    warnings: [],
    parts: [],
    leftOut: [noteOn(file, "hollows and dents: a body is the convex hull of its file")],
    assumed: assumed.map((message) => noteOn(file, message)),
  };
}
