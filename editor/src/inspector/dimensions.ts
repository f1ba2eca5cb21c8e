import { engine } from "../engine/page-engine";
import type { FieldDeclaration } from "../engine/types";
import { membersOf, withSetting } from "../files/json";
import { declarationOf, membersIn } from "../model/declarations";
import type { Json, JsonObject, Part, Scene } from "../model/scene";
import { isList, isObject } from "../model/scene";
import { isHalfSpace } from "../model/traits";

const letters = ["x", "y", "z"];
const isZero = (vector: Json | undefined): boolean => !isList(vector) || vector.every((value) => value === 0);

/** For each new axis, the old one that it was, or -1 if it is new. What was upright stays so, if it can. */
function axesFor(scene: Scene, count: number): number[] {
  const same = Array.from({ length: count }, (_, axis) => axis);
  const pulled = isList(scene.gravity) ? scene.gravity.flatMap((value, axis) => (value === 0 ? [] : [axis])) : [];
  const [up] = pulled;
  if (pulled.length !== 1 || !isList(scene.gravity)) return same;
  if (scene.gravity.length === 1) return same.map((axis) => (axis === Math.min(count, 2) - 1 ? 0 : -1));
  if (up < count) return same;
  if (count > 1) return same.with(count - 1, up);
  // Something that hangs in one upright line keeps its heights on the rail.
  const across = new Set(scene.parts.flatMap(({ position }) => (isList(position) ? [position[0]] : [])));
  return across.size <= 1 ? [up] : same;
}

/** Outputs and locks name their axes by letter, so they must follow an axis that has a new one. */
function withAxesRenamed(scene: Scene, axes: readonly number[]): Scene {
  if (axes.every((old, axis) => old === axis)) return scene;
  const renamed = (letter: string) => letters[axes.indexOf(letters.indexOf(letter))];
  const ids = new Set(scene.parts.map(({ id }) => id));
  return JSON.parse(JSON.stringify(scene), (key, value) => {
    if (key === "lock" && Array.isArray(value))
      return value.flatMap((name) => (letters.includes(name) ? (renamed(name) ?? []) : name));
    if (typeof value !== "string") return value;
    return value.replace(/\b(\w+)\.([vaf]?)([xyz])\b/g, (output, id, prefix, letter) =>
      ids.has(id) && renamed(letter) ? `${id}.${prefix}${renamed(letter)}` : output,
    );
  });
}

/** A floor that runs along every axis that is left bounds nothing. */
function withoutIdleFloors(scene: Scene): Scene {
  return {
    ...scene,
    parts: scene.parts.filter((part) => !(isHalfSpace(part) && isZero(part.normal ?? scene.gravity))),
  };
}

/** The scene in another number of dimensions: its vectors gain zeros, or lose components. */
export function withDimensions(scene: Scene, count: number): Scene {
  const axes = axesFor(scene, count);
  const resized = (vector: Json, fill: Json = 0): Json =>
    isList(vector) ? axes.map((axis) => vector[axis] ?? fill) : vector;
  const attachment = (value: Json): Json =>
    isObject(value) && value.at !== undefined ? { ...value, at: resized(value.at) } : resized(value);

  const inField = (value: Json, field: FieldDeclaration): Json => {
    const { kind, spatialKind, dimensions, name, members } = field;
    if (dimensions > 0) return value;
    // A spin in the plane is one about z.
    if (kind === "number" && spatialKind === "vector") {
      if (isList(value)) return count === 3 ? value : (value[2] ?? 0);
      return count === 3 ? [0, 0, value] : value;
    }
    if (kind === "vector") return name === "box" ? value : resized(value, name === "counts" ? 1 : 0);
    if (kind === "spacing" && isList(value)) return resized(value, value.at(-1));
    if (kind === "attachment") return attachment(value);
    if (kind === "attachments" && isList(value)) return value.map(attachment);
    if (kind === "link" && isObject(value)) return inObject(value, membersIn(field, value));
    if (kind === "parts" && isList(value)) return (value as Part[]).map(inPart);
    if (kind === "object" && isList(value))
      return value.map((item) => (isObject(item) ? inObject(item, members) : item));
    return kind === "object" && isObject(value) ? inObject(value, members) : value;
  };
  const inObject = (object: JsonObject, fields: readonly FieldDeclaration[]): JsonObject =>
    Object.fromEntries(
      membersOf(object).map(([key, value]) => {
        const field = fields.find(({ name }) => name === key);
        return [key, field ? inField(value, field) : value];
      }),
    );
  const inPart = (part: JsonObject): JsonObject => inObject(part, declarationOf(part.type)?.fields ?? []);

  const resizedScene = inObject(withAxesRenamed(scene, axes), engine.declarations.scene) as Scene;
  return withSetting(withoutIdleFloors(resizedScene), "dimensions", count);
}
