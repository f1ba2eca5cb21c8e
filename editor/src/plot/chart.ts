import uPlot from "uplot";
import { countUpTo, extent, formatNumber, formatUnit, paddedRange, widenedTo } from "./numbers";
import { type AxisMapping, traceDot, traceLine } from "./trace";
import type { Curve, Figure, Range } from "./types";

const paletteSize = 6;
/** More marks than this would hide the curves, so they become ticks along the top. */
const maxFullMarks = 8;
const font = "11px system-ui, sans-serif";
const nothing: Range = [Infinity, -Infinity];

export const colourVariable = (curve: Curve, index: number): string =>
  `--curve-${(curve.colour ?? index) % paletteSize}`;

const unitsOf = (figure: Figure): string[] =>
  figure.curves.length > 0 ? [...new Set(figure.curves.map((curve) => curve.unit ?? ""))] : [""];

/** A chart can show any figure of the same form as its first. */
export const formOf = (figure: Figure): string =>
  JSON.stringify([{ ...figure.x, range: 0 }, { ...figure.y, range: 0 }, unitsOf(figure), figure.isParametric]);

const title = (label = "", unit = ""): string =>
  label && formatUnit(unit) ? `${label} (${formatUnit(unit)})` : label || formatUnit(unit);

/** An energy is mostly plotted to see whether it is kept, so its axis does not magnify the solver's drift. */
const leastSpanOf = ({ unit, leastSpan = 0 }: Curve, [low, high]: Range): number =>
  Math.max(leastSpan, unit === "J" ? 0.1 * Math.min(Math.abs(low), Math.abs(high)) : 0);

let measurer: CanvasRenderingContext2D | null | undefined;

/** In CSS pixels. */
function widestOf(labels: readonly string[]): number {
  measurer ??= document.createElement("canvas").getContext("2d");
  if (measurer) measurer.font = font;
  return Math.ceil(Math.max(0, ...labels.map((label) => measurer?.measureText(label).width ?? 7 * label.length)));
}

const tickLabels = (splits: readonly (number | null)[]): string[] =>
  splits.map((value) => (value === null ? "" : formatNumber(value, 12)));

/** The least pixels between the ticks of a level axis, at which the longest labels of its range do not touch. */
function tickSpace(low: number, high: number, pixels: number): number {
  const least = 56;
  const place = 10 ** Math.floor(Math.log10(((high - low) * least) / pixels));
  // Steps of 2.5 have one more digit.
  const samples = [low, high].map((end) => (Math.round(end / place) + 1.5) * place);
  return Math.max(least, widestOf(tickLabels(samples)) + 8);
}

export interface Listener {
  /** The pointer's x, or undefined when it leaves. */
  hover(x: number | undefined): void;
  /** The range of x after a zoom, or undefined after zooming out. */
  zoom(across: Range | undefined): void;
  click(x: number): void;
}

/** uPlot gives the axes and the pointer. The curves are traced here, as each has its own x, which may double back. */
export class Chart {
  private readonly plot: uPlot;
  private readonly units: string[];
  private zoomed: Record<string, Range> = {};
  private colours = new Map<string, string>();

  constructor(
    private readonly host: HTMLElement,
    private figure: Figure,
    private readonly listener: Listener,
  ) {
    this.units = unitsOf(figure);
    const scale = (isLog?: boolean): uPlot.Scale => ({
      time: false,
      auto: false,
      distr: isLog ? 3 : 1,
      range: (_, low, high) => [low, high],
    });
    const keys = this.units.map((_, index) => `y${index}`);
    // A label is centred on its tick, and the last tick may be at the very edge.
    let overhang = 0;
    const options: uPlot.Options = {
      width: host.clientWidth,
      height: host.clientHeight,
      padding: [8, () => (keys.length > 1 ? 0 : Math.max(14, overhang)), 0, 0],
      legend: { show: false },
      scales: Object.fromEntries([["x", scale(figure.x.isLog)], ...keys.map((key) => [key, scale(figure.y?.isLog)])]),
      series: [{}, ...keys.map((key) => ({ scale: key, paths: () => null, points: { show: false } }))],
      axes: [
        {
          ...this.axis(title(figure.x.label, figure.x.unit), figure.x.isLog),
          size: 20,
          space: (_plot, _axis, low, high, pixels) => tickSpace(low, high, pixels),
          values: (_, splits) => {
            const labels = tickLabels(splits);
            overhang = Math.ceil(widestOf(labels) / 2) + 1;
            return labels;
          },
        },
        ...keys.map((key, index) => ({
          ...this.axis(title(figure.y?.label, this.units[index]), figure.y?.isLog, index === 0),
          scale: key,
          side: index % 2 === 0 ? 3 : 1,
          space: 24,
          size: (_: uPlot, labels: string[] | null) => 8 + Math.max(33, widestOf(labels ?? [])),
        })),
      ],
      cursor: {
        y: false,
        points: { show: false },
        drag: { x: true, y: true, uni: figure.isParametric ? undefined : 30, dist: 6, setScale: false },
        bind: { dblclick: () => null },
      },
      hooks: {
        draw: [(plot) => this.draw(plot)],
        setSelect: [(plot) => this.zoom(plot)],
        setCursor: [
          (plot) => {
            const left = plot.cursor.left ?? -1;
            listener.hover(left < 0 ? undefined : plot.posToVal(left, "x"));
          },
        ],
      },
    };
    this.plot = new uPlot(options, [[], ...keys.map(() => [])], host);
    this.plot.over.addEventListener("dblclick", () => this.unzoom());
    let pressedAt = 0;
    this.plot.over.addEventListener("pointerdown", (event) => {
      pressedAt = event.clientX;
    });
    this.plot.over.addEventListener("click", (event) => {
      if (Math.abs(event.clientX - pressedAt) < 6) listener.click(this.plot.posToVal(event.offsetX, "x"));
    });
    this.show(figure);
  }

