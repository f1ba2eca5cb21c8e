import { signal } from "@preact/signals";
import { engine } from "../engine/page-engine";
import { controlKeys } from "../painting/draft";
import { Dialog, keyLabel } from "../ui";
import { commands } from "../ui/commands";

export const isHelpOpen = signal(false);

type Row = [label: string, keys: string[]];

const headings: Record<string, string> = {
  tools: "Tools",
  history: "Edit",
  selection: "Edit",
  camera: "View",
  help: "View",
  space: "3-D",
  export: "File",
};

const fixedRows: Record<string, Row[]> = {
  Driving: [
    ["Fire rockets", [controlKeys.throttle]],
    ["Open parachutes", [controlKeys.chute]],
    ["Turn wheels and motors, or steer", [controlKeys.left, controlKeys.right]],
    ["Drive in 3-D", [controlKeys.forward, controlKeys.back]],
    ["Release mounts", [controlKeys.release]],
  ],
  Pointer: [
    ["Zoom", ["Wheel", "Pinch"]],
    ["Pan", ["Middle drag", "Two fingers"]],
    ["Orbit in 3-D, or else pan", ["Right drag"]],
    ["Select more", ["shift+Click"]],
    ["Keep to an angle", ["shift+Drag"]],
    ["Do not snap", ["alt+Drag"]],
  ],
};

/** Commands that share a label share a row. */
function sheet(): [string, Row[]][] {
  const sections = new Map<string, Map<string, string[]>>([["Tools", new Map()]]);
  for (const { group, label, keys } of commands.value) {
    if (!keys) continue;
    const heading = headings[group] ?? group[0].toUpperCase() + group.slice(1);
    const rows = sections.get(heading) ?? new Map<string, string[]>();
    sections.set(heading, rows.set(label, [...(rows.get(label) ?? []), keys[0]]));
  }
  const [tools, ...others] = [...sections].map(([heading, rows]): [string, Row[]] => [heading, [...rows]]);
  return [...Object.entries(fixedRows), tools, ...others];
}

/** "Shift+←, Shift+→" is shown as "Shift+←, →". */
const shortened = (keys: string[]): string[] =>
  keys.map((key, index) => keyLabel(index > 0 && key.startsWith("shift+Arrow") ? key.slice(6) : key));

export function Help() {
  if (!isHelpOpen.value) return null;
  const close = () => {
    isHelpOpen.value = false;
  };
  return (
    <Dialog title="Keys" wide onClose={close}>
      <div class="help">
        {sheet().map(([heading, rows]) => (
          <section key={heading}>
            <h3>{heading}</h3>
            <dl>
              {rows.map(([label, keys]) => (
                <div key={label}>
                  <dt>{label}</dt>
                  <dd>
                    {shortened(keys).map((key) => (
                      <kbd key={key}>{key}</kbd>
                    ))}
                  </dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
      <p class="version">Hooke {engine.version}</p>
    </Dialog>
  );
}
