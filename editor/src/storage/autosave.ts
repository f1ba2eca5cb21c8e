// Each opened scene has its own slot in storage, and only one tab ever writes to a slot. So neither a link, a
// file nor a second tab can overwrite anything.

import { effect, signal } from "@preact/signals";
import { begin, open, type Work, work } from "../document/store";
import { filesFromBase64, filesToBase64 } from "../files/bytes";
import { upgradedWork } from "../files/upgrade";
import { notify } from "../ui";
import { dropCopies, listSavedWork, loadWork, type SavedWork, type Summary, storeWork } from "./saved-work";
import { recall, remember, wasReloaded } from "./session";
import { holdOpen } from "./tabs";

interface Slot {
  id: string;
  /** Another tab may be writing there, so the first edit moves to a new slot. */
  isBorrowed: boolean;
  isEdited: boolean;
}

interface OpenSlot extends Slot {
  opened: Work;
  latest: Work;
  written?: Work;
  /** As the user last saved it to a file. */
  saved?: Work;
  picture?: string;
}

/** The tab's own copy of its work, for a reload. It leaves out the files if they are too big and the saved work has them. */
type TabCopy = Omit<SavedWork, "files"> & { files?: Record<string, string> };

/** Earlier releases wrote these keys of the session storage too, so they must not change. */
const [slotKey, copyKey] = ["place", "unshelved"];
const delay = 400;
/** How many files and examples that were only looked at stay in the list of recent work. */
const maxCopies = 5;
/** By the work's `opening`. */
const slots = new Map<number, OpenSlot>();

/** False while the browser refuses to store the work. */
let isAutosaving = true;
let isPersistenceAsked = false;
/** The user is to be asked what to do about a full storage. */
export const isStorageFull = signal(false);

let pictureOfWork = (): string | undefined => undefined;

/** Gives the means to draw the open work, for the list of recent work. */
export function illustrateWith(draw: typeof pictureOfWork): void {
  pictureOfWork = draw;
}

const newId = (): string => crypto.getRandomValues(new Uint32Array(3)).join("-");

/** Moving the camera is no edit. */
function isSameWork(a: SavedWork, b: SavedWork): boolean {
  const keys = Object.keys({ ...a.scene, ...b.scene }).filter((key) => key !== "view");
  const [viewOfA, viewOfB] = [a, b].map(({ scene }) => ({ ...scene.view, camera: undefined }));
  const viewKeys = Object.keys({ ...viewOfA, ...viewOfB }) as (keyof typeof viewOfA)[];
  return (
    a.files === b.files &&
    a.original === b.original &&
    keys.every((key) => a.scene[key] === b.scene[key]) &&
    viewKeys.every((key) => viewOfA[key] === viewOfB[key])
  );
}

export function titleOf({ scene, fileName }: SavedWork): string {
  return (typeof scene.name === "string" && scene.name.trim()) || fileName || "Untitled";
}

function slotOf(now: Work): OpenSlot {
  const slot = slots.get(now.opening) ?? {
    id: newId(),
    isBorrowed: false,
    isEdited: false,
    opened: now,
    latest: now,
  };
  slots.set(now.opening, slot);
  slot.latest = now;
  if (isSameWork(now, slot.opened)) return slot;
  if (slot.isBorrowed) Object.assign(slot, { id: newId(), isBorrowed: false, written: undefined });
  slot.isEdited = true;
  return slot;
}

export const currentSlot = (): string => slotOf(work.peek()).id;

/** A file or an example, as it was opened, can be opened again. A link is gone from the address. */
const isCopy = ({ isEdited, latest }: OpenSlot): boolean => !isEdited && !latest.isFromLink;
const isFull = (error: unknown): boolean => error instanceof DOMException && error.name === "QuotaExceededError";

async function write(slot: OpenSlot): Promise<void> {
  const { id, isEdited, latest, written } = slot;
  const { opening: _, ...content } = latest;
  const summary = { id, isEdited, isCopy: isCopy(slot), title: titleOf(latest), parts: latest.scene.parts.length };
  if (latest === work.peek()) slot.picture = pictureOfWork() ?? slot.picture;
  const put = () => storeWork({ ...summary, picture: slot.picture, time: Date.now() }, content);
  await put().catch((error) => (isFull(error) ? dropCopies(0).then(put) : Promise.reject(error)));
  slot.written = latest;
  if (latest === work.peek()) rememberSlot();
  if (!written) await dropCopies(maxCopies);
}

async function autosaveSlot(slot: OpenSlot): Promise<void> {
  if (slot.isBorrowed || slot.written === slot.latest) return;
  try {
    await write(slot);
    if (isCopy(slot)) return;
    isAutosaving = true;
    // Else the browser may clear the storage by itself when the disk runs low.
    if (!isPersistenceAsked) navigator.storage?.persist().catch(() => undefined);
    isPersistenceAsked = true;
  } catch (error) {
    if (isCopy(slot) || !isAutosaving) return;
    isAutosaving = false;
    if (isFull(error)) isStorageFull.value = true;
    else notify("The browser forbids storage, so this work is not autosaved. Save it as a file.", "warning");
  }
}

