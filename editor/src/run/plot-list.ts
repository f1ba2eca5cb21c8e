// The dock's plots, which the scene keeps in `view.plots`.

import { computed, signal } from "@preact/signals";
import { changeViewThroughout, scene, sketch, work } from "../document/store";
import type { Json } from "../model/scene";
import { isList, isObject } from "../model/scene";
import { isNode, isPrescribed } from "../model/traits";
import { csvText, formatQuantity } from "../plot";
import { download, isNarrow, notify } from "../ui";
import { unitOf } from "./outputs";
import { results, status, watched } from "./state";

export type PlotEntry = { readonly x?: string; readonly y: readonly string[] } | { readonly energy: true };

export const isDockOpen = signal(false);

const texts = (list: Json | undefined): string[] =>
  isList(list) ? list.filter((name) => typeof name === "string") : [];

function read(entry: Json): PlotEntry[] {
  if (!isObject(entry)) return [];
  if (entry.energy) return [{ energy: true }];
  const y = texts(entry.y);
  if (y.length === 0) return [];
  return [typeof entry.x === "string" && entry.x !== "t" ? { x: entry.x, y } : { y }];
}

/** The first two kinds of quantity that the scene records, or else where the followed or the first mass is. */
function suggested(): PlotEntry[] {
  const { record, parts, view } = scene.value;
  const { layout } = sketch.value;
  const masses = parts.filter(({ type, id }) => id !== undefined && isNode(type) && !isPrescribed(type));
  const mass = masses.find(({ id }) => id === view?.follow) ?? masses[0];
  const outputs = record ? texts(record) : mass ? ["x", "y", "z"].map((axis) => `${mass.id}.${axis}`) : [];
  const byUnit = new Map<string, string[]>();
  for (const output of outputs.slice(0, 50)) {
    // A signal, a state or a formula gets a plot of its own.
    const unit = unitOf(output, layout) ?? (record && !/^[^-+*/^(]*\.\w+$/.test(output) ? output : undefined);
    if (unit !== undefined && !output.startsWith("energy.")) byUnit.set(unit, [...(byUnit.get(unit) ?? []), output]);
  }
  const plots = [...byUnit.values()].slice(0, 2).map((y) => ({ y: y.slice(0, 3) }));
  return plots.length < 2 ? [...plots, { energy: true }] : plots;
}

/** As text, so that an edit that leaves the plots alone does not make them again. */
const listText = computed(() => {
  const chosen = scene.value.view?.plots;
  return JSON.stringify(isList(chosen) ? chosen.flatMap(read) : suggested());
});

export const plots = computed<readonly PlotEntry[]>(() => JSON.parse(listText.value));

/** It is no step to undo. A step whose plots differ, as before a part was deleted, gains and loses the same ones. */
export function setPlots(list: readonly PlotEntry[]): void {
  const before = plots.peek();
  const isIn = (all: readonly PlotEntry[], plot: PlotEntry) =>
    all.some((other) => JSON.stringify(other) === JSON.stringify(plot));
  changeViewThroughout("plots", (written) => {
    const old = isList(written) ? written.flatMap(read) : before;
    if (JSON.stringify(old) === listText.peek()) return list;
    const kept = old.filter((plot) => isIn(list, plot) || !isIn(before, plot));
    return [...list.filter((plot) => !isIn(before, plot) && !isIn(kept, plot)), ...kept];
  });
}

export const outputsOfPlot = (plot: PlotEntry): readonly string[] =>
  "y" in plot ? [...plot.y, ...(plot.x === undefined ? [] : [plot.x])] : [];

/** What a run records beside the scene's `record`, whether the dock is open or shut. */
export const recordedOutputs = computed(() => [
  ...new Set([...plots.value.flatMap(outputsOfPlot), ...watched.outputs.value]),
]);

/** Opens the dock if the scene says what is worth plotting and there is room; else shuts it. */
export function resetDock(): void {
  const { view, record } = scene.peek();
  const asks = isList(view?.plots) ? view.plots.length > 0 : record !== undefined && work.peek().lesson === undefined;
  isDockOpen.value = asks && !isNarrow.peek() && innerHeight > 560;
}

/** Shows an output against time. */
export function plotOutput(output: string): void {
  const isChosen = isDockOpen.peek() || isList(scene.peek().view?.plots);
  const list = isChosen ? plots.peek() : [];
  const isShown = list.some((plot) => "y" in plot && plot.x === undefined && plot.y.includes(output));
  if (!isShown) setPlots([...list, { y: [output] }]);
  isDockOpen.value = true;
}

/** The columns of `hooke run`, then any others that are plotted. */
export function exportCsv(): void {
  const outputs = [...new Set([...(status.peek()?.columns ?? []), ...recordedOutputs.peek()])];
  const { time, values } = results.peek().recording.series(outputs);
  const name = work.peek().fileName?.replace(/\.[^.]*$/, "") ?? "results";
  if (time[0] > 0)
    notify(`The page keeps the rows from ${formatQuantity(time[0], "s")} on. \`hooke run\` gives them all.`, "warning");
  download(`${name}.csv`, new Blob([csvText(["t", ...outputs], [time, ...values])], { type: "text/csv" }));
}

/** The output that the scene cares most about, as a list of at most one. An anchor's motion is given, so is not it. */
export function firstPlotted(): string[] {
  const anchors = scene.peek().parts.filter(({ type }) => isPrescribed(type));
  const isGiven = (output: string) => anchors.some(({ id }) => output.startsWith(`${id}.`) && !/\.f\w$/.test(output));
  const outputs = [...plots.peek(), ...suggested()].flatMap((plot) => ("y" in plot ? plot.y : []));
  return outputs.filter((output) => !isGiven(output)).slice(0, 1);
}
