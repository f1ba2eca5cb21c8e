import { Check, Menu as MenuIcon } from "lucide-preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { IconButton, keyLabel } from "../ui";
import { type Command, commands, isEnabled } from "../ui/commands";

const columns = [
  { file: "File", export: "Export", help: "Help" },
  { edit: "Edit", view: "View", space: "3-D" },
];

const itemsOf = (group: string): Command[] =>
  commands.value.filter((command) => command.group === group && command.isShown?.() !== false);

function Item({ command, close }: { command: Command; close: () => void }) {
  const { icon: Icon, label, keys } = command;
  const isChecked = command.checked?.();
  const role = isChecked === undefined ? { role: "menuitem" } : { role: "menuitemcheckbox", "aria-checked": isChecked };
  function run(): void {
    if (isChecked === undefined) close();
    command.run();
  }
  return (
    <button type="button" {...(role as object)} disabled={!isEnabled(command)} onClick={run}>
      <span class="menu-icon">{Icon && <Icon size={16} />}</span>
      <span class="menu-label">{label}</span>
      {keys && (
        <span class="menu-key wide-only" aria-hidden="true">
          {keyLabel(keys[0])}
        </span>
      )}
      {isChecked !== undefined && <span class="menu-icon">{isChecked && <Check size={16} />}</span>}
    </button>
  );
}

function List({ close }: { close: (keepsFocus?: boolean) => void }) {
  const list = useRef<HTMLDivElement>(null);
  const items = () => [...(list.current?.querySelectorAll<HTMLElement>("button:enabled") ?? [])];

  useLayoutEffect(() => {
    items()[0]?.focus();
    const onPress = ({ target }: Event) => list.current?.parentElement?.contains(target as Node) || close();
    addEventListener("pointerdown", onPress, true);
    return () => removeEventListener("pointerdown", onPress, true);
  }, []);
  function onKeyDown(event: KeyboardEvent): void {
    const at = items().indexOf(document.activeElement as HTMLElement);
    const next = { ArrowDown: (at + 1) % items().length, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
    if (event.key === "Escape" || event.key === "Tab") close(true);
    else if (next === undefined) return;
    else items().at(next)?.focus();
    event.preventDefault();
  }
  return (
    <div ref={list} class="menu panel" role="menu" aria-label="Menu" onKeyDown={onKeyDown}>
      {columns.map((column) => (
        <div key={Object.keys(column)[0]}>
          {Object.entries(column)
            .filter(([group]) => itemsOf(group).length > 0)
            .map(([group, title]) => (
              // biome-ignore lint/a11y/useSemanticElements: a menu's groups are no fieldsets
              <div key={group} role="group" aria-label={title} data-title={title}>
                {itemsOf(group).map((command) => (
                  <Item key={command.id} command={command} close={close} />
                ))}
              </div>
            ))}
        </div>
      ))}
    </div>
  );
}

export function Menu() {
  const [isOpen, setOpen] = useState(false);
  const holder = useRef<HTMLDivElement>(null);
  function close(keepsFocus = false): void {
    setOpen(false);
    if (keepsFocus) holder.current?.querySelector("button")?.focus();
  }
  return (
    <div ref={holder} class="menu-holder">
      <IconButton icon={MenuIcon} label="Menu" expanded={isOpen} onClick={() => setOpen(!isOpen)} />
      {isOpen && <List close={close} />}
    </div>
  );
}
