// What one tab remembers through a reload. The writes are synchronous, so they can be made as the page closes.

export function recall<Value>(key: string): Value | undefined {
  try {
    return JSON.parse(sessionStorage.getItem(`hooke.${key}`) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

/** False if the storage is full or forbidden. Undefined forgets. */
export function remember(key: string, value: unknown): boolean {
  try {
    sessionStorage.removeItem(`hooke.${key}`);
    if (value !== undefined) sessionStorage.setItem(`hooke.${key}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/** A hash, to remember in place of a long text. */
export function fingerprint(text: string): number {
  let hash = text.length;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 16777619);
  return hash;
}

const startMark = "hooke.starting";
/** Milliseconds. A younger mark is that of a tab which is starting beside this one. */
const timeout = 5000;

/**
 * Marks the page as starting, and returns whether the last one never finished because its work hung or crashed it. The
 * mark is in the storage that tabs share, since that page's own may be gone.
 */
export function markStarting(isStarting: boolean): boolean {
  try {
    const since = Number(localStorage.getItem(startMark) ?? Number.NaN);
    if (isStarting) localStorage.setItem(startMark, String(Date.now()));
    else localStorage.removeItem(startMark);
    return Date.now() - since > timeout;
  } catch {
    return false;
  }
}

export function wasReloaded(): boolean {
  const [arrival] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  return arrival?.type === "reload";
}
