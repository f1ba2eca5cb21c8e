import { computed, effect, signal, untracked } from "@preact/signals";
import { opening, selection, sketch } from "../document/store";
import { hasBegun } from "../run/player";
import { notify } from "../ui";
import { selectTool, strokesOfPlaneTool, type Tool } from "./catalogue";
import { symmetry } from "./space/aids";

export const activeTool = signal<Tool>(selectTool);

const dimensions = computed(() => sketch.value.layout.dimensions);

/** Why a tool does not suit the scene, if it does not. */
export function whyUnavailable({ paints, isPlanar, only }: Tool): string | undefined {
  if (paints && dimensions.value > 3) return "Scenes of four dimensions and above are not painted; use the JSON view";
  if (only === "space" && dimensions.value !== 3) return "It needs three dimensions";
  if (only === "plane" && dimensions.value === 3) return "It paints only in the plane";
  return isPlanar && dimensions.value === 1 ? "It needs two dimensions" : undefined;
}

/** A tool with the label, the hint and the icon that it has in the scene's number of dimensions. */
export const presented = (tool: Tool): Tool => (dimensions.value === 3 ? { ...tool, ...tool.inSpace } : tool);

let previousTool = selectTool;

export function chooseTool(tool: Tool): void {
  const objection = whyUnavailable(tool);
  if (objection) notify(`${tool.label}: ${objection}.`);
  if (objection || tool === activeTool.peek()) return;
  activeTool.peek().behaviour.cancel();
  activeTool.peek().behaviour.leave?.();
  previousTool = activeTool.peek();
  activeTool.value = tool;
  if (tool.paints) selection.value = new Set();
}

/** Whoever opens a scene or presses play expects a drag to grab, and not to paint. */
export function startTools(): void {
  const toSelect = () => untracked(() => chooseTool(selectTool));
  opening.subscribe(toSelect);
  opening.subscribe(() => {
    symmetry.value = { sides: false, ends: false };
  });
  strokesOfPlaneTool.subscribe((count) => count > 0 && untracked(() => chooseTool(previousTool)));
  hasBegun.subscribe((begun) => begun && activeTool.peek().paints && toSelect());
  effect(() => {
    if (whyUnavailable(activeTool.value)) toSelect();
  });
}
