/**
 * For `touchmove` on whatever a finger drags. Chromium takes a quick drag for a fling even where `touch-action` lets
 * nothing scroll, and then spends the next tap on stopping it.
 */
export function preventFling(event: TouchEvent): void {
  if (event.cancelable) event.preventDefault();
}
