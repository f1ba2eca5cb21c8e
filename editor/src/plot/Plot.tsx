import { useLayoutEffect, useRef, useState } from "preact/hooks";
import "uplot/dist/uPlot.min.css";
import { Chart, colourVariable, formOf } from "./chart";
import { countUpTo, formatQuantity } from "./numbers";
import { periodOf } from "./period";
import "./plot.css";
import type { Curve, Figure, Mark, Range } from "./types";

interface PlotProps extends Figure {
  /** In pixels, without the legend. */
  height?: number;
  /** Tells the period of the first curve that has one in the range shown. */
  hasPeriod?: boolean;
  /** A click at this x. */
  onSeek?(x: number): void;
  /** Gives each curve in the legend a button that takes it off. */
  onRemove?(index: number): void;
}

function nearest({ x }: Curve, at: number): number {
  const after = countUpTo(x, at);
  return after > 0 && (after === x.length || at - x[after - 1] < x[after] - at) ? after - 1 : after;
}

function marksNear({ marks = [], x, curves }: Figure, at: number): Mark[] {
  const all = curves[0]?.x ?? [];
  const [low, high] = x.range ?? [all[0], all[all.length - 1]];
  return marks.filter((mark) => Math.abs(mark.at - at) < 0.01 * (x.isLog ? 3 * at : high - low)).slice(0, 2);
}

/** It lies beside the axis's title, as a line more in the legend would move the plot. */
function Period({ curves, range }: { curves: readonly Curve[]; range: Range }) {
  for (const [index, curve] of curves.entries()) {
    const period = periodOf(curve, range);
    if (period === undefined) continue;
    return (
      <span class="plot-key" title={`Of ${curve.label}: ${formatQuantity(1 / period, "Hz")}`}>
        {curves.length > 1 && <i style={{ color: `var(${colourVariable(curve, index)})` }} />}
        period {formatQuantity(period, "s")}
      </span>
    );
  }
  return null;
}

/** Drag to zoom, and double-click to zoom out. The legend reads the values under the pointer, or else at `now`. */
export function Plot({ height = 160, hasPeriod, onSeek, onRemove, ...figure }: PlotProps) {
  const host = useRef<HTMLDivElement>(null);
  const chart = useRef<Chart | undefined>(undefined);
  const seek = useRef(onSeek);
  seek.current = onSeek;
  const [hovered, hover] = useState<number | undefined>(undefined);
  const [zoomed, zoom] = useState<Range | undefined>(undefined);

  useLayoutEffect(() => chart.current?.show(figure));
  useLayoutEffect(() => {
    if (!host.current) return;
    const made = new Chart(host.current, figure, { hover, zoom, click: (x) => seek.current?.(x) });
    const refresh = () => made.refresh();
    const [size, theme] = [new ResizeObserver(refresh), new MutationObserver(refresh)];
    const scheme = matchMedia("(prefers-color-scheme: dark)");
    size.observe(host.current);
    theme.observe(document.documentElement, { attributeFilter: ["data-theme"] });
    scheme.addEventListener("change", refresh);
    chart.current = made;
    zoom(undefined);
    return () => {
      size.disconnect();
      theme.disconnect();
      scheme.removeEventListener("change", refresh);
      made.destroy();
      chart.current = undefined;
    };
  }, [formOf(figure)]);

  const { curves, isParametric, now, x } = figure;
  const pointer = isParametric ? undefined : hovered;
  const at = pointer ?? now;
  const reading = (curve: Curve): string =>
    at === undefined || curve.x.length === 0
      ? ""
      : formatQuantity(curve.y[isParametric ? at : nearest(curve, at)] ?? Number.NaN, curve.unit);
  const description = `Plot of ${curves.map(({ label }) => label).join(", ")} against ${x.label}`;
  return (
    <figure class="plot">
      <figcaption class="plot-legend">
        {curves.map((curve, index) => (
          <span class="plot-key" key={index}>
            <i class={curve.style} style={{ color: `var(${colourVariable(curve, index)})` }} />
            <span>{curve.label}</span>
            <b>{reading(curve)}</b>
            {onRemove && (
              <button type="button" aria-label={`Stop plotting ${curve.label}`} onClick={() => onRemove(index)}>
                ×
              </button>
            )}
          </span>
        ))}
      </figcaption>
      <div class="plot-area">
        <div ref={host} role="img" aria-label={description} style={{ height: `${height}px` }} />
        <div class="plot-notes">
          {pointer !== undefined && (
            <span>
              {[...marksNear(figure, pointer).map(({ label }) => label), formatQuantity(pointer, x.unit)].join(" · ")}
            </span>
          )}
          {hasPeriod && pointer === undefined && (
            <Period curves={curves} range={zoomed ?? x.range ?? [-Infinity, Infinity]} />
          )}
          {zoomed && (
            <button type="button" onClick={() => chart.current?.unzoom()}>
              Zoom out
            </button>
          )}
        </div>
      </div>
    </figure>
  );
}
