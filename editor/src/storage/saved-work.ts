// The browser's store of recent work, in IndexedDB. Every call may reject: storage can be full or forbidden.

import type { Work } from "../document/store";
import { openInTabs } from "./tabs";

export type SavedWork = Omit<Work, "opening">;

/** What the list of recent work shows, kept apart so that listing reads no big scene. */
export interface Summary {
  id: string;
  title: string;
  parts: number;
  time: number;
  /** False for a file, link or example just as it was opened. */
  isEdited: boolean;
  /** It is a file or an example as it was opened, so dropping it loses nothing. */
  isCopy?: boolean;
  /** A small image, as a data URL. */
  picture?: string;
}

const timeout = 3000;

let opened: Promise<IDBDatabase> | undefined;

function result<Value>(request: IDBRequest<Value>): Promise<Value> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

function connect(): Promise<IDBDatabase> {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open("hooke", 1);
    request.onupgradeneeded = () => {
      request.result.createObjectStore("labels", { keyPath: "id" });
      request.result.createObjectStore("works");
    };
    result(request).then(resolve, reject);
    setTimeout(() => reject(new Error("The browser's storage does not answer.")), timeout);
  });
}

async function stores(mode: IDBTransactionMode) {
  try {
    opened ??= connect();
    const transaction = (await opened).transaction(["labels", "works"], mode);
    return { transaction, labels: transaction.objectStore("labels"), works: transaction.objectStore("works") };
  } catch (error) {
    opened = undefined;
    throw error;
  }
}

function committed(transaction: IDBTransaction): Promise<void> {
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve();
    transaction.onabort = () => reject(transaction.error);
    // Without this a page that is closing would lose the write.
    transaction.commit();
  });
}

/** The newest first. */
export async function listSavedWork(): Promise<Summary[]> {
  const labels = await result<Summary[]>((await stores("readonly")).labels.getAll());
  return labels.sort((a, b) => b.time - a.time);
}

export async function loadWork(id: string): Promise<SavedWork | undefined> {
  return result<SavedWork | undefined>((await stores("readonly")).works.get(id));
}

export async function storeWork(label: Summary, work: SavedWork): Promise<void> {
  const { transaction, labels, works } = await stores("readwrite");
  works.put(work, label.id);
  labels.put(label);
  await committed(transaction);
}

export async function deleteSavedWork(ids: readonly string[]): Promise<void> {
  const { transaction, labels, works } = await stores("readwrite");
  for (const id of ids) {
    labels.delete(id);
    works.delete(id);
  }
  await committed(transaction);
}

/** Drops all but the latest `kept` copies, sparing those that a tab has open. Only the user removes anything else. */
export async function dropCopies(kept: number): Promise<void> {
  const old = (await listSavedWork()).filter(({ isCopy }) => isCopy).slice(kept);
  const inUse = old.length > 0 ? await openInTabs() : undefined;
  if (inUse) await deleteSavedWork(old.map(({ id }) => id).filter((id) => !inUse.has(id)));
}
