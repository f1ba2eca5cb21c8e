import { computed, signal } from "@preact/signals";
import { Refusal } from "../document/refusal";
import { scene } from "../document/store";
import { gridStep } from "../draw/measures";
import { niceStep, onGrid, rounded, type Vector } from "../math/vectors";
import { type Hit, hitTest, topmostHit } from "../render/hit";
import { hasBegun, picture } from "../run/player";
import { notify } from "../ui";
import type { Overlay } from "../viewport/overlays";
import { currentView, projection } from "../viewport/view";

export interface Pointer {
  /** In the canvas's CSS pixels. */
  x: number;
  y: number;
  isTouch: boolean;
  shift: boolean;
  /** Alt, Ctrl or ⌘ is down, which turns snapping off. */
  isFree: boolean;
  time: number;
  /** The release of a double click's second press. */
  isRepeat?: boolean;
}

/** A tool's state machine. `move` comes both between a press and its release, and while hovering. */
export interface Behaviour {
  press(pointer: Pointer): void;
  move(pointer: Pointer): void;
  release(pointer: Pointer): void;
  /** Drops what is under way, and tells whether there was anything. */
  cancel(): boolean;
  /** The pointer has left the canvas. */
  leave?(): void;
  draw?: Overlay;
}

export const snapsToGrid = signal(true);
/** A CSS cursor that overrides the tool's own. */
export const cursor = signal<string | undefined>(undefined);

/** In pixels: how near a thing must be to be caught. */
export const reachOf = ({ isTouch }: Pointer): number => (isTouch ? 20 : 12);
export const pixelsBetween = (a: Pointer, b: Pointer): number => Math.hypot(a.x - b.x, a.y - b.y);
export const isDrag = (from: Pointer, to: Pointer): boolean => pixelsBetween(from, to) > reachOf(to) / 2;
export const worldOf = ({ x, y }: Pointer): number[] => projection.value.toWorld(x, y);

/** In metres: a step that divides the drawn grid's squares, or else about a pixel. */
export function stepOf(isFree = false): number {
  const { scale } = projection.value;
  if (isFree || !snapsToGrid.value) return niceStep(0.7 / scale);
  const square = gridStep(scale, 90);
  return rounded(square / (square.toExponential(0).startsWith("2") ? 20 : 10));
}
export const snapped = (point: Vector, { isFree }: Pointer): number[] => onGrid(point, stepOf(isFree));

/** The angle, to the nearest 15°. */
export const snappedAngle = (angle: number): number => (Math.round((12 * angle) / Math.PI) * Math.PI) / 12;

const layout = computed(() => picture.value.layout);
const isLayoutCurrent = computed(() =>
  layout.value.parts.every(({ type, name }, index) => {
    const part = scene.value.parts[index];
    return part !== undefined && (type === "" || (type === part.type && (name === type || name === part.id)));
  }),
);
/** Whether the picture's parts have the scene's indices. For a moment after an edit, a run shows the scene before it. */
export const isPictureCurrent = (): boolean => !hasBegun.value || isLayoutCurrent.value;

/** What lies on top; or, `toGrab`, a node before anything else, and from further away. */
export function hitAt(pointer: Pointer, toGrab = false): Hit | undefined {
  if (!isPictureCurrent()) return undefined;
  const [view, reach] = [currentView(), reachOf(pointer)];
  const near = topmostHit(view, pointer.x, pointer.y, reach / 2);
  const node = toGrab ? hitTest(view, pointer.x, pointer.y, reach) : undefined;
  return node?.node === undefined ? near : node;
}

/** Makes an edit; if it is refused, says why. */
export function attempt(edit: () => void): boolean {
  try {
    edit();
    return true;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    notify(error.message, "warning");
    return false;
  }
}
