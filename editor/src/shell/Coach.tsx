// Leads a newcomer through a first machine, choosing each tool in turn.

import { computed, signal } from "@preact/signals";
import { X } from "lucide-preact";
import { useLayoutEffect } from "preact/hooks";
import { open, opening, sketch } from "../document/store";
import type { PartLayout, Picture } from "../engine/picture";
import { partOfNode } from "../model/geometry";
import { neighboursOf } from "../model/nodes";
import { emptySpace } from "../model/scene";
import { isBody } from "../model/traits";
import { hasBegun } from "../run/player";
import { activeTool, chooseTool } from "../tools/active";
import { selectTool, tools } from "../tools/catalogue";
import { isSpatial, symmetry } from "../tools/space/aids";
import { IconButton } from "../ui";
import { WithKeys } from "./Hint";

const carSteps = [
  { tool: "Box", count: 1, text: "Drag out a long, low box above the ground." },
  { tool: "Wheel", count: 2, text: "Click near each of its two lower corners, for wheels." },
  { tool: "Rocket", count: 1, text: "Click on its left end, for a rocket." },
  { tool: "Parachute", count: 1, text: "Click there again, for a parachute." },
  {
    tool: "Select",
    count: 1,
    text: "Hold [ArrowUp] to fire the rocket, then [ArrowDown] for the parachute.",
  },
];

const roverSteps = [
  { tool: "Box", count: 1, text: "Drag out a long chassis on the ground, from corner to corner." },
  {
    tool: "Wheel",
    count: 4,
    text: "Click near each end of its long side. The mirror puts wheels on the far side too.",
  },
  { tool: "Rocket", count: 1, text: "Click on the middle of its near end, for a rocket." },
  { tool: "Parachute", count: 1, text: "Click there again, for a parachute." },
  {
    tool: "Select",
    count: 1,
    text: "Hold [ArrowUp] to go, steer with [ArrowLeft] and [ArrowRight], and brake with [ArrowDown].",
  },
];

const steps = computed(() => (isSpatial.value ? roverSteps : carSteps));

/** The opening that is being coached. */
const coached = signal<number | undefined>(undefined);
export const isCoaching = computed(() => coached.value === opening.value);
const toolNamed = (name: string) => tools.find(({ label }) => label === name) ?? selectTool;

/** Whether a part is a body, or is on one: a wheel that missed the box does not count. */
function isOnBody(picture: Picture, { type, fields, firstNode }: PartLayout): boolean {
  const hosts = fields.on ? [fields.on.node] : neighboursOf(picture.layout, firstNode);
  return isBody(type) || hosts.some((node) => isBody(picture.layout.parts[partOfNode(picture, node) ?? -1]?.type));
}

const paintedWith = (tool: string) => sketch.value.layout.parts.filter(({ type }) => type === toolNamed(tool).paints);
const step = computed(() =>
  steps.value.findIndex(
    ({ tool, count }) => paintedWith(tool).filter((part) => isOnBody(sketch.value, part)).length < count,
  ),
);

export function startCoach(): void {
  coached.value = opening.peek();
}

export function startRoverCoach(): void {
  if (!isSpatial.peek()) open({ scene: emptySpace, files: {} });
  symmetry.value = { sides: true, ends: false };
  startCoach();
}

function stopCoach(): void {
  coached.value = undefined;
}

export function Coach() {
  const { tool, text } = steps.value.at(step.value) ?? carSteps[0];
  const isDriving = tool === "Select" && hasBegun.value;
  const hasMissed = paintedWith(tool).some((part) => !isOnBody(sketch.value, part));
  // Playing puts the tool down, and the guide takes it up again.
  useLayoutEffect(() => chooseTool(toolNamed(tool)), [tool, hasBegun.value]);
  useLayoutEffect(() => {
    const timer = isDriving ? setTimeout(stopCoach, 10_000) : undefined;
    return () => clearTimeout(timer);
  }, [isDriving]);
  return (
    <div class="coach panel" role="status">
      <b>
        {step.value + 1}/{steps.value.length}
      </b>
      <span>
        <WithKeys text={hasMissed ? `That missed the box: undo it. ${text}` : text} />
      </span>
      {activeTool.value !== toolNamed(tool) && tool !== "Select" && (
        <IconButton
          icon={toolNamed(tool).icon}
          label={`Back to the ${tool} tool`}
          onClick={() => chooseTool(toolNamed(tool))}
        />
      )}
      <IconButton icon={X} label="Stop the guide" onClick={stopCoach} />
    </div>
  );
}
