import { signal } from "@preact/signals";
import type { Icon } from "./Button";
import { isForControl, matchesKey } from "./keys";

export interface Command {
  id: string;
  label: string;
  /** "file", "export", "edit", "view" and "space" are in the menu. Every command with keys is on the help sheet. */
  group: string;
  icon?: Icon;
  /** Such as "mod+s", "shift+r", "Space" or "?"; see ui/keys.ts. */
  keys?: readonly string[];
  /** These three may read signals. */
  enabled?: () => boolean;
  checked?: () => boolean;
  /** Whether it is in the menu and has a button. By default it is. */
  isShown?: () => boolean;
  /** Holding its key down runs it again and again. */
  repeats?: boolean;
  /** The browser turns its keys into an event of its own, such as `paste`, so they are only shown. */
  isNative?: boolean;
  run: () => unknown;
}

export const commands = signal<readonly Command[]>([]);

/** A command replaces any that has its id. */
export function registerCommands(added: readonly Command[]): void {
  commands.value = [...commands.peek().filter(({ id }) => !added.some((other) => other.id === id)), ...added];
}

export const findCommand = (id: string): Command | undefined => commands.value.find((command) => command.id === id);
export const isEnabled = (command: Command): boolean => command.enabled?.() ?? true;

export function runCommand(id: string): void {
  const command = findCommand(id);
  if (command && isEnabled(command)) command.run();
}

/** A listener that comes earlier, such as that of the scene's own keys, keeps a key by `preventDefault`. */
export function runCommandForKey(event: KeyboardEvent): void {
  if (event.defaultPrevented) return;
  const isControls = isForControl(event);
  const command = commands.value.find(
    (candidate) =>
      !candidate.isNative &&
      candidate.keys?.some((key) => matchesKey(key, event)) &&
      // Saving and opening work even while typing.
      (!isControls || (candidate.group === "file" && (event.ctrlKey || event.metaKey))) &&
      isEnabled(candidate),
  );
  if (!command) return;
  event.preventDefault();
  if (!event.repeat || command.repeats) command.run();
}