  show(figure: Figure): void {
    this.figure = figure;
    const { x, y, curves, isParametric } = figure;
    const fitted = (isLog: boolean | undefined, margin: number, widen: (all: Range, curve: Curve) => Range): Range =>
      paddedRange(curves.reduce(widen, nothing), !!isLog, margin);
    const across =
      this.zoomed.x ??
      x.range ??
      fitted(x.isLog, isParametric ? 0.04 : 0, (all, curve) => extent(curve.x, 0, curve.x.length, !!x.isLog, all));
    this.plot.batch(() => {
      this.plot.setScale("x", { min: across[0], max: across[1] });
      for (const [index, unit] of this.units.entries()) {
        const [min, max] =
          this.zoomed[`y${index}`] ??
          y?.range ??
          fitted(y?.isLog, 0.04, (all, curve) => {
            if ((curve.unit ?? "") !== unit) return all;
            const range = extent(curve.y, ...this.rowsIn(curve, across), !!y?.isLog, all);
            return y?.isLog ? range : widenedTo(range, leastSpanOf(curve, range));
          });
        this.plot.setScale(`y${index}`, { min, max });
      }
      this.plot.redraw(false, false);
    });
  }

  /** Follows the host's size and the theme. */
  refresh(): void {
    this.colours.clear();
    this.plot.setSize({ width: this.host.clientWidth, height: this.host.clientHeight });
  }

  unzoom(): void {
    this.zoomed = {};
    this.listener.zoom(undefined);
    this.show(this.figure);
  }

  destroy(): void {
    this.plot.destroy();
  }

  private colour(variable: string): string {
    const colour = this.colours.get(variable) || getComputedStyle(this.host).getPropertyValue(variable).trim();
    this.colours.set(variable, colour);
    return colour || "gray";
  }

  private axis(label: string, isLog = false, hasGrid = true): uPlot.Axis {
    return {
      label: label || undefined,
      font,
      labelFont: font,
      labelSize: 15,
      gap: 4,
      stroke: () => this.colour("--text-muted"),
      grid: {
        show: hasGrid,
        width: 1,
        filter: (_, splits) => (isLog && splits.length > 40 ? only(splits, logLabels(30)) : splits),
        stroke: () => this.colour("--plot-grid"),
      },
      ticks: { show: false },
      ...(isLog && { splits: (_plot: uPlot, _axis: number, low: number, high: number) => logTicks(low, high) }),
      values: (_, splits) => tickLabels(splits),
      filter: (plot, splits, axis) => {
        const { min = 1, max = 1 } = plot.scales[plot.axes[axis].scale ?? "x"];
        const pixels = (axis === 0 ? plot.bbox.width / 3 : plot.bbox.height) / uPlot.pxRatio;
        const isShown = isLog ? logLabels(pixels / Math.log10(max / min)) : () => true;
        return only(splits, isShown);
      },
    };
  }

  /** The rows that show in a range of x, with one more at each end. */
  private rowsIn({ x }: Curve, [low, high]: Range): [number, number] {
    if (this.figure.isParametric) return [0, x.length];
    return [Math.max(0, countUpTo(x, low) - 1), Math.min(x.length, countUpTo(x, high) + 1)];
  }

