import { selection } from "../document/store";
import { activeTool, chooseTool, presented, whyUnavailable } from "../tools/active";
import { planeTool, selectTool, type Tool, type ToolGroup, toolGroups } from "../tools/catalogue";
import { isSpatial } from "../tools/space/aids";
import { IconButton, keyLabel, tooltip } from "../ui";
import { pressed } from "../ui/Button";
import { CommandButton } from "../ui/CommandButton";

/** A group shows the tool of its that was used last. */
const lastUsed = new Map<ToolGroup, Tool>();

function GroupButton({ group }: { group: ToolGroup }) {
  const isActive = group.tools.includes(activeTool.value);
  if (isActive) lastUsed.set(group, activeTool.value);
  const usable = [lastUsed.get(group), ...group.tools].find((tool) => tool && !whyUnavailable(tool));
  const tool = usable ?? group.tools[0];
  const { icon: Icon } = presented(tool);
  const tip = usable ? group.label : `${group.label}. ${whyUnavailable(tool)}.`;
  return (
    <button
      type="button"
      class={`icon-button tool ${group.label === "Hand" ? "wide-only" : ""}`}
      aria-label={group.label}
      aria-pressed={isActive}
      aria-disabled={!usable}
      onClick={pressed(() => chooseTool(tool))}
      {...tooltip(tip, usable?.key)}
    >
      <Icon size={20} />
      <span class="tool-key wide-only" aria-hidden="true" data-key={keyLabel(tool.key).replace("Shift+", "⇧")} />
    </button>
  );
}

export function Toolbar() {
  return (
    <nav class="panel bar toolbar" aria-label="Tools">
      {toolGroups.map((group) => (
        <GroupButton key={group.label} group={group} />
      ))}
    </nav>
  );
}

function ToolButton({ tool }: { tool: Tool }) {
  const objection = whyUnavailable(tool);
  const { label, icon: Icon } = presented(tool);
  return (
    <button
      type="button"
      class="button quiet"
      aria-pressed={tool === activeTool.value}
      aria-disabled={objection !== undefined}
      aria-keyshortcuts={tool.key}
      onClick={pressed(() => chooseTool(tool))}
      {...tooltip(objection ? `${objection}.` : label, objection ? undefined : tool.key)}
    >
      <Icon size={17} />
      {label}
    </button>
  );
}

/** Under the toolbar: the rest of the tool's group, or what can be done to the selection. */
export function Tray() {
  const group = toolGroups.find(({ tools }) => tools.includes(activeTool.value));
  if (activeTool.value === selectTool && selection.value.size > 0) {
    return (
      <nav class="panel bar tray" aria-label="Selection">
        {["duplicate", "turn", "mirror", "flip", "follow", "delete"].map((id) => (
          <CommandButton key={id} id={id} />
        ))}
      </nav>
    );
  }
  if (!group || group.tools.length < 2) return null;
  return (
    <nav class="panel bar tray" aria-label={`Tools: ${group.label}`}>
      {group.tools
        .filter(({ only }) => only !== (isSpatial.value ? "plane" : "space"))
        .map((tool) => (
          <ToolButton key={tool.label} tool={tool} />
        ))}
    </nav>
  );
}

/** Beside the tray, while painting in space. */
export function Aids() {
  const isPlaneTool = activeTool.value === planeTool;
  if (!isSpatial.value || !(activeTool.value.paints || isPlaneTool)) return null;
  return (
    <nav class="panel bar tray" aria-label="Aids">
      <CommandButton id="mirror-sides" />
      <CommandButton id="mirror-ends" />
      <CommandButton id="weld-to-faces" />
      <IconButton
        icon={planeTool.icon}
        label={planeTool.label}
        shortcut={planeTool.key}
        pressed={isPlaneTool}
        onClick={() => chooseTool(planeTool)}
      />
    </nav>
  );
}
