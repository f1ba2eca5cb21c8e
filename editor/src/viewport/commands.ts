import { Blend, Grid3x3, Maximize, MoveUpRight, Rotate3d, Spline, Tag, Wind, ZoomIn, ZoomOut } from "lucide-preact";
import { scene, sketch } from "../document/store";
import { frontYaw, zoomed } from "../draw/camera";
import { fitCamera } from "../draw/fit";
import { isBlank } from "../model/traits";
import { icon } from "../painting/icon";
import type { DrawOptions } from "../render/scene";
import { picture } from "../run/state";
import type { Icon } from "../ui";
import { type Command, registerCommands } from "../ui/commands";
import { camera, fitView, moveCamera, projection, setShow, show } from "./view";

const option = (name: keyof DrawOptions, label: string, icon: Icon, keys?: string[]): Command => ({
  id: `show-${name}`,
  label,
  group: "view",
  icon,
  keys,
  checked: () => show.value[name],
  run: () => setShow(name, !show.value[name]),
});

const zoom = (factor: number) => ({
  group: "camera",
  repeats: true,
  run: () => moveCamera(zoomed(projection.peek(), factor)),
});

const cube = "M12 2.5 3.5 7v10l8.5 4.5 8.5-4.5V7zM3.5 7 12 11.5 20.5 7M12 11.5v10";

/** The yaw is from that of the front view, which has x to the right. */
export const standardViews = [
  { id: "view-front", label: "Front view", icon: icon(cube, "M3.5 7 12 11.5v10L3.5 17z"), yaw: 0, pitch: 0 },
  { id: "view-side", label: "Side view", icon: icon(cube, "M20.5 7 12 11.5v10l8.5-4.5z"), yaw: Math.PI / 2, pitch: 0 },
  { id: "view-top", label: "Top view", icon: icon(cube, "M12 2.5 3.5 7 12 11.5 20.5 7z"), yaw: 0, pitch: Math.PI / 2 },
  { id: "view-corner", label: "Corner view", icon: icon(cube), yaw: -0.6, pitch: 0.5 },
];
type StandardView = (typeof standardViews)[number];

const orbitOf = ({ yaw, pitch }: StandardView) => ({ yaw: frontYaw(projection.value.layout) + yaw, pitch });
const isSeen = (view: StandardView): boolean =>
  Math.abs(orbitOf(view).yaw - camera.value.yaw) + Math.abs(view.pitch - camera.value.pitch) < 2e-3;

/** It turns about the machine, wherever in depth the camera's centre has drifted. */
function look(view: StandardView): void {
  const now = projection.peek();
  const machine = fitCamera(picture.peek(), now.width, now.height).centre;
  const centre = isBlank(scene.peek()) ? now.centre : now.toWorld(now.width / 2, now.height / 2, machine);
  moveCamera({ ...now.camera, centre, ...orbitOf(view) });
}

const hasDepth = (): boolean => sketch.value.layout.dimensions > 2;
const inSpace = { isShown: hasDepth, enabled: hasDepth };

export function registerViewCommands(): void {
  registerCommands([
    { id: "zoom-in", label: "Zoom in", icon: ZoomIn, keys: ["+", "="], ...zoom(1.25) },
    { id: "zoom-out", label: "Zoom out", icon: ZoomOut, keys: ["-"], ...zoom(0.8) },
    { id: "fit", label: "Fit the view", group: "camera", icon: Maximize, keys: ["0"], run: fitView },
    ...standardViews.map((view) => ({ ...view, ...inSpace, group: "camera", run: () => look(view) })),
    {
      id: "next-view",
      label: "Front, side, top or corner view",
      group: "camera",
      icon: Rotate3d,
      keys: ["shift+o"],
      ...inSpace,
      run: () => look(standardViews[(standardViews.findIndex(isSeen) + 1) % standardViews.length]),
    },
    option("grid", "Grid", Grid3x3),
    option("loads", "Tint by load", Blend),
    option("forces", "Force arrows", MoveUpRight),
    option("velocities", "Velocity arrows", Wind),
    option("trails", "Trails", Spline, ["shift+t"]),
    option("labels", "Names", Tag),
  ]);
}