/** Stores the work, and whatever earlier work of this tab the browser has refused. */
export async function autosave(): Promise<void> {
  const current = slotOf(work.peek());
  await Promise.all([...slots.values()].filter((slot) => slot === current || !isCopy(slot)).map(autosaveSlot));
}

/** Returns whether the browser let it. */
function rememberSlot(): boolean {
  const { id, isBorrowed, isEdited } = slotOf(work.peek());
  remember(copyKey, undefined);
  return remember(slotKey, { id, isBorrowed, isEdited });
}

/** Returns whether a reload would find the work, whatever other tabs do to the saved work meanwhile. */
function rememberTab(): boolean {
  const now = work.peek();
  const hasFiles = slotOf(now).written?.files === now.files;
  const bytes = Object.values(now.files).reduce((sum, { length }) => sum + length, 0);
  const files = hasFiles && bytes > 2 ** 20 ? undefined : filesToBase64(now.files);
  return rememberSlot() && remember(copyKey, { ...now, files });
}

function adopt(slot: Slot, isWritten: boolean): void {
  const now = work.peek();
  slots.set(now.opening, { ...slot, opened: now, latest: now, written: isWritten ? now : undefined });
  holdOpen(slot.id);
}

/** Goes on with what this tab had before it was reloaded. Returns whether there was anything. */
export async function resumeTab(): Promise<boolean> {
  const slot = recall<Slot>(slotKey);
  if (!slot) return false;
  const own = recall<TabCopy>(copyKey);
  const stored = await loadWork(slot.id).catch(() => undefined);
  const found = own ? { ...own, files: own.files ? filesFromBase64(own.files) : (stored?.files ?? {}) } : stored;
  if (!found) {
    notify("The work that this tab had open is no longer in the browser's storage.", "error");
    return false;
  }
  begin(upgradedWork(found));
  const contentOf = (content?: SavedWork) =>
    JSON.stringify([
      content?.scene,
      content?.original,
      Object.values(content?.files ?? {}).map(({ length }) => length),
    ]);
  const isWritten = !own || contentOf(found) === contentOf(stored);
  // A duplicated tab inherits the session, and must not share its slot.
  if (wasReloaded() && !slot.isBorrowed) adopt(slot, isWritten);
  else if (isWritten || (slot.isBorrowed && stored)) adopt({ ...slot, isBorrowed: true }, isWritten);
  else adopt({ ...slot, id: newId(), isBorrowed: false }, false);
  return true;
}

/** Returns whether it was still there. */
export async function reopen({ id, isEdited }: Summary, show = open): Promise<boolean> {
  const found = await loadWork(id).catch(() => undefined);
  if (!found) return false;
  show(upgradedWork(found));
  adopt({ id, isEdited, isBorrowed: true }, true);
  return true;
}

/** Starts a new tab with the work that was edited last. */
export async function resumeLatest(): Promise<boolean> {
  const summaries = await listSavedWork().catch(() => []);
  const latest = summaries.find(({ isEdited }) => isEdited) ?? summaries[0];
  return latest !== undefined && reopen(latest, begin);
}

/** The user has it as a file, so closing the page loses nothing. */
export function markSaved(saved: Work): void {
  slotOf(saved).saved = saved;
}

const isAtRisk = ({ isEdited, isBorrowed, latest, written, saved }: OpenSlot): boolean =>
  isEdited && !isBorrowed && ![written, saved].some((copy) => copy && isSameWork(copy, latest));

export function startAutosave(): void {
  let previous = slotOf(work.peek());
  let isDue = false;
  effect(() => {
    const slot = slotOf(work.value);
    holdOpen(slot.id);
    if (slot.latest.opening !== previous.latest.opening) {
      void autosaveSlot(previous);
      // Undo may have brought back work that was deleted from the saved work meanwhile.
      if (!slot.isBorrowed) slot.written = undefined;
    }
    previous = slot;
    if (isDue) return;
    isDue = true;
    setTimeout(() => {
      isDue = false;
      void autosave();
    }, delay);
  });

  const flush = (): boolean => {
    void autosave();
    return rememberTab();
  };
  document.addEventListener("visibilitychange", () => document.hidden && flush());
  addEventListener("pagehide", flush);
  addEventListener("beforeunload", (event) => {
    const isRemembered = flush();
    const isSafe = isAutosaving && (isRemembered || !isAtRisk(slotOf(work.peek())));
    if (!isSafe && [...slots.values()].some(isAtRisk)) event.preventDefault();
  });
}
