import { parameters } from "../run/parameters";
import { hasBegun, holdParameter } from "../run/player";
import { isForControl } from "../ui";

const keyName = (key: string): string => (key === " " ? "space" : key.toLowerCase());

/** Holds or lets go every parameter that has this key. */
export function pressKey(key: string, isDown: boolean): void {
  for (const parameter of parameters.peek())
    if (parameter.key !== undefined && keyName(parameter.key) === keyName(key))
      holdParameter(parameter.name, isDown ? (parameter.max ?? 1) : undefined);
}

/** Gives the scene its keys, ahead of the editor's own commands. Returns the function that takes them back. */
export function listenForKeys(): () => void {
  // By the key's place: its letter may differ when it comes up, and the scene may have changed.
  const down = new Map<string, string[]>();
  const up = (code: string): void => {
    for (const name of down.get(code) ?? []) holdParameter(name);
    down.delete(code);
  };
  const allUp = (): void => [...down.keys()].forEach(up);
  const onDown = (event: KeyboardEvent): void => {
    // A Mac sends no key-up while ⌘ is held.
    if (event.metaKey) allUp();
    if (event.ctrlKey || event.metaKey || event.altKey || isForControl(event)) return;
    const keyed = parameters.peek().filter(({ key }) => key !== undefined && keyName(key) === keyName(event.key));
    // Before a run, letters choose tools, and arrows with Shift shove the selection.
    const mayStart = event.key.startsWith("Arrow") && !event.shiftKey;
    if (keyed.length === 0 || !(hasBegun.peek() || mayStart)) return;
    event.preventDefault();
    if (event.repeat) return;
    down.set(
      event.code,
      keyed.map(({ name }) => name),
    );
    pressKey(event.key, true);
  };
  const stop = new AbortController();
  const { signal } = stop;
  addEventListener("keydown", onDown, { capture: true, signal });
  addEventListener("keyup", (event) => up(event.code), { capture: true, signal });
  addEventListener("blur", allUp, { signal });
  return () => stop.abort();
}
