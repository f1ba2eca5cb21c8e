// Every tool, in the toolbar's groups. Those that paint come from the part modules.

import { signal } from "@preact/signals";
import { Hand, Layers2, MousePointer2, Scissors } from "lucide-preact";
import { partModules } from "../parts";
import { type PartTool, toolGroupLabels } from "../parts/module";
import type { Behaviour } from "./behaviour";
import { clickTool, dragTool } from "./drag-tool";
import { knife } from "./knife";
import { select } from "./select";
import { workPlaneTool } from "./space/work-plane";
import { strokeTool } from "./stroke-tool";

export interface Tool extends Pick<PartTool, "label" | "icon" | "key" | "hint" | "isPlanar" | "only" | "inSpace"> {
  /** The type of part whose module it comes from. A tool that paints needs a scene of at most three dimensions. */
  paints?: string;
  behaviour: Behaviour;
}

export interface ToolGroup {
  label: string;
  tools: readonly Tool[];
}

function behaviourOf(tool: PartTool): Behaviour {
  switch (tool.gesture) {
    case "click":
      return clickTool(tool.build);
    case "drag":
    case "link":
      return dragTool(tool.build, { isLink: tool.gesture === "link", isShape: tool.isShape });
    default:
      return strokeTool(tool.build, tool.gesture === "outline");
  }
}

const paintingTools = [...partModules]
  .flatMap(([type, { tools = [] }]) => tools.map((tool) => ({ ...tool, paints: type, behaviour: behaviourOf(tool) })))
  .sort((a, b) => (a.order ?? Number.MAX_VALUE) - (b.order ?? Number.MAX_VALUE));

/** Counts them, so that the tool that was in use before can come back. */
export const strokesOfPlaneTool = signal(0);

export const selectTool: Tool = {
  label: "Select",
  icon: MousePointer2,
  key: "v",
  hint: "Click a part to change it, or drag it to move it.",
  behaviour: select(),
};
const handTool: Tool = {
  label: "Hand",
  icon: Hand,
  key: "h",
  hint: "Drag to look around, or grab a mass and throw it.",
  behaviour: select(true),
};
const knifeTool: Tool = {
  label: "Knife",
  icon: Scissors,
  key: "x",
  hint: "Swipe across links to cut them. Click a part to erase it.",
  behaviour: knife(),
};

export const planeTool: Tool = {
  label: "Work plane",
  icon: Layers2,
  key: "shift+l",
  hint: "Drag up or down to move the plane that you paint on. Click a face to lay it there, or the ground to put it back.",
  only: "space",
  behaviour: workPlaneTool(() => strokesOfPlaneTool.value++),
};

const alone = (tool: Tool): ToolGroup => ({ label: tool.label, tools: [tool] });

export const toolGroups: readonly ToolGroup[] = [
  alone(selectTool),
  alone(handTool),
  ...toolGroupLabels.map((label) => ({ label, tools: paintingTools.filter(({ group }) => group === label) })),
  alone(knifeTool),
];

export const tools: readonly Tool[] = [...toolGroups.flatMap((group) => group.tools), planeTool];
