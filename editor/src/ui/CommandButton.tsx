import { IconButton } from ".";
import { findCommand, isEnabled } from "./commands";

export function CommandButton({ id, class: name }: { id: string; class?: string }) {
  const command = findCommand(id);
  if (!command?.icon || command.isShown?.() === false) return null;
  return (
    <IconButton
      icon={command.icon}
      label={command.label}
      shortcut={command.keys?.[0]}
      pressed={command.checked?.()}
      disabled={!isEnabled(command)}
      class={name}
      onClick={command.run}
    />
  );
}
