// Each thing opened has a place of its own on the shelf, and only one tab ever writes to a place. So neither a link, a
// file nor a second tab can overwrite anything.

import { effect, signal } from "@preact/signals";
import { begin, open, type Work, work } from "../document/store";
import { notify } from "../ui";
import { filesFromBase64, filesToBase64 } from "./bytes";
import { recall, remember } from "./session";
import { type KeptWork, type Label, listShelf, putOnShelf, takeFromShelf, tidyShelf } from "./shelf";

interface Place {
  id: string;
  /** Another tab may be writing there, so the first edit moves to a new place. */
  isBorrowed: boolean;
  isEdited: boolean;
}

interface Kept extends Place {
  opened: Work;
  written?: Work;
}

/** Work that the shelf had not yet taken when the page closed. */
type Unshelved = Omit<KeptWork, "files"> & { files?: Record<string, string> };

const delay = 400;
const places = new Map<number, Kept>();
let lastSaved: Work | undefined;

/** False while the browser refuses to store the work. */
const isAutosaving = signal(true);

const newId = (): string => crypto.getRandomValues(new Uint32Array(3)).join("-");

/** Looking round a scene is no edit. */
function isSameWork(a: KeptWork, b: KeptWork): boolean {
  const keys = Object.keys({ ...a.scene, ...b.scene }).filter((key) => key !== "view");
  return a.files === b.files && a.original === b.original && keys.every((key) => a.scene[key] === b.scene[key]);
}

export function titleOf({ scene, fileName }: KeptWork): string {
  return (typeof scene.name === "string" && scene.name.trim()) || fileName || "Untitled";
}

function placeOf(now: Work): Kept {
  const place = places.get(now.opening) ?? { id: newId(), isBorrowed: false, isEdited: false, opened: now };
  places.set(now.opening, place);
  if (isSameWork(now, place.opened)) return place;
  if (place.isBorrowed) Object.assign(place, { id: newId(), isBorrowed: false, written: undefined });
  place.isEdited = true;
  return place;
}

export const currentPlace = (): string => placeOf(work.peek()).id;

/** Gives whether the work is now on the shelf. */
export async function shelve(now = work.peek()): Promise<boolean> {
  const place = placeOf(now);
  const { id, isEdited, isBorrowed, written } = place;
  if (isBorrowed || written === now) return true;
  const { opening: _, ...kept } = now;
  try {
    await putOnShelf({ id, isEdited, title: titleOf(now), parts: now.scene.parts.length, time: Date.now() }, kept);
    place.written = now;
    isAutosaving.value = true;
    if (now === work.peek()) rememberTab();
    if (!written) await tidyShelf();
  } catch {
    if (!isEdited) return false;
    if (isAutosaving.peek())
      notify(
        "The browser's storage is full or forbidden, so this work is not autosaved. Save it as a file.",
        "warning",
      );
    isAutosaving.value = false;
  }
  return place.written === now;
}

/** Gives whether a reload would find the work. */
function rememberTab(): boolean {
  const now = work.peek();
  const { id, isBorrowed, isEdited, written } = placeOf(now);
  remember("unshelved", undefined);
  const isKnown = remember("place", { id, isBorrowed, isEdited });
  if (written === now) return isKnown;
  return remember("unshelved", { ...now, files: written?.files === now.files ? undefined : filesToBase64(now.files) });
}

function adopt(place: Place, isWritten: boolean): void {
  const now = work.peek();
  places.set(now.opening, { ...place, opened: now, written: isWritten ? now : undefined });
}

/** Goes on with what this tab had before it was reloaded. Gives whether there was anything. */
export async function resumeTab(): Promise<boolean> {
  const place = recall<Place>("place");
  if (!place) return false;
  const unshelved = recall<Unshelved>("unshelved");
  const shelved = await takeFromShelf(place.id).catch(() => undefined);
  const files = unshelved?.files ? filesFromBase64(unshelved.files) : (shelved?.files ?? {});
  const found = unshelved ? { ...unshelved, files } : shelved;
  if (!found) return false;
  begin(found);
  // A duplicated tab inherits the session, and must not share its place.
  const [arrival] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  const isWritten = !unshelved || JSON.stringify(unshelved.scene) === JSON.stringify(shelved?.scene);
  if (arrival?.type === "reload") adopt(place, !unshelved);
  else if (isWritten || place.isBorrowed) adopt({ ...place, isBorrowed: true }, !unshelved);
  else adopt({ ...place, id: newId() }, false);
  return true;
}

/** Gives whether it was still there. */
export async function reopen({ id, isEdited }: Label, show = open): Promise<boolean> {
  const found = await takeFromShelf(id).catch(() => undefined);
  if (!found) return false;
  show(found);
  adopt({ id, isEdited, isBorrowed: true }, true);
  return true;
}

/** Starts a new tab with the work that was edited last. */
export async function resumeLatest(): Promise<boolean> {
  const labels = await listShelf().catch(() => []);
  const latest = labels.find(({ isEdited }) => isEdited) ?? labels[0];
  return latest !== undefined && reopen(latest, begin);
}

/** The user has it as a file, so closing the page loses nothing. */
export function markSaved(saved: Work): void {
  lastSaved = saved;
}

export function startAutosave(): void {
  let previous = work.peek();
  let isDue = false;
  effect(() => {
    const now = work.value;
    placeOf(now);
    if (now.opening !== previous.opening) void shelve(previous);
    previous = now;
    if (isDue) return;
    isDue = true;
    setTimeout(() => {
      isDue = false;
      void shelve();
    }, delay);
  });

  const flush = (): boolean => {
    void shelve();
    return rememberTab();
  };
  document.addEventListener("visibilitychange", () => document.hidden && flush());
  addEventListener("pagehide", flush);
  addEventListener("beforeunload", (event) => {
    const now = work.peek();
    const isRemembered = flush();
    const { isEdited, written } = placeOf(now);
    const hasCopy = [written, lastSaved].some((copy) => copy && isSameWork(copy, now));
    if (isEdited && !hasCopy && !(isRemembered && isAutosaving.peek())) event.preventDefault();
  });
}
