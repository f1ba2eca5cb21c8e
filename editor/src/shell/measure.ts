import { computed } from "@preact/signals";
import { opening, selection, sketch } from "../document/store";
import { type Insets, panned } from "../draw/camera";
import { clearedCamera } from "../draw/fit";
import { picture } from "../run/player";
import { activeTool } from "../tools/active";
import { selectionBox } from "../tools/editing";
import { isNarrow, isSideways } from "../ui";
import { camera, canvasSize, insets, projection, restoreCamera } from "../viewport/view";

const isUpright = (): boolean => isNarrow.peek() && !isSideways.peek();

/** Tells the canvas its size, and how much of it the panels cover. */
function measure(page: HTMLElement): void {
  const { clientWidth: width, clientHeight: height } = page;
  const boxes = (selector: string) =>
    [...page.querySelectorAll(selector)]
      .map((element) => element.getBoundingClientRect())
      .filter((box) => box.height > 0);
  // A folded card leaves the view under it free.
  const isFolded = (box: DOMRect) => box.height < 60;
  const side = (slot: string) => (isUpright() ? [] : boxes(`${slot} > *`).filter((box) => !isFolded(box)));
  const above = isNarrow.peek() ? [] : boxes(".slot:is(.left, .right) > :only-child").filter(isFolded);
  const below = boxes(
    `.play-row > *, ${isSideways.peek() ? ".key-pad" : isUpright() ? ".slot > *" : ".slot.dock > *"}`,
  );
  const [left, right] = isSideways.peek() ? [[], side(".slot")] : [side(".slot.left"), side(".slot.right")];
  const next = {
    left: Math.max(0, ...left.map((box) => box.right)),
    right: Math.max(0, ...right.map((box) => width - box.left)),
    top: Math.max(
      0,
      ...above.map((box) => box.bottom),
      ...boxes(".corner").map((box) => box.bottom),
      ...boxes(".toolbar").map((box) => box.bottom + (isSideways.peek() ? 0 : 28)),
    ),
    bottom: Math.max(0, ...below.map((box) => height - box.top)),
  };
  page.style.setProperty("--covered-below", `${next.bottom}px`);
  if (JSON.stringify(next) !== JSON.stringify(insets.peek())) insets.value = next;
  if (width > 0 && height > 0 && (width !== canvasSize.peek().width || height !== canvasSize.peek().height)) {
    canvasSize.value = { width, height };
  }
}

/** On a phone an open sheet covers half of the view, so the machine, or the selection, makes way for it. Returns how far down. */
function shiftViewAbove(covered: number): number {
  const { top = 0, bottom = 0 } = insets.peek();
  if (!isUpright() || Math.abs(covered) < 100) return 0;
  const view = projection.peek();
  const box = selectionBox();
  const down = box ? (top + view.height - bottom - box.top - box.bottom) / 2 : -covered / 2;
  camera.value = panned(view, 0, down);
  return down;
}

/**
 * The machine makes way for the panels that the user asks for. It stays put for those that come with painting or
 * selecting, or it would move from under the pointer.
 */
function makeWay(page: HTMLElement, before: Insets): void {
  const isAskedFor = page.querySelector(".plots, .analysis, .lesson, .inspector-body") !== null;
  if (isAskedFor && selection.peek().size === 0 && !activeTool.peek().paints)
    camera.value = clearedCamera(projection.peek(), picture.peek(), before, insets.peek());
}

/** Also frames each scene that is opened, changes its dimensions or is turned with the phone. Returns how to stop. */
export function observeLayout(page: HTMLElement): () => void {
  const observer = new ResizeObserver(() => {
    const before = insets.peek();
    measure(page);
    const { top = 0, bottom = 0 } = before;
    const down = shiftViewAbove((insets.peek().bottom ?? 0) - bottom);
    // What was in sight has moved with the view.
    if (insets.peek() !== before) makeWay(page, { ...before, top: top + down, bottom: bottom - down });
  });
  for (const element of [page, ...page.querySelectorAll(".slot, .play-row, .toolbar")]) observer.observe(element);
  // On a phone's side the keys float, so they come and go without resizing anything.
  const keys = new MutationObserver(() => measure(page));
  for (const element of page.querySelectorAll(".playing")) keys.observe(element, { childList: true });
  const frame = () => {
    measure(page);
    restoreCamera();
  };
  const framing = computed(() => `${opening.value} ${sketch.value.layout.dimensions} ${isSideways.value}`);
  const unsubscribe = framing.subscribe(() => {
    frame();
    requestAnimationFrame(frame);
  });
  return () => {
    observer.disconnect();
    keys.disconnect();
    unsubscribe();
  };
}
