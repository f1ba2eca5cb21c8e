import type { Fields } from "../engine/picture";
import { clamp } from "../math/vectors";
import type { Theme } from "./view";

/** There are this many tints on each side of the unloaded one. */
export const tintSteps = 8;

function blend(from: string, to: string, share: number): string {
  const channel = (color: string, index: number) => Number.parseInt(color.slice(1 + 2 * index, 3 + 2 * index), 16);
  const mixed = [0, 1, 2].map((index) => Math.round(channel(from, index) * (1 - share) + channel(to, index) * share));
  return `#${mixed.map((value) => value.toString(16).padStart(2, "0")).join("")}`;
}

/** From the greatest compression through no load to the greatest tension. Few steps go to the dull colours near grey. */
function tints(deepBlue: string, blue: string, grey: string, amber: string, orange: string): string[] {
  const side = (middle: string, end: string) =>
    Array.from({ length: tintSteps }, (_, step) =>
      step < 2 ? blend(grey, middle, 0.25 + 0.45 * step) : blend(middle, end, (step - 2) / (tintSteps - 3)),
    );
  return [...side(blue, deepBlue).reverse(), grey, ...side(amber, orange)];
}

// The background, accent and danger are those of styles/theme.css.
const light = {
  background: "#fbfbfd",
  accent: "#5148d8",
  danger: "#c0262d",
  grid: "#30306a",
  text: "#1d1d27",
  faintText: "#77778a",
  ink: "#33354a",
  barEdge: "#33354a",
  metal: "#c9cddb",
  paper: "#ffffff",
  tyre: "#3a3c50",
  /** What is white in space, where shading would turn the dark theme's paper black. */
  rim: "#f2f2f7",
  soil: "#ece9e2",
  soilEdge: "#7d7668",
  relief: "#ebe4d3",
  shadow: "#20203a",
  cloud: "#dfe9f8",
  particle: "#3fc7b2",
  bodies: ["#ffe08a", "#b5e8c4", "#d3c6fb", "#fbc7d6", "#b4defa"],
  /** A body's own x, y and z. */
  axes: ["#e5484d", "#30a46c", "#3e7bfa"],
  driver: "#ffc53d",
  muscle: "#e8638c",
  fabric: "#f2555a",
  gas: "#4cb8ea",
  water: "#3b9be0",
  force: "#b5309f",
  velocity: "#0b8a7a",
  trails: ["#0f9d8a", "#d6479b", "#7a68ee", "#c98a00"],
  /** From the greatest compression to the greatest tension. */
  tints: tints("#1450e6", "#52a8ec", "#767b92", "#e9a63a", "#ee5606"),
};

export type Palette = typeof light;

const dark: Palette = {
  ...light,
  background: "#15151b",
  accent: "#aba6ff",
  danger: "#ff9494",
  grid: "#c8c8ff",
  text: "#e9e9f1",
  faintText: "#8d8da0",
  ink: "#d3d6e6",
  barEdge: "#08080c",
  metal: "#585d74",
  paper: "#262733",
  tyre: "#474a5f",
  rim: "#a9adc2",
  soil: "#272523",
  soilEdge: "#9b937f",
  relief: "#4d483e",
  shadow: "#000000",
  cloud: "#232838",
  particle: "#27ab98",
  bodies: ["#9a7a28", "#3b7d58", "#62529f", "#98506a", "#356f98"],
  driver: "#d9a017",
  force: "#f286df",
  velocity: "#4fdcc7",
  trails: ["#4fdcc7", "#f286c4", "#aba6ff", "#f5c451"],
  tints: tints("#3585ff", "#8ccbf5", "#9a9fb5", "#ecc578", "#ff701a"),
};

export const palettes: Record<Theme, Palette> = { light, dark };

const checkedColors = new Map<string, boolean>();

/** Only a plain colour passes: never `url(…)`, nor anything that depends on the page round it. */
function isColor(text: string): boolean {
  let verdict = checkedColors.get(text);
  if (verdict === undefined) {
    const isPlain = /^(#[\da-f]{3,8}|[a-z]+|(rgba?|hsla?|hwb|(ok)?(lab|lch)|color)\([\w\s.,%/+-]*\))$/i.test(text);
    const isRelative = /^(inherit|initial|unset|revert|currentcolor)$/i.test(text);
    verdict = isPlain && !isRelative && (globalThis.CSS?.supports("color", text) ?? true);
    checkedColors.set(text, verdict);
  }
  return verdict;
}

/** A part's own colour, if it has one that makes sense. */
export function colorOf({ color }: Fields): string | undefined {
  if (typeof color === "string") return isColor(color.trim()) ? color.trim() : undefined;
  if (!Array.isArray(color) || color.length < 3 || !color.every(Number.isFinite)) return undefined;
  const [red, green, blue, alpha = 255] = color.map((value) => Math.round(clamp(value, 0, 255)));
  return `rgba(${red},${green},${blue},${Number((alpha / 255).toFixed(3))})`;
}

/** One of some colours, always the same for a name. */
export function colorFor(name: string, colors: readonly string[]): string {
  let sum = 0;
  for (let index = 0; index < name.length; index++) sum += name.charCodeAt(index);
  return colors[sum % colors.length];
}

/** A colour that is a share of the way to another. The share is rounded, so that there are few such colours. */
export const mixed = (from: string, to: string, share: number): string =>
  `color-mix(in srgb, ${to} ${Math.round(100 * share)}%, ${from})`;
