// A shortcut is written "mod+shift+z": any of mod (Ctrl, or ⌘), alt and shift, then a `KeyboardEvent.key` or "Space".

const isApple = /Mac|iPhone|iPad/.test(globalThis.navigator?.platform ?? "");

const names: Record<string, string> = {
  mod: isApple ? "⌘" : "Ctrl",
  alt: isApple ? "⌥" : "Alt",
  shift: "Shift",
  " ": "Space",
  arrowleft: "←",
  arrowright: "→",
  arrowup: "↑",
  arrowdown: "↓",
  escape: "Esc",
};

const pieces = (shortcut: string): string[] => shortcut.split(/\+(?=.)/);

/** As it is shown: "Ctrl+Shift+Z". */
export function keyLabel(shortcut: string): string {
  return pieces(shortcut)
    .map((piece) => names[piece.toLowerCase()] ?? piece.charAt(0).toUpperCase() + piece.slice(1))
    .join("+");
}

/** A letter of another alphabet stands for the Latin one in its place. */
function keyOf({ key = "", code = "" }: KeyboardEvent): string {
  if (key === " ") return "space";
  return (/^(?![a-z])\p{L}$/iu.test(key) && code.startsWith("Key") ? code.slice(3) : key).toLowerCase();
}

export function matchesKey(shortcut: string, event: KeyboardEvent): boolean {
  const wanted = pieces(shortcut.toLowerCase());
  const key = wanted.at(-1) ?? "";
  if (keyOf(event) !== key) return false;
  const hasMod = event.ctrlKey || event.metaKey;
  // Which signs and digits need Shift or AltGr, which may come as Ctrl and Alt, depends on the keyboard's layout.
  if (/^[^a-z]$/.test(key)) return wanted.includes("mod") === (hasMod && !event.altKey);
  return (
    wanted.includes("mod") === hasMod &&
    wanted.includes("alt") === event.altKey &&
    wanted.includes("shift") === event.shiftKey
  );
}

/** Whether the focused control has its own use for this key. */
export function isForControl(event: KeyboardEvent): boolean {
  const target = event.target;
  if (!(target instanceof HTMLElement)) return false;
  // A dialog has the keys even if its focused button has gone.
  if (document.querySelector("dialog:modal") || target.closest("dialog, [role=menu]") || isTextField(target))
    return true;
  if (target.matches("input")) return /^(Arrow|Home|End|Page|Enter| )/.test(event.key);
  return target.matches("button, a, summary") && (event.key === " " || event.key === "Enter");
}

export function isTextField(target: EventTarget | null): boolean {
  const fields = "textarea, select, input:not([type=range], [type=checkbox], [type=radio], [type=color], [type=file])";
  return target instanceof HTMLElement && (target.isContentEditable || target.matches(fields));
}
