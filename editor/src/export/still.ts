import { work } from "../document/store";
import { drawScene, sceneSvg, type View } from "../render/scene";
import { download, notify } from "../ui";
import { currentView } from "../viewport";

/** The whole canvas, also where panels cover it, without the highlights and markers that belong to editing. */
export function cleanView(): View {
  const { picture, projection, theme, options, trails } = currentView();
  return { picture, projection, theme, trails, options: { ...options, editing: false } };
}

export function fileNameFor(extension: string): string {
  const { fileName, scene } = work.peek();
  const title = typeof scene.name === "string" ? scene.name.toLowerCase() : "";
  const stem = fileName?.replace(/\.[^.]*$/, "") ?? title.match(/[\p{L}\p{N}]+/gu)?.join("-");
  return `${stem?.slice(0, 80) || "machine"}.${extension}`;
}

/** A canvas on which a view is drawn `zoom` times its size. Its sides are even, as video needs. */
export function canvasFor({ projection }: View, zoom: number): CanvasRenderingContext2D {
  const canvas = document.createElement("canvas");
  [canvas.width, canvas.height] = [projection.width, projection.height].map((side) => 2 * Math.ceil((side * zoom) / 2));
  const context = canvas.getContext("2d", { alpha: false, willReadFrequently: true });
  if (!context) throw new Error("The browser gave no canvas to draw on.");
  context.scale(canvas.width / projection.width, canvas.height / projection.height);
  return context;
}

export function exportPng(): void {
  const [view, name] = [cleanView(), fileNameFor("png")];
  const context = canvasFor(view, 2);
  drawScene(context, view);
  context.canvas.toBlob((blob) =>
    blob ? download(name, blob) : notify("The browser could not make the image.", "error"),
  );
}

export function exportSvg(): void {
  download(fileNameFor("svg"), new Blob([sceneSvg(cleanView())], { type: "image/svg+xml" }));
}
