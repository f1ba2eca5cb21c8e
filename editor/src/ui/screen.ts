import { type ReadonlySignal, signal } from "@preact/signals";

function matching(media: string): ReadonlySignal<boolean> {
  const query = globalThis.matchMedia?.(media);
  const matches = signal(query?.matches ?? false);
  query?.addEventListener("change", () => {
    matches.value = query.matches;
  });
  return matches;
}

/** Whether the page has a phone's layout, either way up. Style sheets use the same sizes. */
export const isNarrow = matching("(max-width: 720px), (max-height: 480px)");
/** Whether it is too narrow for a plot between the columns of panels. */
export const isMedium = matching("(max-width: 1100px)");
/** Whether that phone is on its side, so that the panels are beside the machine and not under it. */
export const isSideways = matching("(max-height: 480px) and (min-width: 481px)");
