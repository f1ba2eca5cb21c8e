// Which part after an edit is which part before it. The rules are those of the engine's `Run.edit`.

import type { Owner } from "./owners";
import { indexByName, ownerFor } from "./owners";
import { type Part, without } from "./scene";

/**
 * For each item of `before`, its index in `after`; -1 if it is gone. Items pair by each key in turn, where they have
 * one, and last by their place if the lists are of one length.
 */
export function matchItems<Item>(
  before: readonly Item[],
  after: readonly Item[],
  keys: readonly ((item: Item) => unknown)[],
): number[] {
  const matches = before.map(() => -1);
  const isTaken = after.map(() => false);
  const byPlace = (_: Item, place: number) => (before.length === after.length ? place : undefined);
  for (const keyOf of [...keys, byPlace] as (typeof byPlace | (typeof keys)[number])[]) {
    const waiting = new Map<unknown, number[]>();
    for (let to = after.length - 1; to >= 0; to--) {
      const key = isTaken[to] ? undefined : keyOf(after[to], to);
      if (key !== undefined && !waiting.get(key)?.push(to)) waiting.set(key, [to]);
    }
    for (let from = 0; from < before.length && waiting.size > 0; from++) {
      const to = matches[from] < 0 ? waiting.get(keyOf(before[from], from))?.pop() : undefined;
      if (to !== undefined) [matches[from], isTaken[to]] = [to, true];
    }
  }
  return matches;
}

const contentOf = (part: Part): string => JSON.stringify(without(part, "id"));

export const matchParts = (before: readonly Part[], after: readonly Part[]): number[] =>
  matchItems(before, after, [(part) => part, ({ id }) => id, contentOf]);

export interface Renaming {
  from: string;
  to: string;
  suffixes?: Owner["suffixes"];
}

export function renamingsBetween(before: readonly Part[], after: readonly Part[]): Renaming[] {
  return matchParts(before, after).flatMap((index, former) => {
    const [{ id: from, suffixes }, to] = [ownerFor(before[former]), after[index]?.id];
    const isRenamed = typeof from === "string" && typeof to === "string" && from !== to;
    return isRenamed && contentOf(before[former]) === contentOf(after[index]) ? [{ from, to, suffixes }] : [];
  });
}

export const reversed = (renamings: readonly Renaming[]): Renaming[] =>
  renamings.map(({ from, to, suffixes }) => ({ from: to, to: from, suffixes }));

/** Returns the new name of a part, of what it generates ("rope_2") or of an output ("rope_2.y"). */
export function renamer(renamings: readonly Renaming[]): (name: string) => string {
  const ownerOf = indexByName(renamings.map(({ from, suffixes }) => ({ id: from, suffixes })));
  const renamed = (name: string, owner: number | undefined) =>
    owner === undefined ? name : renamings[owner].to + name.slice(renamings[owner].from.length);
  return (name) => {
    const owner = ownerOf(name) ?? ownerOf(name.replace(/\.\w*$/, ""));
    // Else it may be an expression of outputs.
    return owner !== undefined
      ? renamed(name, owner)
      : name.replace(/[\p{L}_][\p{L}\p{N}_]*(?=\.\p{L})/gu, (id) => renamed(id, ownerOf(id)));
  };
}