  private zoom(plot: uPlot): void {
    const { left, top, width, height } = plot.select;
    if (width < 2 || height < 2) return;
    const narrow = (key: string, from: number, to: number): void => {
      const [low, high] = [plot.posToVal(from, key), plot.posToVal(to, key)];
      if (high - low > 1e-9 * Math.abs(high)) this.zoomed[key] = [low, high];
    };
    if (width < plot.over.clientWidth - 1) narrow("x", left, left + width);
    if (height < plot.over.clientHeight - 1)
      for (const index of this.units.keys()) narrow(`y${index}`, top + height, top);
    plot.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
    this.listener.zoom(this.zoomed.x ?? [plot.scales.x.min ?? 0, plot.scales.x.max ?? 1]);
    this.show(this.figure);
  }

  private draw(plot: uPlot): void {
    const { ctx: pen, bbox: box, scales } = plot;
    const { curves, marks = [], now, isParametric } = this.figure;
    const pixel = uPlot.pxRatio;
    const across = axisMapping(scales.x, box.left, box.width);
    pen.save();
    pen.beginPath();
    pen.rect(box.left, box.top, box.width, box.height);
    pen.clip();
    const upright = (places: number[], colour: string, dash: number[]): void => {
      pen.beginPath();
      for (const left of new Set(places.map((at) => Math.round(across(at))))) {
        pen.moveTo(left + 0.5, box.top);
        pen.lineTo(left + 0.5, box.top + (places.length > maxFullMarks ? 4 * pixel : box.height));
      }
      pen.strokeStyle = this.colour(colour);
      pen.lineWidth = pixel;
      pen.setLineDash(dash);
      pen.stroke();
    };
    if (!isParametric)
      upright(
        marks.map(({ at }) => at),
        "--plot-mark",
        [3 * pixel, 3 * pixel],
      );
    pen.lineJoin = "round";
    for (const [index, curve] of curves.entries()) {
      const up = axisMapping(scales[`y${this.units.indexOf(curve.unit ?? "")}`], box.top + box.height, -box.height);
      const [from, to] = this.rowsIn(curve, [scales.x.min ?? 0, scales.x.max ?? 1]);
      pen.strokeStyle = pen.fillStyle = this.colour(colourVariable(curve, index));
      pen.lineWidth = 1.5 * pixel;
      pen.setLineDash(curve.style === "dashed" ? [6 * pixel, 4 * pixel] : []);
      pen.beginPath();
      if (curve.style === "points") {
        const radius = (to - from > 500 ? 1.25 : 2) * pixel;
        const stride = Math.ceil((to - from) / 5000);
        for (let row = from; row < to; row += stride) traceDot(pen, across(curve.x[row]), up(curve.y[row]), radius);
        pen.fill();
      } else {
        traceLine(pen, curve, from, to, across, up);
        pen.stroke();
      }
      if (isParametric && now !== undefined) {
        pen.beginPath();
        traceDot(pen, across(curve.x[now]), up(curve.y[now]), 3.5 * pixel);
        pen.fill();
      }
    }
    if (!isParametric && now !== undefined) upright([now], "--text-muted", []);
    pen.restore();
  }
}

function axisMapping({ min = 0, max = 1, distr }: uPlot.Scale, start: number, length: number): AxisMapping {
  if (distr === 3) return (value) => start + (length * Math.log(value / min)) / Math.log(max / min);
  const scale = length / (max - min);
  return (value) => start + scale * (value - min);
}

const only = (ticks: number[], isShown: (value: number) => boolean): (number | null)[] =>
  ticks.map((value) => (isShown(value) ? value : null));

/** Each digit in each decade. A range too narrow for two of those has its ends. */
function logTicks(low: number, high: number): number[] {
  const ticks: number[] = [];
  for (let exponent = Math.floor(Math.log10(low)); low > 0 && exponent <= Math.min(Math.log10(high), 308); exponent++)
    for (let digit = 1; digit < 10; digit++) ticks.push(Number(`${digit}e${exponent}`));
  const within = ticks.filter((tick) => tick >= low && tick <= high);
  return within.length > 1 ? within : [low, high].map((end) => Number(end.toPrecision(6)));
}

/** Which of a logarithmic axis's ticks have room for a label, at so many pixels a decade. */
function logLabels(pixels: number): (value: number) => boolean {
  const digits = pixels > 350 ? "123456789" : pixels > 70 ? "125" : "1";
  const every = Math.ceil(16 / pixels);
  return (value) => {
    const [mantissa, exponent] = value.toExponential(2).split("e");
    return digits.includes(mantissa[0]) && Number(exponent) % every === 0;
  };
}
