import { signal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { drawScene } from "../render/scene";
import { picture } from "../run/player";
import { activeTool } from "../tools/active";
import { cursor } from "../tools/behaviour";
import { planeTool } from "../tools/catalogue";
import { announcement } from "../tools/editing";
import { drawAids } from "../tools/space/marks";
import { theme } from "../ui";
import { overlays } from "../viewport/overlays";
import { currentView, projection } from "../viewport/view";
import { listenToPointers } from "./input";
import { paintOnChange } from "./layer";

const cursors: Record<string, string> = { Select: "default", Hand: "grab" };

const refinements = signal(0);
const refine = (): void => void refinements.value++;

function drawMachine(context: CanvasRenderingContext2D): void {
  void refinements.value;
  drawScene(context, { ...currentView(), refine });
}

/** The overlays have a layer of their own, so that a preview does not redraw a big scene. */
function drawOverlays(context: CanvasRenderingContext2D): void {
  const view = projection.value;
  // Their colours come from the theme's style sheet.
  void theme.value;
  context.clearRect(0, 0, view.width, view.height);
  for (const overlay of [
    ...overlays.all(),
    ...(activeTool.value.paints || activeTool.value === planeTool ? [drawAids] : []),
    activeTool.value.behaviour.draw,
  ]) {
    context.save();
    overlay?.(context, view, picture.value);
    context.restore();
  }
}

export function Canvas() {
  const below = useRef<HTMLCanvasElement>(null);
  const above = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    if (!below.current || !above.current) return;
    const listening = new AbortController();
    listenToPointers(above.current, listening.signal);
    const stops = [
      paintOnChange(below.current, drawMachine),
      paintOnChange(above.current, drawOverlays),
      () => listening.abort(),
    ];
    return () => {
      for (const stop of stops) stop();
    };
  }, []);
  return (
    <>
      <canvas ref={below} class="canvas" />
      {/* biome-ignore lint/a11y/noInteractiveElementToNoninteractiveRole: the role says that it takes the keys */}
      <canvas
        ref={above}
        class="canvas"
        role="application"
        aria-label="The machine. Press ] and [ to select its parts, the arrows to move them, and ? for all the keys."
        tabIndex={0}
        style={{ cursor: cursor.value ?? cursors[activeTool.value.label] ?? "crosshair" }}
      />
      <div class="visually-hidden" aria-live="polite">
        {announcement}
      </div>
    </>
  );
}
