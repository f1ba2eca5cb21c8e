// What the canvas shows, and from where.

import { computed, signal } from "@preact/signals";
import { partOnLine, scene, selection, setView, sketch } from "../document/store";
import { type Camera, type Insets, Projection } from "../draw/camera";
import { fitCamera, restoredCamera, savedCamera } from "../draw/fit";
import { isObject } from "../model/scene";
import { isBlank } from "../model/traits";
import { type DrawOptions, defaultOptions, type View } from "../render/scene";
import { fault, hasBegun, picture, trails } from "../run/player";
import { theme } from "../ui/theme";

export const camera = signal<Camera>({ centre: [0, 2], scale: 100, yaw: 0.5, pitch: 0.4 });
/** In CSS pixels. */
export const canvasSize = signal({ width: 800, height: 600 });
/** How far the panels reach in from each edge. */
export const insets = signal<Insets>({});
export const hovered = signal<number | undefined>(undefined);

const layout = computed(() => picture.value.layout);
export const projection = computed(
  () => new Projection(camera.value, canvasSize.value.width, canvasSize.value.height, layout.value),
);

/** The id of the part that the camera follows during a run. */
export const follow = computed(() => {
  const id = scene.value.view?.follow;
  return typeof id === "string" ? id : undefined;
});
export const setFollow = (id: string | undefined): void => setView("follow", id);

const savedOptions = computed(() => scene.value.view?.show);
export const show = computed<DrawOptions>(() => ({
  ...defaultOptions,
  ...(isObject(savedOptions.value) ? savedOptions.value : {}),
  editing: !hasBegun.value,
}));

export function setShow(option: keyof DrawOptions, isShown: boolean): void {
  const saved = savedOptions.peek();
  setView("show", { ...(isObject(saved) ? saved : {}), [option]: isShown });
}

const faulty = computed(() => {
  const parts = [fault.value?.part, ...sketch.value.problems.map(({ line }) => partOnLine(line))];
  return new Set(parts.filter((part) => part !== undefined));
});

export function currentView(): View {
  return {
    picture: picture.value,
    projection: projection.value,
    theme: theme.value,
    options: show.value,
    selected: selection.value,
    hovered: hovered.value === undefined ? undefined : new Set([hovered.value]),
    faulty: faulty.value,
    trails: show.value.trails ? trails.value : undefined,
    insets: insets.value,
  };
}

let saveTimer: ReturnType<typeof setTimeout> | undefined;

/** Moves the camera at the user's wish. The scene keeps it, unless a run has taken the machine elsewhere. */
export function moveCamera(next: Camera): void {
  camera.value = next;
  clearTimeout(saveTimer);
  saveTimer = setTimeout(saveCamera, 400);
}

export function saveCamera(): void {
  if (!hasBegun.peek()) setView("camera", savedCamera(projection.peek(), insets.peek()));
}

export function fitView(): void {
  const { width, height } = canvasSize.peek();
  moveCamera(fitCamera(picture.peek(), width, height, insets.peek(), camera.peek()));
}

/** A metre is 100 pixels, and the origin is low down, with room under it for the keys' buttons. */
function emptyPageCamera(): Camera {
  const { height } = canvasSize.peek();
  const ground = 20 * Math.floor(Math.min(0.75 * height, height - (insets.peek().bottom ?? 0) - 64) / 20);
  // In space it shows the back of a machine that will go along x, where a rocket goes.
  if (sketch.peek().layout.dimensions === 3) return { centre: [0, 0, 0.5], scale: 100, yaw: -0.6, pitch: 0.5 };
  return { ...camera.peek(), centre: [0, (ground - height / 2) / 100], scale: 100 };
}

/** Goes to the scene's own camera, or else one that fits it. */
export function restoreCamera(): void {
  const { width, height } = canvasSize.peek();
  clearTimeout(saveTimer);
  const saved = scene.peek().view?.camera;
  const isEmptyPage = saved === undefined && isBlank(scene.peek()) && [2, 3].includes(sketch.peek().layout.dimensions);
  camera.value = isEmptyPage ? emptyPageCamera() : restoredCamera(saved, sketch.peek(), width, height, insets.peek());
}
