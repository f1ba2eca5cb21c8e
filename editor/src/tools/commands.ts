import {
  CaretsToAxisDashedHorizontal,
  CaretsToAxisDashedVertical,
  ClipboardPaste,
  Copy,
  CopyPlus,
  Crosshair,
  Magnet,
  Redo2,
  RotateCw,
  Scissors,
  SquareDashed,
  Trash2,
  Undo2,
} from "lucide-preact";
import type { Motion } from "../document/motion";
import { canRedo, canUndo, redo, scene, selection, undo } from "../document/store";
import { verticalAxis } from "../draw/camera";
import { nearestAxis, spatialAxes } from "../math/rotations";
import { isTextField } from "../ui";
import { type Command, registerCommands } from "../ui/commands";
import { follow, projection } from "../viewport/view";
import { activeTool, chooseTool } from "./active";
import { snapsToGrid } from "./behaviour";
import { selectTool, tools } from "./catalogue";
import * as editing from "./editing";
import { isSpatial } from "./space/aids";
import { spaceCommands } from "./space/commands";

const { canMove, canTurn, hasSelection } = editing;

/** For browsers that keep their clipboard from a page. */
let lastCopy = "";

function copy(): void {
  lastCopy = editing.copiedText();
  navigator.clipboard?.writeText(lastCopy).catch(() => undefined);
}

function paste(text: string, place?: readonly number[]): void {
  chooseTool(selectTool);
  editing.pasteText(text, place);
}

function listenToClipboard(): void {
  const isOurs = ({ target }: Event) => !isTextField(target) && !document.querySelector("dialog[open]");
  for (const type of ["copy", "cut"] as const) {
    document.addEventListener(type, (event) => {
      if (!isOurs(event) || !hasSelection() || getSelection()?.toString()) return;
      event.preventDefault();
      lastCopy = editing.copiedText();
      event.clipboardData?.setData("text/plain", lastCopy);
      if (type === "cut") editing.deleteSelection();
    });
  }
  document.addEventListener("paste", (event) => {
    if (isOurs(event)) paste(event.clipboardData?.getData("text/plain") ?? "", editing.mouse.place);
  });
}

/** Gives up the stroke; or else the tool; or else the selection. */
function cancelInnermost(): void {
  if (activeTool.peek().behaviour.cancel()) return;
  if (activeTool.peek() === selectTool) selection.value = new Set();
  else chooseTool(selectTool);
}

const afterCancel = (action: () => void) => () => activeTool.peek().behaviour.cancel() || action();
/** In space a turn is about the vertical, and a mirror is along the world's axes. */
function inSpace({ turn, flip }: Motion): Motion {
  const up = verticalAxis(projection.peek().layout);
  return turn ? { turn, axis: up } : { flip: nearestAxis(spatialAxes, flip ? up : editing.screenAxes()[0]) };
}
const about = (motion: Motion) => () =>
  editing.transformSelection({ ...(isSpatial.peek() ? inSpace(motion) : motion), centre: editing.selectionCentre() });
const selecting = (action: () => void) => () => {
  chooseTool(selectTool);
  action();
};

const arrows = { Left: [-1, 0], Right: [1, 0], Up: [0, 1], Down: [0, -1] };
const nudges = Object.entries(arrows).flatMap(([name, [right, up]]) =>
  [1, 10].map(
    (steps): Command => ({
      id: `nudge-${name}-${steps}`,
      label: steps > 1 ? "Shove" : "Nudge",
      group: "selection",
      keys: steps > 1 ? [`shift+Arrow${name}`] : [`Arrow${name}`, `alt+Arrow${name}`],
      repeats: true,
      enabled: canMove,
      run: () => editing.nudge(steps * right, steps * up),
    }),
  ),
);

export function registerToolCommands(): void {
  const hasParts = () => scene.value.parts.length > 0;
  const edit = { group: "edit", enabled: hasSelection };
  const turn = { group: "selection", enabled: canTurn };
  const walk = { group: "selection", enabled: hasParts, repeats: true };
  listenToClipboard();
  // biome-ignore format: a table reads best with one command to a line
  registerCommands([
    ...tools.map((tool) => ({ id: `tool-${tool.label}`, label: tool.label, group: "tools", icon: tool.icon, keys: [tool.key], run: () => chooseTool(tool) })),
    { id: "undo", label: "Undo", group: "history", icon: Undo2, keys: ["mod+z"], repeats: true, enabled: () => canUndo.value, run: afterCancel(undo) },
    { id: "redo", label: "Redo", group: "history", icon: Redo2, keys: ["mod+shift+z", "mod+y"], repeats: true, enabled: () => canRedo.value, run: afterCancel(redo) },
    { id: "cut", label: "Cut", ...edit, icon: Scissors, keys: ["mod+x"], isNative: true, run: () => { copy(); editing.deleteSelection(); } },
    { id: "copy", label: "Copy", ...edit, icon: Copy, keys: ["mod+c"], isNative: true, run: copy },
    { id: "paste", label: "Paste", group: "edit", icon: ClipboardPaste, keys: ["mod+v"], isNative: true, run: async () => paste((await navigator.clipboard?.readText().catch(() => "")) || lastCopy) },
    { id: "select-all", label: "Select all", group: "edit", enabled: hasParts, icon: SquareDashed, keys: ["mod+a"], run: selecting(editing.selectAll) },
    { id: "next-part", label: "Select the next part", ...walk, keys: ["]"], run: selecting(() => editing.selectNext(1)) },
    { id: "previous-part", label: "Select the part before", ...walk, keys: ["["], run: selecting(() => editing.selectNext(-1)) },
    ...nudges,
    ...spaceCommands,
    { id: "duplicate", label: "Duplicate", ...edit, group: "selection", icon: CopyPlus, keys: ["mod+d"], run: () => paste(editing.copiedText()) },
    { id: "turn", label: "Turn by 15°", ...turn, icon: RotateCw, keys: ["shift+r"], repeats: true, run: about({ turn: -Math.PI / 12 }) },
    { id: "turn-back", label: "Turn back by 15°", ...turn, keys: ["shift+e"], repeats: true, run: about({ turn: Math.PI / 12 }) },
    { id: "mirror", label: "Mirror", ...turn, icon: CaretsToAxisDashedVertical, keys: ["shift+h"], run: about({ flip: 0 }) },
    { id: "flip", label: "Flip upside down", ...turn, icon: CaretsToAxisDashedHorizontal, keys: ["shift+v"], run: about({ flip: 1 }) },
    { id: "delete", label: "Delete", ...edit, group: "selection", icon: Trash2, keys: ["Delete", "Backspace"], run: afterCancel(editing.deleteSelection) },
    { id: "escape", label: "Cancel, or select nothing", group: "selection", keys: ["Escape"], run: cancelInnermost },
    { id: "follow", label: "Follow the part", group: "view", icon: Crosshair, keys: ["shift+f"], enabled: () => editing.followable() !== undefined || follow.value !== undefined, checked: editing.isFollowed, run: editing.toggleFollow },
    { id: "snap", label: "Snap to the grid", group: "view", icon: Magnet, keys: ["shift+s"], checked: () => snapsToGrid.value, run: () => { snapsToGrid.value = !snapsToGrid.value; } },
  ]);
}
