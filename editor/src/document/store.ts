import { batch, computed, signal } from "@preact/signals";
import { engine } from "../engine/page-engine";
import { EngineError, type Files, type Sketch, type Source } from "../engine/types";
import { matchParts } from "../model/matching";
import { emptyScene, formatVersion, isObject, type JsonObject, type Scene, textOf } from "../model/scene";

/** All that the user would lose if the page were closed. */
export interface Work {
  readonly scene: Scene;
  readonly files: Files;
  /** The text that the scene was read from, whose comments and layout a save keeps. */
  readonly original?: string;
  readonly fileName?: string;
  /** The paths that the opened file named, which its owner keeps beside it. */
  readonly ownPaths?: readonly string[];
  /** The name of the lesson that it belongs to. */
  readonly lesson?: string;
  readonly isFromLink?: boolean;
  /** The texts before and after a migration that was made while some of the scene's files were missing. */
  readonly upgrade?: { from: string; to: string };
  /** The same through edits, and different for each thing opened. */
  readonly opening: number;
}

const current = signal<Work>({ scene: emptyScene, files: {}, opening: 0 });
const earlier = signal<readonly Work[]>([]);
const later = signal<readonly Work[]>([]);
let lastGesture: string | undefined;
let openings = 0;

export const work = computed(() => current.value);
export const scene = computed(() => current.value.scene);
export const opening = computed(() => current.value.opening);
export const canUndo = computed(() => earlier.value.length > 0);
export const canRedo = computed(() => later.value.length > 0);

/** Indices in the scene's `parts`. */
export const selection = signal<ReadonlySet<number>>(new Set());

const files = computed(() => current.value.files);
const text = computed(() => textOf(scene.value));

/** What the engine is given. A change of `view` alone does not touch it. */
export const source = computed<Source>(() => ({ text: text.value, files: files.value }));
/** The scene as drawn, with its problems. */
export const sketch = computed<Sketch>(() => {
  try {
    return engine.sketch(source.value);
  } catch (error) {
    if (!(error instanceof EngineError)) throw error;
    // A scene too big for the browser has nothing to draw, and must stay open to be corrected.
    const blank = engine.sketch({
      text: textOf({ hooke: formatVersion, parts: scene.peek().parts.map(() => ({ type: "" })) }),
      files: {},
    });
    const { message } = error.problems[0] ?? error;
    return { ...blank, problems: [{ file: "", line: 0, part: "", field: "", message, text: message }], warnings: [] };
  }
});

/** A field of a part or a parameter painted during a run, which differs between the machine at rest and in motion. */
export interface LiveField {
  field: string;
  /** What the scene holds. Once that is edited, the run takes the edit. */
  written: JsonObject[string];
  live: JsonObject[string];
}

/** By the part's id or the parameter's name, until the run is reset. */
export const liveFields = signal<ReadonlyMap<string, readonly LiveField[]>>(new Map());

/** The scene with the parts painted during this run placed where they were painted. */
const liveScene = computed<Scene>(() => {
  if (liveFields.value.size === 0) return scene.value;
  const inRun = <Entry extends JsonObject>(name: string, entry: Entry): Entry => {
    const fields = liveFields.value
      .get(name)
      ?.filter(({ field, written }) => JSON.stringify(entry[field]) === JSON.stringify(written));
    return fields ? { ...entry, ...Object.fromEntries(fields.map(({ field, live }) => [field, live])) } : entry;
  };
  const { parts, parameters } = scene.value;
  const entries = Object.entries(parameters ?? {}).map(([name, entry]) => [
    name,
    isObject(entry) ? inRun(name, entry) : entry,
  ]);
  return {
    ...scene.value,
    parts: parts.map((part) => inRun(part.id ?? "", part)),
    ...(isObject(parameters) && { parameters: Object.fromEntries(entries) }),
  };
});
const liveText = computed(() => (liveFields.value.size === 0 ? text.value : textOf(liveScene.value)));
/** What a run that has begun is given as an edit. */
export const liveSource = computed<Source>(() => ({ text: liveText.value, files: files.value }));

/** The index of the part on a line of `source`; undefined for the scene's own settings. */
export function partOnLine(line: number): number | undefined {
  return line >= 2 && line - 2 < scene.peek().parts.length ? line - 2 : undefined;
}

function show(next: Work): void {
  const [chosen, before] = [[...selection.peek()], scene.peek().parts];
  if (next.opening !== opening.peek()) selection.value = new Set();
  else if (chosen.length > 0 && next.scene.parts !== before) {
    const matches = matchParts(before, next.scene.parts);
    if (chosen.some((index) => matches[index] !== index))
      selection.value = new Set(chosen.map((index) => matches[index]).filter((index) => index >= 0));
  }
  current.value = next;
}

/** Replaces the work, undoably. Successive changes in one `gesture`, such as a drag, are undone as one. */
export function changeWork(next: Work, gesture?: string): void {
  batch(() => {
    if (gesture === undefined || gesture !== lastGesture) earlier.value = [...earlier.value, current.value];
    lastGesture = gesture;
    later.value = [];
    show(next);
  });
}

export function change(next: Scene, gesture?: string): void {
  if (next !== scene.peek()) changeWork({ ...current.peek(), scene: next }, gesture);
}

export function endGesture(): void {
  lastGesture = undefined;
}

/** Sets one key of the scene's `view`. That is saved, and is no step to undo. */
export function setView(key: string, value: NonNullable<Scene["view"]>[string]): void {
  const now = current.peek();
  current.value = { ...now, scene: { ...now.scene, view: { ...now.scene.view, [key]: value } } };
}

/** Changes one key of the `view` here and in every step to undo or redo, so that neither takes the change away. */
export function changeViewThroughout(key: string, changed: (old: JsonObject[string]) => JsonObject[string]): void {
  const altered = (step: Work): Work => {
    const { view } = step.scene;
    return step.opening === opening.peek()
      ? { ...step, scene: { ...step.scene, view: { ...view, [key]: changed(view?.[key]) } } }
      : step;
  };
  batch(() => {
    earlier.value = earlier.value.map(altered);
    later.value = later.value.map(altered);
    current.value = altered(current.value);
  });
}

/** Starts on something else. Undo brings back what was there. */
export function open(next: Omit<Work, "opening">): void {
  changeWork({ ...next, opening: ++openings });
}

/** Undoing an edit leaves the camera and the drawing options alone. */
function withPresentView(next: Work): Work {
  if (next.opening !== opening.value || !scene.value.view) return next;
  const { camera, show } = scene.value.view;
  const view = { ...next.scene.view, ...(camera ? { camera } : {}), ...(show ? { show } : {}) };
  return { ...next, scene: { ...next.scene, view } };
}

/** What the page starts with, before which there is nothing to undo. */
export function begin(first: Omit<Work, "opening">): void {
  current.value = { ...first, opening: ++openings };
}

function travel(from: typeof earlier, to: typeof earlier): void {
  const next = from.value.at(-1);
  if (next === undefined) return;
  batch(() => {
    from.value = from.value.slice(0, -1);
    to.value = [...to.value, current.value];
    endGesture();
    show(withPresentView(next));
  });
}

export const undo = (): void => travel(earlier, later);
export const redo = (): void => travel(later, earlier);
