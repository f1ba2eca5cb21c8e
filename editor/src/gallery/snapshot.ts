import { sketch } from "../document/store";
import { Projection } from "../draw/camera";
import { fitCamera } from "../draw/fit";
import { defaultOptions, drawScene } from "../render/scene";
import { theme } from "../ui";

/** It is drawn at this size, and stored at half of it. */
const [width, height] = [352, 220];
/** Drawing more at every autosave would make editing stutter. */
const maxNodes = 20_000;

/** A small picture of the scene as drawn, as a data URL. */
export function snapshotOfScene(): string | undefined {
  const picture = sketch.peek();
  const canvas = Object.assign(document.createElement("canvas"), { width: width / 2, height: height / 2 });
  const context = canvas.getContext("2d", { willReadFrequently: true });
  if (!context || picture.layout.nodes > maxNodes) return undefined;
  const projection = new Projection(fitCamera(picture, width, height), width, height, picture.layout);
  context.scale(0.5, 0.5);
  drawScene(context, { picture, projection, theme: theme.peek(), options: { ...defaultOptions, grid: false } });
  return canvas.toDataURL();
}
