// A scene file as plain data. It is never changed in place: an edit makes a new one that shares the rest.

export type Json = null | boolean | number | string | readonly Json[] | JsonObject;
export interface JsonObject {
  readonly [key: string]: Json | undefined;
}

export interface Part extends JsonObject {
  readonly type: string;
  readonly id?: string;
}

export interface Scene extends JsonObject {
  readonly hooke: number;
  readonly name?: string;
  readonly description?: string;
  readonly dimensions?: number | string;
  readonly parameters?: JsonObject;
  readonly tables?: JsonObject;
  readonly signals?: JsonObject;
  readonly states?: JsonObject;
  readonly parts: readonly Part[];
  /** A list of objects, unless the user has made a mistake. `changesOf` reads it. */
  readonly changes?: Json;
  readonly run?: JsonObject;
  readonly record?: readonly string[];
  /** The editor's own: `camera`, `follow`, `plots` and `show`. The engine ignores it. */
  readonly view?: JsonObject;
}

/** The format that the editor holds and writes. */
export const formatVersion = 2;

/** A page to paint on. `realtime` plays whatever is painted, heaps and all, without stalling. */
export const emptyScene: Scene = {
  hooke: formatVersion,
  gravity: [0, -9.81],
  parts: [{ type: "ground", id: "ground", contact: { friction: 0.8 } }],
  run: { method: "realtime" },
};

export const emptySpace: Scene = {
  hooke: formatVersion,
  dimensions: 3,
  parts: emptyScene.parts,
  run: emptyScene.run,
  gravity: [0, 0, -9.81],
};

export function without<T extends JsonObject>(object: T, ...keys: string[]): T {
  return Object.fromEntries(Object.entries(object).filter(([key]) => !keys.includes(key))) as T;
}

export const isObject = (value: Json | undefined): value is JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const isList = (value: Json | undefined): value is readonly Json[] => Array.isArray(value);

export const changesOf = ({ changes }: Scene): JsonObject[] => (isList(changes) ? changes.filter(isObject) : []);

/** Each part has a line of its own, so that a problem's line tells the part even if it has no id. */
export function textOf({ parts, view: _, ...rest }: Scene): string {
  const lines = parts.map((part) => JSON.stringify(part)).join(",\n");
  return `{"parts": [\n${lines}\n]${Object.keys(rest).length > 0 ? "," : ""}${JSON.stringify(rest).slice(1)}`;
}

/** The maps whose keys are names that expressions use. */
export const sections = ["parameters", "tables", "signals", "states"] as const;
export type Section = (typeof sections)[number];

export const definitionsOf = (scene: Scene): JsonObject =>
  Object.fromEntries(sections.flatMap((section) => (isObject(scene[section]) ? Object.entries(scene[section]) : [])));
